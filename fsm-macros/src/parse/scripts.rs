//! A script, taken apart around its waits.

use std::collections::HashSet;

use crate::diagnostics::{Diagnostics, Place};
use crate::rust::extent::{Setting, is_block_like};
use crate::rust::patterns::{arm_bindings, bindings, let_bindings, statement_bindings};
use crate::rust::statements::starts_item;
use crate::rust::token::{self, Token};
use crate::rust::{Cursor, is_range};
use crate::syntax::{
    Block, Branch, Code, EventPattern, LoopKind, Rounds, Run, Script, Statement, Until,
};

const WAIT_HELP: &str =
    "write `wait;`, `wait 0.5;`, `wait until body.on_ground;` or `wait + Press;`";

const RUN_HELP: &str =
    "keep the machine in a field, and write `run combo;` or `run combo with &mut world.body;`";

pub fn read<'a>(word: &'a Token, block: &'a Token, errors: &mut Diagnostics) -> Script<'a> {
    let mut reader = Reader {
        errors,
        labels: HashSet::new(),
        runs: false,
        awaited: Vec::new(),
        lacks_event: false,
        is_broken: false,
    };
    let body = reader.statements(block);
    Script {
        word,
        block,
        body,
        awaited: reader.awaited,
        runs: reader.runs,
        lacks_event: reader.lacks_event,
        is_broken: reader.is_broken,
    }
}

/// Reports the waits in a hook or a row's body. True if there is any.
pub fn refuse_waits_outside(code: Code, errors: &mut Diagnostics) -> bool {
    let waits = waits_in(code, Position::OutsideScript);
    for word in &waits {
        let help = "move this code to the state's `script { .. }`, or write a row with `after`";
        match word.is("run") {
            true => errors.error(
                *word,
                "only a script can run a machine",
                "move this to the state's `script { .. }`",
            ),
            false => errors.error(*word, "only a script can wait", help),
        }
    }
    !waits.is_empty()
}

struct Reader<'a, 'e> {
    errors: &'e mut Diagnostics,
    /// Those of the waits so far.
    labels: HashSet<&'a str>,
    awaited: Vec<EventPattern<'a>>,
    runs: bool,
    lacks_event: bool,
    is_broken: bool,
}

impl<'a> Reader<'a, '_> {
    /// Reports a mistake that keeps the script from being compiled.
    fn refuse(&mut self, at: impl Into<Place<'a>>, wrong: &str, help: &str) {
        self.errors.error(at, wrong, help);
        self.is_broken = true;
    }

    fn statements(&mut self, block: &'a Token) -> Block<'a> {
        let mut input = Cursor::new(block.inner().unwrap_or_default());
        let mut body = Vec::new();
        while !input.is_done() {
            if input.operator(";").is_some() {
                continue;
            }
            match self.wait(&mut input) {
                Some(waits) => {
                    self.end_wait(&mut input);
                    body.extend(waits);
                }
                None => body.push(self.statement(input.whole_statement())),
            }
        }
        body
    }

    /// The statements of a block inside the script, whose items can't be lifted out of it.
    fn inner_block(&mut self, block: &'a Token) -> Block<'a> {
        let mut body = self.statements(block);
        let has_wait = body.iter().any(Statement::has_wait);
        for statement in &mut body {
            if let Statement::Item(code) = *statement {
                if has_wait {
                    let help = "move it to the top level of the script";
                    self.refuse(code, "an item can't stand in a block that waits", help);
                }
                *statement = Statement::Plain {
                    code,
                    binds: Vec::new(),
                };
            }
        }
        body
    }

    fn wait(&mut self, input: &mut Cursor<'a>) -> Option<Block<'a>> {
        let mut after = *input;
        let attributes = after.attributes();
        let label = after.label().last().and_then(Token::name);
        let is_run = starts_run(after.rest());
        let word = after.word(if is_run { "run" } else { "wait" })?;
        *input = after;
        self.refuse_attributes(attributes);
        if let Some(label) = label.filter(|label| !self.labels.insert(label.text)) {
            let wrong = format!("two waits have the label `'{label}`");
            self.errors
                .error(label, wrong, "rename one: a save names a wait by its label");
        }
        let wait = |until| Statement::Wait { word, label, until };
        if is_run {
            let run = self.run(input)?;
            return Some([Until::Run(run), Until::Ran(run)].map(wait).into());
        }
        if input.operator("+").is_some() {
            let start = *input;
            let patterns = self.event_patterns(input);
            let written = input.since(start);
            return Some(
                [Until::Event(written, patterns), Until::Heard(written)]
                    .map(wait)
                    .into(),
            );
        }
        let is_condition = input.word("until").is_some();
        // As Rust these would start a loop, and the compiler would ask for its block.
        let is_english = !is_condition
            && input
                .peek()
                .is_some_and(|it| it.is("while") || it.is("for"));
        let code = match is_english {
            true => &[],
            false => input.expression(Setting::Free),
        };
        let is_ended = input.is_done() || input.sees(";") || input.sees(",");
        if code.is_empty() && (is_condition || !is_ended) {
            let what = if is_condition {
                "a condition"
            } else {
                "a time"
            };
            input.expected(what, WAIT_HELP, self.errors);
            input.until(";");
        }
        self.refuse_waits(code);
        let until = match code {
            [] => Until::Update,
            _ if is_condition => Until::Holds(code),
            _ => Until::Time(code),
        };
        Some(vec![wait(until)])
    }

    /// What follows `run`.
    fn run(&mut self, input: &mut Cursor<'a>) -> Option<Run<'a>> {
        let field = input.name()?;
        let context = input.word("with").map(|_| input.expression(Setting::Free));
        let is_ended = input.is_done() || input.sees(";") || input.sees(",");
        if context.is_some_and(<[_]>::is_empty) {
            input.expected("a context", RUN_HELP, self.errors);
            self.is_broken = true;
        } else if !is_ended && input.peek().is_some_and(|next| next.word().is_none()) {
            self.refuse(
                input.until(";"),
                "`run` takes the name of a field, and nothing more",
                RUN_HELP,
            );
        }
        self.refuse_waits(context.unwrap_or_default());
        self.runs = true;
        Some(Run { field, context })
    }

    /// What follows `wait +`.
    fn event_patterns(&mut self, input: &mut Cursor<'a>) -> Vec<EventPattern<'a>> {
        let Some(mut patterns) = super::patterns::events(input, self.errors) else {
            self.lacks_event = true;
            input.until(";");
            return Vec::new();
        };
        for pattern in &mut patterns {
            let payload = pattern.payload.map_or(&[][..], std::slice::from_ref);
            if let Some(name) = [pattern.binding, payload]
                .into_iter()
                .flat_map(bindings)
                .next()
            {
                let help = "write `_` here; to use the payload, let a row put it in a field, and `wait until` that is set";
                self.refuse(name, &format!("a `wait` can't bind `{name}`"), help);
                (pattern.binding, pattern.payload) = (&[], None);
            }
        }
        if input.peek().is_some_and(|next| next.is("if")) {
            let help = "write the condition as a pattern, or wait again in a loop until it holds";
            self.errors
                .error(input.until(";"), "a `wait` for an event has no guard", help);
        }
        self.awaited.extend(&patterns);
        patterns
    }

    fn end_wait(&mut self, input: &mut Cursor<'a>) {
        if input.is_done() || input.operator(";").is_some() {
            return;
        }
        match (input.previous(), input.peek().and_then(Token::word)) {
            (Some(last), Some(_)) => {
                self.errors
                    .error(last, "missing `;` after this wait", "add `;` after this")
            }
            _ => {
                input.expected("`;`", WAIT_HELP, self.errors);
                input.until(";");
            }
        }
    }

    fn refuse_attributes(&mut self, attributes: Code<'a>) {
        if !attributes.is_empty() {
            let help = "put it on the state; for a `cfg`, write `if cfg!(..) { .. }`";
            self.errors.error(
                attributes,
                "an attribute can't stand on a statement that waits",
                help,
            );
        }
    }

    /// Any statement but a wait.
    fn statement(&mut self, code: Code<'a>) -> Statement<'a> {
        let mut input = Cursor::new(match code {
            [statement @ .., semicolon] if semicolon.is_punct(';') => statement,
            _ => code,
        });
        let attributes = input.attributes();
        let bare = token::unwrap_fragment(input.rest());
        if starts_item(bare) {
            return Statement::Item(code);
        }
        if token::any_deep(bare, &|token| token.is("wait") || token.is("run")) {
            match is_block_like(bare).then(|| self.compound(bare)).flatten() {
                Some(statement) if holds_wait(&statement) => {
                    self.refuse_attributes(attributes);
                    return statement;
                }
                Some(_) => {}
                None => self.refuse_waits(bare),
            }
        }
        let binds = statement_bindings(bare);
        Statement::Plain { code, binds }
    }

    /// A block, `if`, `match` or loop. `None` if it is half typed, or another kind of block.
    fn compound(&mut self, code: Code<'a>) -> Option<Statement<'a>> {
        let mut input = Cursor::new(code);
        let label = input.label();
        let (block, head) = input
            .rest()
            .split_last()
            .filter(|(last, _)| last.braces().is_some())?;
        let Some((keyword, rest)) = head.split_first() else {
            return Some(Statement::Block {
                label,
                body: self.inner_block(block),
            });
        };
        match keyword.word()? {
            "if" => self.branches(input).map(Statement::If),
            "match" => {
                self.refuse_waits(head);
                Some(Statement::Match {
                    head,
                    arms: self.arms(block),
                })
            }
            word @ ("loop" | "while" | "for") => {
                self.refuse_waits(head);
                let body = self.inner_block(block);
                let kind = match word {
                    "while" => LoopKind::While {
                        condition: rest,
                        binds: let_bindings(rest),
                    },
                    "for" if body.iter().any(Statement::has_wait) => {
                        LoopKind::For(self.rounds(head))
                    }
                    _ => LoopKind::Always,
                };
                Some(Statement::Loop {
                    label,
                    keyword,
                    kind,
                    body,
                })
            }
            _ => None,
        }
    }

    fn branches(&mut self, mut input: Cursor<'a>) -> Option<Vec<Branch<'a>>> {
        let mut branches = Vec::new();
        while !input.is_done() {
            let start = input;
            input.word("else");
            if input.peek()?.is("if") {
                input.skip_condition(0);
            }
            let head = input.since(start);
            self.refuse_waits(head);
            let body = self.inner_block(input.block()?);
            branches.push(Branch {
                head,
                binds: let_bindings(head),
                body,
            });
        }
        Some(branches)
    }

    fn arms(&mut self, block: &'a Token) -> Vec<Branch<'a>> {
        let mut input = Cursor::new(block.inner().unwrap_or_default());
        let mut arms = Vec::new();
        while !input.is_done() {
            let head = input.arm_head();
            self.refuse_waits(head);
            let body = match self.wait(&mut input) {
                Some(waits) => waits,
                None => match input.statement() {
                    [block] if block.braces().is_some() => self.inner_block(block),
                    code => vec![self.statement(code)],
                },
            };
            input.operator(",");
            arms.push(Branch {
                head,
                binds: arm_bindings(head),
                body,
            });
        }
        arms
    }

    /// `for i in a..b` or `for item in &list`, around a wait.
    fn rounds(&mut self, head: Code<'a>) -> Rounds<'a> {
        let mut input = Cursor::new(&head[1..]);
        let pattern = input.pattern();
        input.word("in");
        let mut range = input.rest();
        while let Some(inner) = range
            .first()
            .filter(|_| range.len() == 1)
            .and_then(|it| it.parens().or(it.fragment()))
        {
            range = inner;
        }
        if !is_range(range) {
            if range.first().is_some_and(|first| first.is_punct('&')) {
                let list = range;
                return Rounds::List { pattern, list };
            }
            let help = "write `for item in &list`, or `for i in 0..list.len()`: an iterator can't be kept across a wait";
            self.refuse(
                if range.is_empty() { head } else { range },
                "a `for` that waits must go over `a..b`, `a..=b` or `&list`",
                help,
            );
        } else if !matches!(pattern, [only] if only.is("_") || only.name().is_some()) {
            let help = "write `for i in ..` or `for _ in ..`";
            self.refuse(
                head,
                "the counter of a `for` that waits is a plain name",
                help,
            );
        }
        Rounds::Range {
            counter: pattern.first().and_then(Token::name),
            range,
        }
    }

    /// Reports the waits in code that can't be taken apart.
    fn refuse_waits(&mut self, code: Code<'a>) {
        for word in waits_in(code, Position::Expression) {
            let help = "make it a statement of the script, or of a block, `if`, `match` or loop that is one";
            self.refuse(word, "a script can't wait inside an expression", help);
        }
    }
}

fn holds_wait(statement: &Statement) -> bool {
    let waits = |body: &Block| body.iter().any(Statement::has_wait);
    match statement {
        Statement::Block { body, .. } | Statement::Loop { body, .. } => waits(body),
        Statement::If(branches) | Statement::Match { arms: branches, .. } => {
            branches.iter().any(|branch| waits(&branch.body))
        }
        other => other.has_wait(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Statements,
    Expression,
    /// Here `wait(1);` is a call.
    OutsideScript,
}

/// In Rust no name can follow `run`, so this is never a use of a variable or a function.
fn starts_run(code: Code) -> bool {
    matches!(code, [word, field, ..] if word.is("run") && field.name().is_some())
}

/// Whether this is like `+ Press;`, which is no use as a sum.
fn is_event_wait(code: Code) -> bool {
    matches!(code, [plus, name, end, ..] if plus.is_punct('+') && end.is_punct(';') && name.name().is_some_and(|it| it.is_camel_case()))
}

/// Each `wait` that is surely meant as one.
fn waits_in(code: Code<'_>, position: Position) -> Vec<&Token> {
    let mut input = Cursor::new(code);
    let mut found = Vec::new();
    while let Some(token) = input.peek() {
        let ends_statement = |last: &Token| last.is_punct(';') || last.braces().is_some();
        let is_first = input.previous().is_none_or(ends_statement);
        let starts_statement = position == Position::Statements && is_first;
        if input.macro_call().is_some()
            || !input.attributes().is_empty()
            || input.operator("'").is_some_and(|_| input.name().is_some())
        {
            continue;
        } else if input.word("macro_rules").is_some() {
            input.take(3);
            continue;
        } else if starts_statement && starts_item(input.rest()) {
            input.whole_statement();
            continue;
        }
        input.take(1);
        let is_wait = token.is("wait")
            && input.peek().is_some_and(|next| {
                next.is_literal()
                    || next.name().is_some()
                    || starts_statement && (next.is_punct(';') || next.parens().is_some())
                    || is_first && is_event_wait(input.rest())
            });
        let is_run =
            is_first && token.is("run") && input.peek().is_some_and(|next| next.name().is_some());
        found.extend((is_wait || is_run).then_some(token));
        let inside = match token.braces() {
            _ if position == Position::OutsideScript => position,
            Some(_) => Position::Statements,
            None => Position::Expression,
        };
        found.extend(waits_in(token.inner().unwrap_or_default(), inside));
    }
    found
}

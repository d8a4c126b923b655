//! The ways out of a block: its last statement, and its `return`s.

use super::Cursor;
use super::extent::Setting;
use super::statements::{self, Contents, starts_item};
use super::token::{self, Code, Token};
use super::{cfg, macros};

/// Macros that never return, so that a tail with one neither stays nor moves.
const DIVERGING: [&str; 4] = ["panic", "todo", "unimplemented", "unreachable"];

/// The `return`s that leave these statements themselves, each as the tokens from there on.
pub fn returns(code: Code<'_>) -> Vec<Code<'_>> {
    exits(code, Exit::Return)
}

/// The `?`s that surely leave these statements themselves.
pub fn question_marks(code: Code<'_>) -> impl Iterator<Item = &Token> {
    exits(code, Exit::QuestionMark)
        .into_iter()
        .map(|from| &from[0])
}

/// The `break`s and `continue`s without a label that surely leave these statements themselves.
pub fn unlabelled_jumps(code: Code<'_>) -> impl Iterator<Item = &Token> {
    let is_label = |next: &Token| next.is_punct('\'') || next.fragment().is_some();
    let jumps = exits(code, Exit::Jump).into_iter();
    jumps
        .filter(move |from| !from.get(1).is_some_and(is_label))
        .map(|from| &from[0])
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Return,
    Jump,
    QuestionMark,
    Await,
}

impl Exit {
    fn is(self, token: &Token) -> bool {
        match self {
            Self::Return => token.is("return"),
            Self::Jump => token.is("break") || token.is("continue"),
            Self::QuestionMark => token.is_punct('?'),
            Self::Await => token.is("await"),
        }
    }
}

fn exits(code: Code<'_>, exit: Exit) -> Vec<Code<'_>> {
    let mut found = Vec::new();
    if token::any_deep(code, &|token| exit.is(token)) {
        find_exits(Contents::block(code), exit, &mut found);
    }
    found
}

/// The `await`s that are in no closure, function or `async` block of the code's own.
pub fn awaits(code: Code<'_>) -> impl Iterator<Item = &Token> {
    exits(code, Exit::Await).into_iter().map(|from| &from[0])
}

/// Those of [`returns`] that have no value.
pub fn bare_returns(code: Code<'_>) -> impl Iterator<Item = &Token> {
    let is_bare = |from: &Code| Cursor::new(&from[1..]).expression(Setting::Free).is_empty();
    returns(code)
        .into_iter()
        .filter(is_bare)
        .map(|from| &from[0])
}

fn find_exits<'a>(contents: Contents<'a>, exit: Exit, found: &mut Vec<Code<'a>>) {
    match contents {
        Contents::Statements(statements) => {
            for statement in statements.into_iter().filter(|it| !starts_item(it)) {
                find_in_expression(statement, exit, found);
            }
        }
        Contents::Arms(arms) => {
            for (head, body) in arms {
                let mut guard = Cursor::new(head);
                guard.pattern();
                find_in_expression(guard.rest(), exit, found);
                find_in_expression(body, exit, found);
            }
        }
        Contents::Expressions(code) => find_in_expression(code, exit, found),
    }
}

fn find_in_expression<'a>(code: Code<'a>, exit: Exit, found: &mut Vec<Code<'a>>) {
    let mut input = Cursor::new(code);
    while let Some(token) = input.peek() {
        let rest = input.rest();
        if input.sees_closure() {
            input.closure_head();
            input.skip_closure_body();
        } else if input.skip_binder() || input.skip_quotation() {
            continue;
        } else if exit == Exit::Jump && ["for", "loop", "while"].iter().any(|it| token.is(it)) {
            if !input.skip_block_like(0) {
                input.take(1);
            }
        } else if input.word("async").or_else(|| input.word("try")).is_some() {
            input.word("move");
            input.block();
        } else if input.word("let").or_else(|| input.word("for")).is_some() {
            input.pattern();
        } else if let Some((name, arguments)) = input.macro_call() {
            // A macro may well put its arguments in a closure, but one that wants a `return` passes it on.
            if exit == Exit::Return || macros::is_plain(name) {
                find_exits(Contents::of(arguments), exit, found);
            }
        } else if input.take_map(Token::inner).is_some() {
            find_exits(Contents::of(token), exit, found);
        } else {
            let is_bound =
                token.is_punct('?') && input.previous().is_none_or(|last| !last.ends_operand());
            input.take(token::operator(rest).len().max(1));
            found.extend((exit.is(token) && !is_bound).then_some(rest));
        }
    }
}

/// Where the last statement of a block starts.
pub fn last_statement(code: Code<'_>) -> usize {
    let last = statements::split(code).last().unwrap_or_default();
    match last.last() {
        Some(end) if !end.is_punct(';') => code.len() - last.len(),
        _ => code.len(),
    }
}

/// The statements at the end of a block that a `#[cfg]` may each make its last.
pub fn conditional_tails(code: Code<'_>) -> Vec<Code<'_>> {
    let is_conditional = |statement: &Code| {
        !statement[statement.len() - 1].is_punct(';') && !conditions(statement).is_empty()
    };
    let mut statements: Vec<_> = statements::split(code).collect();
    let count = statements
        .iter()
        .rev()
        .take_while(|it| is_conditional(it))
        .count();
    statements.split_off(statements.len() - count)
}

/// Whether one of these [`conditional_tails`] surely remains.
pub fn are_exhaustive(tails: &[Code]) -> bool {
    let conditions: Vec<_> = tails.iter().map(|tail| conditions(tail)).collect();
    let lone = conditions.iter().filter(|all| all.len() == 1).flatten();
    lone.clone()
        .any(|one| lone.clone().any(|other| cfg::is_opposite(one, other)))
}

fn conditions(statement: Code<'_>) -> Vec<Code<'_>> {
    Cursor::new(statement)
        .attributes()
        .chunks(2)
        .filter_map(cfg::condition)
        .collect()
}

pub fn diverges(expression: Code<'_>) -> bool {
    match expression {
        [word, ..] if word.is("return") => true,
        [word, block] if word.is("loop") => {
            !token::any_deep(block.inner().unwrap_or_default(), &|token| {
                token.is("break")
            })
        }
        [name, bang, _] => bang.is_punct('!') && DIVERGING.iter().any(|known| name.is(known)),
        _ => false,
    }
}

/// Whether an expression is a call of a function or a method, whose type only the compiler knows.
pub fn is_call(expression: Code) -> bool {
    let is_in_chain = |token: &Token| {
        token.ends_operand() && token.braces().is_none()
            || token.is_punct('.')
            || token.is_punct(':')
    };
    matches!(expression, [.., function, arguments] if function.name().is_some() && arguments.parens().is_some())
        && expression.iter().all(is_in_chain)
        && Cursor::new(expression).expression(Setting::Free).len() == expression.len()
}

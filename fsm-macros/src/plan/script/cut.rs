//! The walk through a script that makes its segments.

use std::collections::HashSet;

use super::guards::{self, Usages};
use super::items::{self, Mentions};
use super::variables::{Variable, Variables};
use super::{Check, Enclosure, Instruction, Loop, Mistake, Script, Segment, Wait};
use crate::model::{Machine, StateId};
use crate::rust::token::{Name, Token};
use crate::rust::{self, cfg, mentions, patterns, scopes, tails};
use crate::syntax::{Branch, Code, LoopKind, Rounds, Run, Statement, Until};

type Instructions<'m> = Vec<Instruction<'m>>;

pub fn script<'m>(machine: &'m Machine<'m>, state: StateId) -> Option<Script<'m>> {
    let (tree, syntax) = (&machine.tree, machine.syntax);
    let (hook, body) = tree[state].script.as_ref()?;
    let late_macros = items::late_macros(body, hook.code());
    let mut cutter = Cutter {
        script: Script {
            state,
            hook,
            items: Vec::new(),
            waits: Vec::new(),
            segments: Vec::new(),
            loops: Vec::new(),
            mistakes: late_macros.into_iter().map(Mistake::LateMacro).collect(),
        },
        last_position: count_waits(body),
        segment: 0,
        variables: Variables::default(),
        context: syntax.context.as_ref().map(|context| context.name.text),
        mentions: Mentions::new(hook.code()),
        settled: HashSet::new(),
        around: Vec::new(),
        loops: Vec::new(),
        cfgs: Vec::new(),
    };
    let fields = tree.outwards(state).flat_map(|owner| &tree[owner].fields);
    let params = (syntax.generics.params.iter()).filter_map(|it| it.name.first()?.name());
    let context = syntax.context.as_ref().map(|context| context.name);
    let outer = fields.map(|field| field.name).chain(context);
    cutter.variables.declare(params, Variable::Parameter);
    cutter.variables.declare(outer, Variable::Outer);
    cutter.begin_segment(0);
    cutter.script.segments[0].instructions = cutter.block(&[], body, None);
    let mut script = cutter.script;
    let is_polled = |position: usize| {
        let wait = position.checked_sub(1).and_then(|at| script.waits.get(at));
        !wait.is_some_and(|wait| matches!(wait.until, Until::Event(..) | Until::Run(_)))
    };
    script
        .segments
        .retain(|segment| is_polled(segment.position));
    Some(script)
}

fn count_waits(block: &[Statement]) -> usize {
    let in_branches = |all: &[Branch]| all.iter().map(|it| count_waits(&it.body)).sum();
    let in_statement = |statement: &Statement| match statement {
        Statement::Item(_) | Statement::Plain { .. } => 0,
        Statement::Wait { .. } => 1,
        Statement::Block { body, .. } | Statement::Loop { body, .. } => count_waits(body),
        Statement::If(branches) | Statement::Match { arms: branches, .. } => in_branches(branches),
    };
    block.iter().map(in_statement).sum()
}

struct Cutter<'m> {
    script: Script<'m>,
    /// The joins take the positions after the waits'.
    last_position: usize,
    /// The index of the one that the code at hand belongs to.
    segment: usize,
    variables: Variables<'m>,
    context: Option<&'m str>,
    mentions: Mentions<'m>,
    /// The orders of the lost locals of which nothing more is to be said.
    settled: HashSet<usize>,
    around: Vec<Enclosure<'m>>,
    loops: Vec<usize>,
    cfgs: Vec<Code<'m>>,
}

impl<'m> Cutter<'m> {
    fn new_position(&mut self) -> usize {
        self.last_position += 1;
        self.last_position
    }

    fn begin_segment(&mut self, position: usize) -> usize {
        self.segment = self.script.segments.len();
        let until = (position.checked_sub(1))
            .and_then(|wait| self.script.waits.get(wait))
            .map(|wait| wait.until);
        self.script.segments.push(Segment {
            position,
            cfgs: self.cfgs.clone(),
            loops: self.loops.clone(),
            looks_up: until.is_some(),
            lost: Vec::new(),
            around: self.around.clone(),
            code: Vec::new(),
            instructions: Vec::new(),
        });
        if let Some(Until::Holds(condition)) = until {
            self.read(condition, &[]);
        }
        self.segment
    }

    /// Notes the user's code as part of the segment at hand. It binds the `own` names itself.
    fn read(&mut self, code: Code<'m>, own: &[Name]) {
        let (segment, mistakes) = (
            &mut self.script.segments[self.segment],
            &mut self.script.mistakes,
        );
        segment.code.push(code);
        let mut seen = HashSet::new();
        for mention in mentions::all(code) {
            let word = &*mention.text;
            match self.variables.get(word) {
                Some((_, Variable::Item)) => segment.looks_up = true,
                Some((local, Variable::Local(at)))
                    if at != self.segment && seen.insert(local.text) =>
                {
                    if segment.lost.iter().all(|lost| lost.text != word) {
                        segment.lost.push(local);
                    }
                    let used = (scopes::sure_uses(code, word).first()).and_then(|it| it[0].name());
                    let used = used.filter(|_| own.iter().all(|name| name.text != word));
                    let used = used.filter(|_| self.settled.insert(local.token.order));
                    mistakes.extend(used.map(Mistake::LostLocal));
                }
                _ => {}
            }
        }
        if self.around.iter().all(|it| it.again.is_none()) {
            mistakes.extend(tails::unlabelled_jumps(code).map(Mistake::StrayJump));
        }
    }

    /// Returns what runs before the first cut, and adds the rest as segments. At its end the
    /// block goes on at `then`, or ends the script. Its head has declared `binds`.
    fn block(
        &mut self,
        mut binds: &[Name<'m>],
        mut block: &'m [Statement<'m>],
        then: Option<usize>,
    ) -> Instructions<'m> {
        let (first_segment, outer_scope) = (self.segment, self.variables.count());
        let mut first = Vec::new();
        let mut segment: Option<usize> = None;
        loop {
            let (plain, rest) =
                block.split_at(block.iter().take_while(|it| !it.has_wait()).count());
            let mut instructions = self.plain(std::mem::take(&mut binds), plain, rest);
            let mut resumes_at = None;
            if let Some((statement, rest)) = rest.split_first() {
                let last_join = then.filter(|_| rest.is_empty());
                let position = self.cutting(statement, last_join, &mut instructions);
                resumes_at = Some(position).filter(|_| Some(position) != then);
                block = rest;
            } else {
                instructions.push(then.map_or(Instruction::End, Instruction::Jump));
            }
            *segment.map_or(&mut first, |at| &mut self.script.segments[at].instructions) =
                instructions;
            match resumes_at {
                Some(position) => segment = Some(self.begin_segment(position)),
                None => break,
            }
        }
        self.variables.truncate(outer_scope);
        self.segment = first_segment;
        first
    }

    /// Statements without a wait. The `rest` of their block begins with one that has, or is empty.
    fn plain(
        &mut self,
        head_binds: &[Name<'m>],
        statements: &'m [Statement<'m>],
        rest: &'m [Statement<'m>],
    ) -> Instructions<'m> {
        let mut run = Vec::new();
        for statement in statements {
            match statement {
                Statement::Item(code) => self.script.items.push(code),
                Statement::Plain { code, binds } => run.push((*code, &binds[..])),
                _ => {}
            }
        }
        let mut code: Vec<_> = run.iter().map(|(code, _)| *code).collect();
        (self.variables).declare(head_binds.iter().copied(), Variable::Local(self.segment));
        let mut instructions = Vec::new();
        for (name, token) in self.mentions.items_at_risk(&code) {
            if self.variables.get(&name).is_none() {
                instructions.push(Instruction::Check(Check::IsOuterItem(name, token)));
            }
        }
        let usages = guards::are_dropped_early(rest).then(|| {
            rest[0].add_opening(&mut code);
            Usages::new(code.into_iter())
        });
        let mut last_checks = Vec::new();
        let mut check_guards = |locals: &[Name<'m>], instructions: &mut Instructions<'m>| {
            for &local in locals {
                if let Some(check) = usages.as_ref().and_then(|it| it.check(local)) {
                    instructions.push(Instruction::Check(Check::TypeOf(local)));
                    last_checks.push(Instruction::Check(check));
                }
            }
        };
        check_guards(head_binds, &mut instructions);
        for (code, binds) in run {
            self.read(code, &[]);
            (self.variables).declare(binds.iter().copied(), Variable::Local(self.segment));
            let unseen = items::possible_locals(code);
            for name in &unseen {
                // If this hides a lost local, later uses are no mistake. If not, the compiler reports them.
                if let Some((local, Variable::Local(at))) = self.variables.get(name.text) {
                    self.settled
                        .extend((at != self.segment).then_some(local.token.order));
                }
            }
            let checks = self.outer_variables(unseen, rest);
            instructions.extend(checks.first().map(|_| Instruction::Check(Check::Outside)));
            instructions.push(Instruction::Run(code));
            instructions.extend(checks);
            if cfg::attributes(code).is_empty() {
                check_guards(binds, &mut instructions);
            }
        }
        instructions.extend(last_checks);
        instructions
    }

    /// Checks that these names, which code may have declared unseen, hide no variable that comes back after a cut.
    fn outer_variables(&self, mut names: Vec<Name<'m>>, rest: &[Statement]) -> Instructions<'m> {
        let mut seen = HashSet::new();
        names.retain(|name| self.variables.lasts(name.text) && seen.insert(name.text));
        let cut = rest.iter().find(|it| it.has_wait());
        names.retain(|name| {
            cut.is_some_and(|cut| self.mentions.is_named_from(*name, cut.first_order()))
        });
        let checks = names.into_iter().map(Check::IsOuterVariable);
        checks.map(Instruction::Check).collect()
    }

    /// A statement with a wait. Returns the position at which what follows it begins.
    /// `last_join` is that position already, where nothing follows in its block.
    fn cutting(
        &mut self,
        statement: &'m Statement<'m>,
        last_join: Option<usize>,
        instructions: &mut Instructions<'m>,
    ) -> usize {
        if let Statement::Wait { word, label, until } = statement {
            instructions.push(Instruction::Wait(self.wait(word, *label, until)));
            return self.script.waits.len();
        }
        let after = last_join.unwrap_or_else(|| self.new_position());
        let instruction = match statement {
            Statement::Loop {
                label,
                keyword,
                kind,
                body,
            } => {
                self.repeat(label, keyword, kind, body, after, instructions);
                return after;
            }
            Statement::Block { label, body } => {
                let outer = self.around.len();
                self.around.extend((!label.is_empty()).then_some(Enclosure {
                    label,
                    again: None,
                    after,
                }));
                let body = self.block(&[], body, Some(after));
                self.around.truncate(outer);
                Instruction::Block(label, body)
            }
            Statement::If(branches) => {
                Instruction::If(self.branches(branches, after, instructions))
            }
            Statement::Match { head, arms } => {
                self.read(head, &[]);
                Instruction::Match(head, self.branches(arms, after, instructions))
            }
            Statement::Item(_) | Statement::Plain { .. } | Statement::Wait { .. } => return after,
        };
        instructions.extend([instruction, Instruction::Jump(after)]);
        after
    }

    /// The machine and its context are looked up for each call, outside the script.
    fn check_run(&mut self, run: &Run<'m>) {
        let meaning = |name: &str| self.variables.get(name).map(|(_, variable)| variable);
        if meaning(run.field.text) != Some(Variable::Outer) || self.context == Some(run.field.text)
        {
            self.script.mistakes.push(Mistake::NoField(run.field));
        }
        let is_own = |name: &Name| {
            !matches!(
                meaning(name.text),
                None | Some(Variable::Outer | Variable::Parameter)
            )
        };
        let names = run
            .context
            .into_iter()
            .flat_map(mentions::all)
            .filter_map(|it| self.variables.get(&it.text).map(|(name, _)| name));
        let mut locals = names.filter(is_own);
        let used = |name: Name| {
            run.context
                .and_then(|code| scopes::sure_uses(code, name.text).first()?.first()?.name())
        };
        self.script
            .mistakes
            .extend(locals.find_map(used).map(Mistake::LocalContext));
    }

    /// Returns its position.
    fn wait(&mut self, word: &'m Token, label: Option<Name<'m>>, until: &'m Until<'m>) -> usize {
        let mut keeps_length = false;
        if let Until::Time(length) = until {
            self.read(length, &[]);
            let mut named = mentions::all(length)
                .into_iter()
                .filter_map(|it| self.variables.get(&it.text));
            keeps_length =
                !rust::is_constant(length) || named.any(|(_, it)| it != Variable::Parameter);
        }
        if let Until::Run(run) = until {
            self.check_run(run);
        }
        self.script.waits.push(Wait {
            word,
            label,
            until,
            loops: self.loops.clone(),
            cfgs: self.cfgs.clone(),
            keeps_length,
        });
        self.script.waits.len()
    }

    fn branches(
        &mut self,
        branches: &'m [Branch<'m>],
        after: usize,
        before: &mut Instructions<'m>,
    ) -> Vec<(Code<'m>, Instructions<'m>)> {
        let cut = |it: &'m Branch<'m>| {
            let outer = self.cfgs.len();
            self.cfgs.extend(cfg::attributes(it.head));
            let body = self.headed(it.head, &it.binds, &it.body, after, before);
            self.cfgs.truncate(outer);
            (it.head, body)
        };
        branches.iter().map(cut).collect()
    }

    /// A block whose head may have a pattern.
    fn headed(
        &mut self,
        head: Code<'m>,
        binds: &[Name<'m>],
        body: &'m [Statement<'m>],
        then: usize,
        before: &mut Instructions<'m>,
    ) -> Instructions<'m> {
        let is_if = head.first().is_some_and(|it| it.is("if") || it.is("else"));
        self.read(head, if is_if { &[] } else { binds });
        let mut unseen = items::possible_locals(head);
        unseen.retain(|name| binds.iter().all(|bound| bound.text != name.text));
        let mut instructions = self.outer_variables(unseen, body);
        if !instructions.is_empty()
            && !matches!(before.last(), Some(Instruction::Check(Check::Outside)))
        {
            before.push(Instruction::Check(Check::Outside));
        }
        instructions.extend(self.block(binds, body, Some(then)));
        instructions
    }

    fn repeat(
        &mut self,
        label: Code<'m>,
        keyword: &'m Token,
        kind: &'m LoopKind<'m>,
        body: &'m [Statement<'m>],
        after: usize,
        before: &mut Instructions<'m>,
    ) {
        if let LoopKind::For(Rounds::Range { range, .. }) = kind {
            self.read(range, &[]);
        }
        let head = self.new_position();
        self.around.push(Enclosure {
            label,
            again: Some(head),
            after,
        });
        let segment = self.begin_segment(head);
        let mut instructions = Vec::new();
        match kind {
            LoopKind::Always => instructions = self.block(&[], body, Some(head)),
            LoopKind::While { condition, binds } => {
                let body = self.headed(condition, binds, body, head, &mut instructions);
                let round = Instruction::While(keyword, condition, body);
                instructions.extend([round, Instruction::Jump(after)]);
            }
            LoopKind::For(rounds) => {
                let (id, outer_scope) = (self.script.loops.len(), self.variables.count());
                let cfgs = self.cfgs.clone();
                (self.script.loops).push(Loop {
                    rounds,
                    after,
                    cfgs,
                });
                before.push(Instruction::StartRounds(id));
                match rounds {
                    Rounds::Range { counter, .. } => {
                        self.variables.declare(*counter, Variable::Counter)
                    }
                    Rounds::List { pattern, list } => {
                        self.read(list, &[]);
                        (self.variables)
                            .declare(patterns::irrefutable_bindings(pattern), Variable::Item);
                    }
                }
                self.loops.push(id);
                let round = Instruction::NextRound(id, self.block(&[], body, Some(head)));
                self.loops.pop();
                self.variables.truncate(outer_scope);
                instructions.extend([round, Instruction::Jump(after)]);
            }
        }
        self.script.segments[segment].instructions = instructions;
        self.around.pop();
        before.push(Instruction::Jump(head));
    }
}

//! A script, cut into segments that each run from a wait, or from where two ways join, to the next.
//!
//! Every statement stays in one place and in its order, so the user's lines keep their breakpoints.

use crate::model::{Hook, StateId, Tree};
use crate::rust::{self, token::Name, token::Token};
use crate::syntax::{Block, Branch, Code, LoopKind, Statement, Until};

pub struct Script<'m> {
    pub state: StateId,
    pub hook: &'m Hook<'m>,
    /// Those at its top level, which every segment sees.
    pub items: Vec<Code<'m>>,
    /// In written order. The first is position 1, as 0 is the beginning.
    pub waits: Vec<Wait<'m>>,
    /// In written order.
    pub segments: Vec<Segment<'m>>,
    /// How many `for` loops have a wait in them.
    pub loops: usize,
}

pub struct Wait<'m> {
    pub word: &'m Token,
    #[cfg_attr(
        not(any(feature = "serde", test)),
        allow(dead_code, reason = "only saves need it")
    )]
    pub label: Option<Name<'m>>,
    pub until: &'m Until<'m>,
    /// The `for` loops around it, outermost first.
    pub loops: Vec<usize>,
}

impl Wait<'_> {
    /// Whether it is timed, by a length that has to be read once and kept.
    pub fn keeps_length(&self) -> bool {
        matches!(self.until, Until::Time(length) if !rust::is_constant(length))
    }
}

pub struct Segment<'m> {
    pub position: usize,
    /// The variables that the user's text has in scope at its start, outermost first.
    pub scope: Vec<Binding<'m>>,
    /// The loops and labelled blocks that it starts inside, outermost first.
    pub around: Vec<Enclosure<'m>>,
    pub instructions: Vec<Instruction<'m>>,
}

#[derive(Clone, Copy)]
pub enum Binding<'m> {
    /// The counter of this `for` loop.
    Counter(Name<'m>, usize),
    /// Any other local, which doesn't live across a wait.
    Lost(Name<'m>),
}

/// Where `break` and `continue` lead.
#[derive(Clone)]
pub struct Enclosure<'m> {
    pub label: Code<'m>,
    /// `None` for a block.
    pub again: Option<usize>,
    pub after: usize,
}

pub enum Instruction<'m> {
    Run(Code<'m>),
    /// Stops at the wait with this position.
    Wait(usize),
    Jump(usize),
    End,
    Block(Code<'m>, Vec<Instruction<'m>>),
    /// Each after its head: `if ..`, `else if ..` or `else`.
    If(Vec<(Code<'m>, Vec<Instruction<'m>>)>),
    Match(Code<'m>, Vec<(Code<'m>, Vec<Instruction<'m>>)>),
    While(&'m Token, Code<'m>, Vec<Instruction<'m>>),
    /// Reads the bounds of this `for` loop.
    StartRounds(usize, Code<'m>),
    /// Runs the instructions if this `for` loop has another round.
    NextRound(usize, Option<Name<'m>>, Vec<Instruction<'m>>),
}

impl Script<'_> {
    /// The most `for` loops around any one wait.
    pub fn counters(&self) -> usize {
        (self.waits.iter().map(|wait| wait.loops.len()).max()).unwrap_or(0)
    }

    pub fn keeps_lengths(&self) -> bool {
        self.waits.iter().any(Wait::keeps_length)
    }

    pub fn waits_for_updates(&self) -> bool {
        (self.waits.iter()).any(|wait| matches!(wait.until, Until::Update))
    }

    pub fn wait_at(&self, position: usize) -> Option<&Wait<'_>> {
        self.waits.get(position.checked_sub(1)?)
    }
}

pub(super) fn all<'m>(tree: &'m Tree<'m>) -> Vec<Script<'m>> {
    let script = |(state, declared): (StateId, &'m crate::model::State<'m>)| {
        let (hook, body) = declared.script.as_ref()?;
        let mut cutter = Cutter {
            script: Script {
                state,
                hook,
                items: Vec::new(),
                waits: Vec::new(),
                segments: Vec::new(),
                loops: 0,
            },
            last_position: count_waits(body),
            scope: Vec::new(),
            around: Vec::new(),
            loops: Vec::new(),
        };
        let first = cutter.begin_segment(0);
        cutter.script.segments[first].instructions = cutter.block(body, None);
        Some(cutter.script)
    };
    tree.states.iter().enumerate().filter_map(script).collect()
}

fn count_waits(block: &Block) -> usize {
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
    scope: Vec<Binding<'m>>,
    around: Vec<Enclosure<'m>>,
    loops: Vec<usize>,
}

impl<'m> Cutter<'m> {
    fn new_position(&mut self) -> usize {
        self.last_position += 1;
        self.last_position
    }

    fn begin_segment(&mut self, position: usize) -> usize {
        self.script.segments.push(Segment {
            position,
            scope: self.scope.clone(),
            around: self.around.clone(),
            instructions: Vec::new(),
        });
        self.script.segments.len() - 1
    }

    /// Returns what runs before the first cut, and adds the rest as segments. At its end the
    /// block goes on at `then`, or ends the script.
    fn block(&mut self, block: &'m Block<'m>, then: Option<usize>) -> Vec<Instruction<'m>> {
        let outer_scope = self.scope.len();
        let mut pieces: Vec<(Option<usize>, Vec<Instruction>)> = vec![(None, Vec::new())];
        let mut goes_on = true;
        for (at, statement) in block.iter().enumerate() {
            let last_join = then.filter(|_| at + 1 == block.len());
            let (instructions, resumes_at) = self.statement(statement, last_join);
            let current = pieces.len() - 1;
            pieces[current].1.extend(instructions);
            match resumes_at {
                Some(_) if resumes_at == then => goes_on = false,
                Some(position) => pieces.push((Some(self.begin_segment(position)), Vec::new())),
                None => {}
            }
        }
        let current = pieces.len() - 1;
        (pieces[current].1)
            .extend(goes_on.then(|| then.map_or(Instruction::End, Instruction::Jump)));
        self.scope.truncate(outer_scope);

        let mut first = Vec::new();
        for (segment, instructions) in pieces {
            *segment.map_or(&mut first, |at| &mut self.script.segments[at].instructions) =
                instructions;
        }
        first
    }

    /// Also returns the position at which what follows it begins, if it has a wait.
    /// `last_join` is that position already, where nothing follows in its block.
    fn statement(
        &mut self,
        statement: &'m Statement<'m>,
        last_join: Option<usize>,
    ) -> (Vec<Instruction<'m>>, Option<usize>) {
        let join = |cutter: &mut Self| last_join.unwrap_or_else(|| cutter.new_position());
        let (instruction, after) = match statement {
            Statement::Item(code) => {
                self.script.items.push(code);
                return (Vec::new(), None);
            }
            Statement::Plain { code, binds } => {
                self.scope.extend(binds.iter().copied().map(Binding::Lost));
                return (vec![Instruction::Run(code)], None);
            }
            Statement::Wait { word, label, until } => {
                self.script.waits.push(Wait {
                    word,
                    label: *label,
                    until,
                    loops: self.loops.clone(),
                });
                let position = self.script.waits.len();
                return (vec![Instruction::Wait(position)], Some(position));
            }
            Statement::Loop {
                label,
                keyword,
                kind,
                body,
            } => {
                let after = join(self);
                return (self.repeat(label, keyword, kind, body, after), Some(after));
            }
            Statement::Block { label, body } => {
                let (after, outer) = (join(self), self.around.len());
                self.around.extend((!label.is_empty()).then_some(Enclosure {
                    label,
                    again: None,
                    after,
                }));
                let body = self.block(body, Some(after));
                self.around.truncate(outer);
                (Instruction::Block(label, body), after)
            }
            Statement::If(branches) => {
                let after = join(self);
                (Instruction::If(self.branches(branches, after)), after)
            }
            Statement::Match { head, arms } => {
                let after = join(self);
                (Instruction::Match(head, self.branches(arms, after)), after)
            }
        };
        (vec![instruction, Instruction::Jump(after)], Some(after))
    }

    fn branches(
        &mut self,
        branches: &'m [Branch<'m>],
        after: usize,
    ) -> Vec<(Code<'m>, Vec<Instruction<'m>>)> {
        let cut = |it: &'m Branch<'m>| (it.head, self.block_with(&it.binds, &it.body, after));
        branches.iter().map(cut).collect()
    }

    fn block_with(
        &mut self,
        binds: &[Name<'m>],
        body: &'m Block<'m>,
        then: usize,
    ) -> Vec<Instruction<'m>> {
        let outer_scope = self.scope.len();
        self.scope.extend(binds.iter().copied().map(Binding::Lost));
        let instructions = self.block(body, Some(then));
        self.scope.truncate(outer_scope);
        instructions
    }

    fn repeat(
        &mut self,
        label: Code<'m>,
        keyword: &'m Token,
        kind: &'m LoopKind<'m>,
        body: &'m Block<'m>,
        after: usize,
    ) -> Vec<Instruction<'m>> {
        let head = self.new_position();
        self.around.push(Enclosure {
            label,
            again: Some(head),
            after,
        });
        let segment = self.begin_segment(head);
        let mut before = Vec::new();
        self.script.segments[segment].instructions = match kind {
            LoopKind::Always => self.block(body, Some(head)),
            LoopKind::While { condition, binds } => {
                let round =
                    Instruction::While(keyword, condition, self.block_with(binds, body, head));
                vec![round, Instruction::Jump(after)]
            }
            LoopKind::For { counter, range } => {
                let (id, outer_scope) = (self.script.loops, self.scope.len());
                self.script.loops += 1;
                before.push(Instruction::StartRounds(id, range));
                self.scope
                    .extend(counter.map(|name| Binding::Counter(name, id)));
                self.loops.push(id);
                let round = Instruction::NextRound(id, *counter, self.block(body, Some(head)));
                self.loops.pop();
                self.scope.truncate(outer_scope);
                vec![round, Instruction::Jump(after)]
            }
        };
        self.around.pop();
        before.push(Instruction::Jump(head));
        before
    }
}

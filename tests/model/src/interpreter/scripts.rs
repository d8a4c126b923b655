//! Runs scripts by walking their statements, with a stack of the blocks that are open.

use std::ops::RangeInclusive;

use super::{Date, Fallible, Interpreter, Owner, Rule};
use crate::spec::*;

pub struct Script<'a> {
    /// Outermost first.
    blocks: Vec<Block<'a>>,
    status: Status,
    /// When it began, or last went on.
    pub since: Date,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// It has yet to begin, or has taken the event that it waited for.
    Ready,
    WaitsForEvent(usize),
    WaitsForUpdate {
        has_come: bool,
    },
    WaitsForTime(Ticks),
    WaitsUntil,
    Ended,
    Failed,
}

struct Block<'a> {
    rest: &'a [Statement],
    label: Option<Label>,
    round: Option<Round<'a>>,
}

/// Where a loop has got to.
struct Round<'a> {
    repeat: Repeat,
    body: &'a [Statement],
    counter: i128,
    /// How many rounds have begun.
    begun: usize,
    /// The values that the counter has still to take.
    later: Option<RangeInclusive<i128>>,
}

impl<'a> Script<'a> {
    pub fn new(statements: &'a [Statement], since: Date) -> Self {
        let mut script = Self {
            blocks: Vec::new(),
            status: Status::Ready,
            since,
        };
        script.open(None, statements);
        script
    }

    pub fn note_update(&mut self) {
        if let Status::WaitsForUpdate { has_come } = &mut self.status {
            *has_come = true;
        }
    }

    pub fn waits_for(&self, event: Event) -> bool {
        self.status == Status::WaitsForEvent(event.kind)
    }

    /// Looks up the items of its lists again, and leaves the outermost loop that has lost its item.
    fn look_up(&mut self, list: &[i128]) -> bool {
        for depth in 0..self.blocks.len() {
            let round = self.blocks[depth].round.as_mut();
            let Some(round) = round.filter(|it| matches!(it.repeat, Repeat::List(_))) else {
                continue;
            };
            match list.get(round.begun - 1) {
                Some(&item) => round.counter = item,
                None => {
                    self.blocks.truncate(depth);
                    return false;
                }
            }
        }
        true
    }

    /// That of its timed wait.
    fn deadline(&self) -> Option<Date> {
        match self.status {
            Status::WaitsForTime(length @ 1..) => Some(self.since + Date::from(length)),
            _ => None,
        }
    }

    fn open(&mut self, label: Option<Label>, rest: &'a [Statement]) {
        self.blocks.push(Block {
            rest,
            label,
            round: None,
        });
    }

    /// Those in scope, outermost first.
    fn counters(&self) -> Vec<(&'static str, i128)> {
        let mut counters = Vec::new();
        for round in self.blocks.iter().filter_map(|block| block.round.as_ref()) {
            if let Repeat::For(Counter { name, .. }) | Repeat::List(name) = round.repeat {
                counters.retain(|&(outer, _)| outer != name);
                counters.extend((name != "_").then_some((name, round.counter)));
            }
        }
        counters
    }
}

impl<'a> Interpreter<'a> {
    /// Returns whether there was one that could go on.
    pub(super) fn run_a_script(&mut self) -> Fallible<bool> {
        for state in self.active_states() {
            let Some(mut script) = self.visit(state).script.take() else {
                continue;
            };
            self.tally.owner = Owner::State(state);
            let result = self.try_script(&mut script, state);
            if self.reach_if(result.is_err(), Rule::ScriptFails) {
                script.status = Status::Failed;
            }
            self.visit(state).script = Some(script);
            if result? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn hear(&mut self, state: StateIndex) {
        self.reach(Rule::ScriptTakesEvent);
        let since = self.start();
        let script = self.visit(state).script.as_mut().expect("it is waiting");
        (script.status, script.since) = (Status::Ready, since);
    }

    pub(super) fn is_in_counted_loop(&self) -> bool {
        let mut scripts = self.active.values().filter_map(|it| it.script.as_ref());
        scripts.any(|script| !script.counters().is_empty())
    }

    pub(super) fn wait_deadlines(&self) -> impl Iterator<Item = Date> {
        (self.active.values()).filter_map(|visit| visit.script.as_ref()?.deadline())
    }

    /// A wait that is overdue ends in the present.
    pub(super) fn use_up_waits(&mut self) {
        for script in self.active.values_mut().flat_map(|it| &mut it.script) {
            script.since += script.deadline().map_or(0, |it| (self.now - it).max(0));
        }
    }

    fn try_script(&mut self, script: &mut Script<'a>, state: StateIndex) -> Fallible<bool> {
        let (since, date) = (script.since, self.moment.date);
        let status = script.status;
        let (is_timely, rule) = match status {
            Status::Ready if since <= date && date < self.now => (true, Rule::ScriptBeginsAtMoment),
            Status::Ready if since <= date => (true, Rule::ScriptBegins),
            Status::WaitsForTime(length) if since + Date::from(length) <= date => {
                (true, Rule::TimedWaitEnds)
            }
            Status::WaitsForUpdate { has_come: true } => (false, Rule::WaitForUpdateEnds),
            Status::WaitsUntil if !script.look_up(self.world.list()) || self.test()? => {
                (false, Rule::WaitUntilEnds)
            }
            _ => return Ok(false),
        };
        self.reach(rule);
        self.begin(is_timely);
        script.since = self.start();
        self.reach_if(!script.look_up(self.world.list()), Rule::ListShrinks);
        script.status = self.run_to_wait(script, state)?;
        if self.reach_if(script.status == Status::Ended, Rule::ScriptEnds) {
            self.finish(state);
        }
        Ok(true)
    }

    fn run_to_wait(&mut self, script: &mut Script<'a>, state: StateIndex) -> Fallible<Status> {
        while let Some(block) = script.blocks.last_mut() {
            if let Some((statement, rest)) = block.rest.split_first() {
                block.rest = rest;
                if let Some(status) = self.execute(statement, script, state)? {
                    return Ok(status);
                }
            } else if !self.begin_round(block)? {
                script.blocks.pop();
            }
        }
        Ok(Status::Ended)
    }

    /// Returns whether the block is a loop that goes round again.
    fn begin_round(&mut self, block: &mut Block<'a>) -> Fallible<bool> {
        let Some(round) = &mut block.round else {
            return Ok(false);
        };
        (block.rest, round.begun) = (round.body, round.begun + 1);
        Ok(match round.repeat {
            Repeat::List(_) => {
                let item = self.world.list().get(round.begun - 1);
                round.counter = item.copied().unwrap_or_default();
                self.reach_if(item.is_some(), Rule::ListRound)
            }
            Repeat::Forever => self.reach_if(true, Rule::LoopRound),
            Repeat::While => {
                let holds = self.test()?;
                self.reach_if(holds, Rule::WhileRound)
            }
            Repeat::For(_) => {
                let next = round.later.as_mut().and_then(Iterator::next);
                round.counter = next.unwrap_or_default();
                self.reach_if(next.is_some(), Rule::ForRound)
            }
        })
    }

    /// Returns the wait, if the statement is one that has to wait.
    fn execute(
        &mut self,
        statement: &'a Statement,
        script: &mut Script<'a>,
        state: StateIndex,
    ) -> Fallible<Option<Status>> {
        match statement {
            Statement::Wait(_, wait) => return self.reach_wait(*wait, script.since),
            Statement::Do(number, actions) => {
                self.world.log(&format!("S{state} does {number}"));
                script
                    .counters()
                    .iter()
                    .for_each(|(_, it)| self.world.show(it));
                self.run_actions(actions, state)?;
            }
            Statement::Block(label, block) => script.open(*label, block),
            Statement::If(branches, otherwise) => {
                let mut chosen = otherwise;
                for branch in branches {
                    if self.test()? {
                        chosen = branch;
                        break;
                    }
                }
                script.open(None, chosen);
            }
            Statement::Match(arms) => {
                self.reach(Rule::ScriptMatch);
                script.open(None, &arms[self.draw(arms.len() as u32 - 1)? as usize]);
            }
            &Statement::Loop(label, repeat, ref body) => {
                let later = match repeat {
                    Repeat::For(counter) => self.values(counter)?,
                    Repeat::Forever | Repeat::While | Repeat::List(_) => None,
                };
                let round = Some(Round {
                    repeat,
                    body,
                    counter: 0,
                    begun: 0,
                    later,
                });
                script.blocks.push(Block {
                    rest: &[],
                    label,
                    round,
                });
            }
            Statement::Maybe(_) if !self.test()? => {}
            Statement::Maybe(jump) | Statement::Always(jump) => self.jump(*jump, script),
        }
        Ok(None)
    }

    fn reach_wait(&mut self, wait: Wait, since: Date) -> Fallible<Option<Status>> {
        Ok(match wait {
            Wait::Update => Some(Status::WaitsForUpdate { has_come: false }),
            Wait::Event(kind) => Some(Status::WaitsForEvent(kind)),
            Wait::Time(delay) => {
                let length = self.read(delay)?;
                self.reach_if(
                    length > 0 && since + Date::from(length) <= self.now,
                    Rule::TimedWaitAlreadyDue,
                );
                Some(Status::WaitsForTime(length))
            }
            Wait::Until => {
                let holds = self.test()?;
                (!self.reach_if(holds, Rule::WaitUntilHoldsAtOnce)).then_some(Status::WaitsUntil)
            }
        })
    }

    /// `None` for an empty range, whose last value may not exist.
    fn values(&mut self, counter: Counter) -> Fallible<Option<RangeInclusive<i128>>> {
        let mut span = u32::from(counter.span);
        if counter.is_drawn {
            span = self.draw(span)?;
        }
        let last = span.checked_sub(u32::from(!counter.inclusive));
        self.reach_if(last.is_none(), Rule::ForWithoutRounds);
        Ok(last.map(|last| counter.start..=counter.start + i128::from(last)))
    }

    fn jump(&mut self, jump: Jump, script: &mut Script) {
        let (Jump::Break(label) | Jump::Continue(label)) = jump else {
            self.reach(Rule::ScriptReturns);
            return script.blocks.clear();
        };
        let is_meant =
            |block: &Block| label.map_or(block.round.is_some(), |_| block.label == label);
        let depth = script.blocks.iter().rposition(is_meant);
        let depth = depth.expect("a jump stands in what it names");
        self.reach_if(label.is_some(), Rule::LabelledJump);
        if let Jump::Break(_) = jump {
            self.reach(Rule::Break);
            script.blocks.truncate(depth);
        } else {
            self.reach(Rule::Continue);
            script.blocks.truncate(depth + 1);
            script.blocks[depth].rest = &[];
        }
    }
}

//! Leaving and entering states.

use super::{Fallible, Interpreter, Rule, Visit};
use crate::spec::*;

impl Interpreter<'_> {
    pub(super) fn take(&mut self, target: Target, overshoot: Ticks) -> Fallible {
        let from = self.leaf();
        match target {
            Target::Go(place) => self.go(place, overshoot)?,
            Target::Push(place) => self.push(place, overshoot)?,
            Target::Reset(place) => self.reset(place, overshoot)?,
            Target::Pop => self.pop()?,
        }
        for kept in &mut self.deferred {
            kept.released = true;
            kept.stack_depth = kept.stack_depth.min(self.suspended.len());
        }
        self.tally.transitions += 1;
        self.run_on_transition(from)
    }

    fn go(&mut self, place: Place, overshoot: Ticks) -> Fallible {
        let stays = |visit: &&Visit| {
            visit.state != place.state && self.spec.contains(visit.state, place.state)
        };
        let kept = self.active.iter().take_while(stays).count();
        if kept > 0 {
            self.reach(Rule::ParentKept);
        }
        remember(&mut self.last_leaf, &self.active[kept..]);
        let (from, to) = (self.leaf(), self.leaf_of(place));
        self.exit_down_to(kept, to)?;
        self.enter(place, from, to, overshoot)
    }

    fn push(&mut self, place: Place, overshoot: Ticks) -> Fallible {
        self.reach(Rule::Push);
        let (from, to) = (self.leaf(), self.leaf_of(place));
        self.run_hooks(HookKind::Pause, (0..self.active.len()).rev(), "")?;
        self.suspended.push(std::mem::take(&mut self.active));
        self.enter(place, from, to, overshoot)
    }

    fn pop(&mut self) -> Fallible {
        self.reach(Rule::Pop);
        let below = self.suspended.pop().expect("an empty stack refuses");
        remember(&mut self.last_leaf, &self.active);
        self.exit_down_to(0, below[below.len() - 1].state)?;
        self.active = below;
        self.run_hooks(HookKind::Resume, 0..self.active.len(), "")
    }

    fn reset(&mut self, place: Place, overshoot: Ticks) -> Fallible {
        remember(&mut self.last_leaf, &self.active);
        for path in self.suspended.iter().rev() {
            remember(&mut self.last_leaf, path);
        }
        let (from, to) = (self.leaf(), self.leaf_of(place));
        self.exit_down_to(0, to)?;
        while let Some(path) = self.suspended.pop() {
            self.reach(Rule::ResetWithSuspended);
            self.active = path;
            self.exit_down_to(0, to)?;
        }
        self.enter(place, from, to, overshoot)
    }

    fn exit_down_to(&mut self, kept: usize, to: StateIndex) -> Fallible {
        let levels = (kept..self.active.len()).rev();
        self.run_hooks(HookKind::Exit, levels, &format!("S{to}"))?;
        self.active.truncate(kept);
        Ok(())
    }

    fn enter(&mut self, place: Place, from: StateIndex, to: StateIndex, clock: Ticks) -> Fallible {
        let kept = self.active.len();
        self.activate(place, to, clock);
        let levels = kept..self.active.len();
        self.run_hooks(HookKind::Enter, levels, &format!("Some(S{from})"))
    }

    /// Extends the active path to the leaf, running no hook.
    pub(super) fn activate(&mut self, place: Place, leaf: StateIndex, clock: Ticks) {
        for state in self.spec.path(leaf).into_iter().skip(self.active.len()) {
            let field = match place.entry {
                Entry::WithField(value) if state == place.state => value,
                _ => self.spec.states[state].field.unwrap_or_default(),
            };
            self.active.push(Visit {
                state,
                field,
                clock,
                finished: false,
                used_up_rows: Default::default(),
                held_back_rows: Default::default(),
                seen_clocks: Default::default(),
            });
        }
        if self.active.len() == 4 {
            self.reach(Rule::FourLevelsActive);
        }
    }

    pub(super) fn leaf_of(&mut self, Place { state, entry }: Place) -> StateIndex {
        let mut inner = match (entry, self.last_leaf[state]) {
            (Entry::Defaults | Entry::WithField(_), _) => state,
            (Entry::History | Entry::DeepHistory, None) => {
                self.reach(Rule::HistoryNeverLeft);
                state
            }
            (Entry::History, Some(leaf)) => {
                self.reach(Rule::ShallowHistory);
                self.spec.path(leaf)[self.spec.path(state).len()]
            }
            (Entry::DeepHistory, Some(leaf)) => {
                self.reach(Rule::DeepHistory);
                leaf
            }
        };
        while !self.spec.is_leaf(inner) {
            inner += 1;
        }
        inner
    }
}

/// Records the history of states that are being left, the last of which is a leaf.
fn remember(last_leaf: &mut [Option<StateIndex>], leaving: &[Visit]) {
    for visit in leaving {
        last_leaf[visit.state] = leaving.last().map(|leaf| leaf.state);
    }
}

//! Whether a state has finished.

use super::{Interpreter, Visit};
use crate::spec::*;

impl Interpreter<'_> {
    /// `None` is the top level.
    pub(super) fn has_finished(&self, state: Option<StateIndex>) -> bool {
        let is_its_own_doing = |it| self.active[&it].finished || self.spec.finishes_on_entry(it);
        let children = || self.spec.children(state);
        let is_active = state.is_none_or(|it| self.is(it));
        is_active
            && (state.is_some_and(is_its_own_doing)
                || children()
                    .any(|it| self.spec.states[it].is_final && self.has_finished(Some(it)))
                || self.spec.waits_for_regions(state)
                    && children().all(|it| self.has_finished(Some(it))))
    }

    /// Whether a step that began at this moment has finished it, or a state that it waits for.
    pub(super) fn has_just_finished(&self, state: StateIndex) -> bool {
        let is_awaited = |&child: &StateIndex| {
            self.spec.states[child].is_final || self.spec.waits_for_regions(Some(state))
        };
        let mut awaited = self.spec.children(Some(state)).filter(is_awaited);
        let is_so = |visit: &Visit| visit.has_just_finished;
        self.active.get(&state).is_some_and(is_so) || awaited.any(|it| self.has_just_finished(it))
    }

    pub(super) fn finish(&mut self, state: StateIndex) {
        let is_timely = self.moment.is_timely;
        if !std::mem::replace(&mut self.visit(state).finished, true) {
            self.visit(state).has_just_finished = is_timely;
            self.moment.polls_again = true;
        }
    }
}

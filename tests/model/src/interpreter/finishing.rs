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

    /// Whether this holds of its own visit, or of that of a state which it waits for.
    pub(super) fn any_finisher(&self, state: StateIndex, is_so: fn(&Visit) -> bool) -> bool {
        let spec = self.spec;
        let children = || spec.children(Some(state));
        let ends_it = |&child: &StateIndex| spec.states[child].is_final && spec.can_finish(child);
        let waits_for_all = spec.waits_for_regions(Some(state))
            && children().all(|it| spec.can_finish(it) && !ends_it(&it));
        let mut awaited = children().filter(|it| waits_for_all || ends_it(it));
        self.active.get(&state).is_some_and(is_so) || awaited.any(|it| self.any_finisher(it, is_so))
    }

    pub(super) fn finish(&mut self, state: StateIndex) {
        let is_timely = self.moment.is_timely;
        let visit = self.visit(state);
        if !std::mem::replace(&mut visit.finished, true) {
            (visit.has_just_finished, visit.has_finished_ahead) = (is_timely, !is_timely);
            self.moment.polls_again = true;
        }
    }
}

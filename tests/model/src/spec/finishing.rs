//! Which states can finish, and how.

use super::*;

impl Spec {
    pub fn can_finish(&self, state: StateIndex) -> bool {
        let children = || self.children(Some(state));
        self.code_may_finish(state)
            || self.finishes_on_entry(state)
            || children().any(|it| self.states[it].is_final && self.can_finish(it))
            || self.waits_for_regions(Some(state)) && children().all(|it| self.can_finish(it))
    }

    pub fn finishes_on_entry(&self, state: StateIndex) -> bool {
        self.states[state].is_final && self.is_leaf(state) && !self.decides_its_end(state)
    }

    pub fn waits_for_regions(&self, parent: Option<StateIndex>) -> bool {
        self.children_are_regions(parent) && parent.is_none_or(|it| !self.decides_its_end(it))
    }

    /// Whether it has a script or an `fsm.finish()` of its own.
    fn decides_its_end(&self, index: StateIndex) -> bool {
        let state = &self.states[index];
        let mut sources = self.finishing_rows().flat_map(|row| &row.source);
        state.script.is_some()
            || state.hooks.iter().any(|hook| finishes(&hook.actions))
            || sources.any(|it| it.own_state() == Some(index))
    }

    fn code_may_finish(&self, index: StateIndex) -> bool {
        let state = &self.states[index];
        let is_its_own = |source: &Alternative| match source.own_state() {
            Some(own) if own == index => !self.is_leaf(own) || source.admits(self, index),
            Some(_) => false,
            None => self.is_leaf(index) && source.admits(self, index),
        };
        let mut machine_hooks = self.on_transition.iter().chain(&self.on_unhandled);
        state.script.as_deref().is_some_and(may_finish)
            || state.hooks.iter().any(|hook| finishes(&hook.actions))
            || self
                .finishing_rows()
                .any(|row| row.source.iter().any(is_its_own))
            || self.is_leaf(index) && machine_hooks.any(|code| finishes(code))
    }

    fn finishing_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| {
            (row.guard.as_ref()).is_some_and(|guard| finishes(&guard.actions))
                || matches!(&row.body, Body::Run(actions, _) if finishes(actions))
        })
    }
}

fn finishes(actions: &[Action]) -> bool {
    actions.contains(&Action::MaybeFinish)
}

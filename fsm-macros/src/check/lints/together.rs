//! What is known of the active states where some sources match.

use crate::model::{Alternative, StateId, Target, Tree};

#[derive(Default)]
pub struct Known {
    active: Vec<StateId>,
    inactive: Vec<StateId>,
}

impl Known {
    pub fn of(sources: &[&Alternative]) -> Self {
        let mut known = Self::default();
        for source in sources {
            known.active.extend(source.state);
            for condition in source
                .conditions
                .iter()
                .filter(|it| it.unless_fields.is_empty())
            {
                match condition.is_negated {
                    true => known.inactive.push(condition.state),
                    false => known.active.push(condition.state),
                }
            }
        }
        known
    }

    pub fn with(mut self, active: impl IntoIterator<Item = StateId>) -> Self {
        self.active.extend(active);
        self
    }

    pub fn is_possible(&self, tree: &Tree) -> bool {
        let fits = |state: &StateId| {
            self.active
                .iter()
                .all(|other| tree.can_be_active_together(*state, *other))
        };
        self.active.iter().all(fits)
            && !self.inactive.iter().any(|state| self.implies(*state, tree))
    }

    /// Whether all the states of the target are surely active.
    pub fn rests_in(&self, target: &Target, tree: &Tree) -> bool {
        target.states().all(|state| self.implies(state, tree))
    }

    fn implies(&self, state: StateId, tree: &Tree) -> bool {
        let mut known = self.active.iter().copied().map(Some).chain([None]);
        known.any(|known| tree.implies(known, state))
    }
}

//! Choices: the states that a row with neither trigger nor guard leaves.

use crate::model::{Alternative, Machine, Row, StateId};
use crate::syntax::Trigger;

/// By state.
#[derive(Default)]
pub struct Choices(Vec<bool>);

impl Choices {
    pub fn new(machine: &Machine) -> Self {
        let tree = &machine.tree;
        let mut is_choice = vec![false; tree.states.len()];
        let is_sure = |row: &&Row| {
            matches!(row.trigger, Trigger::None) && row.is_unconditional() && !row.body.can_stay
        };
        for row in machine.rows.iter().filter(is_sure) {
            for source in row.alternatives.iter().filter(|it| it.is_certain(tree)) {
                let Some(own) = source.state else { continue };
                let is_left = |state: StateId| {
                    tree[state].leaves.without(&source.leaves).is_empty()
                        && row.known_targets().all(|target| target.exits(state, tree))
                };
                for state in (own..=tree.last_inside(own)).filter(|state| is_left(*state)) {
                    is_choice[state] = true;
                }
            }
        }
        Self(is_choice)
    }

    pub fn include(&self, source: &Alternative) -> bool {
        source.state.is_some_and(|state| self.0[state])
    }

    /// All those that [`Self::may_begin_at_moment`].
    pub fn timely_sources<'m>(&self, machine: &'m Machine<'m>) -> Vec<&'m Alternative<'m>> {
        let of_row = |row: &'m Row<'m>| {
            (row.alternatives.iter()).filter(move |it| self.may_begin_at_moment(row, it))
        };
        machine.rows.iter().flat_map(of_row).collect()
    }

    /// Whether time alone can set the row off from this source.
    pub fn may_begin_at_moment(&self, row: &Row, source: &Alternative) -> bool {
        match row.trigger {
            Trigger::After(_) | Trigger::AfterOnce(_) | Trigger::Done(_) => true,
            Trigger::None => row.guard.is_none() || self.include(source),
            _ => false,
        }
    }
}

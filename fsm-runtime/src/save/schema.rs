//! A machine's states, and where it keeps their clocks and marks, as constant data.
//!
//! A state is its position in declaration order.

use core::ops::RangeInclusive;

/// The macro refuses deeper nesting.
pub(super) const MAX_LEVELS: usize = 16;

pub struct Schema {
    pub machine: &'static str,
    pub states: &'static [State],
    /// The names that states had in earlier saves.
    pub aliases: &'static [(&'static str, usize)],
    /// The parents' levels, outermost first, and then the leaf's.
    pub levels: &'static [Level],
    pub rows: &'static [MarkedRow],
    /// The parent that each slot of the history belongs to.
    pub history: &'static [usize],
    pub takes_requests: bool,
}

pub struct State {
    pub name: &'static str,
    pub parent: Option<usize>,
    pub level: usize,
}

/// The slots that the states of one level share.
pub struct Level {
    pub data: Option<usize>,
    pub clock: Option<usize>,
    pub finished: Option<usize>,
}

/// An `after` or `done` row that has marks.
pub struct MarkedRow {
    /// What a save calls it.
    pub key: &'static str,
    /// The marks belong to those of `states` that are on this level.
    pub level: usize,
    pub states: &'static [RangeInclusive<usize>],
    pub fired: Option<usize>,
    pub held: Option<usize>,
}

impl Schema {
    pub(super) fn name(&self, state: usize) -> &'static str {
        self.states[state].name
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let by_alias = || self.aliases.iter().find(|(alias, _)| *alias == name);
        let by_name = self.states.iter().position(|state| state.name == name);
        by_name.or_else(|| by_alias().map(|(_, state)| *state))
    }

    pub(super) fn leaf_level(&self) -> usize {
        self.levels.len() - 1
    }

    pub(super) fn is_leaf(&self, state: usize) -> bool {
        self.states[state].level == self.leaf_level()
    }

    pub(super) fn slots(&self, state: usize) -> &Level {
        &self.levels[self.states[state].level]
    }

    /// The state, then its parents from the inside out.
    fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(state), |state| self.states[*state].parent)
    }

    pub(super) fn is_inside(&self, inner: usize, outer: usize) -> bool {
        self.outwards(inner).skip(1).any(|state| state == outer)
    }

    /// For each level, the state that is active there along with `leaf`.
    pub(super) fn path(&self, leaf: usize) -> [Option<usize>; MAX_LEVELS] {
        let mut path = [None; MAX_LEVELS];
        for state in self.outwards(leaf) {
            path[self.states[state].level] = Some(state);
        }
        path
    }

    pub(super) fn rows_of(&self, state: usize) -> impl Iterator<Item = &MarkedRow> + Clone {
        let level = self.states[state].level;
        self.rows.iter().filter(move |row| {
            row.level == level && row.states.iter().any(|run| run.contains(&state))
        })
    }
}

impl MarkedRow {
    pub(super) fn is_called(&self, key: &str) -> bool {
        unspaced(self.key).eq(unspaced(key))
    }

    /// Whether some row could have had this key, which tells a row that has gone from damage.
    pub(super) fn is_key(text: &str) -> bool {
        let trigger = text.trim_start().trim_start_matches('_').trim_start();
        trigger.starts_with("after") || trigger.starts_with("done")
    }
}

/// Spacing is ignored, because a later release may print the same tokens differently.
fn unspaced(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|letter| !letter.is_whitespace())
}

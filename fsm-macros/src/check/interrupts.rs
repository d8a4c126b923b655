//! Where the interrupts so far may keep a later one from firing.

use crate::model::{Leaves, Row, Tree};

#[derive(Default)]
pub struct Holding(Leaves);

impl Holding {
    pub fn add(&mut self, row: &Row, tree: &Tree) {
        if !row.is_interrupt() {
            return;
        }
        self.0.add(&row.holding_leaves(tree));
        for own in row.alternatives.iter().filter_map(|source| source.state) {
            self.0.add(&tree.leaves_parallel_to(own));
        }
        if tree.has_regions && row.alternatives.iter().any(|source| source.state.is_none()) {
            self.0 = tree.leaves_in(None);
        }
    }

    /// Those of the leaves in which a row without a trigger neither rests nor is held back.
    pub fn free_leaves(&self, row: &Row, leaves: &Leaves, tree: &Tree) -> Leaves {
        match row.is_interrupt() {
            true => leaves.without(&row.resting_leaves(tree)).without(&self.0),
            false => leaves.clone(),
        }
    }
}

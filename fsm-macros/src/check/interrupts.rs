//! Where the interrupts so far may keep a later one from firing.

use crate::model::{Leaves, Row, Tree};
use crate::plan::Hold;

/// Each kind of hold, with the leaves in which it may be set.
#[derive(Default)]
pub struct Holding(Vec<(Hold, Leaves)>);

impl Holding {
    pub fn add(&mut self, row: &Row, tree: &Tree) {
        if !row.is_interrupt() {
            return;
        }
        let mut leaves = row.holding_leaves(tree);
        for source in row.alternatives.iter().filter(|_| tree.has_regions) {
            leaves.add(&match source.state {
                Some(own) => tree.leaves_parallel_to(own),
                None => tree.leaves_in(None),
            });
        }
        let hold = Hold::of(row, tree);
        match self.0.iter_mut().find(|(known, _)| *known == hold) {
            Some((_, known)) => known.add(&leaves),
            None => self.0.push((hold, leaves)),
        }
    }

    /// Those of the leaves in which a row without a trigger neither rests nor is held back.
    pub fn free_leaves(&self, row: &Row, leaves: &Leaves, tree: &Tree) -> Leaves {
        if !row.is_interrupt() {
            return leaves.clone();
        }
        let holds = (self.0.iter()).filter(|(hold, _)| !hold.is_left_by(row, tree));
        let held = holds.map(|(_, leaves)| leaves).collect();
        leaves.without(&row.resting_leaves(tree)).without(&held)
    }
}

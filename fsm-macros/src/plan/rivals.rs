//! The rows that can stop each other, for the inspector to name.

use std::collections::BTreeSet;

use super::arm::{Arm, Pass};
use super::destination::Destinations;
use super::holds::Hold;
use crate::model::{Machine, RowId};

/// For each row, the earlier ones that can stop it. Without regions, none is listed where any can.
pub fn rivals(
    machine: &Machine,
    events: &[Pass],
    destinations: &Destinations,
) -> Vec<BTreeSet<RowId>> {
    let (tree, rows) = (&machine.tree, &machine.rows);
    let mut rivals = vec![BTreeSet::new(); rows.len()];
    let interrupts: Vec<_> = rows.iter().filter(|row| row.is_interrupt()).collect();
    for (at, row) in interrupts.iter().enumerate() {
        let holders = interrupts[..at]
            .iter()
            .filter(|holder| Hold::between(holder, row, tree));
        if tree.has_regions || holders.clone().count() < at {
            rivals[row.id].extend(holders.map(|holder| holder.id));
        }
    }

    let exits = |arm: &Arm| arm.exited_lanes(tree, destinations);
    let arms = || events.iter().flat_map(|pass| &pass.arms);
    let sharing = arms().filter(|arm| arm.sharing.precedes.is_some());
    let sharing: Vec<_> = sharing.map(|arm| (arm.row.id, exits(arm))).collect();
    for arm in arms().filter(|arm| arm.sharing.loses_to.is_some()) {
        let (row, lanes) = (arm.row.id, exits(arm));
        let earlier = sharing
            .iter()
            .filter(|&&(other, theirs)| other < row && theirs & lanes != 0);
        rivals[row].extend(earlier.map(|&(other, _)| other));
    }
    rivals
}

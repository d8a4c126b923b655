//! Rows without triggers or guards that lead round and round.

use super::interrupts::Holding;
use super::sure_parts;
use crate::diagnostics::Diagnostics;
use crate::model::{Alternative, Leaves, Machine, Row, Tree};
use crate::plan::{Shift, To};
use crate::rust::text;
use crate::syntax::{Op, Trigger};

/// A row that surely leaves some leaves at the next poll.
struct SureRow<'m> {
    row: &'m Row<'m>,
    from: Leaves,
    /// The ways that it may end, each as the leaves that are then active together.
    endings: Vec<Vec<usize>>,
}

pub fn check(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    let rows = sure_rows(machine);
    let row_of = endless_rows(&rows, tree.leaves.len());
    let mut is_walked = vec![false; row_of.len()];
    for start in 0..row_of.len() {
        // Walking each leaf once reports a cycle once.
        let mut path: Vec<(usize, &SureRow)> = Vec::new();
        let mut leaf = start;
        while let Some(row) = row_of[leaf].filter(|_| !is_walked[leaf]) {
            is_walked[leaf] = true;
            path.push((leaf, row));
            let next = row.endings.iter().flatten().copied();
            leaf = next
                .filter(|next| row_of[*next].is_some())
                .min()
                .unwrap_or(leaf);
        }
        if let Some(first) = path.iter().position(|(seen, _)| *seen == leaf) {
            report(&path[first..], tree, errors);
        }
    }
}

fn sure_rows<'m>(machine: &'m Machine<'m>) -> Vec<SureRow<'m>> {
    let tree = &machine.tree;
    let mut rows = Vec::new();
    let (mut taken, mut holding) = (Leaves::default(), Holding::default());
    let untriggered = |row: &&Row| row.is_sound && matches!(row.trigger, Trigger::None);
    for row in machine.rows.iter().filter(untriggered) {
        let is_sure = row.is_unconditional() && !row.can_stay();
        for source in row
            .alternatives
            .iter()
            .filter(|it| is_sure && it.is_certain(tree))
        {
            let from = holding.free_leaves(row, &source.leaves.without(&taken), tree);
            taken.add(&from);
            if !from.is_empty() {
                rows.push(SureRow {
                    row,
                    from,
                    endings: endings(row, source, tree),
                });
            }
        }
        for source in row.alternatives.iter().filter(|_| is_sure) {
            taken.add(&disturbed_leaves(row, source, tree));
        }
        holding.add(row, tree);
    }
    rows
}

/// The leaves of other regions that this row may get out of their cycles.
fn disturbed_leaves(row: &Row, source: &Alternative, tree: &Tree) -> Leaves {
    let Some(own) = source.state else {
        return if tree.has_regions {
            tree.leaves_in(None)
        } else {
            Leaves::default()
        };
    };
    let is_local = |region| {
        row.known_targets().all(|target| {
            target.op == Op::Goto && target.states().all(|state| tree.holds(region, state))
        })
    };
    match tree[own].region.is_some_and(is_local) {
        true => Leaves::default(),
        false => tree.leaves_parallel_to(own),
    }
}

fn endings(row: &Row, source: &Alternative, tree: &Tree) -> Vec<Vec<usize>> {
    let mut endings = Vec::new();
    for target in row.known_targets() {
        let (mut entered, mut recalled) = (Vec::new(), Leaves::default());
        for part in sure_parts(Shift::new(target, source.state, tree)) {
            for to in part.to {
                match to {
                    To::Leaf(leaf) => entered.push(tree.first_leaf(leaf)),
                    To::Recalled(parent) => recalled.add(&tree[parent].leaves),
                    To::Vacant => {}
                }
            }
        }
        endings.extend(recalled.iter().map(|leaf| [&entered[..], &[leaf]].concat()));
        endings.extend(recalled.is_empty().then_some(entered));
    }
    endings
}

/// For each leaf its row, unless some way on from there comes to rest.
fn endless_rows<'s>(rows: &'s [SureRow<'s>], leaf_count: usize) -> Vec<Option<&'s SureRow<'s>>> {
    let mut row_of = vec![None; leaf_count];
    let mut endings_in = vec![Vec::new(); leaf_count];
    // Each ending's row, and how many of its leaves are not yet known to rest.
    let mut restless = Vec::new();
    for row in rows {
        row.from.iter().for_each(|leaf| row_of[leaf] = Some(row));
        for ending in &row.endings {
            ending
                .iter()
                .for_each(|leaf| endings_in[*leaf].push(restless.len()));
            restless.push((row, ending.len()));
        }
    }
    let mut restful: Vec<_> = (0..leaf_count)
        .filter(|leaf| row_of[*leaf].is_none())
        .collect();
    while let Some(leaf) = restful.pop() {
        for ending in &endings_in[leaf] {
            let (row, count) = &mut restless[*ending];
            *count -= 1;
            if *count == 0 {
                restful.extend(
                    row.from
                        .iter()
                        .take_while(|from| row_of[*from].take().is_some()),
                );
            }
        }
    }
    row_of
}

fn report(cycle: &[(usize, &SureRow)], tree: &Tree, errors: &mut Diagnostics) {
    let names = text::list(
        cycle.iter().map(|(leaf, _)| tree[tree.leaves[*leaf]].name),
        "and",
    );
    let wrong = match cycle {
        [_] => format!("{names} re-enters itself for ever: this row has no trigger and no guard"),
        _ => {
            format!("{names} lead to each other for ever: their rows have no trigger and no guard")
        }
    };
    let rows = cycle.iter().map(|(_, sure)| sure.row);
    if let Some(last) = rows.max_by_key(|row| row.head[0].order) {
        let help = "make a row wait, with `+ Event`, `after TIME`, `done` or `if GUARD`";
        errors.error(last.body.tokens, wrong, help);
    }
}

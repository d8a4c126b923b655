//! Rows without triggers or guards that lead round and round.

use crate::diagnostics::Diagnostics;
use crate::model::{Leaves, Machine, Place, Row, Tree};
use crate::rust::text;
use crate::syntax::{Entry, Trigger};

/// A row that surely leaves some leaves at the next poll.
struct SureRow<'m> {
    row: &'m Row<'m>,
    from: Leaves,
    /// Where it may end.
    to: Leaves,
}

pub fn check(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    let steps = sure_steps(machine);
    let mut step_of = endless_steps(&steps, tree.leaves.len());
    for start in 0..step_of.len() {
        // Taking each step out as it is walked reports a cycle once.
        let mut path: Vec<(usize, &SureRow)> = Vec::new();
        let mut leaf = start;
        while let Some(step) = step_of[leaf].take() {
            path.push((leaf, step));
            leaf = step.to.iter().next().unwrap_or(leaf);
        }
        if let Some(first) = path.iter().position(|(seen, _)| *seen == leaf) {
            report(&path[first..], tree, errors);
        }
    }
}

fn sure_steps<'m>(machine: &'m Machine<'m>) -> Vec<SureRow<'m>> {
    let tree = &machine.tree;
    let mut steps = Vec::new();
    let (mut taken, mut holding) = (Leaves::default(), Leaves::default());
    let untriggered = |row: &&Row| row.is_sound && matches!(row.trigger, Trigger::None);
    for row in machine.rows.iter().filter(untriggered) {
        if row.is_unconditional() && !row.can_stay() {
            let sources = row
                .alternatives
                .iter()
                .filter(|source| source.is_certain(tree));
            let mut from = sources
                .map(|source| &source.leaves)
                .collect::<Leaves>()
                .without(&taken);
            if row.is_interrupt() {
                from = from.without(&row.resting_leaves(tree)).without(&holding);
            }
            taken.add(&from);
            if !from.is_empty() {
                steps.push(SureRow {
                    row,
                    from,
                    to: destinations(row, tree),
                });
            }
        }
        if row.is_interrupt() {
            holding.add(&row.holding_leaves(tree));
        }
    }
    steps
}

fn destinations(row: &Row, tree: &Tree) -> Leaves {
    let mut leaves = Leaves::default();
    for &Place { state, entry } in row.known_targets().flat_map(|target| &target.places) {
        let first = tree.first_leaf(state);
        match entry {
            Entry::Initial => leaves.add(&(first..first + 1).into()),
            Entry::History | Entry::DeepHistory => leaves.add(&tree[state].leaves),
        }
    }
    leaves
}

/// For each leaf its step, unless some way on from there comes to rest.
fn endless_steps<'s>(steps: &'s [SureRow<'s>], leaf_count: usize) -> Vec<Option<&'s SureRow<'s>>> {
    let mut step_of = vec![None; leaf_count];
    let mut steps_into = vec![Vec::new(); leaf_count];
    for step in steps {
        for leaf in step.from.iter() {
            step_of[leaf] = Some(step);
        }
        for leaf in step.to.iter() {
            steps_into[leaf].push(step);
        }
    }
    let mut restful: Vec<_> = (0..leaf_count)
        .filter(|leaf| step_of[*leaf].is_none())
        .collect();
    while let Some(leaf) = restful.pop() {
        for step in &steps_into[leaf] {
            for from in step.from.iter() {
                if step_of[from].take().is_none() {
                    break;
                }
                restful.push(from);
            }
        }
    }
    step_of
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
    let rows = cycle.iter().map(|(_, step)| step.row);
    if let Some(last) = rows.max_by_key(|row| row.head[0].order) {
        errors.error(
            last.body.tokens,
            wrong,
            "make a row wait, with `+ Event`, `after TIME`, `done` or `if GUARD`",
        );
    }
}

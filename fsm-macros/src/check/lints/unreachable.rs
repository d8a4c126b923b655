//! States that no chain of rows leads to.

use super::Warner;
use crate::model::{Leaves, Machine, Place, StateId, Tree};
use crate::plan::{Part, Shift, To};
use crate::syntax::Entry;

/// An alternative of a row: where each of these has a leaf that is reached, so are those that it enters.
struct Way<'m> {
    needs: Vec<&'m Leaves>,
    enters: Vec<usize>,
}

pub fn check(warner: &mut Warner) {
    let (machine, tree) = (warner.machine, &warner.machine.tree);
    // With requests, any state can be asked for from outside.
    if machine.options().requests {
        return;
    }
    // An allowed state is entered from outside, so what follows it is reachable too.
    let entrances = (0..tree.states.len()).filter(|id| *id == 0 || warner.state_allows(*id));
    let entry = Entry::Initial;
    let entered = entrances
        .flat_map(|state| leaves_of(&Part::whole(None, &[Place { state, entry }], tree), tree));
    let reached = reachable(machine, entered.collect());
    let is_reached = |id: StateId| tree[id].leaves.intersects(&reached);
    // A call that was meant as a target is an error that only the compiler can find.
    let may_be_false = machine
        .rows
        .iter()
        .any(|row| row.body.ends_in_call && row.leaves.intersects(&reached));
    for (id, state) in tree.states.iter().enumerate() {
        if !is_reached(id) && state.parent.is_none_or(is_reached) {
            let wrong = format!(
                "the state `{}` can't be reached from the initial state",
                state.name
            );
            let help = "add a row that leads to it";
            match may_be_false {
                true => {
                    warner
                        .errors
                        .warn_if_it_compiles(state.name.token, warner.lint, wrong, help)
                }
                false => warner.warn(state.name.token, wrong, help),
            }
        }
    }
}

/// The positions of the leaves that it enters, taking history for the first child.
fn leaves_of(part: &Part, tree: &Tree) -> Vec<usize> {
    let leaves = part.to.iter().flat_map(|to| match *to {
        To::Leaf(leaf) => vec![tree.first_leaf(leaf)],
        To::Recalled(parent) => leaves_of(&Part::whole(Some(parent), &[], tree), tree),
        To::Vacant => Vec::new(),
    });
    leaves.collect()
}

fn ways<'m>(machine: &'m Machine) -> Vec<Way<'m>> {
    let tree = &machine.tree;
    let mut ways = Vec::new();
    for row in &machine.rows {
        for source in &row.alternatives {
            let required = source.conditions.iter().filter(|it| !it.is_negated);
            let targets = row
                .known_targets()
                .filter(|target| !target.places.is_empty());
            let parts =
                targets.flat_map(|target| Shift::new(target, source.state, tree).into_parts());
            ways.push(Way {
                needs: required
                    .map(|it| &tree[it.state].leaves)
                    .chain([&source.leaves])
                    .collect(),
                enters: parts.flat_map(|part| leaves_of(&part, tree)).collect(),
            });
        }
    }
    ways
}

fn reachable(machine: &Machine, mut pending: Vec<usize>) -> Leaves {
    let ways = ways(machine);
    let mut ways_of_leaf = vec![Vec::new(); machine.tree.leaves.len()];
    let (narrow, mut broad): (Vec<_>, Vec<_>) = ways
        .iter()
        .partition(|way| way.needs.iter().all(|it| it.len() <= 16));
    for way in narrow {
        for leaf in way.needs.iter().flat_map(|leaves| leaves.iter()) {
            ways_of_leaf[leaf].push(way);
        }
    }
    let mut reached = Leaves::default();
    let follow = |way: &Way, reached: &Leaves, pending: &mut Vec<usize>| {
        let is_open = way.needs.iter().all(|leaves| leaves.intersects(reached));
        pending.extend(way.enters.iter().filter(|_| is_open));
        is_open
    };
    while !pending.is_empty() {
        while let Some(leaf) = pending.pop() {
            if !reached.contains(leaf) {
                reached.add(&(leaf..leaf + 1).into());
                for way in &ways_of_leaf[leaf] {
                    follow(way, &reached, &mut pending);
                }
            }
        }
        broad.retain(|way| !follow(way, &reached, &mut pending));
    }
    reached
}

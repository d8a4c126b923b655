//! States that no chain of rows leads to.

use super::Warner;
use super::ways::{self, Way};
use crate::model::{Leaves, Machine, StateId};

pub fn check(ways: &[Way], warner: &mut Warner) {
    let (machine, tree) = (warner.machine, &warner.machine.tree);
    // With requests, any state can be asked for from outside.
    if machine.options().requests {
        return;
    }
    // An allowed state is entered from outside, so what follows it is reachable too.
    let entrances = (0..tree.states.len()).filter(|id| *id == 0 || warner.state_allows(*id));
    let entrances = entrances.chain(machine.reloads.values().copied());
    let entered = entrances.flat_map(|state| ways::starting_in(state, tree));
    let reached = reachable(ways, machine, entered.collect());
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

/// A way is open once its source and each of its conditions has a leaf that is reached.
fn reachable(ways: &[Way], machine: &Machine, mut pending: Vec<StateId>) -> Leaves {
    let tree = &machine.tree;
    let needs = |way: &'_ Way| {
        let required = way.required().map(|state| tree[state].leaves.clone());
        Vec::from_iter(required.chain([way.source.leaves.clone()]))
    };
    let ways: Vec<_> = ways
        .iter()
        .map(|way| (needs(way), &way.entered[..]))
        .collect();
    let mut ways_of_leaf = vec![Vec::new(); tree.leaves.len()];
    let (narrow, mut broad): (Vec<_>, Vec<_>) =
        (ways.iter()).partition(|(needs, _)| needs.iter().all(|it| it.len() <= 16));
    for way in narrow {
        for leaf in way.0.iter().flat_map(Leaves::iter) {
            ways_of_leaf[leaf].push(way);
        }
    }
    let mut reached = Leaves::default();
    let follow = |(needs, entered): &(Vec<Leaves>, &[StateId]),
                  reached: &Leaves,
                  pending: &mut Vec<StateId>| {
        let is_open = needs.iter().all(|leaves| leaves.intersects(reached));
        pending.extend(entered.iter().filter(|_| is_open));
        is_open
    };
    while !pending.is_empty() {
        while let Some(state) = pending.pop() {
            if tree[state].is_leaf() && !reached.intersects(&tree[state].leaves) {
                reached.add(&tree[state].leaves);
                for way in &ways_of_leaf[tree.first_leaf(state)] {
                    follow(way, &reached, &mut pending);
                }
            }
        }
        broad.retain(|way| !follow(way, &reached, &mut pending));
    }
    reached
}

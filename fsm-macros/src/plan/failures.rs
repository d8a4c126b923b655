//! Which `failed` row takes an error. The first row wins.

use super::arm::{Arm, Pass, Test, lanes_of};
use super::destination::Destinations;
use crate::model::{Machine, Scope, StateId};
use crate::syntax::{HookKind, Op};

pub struct Failures<'m> {
    pub pass: Pass<'m>,
    /// The most errors that one step can give.
    pub most_errors: usize,
}

pub(super) fn of<'m>(
    machine: &'m Machine<'m>,
    stack: usize,
    destinations: &mut Destinations,
) -> Option<Failures<'m>> {
    let tree = &machine.tree;
    let rows = (machine.rows.iter())
        .filter(|row| row.takes_error() && row.body.defer.is_none() && machine.recovers);
    // An error of a state that has been left must not reach another state of the same row.
    let mut arms: Vec<_> = rows
        .flat_map(|row| Arm::all_of(row, tree, destinations, |_, _| false))
        .collect();
    for arm in &mut arms {
        arm.tests.extend(arm.cases[0].0.state.map(Test::Owns));
        arm.add_conditions(tree);
        arm.tests.extend(arm.row.guard.map(Test::Guard));
    }
    let paths = if destinations.uses(Op::Reset) {
        2 + stack
    } else {
        2
    };
    let announcements = machine
        .on_transition
        .as_ref()
        .map_or(0, |_| tree.lanes.len());
    (!arms.is_empty()).then(|| Failures {
        most_errors: (paths * most_hooks(machine, None) + announcements).max(1),
        pass: Pass::new(lanes_of(&arms), arms),
    })
}

/// The most hooks of one kind, and machines, that can run for the active states inside this one.
fn most_hooks(machine: &Machine, scope: Scope) -> usize {
    let tree = &machine.tree;
    let own = |state: StateId| {
        let of_kind = |kind| {
            tree[state]
                .hook(kind)
                .into_iter()
                .chain(machine.on_every(kind))
                .count()
        };
        HookKind::ALL.into_iter().map(of_kind).max().unwrap_or(0)
            + usize::from(tree[state].runs_machines())
    };
    let each = (tree.children_in(scope).iter()).map(|it| own(*it) + most_hooks(machine, Some(*it)));
    match tree.has_regions_in(scope) {
        true => each.sum(),
        false => each.max().unwrap_or(0),
    }
}

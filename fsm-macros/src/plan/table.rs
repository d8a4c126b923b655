//! The arms of a machine whose events can only pick the next leaf, as a table for `send_each`.

use super::arm::{Arm, Pass};
use super::destination::{Destinations, Shift, To};
use crate::model::{Machine, StateId};
use crate::syntax::{HookKind, Op, Piece};

/// A larger table would slow every build of the machine, whether or not it has a crowd.
const MOST_CELLS: usize = 512;

/// For each leaf and then each event, the leaf that the machine is in afterwards.
pub type Table = Vec<Vec<StateId>>;

/// `None` if sending an event may run any of the user's code.
pub(super) fn of(machine: &Machine, passes: &[Pass], destinations: &Destinations) -> Option<Table> {
    let (tree, events) = (&machine.tree, &machine.events);
    let is_bare = |state: &crate::model::State| {
        state.fields.is_empty()
            && state.all_code().all(|it| it.awaited.is_empty())
            && [HookKind::Enter, HookKind::Exit]
                .iter()
                .all(|it| state.hook(*it).is_none())
    };
    let is_small = (1..=MOST_CELLS).contains(&(tree.leaves.len() * events.len()));
    if !is_small
        || tree.has_regions
        || machine.on_hooks().next().is_some()
        || !tree.states.iter().all(is_bare)
    {
        return None;
    }
    let arms = passes.iter().flat_map(|pass| &pass.arms);
    let arms = arms.map(|arm| Some((arm, arm.leaves(), fixed_target(arm, machine, destinations)?)));
    let arms: Vec<_> = arms.collect::<Option<_>>()?;
    let row = |(at, leaf): (usize, &StateId)| {
        let cell = |event: &&crate::syntax::Event| {
            let takes = |arm: &Arm| {
                let mut patterns = arm.row.trigger.event_patterns().iter();
                patterns.any(|it| it.name.is_none_or(|name| name.text == event.name.text))
            };
            let first = arms
                .iter()
                .find(|(arm, leaves, _)| leaves.contains(at) && takes(arm));
            first.and_then(|(.., to)| *to).unwrap_or(*leaf)
        };
        events.iter().map(cell).collect()
    };
    Some(tree.leaves.iter().enumerate().map(row).collect())
}

/// For an arm that runs no code, the leaf that it leads to, or `Some(None)` if it stays.
fn fixed_target(
    arm: &Arm,
    machine: &Machine,
    destinations: &Destinations,
) -> Option<Option<StateId>> {
    let body = Some(arm.row.body).filter(|_| arm.tests.is_empty() && arm.row.is_unconditional())?;
    match (&body.pieces[..], body.tokens) {
        ([Piece::Target(index)], _) => {
            let target = Some(&destinations[arm.destinations[*index]?].target)
                .filter(|it| it.op == Op::Goto)?;
            match Shift::new(target, None, &machine.tree)
                .into_parts()
                .first()?
                .to[..]
            {
                [To::Leaf(leaf)] => Some(Some(leaf)),
                _ => None,
            }
        }
        (_, [only]) if only.inner().is_some_and(<[_]>::is_empty) => Some(None),
        _ => None,
    }
}

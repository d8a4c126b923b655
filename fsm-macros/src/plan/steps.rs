//! The order of work in a transition: exit, change the state, enter, announce.
//!
//! All of the machine's data changes in one step between the hooks, so that a panic in the user's
//! code never leaves it half in one state and half in another.

use std::ops::Range;

use super::destination::{Destinations, Part};
use super::step::Step;
use super::walks::Walker;
use crate::model::{Lane, Scope};
use crate::syntax::{HookKind, Op};

/// The one statement of the order. The target has one of the `ops`.
fn transition(walker: &mut Walker, ops: &[Op], exit: Vec<Step>, enter: Vec<Step>) -> Vec<Step> {
    let by_op = |op, then: Vec<Step>, otherwise: Vec<Step>| match ops {
        _ if !ops.contains(&op) || then == otherwise => otherwise,
        [_] => then,
        _ => vec![Step::IfOp {
            op,
            then,
            otherwise,
        }],
    };
    let mut whole_machine = |op, kind| match ops.contains(&op) {
        true => walker.whole_machine(kind),
        false => Vec::new(),
    };
    let pause = whole_machine(Op::Push, HookKind::Pause);
    let unwind = Step::Unwind(whole_machine(Op::Reset, HookKind::Exit));
    [
        vec![Step::MakeLeaves],
        by_op(Op::Push, pause, exit),
        vec![Step::MakeParents, Step::Unpack],
        by_op(Op::Reset, vec![unwind], Vec::new()),
        by_op(Op::Push, vec![Step::Suspend], vec![Step::Store]),
        enter,
        announce(walker),
    ]
    .concat()
}

/// A stage of the work for an event that moves several parts.
#[derive(Clone, Copy)]
pub enum Stage {
    Exiting,
    Entering,
    Announcing,
}

/// All parts exit, the last first. Then they all enter, and last of all each is announced.
pub fn stages(lanes: Range<Lane>) -> impl Iterator<Item = (Stage, Lane)> {
    let exits = lanes.clone().rev().map(|lane| (Stage::Exiting, lane));
    let entries = lanes.clone().map(|lane| (Stage::Entering, lane));
    exits
        .chain(entries)
        .chain(lanes.map(|lane| (Stage::Announcing, lane)))
}

/// The steps of one part for [`Stage::Exiting`].
pub fn exiting(steps: &[Step]) -> Vec<Step> {
    let early = steps.iter().take_while(|step| **step != Step::MakeParents);
    Vec::from_iter(early.filter(|step| **step != Step::MakeLeaves).cloned())
}

/// Those for [`Stage::Entering`].
pub fn entering(steps: &[Step]) -> Vec<Step> {
    let late = steps.iter().skip_while(|step| **step != Step::MakeParents);
    let late = late.filter(|step| **step != Step::Announce);
    [Step::MakeLeaves].iter().chain(late).cloned().collect()
}

fn announce(walker: &Walker) -> Vec<Step> {
    Vec::from_iter(
        walker
            .machine
            .on_transition
            .as_ref()
            .map(|_| Step::Announce),
    )
}

pub(super) fn any_transition(walker: &mut Walker, destinations: &Destinations) -> Vec<Step> {
    let [exit, enter] = [HookKind::Exit, HookKind::Enter].map(|kind| {
        let lanes = Walker::in_order(kind, walker.tree.lanes_in(None)).into_iter();
        lanes.filter_map(|lane| walker.moving(kind, lane)).collect()
    });
    let mut ops = vec![Op::Goto];
    ops.extend(
        [Op::Push, Op::Reset]
            .into_iter()
            .filter(|op| destinations.uses(*op)),
    );
    transition(walker, &ops, exit, enter)
}

/// A transition that moves one part, while `known` is active.
pub(super) fn known_transition(
    walker: &mut Walker,
    op: Op,
    part: &Part,
    known: Scope,
) -> Vec<Step> {
    let tree = walker.tree;
    let is_moved = |state: &usize| {
        part.scope.is_none_or(|scope| tree.is_inside(*state, scope))
            && part.lanes.contains(&tree[*state].lane())
    };
    let path = known.into_iter().flat_map(|known| tree.outwards(known));
    let path: Vec<_> = path.take_while(is_moved).collect();
    let mut exit = Vec::new();
    for lane in part.lanes.clone().rev().filter(|_| op != Op::Push) {
        let innermost = path
            .iter()
            .find(|state| tree[**state].lanes.contains(&lane));
        exit.extend(walker.inside(HookKind::Exit, lane, innermost.copied().or(part.scope)));
        for state in path.iter().filter(|state| tree[**state].lane() == lane) {
            let actions = walker.actions(HookKind::Exit, *state).into_iter();
            exit.extend(actions.map(|action| Step::Act(lane, action)));
        }
    }
    let enter = part.entered.iter().flat_map(|state| {
        let actions = walker.actions(HookKind::Enter, *state).into_iter();
        actions.map(|action| Step::Act(tree[*state].lane(), action))
    });
    let enter = enter.collect();
    transition(walker, &[op], exit, enter)
}

pub(super) fn pop(walker: &mut Walker, destinations: &Destinations) -> Vec<Step> {
    if !destinations.uses(Op::Pop) {
        return Vec::new();
    }
    [
        walker.whole_machine(HookKind::Exit),
        vec![Step::Restore],
        walker.whole_machine(HookKind::Resume),
        announce(walker),
    ]
    .concat()
}

pub(super) fn update(walker: &mut Walker) -> Vec<Step> {
    let ages = !walker.slots.since.is_empty() || walker.slots.deferrals_expire;
    let mut steps = Vec::from_iter(ages.then_some(Step::Age));
    steps.extend(walker.whole_machine(HookKind::Update));
    steps
}

/// Exits the active and then the suspended states.
pub(super) fn stop(walker: &mut Walker) -> Vec<Step> {
    if !walker.machine.has_hook(HookKind::Exit) {
        return Vec::new();
    }
    let mut steps = walker.whole_machine(HookKind::Exit);
    if walker.slots.stack.is_some() {
        steps.push(Step::Unwind(walker.whole_machine(HookKind::Exit)));
    }
    steps
}

//! The transitions of the rows, worked out beforehand.
//!
//! The general transition chooses its hooks while it runs. A row has already told which state it
//! leaves and which it enters, so its route is a straight line, as a person would write it. There is
//! one for each source of each target, each with its own copy of its hooks, so they have a budget.

use std::collections::{BTreeMap, BTreeSet};

use super::arm::{Arm, Pass};
use super::destination::{DestinationId, Destinations, Part, Shift, To};
use super::step::Step;
use super::steps::known_transition;
use super::walks::Walker;
use crate::model::{Scope, StateId, Tree};
use crate::syntax::{HookKind, Op};
use crate::threshold::ROUTE_BUDGET;

/// The ways to one destination.
pub struct Routes {
    pub destination: DestinationId,
    /// Each with the sources that it is for, innermost first. One of them is active, so the last needs no test.
    pub branches: Vec<(Vec<Scope>, Branch)>,
}

#[derive(PartialEq)]
pub enum Branch {
    Straight(Part, Vec<Step>),
    IfActive(StateId, Box<Branch>, Box<Branch>),
}

impl Routes {
    pub fn any_steps(&self, test: &dyn Fn(&[Step]) -> bool) -> bool {
        self.branches
            .iter()
            .any(|(_, branch)| branch.any_steps(test))
    }
}

impl Branch {
    fn cost(&self, walker: &Walker) -> usize {
        match self {
            Self::Straight(_, steps) => walker.cost(steps),
            Self::IfActive(_, then, otherwise) => then.cost(walker) + otherwise.cost(walker),
        }
    }

    fn any_steps(&self, test: &dyn Fn(&[Step]) -> bool) -> bool {
        match self {
            Self::Straight(_, steps) => test(steps),
            Self::IfActive(_, then, otherwise) => then.any_steps(test) || otherwise.any_steps(test),
        }
    }
}

pub(super) fn all<'a, 'm: 'a>(
    walker: &mut Walker,
    destinations: &Destinations,
    arms: impl Iterator<Item = &'a Arm<'m>>,
) -> Vec<Routes> {
    // The optimiser sees through a single choice of hooks by itself.
    let has_two_choices = walker.has_actions(HookKind::Exit) && walker.has_actions(HookKind::Enter);
    if !walker.machine.is_whole || destinations.are_just_states() && !has_two_choices {
        return Vec::new();
    }
    let mut sources: BTreeMap<DestinationId, Vec<Scope>> = BTreeMap::new();
    for arm in arms {
        for id in arm.destinations.iter().flatten() {
            let states = arm.cases.iter().map(|(alternative, _)| alternative.state);
            sources.entry(*id).or_default().extend(states);
        }
    }
    let routes = |(id, sources)| to(id, sources, walker, destinations);
    sources.into_iter().filter_map(routes).collect()
}

/// In a flat machine a route is no longer than the general way, which it replaces.
pub(super) fn are_past_budget(routes: &[Routes], walker: &Walker) -> bool {
    let branches = routes.iter().flat_map(|routes| &routes.branches);
    let cost: usize = branches.map(|(_, branch)| branch.cost(walker)).sum();
    walker.tree.is_nested() && cost > ROUTE_BUDGET
}

/// The destinations that one event may lead to beside others. There are none if an `enter` hook
/// looks at the states, as it must see them all in place, and routes enter one part after another.
pub(super) fn shared(events: &[Pass], tree: &Tree) -> BTreeSet<DestinationId> {
    let mut enters = tree.states.iter().filter_map(|it| it.hook(HookKind::Enter));
    if enters.any(|hook| hook.calls.observes) {
        return BTreeSet::new();
    }
    let arms = events.iter().flat_map(|pass| &pass.arms);
    let sharing = arms.filter(|arm| !arm.sharing.is_alone());
    sharing
        .flat_map(|arm| arm.destinations.iter().flatten().copied())
        .collect()
}

fn to(
    id: DestinationId,
    mut sources: Vec<Scope>,
    walker: &mut Walker,
    destinations: &Destinations,
) -> Option<Routes> {
    let (tree, destination) = (walker.tree, &destinations[id]);
    let target = &destination.target;
    if !destination.moves.is_empty() || target.op == Op::Pop {
        return None;
    }
    // Leaves first, as one `match` tells them apart.
    let order = |source: &Scope| {
        let is_leaf = source.is_some_and(|state| tree[state].is_leaf());
        (!is_leaf, std::cmp::Reverse(tree.depth_in(*source)), *source)
    };
    sources.sort_unstable_by_key(order);
    sources.dedup();
    let shifts: Vec<_> = (sources.iter().map(|it| Shift::new(target, *it, tree))).collect();
    if !shifts.iter().all(is_one_known_part) {
        return None;
    }

    let mut branches: Vec<(Vec<Scope>, Branch)> = Vec::new();
    for (source, shift) in sources.into_iter().zip(shifts) {
        let branch = branch(shift, target.op, source, walker)?;
        match branches.last_mut() {
            Some((sources, same)) if *same == branch => sources.push(source),
            _ => branches.push((vec![source], branch)),
        }
    }
    Some(Routes {
        destination: id,
        branches,
    })
}

fn is_one_known_part(shift: &Shift) -> bool {
    let is_known = |part: &Part| part.to.iter().all(|to| !matches!(to, To::Recalled(_)));
    match shift {
        Shift::Part(part) => is_known(part),
        Shift::IfActive { then, .. } => is_one_known_part(then),
        Shift::Each(_) => false,
    }
}

fn branch(shift: Shift, op: Op, known: Scope, walker: &mut Walker) -> Option<Branch> {
    let straight = |part: Part, walker: &mut Walker| {
        let steps = known_transition(walker, op, &part, known);
        Branch::Straight(part, steps)
    };
    match shift {
        Shift::Part(part) => Some(straight(part, walker)),
        Shift::IfActive {
            state,
            then,
            otherwise,
        } => Some(Branch::IfActive(
            state,
            Box::new(branch(*then, op, known, walker)?),
            Box::new(straight(otherwise, walker)),
        )),
        Shift::Each(_) => None,
    }
}

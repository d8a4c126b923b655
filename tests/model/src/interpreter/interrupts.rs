//! Which rows are interrupts, and what they hold back.

use super::{Frame, Interpreter, Rule};
use crate::spec::*;

impl Interpreter<'_> {
    /// Whether one of the resting interrupts holds back a row or a request with these targets.
    pub(super) fn is_held_back(&mut self, targets: &[&Target], holding: &[&Row]) -> bool {
        let spec = self.spec;
        holding.iter().any(|holder| {
            let own = self.interrupting_targets(holder);
            let named: Vec<_> = own.iter().flat_map(|it| it.named()).collect();
            let is_apart = |a| named.iter().all(|&b| spec.parallel(a, b));
            let is_beside = own.iter().chain(targets).all(|it| !it.uses_stack())
                && targets.iter().flat_map(|it| it.named()).all(is_apart);
            let reaches: Vec<_> = (holder.source.iter())
                .map(|it| {
                    let mut around = spec.path(it.own_state()?).into_iter();
                    around.rfind(|&outer| !named.iter().any(|&it| spec.parallel(outer, it)))
                })
                .collect();
            let is_inside = |state| reaches.iter().flatten().any(|&it| spec.contains(it, state));
            let stays_inside =
                |it: &&Target| !matches!(it, Target::Pop) && it.named().into_iter().all(is_inside);
            let leaves = !reaches.contains(&None) && !targets.iter().all(stays_inside);
            !is_beside && !self.reach_if(leaves, Rule::InterruptLetsOut)
        })
    }

    /// Those that make an interrupt of this row, which has no trigger.
    pub(super) fn interrupting_targets<'r>(&self, row: &'r Row) -> Vec<&'r Target> {
        let spec = self.spec;
        let is_in_source = |state| {
            let mut required = row.source.iter().flat_map(Alternative::required);
            required.any(|it| it.state == state)
        };
        let is_reached_by = |alternative: &Alternative, state| {
            let own = alternative.own_state();
            let covers = |leaf| {
                own.is_none_or(|own| !spec.is_leaf(own) && spec.contains(own, leaf))
                    && alternative.admits(spec, leaf)
            };
            own.is_some_and(|own| spec.parallel(own, state))
                || (spec.leaves()).any(|leaf| spec.contains(state, leaf) && covers(leaf))
        };
        let interrupts = |target: &&Target| {
            let lasting = row
                .source
                .iter()
                .filter(|it| !leaves_for_outer(spec, it, target));
            let is_reached = |state| lasting.clone().any(|it| is_reached_by(it, state));
            !target.named().into_iter().any(is_in_source)
                && target.named().into_iter().any(is_reached)
        };
        row.targets().filter(interrupts).collect()
    }

    pub(super) fn has_arrived(&mut self, target: &Target) -> bool {
        let is_in = |frame: &Frame| target.named().iter().all(|it| frame.contains_key(it));
        let is_suspended = matches!(target, Target::Push(_)) && self.suspended.iter().any(is_in);
        self.reach_if(is_suspended, Rule::InterruptTargetSuspended) || is_in(&self.active)
    }
}

/// Whether the target names a parent around the source's, and can't enter the source's again.
fn leaves_for_outer(spec: &Spec, source: &Alternative, target: &Target) -> bool {
    let Some(own) = source.own_state().filter(|&own| !spec.is_leaf(own)) else {
        return false;
    };
    let mut around =
        (target.places().iter()).filter(|it| it.state != own && spec.contains(it.state, own));
    let mut wanted = target.named();
    for place in around.clone() {
        match place.entry {
            Entry::Fields { .. } => {}
            Entry::History => wanted.push(spec.path(own)[spec.path(place.state).len()]),
            Entry::DeepHistory => wanted.push(own),
        }
    }
    around.any(|it| {
        !spec
            .descendants_towards(Some(it.state), &wanted)
            .contains(&own)
    })
}

//! Rows that can lose an event's transition to a row of another region.

use std::collections::HashSet;

use super::Warner;
use super::together::Known;
use crate::check::quoted;
use crate::model::{Row, RowId};
use crate::plan::{Arm, Plan};
use crate::rust::patterns::are_disjoint;
use crate::syntax::EventPattern;

pub fn check(plan: &Plan, hidden: &HashSet<RowId>, warner: &mut Warner) {
    let arms = plan.events.iter().flat_map(|pass| &pass.arms);
    let arms: Vec<_> = arms.filter(|arm| !hidden.contains(&arm.row.id)).collect();
    let mut reported = HashSet::new();
    for arm in &arms {
        // The plan names the first row that may win, but doesn't look at patterns or conditions.
        let Some(first) = arm.sharing.loses_to else {
            continue;
        };
        let mut earlier = arms
            .iter()
            .filter(|it| (first..arm.row.id).contains(&it.row.id));
        let Some(winner) = earlier.find(|it| can_beat(it, arm, plan)) else {
            continue;
        };
        if reported.insert(arm.row.id) {
            let wrong = format!(
                "this row can lose to `{}`: both take the event, and both would exit the same state",
                quoted(winner.row),
            );
            let help = "put the row that should win first, and rule it out of the other with `& !`";
            warner.warn_of_row(arm.row, wrong, help);
        }
    }
}

fn can_beat(earlier: &Arm, later: &Arm, plan: &Plan) -> bool {
    let tree = &plan.machine.tree;
    let can_both_match = || {
        earlier.cases.iter().any(|(first, _)| {
            later.cases.iter().any(|(second, _)| {
                first
                    .state
                    .zip(second.state)
                    .is_some_and(|(a, b)| tree.are_parallel(a, b))
                    && Known::of(&[first, second]).is_possible(tree)
            })
        })
    };
    share_an_event(earlier.row, later.row)
        && can_both_match()
        && earlier.exited_lanes(tree, &plan.destinations)
            & later.exited_lanes(tree, &plan.destinations)
            != 0
}

fn share_an_event(first: &Row, second: &Row) -> bool {
    let overlap = |a: &EventPattern, b: &EventPattern| {
        a.name.zip(b.name).is_none_or(|(a, b)| a.text == b.text)
            && a.payload
                .zip(b.payload)
                .is_none_or(|(a, b)| !are_disjoint(a, b))
    };
    let others = second.trigger.event_patterns();
    first
        .trigger
        .event_patterns()
        .iter()
        .any(|a| others.iter().any(|b| overlap(a, b)))
}

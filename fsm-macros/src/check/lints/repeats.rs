//! Interrupts that fire again in the state that their own target ends in, so that the dead die again.

use super::Warner;
use super::together::Known;
use super::ways::{self, Way};
use crate::check::quoted;
use crate::model::{Leaves, Row, StateId, Target, Tree};
use crate::syntax::{Op, Trigger};

pub fn check(ways: &[Way], warner: &mut Warner) {
    let (machine, tree) = (warner.machine, &warner.machine.tree);
    // A request is another way into every state.
    if machine.options().requests || !machine.rows.iter().any(Row::is_interrupt) {
        return;
    }
    let mut map = Map {
        tree,
        ways_into: vec![Vec::new(); tree.states.len()],
        initial: ways::starting_in(0, tree),
    };
    let mut leaves_itself = vec![false; tree.states.len()];
    for way in ways {
        (way.entered.iter()).for_each(|state| map.ways_into[*state].push(way));
        if let Some(own) = way.source.state.filter(|_| !way.row.is_interrupt()) {
            leaves_itself[own] |= polls_out_of(own, way, tree);
        }
    }
    let mut reported = Vec::new();
    for state in (0..tree.states.len()).filter(|state| !leaves_itself[*state]) {
        let Some(way_in) = map.ways_into[state].iter().find(|way| is_timed(way, tree)) else {
            continue;
        };
        let mut leaving = ways.iter().filter(|way| polls_out_of(state, way, tree));
        let Some(row) = leaving.next().map(|way| way.row) else {
            continue;
        };
        if reported.contains(&row.id) || leaving.any(|way| way.row.id != row.id) {
            continue;
        }
        let mut targets = row.interrupting.iter();
        let Some(target) = targets.find(|it| map.only_follows(state, it, row)) else {
            continue;
        };
        if fires_after(row, way_in, tree)
            && !warner.state_allows(state)
            && !warner.row_allows(way_in.row)
        {
            reported.push(row.id);
            let (target, end) = (tree[target.places[0].state].name, tree[state].name);
            let wrong = format!(
                "this interrupt fires again in `{end}`, which follows its target `{target}` by `{}`",
                quoted(way_in.row)
            );
            let help = format!(
                "leave those states out, as in `!({target} | {end})`, or put them in one parent and name that as the target"
            );
            warner.warn_of_row(row, wrong, &help);
        }
    }
}

struct Map<'w> {
    tree: &'w Tree<'w>,
    /// By state.
    ways_into: Vec<Vec<&'w Way<'w>>>,
    initial: Vec<StateId>,
}

impl Map<'_> {
    /// Whether unguarded timers and `done` rows lead from this target of the interrupt to `state`,
    /// and nothing leads there but those from the interrupt's targets.
    fn only_follows(&self, state: StateId, target: &Target, interrupt: &Row) -> bool {
        let tree = self.tree;
        let leaves_of =
            |target: &Target| -> Leaves { target.states().map(|it| &tree[it].leaves).collect() };
        let (own, mut is_met) = (leaves_of(target), false);
        let mut seen = tree[state].leaves.clone();
        (interrupt.interrupting.iter()).for_each(|it| seen.add(&leaves_of(it)));
        let mut pending = vec![state];
        while let Some(next) = pending.pop() {
            let is_from_outside =
                |way: &&&Way| !way.source.leaves.without(&tree[next].leaves).is_empty();
            let ways: Vec<_> = self.ways_into[next]
                .iter()
                .filter(is_from_outside)
                .collect();
            // A pushed target that is only suspended still counts as active.
            let suspends = |way: &Way| target.op == Op::Push && way.target.op == Op::Push;
            if ways.is_empty()
                || self.initial.contains(&next)
                || ways.iter().any(|way| !is_timed(way, tree) || suspends(way))
            {
                return false;
            }
            for way in ways {
                is_met |= way.source.leaves.intersects(&own);
                pending.extend(tree.states_of(&way.source.leaves.without(&seen)));
                seen.add(&way.source.leaves);
            }
        }
        is_met
    }
}

fn is_timed(way: &Way, tree: &Tree) -> bool {
    (way.row.is_timer() || matches!(way.row.trigger, Trigger::Done(_)))
        && way.row.is_unconditional()
        && way.source.is_certain(tree)
}

fn polls_out_of(state: StateId, way: &Way, tree: &Tree) -> bool {
    way.row.is_polled()
        && way.source.leaves.intersects(&tree.leaves_beside(state))
        && (way.target.op == Op::Push || way.target.exits(state, tree))
}

/// Whether the interrupt can match, and doesn't rest, in the states that this way enters.
fn fires_after(interrupt: &Row, way: &Way, tree: &Tree) -> bool {
    interrupt.alternatives.iter().any(|source| {
        let known = Known::of(&[source]).with(way.entered.iter().copied());
        let mut targets = interrupt.interrupting.iter();
        known.is_possible(tree) && !targets.any(|target| known.rests_in(target, tree))
    })
}

//! Which rows take an event. The first row wins, for each leaf.

use std::collections::HashMap;

use super::arm::{Arm, Pass, Test, joined, lanes_of};
use super::destination::{Destinations, Shift, mask};
use super::slots::Slots;
use crate::model::{Lane, Machine, Row, RowId, Scope, Target, Tree};
use crate::syntax::EventPattern;

pub fn passes<'m>(
    machine: &'m Machine<'m>,
    slots: &Slots,
    destinations: &mut Destinations,
) -> Vec<Pass<'m>> {
    let tree = &machine.tree;
    let rows = machine.rows.iter().filter(|row| row.takes_event());
    let mut passes = in_passes(rows.map(|row| Arm::all_of(row, tree, destinations, |_, _| true)));
    find_waiting_scripts(&mut passes, tree);
    if passes.len() > 1 {
        find_later_takers(&mut passes, tree);
        find_earlier_takers(&mut passes, tree, destinations);
    }

    // Only an event that a region has deferred is kept from any row.
    let mut owned = ByEvent::default();
    for arm in passes.iter().flat_map(|pass| &pass.arms) {
        if slots.deferred.is_some() && arm.row.body.defer.is_some() && arm.region(tree).is_some() {
            owned.add(arm.row, ());
        }
    }
    for arm in passes.iter_mut().flat_map(|pass| &mut pass.arms) {
        let state = arm.cases[0]
            .0
            .state
            .filter(|_| owned.of(arm.row).next().is_some());
        arm.tests.extend(state.map(Test::Offered));
        if arm.sharing.follows {
            arm.tests.push(Test::Untaken(arm.lanes.clone()));
        }
        arm.add_conditions(tree);
        arm.tests.extend(arm.row.guard.map(Test::Guard));
    }
    passes
}

/// Each `match` has one run of the rows of each event. So an event that only one region takes is
/// dealt with in the first.
fn in_passes<'m>(rows: impl Iterator<Item = Vec<Arm<'m>>>) -> Vec<Pass<'m>> {
    let mut passes = vec![Vec::new()];
    // The pass and lanes of each event's latest run. `None` stands for those not yet named.
    let mut latest: HashMap<Option<&str>, (usize, Vec<Lane>)> = HashMap::new();
    for arms in rows {
        let Some(row) = arms.first().map(|arm| arm.row) else {
            continue;
        };
        let patterns = row.trigger.event_patterns().iter();
        let mut events: Vec<_> = patterns.map(|it| it.name.map(|name| name.text)).collect();
        if events.is_empty() || events.contains(&None) {
            events = latest.keys().copied().chain([None]).collect();
        }
        let run_of = |event| latest.get(event).or(latest.get(&None)).cloned();
        let (runs, lanes): (Vec<_>, _) = (events.iter().map(run_of).collect(), lanes_of(&arms));
        let earliest =
            |(at, run): &(usize, Vec<Lane>)| at + usize::from(joined(run, &lanes).is_none());
        let pass = runs.iter().flatten().map(earliest).max().unwrap_or(0);
        for (event, run) in events.into_iter().zip(runs) {
            let run = run
                .filter(|(at, _)| *at == pass)
                .and_then(|(_, run)| joined(&run, &lanes));
            latest.insert(event, (pass, run.unwrap_or_else(|| lanes.clone())));
        }
        passes.resize_with(passes.len().max(pass + 1), Vec::new);
        passes[pass].extend(arms);
    }
    let pass = |arms: Vec<Arm<'m>>| Pass::new(lanes_of(&arms), arms);
    passes.into_iter().map(pass).collect()
}

/// Scripts come after all the rows, in the last `match`. So a row that leaves them the event must be in an earlier one.
fn find_waiting_scripts(passes: &mut Vec<Pass>, tree: &Tree) {
    let scripts =
        (tree.states.iter()).filter_map(|it| Some((it.region?, it.script.as_ref()?.0.awaited)));
    for (region, awaited) in scripts.filter(|(_, awaited)| !awaited.is_empty()) {
        let is_awaited = |taken: &EventPattern| {
            let mut names = awaited.iter().map(|it| it.name.zip(taken.name));
            names.any(|both| both.is_none_or(|(a, b)| a.text == b.text))
        };
        for arm in passes.iter_mut().flat_map(|pass| &mut pass.arms) {
            arm.sharing.is_awaited |= arm
                .region(tree)
                .is_some_and(|own| tree.are_parallel(own, region))
                && arm.row.trigger.event_patterns().iter().any(is_awaited);
        }
    }
    if (passes.last().iter())
        .flat_map(|last| &last.arms)
        .any(|arm| arm.sharing.is_awaited)
    {
        passes.push(Pass::new(Vec::new(), Vec::new()));
    }
}

fn find_later_takers(passes: &mut [Pass], tree: &Tree) {
    let mut later: ByEvent<Scope> = ByEvent::default();
    for pass in passes.iter_mut().rev() {
        for arm in &mut pass.arms {
            let own = arm.region(tree);
            let is_beside = |region: Scope| {
                own.zip(region)
                    .is_some_and(|(a, b)| tree.are_parallel(a, b))
            };
            let takers = later.of(arm.row).filter(|(region, _)| is_beside(*region));
            arm.sharing.precedes = takers.map(|(_, row)| row).min();
        }
        for arm in pass.arms.iter().rev() {
            later.add(arm.row, arm.region(tree));
        }
    }
}

impl Arm<'_> {
    /// What one of its targets moves.
    pub fn shift(&self, target: &Target, tree: &Tree) -> Shift {
        Shift::new(target, self.known_active(tree), tree)
    }

    /// The lanes that any of its targets may exit, with a bit for each.
    pub fn exited_lanes(&self, tree: &Tree, destinations: &Destinations) -> u64 {
        let shifts = (self.destinations.iter().flatten())
            .map(|id| self.shift(&destinations[*id].target, tree));
        let parts = shifts.flat_map(|shift| shift.into_parts());
        parts.fold(0, |all, part| all | mask(&part.lanes))
    }
}

fn find_earlier_takers(passes: &mut [Pass], tree: &Tree, destinations: &Destinations) {
    // Each with its region, and the lanes that it may exit.
    let mut earlier: ByEvent<(Scope, u64)> = ByEvent::default();
    let exits = |arm: &Arm| arm.exited_lanes(tree, destinations);
    for pass in passes {
        for arm in &mut pass.arms {
            let (own, exits) = (arm.region(tree), exits(arm));
            let is_rival = |((region, theirs), _): &((Scope, u64), RowId)| {
                let is_beside = own
                    .zip(*region)
                    .is_some_and(|(a, b)| tree.are_parallel(a, b));
                is_beside && theirs & exits != 0
            };
            arm.sharing.follows = earlier.of(arm.row).next().is_some();
            arm.sharing.loses_to = earlier
                .of(arm.row)
                .filter(is_rival)
                .map(|(_, row)| row)
                .min();
        }
        for arm in pass.arms.iter().filter(|arm| arm.sharing.passes_on()) {
            earlier.add(arm.row, (arm.region(tree), exits(arm)));
        }
    }
}

/// Facts about rows, each once with a row that it is true of, by the event that they take.
struct ByEvent<'m, T> {
    /// `None` stands for `+ _`.
    by_name: HashMap<Option<&'m str>, Vec<(T, RowId)>>,
    all: Vec<(T, RowId)>,
}

impl<T> Default for ByEvent<'_, T> {
    fn default() -> Self {
        Self {
            by_name: HashMap::new(),
            all: Vec::new(),
        }
    }
}

impl<'m, T: Copy + PartialEq> ByEvent<'m, T> {
    fn add(&mut self, row: &'m Row<'m>, fact: T) {
        let note = |facts: &mut Vec<(T, RowId)>| match facts
            .iter_mut()
            .find(|(known, _)| *known == fact)
        {
            Some((_, first)) => *first = row.id.min(*first),
            None => facts.push((fact, row.id)),
        };
        note(&mut self.all);
        for pattern in row.trigger.event_patterns() {
            note(
                self.by_name
                    .entry(pattern.name.map(|it| it.text))
                    .or_default(),
            );
        }
    }

    /// Those of the rows that may take an event that this one takes.
    fn of(&self, row: &'m Row<'m>) -> impl Iterator<Item = (T, RowId)> {
        let lists = row
            .trigger
            .event_patterns()
            .iter()
            .flat_map(|pattern| match pattern.name {
                Some(name) => [Some(name.text), None].map(|key| self.by_name.get(&key)),
                None => [Some(&self.all), None],
            });
        lists.flatten().flatten().copied()
    }
}

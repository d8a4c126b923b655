//! The warnings.

use std::collections::HashSet;

use crate::calls::Calls;
use crate::diagnostics::Diagnostics;
use crate::model::{Leaves, Machine, Place, Row, StateId, Tree};
use crate::plan::{Part, To};
use crate::rust::text;
use crate::syntax::{Attrs, Entry, Lint, Trigger};

pub fn check(machine: &Machine, errors: &mut Diagnostics) {
    let is_on = |lint| !allows(&machine.syntax.attrs, lint);
    // With requests, any state can be asked for from outside.
    if is_on(Lint::UnreachableState) && !machine.options().requests {
        unreachable_states(machine, errors);
    }
    if is_on(Lint::UnusedEvent) {
        unused_events(machine, errors);
    }
    if is_on(Lint::NeverFinishes) {
        never_finishing(machine, errors);
    }
    if is_on(Lint::NeverFires) {
        never_firing(machine, errors);
    }
}

fn allows(attrs: &Attrs, lint: Lint) -> bool {
    attrs.options.allowed.contains(&lint)
}

/// Whether the state or one of its parents allows it.
fn state_allows(machine: &Machine, state: StateId, lint: Lint) -> bool {
    let tree = &machine.tree;
    tree.outwards(state).any(|id| allows(tree[id].attrs, lint))
}

fn unreachable_states(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    let is_allowed = |id| state_allows(machine, id, Lint::UnreachableState);
    // An allowed state is entered from outside, so what follows it is reachable too.
    let entrances = (0..tree.states.len()).filter(|id| *id == 0 || is_allowed(*id));
    let reached = reachable(
        machine,
        entrances
            .flat_map(|state| {
                let entry = Entry::Initial;
                leaves_of(&Part::whole(None, &[Place { state, entry }], tree), tree)
            })
            .collect(),
    );
    let is_reached = |id: StateId| tree[id].leaves.intersects(&reached);
    for (id, state) in tree.states.iter().enumerate() {
        if !is_reached(id) && state.parent.is_none_or(is_reached) {
            let wrong = format!(
                "the state `{}` can't be reached from the initial state",
                state.name
            );
            errors.warn(
                state.name.token,
                Lint::UnreachableState,
                wrong,
                "add a row that leads to it",
            );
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

fn reachable(machine: &Machine, mut pending: Vec<usize>) -> Leaves {
    let tree = &machine.tree;
    let mut rows_of_leaf = vec![Vec::new(); tree.leaves.len()];
    let mut broad_rows = Vec::new();
    for row in &machine.rows {
        if row.leaves.len() <= 16 {
            row.leaves
                .iter()
                .for_each(|leaf| rows_of_leaf[leaf].push(row));
        } else {
            broad_rows.push(row);
        }
    }
    let mut reached = Leaves::default();
    let next_leaves = |row: &Row, pending: &mut Vec<usize>| {
        let states = row
            .known_targets()
            .map(|target| Part::whole(None, &target.places, tree));
        pending.extend(states.flat_map(|part| leaves_of(&part, tree)));
    };
    while !pending.is_empty() {
        while let Some(leaf) = pending.pop() {
            if !reached.contains(leaf) {
                reached.add(&(leaf..leaf + 1).into());
                rows_of_leaf[leaf]
                    .iter()
                    .for_each(|row| next_leaves(row, &mut pending));
            }
        }
        broad_rows.retain(|row| {
            let applies = row.leaves.intersects(&reached);
            if applies {
                next_leaves(row, &mut pending);
            }
            !applies
        });
    }
    reached
}

fn unused_events(machine: &Machine, errors: &mut Diagnostics) {
    let mut used = HashSet::new();
    for row in &machine.rows {
        for pattern in row.trigger.event_patterns() {
            // `+ _` takes them all.
            let Some(name) = pattern.name else { return };
            used.insert(name.text);
        }
    }
    for event in &machine.events {
        if !used.contains(event.name.text) && !allows(&event.attrs, Lint::UnusedEvent) {
            let wrong = format!("no row takes the event `{}`", event.name);
            errors.warn(
                event.name.token,
                Lint::UnusedEvent,
                wrong,
                "add a row for it",
            );
        }
    }
}

/// An interrupt rests while its target is active, and an outer parent always is.
fn never_firing(machine: &Machine, errors: &mut Diagnostics) {
    let is_stuck = |row: &&Row| {
        row.is_interrupt()
            && row
                .leaves
                .without(&row.resting_leaves(&machine.tree))
                .is_empty()
    };
    for row in machine.rows.iter().filter(is_stuck) {
        if !allows(row.attrs, Lint::NeverFires) {
            let source = text::line(row.source);
            let wrong =
                format!("this interrupt never fires: its target is active wherever `{source}` is");
            errors.warn(
                &row.head[0],
                Lint::NeverFires,
                wrong,
                "list the leaves as its source",
            );
        }
    }
}

fn never_finishing(machine: &Machine, errors: &mut Diagnostics) {
    let (parents, leaves) = finishing_states(machine);
    for row in machine
        .rows
        .iter()
        .filter(|row| !allows(row.attrs, Lint::NeverFinishes))
    {
        let Trigger::Done(keyword) = *row.trigger else {
            continue;
        };
        let idle = row.alternatives.iter().filter(|source| match source.state {
            Some(state) if state_allows(machine, state, Lint::NeverFinishes) => false,
            Some(state) if !machine.tree[state].is_leaf() => !parents[state],
            _ => !source.leaves.intersects(&leaves),
        });
        let names: Vec<_> = idle.map(|source| source.name).collect();
        let subject = match names[..] {
            [] => continue,
            [None, ..] => "any state of this row".to_owned(),
            _ => text::list(names.iter().flatten(), "or"),
        };
        let wrong = format!("nothing calls `fsm.finish()` for {subject}");
        let help = "call it in one of that state's own hooks or rows";
        errors.warn(keyword, Lint::NeverFinishes, wrong, help);
    }
}

/// For each parent whether some code finishes it, and the leaves that some code does.
fn finishing_states(machine: &Machine) -> (Vec<bool>, Leaves) {
    let tree = &machine.tree;
    let may_finish = |calls: Calls| calls.finish || calls.unknown;
    let (mut parents, mut leaves) = (vec![false; tree.states.len()], Leaves::default());
    let mut add = |state: Option<StateId>, own: &Leaves| match state {
        Some(state) if !tree[state].is_leaf() => parents[state] = true,
        _ => leaves.add(own),
    };
    for (id, state) in tree.states.iter().enumerate() {
        if state.script.is_some() || state.all_code().any(|hook| may_finish(hook.calls)) {
            add(Some(id), &state.leaves);
        }
    }
    let finishing_rows = machine.rows.iter().filter(|row| may_finish(row.calls));
    for row in finishing_rows {
        for source in &row.alternatives {
            add(source.state, &source.leaves);
        }
    }
    if machine.on_hooks().any(|hook| may_finish(hook.calls)) {
        add(None, &tree.leaves_in(None));
    }
    (parents, leaves)
}

//! The warnings.

use std::collections::HashSet;

use crate::calls::Calls;
use crate::diagnostics::Diagnostics;
use crate::model::{Leaves, Machine, Row, StateId};
use crate::rust::text;
use crate::syntax::{Attrs, Lint, Trigger};

pub fn check(machine: &Machine, errors: &mut Diagnostics) {
    let is_on = |lint| !allows(&machine.syntax.attrs, lint);
    // With requests, any state can be asked for from outside.
    if is_on(Lint::UnreachableState) && !machine.layout.requests {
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
    tree.outwards(state)
        .any(|id| allows(&tree[id].syntax.attrs, lint))
}

fn unreachable_states(machine: &Machine, errors: &mut Diagnostics) {
    let tree = &machine.tree;
    let is_allowed = |id| state_allows(machine, id, Lint::UnreachableState);
    // An allowed state is entered from outside, so what follows it is reachable too.
    let entrances = (0..tree.states.len()).filter(|id| *id == 0 || is_allowed(*id));
    let reached = reachable(machine, entrances.map(|id| tree.first_leaf(id)).collect());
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
        let states = row.known_targets().filter_map(|target| target.state);
        pending.extend(states.map(|state| tree.first_leaf(state)));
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
        for pattern in row.syntax.trigger.event_patterns() {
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
        if !allows(&row.syntax.attrs, Lint::NeverFires) {
            let source = text::line(row.syntax.source.tokens);
            let wrong =
                format!("this interrupt never fires: its target is active wherever `{source}` is");
            errors.warn(
                &row.syntax.head[0],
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
        .filter(|row| !allows(&row.syntax.attrs, Lint::NeverFinishes))
    {
        let Trigger::Done(keyword) = row.syntax.trigger else {
            continue;
        };
        let idle = row.parts.iter().filter(|part| match part.state {
            Some(state) if state_allows(machine, state, Lint::NeverFinishes) => false,
            Some(state) if !machine.tree[state].is_leaf() => !parents[state],
            _ => !part.leaves.intersects(&leaves),
        });
        let names: Vec<_> = idle.map(|part| part.syntax.state).collect();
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
        if state
            .syntax
            .hooks
            .iter()
            .any(|(_, hook)| may_finish(Calls::in_hook(hook)))
        {
            add(Some(id), &state.leaves);
        }
    }
    let finishing_rows = machine.rows.iter().filter(|row| may_finish(row.calls));
    for row in finishing_rows {
        for part in &row.parts {
            add(part.state, &part.leaves);
        }
    }
    let mut on_hooks = machine
        .syntax
        .on_transition
        .iter()
        .chain(&machine.syntax.on_unhandled);
    if on_hooks.any(|hook| may_finish(Calls::in_hook(hook))) {
        add(None, &tree.all_leaves());
    }
    (parents, leaves)
}

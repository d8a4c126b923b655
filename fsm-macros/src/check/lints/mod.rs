//! The findings that `#[fsm(allow(..))]` silences: the warnings, and two errors.

mod conflicts;
mod finishing;
mod interrupts;
mod leaks;
mod repeats;
mod timers;
mod together;
mod unreachable;
mod ways;

use std::collections::HashSet;

use super::hidden::{self, Reading};
use crate::diagnostics::Diagnostics;
use crate::model::{Machine, Row, RowId, StateId};
use crate::plan::Plan;
use crate::rust::token::Token;
use crate::syntax::{Attrs, Lint};

/// `hidden` has the rows that have been refused as such.
pub fn check<'m>(plan: &'m Plan<'m>, hidden: &HashSet<RowId>, errors: &mut Diagnostics) {
    let machine = plan.machine;
    let rows: Vec<_> = machine
        .rows
        .iter()
        .filter(|row| !hidden.contains(&row.id))
        .collect();
    let ways = ways::Way::all(machine);
    for lint in Lint::ALL
        .into_iter()
        .filter(|lint| !allows(&machine.syntax.attrs, *lint))
    {
        let warner = &mut Warner {
            machine,
            lint,
            errors,
        };
        match lint {
            Lint::UnreachableState => unreachable::check(&ways, warner),
            Lint::UnusedEvent => unused_events(warner),
            Lint::NeverFinishes => finishing::never(&rows, warner),
            Lint::DeadEnd => finishing::dead_ends(&rows, warner),
            Lint::NeverFires => {
                interrupts::never_firing(&rows, warner);
                likely_hidden(hidden, warner);
            }
            Lint::RegionConflict => conflicts::check(plan, hidden, warner),
            Lint::HoldsBack => interrupts::holding_back(&rows, warner),
            Lint::NeverDue => timers::check(&rows, warner),
            Lint::InterruptRepeats => repeats::check(&ways, warner),
            Lint::StackLeak => leaks::check(&ways, warner),
        }
    }
}

/// Gives one kind of warning, where it isn't allowed.
struct Warner<'m, 'e> {
    machine: &'m Machine<'m>,
    lint: Lint,
    errors: &'e mut Diagnostics,
}

impl Warner<'_, '_> {
    /// Whether the state or one of its parents allows it.
    fn state_allows(&self, state: StateId) -> bool {
        let tree = &self.machine.tree;
        tree.outwards(state)
            .any(|id| allows(tree[id].attrs, self.lint))
    }

    /// Whether the row allows it, or all the states that it starts from.
    fn row_allows(&self, row: &Row) -> bool {
        let mut sources = row.alternatives.iter();
        allows(row.attrs, self.lint)
            || sources.all(|it| it.state.is_some_and(|state| self.state_allows(state)))
    }

    fn warn(&mut self, at: &Token, wrong: String, help: &str) {
        self.errors.warn(at, self.lint, wrong, help);
    }

    fn warn_of_row(&mut self, row: &Row, wrong: String, help: &str) {
        if !self.row_allows(row) {
            self.warn(&row.head[0], wrong, help);
        }
    }
}

fn allows(attrs: &Attrs, lint: Lint) -> bool {
    attrs.options.allowed.contains(&lint)
}

fn unused_events(warner: &mut Warner) {
    let machine = warner.machine;
    let patterns = machine.event_patterns();
    // `+ _` takes them all.
    let Some(used) = patterns
        .map(|it| Some(it.name?.text))
        .collect::<Option<HashSet<_>>>()
    else {
        return;
    };
    for event in &machine.events {
        if !used.contains(event.name.text) && !allows(&event.attrs, warner.lint) {
            let wrong = format!("no row takes the event `{}`", event.name);
            warner.warn(event.name.token, wrong, "add a row for it");
        }
    }
}

/// Rows that are hidden if the lowercase names in the earlier patterns are variables.
fn likely_hidden(hidden: &HashSet<RowId>, warner: &mut Warner) {
    for (row, hiders) in hidden::find(warner.machine, Reading::Likely) {
        if !hidden.contains(&row.id) {
            let (wrong, help) = hidden::explain(row, &hiders);
            warner.warn_of_row(row, format!("this row never runs: {wrong}"), help);
        }
    }
}

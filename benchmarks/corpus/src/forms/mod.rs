//! A generated machine as Rust, for each contender.

pub mod by_hand;
pub mod with_fsm;
pub mod with_statig;

use crate::machine::{EventId, Machine, Row, StateId, Trigger};

fn each<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

/// The world and the stream of events, which are the same for all.
pub fn scene(machine: &Machine) -> String {
    let awaited = each(machine.ids(), |state| {
        // The leaf's own come more often, or a run would seldom stay deep in the tree.
        let own = machine.rows.iter().filter(|row| row.source == Some(state));
        let rows = machine.rows_in(state).chain(own.clone()).chain(own);
        format!("&{:?},", rows.filter_map(Row::event).collect::<Vec<_>>())
    });
    let events = each(machine.events(), |event| {
        format!("|amount| Event::{},", event_pattern(machine, event))
    });
    format!(
        "{}
const TICKS: bool = {};
const LANES: usize = {};
const AWAITED: &[&[usize]] = &[{awaited}];
const EVENTS: &[fn(u32) -> Event] = &[{events}];\n",
        include_str!("../../programs/world.rs"),
        machine.ticks(),
        machine.initial_leaves().len(),
    )
}

fn event_pattern(machine: &Machine, event: EventId) -> String {
    let payload = if machine.payloads[event] {
        "(amount)"
    } else {
        ""
    };
    format!("E{event}{payload}")
}

fn event_variants(machine: &Machine) -> String {
    each(machine.events(), |event| {
        event_pattern(machine, event).replace("amount", "u32") + ", "
    })
}

fn event_enum(variants: &str) -> String {
    format!("#[derive(Debug, Clone, Copy, PartialEq)]\npub enum Event {{ {variants}}}\n")
}

/// The field that holds a state's clock. States that are never active together share one.
fn clock(machine: &Machine, state: StateId) -> String {
    let mut outer = machine.path(state);
    outer.retain(|&other| other != state && machine.has_clock(other));
    format!("clock{}_{}", machine.lane(state), outer.len())
}

fn clocks(machine: &Machine) -> std::collections::BTreeSet<String> {
    let timed = machine.ids().filter(|&state| machine.has_clock(state));
    timed.map(|state| clock(machine, state)).collect()
}

/// What a polled row waits for, where the clocks are fields of `self`.
fn polled_condition(machine: &Machine, row: &Row) -> String {
    match (row.trigger, row.source, &row.guard) {
        (Trigger::After(length), Some(source), _) => {
            format!("self.{} >= {length:?}", clock(machine, source))
        }
        (_, _, guard) => guard.clone().expect("a polled row has a timer or a guard"),
    }
}

/// Starts the clocks of the states that `row` enters, at its overshoot if it has one.
fn start_clocks(machine: &Machine, row: &Row, entries: &[StateId]) -> String {
    let timed = entries.iter().filter(|&&state| machine.has_clock(state));
    let timed: Vec<_> = timed.map(|&state| clock(machine, state)).collect();
    let Some((first, others)) = timed.split_first() else {
        return String::new();
    };
    let start = match (row.trigger, row.source.map(|id| clock(machine, id))) {
        (Trigger::After(length), Some(clock)) => format!("self.{clock} - {length:?}"),
        (Trigger::Done, Some(clock)) => format!("self.{clock}"),
        _ => "0.0".to_owned(),
    };
    let others = each(others, |clock| format!("self.{clock} = self.{first};"));
    format!("self.{first} = {start};{others}")
}

/// The update part of a tick in `leaf`. Only the clocks that a row reads advance.
fn update(machine: &Machine, leaf: StateId) -> String {
    let path = machine.path(leaf);
    let timed = path.iter().filter(|&&state| machine.has_clock(state));
    each(timed, |&id| format!("self.{} += dt;", clock(machine, id)))
        + &each(&path, |&state| machine.states[state].update.clone())
}

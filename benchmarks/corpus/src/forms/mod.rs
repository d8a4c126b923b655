//! A generated machine as Rust, for each contender.

pub mod by_hand;
pub mod with_fsm;
pub mod with_statig;

use crate::machine::{EventId, Machine, Route, Row, StateId};

pub const NEVER_SETTLED: &str =
    "const SETTLE: Option<fn(&mut Subject, &mut World) -> Answer> = None;";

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
const EVENTS: &[fn(u32) -> Event] = &[{events}];
{}\n",
        include_str!("../../programs/world.rs"),
        machine.ticks(),
        machine.initial_leaves().len(),
        match machine.is_settled {
            true => include_str!("../../programs/settle.rs"),
            false => NEVER_SETTLED,
        },
    )
}

/// Whether an event was taken, or whether a tick took a transition.
fn answer_type(machine: &Machine) -> &'static str {
    match machine.can_fail {
        true => "type Answer = Result<bool, Fault>;",
        false => "type Answer = bool;",
    }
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
///
/// It counts down to the state's timer, and is above zero while none runs. So a moment is a time
/// of zero or less, and the earliest is the least of the clocks, whatever the state.
fn clock(machine: &Machine, state: StateId) -> String {
    let mut outer = machine.path(state);
    outer.retain(|&other| other != state && machine.has_clock(other));
    format!("clock{}_{}", machine.lane(state), outer.len())
}

/// Those of `states`, each once.
fn clocks(machine: &Machine, states: impl IntoIterator<Item = StateId>) -> Vec<String> {
    let timed = states.into_iter().filter(|&state| machine.has_clock(state));
    let clocks: std::collections::BTreeSet<_> = timed.map(|id| clock(machine, id)).collect();
    clocks.into_iter().collect()
}

/// Whether a moment waits on any of these clocks of `owner`.
fn is_late(owner: &str, clocks: &[String]) -> String {
    let tests = clocks.iter().map(|clock| format!("is_up({owner}.{clock})"));
    tests
        .reduce(|a, b| a + " || " + &b)
        .unwrap_or("false".to_owned())
}

/// The least of `time` and these clocks of `owner`.
fn earliest(time: &str, owner: &str, clocks: &[String]) -> String {
    clocks.iter().fold(time.to_owned(), |least, clock| {
        format!("{{ let least: f32 = {least}; if {owner}.{clock} < least {{ {owner}.{clock} }} else {{ least }} }}")
    })
}

/// When a transition begins.
#[derive(Clone, Copy, PartialEq)]
enum Begins {
    /// In `send`, when no moment is waiting.
    Sent,
    /// In a poll, at the time in the variable `start`.
    AtStart,
}

/// Stops the clocks of the states that are left, and starts those of the states that are entered.
fn move_clocks(machine: &Machine, route: &Route, begins: Begins) -> String {
    let (stopped, start) = match begins {
        Begins::Sent => (Vec::new(), "0.0"),
        Begins::AtStart => (clocks(machine, route.exits.iter().copied()), "start"),
    };
    let mut code = each(stopped, |clock| format!("self.{clock} = f32::INFINITY;"));
    for &state in &route.entries {
        if let Some(length) = machine.timer(state) {
            code += &format!("self.{} = {start} + {length:?};", clock(machine, state));
        }
    }
    if !machine.states[route.leaf].script.is_empty() {
        let lane = machine.lane(route.leaf);
        code += &format!("self.step{lane} = 0; self.began{lane} = {start};");
    }
    code
}

/// Gives every clock its first value.
fn first_clocks(machine: &Machine) -> String {
    let stopped = clocks(machine, machine.ids());
    each(stopped, |clock| format!("self.{clock} = f32::INFINITY;"))
        + &each(machine.initial_leaves(), |leaf| {
            let (exits, entries) = (Vec::new(), machine.path(leaf));
            let route = Route {
                exits,
                entries,
                leaf,
            };
            move_clocks(machine, &route, Begins::Sent)
        })
}

/// The update part of a tick in `leaf`. Only the clocks that a row reads advance.
fn update(machine: &Machine, leaf: StateId) -> String {
    let path = machine.path(leaf);
    each(clocks(machine, path.clone()), |clock| {
        format!("self.{clock} -= dt;")
    }) + &each(path, |state| machine.states[state].update.clone())
}

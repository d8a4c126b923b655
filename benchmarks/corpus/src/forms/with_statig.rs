//! The machine in statig, which has nesting, hooks and fields. A tick is an event, which each
//! leaf handles whole so that it needn't climb to the parents.

use super::{
    clocks, each, event_enum, event_pattern, event_variants, polled_condition, start_clocks, update,
};
use crate::machine::{Machine, Row, StateId, Target};

/// `None` if the machine has a queue, a stack, regions or scripts.
pub fn program(machine: &Machine) -> Option<String> {
    let is_plain =
        |row: &Row| row.raise.is_none() && matches!(row.target, Target::Stay | Target::State(_));
    let has_script = machine.states.iter().any(|state| !state.script.is_empty());
    if machine.has_regions || has_script || !machine.rows.iter().all(is_plain) {
        return None;
    }

    let (variant, moved, tick) = match machine.ticks() {
        true => (
            "Tick ",
            "has_moved: bool",
            "world.dt = dt; loop { self.send(Event::Tick, world); if !self.0.inner().has_moved { break; } }",
        ),
        false => ("", "", ""),
    };
    let events = event_enum(&(event_variants(machine) + variant));
    let fields = each(clocks(machine), |clock| format!("{clock}: f32, "));
    let initial = constructor(machine, machine.first_leaf(0));
    let handlers = each(machine.ids(), |state| handler(machine, state));
    let leaves = each(machine.leaves(), |leaf| {
        format!("State::S{leaf} {{ .. }} => {leaf},")
    });
    Some(format!(
        r#"use statig::prelude::*;
{events}
#[derive(Default)]
pub struct Handlers {{ {fields}{moved} }}

#[state_machine(initial = "{initial}", context_identifier = "world")]
impl Handlers {{
{handlers}}}

pub struct Subject(statig::blocking::InitializedStateMachine<Handlers>);

impl Subject {{
    #[inline(always)]
    fn send(&mut self, event: Event, world: &mut World) {{ self.0.handle_with_context(&event, world); }}
    #[inline(always)]
    fn tick(&mut self, dt: f32, world: &mut World) {{ {tick} }}
}}

fn start(world: &mut World) -> Subject {{
    Subject(Handlers::default().uninitialized_state_machine().init_with_context(world))
}}

fn leaves(machine: &Subject) -> Vec<usize> {{ vec![match machine.0.state() {{ {leaves} }}] }}
"#
    ))
}

fn constructor(machine: &Machine, leaf: StateId) -> String {
    let hits = if machine.states[leaf].counts_hits {
        "0"
    } else {
        ""
    };
    format!("State::s{leaf}({hits})")
}

fn handler(machine: &Machine, id: StateId) -> String {
    let state = &machine.states[id];
    let hits = if state.counts_hits {
        "hits: &mut u32, "
    } else {
        ""
    };
    let mut options = each(state.parent, |id| format!("superstate = \"s{id}\", "));
    let mut actions = String::new();
    for (kind, code) in [("entry", &state.enter), ("exit", &state.exit)] {
        if !code.is_empty() {
            options += &format!("{kind}_action = \"{kind}{id}\", ");
            actions += &format!("#[action] fn {kind}{id}({hits}world: &mut World) {{ {code} }}\n");
        }
    }

    // A row of `_` goes to each top-level state, which is cheaper than a parent of them all.
    let is_own = |row: &&Row| row.source.map_or(state.parent.is_none(), |own| own == id);
    let mut arms = each(machine.rows.iter().filter(is_own), |row| {
        each(row.event(), |event| {
            let guard = each(&row.guard, |guard| format!(" if {guard}"));
            let body = take(machine, machine.first_leaf(id), row);
            format!(
                "Event::{}{guard} => {{ {body} }}\n",
                event_pattern(machine, event)
            )
        })
    });
    if machine.is_leaf(id) && machine.ticks() {
        let rows = each(machine.polled_in(id), |row| {
            let (condition, body) = (polled_condition(machine, row), take(machine, id, row));
            format!("if {condition} {{ self.has_moved = true; {body} }} else ")
        });
        arms += &format!(
            "Event::Tick => {rows}{{ let dt = world.dt; self.has_moved = false; {} Handled }}\n",
            update(machine, id)
        );
    }
    let kind = if machine.is_leaf(id) {
        "state"
    } else {
        "superstate"
    };
    let otherwise = state.parent.map_or("Handled", |_| "Super");
    format!(
        "#[{kind}({options})]
fn s{id}(&mut self, {hits}world: &mut World, event: &Event) -> Outcome<State> {{
match *event {{\n{arms}_ => {otherwise},\n}} }}\n{actions}"
    )
}

fn take(machine: &Machine, leaf: StateId, row: &Row) -> String {
    let Target::State(target) = row.target else {
        return format!("{} Handled", row.work);
    };
    let route = machine.route(leaf, target);
    let clocks = start_clocks(machine, row, &route.entries);
    let next = constructor(machine, route.leaf);
    format!("{}{clocks} Transition({next})", row.work)
}

//! The machine in statig, which has nesting, hooks and fields. A tick is an event, and so is a
//! moment. Each leaf handles these whole, so that it needn't climb to the parents.

use super::{
    Begins, clock, clocks, each, earliest, event_enum, event_pattern, event_variants, first_clocks,
    is_late, move_clocks, update,
};
use crate::machine::{Machine, Row, StateId, Target};

/// `None` if the machine has a queue, a stack, regions, scripts or errors.
pub fn program(machine: &Machine) -> Option<String> {
    let is_plain =
        |row: &Row| row.raise.is_none() && matches!(row.target, Target::Stay | Target::State(_));
    let has_script = machine.states.iter().any(|state| !state.script.is_empty());
    if machine.has_regions || has_script || machine.can_fail || !machine.rows.iter().all(is_plain) {
        return None;
    }

    let clocks = clocks(machine, machine.ids());
    let (variants, moved, catch_up, calls) = match machine.ticks() {
        true => (
            "Tick, Moment ",
            "has_moved: bool",
            format!(
                "if {} {{ self.catch_up(world); }}",
                is_late("self.0.inner()", &clocks)
            ),
            timed_calls(&clocks),
        ),
        false => (
            "",
            "",
            String::new(),
            "fn tick(&mut self, _: f32, _: &mut World) {}".to_owned(),
        ),
    };
    let events = event_enum(&(event_variants(machine) + variants));
    let fields = each(&clocks, |clock| format!("{clock}: f32, "));
    let first_clocks = first_clocks(machine);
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

/// statig doesn't say what became of an event.
type Answer = ();

impl Handlers {{
    fn with_clocks(mut self) -> Self {{ {first_clocks} self }}
}}

impl Subject {{
    #[inline(always)]
    fn send(&mut self, event: Event, world: &mut World) {{ {catch_up} self.0.handle_with_context(&event, world); }}
    {calls}
}}

fn start(world: &mut World) -> Subject {{
    Subject(Handlers::default().with_clocks().uninitialized_state_machine().init_with_context(world))
}}

fn leaves(machine: &Subject) -> Vec<usize> {{ vec![match machine.0.state() {{ {leaves} }}] }}
"#
    ))
}

fn timed_calls(clocks: &[String]) -> String {
    let (is_late, moment) = (
        is_late("self.0.inner()", clocks),
        earliest("0.0", "self.0.inner()", clocks),
    );
    format!(
        "#[inline(always)]
    fn repeat(&mut self, event: Event, time: f32, world: &mut World) {{
        world.time = time;
        loop {{ self.0.handle_with_context(&event, world); if !self.0.inner().has_moved {{ break; }} }}
    }}
    #[inline(always)]
    fn tick(&mut self, dt: f32, world: &mut World) {{
        if {is_late} {{ self.catch_up(world); }}
        self.repeat(Event::Tick, dt, world);
    }}
    #[inline(always)]
    fn settle(&mut self, world: &mut World) {{
        loop {{ let at = {moment}; self.repeat(Event::Moment, at, world); if !({is_late}) {{ break; }} }}
    }}
    #[cold]
    #[inline(never)]
    fn catch_up(&mut self, world: &mut World) {{ self.settle(world) }}"
    )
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
            let body = take(machine, machine.first_leaf(id), row, Begins::Sent);
            format!(
                "Event::{}{guard} => {{ {body} }}\n",
                event_pattern(machine, event)
            )
        })
    });
    if machine.is_leaf(id) && machine.ticks() {
        let branch = |row: &Row| {
            let (condition, start) = match (&row.guard, row.source) {
                (None, Some(timed)) => (
                    format!("self.{} <= world.time", clock(machine, timed)),
                    "world.time",
                ),
                (guard, _) => (each(guard, String::clone), "0.0"),
            };
            let body = take(machine, id, row, Begins::AtStart);
            format!(
                "if {condition} {{ let start: f32 = {start}; self.has_moved = true; {body} }} else "
            )
        };
        arms += &format!(
            "Event::Tick => {}{{ let dt = world.time; self.has_moved = false; {} Handled }}
            Event::Moment => {}{{ self.has_moved = false; Handled }}\n",
            each(
                machine.polled_in(id).filter(|row| row.guard.is_some()),
                branch
            ),
            update(machine, id),
            each(machine.polled_in(id), branch),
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

fn take(machine: &Machine, leaf: StateId, row: &Row, begins: Begins) -> String {
    let Target::State(target) = row.target else {
        return format!("{} Handled", row.work);
    };
    let route = machine.route(leaf, target);
    let clocks = move_clocks(machine, &route, begins);
    let next = constructor(machine, route.leaf);
    format!("{}{clocks} Transition({next})", row.work)
}

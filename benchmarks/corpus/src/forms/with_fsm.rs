//! The machine in `fsm!`.

use super::{answer_type, each, event_enum, event_pattern, event_variants};
use crate::machine::{Machine, Row, StateId, Step, Target, Trigger};

pub fn program(machine: &Machine) -> String {
    let idle_rows = machine.idle_rows.unwrap_or_default();
    let never = machine.idle_rows.map_or("", |_| "Never ");
    let variants = event_variants(machine) + never;
    let (shared, events) = match machine.has_shared_events {
        true => (event_enum(&variants), "events Event;".to_owned()),
        false => (String::new(), format!("events {{ {variants}}}")),
    };
    let states = children(machine, None, 1);
    let rows = each(&machine.rows, |each| row(machine, each));
    let leaves = match machine.has_regions {
        true => format!(
            "{:?}.into_iter().filter(|&leaf| machine.is(StateId::ALL[leaf])).collect()",
            machine.leaves()
        ),
        false => "vec![machine.id() as usize]".to_owned(),
    };
    let error = if machine.can_fail { "error Fault;" } else { "" };
    let (runs, answer) = (machines_to_run(machine), answer_type(machine));
    let answers = include_str!("../../programs/answers.rs");
    format!(
        "{shared}{runs}
fsm_runtime::fsm! {{
    context world: World; {error}
{states}    {events}
    transitions {{
{rows}        {idle_rows}
    }}
}}

type Subject = Machine;
{answer}
{answers}

fn start(world: &mut World) -> Machine {{
    let mut machine = Machine::new();
    machine.start(world);
    machine
}}

fn leaves(machine: &Machine) -> Vec<usize> {{
    {leaves}
}}\n"
    )
}

fn machines_to_run(machine: &Machine) -> String {
    let is_run = |&id: &StateId| machine.runs_scripts && !machine.states[id].script.is_empty();
    each(machine.ids().filter(is_run), |id| {
        let script = each(&machine.states[id].script, step);
        format!(
            "fsm_runtime::fsm! {{
    machine Run{id};
    context world: World;
    states {{ final Going {{ script {{ {script} }} }} }}
    transitions {{}}
}}\n"
        )
    })
}

fn children(machine: &Machine, parent: Option<StateId>, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let are_regions = machine.has_regions && parent.is_none();
    let word = if are_regions { "regions" } else { "states" };
    let states = each(machine.children(parent), |id| state(machine, id, depth + 1));
    format!("{indent}{word} {{\n{states}{indent}}}\n")
}

fn state(machine: &Machine, id: StateId, depth: usize) -> String {
    let (state, indent) = (&machine.states[id], "    ".repeat(depth));
    let (mut script, mut items) = (each(&state.script, step), String::new());
    if machine.runs_scripts && !script.is_empty() {
        items += &format!("{indent}    inner: Run{id} = Run{id}::new(),\n");
        script = "run inner;".to_owned();
    }
    let hooks = [
        ("enter", &state.enter),
        ("exit", &state.exit),
        ("update(dt)", &state.update),
        ("pause", &state.pause),
        ("resume", &state.resume),
        ("script", &script),
    ];
    if state.counts_hits {
        items += &format!("{indent}    hits: u32 = 0,\n");
    }
    for (name, code) in hooks.into_iter().filter(|(_, code)| !code.is_empty()) {
        items += &format!("{indent}    {name} {{ {code} }}\n");
    }
    if !machine.is_leaf(id) {
        items += &children(machine, Some(id), depth + 1);
    }
    match items.is_empty() {
        true => format!("{indent}S{id},\n"),
        false => format!("{indent}S{id} {{\n{items}{indent}}},\n"),
    }
}

fn step(step: &Step) -> String {
    match step {
        Step::Work(work) => format!("{work} "),
        Step::WaitFrame => "wait; ".to_owned(),
        Step::Wait(length) => format!("wait {length:?}; "),
        Step::WaitUntil(condition) => format!("wait until {condition}; "),
        Step::Volley {
            rounds,
            work,
            pause,
        } => format!("for round in 0..{rounds}_u32 {{ {work} wait {pause:?}; }} "),
    }
}

fn row(machine: &Machine, row: &Row) -> String {
    let source = row.source.map_or("_".to_owned(), |id| format!("S{id}"));
    let fields = if row.work.contains("*hits") {
        " { hits }"
    } else {
        ""
    };
    let unless = each(row.unless, |leaf| format!(" & !S{leaf}"));
    let trigger = match row.trigger {
        Trigger::Event(event) => format!(" + {}", event_pattern(machine, event)),
        Trigger::After(length) => format!(" after {length:?}"),
        Trigger::Polled => String::new(),
        Trigger::Done => " done".to_owned(),
    };
    let guard = each(&row.guard, |guard| format!(" if {guard}"));
    let raise = each(&row.raise, |(condition, event)| {
        format!(" if {condition} {{ fsm.raise(Event::E{event}); }}")
    });
    let target = match row.target {
        Target::Stay => String::new(),
        Target::State(state) => format!("S{state}"),
        Target::Push(state) => format!("push(S{state})"),
        Target::Pop => "pop".to_owned(),
        Target::Defer => "defer".to_owned(),
    };
    let body = match row.work.clone() + &raise {
        work if work.is_empty() => target,
        work => format!("{{ {work} {target} }}"),
    };
    format!("        {source}{fields}{unless}{trigger}{guard} => {body},\n")
}

//! Writes a machine as an `fsm!` invocation, with the glue that lets the test drive it.

mod glue;
mod rows;
mod scripts;

use crate::spec::*;

pub fn module(spec: &Spec) -> String {
    let tag = if spec.generic { "Token<K>" } else { "Token" };
    let events = join(0..spec.event_kinds, ", ", |kind| variant(kind, tag));
    let rows = join(0..spec.rows.len(), "", |index| rows::row(spec, index));
    let on_transition = spec.on_transition.as_ref().map_or(String::new(), |code| {
        let code = actions(spec, code);
        format!("on transition(from, to) {{ w.log(\"transition\"); w.show(&(from, to)); {code}}}")
    });
    let on_unhandled = spec.on_unhandled.as_ref().map_or(String::new(), |code| {
        let code = actions(spec, code);
        format!("on unhandled(event) {{ w.log(\"unhandled\"); w.show(event); {code}}}")
    });
    let on_every = join(&spec.on_every, "\n    ", |(kind, code)| {
        let (keyword, code) = (format!("{kind:?}").to_lowercase(), actions(spec, code));
        format!("on {keyword}(state) {{ w.log(&format!(\"on {kind:?} {{state}}\")); {code}}}")
    });
    format!(
        "use crate::compiled::prelude::*;

fsm! {{
    #[fsm({options})]
    #[fsm(allow(unreachable_state), allow(unused_event), allow(never_finishes, dead_end, never_fires))]
    #[fsm(allow(region_conflict, holds_back, never_due, interrupt_repeats, stack_leak))]
    pub {pace}machine Machine{parameters};
    context w: World;
{error}{states}
    events {{ {events} }}
    transitions {{
{rows}    }}
    {on_transition}
    {on_unhandled}
    {on_every}
}}

{glue}",
        options = options(spec),
        pace = only_if(spec.is_async, "async "),
        parameters = only_if(spec.generic, "<K> where K: Kit"),
        error = only_if(spec.fallible, "    error Failure;\n"),
        states = states(spec, None, 1),
        glue = glue::glue(spec),
    )
}

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    write: impl FnMut(T) -> String,
) -> String {
    let parts: Vec<_> = items.into_iter().map(write).collect();
    parts.join(separator)
}

fn only_if(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

fn options(spec: &Spec) -> String {
    let time = (spec.time).map_or(String::new(), |time| format!(", time = {time}"));
    format!(
        "limit = {}, queue = {}, stack = {}{time}{}{}{}",
        spec.limit,
        spec.queue,
        spec.stack,
        only_if(spec.requests, ", requests"),
        only_if(spec.saves, ", serde"),
        only_if(spec.accepts, ", accepts"),
    )
}

fn time(spec: &Spec, ticks: Ticks) -> String {
    match spec.time {
        Some("u32" | "u64") => ticks.to_string(),
        Some("Duration") => format!("Duration::from_millis({})", ticks * 250),
        _ => format!("{:?}", f64::from(ticks) / 4.0),
    }
}

/// The context, by way of a `?` where the machine allows one.
fn risky_world(spec: &Spec) -> &'static str {
    if spec.fallible { "w.risk()?" } else { "w" }
}

fn delay(spec: &Spec, delay: Delay) -> String {
    match delay {
        Delay::Fixed(ticks) => time(spec, ticks),
        // Without a call, so that it is read at every poll.
        Delay::Number(owner) => match spec.time {
            Some("Duration") => format!("Duration::from_millis(*n{owner} as u64 * 250)"),
            _ => format!("*n{owner} as Time * {}", time(spec, 1)),
        },
        Delay::Drawn => format!("Time::from_ticks({}.draw(5))", risky_world(spec)),
    }
}

fn variant(kind: usize, payload: &str) -> String {
    if Event::has_tag(kind) {
        format!("E{kind}({payload})")
    } else {
        format!("E{kind}")
    }
}

fn states(spec: &Spec, parent: Option<StateIndex>, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let children = join(spec.children(parent), "", |index| {
        let mut items = join(items(spec, index), "", |it| {
            format!("{indent}        {it}\n")
        });
        if !spec.is_leaf(index) {
            items += &states(spec, Some(index), depth + 2);
        }
        let clock = only_if(spec.states[index].asks_for_clock, "#[fsm(clock)] ");
        let end = only_if(spec.states[index].is_final, "final ");
        format!("{indent}    {clock}{end}S{index} {{\n{items}{indent}    }},\n")
    });
    let keyword = match spec.children_are_regions(parent) {
        true => "regions",
        false => "states",
    };
    format!("{indent}{keyword} {{\n{children}{indent}}}\n")
}

/// All that stands in a state's braces but its children.
fn items(spec: &Spec, index: StateIndex) -> Vec<String> {
    let state = &spec.states[index];
    let number = (state.number).map(|default| format!("n{index}: u8 = {default},"));
    let cargo = state.cargo.map(|cargo| {
        let ty = if spec.generic { "K::Cargo" } else { "Token" };
        let default = (cargo.default).map_or(String::new(), |it| format!(" = Carried::new({it})"));
        format!(
            "{}{}: {ty}{default},",
            only_if(cargo.public, "pub "),
            cargo.name
        )
    });
    let hooks = state.hooks.iter().map(|each| hook(spec, index, each));
    let script = (state.script.as_ref()).map(|script| scripts::script(spec, index, script));
    number
        .into_iter()
        .chain(cargo)
        .chain(hooks)
        .chain(script)
        .collect()
}

fn hook(spec: &Spec, state: StateIndex, hook: &Hook) -> String {
    let kind = hook.kind;
    let keyword = format!("{kind:?}").to_lowercase();
    let (parameter, show) = match kind {
        _ if !hook.takes_argument => ("", ""),
        HookKind::Enter => ("(from)", "w.show(&from); "),
        HookKind::Exit => ("(to)", "w.show(&to); "),
        _ => ("(dt)", "w.show(&dt.ticks()); "),
    };
    let code = actions(spec, &hook.actions);
    format!("{keyword}{parameter} {{ w.log(\"{kind:?} S{state}\"); {show}{code}}}")
}

fn actions(spec: &Spec, actions: &[Action]) -> String {
    // A state's index decides whether its path is written, so that both forms are used.
    let name =
        |state: StateIndex| format!("{}S{state}", only_if(state % 3 == 0, "MachineStateId::"));
    let pause = only_if(spec.is_async, "pause().await; ").to_owned();
    pause
        + &join(actions, "", |action| match *action {
            Action::Bump(owner) => format!("w.bump(n{owner}); "),
            Action::BumpCargo(name) => format!("w.bump({name}.value_mut()); "),
            Action::LogElapsed => "w.show(&in_ticks(fsm.elapsed())); ".into(),
            Action::LogId => "w.show(&fsm.id()); ".into(),
            Action::LogIs(state) => format!("w.show(&fsm.is({})); ", name(state)),
            Action::LogSince(state) => {
                format!(
                    "w.show(&fsm.since({}).unless_largest().map(in_ticks)); ",
                    name(state)
                )
            }
            Action::MaybeFinish => "if w.flip() { fsm.finish(); } ".into(),
            Action::MaybeRaise(Event { kind, tag }) => {
                let event = variant(kind, &format!("Token::new({tag})"));
                format!("if w.flip() {{ fsm.raise({event}); }} ")
            }
            Action::MaybeFail => format!("{}; ", risky_world(spec)),
            Action::MaybeReturn => "if w.flip() { return; } ".into(),
        })
}

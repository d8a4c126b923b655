//! Writes a machine as an `fsm!` invocation, with the glue that lets the test drive it.

use crate::spec::*;

pub fn module(spec: &Spec) -> String {
    let events = join(0..spec.event_kinds, ", ", |kind| variant(kind, "Tag"));
    let rows = join(0..spec.rows.len(), "", |index| row(spec, index));
    let on_transition = spec.on_transition.as_ref().map_or(String::new(), |code| {
        let code = actions(code);
        format!("on transition(from, to) {{ w.log(\"transition\"); w.show(&(from, to)); {code}}}")
    });
    let on_unhandled = spec.on_unhandled.as_ref().map_or(String::new(), |code| {
        let code = actions(code);
        format!("on unhandled(event) {{ w.log(\"unhandled\"); w.show(event); {code}}}")
    });
    format!(
        "use crate::compiled::prelude::*;

fsm_runtime::fsm! {{
    #[fsm({options})]
    #[fsm(allow(unreachable_state), allow(unused_event), allow(never_finishes, never_fires))]
    pub machine Machine;
    context w: World;
{states}
    events {{ {events} }}
    transitions {{
{rows}    }}
    {on_transition}
    {on_unhandled}
}}

{glue}",
        options = options(spec),
        states = states(spec, None, 1),
        glue = glue(spec),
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

fn options(spec: &Spec) -> String {
    let mut options = format!(
        "limit = {}, queue = {}, stack = {}",
        spec.limit, spec.queue, spec.stack
    );
    if let Some(time) = spec.time {
        options += &format!(", time = {time}");
    }
    if spec.requests {
        options += ", requests";
    }
    if spec.saves {
        options += ", serde";
    }
    options
}

fn time(spec: &Spec, ticks: Ticks) -> String {
    match spec.time {
        Some("u32" | "u64") => ticks.to_string(),
        Some("Duration") => format!("Duration::from_millis({})", ticks * 250),
        _ => format!("{:?}", f64::from(ticks) / 4.0),
    }
}

fn variant(kind: usize, payload: &str) -> String {
    if Event::has_tag(kind) {
        format!("E{kind}({payload})")
    } else {
        format!("E{kind}")
    }
}

fn event(event: Event) -> String {
    variant(event.kind, &format!("Tag({})", event.tag))
}

fn states(spec: &Spec, parent: Option<StateIndex>, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let children = (0..spec.states.len()).filter(|&index| spec.states[index].parent == parent);
    let children = join(children, "", |index| {
        let state = &spec.states[index];
        let mut items = String::new();
        if let Some(default) = state.field {
            items += &format!("{indent}        n{index}: u8 = {default},\n");
        }
        for each in &state.hooks {
            items += &format!("{indent}        {}\n", hook(index, each));
        }
        if !spec.is_leaf(index) {
            items += &states(spec, Some(index), depth + 2);
        }
        format!("{indent}    S{index} {{\n{items}{indent}    }},\n")
    });
    format!("{indent}states {{\n{children}{indent}}}\n")
}

fn hook(state: StateIndex, hook: &Hook) -> String {
    let kind = hook.kind;
    let keyword = format!("{kind:?}").to_lowercase();
    let (parameter, show) = match kind {
        _ if !hook.takes_argument => ("", ""),
        HookKind::Enter => ("(from)", "w.show(&from); "),
        HookKind::Exit => ("(to)", "w.show(&to); "),
        _ => ("(dt)", "w.show(&dt.ticks()); "),
    };
    let code = actions(&hook.actions);
    format!("{keyword}{parameter} {{ w.log(\"{kind:?} S{state}\"); {show}{code}}}")
}

fn actions(actions: &[Action]) -> String {
    join(actions, "", |action| match *action {
        Action::Bump(owner) => format!("w.bump(n{owner}); "),
        Action::LogElapsed => "w.show(&fsm.elapsed().ticks()); ".into(),
        Action::MaybeFinish => "if w.flip() { fsm.finish(); } ".into(),
        Action::MaybeRaise(raised) => format!("if w.flip() {{ fsm.raise({}); }} ", event(raised)),
    })
}

fn row(spec: &Spec, index: usize) -> String {
    let row = &spec.rows[index];
    let priority = match row.priority {
        0 => String::new(),
        priority => format!("#[fsm(priority = {priority})] "),
    };
    let guard = row.guard.as_ref().map_or(String::new(), |guard| {
        let test = format!("w.guard({index}, {})", guard.per_cent);
        match &guard.actions[..] {
            [] => format!(" if {test}"),
            code => format!(" if {{ {}{test} }}", actions(code)),
        }
    });
    let body = match &row.body {
        Body::Defer(None) => "defer".into(),
        Body::Defer(Some(ticks)) => format!("defer({})", time(spec, *ticks)),
        Body::Run(code, choices) => {
            let binds_tag = matches!(row.trigger, Trigger::Event(EventPattern::Bind(_)));
            let show = if binds_tag { "w.show(&tag); " } else { "" };
            let (code, ending) = (actions(code), ending(choices, index));
            format!("{{ w.log(\"row {index}\"); {show}{code}{ending} }}")
        }
    };
    let (source, trigger) = (source(row), trigger(spec, &row.trigger));
    format!("        {priority}{source}{trigger}{guard} => {body},\n")
}

fn source(row: &Row) -> String {
    let field = match row.field {
        None => String::new(),
        Some(FieldPattern::Bind(owner)) => format!(" {{ n{owner} }}"),
        Some(FieldPattern::AtMost(owner, most)) => format!(" {{ n{owner}: 0..={most} }}"),
    };
    let but = |states: &[StateIndex]| match states {
        [state] => format!("!S{state}"),
        _ => format!("!({})", join(states, " | ", |state| format!("S{state}"))),
    };
    match &row.source {
        Source::Any => "_".into(),
        Source::OneOf(states) => join(states, " | ", |state| format!("S{state}{field}")),
        Source::AnyBut(states) => but(states),
        Source::Within(parent, states) => format!("S{parent}{field} & {}", but(states)),
    }
}

fn trigger(spec: &Spec, trigger: &Trigger) -> String {
    match trigger {
        Trigger::None => String::new(),
        Trigger::Done => " done".into(),
        Trigger::After(Delay::Fixed(ticks)) => format!(" after {}", time(spec, *ticks)),
        Trigger::After(Delay::Field(owner)) => {
            format!(" after Time::from_ticks(u32::from(*n{owner}))")
        }
        Trigger::Event(EventPattern::Any) => " + _".into(),
        Trigger::Event(EventPattern::OneOf(kinds)) => {
            format!(" + {}", join(kinds, " | ", |kind| format!("E{kind}")))
        }
        Trigger::Event(EventPattern::Bind(kind)) => format!(" + E{kind}(tag)"),
        Trigger::Event(EventPattern::Exactly(wanted)) => format!(" + {}", event(*wanted)),
    }
}

/// The row's index picks the syntax, so that every kind of tail position is used.
fn ending(choices: &[Option<Target>], row: usize) -> String {
    let choices: Vec<_> = (choices.iter())
        .map(|choice| choice.map_or(String::new(), target))
        .collect();
    match &choices[..] {
        [only] => only.clone(),
        [first, second] if row % 2 == 1 => {
            format!("if w.pick(2) == 0 {{ return {first}; }} {second}")
        }
        [first, second] => format!("if w.pick(2) == 0 {{ {first} }} else {{ {second} }}"),
        [first, second, third] => {
            format!(
                "match w.pick(3) {{ 0 => {{ {first} }} 1 => {{ {second} }} _ => {{ {third} }} }}"
            )
        }
        _ => unreachable!("a body has one to three endings"),
    }
}

fn target(target: Target) -> String {
    match target {
        Target::Go(to) => place(to),
        Target::Push(to) => format!("push({})", place(to)),
        Target::Reset(to) => format!("reset({})", place(to)),
        Target::Pop => "pop".into(),
    }
}

fn place(Place { state, entry }: Place) -> String {
    match entry {
        Entry::Defaults => format!("S{state}"),
        Entry::WithField(value) => format!("S{state} {{ n{state}: {value} }}"),
        Entry::History => format!("history(S{state})"),
        Entry::DeepHistory => format!("deep_history(S{state})"),
    }
}

fn glue(spec: &Spec) -> String {
    let leaves = join(spec.leaves(), ", ", |leaf| match spec.states[leaf].field {
        Some(_) => format!("{leaf} => S{leaf} {{ n{leaf} }}"),
        None => format!("{leaf} => S{leaf}"),
    });
    let events = join(0..spec.event_kinds, ", ", |kind| {
        format!("{kind} => {}", variant(kind, "Tag"))
    });
    let optional = [
        (spec.requests, "request"),
        (spec.has_elapsed(), "elapsed"),
        (spec.pushes(), "suspended"),
        (spec.saves, "saves"),
    ];
    let methods = join(optional.iter().filter(|(has, _)| *has), " ", |(_, name)| {
        name.to_string()
    });
    let time = spec.time.unwrap_or("f32");
    format!("type Time = {time};\n\nimpl_compiled!([{leaves}] [{events}] {methods});\n")
}

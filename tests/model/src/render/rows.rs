//! Writes a row.

use super::{actions, delay, join, only_if, variant};
use crate::spec::*;

pub fn row(spec: &Spec, index: usize) -> String {
    let row = &spec.rows[index];
    let priority = match row.priority {
        0 => String::new(),
        priority => format!("#[fsm(priority = {priority})] "),
    };
    let cfg = row.cfg.map_or("", |holds| {
        if holds {
            "#[cfg(all())] "
        } else {
            "#[cfg(any())] "
        }
    });
    let source = join(&row.source, " | ", alternative);
    let guard = (row.guard.as_ref()).map_or(String::new(), |it| guard(spec, index, it));
    let head = match &row.trigger {
        Trigger::None => guard,
        Trigger::Failed(None) => format!(" failed{guard}"),
        Trigger::Failed(Some(before)) => format!(" failed(Failure(..{before})){guard}"),
        Trigger::Done => format!(" done{guard}"),
        Trigger::After(length) => format!(" after {}{guard}", delay(spec, *length)),
        Trigger::AfterOnce(length) => format!(" after once {}{guard}", delay(spec, *length)),
        Trigger::For(length) => format!("{guard} for {}", delay(spec, *length)),
        Trigger::Event(pattern) => format!(" + {}{guard}", event_pattern(pattern)),
    };
    format!(
        "        {cfg}{priority}{source}{head} => {},\n",
        body(spec, index)
    )
}

fn alternative(alternative: &Alternative) -> String {
    let conditions = alternative.conditions.iter().map(|it| match it {
        Condition::Is(pattern) => state_pattern(pattern),
        Condition::Not(patterns) => match &patterns[..] {
            [only] => format!("!{}", state_pattern(only)),
            _ => format!("!({})", join(patterns, " | ", state_pattern)),
        },
    });
    let parts: Vec<_> = (alternative.own.iter().map(state_pattern).chain(conditions)).collect();
    if parts.is_empty() {
        "_".into()
    } else {
        parts.join(" & ")
    }
}

fn state_pattern(&StatePattern { state, field }: &StatePattern) -> String {
    match field {
        None => format!("S{state}"),
        Some(FieldPattern::Bind(owner)) => format!("S{state} {{ n{owner} }}"),
        Some(FieldPattern::AtMost(owner, most)) => format!("S{state} {{ n{owner}: 0..={most} }}"),
        Some(FieldPattern::BindCargo(name)) => format!("S{state} {{ {name} }}"),
    }
}

fn event_pattern(pattern: &EventPattern) -> String {
    match pattern {
        EventPattern::Any => "_".into(),
        EventPattern::Whole => "taken @ _".into(),
        EventPattern::OneOf(kinds) => join(kinds, " | ", |kind| format!("E{kind}")),
        EventPattern::Bind(kind) => format!("E{kind}(taken)"),
        EventPattern::Exactly(Event { kind, tag }) => {
            variant(*kind, &format!("Token {{ value: {tag}, .. }}"))
        }
    }
}

fn guard(spec: &Spec, index: usize, guard: &Guard) -> String {
    if let Some(state) = guard.unless_in {
        return format!(" if !fsm.is(S{state})");
    }
    let per_cent = guard.per_cent;
    let test = match (guard.quiet, spec.rows[index].source[0].bound_cargo()) {
        (false, _) => format!("w.guard({index}, {per_cent})"),
        (true, None) => format!("w.quiet_guard({index}, {per_cent}, 0)"),
        (true, Some(name)) => format!("w.quiet_guard({index}, {per_cent}, {name}.value())"),
    };
    match &guard.actions[..] {
        [] => format!(" if {test}"),
        code => format!(" if {{ {}{test} }}", actions(spec, code)),
    }
}

fn body(spec: &Spec, index: usize) -> String {
    let row = &spec.rows[index];
    match &row.body {
        Body::Defer(Deferral { lifetime }) => {
            lifetime.map_or("defer".into(), |it| format!("defer({})", delay(spec, it)))
        }
        Body::Bare(ending) => ending.as_ref().map_or("{}".into(), |it| target(spec, it)),
        Body::Run(code, choices) => {
            let binds = matches!(
                row.trigger,
                Trigger::Event(EventPattern::Bind(_) | EventPattern::Whole)
            );
            let show = only_if(binds, "w.show(&taken); ");
            let (code, ending) = (actions(spec, code), ending(spec, choices, index));
            format!("{{ w.log(\"row {index}\"); {show}{code}{ending} }}")
        }
    }
}

/// The row's index picks the syntax, so that every kind of tail position is used.
fn ending(spec: &Spec, choices: &[Option<Target>], row: usize) -> String {
    let choices: Vec<_> = (choices.iter())
        .map(|choice| choice.as_ref().map_or(String::new(), |it| target(spec, it)))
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

fn target(spec: &Spec, target: &Target) -> String {
    let places = match target.places() {
        [only] => place(spec, only),
        several => format!("({})", join(several, ", ", |it| place(spec, it))),
    };
    match target {
        Target::Go(_) => places,
        Target::Push(_) => format!("push({places})"),
        Target::Reset(_) => format!("reset({places})"),
        Target::Pop => "pop".into(),
    }
}

fn place(spec: &Spec, &Place { state, entry }: &Place) -> String {
    let (number, cargo) = match entry {
        Entry::History => return format!("history(S{state})"),
        Entry::DeepHistory => return format!("deep_history(S{state})"),
        Entry::Fields { number, cargo } => (number, cargo),
    };
    let number = number.map(|value| format!("n{state}: {value}"));
    let cargo =
        cargo
            .zip(spec.states[state].cargo)
            .map(|(value, Cargo { name, .. })| match value {
                CargoValue::New(value) => format!("{name}: Carried::new({value})"),
                CargoValue::Move(moved) if moved == name => format!("move {name}"),
                CargoValue::Move(moved) => format!("{name}: move {moved}"),
            });
    match &Vec::from_iter(number.into_iter().chain(cargo))[..] {
        [] => format!("S{state}"),
        fields => format!("S{state} {{ {} }}", fields.join(", ")),
    }
}

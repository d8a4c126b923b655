//! A machine as Rust.

use crate::spec::{Event, Field, Leaf, Machine, SAVED, Step};

fn each<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

fn only_if(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

pub fn module(name: &str, machine: &Machine, functions: &str) -> String {
    let reload = only_if(machine.reloads_as_rest, "#[fsm(reload_as = Rest)]");
    let leaves = each(&machine.leaves, leaf);
    let events = each(&machine.events, |it| {
        event(it, |id| format!("a{id}: u32,")) + ","
    });
    let timers = each(&machine.leaves, |leaf| {
        let state = leaf_name(leaf);
        each(&leaf.rows, |row| {
            format!(
                "{state} after {} => log.push(\"r{}\".into()),\n",
                row.time, row.word
            )
        })
    });
    let takers = each(&machine.events, |it| {
        let pattern = event(it, |id| format!("a{id},"));
        let checks = each(&it.fields, |id| format!("assert_eq!(a{id}, {id});"));
        format!(
            "Rest + {pattern} => {{ {checks} log.push(\"e{}\".into()); }},\n",
            it.id
        )
    });
    format!(
        "mod {name} {{
            fsm_runtime::fsm! {{
                #[fsm(serde, time = u32, requests, allow(dead_end))]
                machine Subject;
                context log: Vec<String>;
                states {{ {reload} Top {{ states {{ {leaves} }} }}, Rest }}
                events {{ {events} Leave }}
                transitions {{ {timers} Top + Leave => Rest, Top + _ => defer, {takers} }}
            }}
            {functions}
        }}\n"
    )
}

fn event(event: &Event, field: fn(&u32) -> String) -> String {
    match each(&event.fields, field).as_str() {
        "" => format!("Event{}", event.id),
        fields => format!("Event{} {{ {fields} }}", event.id),
    }
}

fn leaf_name(leaf: &Leaf) -> String {
    format!(
        "{}{}",
        if leaf.is_renamed { "Renamed" } else { "Leaf" },
        leaf.id
    )
}

fn field_name(field: &Field) -> String {
    format!("{}field{}", only_if(field.is_renamed, "renamed_"), field.id)
}

fn leaf(leaf: &Leaf) -> String {
    let (name, id) = (leaf_name(leaf), leaf.id);
    let attributes = [
        only_if(leaf.is_renamed, &format!("#[serde(alias = \"Leaf{id}\")]")),
        only_if(
            leaf.reloads_as_itself,
            &format!("#[fsm(reload_as = {name})]"),
        ),
    ]
    .concat();
    let fields = each(&leaf.fields, |field| {
        let (name, id) = (field_name(field), field.id);
        let alias = format!("#[serde(alias = \"field{id}\")]");
        format!("{} {name}: u32 = {id},", only_if(field.is_renamed, &alias))
    });
    let shown = each(&leaf.fields, |field| {
        format!(
            "log.push(format!(\"f{}={{}}\", {}));",
            field.id,
            field_name(field)
        )
    });
    let script = each(&leaf.script, |step| match step {
        Step::Say(id) => format!("log.push(\"s{id}\".into());"),
        Step::Wait { label, length } => {
            format!("{} wait {length};", each(label, |id| format!("'w{id}:")))
        }
        Step::For { id, rounds } => format!("for _round{id} in 0..{rounds} {{"),
        Step::EndFor => "}".to_owned(),
    });
    let children = format!("states {{ First{id}, Second{id} }}");
    let children = only_if(leaf.has_children, &children);
    format!(
        "{attributes} {name} {{
            {fields} enter {{ log.push(\"enter\".into()); }} exit {{ {shown} }} script {{ {script} }} {children}
        }},\n"
    )
}

/// The function that plays the first release, and saves it.
pub fn saver(machine: &Machine) -> String {
    let states = each(&machine.leaves, |leaf| {
        let fields = each(&leaf.fields, |it| {
            format!("field{}: {},", it.id, it.id + SAVED)
        });
        format!("SubjectState::{} {{ {fields} }},", leaf_name(leaf))
    });
    let events = each(&machine.events, |it| {
        format!("SubjectEvent::{},", event(it, |id| format!("a{id}: {id},")))
    });
    format!("saver!([{states}], [{events}]);")
}

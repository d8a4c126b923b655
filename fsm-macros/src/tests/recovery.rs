//! What an editor needs from the expansion of a half-typed machine.
//!
//! rust-analyzer expands the machine as it is, and again with a marker typed at the
//! cursor. It completes if the marker reaches the output and all before it is the same in both.

use super::{errors_in, expand};

const MARKER: &str = "raCompletionMarker";

/// The expansion just before the marker, for a machine with `$` at the cursor.
fn text_before_cursor(hook: &str, rows: &str) -> String {
    before_cursor(&format!(
        "context body: Body;
        states {{ Idle {{ hp: u32 = 1, enter {{ {hook} }} }}, Combat {{ states {{ Chase {{ target: u32 = 0 }} }} }} }}
        events {{ Hit(u32), Noise }}
        transitions {{ Idle + Noise if body.hears() => Combat, {rows} }}"
    ))
}

/// The same, for a machine with regions.
fn in_regions(script: &str, row: &str) -> String {
    before_cursor(&format!(
        "machine Soldier<T>; context body: Body<T>; error Fault;
        regions {{
            Legs {{ states {{ Standing {{ pace: u32 = 0, script {{ {script} }} }}, Running {{ pace: u32 = 0 }} }} }},
            Arms {{ states {{ Lowered, Aiming {{ aim: u32 = 0 }} }} }},
        }}
        events {{ Roll, Aim }}
        transitions {{ Standing + Aim => Running, {row} }}"
    ))
}

fn before_cursor(machine: &str) -> String {
    let text = |marker| {
        let tokens = expand(machine.replace('$', marker).parse().unwrap());
        tokens.to_string().split_whitespace().collect::<String>()
    };
    let (real, marked) = (text(""), text(MARKER));
    let before = &marked[..marked.find(MARKER).expect("the marker reaches the output")];
    assert!(
        real.starts_with(before),
        "the expansions differ before the cursor in: {machine}"
    );
    before.to_owned()
}

#[test]
fn unfinished_rust_reaches_the_output() {
    for mistake in ["", "Chse + Hit(_) -> Idel, Idle +, "] {
        for (hook, row) in [
            ("body.$", ""),
            ("let x = body.$; x.run();", ""),
            ("body.$ \n other();", ""),
            ("", "Idle if body.$ => Chase,"),
            ("", "Idle + Hit(n) if n > 1 && body.$ => Chase,"),
            ("", "Idle after body.$ => Chase,"),
            ("", "Idle after body.$ if true => Chase,"),
            ("", "Idle after body.$"),
            ("", "Idle if body.$"),
            ("", "Idle if body.$ \n Chase + Noise => Idle,"),
            ("", "Idle after 1.0 => body.$ \n Chase + Noise => Idle,"),
            ("", "Idle + Hit(n) => body.$,"),
            ("", "Idle + Hit(n) => { body.$; Chase }"),
            ("", "Idle + Hit(n) => if body.$ { Chase } else { Idle },"),
            ("", "Idle + Hit(n) => Chase { target: body.$ },"),
            ("", "Idle + Hit(n) => defer(body.$),"),
        ] {
            let before = text_before_cursor(hook, &format!("{mistake}{row}"));
            assert!(before.ends_with("body."), "{hook}{row}");
        }
    }
}

#[test]
fn unfinished_rust_in_scripts_and_timers_reaches_the_output() {
    for script in [
        "body.$",
        "wait; body.$",
        "wait; body.$ \n wait 1.0;",
        "wait body.$",
        "wait body.$; wait;",
        "wait until body.$",
        "wait; if body.$ { wait; }",
        "for i in 0..body.$ { wait; }",
        "loop { wait; body.$ }",
        "while body.$ { wait; }",
        "match body.$ { _ => wait, }",
        "let x = 1; wait; x; body.$",
        "for x in &body.$ { wait; }",
        "run pace with &mut body.$",
        "for x in &list { wait + Roll; body.$ }",
        "let x = f(); m!(pace); if x.ok() { wait; } body.$",
    ] {
        assert!(in_regions(script, "").ends_with("body."), "{script}");
    }
    for row in [
        "Standing & Aiming + Roll if body.$ => Running,",
        "Standing after once body.$ => Running,",
        "Standing after once body.$",
        "Standing if body.$ for 1.0 => Running,",
        "Standing if true for body.$ => Running,",
        "Standing if true for body.$",
        "Standing + Roll => defer(body.$),",
        "Standing + Roll => (Running, Aiming { aim: body.$ }),",
    ] {
        assert!(in_regions("wait;", row).ends_with("body."), "{row}");
    }
}

#[test]
fn the_unfinished_field_of_a_run_reaches_the_output() {
    assert!(in_regions("wait; run pa$;", "").ends_with("pa"));
}

#[test]
fn an_unfinished_event_in_a_wait_becomes_a_path() {
    for script in ["wait + @", "wait + @; wait;", "wait + Roll | @;"] {
        for typed in ["", "R", "Ro"] {
            let script = script.replace('@', &format!("{typed}$"));
            let before = in_regions(&script, "");
            assert!(before.ends_with(&format!("Event::{typed}")), "{script}");
        }
    }
}

#[test]
fn unfinished_states_in_conditions_tuples_and_calls_become_paths() {
    for row in [
        "Standing & @ + Roll => Running,",
        "Standing & @",
        "Standing & !@ => Running,",
        "Standing | @",
        "Standing + Roll => (Running, @),",
        "Standing if fsm.is(@) => Running,",
        "Standing if fsm.since(@) > 1.0 => Running,",
    ] {
        for typed in ["", "A", "Ai"] {
            let row = row.replace('@', &format!("{typed}$"));
            assert!(
                in_regions("wait;", &row).ends_with(&format!("StateId::{typed}")),
                "{row}"
            );
        }
    }
}

#[test]
fn fsm_has_a_value_before_any_call_is_written() {
    assert!(text_before_cursor("fsm.$", "").ends_with("Fsm((),(),(),());fsm."));
    assert!(text_before_cursor("", "Idle if fsm.$ => Chase,").ends_with("Fsm((),(),(),())."));
}

#[test]
fn unfinished_names_become_paths_to_variants() {
    for (row, path) in [
        ("Ch$ + Noise => Idle,", "StateId::Ch"),
        ("Ch$", "StateId::Ch"),
        ("!Ch$ + Noise => Idle,", "StateId::Ch"),
        ("Chase + No$ => Idle,", "Event::No"),
        ("Chase + No$", "Event::No"),
        ("Chase + $", "Event::"),
        ("Chase + Noise => Id$,", "StateId::Id"),
        ("Chase + Noise => $,", "StateId::"),
        ("Chase + Noise => fsm.raise(No$),", "Event::No"),
        ("Chase + Noise => push(Id$),", "StateId::Id"),
        ("Chase + Noise => { bo$ }", "useStateId::*;bo"),
    ] {
        assert!(text_before_cursor("", row).ends_with(path), "{row}");
    }
}

#[test]
fn a_machine_with_mistakes_still_expands_to_rust() {
    let files = std::fs::read_dir(super::in_tests("ui/errors")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    // Only the feature brings in the checks of serde's attributes.
    let machines: Vec<_> = files.flat_map(|path| super::machines_in(&path)).collect();
    assert!(machines.len() > 10);
    for machine in machines {
        let expansion = expand(machine.clone());
        assert_ne!(errors_in(&expansion), [""; 0], "{machine}");
        assert!(syn::parse2::<syn::File>(expansion).is_ok(), "{machine}");
    }
}

#[test]
fn saves_without_the_feature_leave_no_attribute_for_the_compiler_to_refuse() {
    let machine = quote::quote! {
        fsm_runtime
        #[fsm(serde)]
        machine Lamp;
        states { #[serde(alias = "Dark")] Off { #[serde(skip)] heat: u8 = 0 } }
        transitions {}
    };
    let expansion = crate::compile(
        machine,
        crate::Features {
            serde: false,
            inspect: false,
            explore: false,
        },
    );
    let errors = errors_in(&expansion);
    assert_eq!(errors.len(), 1);
    assert!(errors[0].starts_with("saves need the runtime's `serde` feature"));
    assert!(!expansion.to_string().contains("[serde"));
}

#[test]
fn a_section_is_known_however_many_mistakes_come_before_it() {
    let states: String = (0..150).map(|number| format!("S{number} ")).collect();
    let machine = format!("states {{ {states} }} events {{ Go }} transitions {{ S0 + Go => S1 }}");
    let mut errors = errors_in(&expand(machine.parse().unwrap()));
    assert_eq!(errors.len(), 149);
    errors.retain(|error| !error.starts_with("missing comma after this state"));
    assert_eq!(errors, [""; 0]);
}

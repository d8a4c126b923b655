//! Random machines, compiled by `fsm!`, must do exactly what a plain interpreter says.
//!
//! The build script turns each seed into a machine (`generate`, `render`). The test makes the
//! same random calls on that machine and on `interpreter`, which shares no code with the macro
//! or the runtime, and compares every guard, body and hook that runs and every answer.
//! Before each call the machine is also saved and loaded, which must change nothing.
//!
//! To try other machines: `FSM_MODEL_SEEDS=100..300 cargo test -p fsm-model`.
#![cfg(test)]

mod call;
mod compiled;
mod generate;
mod interpreter;
mod runs;
mod spec;
mod world;

// Random code binds names that it doesn't use, and has no style.
#[allow(unused_variables, unused_braces, clippy::all)]
mod machines {
    use crate::runs::Case;

    include!(concat!(env!("OUT_DIR"), "/machines.rs"));
}

#[test]
fn random_machines_agree_with_the_interpreter() {
    let mut reached = interpreter::Reached::new();
    for case in machines::CASES {
        case.compare(&mut reached);
    }

    println!("{reached:#?}");
    let missed: Vec<_> = (interpreter::Rule::ALL.iter())
        .filter(|rule| !reached.contains_key(rule))
        .collect();
    assert!(missed.is_empty(), "no run reached {missed:?}");
}

#[test]
fn random_machines_stay_usable_after_panics() {
    let panics: usize = machines::CASES.iter().map(runs::Case::sabotage).sum();
    assert!(
        panics > machines::CASES.len(),
        "only {panics} calls panicked"
    );
}

//! Random machines, compiled by `fsm!`, must do exactly what a plain interpreter says.
//!
//! The build script turns each seed into a machine (`generate`, `render`). The test makes the
//! same random calls on that machine and on `interpreter`, which shares no code with the macro
//! or the runtime. It compares every guard, body, hook and script that runs, every answer, and
//! the number of values that are alive. Before each call the machine is also cloned, saved and
//! loaded, which must change nothing.
//!
//! Every other seed also gives a machine that time alone drives. Those are played with their time cut in
//! many ways, which must change nothing either (`cuts`). Those with `on` hooks for every state also go back
//! to their past selves with `sync`.
//!
//! To try other machines: `FSM_MODEL_SEEDS=100..300 cargo test -p fsm-model`.
#![cfg(test)]

mod awaiting;
mod call;
mod compiled;
mod cuts;
mod generate;
mod interpreter;
mod runs;
mod sabotage;
// Some of it is only for the renderer.
#[allow(dead_code)]
mod spec;
mod syncs;
mod token;
mod world;

use std::panic::{AssertUnwindSafe, catch_unwind};

use runs::Case;

#[allow(unused_macros, reason = "only scripts that can fail use it")]
macro_rules! unseen {
    ($result:expr) => {
        $result?
    };
}

// Random code binds names that it doesn't use, jumps over statements, and has no style.
#[allow(
    unused_variables,
    unused_braces,
    unused_labels,
    unreachable_code,
    clippy::all
)]
mod machines {
    use crate::runs::Case;

    include!(concat!(env!("OUT_DIR"), "/machines.rs"));
}

/// Goes on after a machine has failed, as the smallest of several is the one to study.
fn check_each_machine(mut check: impl FnMut(&Case)) {
    let failed: Vec<_> = (machines::CASES.iter())
        .filter(|case| catch_unwind(AssertUnwindSafe(|| check(case))).is_err())
        .map(|case| case.seed)
        .collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
fn random_machines_agree_with_the_interpreter() {
    let mut reached = interpreter::Reached::new();
    check_each_machine(|case| case.compare(&mut reached));

    println!("{reached:?}");
    let missed: Vec<_> = (interpreter::Rule::ALL.iter())
        .filter(|rule| !reached.contains_key(rule))
        .collect();
    let has_usual_seeds = option_env!("FSM_MODEL_SEEDS").is_none();
    assert!(
        missed.is_empty() || !has_usual_seeds,
        "no run reached {missed:?}"
    );
}

#[test]
fn random_machines_stay_usable_and_leak_nothing_after_panics() {
    let mut panics = 0;
    check_each_machine(|case| panics += case.sabotage());
    assert!(
        panics > machines::CASES.len(),
        "only {panics} calls panicked"
    );
}

#[test]
fn what_time_alone_causes_is_the_same_however_it_is_cut() {
    let mut entries = 0;
    check_each_machine(|case| entries += case.cut());
    assert!(
        entries > 1_500 * machines::CASES.len(),
        "the traces had only {entries} entries"
    );
}

#[test]
fn sync_leaves_the_hooks_told_what_the_other_machines_were() {
    let mut hooks = 0;
    check_each_machine(|case| hooks += case.sync());
    assert!(hooks > 10 * machines::CASES.len(), "only {hooks} hooks ran");
}

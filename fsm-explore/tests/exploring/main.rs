//! The explorer, as a user meets it.

mod brute_force;
mod clocks;
mod limits;
mod machines;
mod reports;

use fsm_explore::Found;

#[track_caller]
fn assert_proven(found: &Found) {
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
}

#[track_caller]
fn assert_fails(found: &Found, moves: usize, words: &str) {
    assert_eq!(found.moves(), Some(moves), "{found}");
    assert_says(found, words);
}

#[track_caller]
fn assert_says(found: &Found, words: &str) {
    assert!(
        found.to_string().contains(words),
        "no {words:?} in:\n{found}"
    );
}

/// The names in the report's `.replay(..)`.
fn replay_of(found: &Found) -> Vec<String> {
    let text = found.to_string();
    let list = text
        .lines()
        .find_map(|line| line.trim().strip_prefix(".replay("));
    let parts = list.expect("a replay").split('"');
    parts.skip(1).step_by(2).map(str::to_owned).collect()
}

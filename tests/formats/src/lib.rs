//! A machine round-trips wherever a derived struct does, and released saves load in every format.
//!
//! Run these with `cargo test -p fsm-formats`.
#![cfg(test)]

mod features;
mod fixtures;
mod format;
#[path = "../../behaviour/saves/hero.rs"]
mod hero;
#[path = "../../behaviour/saves/knight.rs"]
mod knight;
mod like_a_struct;
mod machines;
mod patches;
#[path = "../../behaviour/saves/ranger.rs"]
mod ranger;
mod round_trips;
mod sizes;
#[allow(dead_code, reason = "the behaviour tests use the rest")]
#[path = "../../behaviour/trace.rs"]
mod trace;
mod wrappers;

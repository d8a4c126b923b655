//! The part of the inspector that runs inside a game.
//!
//! A game's threads append frames to their outboxes. A thread of ours empties those into the
//! recording and into a bounded queue, from which another fills the store that the server reads.
//! So nothing that a game's thread waits for ever waits for a browser, but for a breakpoint.

pub mod control;
pub mod halts;
pub mod native;
pub mod outbox;
pub mod pace;
mod recorder;
mod sinks;
pub mod steps;
pub mod switches;
pub mod threads;

use std::io::Write;

/// Tells the user something. Unlike `eprintln!`, it can't panic, and a test harness doesn't hide it.
fn say(message: std::fmt::Arguments<'_>) {
    let _ = std::io::stderr().write_all(format!("fsm-inspect: {message}\n").as_bytes());
}

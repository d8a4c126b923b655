//! What a machine does: dispatch, polls, hooks, scripts and transitions.

pub mod accepts;
pub mod arms;
mod blame;
pub mod body;
pub mod code;
pub mod dispatch;
mod event_patterns;
pub mod failures;
pub mod finishing;
pub mod hooks;
pub mod listeners;
pub mod moments;
pub mod moving;
pub mod patterns;
pub mod poll;
pub mod rules;
pub mod runs;
pub mod script;
mod script_checks;
pub mod sync;
pub mod timers;

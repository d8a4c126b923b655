//! Real machines under the inspector. It has one state for a whole process, so each game here runs
//! in a process of its own.

mod awaiting;
mod command;
mod control;
mod crates;
mod crowd;
mod log;
mod recordings;
mod runs;
mod server;
mod support;
mod unchanged;
mod why;

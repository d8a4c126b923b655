//! `#[fsm(serde)]`.

mod attributes;
mod changed_machines;
mod damaged;
mod fixtures;
mod formats;
mod hero;
mod mutated;
mod round_trips;

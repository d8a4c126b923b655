//! `#[fsm(serde)]`.

mod attributes;
mod changed_machines;
mod changed_rows;
mod damaged;
mod fixtures;
mod formats;
mod hero;
mod mutated;
mod round_trips;

//! `#[fsm(serde)]`.

mod attributes;
mod changed_machines;
mod changed_rows;
mod damaged;
mod data;
mod fixtures;
mod formats;
mod hero;
mod knight;
mod mutated;
mod ranger;
mod regions;
mod round_trips;
mod scripts;

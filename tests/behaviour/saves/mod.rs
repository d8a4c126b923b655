//! `#[fsm(serde)]`.

mod formats;
mod hero;
mod round_trips;

//! The machines of `tests/surroundings`, in this package's edition.
#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    clippy::pedantic
)]

extern crate fsm_runtime as machines;

#[path = "surroundings/src/cases/mod.rs"]
pub mod cases;

//! Runs the Rust examples of the READMEs, the manual and `docs` as doctests. They run in this package
//! because it has the crates that they use.

#![cfg(doctest)]

#[path = "../fsm-runtime/src/manual.rs"]
mod manual;

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../fsm-runtime/README.md")]
struct RuntimeReadme;

#[doc = include_str!("expansion.md")]
struct Expansion;

#[doc = include_str!("performance.md")]
struct Performance;

#[doc = include_str!("save-format.md")]
struct SaveFormat;

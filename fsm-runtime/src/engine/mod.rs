//! The update loop, and the parts that a generated machine is built from.

pub mod chart;
pub mod deferred;
pub mod fallible;
pub mod handle;
pub mod hints;
pub mod list;
pub mod marks;
pub mod next;
pub mod parameter_names;
pub mod poll;
pub mod regions;
pub mod request;
pub mod rules;
pub mod run;
pub mod script;
pub mod stack;
pub mod time;
pub mod tree;
pub mod turn;

/// Runs a piece of a very long function. Only as an argument can a closure have `#[inline]`.
#[inline(always)]
pub fn apart<T>(piece: impl FnOnce() -> T) -> T {
    piece()
}

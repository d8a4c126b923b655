//! The update loop, and the parts that a generated machine is built from.

pub mod call;
pub mod chart;
pub mod clock;
pub mod deferred;
pub mod expiry;
pub mod fallible;
pub mod handle;
pub mod hints;
pub mod list;
pub mod locals;
pub mod marks;
pub mod moment;
pub mod next;
pub mod parameter_names;

pub mod poll;
pub mod regions;
pub mod request;
pub mod rules;
pub mod script;

pub mod stack;
pub mod sync;
pub mod targets;

pub mod time;
pub mod timers;
pub mod tree;
pub mod turn;
pub mod witness;

/// Runs a piece of a very long function. Only as an argument can a closure have `#[inline]`.
#[inline(always)]
pub fn apart<T>(piece: impl FnOnce() -> T) -> T {
    piece()
}

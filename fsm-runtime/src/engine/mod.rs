//! The update loop, and the parts that a generated machine is built from.

pub mod call;
pub mod chart;
pub mod deferred;
pub mod expiry;
pub mod fallible;
pub mod handle;
pub mod hints;
pub mod list;
pub mod locals;
pub mod marks;
pub mod next;
pub mod parameter_names;
mod places;
pub mod poll;
pub mod regions;
pub mod request;
pub mod rules;
pub mod script;
pub mod send;
pub mod stack;
pub mod targets;
pub mod tick;
pub mod time;
pub mod tree;
pub mod turn;

/// The ways into the loop.
pub mod run {
    pub use super::call::{apply, settle, start};
    pub use super::send::send;
    pub use super::tick::tick;
}

/// Runs a piece of a very long function. Only as an argument can a closure have `#[inline]`.
#[inline(always)]
pub fn apart<T>(piece: impl FnOnce() -> T) -> T {
    piece()
}

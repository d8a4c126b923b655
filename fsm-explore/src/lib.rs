//! Plays every way that an `fsm!` machine can go, and finds the shortest play that breaks a rule.
//!
//! Start at [`Explorer`]. The page `exploring` of the manual, in `fsm-runtime`, has the whole story.

mod call;
mod explorer;
mod found;
mod graph;
mod heard;
mod merges;
mod panics;
mod player;
mod random;
mod search;

pub use call::{Answer, Call};
pub use explorer::Explorer;
pub use found::Found;

#[cfg(doctest)]
#[doc = include_str!("../../fsm-runtime/manual/exploring.md")]
struct Manual;

//! The code in `paced/`, for machines that aren't `async`.

use fsm_macros::blocking as paced;

#[path = "paced/call.rs"]
pub mod call;
#[path = "paced/drive.rs"]
pub mod drive;
#[cfg_attr(not(feature = "inspect"), path = "paced/entry.rs")]
#[cfg_attr(feature = "inspect", path = "paced/inspected_entry.rs")]
pub mod entry;
#[path = "paced/methods.rs"]
pub mod methods;
#[path = "paced/nested.rs"]
pub mod nested;
#[path = "paced/rules.rs"]
pub mod rules;
#[path = "paced/step.rs"]
pub mod step;
#[path = "paced/sync.rs"]
pub mod sync;

/// A blocking call has its thread's notes to itself.
#[cfg(feature = "inspect")]
use core::convert::identity as with_own_notes;

/// Runs a piece of a very long function. Only as an argument can a closure have `#[inline]`.
#[inline(always)]
pub fn apart<T>(piece: impl FnOnce() -> T) -> T {
    piece()
}

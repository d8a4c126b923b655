//! The code in `paced/`, for machines that are `async`.

use fsm_macros::awaiting as paced;

#[path = "paced/call.rs"]
pub mod call;
#[path = "paced/drive.rs"]
pub mod drive;
#[cfg_attr(not(feature = "inspect"), path = "paced/entry.rs")]
#[cfg_attr(feature = "inspect", path = "paced/inspected_entry.rs")]
pub mod entry;
#[path = "paced/rules.rs"]
pub mod rules;
#[path = "paced/sync.rs"]
pub mod sync;

#[cfg(feature = "inspect")]
use fsm_inspect::probe::with_own_notes;

/// Gives an `async` block its type, so that a `?` in it knows what to convert to.
#[inline(always)]
pub fn typed<T, F: Future<Output = T>>(piece: F) -> F {
    piece
}

//! What `fsm-runtime` and generated code call. It may change in any release.
//!
//! A [`Call`] is open while a machine's method runs, and the functions here add notes to the
//! innermost open call of the thread. They run none of the user's code but `Debug`.

mod call;
pub mod declared;
mod snapshot;
mod tag;
mod task;

pub use crate::format::frame::Cause;
pub use crate::format::note::{Incident, Origin, Queue, Verdict};
pub use crate::live::control::Order;
pub use crate::live::switches::may_be_on;
pub use call::{
    BeforeSync, Call, branch, event, expired, heard, incident, label, moment, moved, next_order,
    not_due, poll, running, script, verdict,
};
pub use snapshot::Snapshot;
pub use tag::Tag;
pub use task::with_own_notes;

/// A machine that can be inspected.
pub trait Probed {
    /// Its states and rows.
    fn declared() -> &'static declared::Machine;

    /// Lends its identity. A machine that can't be given a field for that is known by its address.
    fn with_tag<T>(&mut self, work: impl FnOnce(&mut Tag) -> T) -> T {
        tag::by_address(Self::declared(), std::ptr::from_mut(self).addr(), work)
    }

    /// Gives each active leaf to `each`.
    fn leaves(&self, each: impl FnMut(u16));

    /// Reports its clocks and scripts.
    fn times(&self, _snapshot: &mut Snapshot<'_>) {}

    /// Reports its fields, stack and queues. Formatting is slow, so this is asked less often.
    fn texts(&self, _snapshot: &mut Snapshot<'_>) {}
}

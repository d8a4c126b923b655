//! What the update loop needs from a generated machine.

use super::chart::Chart;
use super::deferred::Ticket;
use super::next::Moved;
use super::poll::{Poll, Polled};
use super::time::Dt;
use crate::Outcome;
#[cfg(feature = "inspect")]
use crate::inspect::generated::Inspected;

/// Without the inspector, nothing more is asked of a machine.
#[cfg(not(feature = "inspect"))]
pub trait Inspected<E> {}
#[cfg(not(feature = "inspect"))]
impl<M, E> Inspected<E> for M {}

/// A machine with the context `C` and the events `E`.
///
/// These two are parameters, not associated types, so that they may borrow and
/// may be more private than the machine. A default body stands for a feature
/// that the machine doesn't use. The constants spare an unoptimised build the calls to those.
pub trait Rules<C: ?Sized, E>: Chart + Inspected<E> {
    /// The most steps that one call may take.
    const LIMIT: u32 = 32;
    const STARTS: bool = false;
    const QUEUES: bool = false;
    const POLLS: bool = false;
    /// `poll` does the update, if it may.
    const UPDATES_IN_POLL: bool = false;
    const FAILS: bool = false;

    /// Runs the rows that take `event`.
    fn dispatch(&mut self, event: E, context: &mut C) -> Outcome<Self::Next, E>;

    /// Exits, enters and announces. The clocks of the entered states start at `overshoot`.
    fn transition(
        &mut self,
        next: Self::Next,
        overshoot: Self::Time,
        context: &mut C,
    ) -> Moved<Self::Id>;

    /// As `transition`, for a target that a row has just named, so that its source is active.
    #[inline(always)]
    fn follow(
        &mut self,
        next: Self::Next,
        overshoot: Self::Time,
        context: &mut C,
    ) -> Moved<Self::Id> {
        self.transition(next, overshoot, context)
    }

    /// Whether a target that comes from outside can be taken.
    #[inline]
    fn allows(&self, _next: &Self::Next) -> bool {
        true
    }

    /// Whether the first `enter` hooks have run.
    #[inline(always)]
    fn has_started(&self) -> bool {
        true
    }

    /// Runs the first `enter` hooks.
    #[inline]
    fn begin(&mut self, _context: &mut C) {}

    /// Tries the polled rows and any request, and then the scripts.
    #[inline(always)]
    fn poll(&mut self, _poll: &mut Poll<Self::Time>, _context: &mut C) -> Polled<Self::Next> {
        Polled::Idle
    }

    #[inline]
    fn drop_request(&mut self) {}

    /// Moves the clocks on, and runs the `update` hooks of the active states.
    #[inline(always)]
    fn update(&mut self, _dt: impl Dt<Self::Time>, _context: &mut C) {}

    /// Whether an event has been raised or released.
    #[inline(always)]
    fn has_waiting_event(&self) -> bool {
        false
    }

    #[inline]
    fn take_raised(&mut self) -> Option<E> {
        None
    }

    /// The oldest deferred event that has been released.
    #[inline]
    fn take_released(&mut self) -> Option<(E, Ticket<Self::Time>)> {
        None
    }

    /// Gives that event its place and age back, if it has been deferred again.
    #[inline]
    fn redeem(&mut self, _ticket: &Ticket<Self::Time>) {}

    /// Releases the events that were deferred with `retry`.
    #[inline(always)]
    fn retry(&mut self) {}

    /// Whether the user's code has given an error in this call.
    #[inline]
    fn has_failed(_context: &C) -> bool {
        false
    }
}

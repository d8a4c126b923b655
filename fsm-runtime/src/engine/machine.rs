//! What the update loop needs from a generated machine.

use super::poll::Poll;
use super::time::Time;
use crate::Outcome;

/// A machine with the context `C` and the events `E`.
///
/// These two are parameters, not associated types, so that they may borrow and
/// may be more private than the machine. A default body stands for a feature
/// that the machine doesn't use.
pub trait Machine<C: ?Sized, E> {
    type Id;
    type Next;
    type Time: Time;

    /// The most steps that one call may take.
    const LIMIT: u32 = 32;

    /// How many states there are, parents included.
    const STATES: usize;

    fn leaf(&self) -> Self::Id;

    /// The leaf's place among all the states.
    fn leaf_number(&self) -> usize;

    /// Runs the first row that takes `event`.
    fn dispatch(&mut self, event: E, context: &mut C) -> Outcome<Self::Next, E>;

    /// Exits, enters and announces. The clocks of the entered states start at `overshoot`.
    fn transition(&mut self, next: Self::Next, overshoot: Self::Time, context: &mut C);

    /// A transition that an event led to. A small machine has a shorter way for each.
    #[inline]
    fn event_transition(&mut self, next: Self::Next, context: &mut C) {
        self.transition(next, Time::ZERO, context);
    }

    /// Whether the stack allows `next`.
    #[inline]
    fn allows(&self, _next: &Self::Next) -> bool {
        true
    }

    /// Runs the first `enter` hooks, unless they have run.
    #[inline]
    fn begin(&mut self, _context: &mut C) {}

    /// Tries the polled rows, and any request, until one gives a next state.
    /// Not an `Option`, or a `?` in a row would compile, and skip the later rows.
    #[inline]
    fn poll(&mut self, _poll: &mut Poll<Self::Time>, _context: &mut C) -> Outcome<Self::Next, ()> {
        Outcome::Stay
    }

    #[inline]
    fn drop_request(&mut self) {}

    /// Moves the clocks on and drops the deferred events whose time is up.
    #[inline]
    fn advance(&mut self, _dt: Self::Time) {}

    /// Runs the `update` hooks of the active states.
    #[inline]
    fn update(&mut self, _dt: Self::Time, _context: &mut C) {}

    #[inline]
    fn has_raised(&self) -> bool {
        false
    }

    #[inline]
    fn take_raised(&mut self) -> Option<E> {
        None
    }

    #[inline]
    fn has_released(&self) -> bool {
        false
    }

    /// Dispatches the oldest deferred event that a transition has released.
    #[inline]
    fn offer_released(&mut self, _context: &mut C) -> Option<Outcome<Self::Next, E>> {
        None
    }
}

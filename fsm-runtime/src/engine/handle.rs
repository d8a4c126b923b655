//! The `fsm` variable of the user's code.

use super::list::List;
use super::marks::Mark;
use super::time::Time;

/// The machine, as its own hooks and rows see it.
///
/// A part that the code doesn't call is `()`. The bounds stand on the methods
/// so that an editor offers all three before any is written.
pub struct Fsm<Clock, Finished, Raised>(pub Clock, pub Finished, pub Raised);

impl<Clock, Finished, Raised> Fsm<Clock, Finished, Raised> {
    /// The time spent in this state.
    #[inline]
    pub fn elapsed(&self) -> Clock
    where
        Clock: Time,
    {
        self.0
    }

    /// Marks this state as finished until it is left, for its `done` rows to see.
    #[inline]
    pub fn finish(&mut self)
    where
        Finished: Finish,
    {
        self.1.finish();
    }

    /// Queues an event for this machine.
    ///
    /// # Panics
    /// If the queue is full. The machine's `queue` option sets its size.
    #[inline]
    #[track_caller]
    pub fn raise(&mut self, event: Raised::Event)
    where
        Raised: Raise,
    {
        self.2.raise(event);
    }
}

#[diagnostic::on_unimplemented(
    message = "`fsm!` adds storage for `fsm.finish()` only where it sees that call written out"
)]
pub trait Finish {
    fn finish(&mut self);
}

impl Finish for Mark<'_> {
    #[inline]
    fn finish(&mut self) {
        self.set();
    }
}

#[diagnostic::on_unimplemented(
    message = "`fsm!` adds storage for `fsm.raise(..)` only where it sees that call written out"
)]
pub trait Raise {
    type Event;

    fn raise(&mut self, event: Self::Event);
}

impl<E, const N: usize> Raise for &mut List<E, N> {
    type Event = E;

    #[inline]
    #[track_caller]
    fn raise(&mut self, event: E) {
        assert!(
            self.push(event).is_ok(),
            "`fsm.raise` found the queue full, with {N} waiting; \
             make room with the `queue` option: `#[fsm(queue = ..)]` on the machine",
        );
    }
}

//! The `fsm` variable of the user's code.

use super::list::List;
use super::time::Time;
use super::tree::{StateId, is_active};

/// The machine, as its own hooks and rows see it.
///
/// A part that the code doesn't call is `()`. The bounds stand on the methods
/// so that an editor offers them all before any is written.
pub struct Fsm<Clock, Finished, Raised, States>(pub Clock, pub States, pub Finished, pub Raised);

impl<Clock, Finished, Raised, States> Fsm<Clock, Finished, Raised, States> {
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
        self.2.finish();
    }

    /// Queues an event for this machine.
    ///
    /// # Panics
    /// If the queue is full. The machine's `queue` option sets its size.
    #[inline(always)]
    #[track_caller]
    pub fn raise(&mut self, event: Raised::Event)
    where
        Raised: Raise,
    {
        self.3.raise(event);
    }

    /// The active leaf, in a machine without regions.
    #[inline]
    pub fn id(&self) -> States::Id
    where
        States: Observe,
    {
        self.1.id()
    }

    /// Whether the state is active.
    #[inline]
    pub fn is(&self, state: States::Id) -> bool
    where
        States: Observe,
    {
        self.1.is(state)
    }

    /// The time since the state was last left: zero while it is active or suspended, and the
    /// largest time if it has never been.
    #[inline]
    pub fn since(&self, state: States::Id) -> States::Time
    where
        States: Observe,
    {
        self.1.since(state)
    }
}

/// The leaf of each lane, and the time since each of the states that this code asks about.
pub struct Seen<Id, T, const LANES: usize, const ASKED: usize>(
    pub [Id; LANES],
    pub [(Id, T); ASKED],
);

impl<Id, const LANES: usize> Seen<Id, (), LANES, 0> {
    #[inline]
    pub fn leaves(leaves: [Id; LANES]) -> Self {
        Self(leaves, [])
    }
}

#[diagnostic::on_unimplemented(
    message = "`fsm!` provides `fsm.id()`, `fsm.is(..)` and `fsm.since(..)` only where it sees those calls written out"
)]
pub trait Observe {
    type Id;
    type Time;

    fn id(&self) -> Self::Id;
    fn is(&self, state: Self::Id) -> bool;
    fn since(&self, state: Self::Id) -> Self::Time;
}

impl<Id: StateId, T: Copy, const LANES: usize, const ASKED: usize> Observe
    for Seen<Id, T, LANES, ASKED>
{
    type Id = Id;
    type Time = T;

    #[inline]
    fn id(&self) -> Id {
        self.0[0]
    }

    #[inline]
    fn is(&self, state: Id) -> bool {
        is_active(state, &self.0)
    }

    #[inline]
    #[track_caller]
    fn since(&self, state: Id) -> T {
        let asked = self.1.iter().find(|(id, _)| *id == state);
        asked.expect("`fsm.since` takes the name of a state").1
    }
}

#[diagnostic::on_unimplemented(
    message = "`fsm!` adds storage for `fsm.finish()` only where it sees that call written out"
)]
pub trait Finish {
    fn finish(&mut self);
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

    #[inline(always)]
    #[track_caller]
    fn raise(&mut self, event: E) {
        if !self.push(event) {
            queue_is_full(N);
        }
    }
}

#[cold]
#[track_caller]
fn queue_is_full(waiting: usize) -> ! {
    panic!(
        "`fsm.raise` found the queue full, with {waiting} waiting; \
         make room with the `queue` option: `#[fsm(queue = ..)]` on the machine",
    )
}

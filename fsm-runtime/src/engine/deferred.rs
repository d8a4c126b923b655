//! The events that `defer` rows keep.

use super::expiry::{Ageing, Expiry};
use super::list::List;
use super::marks::Marks;
use super::time::Time;
use crate::Outcome;

/// Up to `N` kept events, oldest first. `BYTES` has a bit for each.
///
/// `A` is [`Expiry`], or `()` in a machine without `defer(t)`. `R` is the region that an event
/// belongs to, as an `Option` of an id, or `()` in a machine without regions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deferred<E, A, R, const N: usize, const BYTES: usize> {
    pub(crate) kept: List<Kept<E, A, R>, N>,
    occupied: Marks<BYTES>,
    /// Those that are to be offered again.
    pub released: Marks<BYTES>,
    /// The region of the event that is about to be offered, as `handle_event` has no parameter for it.
    offered: R,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<E, A, R> {
    pub(crate) event: E,
    pub(crate) expiry: A,
    pub(crate) region: R,
    /// How many paths were suspended below the one that deferred it.
    pub(crate) depth: u16,
}

/// What a released event gets back if it is deferred again.
pub struct Ticket<T: Time> {
    place: usize,
    age: T::Clock,
    /// How many events stayed in the queue.
    others: usize,
}

/// The region that a kept event belongs to.
pub trait Owner: Copy {
    const WHOLE_MACHINE: Self;
}

impl Owner for () {
    const WHOLE_MACHINE: Self = ();
}

impl<Id: Copy> Owner for Option<Id> {
    const WHOLE_MACHINE: Self = None;
}

impl<E, A, R: Owner, const N: usize, const BYTES: usize> Deferred<E, A, R, N, BYTES> {
    pub const EMPTY: Self = Self {
        kept: List::EMPTY,
        occupied: Marks::NONE,
        released: Marks::NONE,
        offered: R::WHOLE_MACHINE,
    };

    /// The event is unhandled if there is no room.
    #[inline]
    pub fn keep<Next>(&mut self, event: E, expiry: A, region: R, depth: u16) -> Outcome<Next, E> {
        let place = self.len();
        if place >= N {
            return Outcome::Unhandled(event);
        }
        let kept = Kept {
            event,
            expiry,
            region,
            depth,
        };
        self.put(place, kept);
        Outcome::Deferred
    }

    /// After a transition of a machine without a stack.
    #[inline(always)]
    pub fn release_all(&mut self) {
        self.released = self.occupied;
    }

    /// After a transition that leaves `depth` paths suspended: their events wait, the rest are due.
    #[inline]
    pub fn release(&mut self, depth: u16) {
        for (place, kept) in self.kept.iter_mut().enumerate() {
            self.released.put(place, kept.depth >= depth);
            kept.depth = kept.depth.min(depth);
        }
    }

    /// Takes out the oldest released event, to be offered.
    #[inline(always)]
    pub fn take_released<T: Time>(&mut self) -> Option<(E, Ticket<T>)>
    where
        A: Ageing<T>,
    {
        if !self.released.has_any() {
            return None;
        }
        let (mut place, mut others) = (0, 0);
        let kept = if self.kept.has_item_at(1) {
            (place, others) = (self.released.first(true), self.len() - 1);
            self.remove(place)
        } else {
            // Mostly it is the only one.
            (self.occupied, self.released) = (Marks::NONE, Marks::NONE);
            self.kept.0[0].take()
        }?;
        self.offered = kept.region;
        let age = kept.expiry.age();
        Some((kept.event, Ticket { place, age, others }))
    }

    /// Ends an offer. Several regions may each have kept a copy of the event.
    #[inline(always)]
    pub fn redeem<T: Time>(&mut self, ticket: &Ticket<T>)
    where
        A: Ageing<T>,
    {
        let mut last = ticket.others;
        while let Some(Some(copy)) = self.kept.0.get_mut(last) {
            copy.expiry.set_age(ticket.age);
            if ticket.place < ticket.others {
                self.shift(last, ticket.place + (last - ticket.others));
            }
            last += 1;
        }
    }

    /// The region that the event at hand belongs to.
    #[inline(always)]
    pub fn take_owner(&mut self) -> R {
        core::mem::replace(&mut self.offered, R::WHOLE_MACHINE)
    }

    #[inline(always)]
    pub fn has_any(&self) -> bool {
        self.kept.has_items()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.occupied.first(false)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, place: usize, kept: Kept<E, A, R>) {
        self.kept.0[place] = Some(kept);
        self.occupied.put(place, true);
    }

    #[inline]
    pub(super) fn remove(&mut self, place: usize) -> Option<Kept<E, A, R>> {
        let last = self.len() - 1;
        if place < last {
            self.shift(place, last);
        }
        self.occupied.put(last, false);
        self.released.put(last, false);
        self.kept.0[last].take()
    }

    /// Moves an event to another place, and those between by one.
    fn shift(&mut self, mut from: usize, to: usize) {
        let is_released = self.released.get(from);
        while from != to {
            let next = if from < to { from + 1 } else { from - 1 };
            self.kept.0.swap(from, next);
            self.released.put(from, self.released.get(next));
            from = next;
        }
        self.released.put(to, is_released);
    }
}

impl<E, T: Time, R: Owner, const N: usize, const BYTES: usize> Deferred<E, Expiry<T>, R, N, BYTES> {
    /// Releases the events of the active path that were deferred with `retry`.
    #[inline(always)]
    pub fn retry(&mut self, depth: u16) {
        let mut place = 0;
        while let Some(Some(kept)) = self.kept.0.get(place) {
            if kept.expiry.retries() && kept.depth == depth {
                self.released.put(place, true);
            }
            place += 1;
        }
    }
}

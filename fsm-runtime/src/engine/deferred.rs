//! The events that `defer` rows keep.

use super::expiry::{Ageing, Expiry};
use super::list::List;
use super::marks::Marks;
use super::time::Time;
use super::tree::{StateId, holds};
use crate::Outcome;

/// Up to `ROOM` kept events, oldest first. Each region that defers one has its own copy, so there
/// are `N` places, and `BYTES` has a bit for each.
///
/// `A` is [`Expiry`], or `()` in a machine without `defer(t)`. `R` is the region that an event
/// belongs to, as an `Option` of an id, or `()` in a machine without regions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deferred<E, A, R, const N: usize, const BYTES: usize, const ROOM: usize> {
    pub(crate) kept: List<Kept<E, A, R>, N>,
    occupied: Marks<BYTES>,
    /// Those that are to be offered again.
    pub released: Marks<BYTES>,
    /// Of the event that is about to be offered again, as `handle_event` has no parameter for it.
    offered: Option<Gap<A, R>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<E, A, R> {
    pub(crate) event: E,
    pub(crate) expiry: A,
    pub(crate) region: R,
    /// How many paths were suspended below the one that deferred it.
    pub(crate) depth: u16,
    /// It has been released without a transition, so it stays if no row takes it.
    pub(crate) is_retried: bool,
    /// It is another region's copy of the event before it.
    pub(crate) is_copy: bool,
}

/// What a released event leaves behind while it is offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Gap<A, R> {
    expiry: A,
    region: R,
    is_retried: bool,
    place: u32,
    /// The places of its other copies.
    copies: (u32, u32),
}

/// What the queue knows of the event that the rows are given.
pub struct Offer<A, R> {
    /// `None` for a new event.
    gap: Option<Gap<A, R>>,
    /// How many copies the rows have put into the queue.
    added: usize,
}

impl<A: Copy, R: Owner> Offer<A, R> {
    /// The region that the event belongs to.
    #[inline(always)]
    pub fn owner(&self) -> R {
        self.gap.map_or(R::WHOLE_MACHINE, |gap| gap.region)
    }
}

impl<T: Time, R: Owner> Offer<Expiry<T>, R> {
    /// The time limit of an event that is offered without a transition, if it has one.
    #[inline(always)]
    pub fn standing_limit(&self) -> Option<Expiry<T>> {
        let gap = self.gap.filter(|gap| gap.is_retried)?;
        gap.expiry.limit.map(|_| gap.expiry)
    }
}

/// The region that a kept event belongs to.
pub trait Owner: Copy + PartialEq {
    const WHOLE_MACHINE: Self;

    /// The inner of two, one of which holds the other.
    fn narrower(self, other: Self) -> Self;
}

impl Owner for () {
    const WHOLE_MACHINE: Self = ();

    #[inline(always)]
    fn narrower(self, (): Self) {}
}

impl<Id: StateId> Owner for Option<Id> {
    const WHOLE_MACHINE: Self = None;

    #[inline(always)]
    fn narrower(self, other: Self) -> Self {
        match (self, other) {
            (Some(outer), Some(inner)) if holds(outer, inner) => other,
            _ => self.or(other),
        }
    }
}

impl<E, A: Ageing, R: Owner, const N: usize, const BYTES: usize, const ROOM: usize>
    Deferred<E, A, R, N, BYTES, ROOM>
{
    pub const EMPTY: Self = Self {
        kept: List::EMPTY,
        occupied: Marks::NONE,
        released: Marks::NONE,
        offered: None,
    };

    const HAS_COPIES: bool = N > ROOM;

    /// Begins the offer of an event, new or released.
    #[inline(always)]
    pub fn offer(&mut self) -> Offer<A, R> {
        let gap = self.offered.take();
        Offer { gap, added: 0 }
    }

    /// A released event gets its place and its age back. A new one is unhandled if there is no room.
    #[inline]
    pub fn keep<Next>(
        &mut self,
        offer: &mut Offer<A, R>,
        event: E,
        mut expiry: A,
        region: R,
        depth: u16,
    ) -> Outcome<Next, E> {
        let last = self.len();
        let (place, copies) = match offer.gap {
            Some(gap) => {
                // Kept, it would be a moment earlier than the step that defers it.
                if !expiry.take_age_of(&gap.expiry) {
                    return Outcome::Deferred;
                }
                let copies = gap.copies.0 as usize..gap.copies.1 as usize + offer.added;
                (gap.place as usize + offer.added, copies)
            }
            None => (last, last - offer.added..last),
        };
        let has_copies = Self::HAS_COPIES && !copies.is_empty();
        let is_new = offer.gap.is_none() && !has_copies;
        if last >= N || is_new && Self::HAS_COPIES && self.events() >= ROOM {
            return Outcome::Unhandled(event);
        }
        let kept = Kept {
            event,
            expiry,
            // A row around its region must not hand it to the others, which have had it.
            region: offer.owner().narrower(region),
            depth,
            is_retried: false,
            is_copy: has_copies && place > copies.start,
        };
        if let Some(Some(first)) = self.kept.0.get_mut(place).filter(|_| has_copies) {
            first.is_copy |= place == copies.start;
        }
        self.put(last, kept);
        if place < last {
            self.shift(last, place);
        }
        offer.added += 1;
        Outcome::Deferred
    }

    /// What becomes of an event that no row takes.
    #[inline(always)]
    pub fn pass_over<Next>(
        &mut self,
        offer: &mut Offer<A, R>,
        event: E,
        depth: u16,
    ) -> Outcome<Next, E> {
        match offer.gap {
            Some(gap) if gap.is_retried => self.keep(offer, event, gap.expiry, gap.region, depth),
            _ => Outcome::Unhandled(event),
        }
    }

    /// After a transition that leaves `depth` paths suspended: their events wait, the rest are due.
    #[inline(always)]
    pub fn release(&mut self, depth: u16) {
        if self.kept.has_items() {
            self.release_some(depth);
        }
    }

    fn release_some(&mut self, depth: u16) {
        for (place, kept) in self.kept.iter_mut().enumerate() {
            self.released.put(place, kept.depth >= depth);
            (kept.depth, kept.is_retried) = (kept.depth.min(depth), false);
        }
    }

    /// Releases the events of the active path, though there has been no transition.
    #[inline(always)]
    pub fn retry(&mut self, depth: u16) {
        if self.kept.has_items() {
            self.retry_some(depth);
        }
    }

    fn retry_some(&mut self, depth: u16) {
        for (place, kept) in self.kept.iter_mut().enumerate() {
            if kept.depth == depth && !self.released.get(place) {
                self.released.put(place, true);
                kept.is_retried = true;
            }
        }
    }

    /// Takes out the oldest released event, to be offered.
    #[inline(always)]
    pub fn take_released(&mut self) -> Option<E> {
        if !self.released.has_any() {
            return None;
        }
        let place = self.released.first(true);
        let (mut first, mut end) = (place, place);
        while self.is_copy(first) {
            first -= 1;
        }
        while self.is_copy(end + 1) {
            end += 1;
        }
        let kept = self.remove(place)?;
        self.offered = Some(Gap {
            expiry: kept.expiry,
            region: kept.region,
            is_retried: kept.is_retried,
            place: place as u32,
            copies: (first as u32, end as u32),
        });
        Some(kept.event)
    }

    #[inline(always)]
    fn is_copy(&self, place: usize) -> bool {
        let kept = self
            .kept
            .0
            .get(place)
            .filter(|_| Self::HAS_COPIES && place > 0);
        matches!(kept, Some(Some(kept)) if kept.is_copy)
    }

    /// How many there are, without their copies.
    fn events(&self) -> usize {
        (0..self.len())
            .filter(|place| !self.is_copy(*place))
            .count()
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
            let is_copy = self.is_copy(place);
            if let Some(next) = &mut self.kept.0[place + 1] {
                next.is_copy &= is_copy;
            }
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

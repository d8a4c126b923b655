//! The events that `defer` rows keep.

use super::list::List;
use super::rules::Rules;
use super::time::Time;
use crate::Outcome;

/// Up to `N` kept events, oldest first.
///
/// `A` is [`Expiry`], or `()` in a machine without `defer(t)`. `R` is the region that an event
/// belongs to, as an `Option` of an id, or `()` in a machine without regions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deferred<E, A, R, const N: usize> {
    pub(crate) kept: List<Kept<E, A, R>, N>,
    /// The region of the event that is about to be offered, as `handle_event` has no parameter for it.
    pub(crate) offered: R,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<E, A, R> {
    pub(crate) event: E,
    pub(crate) expiry: A,
    pub(crate) region: R,
    /// How many paths were suspended below the one that deferred it.
    pub(crate) depth: u16,
    pub(crate) released: bool,
}

/// How long an event has been kept, and how long it may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expiry<T> {
    pub(crate) age: T,
    pub(crate) limit: Limit<T>,
}

/// An enum, so that `retry` takes no room beside the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Limit<T> {
    Never { retries: bool },
    After { limit: T, retries: bool },
}

impl<T: Time> Expiry<T> {
    pub const NEVER: Self = Self {
        age: T::ZERO,
        limit: Limit::Never { retries: false },
    };

    #[inline]
    pub fn after(limit: T) -> Self {
        Self::new(T::ZERO, limit.as_limit(), false)
    }

    #[inline]
    pub fn retrying(limit: T) -> Self {
        Self::new(T::ZERO, limit.as_limit(), true)
    }

    #[inline]
    pub(crate) fn new(age: T, limit: Option<T>, retries: bool) -> Self {
        let limit = match limit {
            Some(limit) => Limit::After { limit, retries },
            None => Limit::Never { retries },
        };
        Self { age, limit }
    }

    #[inline]
    pub(crate) fn limit(&self) -> Option<T> {
        match self.limit {
            Limit::After { limit, .. } => Some(limit),
            Limit::Never { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn retries(&self) -> bool {
        let (Limit::Never { retries } | Limit::After { retries, .. }) = self.limit;
        retries
    }
}

pub trait Ageing: Copy {
    fn inherit_age(&mut self, earlier: Self);
}

impl Ageing for () {
    fn inherit_age(&mut self, (): Self) {}
}

impl<T: Copy> Ageing for Expiry<T> {
    fn inherit_age(&mut self, earlier: Self) {
        self.age = earlier.age;
    }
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

impl<E, A, R: Owner, const N: usize> Deferred<E, A, R, N> {
    pub const EMPTY: Self = Self {
        kept: List::EMPTY,
        offered: R::WHOLE_MACHINE,
    };

    /// The event is unhandled if there is no room.
    #[inline]
    pub fn keep<Next>(&mut self, event: E, expiry: A, region: R, depth: u16) -> Outcome<Next, E> {
        let kept = Kept {
            event,
            expiry,
            region,
            depth,
            released: false,
        };
        match self.kept.push(kept) {
            Ok(()) => Outcome::Deferred,
            Err(kept) => Outcome::Unhandled(kept.event),
        }
    }

    /// After a transition that leaves `depth` paths suspended: their events wait, the rest are due.
    #[inline(always)]
    pub fn release(&mut self, depth: u16) {
        if !self.kept.is_empty() {
            self.release_some(depth);
        }
    }

    #[inline]
    fn release_some(&mut self, depth: u16) {
        for kept in self.kept.iter_mut() {
            kept.released = kept.depth >= depth;
            kept.depth = kept.depth.min(depth);
        }
    }

    #[inline(always)]
    pub fn has_released(&self) -> bool {
        !self.kept.is_empty() && self.has_some_released()
    }

    #[inline]
    fn has_some_released(&self) -> bool {
        let mut kept = self.kept.0.iter().map_while(Option::as_ref);
        kept.any(|kept| kept.released)
    }

    /// The region that the event at hand belongs to.
    #[inline(always)]
    pub fn take_owner(&mut self) -> R {
        core::mem::replace(&mut self.offered, R::WHOLE_MACHINE)
    }
}

impl<E, T: Time, R, const N: usize> Deferred<E, Expiry<T>, R, N> {
    /// Ages the events of the active path, and drops those whose time is up.
    #[inline(always)]
    pub fn age(&mut self, dt: T, depth: u16) {
        if !self.kept.is_empty() {
            self.age_some(dt, depth);
        }
    }

    fn age_some(&mut self, dt: T, depth: u16) {
        for index in (0..self.kept.len()).rev() {
            let Some(kept) = self.kept.0[index].as_mut().filter(|it| it.depth == depth) else {
                continue;
            };
            let expiry = &mut kept.expiry;
            expiry.age.advance(dt);
            if (expiry.limit()).is_some_and(|limit| expiry.age.has_reached(limit)) {
                self.kept.remove(index);
            }
        }
    }

    /// Releases the events of the active path that were deferred with `retry`.
    #[inline]
    pub fn retry(&mut self, depth: u16) {
        for kept in self.kept.iter_mut() {
            kept.released |= kept.expiry.retries() && kept.depth == depth;
        }
    }
}

/// Dispatches the oldest released event. If it is deferred again, it gets its place and age back.
#[inline]
pub fn offer_released<M: Rules<C, E>, C: ?Sized, E, A: Ageing, R, const N: usize>(
    machine: &mut M,
    context: &mut C,
    deferred: impl Fn(&mut M) -> &mut Deferred<E, A, R, N>,
) -> Option<Outcome<M::Next, E>> {
    let queue = deferred(machine);
    let place = queue.kept.iter().position(|kept| kept.released)?;
    let offered = queue.kept.remove(place)?;
    let others = queue.kept.len();
    queue.offered = offered.region;
    let outcome = machine.dispatch(offered.event, context);
    // Several regions may each have kept a copy.
    let list = &mut deferred(machine).kept;
    for _ in others..list.len() {
        list.move_last_to(place)?.expiry.inherit_age(offered.expiry);
    }
    Some(outcome)
}

//! When a deferred event is dropped.

use super::clock::Clock;
use super::deferred::{Deferred, Kept, Owner};
use super::moment::Moment;
use super::time::{Dt, Time};
use super::timers::Timers;

/// How long an event has been kept, and how long it may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expiry<T: Time> {
    pub(crate) age: T::Clock,
    pub(crate) limit: Option<T>,
}

impl<T: Time> Expiry<T> {
    /// Its age counts all the same, as a later row may give it a limit.
    #[inline]
    pub fn never(moment: &Moment<T>) -> Self {
        Self::new(moment.start(), None)
    }

    #[inline]
    pub fn after(limit: T, moment: &Moment<T>) -> Self {
        Self::new(moment.start(), limit.as_limit())
    }

    #[inline]
    pub(crate) const fn new(age: T::Clock, limit: Option<T>) -> Self {
        Self { age, limit }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn limit(&self) -> Option<T> {
        self.limit
    }

    /// Its limit, if that counted `lag` ago. A limit of zero lasts until some time has passed, and
    /// a moment that only rounding puts before the end of a frame is no earlier than that end.
    #[inline(always)]
    fn running_limit(&self, lag: T::Clock) -> Option<T::Clock> {
        Some(self.limit?.widen())
            .filter(|limit| *limit > Clock::ZERO || self.age.minus(lag) > Clock::ROUNDING)
    }

    #[inline(always)]
    fn had_run_out(&self, lag: T::Clock) -> bool {
        (self.running_limit(lag))
            .is_some_and(|limit| self.age > lag && self.age.had_reached(limit, lag))
    }
}

/// An [`Expiry`], or `()` in a machine without `defer(t)`.
pub trait Ageing: Copy {
    /// For an event that is deferred again. False if it is already as old as its new limit.
    fn take_age_of(&mut self, earlier: &Self) -> bool;
}

impl Ageing for () {
    #[inline(always)]
    fn take_age_of(&mut self, (): &()) -> bool {
        true
    }
}

impl<T: Time> Ageing for Expiry<T> {
    #[inline(always)]
    fn take_age_of(&mut self, earlier: &Self) -> bool {
        #[cfg(feature = "explore")]
        if earlier.limit.is_none() {
            crate::explore::note_limit(self.limit);
        }
        let lag = core::mem::replace(&mut self.age, earlier.age);
        !self.had_run_out(lag)
    }
}

impl<E, T: Time, R> Kept<E, Expiry<T>, R> {
    #[inline(always)]
    pub(crate) fn had_run_out(&self, lag: T::Clock, depth: u16) -> bool {
        self.depth == depth && self.expiry.had_run_out(lag)
    }
}

/// In each of these, `depth` is the number of suspended paths. Only the events of the active one age.
impl<E, T: Time, R: Owner, const N: usize, const BYTES: usize, const ROOM: usize>
    Deferred<E, Expiry<T>, R, N, BYTES, ROOM>
{
    #[inline(always)]
    pub fn each_age(&mut self, depth: u16, change: impl Fn(&mut T::Clock)) {
        for kept in self.kept.iter_mut().filter(|kept| kept.depth == depth) {
            change(&mut kept.expiry.age);
        }
    }

    #[inline(always)]
    pub fn age(&mut self, dt: Dt<T>, depth: u16) {
        if self.kept.has_items() {
            self.each_age(depth, |age| dt.advance(age));
        }
    }

    #[inline(always)]
    pub fn list_limits(&self, timers: &mut Timers<T>, depth: u16) {
        for kept in self.kept.items() {
            let limit = kept.expiry.running_limit(Clock::ZERO);
            if let Some(limit) = limit.filter(|_| kept.depth == depth) {
                timers.add(kept.expiry.age, limit);
            }
        }
    }

    #[inline(always)]
    pub fn drop_expired(&mut self, moment: &Moment<T>, depth: u16) {
        let mut place = 0;
        while let Some(Some(kept)) = self.kept.0.get(place) {
            match kept.had_run_out(moment.lag, depth) {
                true => self.drop_at(place),
                false => place += 1,
            }
        }
    }

    #[cold]
    fn drop_at(&mut self, place: usize) {
        self.remove(place);
    }

    /// Keeps a step from being offered an event that ran out before the step begins. It isn't
    /// dropped yet, since an earlier moment may still take it.
    #[inline]
    pub fn withhold_expired(&mut self, moment: &Moment<T>, depth: u16) {
        for (place, kept) in self.kept.items().enumerate() {
            if kept.had_run_out(moment.start(), depth) {
                self.released.put(place, false);
            }
        }
    }
}

//! What the rows of one poll tell each other and the loop.

use super::marks::{Mark, Marks};
use super::time::{Ordinary, Time};
#[cfg(feature = "inspect")]
use crate::inspect::generated::Probe;

/// What a poll found to do. Not an `Option`, or a `?` in a row would compile, and skip the later rows.
#[repr(u8)] // As for `Outcome`.
pub enum Polled<Next> {
    Idle,
    Row(Next),
    Request(Next),
    /// A script has gone on.
    Script,
    /// There was nothing to do but the update, which is done.
    Updated,
}

/// Passes on whether an interrupt rests. That is asked only once its guard holds, which is seldom,
/// so the compiler shouldn't work it out beforehand.
#[cold]
#[inline]
pub fn rests(is_resting: bool) -> bool {
    is_resting
}

/// The scratch state of one pass over the polled rows.
///
/// The methods that only take a note return a constant, so that they fit in a guard.
pub struct Poll<T> {
    /// If nothing is due, the poll may go straight on to update by `dt`, as it knows the leaf.
    pub updates: bool,
    pub dt: Ordinary<T>,
    pub(crate) refused: bool,
    /// What the row at hand will hand on if it fires.
    overshoot: T,
    /// What the row that fired hands on.
    pub(crate) handed_on: T,
    /// The condition of the `for` row at hand holds.
    is_in_stretch: bool,
    #[cfg(feature = "inspect")]
    pub probe: Probe<T>,
}

impl<T: Time> Poll<T> {
    pub(crate) const NEW: Self = Self {
        updates: false,
        dt: Ordinary(T::ZERO),
        refused: false,
        overshoot: T::ZERO,
        handed_on: T::ZERO,
        is_in_stretch: false,
        #[cfg(feature = "inspect")]
        probe: Probe::OFF,
    };

    /// Whether `clock` has reached `length`.
    #[inline(always)]
    pub fn due(&mut self, clock: T, length: T) -> bool {
        #[cfg(feature = "inspect")]
        self.probe.saw_timer(clock, length);
        let is_due = clock.has_reached(length);
        if is_due {
            self.overshoot = clock.past(length);
        }
        is_due
    }

    /// As `due`, for a timer that can become due long after its time, because its length shrinks
    /// or its pattern comes to fit. If the clock as it was last `seen` would have done, all that
    /// is past the length was spent waiting.
    #[inline(always)]
    pub fn newly_due(&mut self, clock: T, length: T, seen: &mut T) -> bool {
        let before = *seen;
        *seen = clock;
        let is_due = self.due(clock, length);
        if is_due && before != T::ZERO && before.has_reached(length) {
            self.overshoot = T::ZERO;
        }
        is_due
    }

    /// Notes the clock of a timer whose pattern doesn't fit.
    #[inline(always)]
    pub fn miss(&self, clock: T, seen: &mut T) -> bool {
        *seen = clock;
        false
    }

    /// Notes what the script of a finished state has left over.
    #[inline(always)]
    pub fn left_over(&mut self, overshoot: T) -> bool {
        self.overshoot = overshoot;
        true
    }

    /// Notes that a row which can be held back is due. If it was before, it has no overshoot.
    #[inline(always)]
    pub fn note_due(&mut self, mut was_due: Mark<'_>) -> bool {
        if was_due.set() {
            self.overshoot = T::ZERO;
        }
        true
    }

    /// Notes that the condition of a `for` row holds, which may begin a stretch.
    #[inline(always)]
    pub fn in_stretch(&mut self, clock: &mut T, mut is_running: Mark<'_>) -> bool {
        if !is_running.set() {
            *clock = T::ZERO;
        }
        self.is_in_stretch = true;
        true
    }

    /// Notes that a `for` row fires.
    #[inline(always)]
    pub fn use_up_stretch(&mut self, mut fired: Mark<'_>) -> bool {
        fired.set();
        self.is_in_stretch = false;
        true
    }

    /// Ends the stretch of the `for` row that has just been passed over, if its condition failed.
    #[inline(always)]
    pub fn end_stretch<const BYTES: usize>(
        &mut self,
        marks: &mut Marks<BYTES>,
        running: usize,
        fired: usize,
    ) -> bool {
        if !core::mem::replace(&mut self.is_in_stretch, false) {
            marks.at(running).clear();
            marks.at(fired).clear();
        }
        false
    }

    /// Gives the row's overshoot to the states that `next` enters.
    #[inline(always)]
    pub fn timed<Next>(&mut self, next: Next) -> Polled<Next> {
        self.handed_on = self.overshoot;
        Polled::Row(next)
    }

    /// Records a target that the machine doesn't allow.
    #[inline(always)]
    pub fn refuse(&mut self) {
        (self.refused, self.updates) = (true, false);
    }
}

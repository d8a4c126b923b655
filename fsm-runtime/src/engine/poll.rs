//! What the rows and scripts of a poll ask of the [`Moment`], and what the poll finds.
//!
//! The methods that only take a note return a constant, so that they fit in a guard.

use super::clock::Clock;
use super::marks::{Mark, Marks};
use super::moment::Moment;
use super::time::Time;

/// What a poll found to do. Not an `Option`, or a `?` in a row would compile, and skip the later rows.
#[repr(u8)] // As for `Outcome`.
pub enum Polled<Next> {
    Idle,
    Row(Next),
    Request(Next),
    /// A script has gone on.
    Script,
    /// A machine that a script runs has taken a step.
    Nested,
}

/// Passes on whether an interrupt rests. That is asked only once its guard holds, which is seldom,
/// so the compiler shouldn't work it out beforehand.
#[cold]
#[inline]
pub fn rests(is_resting: bool) -> bool {
    is_resting
}

/// Marks a branch as seldom taken, so that the compiler keeps its work out of the other.
#[cold]
#[inline]
pub(crate) fn seldom() {}

impl<T: Time> Moment<T> {
    /// Whether `clock` had reached `length` by this moment.
    #[inline(always)]
    pub fn due(&mut self, clock: T::Clock, length: T) -> bool {
        #[cfg(feature = "inspect")]
        self.probe.saw_timer(self.elapsed(clock), length);
        let length = length.as_length().widen();
        self.is_timer_fresh = length > Clock::ZERO;
        clock.had_reached(length, self.lag)
    }

    /// As `due`, for a timer that can become due long after its time, because its length shrinks
    /// or its pattern comes to fit. Then the clock as it was last `seen` would have done.
    #[inline(always)]
    pub fn newly_due(&mut self, clock: T::Clock, length: T, seen: &mut T::Clock) -> bool {
        let before = core::mem::replace(seen, self.then(clock));
        let is_due = self.due(clock, length);
        if is_due {
            let length = length.as_length().widen();
            self.is_timer_fresh = !before.had_reached(length, Clock::ZERO);
            // Rounding must not leave a timer that was due looking as if it had not been.
            if !seen.had_reached(length, Clock::ZERO) {
                *seen = length;
            }
        }
        is_due
    }

    /// Notes the clock of a timer whose pattern doesn't fit, or that the poll has passed over.
    #[inline(always)]
    pub fn miss(&self, clock: T::Clock, seen: &mut T::Clock) -> bool {
        if self.then(clock) > *seen {
            *seen = self.then(clock);
        }
        false
    }

    /// Notes that a timer which can be held back is due. If it was before, its moment is over.
    #[inline(always)]
    pub fn note_due(&mut self, mut was_due: Mark<'_>) -> bool {
        self.is_timer_fresh &= !was_due.set();
        true
    }

    /// Whether a script's state had been entered by this moment. If so, the script begins here.
    #[inline(always)]
    pub fn begin_script(&mut self, timer: &mut T::Clock) -> bool {
        self.has_waited(T::ZERO, timer)
    }

    /// Goes on after a `run`, which ends in the present unless time alone has ended it. Always true.
    #[inline(always)]
    pub fn end_run(&mut self, timer: &mut T::Clock) -> bool {
        if !self.begin_script(timer) {
            self.begin(false);
        }
        true
    }

    /// Whether a timed wait is over. If so, the script goes on from this moment.
    #[inline(always)]
    pub fn has_waited(&mut self, length: T, timer: &mut T::Clock) -> bool {
        let is_over = timer.had_reached(length.as_length().widen(), self.lag);
        if is_over {
            self.begin(true);
            *timer = self.lag;
        }
        is_over
    }

    /// Notes that the condition of a `for` row holds, which may begin a stretch.
    #[inline(always)]
    pub fn in_stretch(&mut self, clock: &mut T::Clock, mut is_running: Mark<'_>) -> bool {
        if !is_running.set() {
            *clock = Clock::ZERO;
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

    /// Records a target that the machine doesn't allow.
    #[inline(always)]
    pub fn refuse(&mut self) {
        #[cfg(feature = "inspect")]
        {
            self.probe.saw_refusal = true;
        }
        self.has_refusal = true;
    }
}

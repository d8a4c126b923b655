//! One pass over all the timers that are running, which finds the next moment.

use super::clock::Clock;
use super::marks::Mark;
use super::poll::seldom;
use super::time::Time;

/// What a machine lists its timers to.
///
/// The methods say whether the list can end there, so each fits in a guard.
pub struct Timers<T: Time> {
    purpose: Purpose,
    /// How long ago the earliest moment was that the machine has yet to go through.
    pub(crate) lag: Option<T::Clock>,
    /// How long until the next timer runs out.
    pub(crate) soonest: Option<T::Clock>,
    /// A machine that is run has one.
    pub(crate) has_deferred_event: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    NextMoment,
    /// The first that is found will do.
    AnyMoment,
    /// The timers that have run out are no longer moments, but only overdue.
    UseUp,
    /// The machine has caught up, so no later change gives a timer a moment before now.
    CaughtUp,
    /// Whatever a poll would do without asking a guard counts as due now.
    NextWork,
}

impl<T: Time> Timers<T> {
    #[inline(always)]
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            lag: None,
            soonest: None,
            has_deferred_event: false,
        }
    }

    /// Takes in a timer, and says whether it is to be used up.
    #[inline(always)]
    pub(crate) fn add(&mut self, clock: T::Clock, length: T::Clock) -> bool {
        let has_run_out = clock.had_reached(length, Clock::ZERO);
        if has_run_out && length > Clock::ZERO {
            seldom();
            let lag = clock.minus(length);
            if !matches!(self.lag, Some(earliest) if earliest >= lag) {
                self.lag = Some(lag);
            }
        }
        if self.wants_work() && length <= Clock::MAX {
            self.due_in(if has_run_out {
                Clock::ZERO
            } else {
                length.minus(clock)
            });
        }
        has_run_out && matches!(self.purpose, Purpose::UseUp)
    }

    #[inline(always)]
    fn due_in(&mut self, time: T::Clock) {
        if self.soonest.is_none_or(|soonest| time < soonest) {
            self.soonest = Some(time);
        }
    }

    #[inline(always)]
    fn has_answer(&self) -> bool {
        matches!((self.purpose, self.lag), (Purpose::AnyMoment, Some(_)))
    }

    /// For a row that fires as soon as it is due.
    #[inline(always)]
    pub fn row(&mut self, clock: T::Clock, length: T) -> bool {
        self.add(clock, length.as_length().widen());
        self.has_answer()
    }

    /// For a row that can be held back, and so notes that it `was_due`.
    #[inline(always)]
    pub fn held_row(&mut self, clock: T::Clock, length: T, mut was_due: Mark<'_>) -> bool {
        if !was_due.is_set() && self.add(clock, length.as_length().widen()) {
            was_due.set();
        }
        self.has_answer()
    }

    /// For a row that notes the clock as it was last `seen`, which is zero until then.
    #[inline(always)]
    pub fn seen_row(&mut self, clock: T::Clock, length: T, seen: &mut T::Clock) -> bool {
        let length = length.as_length().widen();
        if !seen.had_reached(length, Clock::ZERO) {
            self.add(clock, length);
        }
        self.pass_over(clock, seen)
    }

    /// For such a row, even if its pattern doesn't fit. A `send`, or a call that was cut short, may
    /// not have polled it, and a later change must not give it a moment from before that call.
    #[inline(always)]
    pub fn pass_over(&mut self, clock: T::Clock, seen: &mut T::Clock) -> bool {
        if matches!(self.purpose, Purpose::UseUp | Purpose::CaughtUp) {
            *seen = clock;
        }
        self.has_answer()
    }

    /// For a timed wait, whose `timer` nothing else reads.
    #[inline(always)]
    pub fn wait(&mut self, length: T, timer: &mut T::Clock) -> bool {
        let length = length.as_length().widen();
        if self.add(*timer, length) {
            *timer = length;
        }
        self.has_answer()
    }

    #[inline(always)]
    pub fn wants_work(&self) -> bool {
        matches!(self.purpose, Purpose::NextWork)
    }

    /// As a poll's `due`, in the present.
    #[inline(always)]
    pub fn due(&self, clock: T::Clock, length: T) -> bool {
        clock.had_reached(length.as_length().widen(), Clock::ZERO)
    }

    /// For something that the next poll will do.
    #[inline(always)]
    pub fn work(&mut self) -> bool {
        self.due_in(Clock::ZERO);
        false
    }
}

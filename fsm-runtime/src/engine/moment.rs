//! Where in the last update a call has got to.
//!
//! Clocks always hold the present. A call that is at a moment has a *lag*, which is how long ago
//! that was: a clock reads as less by the lag, and what the moment sets off starts its clock at the lag.

use super::clock::Clock;
use super::fallible::Owner;
use super::handle::Finish;
use super::marks::{Mark, Marks};
use super::order::Order;
use super::time::Time;
use crate::Report;
#[cfg(feature = "inspect")]
use crate::inspect::generated::Probe;

/// The moment that a call is at, or the present, and what the step at hand has found there.
///
/// A step is *timely* if time alone set it off, so that it begins at the moment and not in the present.
pub struct Moment<T: Time> {
    pub(crate) lag: T::Clock,
    /// The call may yet go to a moment, which the states that it enters in the present must sit out.
    pub(crate) is_behind: bool,
    pub(crate) is_timely: bool,
    /// Some step at this moment has been timely, and so may have freed a row.
    pub(crate) is_stirred: bool,
    /// Some row of this poll has been timely. The events that it raised are too.
    pub(crate) was_poll_timely: bool,
    /// This poll has finished a state, or has otherwise left something for another.
    pub(crate) has_finished: bool,
    /// A `pop` has brought back timers, whose moments may be earlier than this one.
    pub(crate) has_popped: bool,
    pub(crate) has_refusal: bool,
    /// How many machines may be taking steps side by side, each with a limit of its own.
    pub(crate) breadth: u32,
    /// The steps that machines which are run have taken since the outermost took one.
    pub(crate) nested_steps: u32,
    pub(crate) nested_report: Report,
    /// The last timer that was found due ran out at this moment.
    pub(crate) is_timer_fresh: bool,
    /// The condition of the `for` row at hand holds.
    pub(crate) is_in_stretch: bool,
    /// Whose error it is if the row or the script at hand fails. Only `failed` rows need it.
    pub owner: Owner,
    #[cfg(feature = "inspect")]
    pub probe: Probe<T>,
}

impl<T: Time> Moment<T> {
    #[inline(always)]
    pub const fn present() -> Self {
        Self {
            lag: Clock::ZERO,
            is_behind: false,
            is_timely: false,
            is_stirred: false,
            was_poll_timely: false,
            has_finished: false,
            has_popped: false,
            has_refusal: false,
            breadth: 0,
            nested_steps: 0,
            nested_report: Report::NOTHING,
            is_timer_fresh: false,
            is_in_stretch: false,
            owner: Owner::NOBODY,
            #[cfg(feature = "inspect")]
            probe: Probe::OFF,
        }
    }

    #[inline(always)]
    pub(crate) fn go_to(&mut self, lag: T::Clock) {
        (self.lag, self.is_behind) = (lag, lag > Clock::ZERO);
        (self.is_timely, self.is_stirred) = (false, false);
    }

    #[inline(always)]
    pub fn is_present(&self) -> bool {
        // For floats this is less work than `==`.
        self.lag <= Clock::ZERO
    }

    /// How long ago the step at hand begins, and so what the clocks that it starts show.
    #[inline(always)]
    pub fn start(&self) -> T::Clock {
        if self.is_timely {
            self.lag
        } else {
            Clock::ZERO
        }
    }

    /// What a clock showed at this moment.
    #[inline(always)]
    pub(crate) fn then(&self, clock: T::Clock) -> T::Clock {
        if self.is_present() {
            clock
        } else {
            clock.minus(self.lag)
        }
    }

    #[inline(always)]
    pub fn elapsed(&self, clock: T::Clock) -> T {
        T::read(self.then(clock))
    }

    /// A state that has never been left has the largest time, at any moment.
    #[inline(always)]
    pub fn since(&self, clock: T::Clock) -> T {
        if clock == Clock::MAX {
            T::MAX
        } else {
            self.elapsed(clock)
        }
    }

    /// Whether the state with this clock had been entered by this moment.
    #[inline(always)]
    pub fn has_begun(&self, clock: T::Clock) -> bool {
        self.is_present() || clock >= self.lag
    }

    /// Whether this is a poll of a machine that a script, with this timer, began to run after this moment.
    #[inline(always)]
    pub fn is_before(&self, order: Order<T>, timer: T::Clock) -> bool {
        matches!(order, Order::Rows | Order::Scripts) && !self.has_begun(timer)
    }

    /// As `has_begun`, for a state without a clock.
    #[inline(always)]
    pub fn has_begun_unless(&self, is_ahead: bool) -> bool {
        self.is_present() || !is_ahead
    }

    /// Notes that a state is entered or left, if that is after moments still to come.
    #[inline(always)]
    pub fn note_ahead(&self, mut is_ahead: Mark<'_>) {
        if self.is_behind && !self.is_timely {
            is_ahead.set();
        }
    }

    /// Begins a row or a piece of a script, at this moment if it `is_timely` and else in the present.
    #[inline(always)]
    pub fn begin(&mut self, is_timely: bool) {
        self.is_timely = is_timely;
        self.is_stirred |= is_timely;
        self.was_poll_timely |= is_timely;
    }

    /// As `begin`, for a row that waited for several things. It goes with the last of them, which is
    /// in the present if one `is_ahead` of this moment.
    #[inline(always)]
    pub fn begin_unless(&mut self, is_timely: bool, is_ahead: bool) {
        self.begin(is_timely && !is_ahead);
    }

    /// For a timer that is due. One that was held back goes with whatever freed it.
    #[inline(always)]
    pub fn is_timer_timely(&self) -> bool {
        self.is_timer_fresh || self.is_stirred
    }

    /// Whether a row that waits for nothing of its own is timely.
    #[inline(always)]
    pub fn is_stirred(&self) -> bool {
        self.is_stirred
    }

    /// Notes whose code is about to run. Always true, so that it fits in a guard.
    #[inline(always)]
    pub fn blame(&mut self, owner: Owner) -> bool {
        self.owner = owner;
        true
    }

    #[inline(always)]
    pub fn poll_again(&mut self) {
        self.has_finished = true;
    }

    /// Ends a row that has stayed, before the later rows are tried.
    #[inline(always)]
    pub fn end_row(&mut self) {
        self.is_timely = false;
    }

    /// Makes a clock that a `push` suspends stop where the `push` begins.
    #[inline(always)]
    pub fn suspend(&self, clock: &mut T::Clock) {
        *clock = clock.minus(self.start());
    }

    /// Makes a suspended clock go on from where the step at hand begins.
    #[inline(always)]
    pub fn resume(&self, clock: &mut T::Clock) {
        *clock = clock.plus(self.start());
    }

    /// Notes that suspended states have taken the place of the active ones, whose moments are then over.
    #[inline(always)]
    pub fn note_pop(&mut self) {
        self.lag = self.start();
        self.has_popped = true;
    }

    /// Notes whether the step at hand finishes a state at this moment, or ahead of it in the present.
    #[inline(always)]
    pub fn note_finish<const BYTES: usize>(
        &self,
        marks: &mut Marks<BYTES>,
        finished_now: Option<usize>,
        finished_ahead: Option<usize>,
    ) {
        if let Some(bit) = finished_now {
            marks.put(bit, self.start() > Clock::ZERO);
        }
        if let Some(bit) = finished_ahead {
            marks.put(bit, !self.is_timely);
        }
    }

    /// The means to set the `finished` bit, and to note when that happens.
    #[inline(always)]
    pub fn finisher<'a, const BYTES: usize>(
        &'a mut self,
        marks: &'a mut Marks<BYTES>,
        finished: usize,
        finished_now: Option<usize>,
        finished_ahead: Option<usize>,
    ) -> Finisher<'a, T, BYTES> {
        Finisher {
            moment: self,
            marks,
            finished,
            finished_now,
            finished_ahead,
        }
    }
}

/// What `fsm.finish()` acts on.
pub struct Finisher<'a, T: Time, const BYTES: usize> {
    moment: &'a mut Moment<T>,
    marks: &'a mut Marks<BYTES>,
    finished: usize,
    finished_now: Option<usize>,
    finished_ahead: Option<usize>,
}

impl<T: Time, const BYTES: usize> Finisher<'_, T, BYTES> {
    #[inline(always)]
    pub fn finish(&mut self) {
        if self.marks.at(self.finished).set() {
            return;
        }
        self.moment.has_finished = true;
        self.moment
            .note_finish(self.marks, self.finished_now, self.finished_ahead);
    }
}

impl<T: Time, const BYTES: usize> Finish for Finisher<'_, T, BYTES> {
    #[inline(always)]
    fn finish(&mut self) {
        Self::finish(self);
    }
}

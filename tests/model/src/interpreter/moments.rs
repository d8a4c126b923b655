//! Going through the moments, and then the present.
//!
//! Times are dates here. Whatever runs out has a deadline, and the interpreter stands at one date.

use super::{Fallible, Interpreter, Rule};
use crate::spec::*;

/// In ticks since the machine was made. A `pop` can bring back a visit that began before that.
pub type Date = i64;

/// The date that the interpreter is settling at, and what has happened there.
#[derive(Default)]
pub struct Moment {
    pub date: Date,
    /// Moments may still be to come in this call.
    pub is_behind: bool,
    /// The step at hand begins at this moment, and not in the present.
    pub is_timely: bool,
    /// Some step at this moment was timely.
    pub is_stirred: bool,
    /// So was a row of this poll.
    poll_was_timely: bool,
    /// This poll has finished a state, or has left a row an alternative to try.
    pub polls_again: bool,
    pub has_popped: bool,
}

impl Moment {
    pub fn at(date: Date) -> Self {
        Self {
            date,
            ..Self::default()
        }
    }
}

/// How the steps at one date ended.
#[derive(PartialEq)]
enum Settled {
    Here,
    /// A `pop` has brought back an earlier moment.
    GoingBack,
}

impl Interpreter<'_> {
    /// Unless it polls `always`, it does so only if there is a moment.
    pub(super) fn settle(&mut self, always: bool) -> Fallible {
        self.moment.is_behind = true;
        self.take_steps(false)?;
        let (mut polls, mut last, mut count) = (always, Settled::Here, 0);
        loop {
            let (mut has_moments, mut is_at_rest) = (false, false);
            while let Some(date) = self.next_moment() {
                count += 1;
                assert!(count < 2_000, "a moment comes again and again");
                (polls, has_moments, is_at_rest) = (true, true, false);
                if self.reach_if(self.is_cut_short(), Rule::MomentsSkipped) {
                    break;
                }
                self.reach_if(date < self.now, Rule::EarlierMoment);
                self.reach_if(!always, Rule::SendCatchesUp);
                self.go_to(date, last == Settled::Here);
                last = self.take_steps(true)?;
                is_at_rest = date == self.now && last == Settled::Here && !self.is_cut_short();
            }
            if !is_at_rest {
                self.go_to(self.now, has_moments && last == Settled::Here);
            }
            self.retry_deferred_events();
            last = self.take_steps(polls && (!is_at_rest || self.has_waiting_event()))?;
            let has_popped = self.moment.has_popped && !self.is_cut_short();
            if has_popped && self.next_moment().is_some() {
                last = Settled::GoingBack;
            }
            if last == Settled::Here {
                break;
            }
        }
        if self.is_cut_short() {
            self.use_up_timers();
            self.use_up_waits();
        }
        Ok(())
    }

    pub(super) fn settle_events(&mut self) -> Fallible {
        self.take_steps(false).map(drop)
    }

    fn is_cut_short(&self) -> bool {
        self.tally.hit_limit || self.tally.failure.is_some()
    }

    fn next_moment(&mut self) -> Option<Date> {
        let mut deadlines = self.timer_deadlines();
        deadlines.extend(self.wait_deadlines());
        deadlines.extend(self.deferral_deadlines());
        deadlines.into_iter().min().filter(|&it| it <= self.now)
    }

    fn go_to(&mut self, date: Date, has_own_steps: bool) {
        if has_own_steps {
            self.tally.steps = 0;
        }
        self.moment = Moment::at(date);
        self.moment.is_behind = date < self.now;
        self.drop_expired_events();
        for visit in self.active.values_mut() {
            visit.has_just_finished = false;
            visit.is_ahead &= date < self.now;
            visit.has_finished_ahead &= date < self.now;
        }
        self.changed_ahead.retain(|_| date < self.now);
    }

    fn take_steps(&mut self, polls: bool) -> Fallible<Settled> {
        loop {
            self.recover()?;
            if polls && std::mem::take(&mut self.moment.has_popped) && !self.is_cut_short() {
                let is_earlier = self.next_moment().is_some_and(|it| it < self.moment.date);
                if self.reach_if(is_earlier, Rule::MomentComesAtPop) {
                    return Ok(Settled::GoingBack);
                }
            }
            if self.reach_if(self.tally.steps >= self.spec.limit, Rule::StepLimit) {
                self.tally.hit_limit = true;
                return Ok(Settled::Here);
            }
            if self.has_waiting_event() {
                self.handle_waiting_event()?;
            } else if !polls || self.tally.failure.is_some() || !self.poll_once()? {
                return Ok(Settled::Here);
            }
        }
    }

    /// Returns whether there may be more to do.
    fn poll_once(&mut self) -> Fallible<bool> {
        let moment = &mut self.moment;
        (moment.is_timely, moment.poll_was_timely, moment.polls_again) = (false, false, false);
        let step = self.poll().and_then(|it| Ok(it || self.run_a_script()?));
        if self.survive(step)? == Some(true) {
            self.tally.steps += 1;
            return Ok(true);
        }
        self.moment.is_timely = self.moment.poll_was_timely;
        Ok(self.has_waiting_event() || self.moment.polls_again || !self.tally.failures.is_empty())
    }

    /// Begins a row or a piece of a script, at this moment or else in the present.
    pub(super) fn begin(&mut self, is_timely: bool) {
        self.moment.is_timely = is_timely;
        self.moment.is_stirred |= is_timely;
        self.moment.poll_was_timely |= is_timely;
    }

    /// Notes that the step at hand enters or leaves these states.
    pub(super) fn note_change(&mut self, states: &[StateIndex]) {
        if self.moment.is_behind && !self.moment.is_timely {
            self.changed_ahead.extend(states);
        }
    }

    /// When the step at hand begins.
    pub(super) fn start(&self) -> Date {
        match self.moment.is_timely {
            true => self.moment.date,
            false => self.now,
        }
    }

    /// How long ago that date was at this moment.
    pub(super) fn time_since(&self, date: Date) -> Ticks {
        Ticks::try_from(self.moment.date - date).unwrap_or(0)
    }

    /// A state without a clock knows only whether this call has entered it ahead of its moments.
    pub(super) fn has_begun(&mut self, state: StateIndex) -> bool {
        let visit = &self.active[&state];
        let is_ahead = match self.spec.has_clock(state) {
            true => visit.began > self.moment.date,
            false => visit.is_ahead && self.moment.date < self.now,
        };
        !self.reach_if(is_ahead, Rule::StateWaitsForPresent)
    }

    /// Changes each date that a `push` suspends. On the stack they count from that `push`.
    pub(super) fn redate(&mut self, change: impl Fn(Date) -> Date) {
        let visits = self.active.values_mut().flat_map(|visit| {
            let script = visit.script.iter_mut().map(|script| &mut script.since);
            let stretches = visit.marks.values_mut().flat_map(|it| &mut it.stretch);
            script.chain(stretches).chain([&mut visit.began])
        });
        let depth = self.suspended.len();
        let events = (self.deferred.iter_mut()).filter(|kept| kept.stack_depth == depth);
        for date in visits.chain(events.map(|kept| &mut kept.since)) {
            *date = change(*date);
        }
    }
}

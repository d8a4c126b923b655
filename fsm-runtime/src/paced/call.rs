//! The settle-and-update loop that every machine shares.
//!
//! Like all of this folder it is compiled twice, and for the blocking copy `#[paced]` takes out each
//! `async` and `.await`. So nothing here may recurse, or run the user's code in a closure.

use core::marker::PhantomData;
use core::mem::{forget, take};

use super::paced;
use super::rules::Rules;
use super::step::{dispatch, has_backlog, is_settled, poll, rare_timers, tend, timers};
use crate::engine::clock::Clock;
use crate::engine::moment::Moment;
use crate::engine::next::{Moved, Next};
use crate::engine::order::Chore;
use crate::engine::poll::{Polled, seldom};
use crate::engine::time::{Dt, Time};
use crate::engine::timers::Purpose;
use crate::engine::witness::{Source, Witness, explorer};
use crate::{Outcome, Report};

/// So that a huge `dt` can't stall a frame.
const MOST_MOMENTS: u32 = 65_536;

/// One call into a machine.
///
/// The machine and the context are not among its fields, as the optimiser would then have to allow
/// for their overlapping.
pub struct Call<M: Rules<C, E>, C: ?Sized, E> {
    witness: Witness,
    pub moment: Moment<M::Time>,
    /// How many it has come to.
    moments: u32,
    /// Those of this moment.
    pub steps: u32,
    pub report: Report,
    /// Where the last transition led.
    pub leaf: Option<M::Id>,
    has_recovered: bool,
    parameters: PhantomData<fn(&mut C, E)>,
}

#[paced]
impl<M: Rules<C, E>, C: ?Sized, E> Call<M, C, E> {
    // These keep a machine from paying for what it lacks.
    const RUNS_OTHERS: bool = M::BREADTH > 0;
    const MAY_POP: bool = M::HAS_STACK || Self::RUNS_OTHERS;

    #[inline(always)]
    pub fn new(witness: Witness) -> Self {
        Self {
            witness,
            moment: Moment::present(),
            moments: 0,
            steps: 0,
            report: Report::NOTHING,
            leaf: None,
            has_recovered: false,
            parameters: PhantomData,
        }
    }

    /// Settles, and then gives all of `dt`, if there is one, to the states that are active by then.
    #[inline(never)]
    pub async fn settle(
        &mut self,
        machine: &mut M,
        context: &mut C,
        dt: Option<M::Time>,
        polling: Polling,
    ) -> Report {
        if !matches!(polling, Polling::Never) {
            let guard = BackToPresent::<M, C, E>(machine, PhantomData);
            self.catch_up(guard.0, context, polling).await;
            forget(guard);
        }
        if self.is_cut_short(context) {
            rare_timers(machine, Purpose::UseUp, context);
        }
        if let Some(dt) = dt {
            self.update(machine, context, dt).await;
        }
        self.report()
    }

    /// Settles at each moment, earliest first, and then in the present.
    #[inline(always)]
    async fn catch_up(&mut self, machine: &mut M, context: &mut C, polling: Polling) {
        let mut stop = match polling {
            Polling::OnlyPresent => Stop::Present,
            _ => Stop::Unknown,
        };
        loop {
            if stop != Stop::Present {
                stop = self.next_stop(machine, context, stop, polling);
            }
            let goes_back = self
                .take_steps(machine, context, stop != Stop::PresentWithoutPolls)
                .await;
            match stop {
                _ if goes_back => stop = Stop::Unknown,
                Stop::Moment => {}
                // A released event may have popped to a state whose time is up.
                Stop::PresentWithoutPolls
                    if Self::MAY_POP
                        && self.moment.has_popped
                        && self.waiting_moment(machine, context).is_some() =>
                {
                    stop = Stop::Unknown
                }
                _ => return,
            }
        }
    }

    /// Handles the waiting events, and if it `polls` takes what it finds, until nothing more happens.
    /// True if it broke off, since a `pop` brought back an earlier moment.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub async fn take_steps(&mut self, machine: &mut M, context: &mut C, polls: bool) -> bool {
        loop {
            self.recover(machine, context).await;
            if Self::MAY_POP
                && polls
                && self.moment.has_popped
                && self.must_go_back(machine, context)
            {
                return true;
            }
            if self.steps >= M::LIMIT {
                self.report.note_limit();
                self.witness.hit_limit();
                return false;
            }
            if machine.has_waiting_event() {
                self.handle_waiting_event(machine, context).await;
            } else if polls && !M::has_failed(context) {
                let polled = poll(machine, &mut self.moment, context, self.witness).await;
                if !self.take_polled(machine, context, polled).await {
                    return false;
                }
            } else {
                return false;
            }
        }
    }

    #[inline(always)]
    pub async fn update(&mut self, machine: &mut M, context: &mut C, mut dt: M::Time) {
        if !dt.is_usual() {
            seldom();
            if !dt.is_valid() {
                self.report.note_bad_dt();
            }
            dt = Time::ZERO;
        }
        if !M::has_failed(context) {
            machine.update(Dt(dt), context).await;
            self.recover(machine, context).await;
        }
    }

    /// Goes on to the earliest moment that is waiting, or else to the present.
    #[inline(always)]
    fn next_stop(
        &mut self,
        machine: &mut M,
        context: &mut C,
        last: Stop,
        polling: Polling,
    ) -> Stop {
        let next = timers(machine, Purpose::NextMoment, context).lag;
        if let Some(lag) = next {
            self.moments += 1;
            if self.moments > MOST_MOMENTS {
                self.report.note_limit();
            }
            if !self.is_cut_short(context) {
                self.go_to(machine, context, lag, true);
                return Stop::Moment;
            }
        }
        // The last moment may have been the present too.
        let has_settled =
            last == Stop::Moment && !self.moment.is_behind && !self.is_cut_short(context);
        if !has_settled {
            let has_own_steps = last == Stop::Moment || next.is_some();
            self.go_to(machine, context, Clock::ZERO, has_own_steps);
        }
        let mut has_released = false;
        tend(machine, &mut Chore::Retry(&mut has_released), context);
        let is_needless = self.moments == 0 && matches!(polling, Polling::AfterMoments);
        match is_needless || has_settled && !has_released {
            true => Stop::PresentWithoutPolls,
            false => Stop::Present,
        }
    }

    #[inline(always)]
    fn go_to(
        &mut self,
        machine: &mut M,
        context: &mut C,
        lag: <M::Time as Time>::Clock,
        has_own_steps: bool,
    ) {
        // Rows that push and pop in turn must not get new steps each time that they go back.
        if has_own_steps && !(Self::MAY_POP && take(&mut self.moment.has_popped)) {
            self.steps = 0;
        }
        self.moment.go_to(lag);
        self.renew_nested_steps();
        self.witness.moment(machine, &self.moment);
        tend(machine, &mut Chore::Arrive(&self.moment), context);
    }

    #[inline]
    pub async fn start(&mut self, machine: &mut M, context: &mut C) {
        if !machine.has_started() {
            machine.begin(&mut self.moment, context).await;
            self.recover(machine, context).await;
        }
    }

    /// Handles what `update` raised, which comes before the moments.
    #[inline(always)]
    pub async fn prepare(&mut self, machine: &mut M, context: &mut C) {
        self.start(machine, context).await;
        self.moment.is_behind = true;
        let guard = BackToPresent::<M, C, E>(machine, PhantomData);
        self.handle_events(guard.0, context).await;
        forget(guard);
        self.moment.has_popped = false;
    }

    /// Offers the errors of the last step to the `failed` rows. An error is the world's doing, so what
    /// follows begins in the present, and a long frame doesn't use up a back-off.
    #[inline(always)]
    pub async fn recover(&mut self, machine: &mut M, context: &mut C) {
        while M::has_failure(context) {
            (self.moment.is_timely, self.has_recovered) = (false, true);
            // The error may have ended a poll in the middle of a `for` row.
            self.moment.is_in_stretch = false;
            self.witness.recovering();
            if let Polled::Row(next) = machine.recover(&mut self.moment, context).await {
                self.follow(machine, context, next).await;
            }
        }
    }

    #[inline(always)]
    pub async fn handle_events(&mut self, machine: &mut M, context: &mut C) {
        if has_backlog(machine, context) {
            self.take_steps(machine, context, false).await;
        }
    }

    #[inline(never)]
    pub async fn take_nested_steps(
        &mut self,
        machine: &mut M,
        context: &mut C,
        polled: Option<Polled<M::Next>>,
    ) {
        if let Some(polled) = polled {
            self.take_polled(machine, context, polled).await;
        }
        self.take_steps(machine, context, false).await;
        // Its parent's next order is a new call to it, which would let a row that retries at once go on for ever.
        if M::RECOVERS && self.has_recovered {
            self.take_steps(machine, context, true).await;
        }
    }

    #[cold]
    fn must_go_back(&mut self, machine: &mut M, context: &mut C) -> bool {
        let lag = self.waiting_moment(machine, context);
        self.moment.has_popped = matches!(lag, Some(lag) if lag > self.moment.lag);
        self.moment.has_popped
    }

    /// How long ago the earliest was, unless the call will skip it.
    #[cold]
    fn waiting_moment(&self, machine: &mut M, context: &mut C) -> Option<<M::Time as Time>::Clock> {
        let lag = rare_timers(machine, Purpose::NextMoment, context).lag;
        lag.filter(|_| !self.is_cut_short(context))
    }

    /// Handles the oldest raised event, or else the oldest released one.
    #[inline]
    async fn handle_waiting_event(&mut self, machine: &mut M, context: &mut C) {
        let (event, source) = if let Some(event) = machine.take_raised() {
            (event, Source::Raised)
        } else if let Some(event) = machine.take_released(&self.moment) {
            (event, Source::Released)
        } else {
            return;
        };
        let outcome = self.handle(machine, context, event, source).await;
        // Deferring again is free, or a long queue would eat the budget.
        let is_free = matches!((source, &outcome), (Source::Released, Outcome::Deferred));
        self.steps += u32::from(!is_free);
    }

    /// The loop's one copy of `dispatch_and_move`.
    #[inline(never)]
    pub async fn handle(
        &mut self,
        machine: &mut M,
        context: &mut C,
        event: E,
        source: Source,
    ) -> Outcome<M::Id, E> {
        self.dispatch_and_move::<false>(machine, context, event, source)
            .await
    }

    /// Dispatches an event, and takes its row's target. The shortcut has its routes inline, so that
    /// the optimiser can join each row to its own.
    #[inline(always)]
    pub async fn dispatch_and_move<const IS_SHORTCUT: bool>(
        &mut self,
        machine: &mut M,
        context: &mut C,
        event: E,
        source: Source,
    ) -> Outcome<M::Id, E> {
        if (M::HAS_CHANGING_TIMERS || Self::RUNS_OTHERS) && matches!(source, Source::Sent) {
            timers(machine, Purpose::CaughtUp, context);
        }
        let outcome = dispatch(
            machine,
            event,
            source,
            &mut self.moment,
            context,
            self.witness,
        )
        .await;
        self.moment.has_refusal |= matches!(outcome, Outcome::Refused);
        match outcome.take_target() {
            Ok(next) => {
                self.moment.has_refusal |= next.has_refusal();
                if IS_SHORTCUT {
                    let moved = machine.follow(next, &mut self.moment, context).await;
                    self.count(machine, moved);
                } else {
                    self.follow(machine, context, next).await;
                }
                Outcome::Stay.ending_in(self.leaf)
            }
            Err(outcome) => outcome,
        }
    }

    /// Takes what a poll has found. False if that is nothing, so that the machine has settled.
    #[inline(always)]
    pub async fn take_polled(
        &mut self,
        machine: &mut M,
        context: &mut C,
        polled: Polled<M::Next>,
    ) -> bool {
        match polled {
            _ if is_settled(&polled, machine, &self.moment, context) => return false,
            Polled::Idle => {
                self.moment.is_timely = self.moment.was_poll_timely;
                return true;
            }
            Polled::Nested => return true,
            Polled::Row(next) => {
                self.witness.dropping_request(machine);
                machine.drop_request();
                self.follow(machine, context, next).await;
            }
            Polled::Request(next) if M::HAS_REQUESTS => {
                self.transition(machine, context, next).await
            }
            Polled::Request(_) | Polled::Script => {}
        }
        self.renew_nested_steps();
        self.steps += 1;
        true
    }

    /// Takes a row's target by its route. It is out of line, so that the hooks are copied once.
    #[inline(never)]
    async fn follow(&mut self, machine: &mut M, context: &mut C, next: M::Next) {
        let moved = machine.follow(next, &mut self.moment, context).await;
        self.count(machine, moved);
    }

    /// Takes any target.
    #[inline]
    pub async fn transition(&mut self, machine: &mut M, context: &mut C, next: M::Next) {
        let moved = machine.transition(next, &mut self.moment, context).await;
        self.count(machine, moved);
    }

    #[inline(always)]
    fn count(&mut self, machine: &M, moved: Moved<M::Id>) {
        self.witness.moved(machine);
        explorer::note_states(machine);
        self.report.add(Report::of(moved.transitions));
        self.leaf = Some(moved.to);
    }

    #[inline(always)]
    fn renew_nested_steps(&mut self) {
        if Self::RUNS_OTHERS {
            self.moment.nested_steps = 0;
        }
    }

    #[inline(always)]
    pub fn is_cut_short(&self, context: &C) -> bool {
        self.report.hit_limit()
            || Self::RUNS_OTHERS && self.moment.nested_report.hit_limit()
            || M::has_failed(context)
    }

    #[inline(always)]
    pub fn note_trouble(&self) {
        explorer::note_trouble(self.report, self.moment.has_refusal);
        explorer::note_trouble(self.moment.nested_report, false);
    }

    #[inline(always)]
    pub fn report(&self) -> Report {
        self.note_trouble();
        let mut report = self.report;
        report.note_refusal(self.moment.has_refusal);
        if Self::RUNS_OTHERS {
            report.add(self.moment.nested_report);
        }
        report
    }
}

/// Whether a call polls in the present.
#[derive(Clone, Copy)]
pub enum Polling {
    Always,
    AfterMoments,
    /// It is known that no moment is waiting.
    OnlyPresent,
    /// The machine has settled already.
    Never,
}

/// Where in time a call is taking steps.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    /// It has yet to look for moments, or a `pop` has brought back earlier ones.
    Unknown,
    Moment,
    Present,
    PresentWithoutPolls,
}

/// Keeps a call that panics, or that is dropped half-way, from leaving the machine at a moment.
struct BackToPresent<'a, M: Rules<C, E>, C: ?Sized, E>(&'a mut M, PhantomData<fn(&mut C, E)>);

impl<M: Rules<C, E>, C: ?Sized, E> Drop for BackToPresent<'_, M, C, E> {
    fn drop(&mut self) {
        self.0.arrive(&Moment::present());
    }
}

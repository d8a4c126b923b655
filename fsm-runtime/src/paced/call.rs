//! The settle-and-update loop that every machine shares.
//!
//! Like all of this folder it is compiled twice, and for the blocking copy `#[paced]` takes out each
//! `async` and `.await`. So nothing here may recurse, or run the user's code in a closure.
//!
//! [`Call`] is the loop. There is one shortcut, for a machine with nothing waiting: a call takes the
//! loop's first turn inline, and hands over if that leaves more to do.
//!
//! Unoptimised, a function with a large machine's rows inlined has a large frame. So those that
//! are called from several places are inlined only in a release.

use core::marker::PhantomData;
use core::mem::{forget, swap, take};

use super::paced;
use super::rules::Rules;
use crate::engine::clock::Clock;
use crate::engine::moment::Moment;
use crate::engine::next::{Moved, Next};
use crate::engine::order::{Chore, Order};
use crate::engine::poll::Polled;
use crate::engine::time::{Dt, Time};
use crate::engine::timers::{Purpose, Timers};
use crate::engine::witness::{Source, Witness};
#[cfg(feature = "explore")]
use crate::explore;
use crate::{Outcome, Report};

/// So that a huge `dt` can't stall a frame.
const MOST_MOMENTS: u32 = 65_536;

/// Settles, then gives all of `dt` to the states that are active by then.
#[paced]
#[inline(always)]
pub async fn tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    witness: Witness,
) -> Report {
    settle_and_update(machine, Some(dt), context, witness).await
}

/// Goes through the waiting moments and the present, until nothing more happens.
#[paced]
#[inline(always)]
pub async fn settle<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) -> Report {
    settle_and_update(machine, None, context, witness).await
}

#[paced]
#[inline(always)]
async fn settle_and_update<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: Option<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Report {
    if matches!(dt, Some(dt) if !dt.is_usual()) || !is_up_to_date(machine, context) {
        return without_shortcut(machine, context, dt, witness).await;
    }
    let mut moment = Moment::present();
    let polled = poll(machine, &mut moment, context, witness).await;
    if !is_settled(&polled, machine, &moment, context)
        || moment.has_refusal
        || moment.nested_report.hit_limit()
        || M::has_failed(context)
    {
        return after_first_poll(machine, context, dt, polled, moment, witness).await;
    }
    if let Some(dt) = dt {
        machine.update(Dt(dt), context).await;
        if M::has_failure(context) {
            let mut call = Call::new(witness);
            call.recover(machine, context).await;
            return call.report();
        }
    }
    Report::NOTHING
}

#[paced]
#[cold]
#[inline(never)]
async fn without_shortcut<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    dt: Option<M::Time>,
    witness: Witness,
) -> Report {
    let mut call = Call::new(witness);
    call.prepare(machine, context).await;
    call.settle(machine, context, dt, Polling::Always).await
}

#[paced]
#[cold]
#[inline(never)]
async fn after_first_poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    dt: Option<M::Time>,
    polled: Polled<M::Next>,
    moment: Moment<M::Time>,
    witness: Witness,
) -> Report {
    let mut call = Call::new(witness);
    call.moment = moment;
    let polling = match call.take_polled(machine, context, polled).await {
        true => Polling::OnlyPresent,
        false => Polling::Never,
    };
    call.settle(machine, context, dt, polling).await
}

/// Dispatches `event`, after whatever was waiting and before the events that it causes.
#[paced]
#[inline(always)]
pub async fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
    witness: Witness,
) -> Outcome<M::Id, E> {
    if !M::NEEDS_LOOP {
        start(machine, context, witness).await;
    } else if !is_up_to_date(machine, context) {
        return send_late(machine, event, context, witness).await;
    }
    let moment = &mut Moment::present();
    let outcome = dispatch(machine, event, Source::Sent, moment, context, witness).await;
    let outcome = match outcome.take_target() {
        Ok(next) => {
            #[cfg(feature = "explore")]
            explore::note_trouble(Report::NOTHING, next.has_refusal());
            let moved = machine.follow(next, moment, context).await;
            witness.moved(machine);
            #[cfg(feature = "explore")]
            explore::note_states(machine);
            Outcome::Goto(moved.to)
        }
        Err(outcome) => outcome,
    };
    #[cfg(feature = "explore")]
    explore::note_trouble(
        moment.nested_report,
        moment.has_refusal || matches!(outcome, Outcome::Refused),
    );
    if M::NEEDS_LOOP && (machine.has_waiting_event() || M::has_failure(context)) {
        return outcome.ending_in(after_event(machine, context, witness).await);
    }
    outcome
}

#[paced]
#[cold]
#[inline(never)]
async fn send_late<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
    witness: Witness,
) -> Outcome<M::Id, E> {
    let mut call = Call::new(witness);
    call.prepare(machine, context).await;
    call.settle(machine, context, None, Polling::AfterMoments)
        .await;
    call.moment = Moment::present();
    let outcome = call.handle(machine, context, event, Source::Sent).await;
    call.handle_events(machine, context).await;
    #[cfg(feature = "explore")]
    call.note_trouble();
    outcome.ending_in(call.leaf)
}

/// Says where the last transition led, if there was one.
#[paced]
#[inline(never)]
async fn after_event<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) -> Option<M::Id> {
    let mut call = Call::new(witness);
    call.handle_events(machine, context).await;
    #[cfg(feature = "explore")]
    call.note_trouble();
    call.leaf
}

/// Takes the transition to `next`, then handles the events that are waiting.
#[paced]
#[inline]
pub async fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
    witness: Witness,
) -> Report {
    let mut call = Call::new(witness);
    call.start(machine, context).await;
    if !M::has_failed(context) {
        let is_allowed = machine.allows(&next);
        call.moment.has_refusal = next.has_refusal() || !is_allowed;
        match is_allowed {
            true => call.transition(machine, context, next).await,
            false => witness.refused(),
        }
    }
    call.handle_events(machine, context).await;
    call.report()
}

/// Runs the first `enter` hooks, unless they have run.
#[paced]
#[inline(always)]
pub async fn start<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) {
    if !machine.has_started() {
        Call::new(witness).start(machine, context).await;
    }
}

/// The time until there is something for `settle` to do, if that depends on time alone.
#[inline]
pub fn due_in<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Option<M::Time> {
    let mut timers = timers(machine, Purpose::NextWork, context);
    if !machine.has_started() || machine.has_waiting_event() {
        timers.work();
    }
    timers.soonest.map(Time::at_least)
}

/// Whether the machine has started, and has neither an event nor a moment waiting.
#[inline(always)]
fn is_up_to_date<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> bool {
    machine.has_started()
        && !machine.has_waiting_event()
        && !machine.has_deferred_event()
        && matches!(
            timers(machine, Purpose::AnyMoment, context),
            Timers {
                lag: None,
                has_deferred_event: false,
                ..
            }
        )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn timers<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    purpose: Purpose,
    context: &mut C,
) -> Timers<M::Time> {
    let mut timers = Timers::new(purpose);
    tend(machine, &mut Chore::ListTimers(&mut timers), context);
    timers
}

/// As `timers`, for the places that are seldom reached, which share one copy of them.
#[cold]
#[inline(never)]
fn rare_timers<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    purpose: Purpose,
    context: &mut C,
) -> Timers<M::Time> {
    timers(machine, purpose, context)
}

/// Does a chore for this machine, and for those that it runs.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tend<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    chore: &mut Chore<'_, M::Time>,
    context: &mut C,
) {
    match chore {
        Chore::ListTimers(timers) => machine.timers(timers, context),
        Chore::Arrive(moment) => machine.arrive(moment),
        Chore::Retry(has_released) => {
            machine.retry();
            **has_released |= machine.has_waiting_event();
        }
        #[cfg(feature = "explore")]
        Chore::TakeClocks => machine.take_clocks(),
    }
    machine.tend_runs(chore, context);
}

#[paced]
#[cfg_attr(not(debug_assertions), inline(always))]
async fn poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Polled<M::Next> {
    (moment.is_timely, moment.was_poll_timely) = (false, false);
    moment.has_finished = false;
    moment.breadth = M::BREADTH;
    match poll_rows(machine, moment, context, witness).await {
        Polled::Idle if !has_error::<M, C, E>(context) => {
            machine.poll_scripts(moment, context).await
        }
        polled => polled,
    }
}

/// Tries the machine's own rows, and below them those of the machines that it runs.
#[paced]
#[inline(always)]
async fn poll_rows<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Polled<M::Next> {
    let before = witness.polling(machine, moment);
    let polled = machine.poll(moment, context).await;
    witness.polled(machine, moment, before, &polled);
    match polled {
        Polled::Idle
            if !has_error::<M, C, E>(context) && machine.poll_runs(moment, context).await =>
        {
            Polled::Nested
        }
        polled => polled,
    }
}

/// One turn of the loop for a machine that another runs, with the events that it causes. False if it took no step.
#[paced]
#[inline(always)]
pub async fn nested_step<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> bool {
    let (breadth, steps) = (moment.breadth, moment.nested_steps / moment.breadth);
    if steps >= M::LIMIT {
        moment.nested_report.note_limit();
        witness.hit_limit();
        return false;
    }
    moment.breadth = breadth.saturating_mul(M::BREADTH);
    let polled = match order {
        _ if machine.has_waiting_event() => None,
        Order::Rows => Some(poll_rows(machine, moment, context, witness).await),
        _ => Some(machine.poll_scripts(moment, context).await),
    };
    moment.breadth = breadth;
    match polled {
        Some(Polled::Idle) if !machine.has_waiting_event() && !M::has_failure(context) => {
            moment.is_timely = moment.was_poll_timely && machine.has_finished();
            false
        }
        polled => {
            let mut call = Call::new(witness);
            call.steps = steps;
            swap(&mut call.moment, moment);
            let before = call.moment.nested_steps;
            call.take_nested_steps(machine, context, polled).await;
            swap(&mut call.moment, moment);
            (moment.nested_steps, moment.breadth) = (before + (call.steps - steps), breadth);
            moment.nested_report.add(call.report);
            true
        }
    }
}

/// Offers the errors of its hooks to a machine that another runs.
#[paced]
#[inline(always)]
pub async fn nested_recover<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) {
    if M::has_failure(context) {
        let mut call = Call::new(witness);
        swap(&mut call.moment, moment);
        call.recover(machine, context).await;
        swap(&mut call.moment, moment);
        moment.nested_report.add(call.report);
    }
}

#[inline(always)]
fn has_error<M: Rules<C, E>, C: ?Sized, E>(context: &C) -> bool {
    M::has_failed(context) || M::has_failure(context)
}

/// Whether a poll has found nothing to do, and has left nothing for another.
#[inline(always)]
fn is_settled<M: Rules<C, E>, C: ?Sized, E>(
    polled: &Polled<M::Next>,
    machine: &M,
    moment: &Moment<M::Time>,
    context: &C,
) -> bool {
    matches!(polled, Polled::Idle)
        && !moment.has_finished
        && !machine.has_waiting_event()
        && !M::has_failure(context)
}

#[paced]
#[cfg_attr(not(debug_assertions), inline(always))]
async fn dispatch<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    source: Source,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Outcome<M::Next, E> {
    witness.event(machine, &event, source);
    let outcome = machine.dispatch(event, moment, context).await;
    witness.outcome(&outcome);
    outcome
}

/// Whether a call polls in the present.
#[derive(Clone, Copy)]
enum Polling {
    Always,
    AfterMoments,
    /// It is known that no moment is waiting.
    OnlyPresent,
    /// The machine has settled already.
    Never,
}

/// Keeps a call that panics, or that is dropped half-way, from leaving the machine at a moment.
struct BackToPresent<'a, M: Rules<C, E>, C: ?Sized, E>(&'a mut M, PhantomData<fn(&mut C, E)>);

impl<M: Rules<C, E>, C: ?Sized, E> Drop for BackToPresent<'_, M, C, E> {
    fn drop(&mut self) {
        self.0.arrive(&Moment::present());
    }
}

/// One call into a machine.
///
/// The machine and the context are not among its fields, as the optimiser would then have to allow
/// for their overlapping.
struct Call<M: Rules<C, E>, C: ?Sized, E> {
    witness: Witness,
    moment: Moment<M::Time>,
    /// Those of this moment.
    steps: u32,
    report: Report,
    /// Where the last transition led.
    leaf: Option<M::Id>,
    has_recovered: bool,
    parameters: PhantomData<fn(&mut C, E)>,
}

#[paced]
impl<M: Rules<C, E>, C: ?Sized, E> Call<M, C, E> {
    #[inline(always)]
    fn new(witness: Witness) -> Self {
        Self {
            witness,
            moment: Moment::present(),
            steps: 0,
            report: Report::NOTHING,
            leaf: None,
            has_recovered: false,
            parameters: PhantomData,
        }
    }

    #[inline]
    async fn start(&mut self, machine: &mut M, context: &mut C) {
        if !machine.has_started() {
            machine.begin(&mut self.moment, context).await;
            self.recover(machine, context).await;
        }
    }

    /// Handles what `update` raised, which comes before the moments.
    #[inline(always)]
    async fn prepare(&mut self, machine: &mut M, context: &mut C) {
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
    async fn recover(&mut self, machine: &mut M, context: &mut C) {
        while M::has_failure(context) {
            (self.moment.is_timely, self.has_recovered) = (false, true);
            self.witness.recovering();
            if let Polled::Row(next) = machine.recover(&mut self.moment, context).await {
                self.follow(machine, context, next).await;
            }
        }
    }

    /// Goes through the moments and then the present, and updates if there is a `dt`.
    #[inline(never)]
    async fn settle(
        &mut self,
        machine: &mut M,
        context: &mut C,
        dt: Option<M::Time>,
        polling: Polling,
    ) -> Report {
        let guard = BackToPresent::<M, C, E>(machine, PhantomData);
        let mut moments = 0;
        let mut is_at_moment = false;
        let mut goes_back = !matches!(polling, Polling::OnlyPresent);
        while !matches!(polling, Polling::Never) {
            let machine = &mut *guard.0;
            if goes_back || is_at_moment {
                let next = timers(machine, Purpose::NextMoment, context).lag;
                moments += u32::from(next.is_some());
                if moments > MOST_MOMENTS {
                    self.report.note_limit();
                }
                match next {
                    Some(lag) if !self.is_cut_short(context) => {
                        self.go_to(machine, context, lag, true);
                        is_at_moment = true;
                    }
                    _ => {
                        // The last moment may have been the present too.
                        let is_settled =
                            !goes_back && !self.moment.is_behind && !self.is_cut_short(context);
                        if !is_settled {
                            self.go_to(
                                machine,
                                context,
                                Clock::ZERO,
                                is_at_moment || next.is_some(),
                            );
                        }
                        let mut has_released = false;
                        tend(machine, &mut Chore::Retry(&mut has_released), context);
                        if is_settled && !has_released
                            || moments == 0 && matches!(polling, Polling::AfterMoments)
                        {
                            self.take_steps(machine, context, false).await;
                            break;
                        }
                        is_at_moment = false;
                    }
                }
            }
            goes_back = self.take_steps(machine, context, true).await;
            if !goes_back && !is_at_moment {
                break;
            }
        }
        forget(guard);
        self.finish(machine, context, dt).await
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
        if has_own_steps && !take(&mut self.moment.has_popped) {
            self.steps = 0;
        }
        self.moment.go_to(lag);
        self.witness.moment(machine, &self.moment);
        tend(machine, &mut Chore::Arrive(&self.moment), context);
    }

    #[inline(always)]
    async fn handle_events(&mut self, machine: &mut M, context: &mut C) {
        if machine.has_waiting_event() || M::has_failure(context) {
            self.take_steps(machine, context, false).await;
        }
    }

    /// Handles the waiting events, and if it `polls` takes what it finds, until nothing more happens.
    /// True if it broke off, since a `pop` brought back an earlier moment.
    #[cfg_attr(not(debug_assertions), inline(always))]
    async fn take_steps(&mut self, machine: &mut M, context: &mut C, polls: bool) -> bool {
        loop {
            self.recover(machine, context).await;
            if polls && self.moment.has_popped && self.must_go_back(machine, context) {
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

    #[inline(never)]
    async fn take_nested_steps(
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
        let lag = rare_timers(machine, Purpose::NextMoment, context).lag;
        self.moment.has_popped =
            !self.is_cut_short(context) && matches!(lag, Some(lag) if lag > self.moment.lag);
        self.moment.has_popped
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

    /// Dispatches an event, and takes its row's target.
    #[inline(never)]
    async fn handle(
        &mut self,
        machine: &mut M,
        context: &mut C,
        event: E,
        source: Source,
    ) -> Outcome<M::Id, E> {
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
                self.follow(machine, context, next).await;
                Outcome::Stay
            }
            Err(outcome) => outcome,
        }
    }

    /// Takes what a poll has found. False if that is nothing, so that the machine has settled.
    #[inline(always)]
    async fn take_polled(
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
        self.moment.nested_steps = 0;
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
    async fn transition(&mut self, machine: &mut M, context: &mut C, next: M::Next) {
        let moved = machine.transition(next, &mut self.moment, context).await;
        self.count(machine, moved);
    }

    #[inline(always)]
    fn count(&mut self, machine: &M, moved: Moved<M::Id>) {
        self.witness.moved(machine);
        #[cfg(feature = "explore")]
        explore::note_states(machine);
        self.report.add(Report::of(moved.transitions));
        self.leaf = Some(moved.to);
    }

    #[inline(always)]
    fn is_cut_short(&self, context: &C) -> bool {
        self.report.hit_limit() || self.moment.nested_report.hit_limit() || M::has_failed(context)
    }

    #[inline(always)]
    async fn finish(&mut self, machine: &mut M, context: &mut C, dt: Option<M::Time>) -> Report {
        if self.is_cut_short(context) {
            rare_timers(machine, Purpose::UseUp, context);
        }
        if let Some(mut dt) = dt {
            if !dt.is_valid() {
                self.report.note_bad_dt();
                dt = Time::ZERO;
            }
            if !M::has_failed(context) {
                machine.update(Dt(dt), context).await;
                self.recover(machine, context).await;
            }
        }
        self.report()
    }

    #[cfg(feature = "explore")]
    fn note_trouble(&self) {
        explore::note_trouble(self.report, self.moment.has_refusal);
        explore::note_trouble(self.moment.nested_report, false);
    }

    #[inline(always)]
    fn report(&self) -> Report {
        #[cfg(feature = "explore")]
        self.note_trouble();
        let mut report = self.report;
        report.note_refusal(self.moment.has_refusal);
        report.add(self.moment.nested_report);
        report
    }
}

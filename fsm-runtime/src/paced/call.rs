//! The settle-and-update loop that every machine shares.
//!
//! Like all of this folder it is compiled twice, and for the blocking copy `#[paced]` takes out each
//! `async` and `.await`. So nothing here may recurse, or run the user's code in a closure.
//!
//! [`Call`] is the loop. `tick` and `send` each have one shortcut, for a machine with nothing waiting:
//! they take the loop's first turn inline, and hand over to it if that leaves more to do.
//!
//! Unoptimised, a function with a large machine's rows inlined has a large frame. So those that
//! are called from several places are inlined only in a release.

use core::marker::PhantomData;
use core::mem::{swap, take};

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
    if !dt.is_valid() || !is_up_to_date(machine, context) {
        return whole_tick(machine, dt, context, witness).await;
    }
    let mut moment = Moment::present();
    let polled = poll(machine, &mut moment, context, witness).await;
    if is_settled(&polled, machine, &moment, context)
        && !moment.has_refusal
        && !moment.nested_report.hit_limit()
        && !M::has_failed(context)
    {
        machine.update(Dt(dt), context).await;
        if M::has_failure(context) {
            return recover(machine, context, witness).await;
        }
        return Report::NOTHING;
    }
    rest_of_tick(machine, dt, context, witness, polled, moment).await
}

#[paced]
#[inline(never)]
async fn whole_tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    witness: Witness,
) -> Report {
    let mut call = Call::new(machine, context, witness);
    call.settle(Polling::Always, None).await;
    call.update(dt).await
}

#[paced]
#[inline(never)]
async fn rest_of_tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    witness: Witness,
    polled: Polled<M::Next>,
    moment: Moment<M::Time>,
) -> Report {
    let mut call = Call::new(machine, context, witness);
    call.moment = moment;
    call.settle(Polling::Always, Some(polled)).await;
    call.update(dt).await
}

/// Offers the errors of a step that was taken outside the loop.
#[paced]
#[cold]
#[inline(never)]
async fn recover<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) -> Report {
    let mut call = Call::new(machine, context, witness);
    call.recover().await;
    call.report()
}

/// Goes through the waiting moments and the present, until nothing more happens.
#[paced]
#[inline]
pub async fn settle<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) -> Report {
    let mut call = Call::new(machine, context, witness);
    call.settle(Polling::Always, None).await;
    call.report()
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
    let (mut leaf, mut steps) = (None, 0);
    if !is_up_to_date(machine, context) {
        (leaf, steps) = catch_up(machine, context, witness).await;
    }
    let moment = &mut Moment::present();
    let outcome = dispatch(machine, event, Source::Sent, moment, context, witness).await;
    let outcome = match outcome {
        Outcome::Goto(next) => {
            #[cfg(feature = "explore")]
            explore::note_trouble(Report::NOTHING, next.has_refusal());
            let moved = machine.follow(next, moment, context).await;
            witness.moved(machine);
            #[cfg(feature = "explore")]
            explore::note_states(machine);
            leaf = Some(moved.to);
            Outcome::Goto(moved.to)
        }
        Outcome::Stay => Outcome::Stay,
        Outcome::Unhandled(event) => Outcome::Unhandled(event),
        Outcome::Deferred => Outcome::Deferred,
        Outcome::Refused => Outcome::Refused,
    };
    #[cfg(feature = "explore")]
    explore::note_trouble(
        moment.nested_report,
        moment.has_refusal || matches!(outcome, Outcome::Refused),
    );
    if machine.has_waiting_event() || M::has_failure(context) {
        leaf = handle_events(machine, steps, context, witness)
            .await
            .or(leaf);
    }
    match (outcome, leaf) {
        (Outcome::Goto(_) | Outcome::Stay, Some(leaf)) => Outcome::Goto(leaf),
        (outcome, _) => outcome,
    }
}

/// Says where the last transition led, if there was one, and how many steps the present has had.
#[paced]
#[cold]
#[inline(never)]
async fn catch_up<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) -> (Option<M::Id>, u32) {
    let mut call = Call::new(machine, context, witness);
    call.settle(Polling::AfterMoments, None).await;
    #[cfg(feature = "explore")]
    call.note_trouble();
    (call.leaf, call.steps)
}

/// Says where the last transition led, if there was one.
#[paced]
#[inline(never)]
async fn handle_events<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    steps: u32,
    context: &mut C,
    witness: Witness,
) -> Option<M::Id> {
    let mut call = Call::new(machine, context, witness);
    call.steps = steps;
    call.take_steps(false, None).await;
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
    let mut call = Call::new(machine, context, witness);
    call.start().await;
    if !M::has_failed(call.context) {
        let is_allowed = call.machine.allows(&next);
        call.moment.has_refusal = next.has_refusal() || !is_allowed;
        match is_allowed {
            true => call.transition(next).await,
            false => witness.refused(),
        }
    }
    call.take_steps(false, None).await;
    call.report()
}

/// Runs the first `enter` hooks, unless they have run.
#[paced]
#[inline]
pub async fn start<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
    witness: Witness,
) {
    Call::new(machine, context, witness).start().await;
}

/// The time until there is something for `settle` to do, if that depends on time alone.
#[inline]
pub fn due_in<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Option<M::Time> {
    let mut timers = Timers::new(Purpose::NextWork);
    tend(machine, &mut Chore::ListTimers(&mut timers), context);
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
            timers(machine, context),
            Timers {
                lag: None,
                has_deferred_event: false,
                ..
            }
        )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn timers<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Timers<M::Time> {
    let mut timers = Timers::new(Purpose::NextMoment);
    tend(machine, &mut Chore::ListTimers(&mut timers), context);
    timers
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
        polled => take_nested_steps(machine, steps, polled, moment, context, witness).await,
    }
}

#[paced]
#[inline(never)]
async fn take_nested_steps<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    steps: u32,
    polled: Option<Polled<M::Next>>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> bool {
    let (mut call, before) = (Call::new(machine, context, witness), moment.nested_steps);
    call.steps = steps;
    swap(&mut call.moment, moment);
    call.take_steps(false, polled).await;
    // Its parent's next order is a new call to it, which would let a row that retries at once go on for ever.
    if call.has_recovered {
        let breadth = call.moment.breadth;
        call.take_steps(true, None).await;
        call.moment.breadth = breadth;
    }
    swap(&mut call.moment, moment);
    moment.nested_steps = before + (call.steps - steps);
    moment.nested_report.add(call.report);
    true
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
        let mut call = Call::new(machine, context, witness);
        swap(&mut call.moment, moment);
        call.recover().await;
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
#[derive(Clone, Copy, PartialEq)]
enum Polling {
    Always,
    AfterMoments,
}

/// One call into a machine.
struct Call<'a, M: Rules<C, E>, C: ?Sized, E> {
    machine: &'a mut M,
    context: &'a mut C,
    witness: Witness,
    moment: Moment<M::Time>,
    /// Those of this moment.
    steps: u32,
    report: Report,
    /// Where the last transition led.
    leaf: Option<M::Id>,
    has_recovered: bool,
    events: PhantomData<fn(E)>,
}

#[paced]
impl<'a, M: Rules<C, E>, C: ?Sized, E> Call<'a, M, C, E> {
    #[inline(always)]
    fn new(machine: &'a mut M, context: &'a mut C, witness: Witness) -> Self {
        Self {
            machine,
            context,
            witness,
            moment: Moment::present(),
            steps: 0,
            report: Report::NOTHING,
            leaf: None,
            has_recovered: false,
            events: PhantomData,
        }
    }

    #[inline]
    async fn start(&mut self) {
        if !self.machine.has_started() {
            self.machine.begin(&mut self.moment, self.context).await;
            self.recover().await;
        }
    }

    /// Offers the errors of the last step to the `failed` rows. An error is the world's doing, so what
    /// follows begins in the present, and a long frame doesn't use up a back-off.
    #[inline(always)]
    async fn recover(&mut self) {
        while M::has_failure(self.context) {
            (self.moment.is_timely, self.has_recovered) = (false, true);
            self.witness.recovering();
            let found = (self.machine).recover(&mut self.moment, self.context).await;
            if let Polled::Row(next) = found {
                self.follow(next).await;
            }
        }
    }

    /// Handles what `update` raised, then goes through the moments, and then the present.
    /// A tick that was up to date has `polled` once already.
    async fn settle(&mut self, polling: Polling, mut polled: Option<Polled<M::Next>>) {
        let mut polls = polling == Polling::Always;
        if polled.is_none() {
            self.start().await;
            self.moment.is_behind = true;
            self.take_steps(false, None).await;
        }
        let mut moments = 0;
        loop {
            let (mut is_polled, mut has_released) = (false, false);
            if polled.is_none() {
                let before = moments;
                is_polled = self.go_through_moments(&mut moments).await;
                polls |= moments > before;
                self.tend(Chore::Retry(&mut has_released));
            }
            let polls = polls && (!is_polled || has_released);
            if !self.take_steps(polls, polled.take()).await {
                break;
            }
        }
        if self.is_cut_short() {
            self.tend(Chore::ListTimers(&mut Timers::new(Purpose::UseUp)));
        }
    }

    /// Ends in the present, and says whether the last moment was the present too.
    #[inline(always)]
    async fn go_through_moments(&mut self, moments: &mut u32) -> bool {
        let (before, mut is_settled) = (*moments, false);
        while let Some(lag) = self.next_moment() {
            *moments += 1;
            if *moments > MOST_MOMENTS {
                self.report.note_limit();
            }
            is_settled = false;
            if self.is_cut_short() {
                break;
            }
            self.go_to(lag, true);
            is_settled = !self.take_steps(true, None).await && !self.moment.is_behind;
            is_settled &= !self.is_cut_short();
        }
        if !is_settled {
            self.go_to(Clock::ZERO, *moments > before);
        }
        is_settled
    }

    #[inline(always)]
    fn go_to(&mut self, lag: <M::Time as Time>::Clock, has_own_steps: bool) {
        // Rows that push and pop in turn must not get new steps each time that they go back.
        if has_own_steps && !take(&mut self.moment.has_popped) {
            self.steps = 0;
        }
        self.moment.go_to(lag);
        self.witness.moment(self.machine, &self.moment);
        tend(self.machine, &mut Chore::Arrive(&self.moment), self.context);
    }

    /// Handles the waiting events, and if it `polls` takes what it finds, until nothing more happens.
    /// True if it broke off, since a `pop` brought back an earlier moment.
    async fn take_steps(&mut self, polls: bool, mut polled: Option<Polled<M::Next>>) -> bool {
        loop {
            if let Some(polled) = polled.take() {
                if is_settled(&polled, self.machine, &self.moment, self.context) {
                    return false;
                }
                self.take_polled(polled).await;
            }
            self.recover().await;
            if polls && self.moment.has_popped && self.must_go_back() {
                return true;
            }
            if self.steps >= M::LIMIT {
                self.report.note_limit();
                self.witness.hit_limit();
                return false;
            }
            if self.machine.has_waiting_event() {
                self.handle_waiting_event().await;
            } else if polls && !M::has_failed(self.context) {
                let (moment, witness) = (&mut self.moment, self.witness);
                polled = Some(poll(self.machine, moment, self.context, witness).await);
            } else {
                return false;
            }
        }
    }

    #[cold]
    fn must_go_back(&mut self) -> bool {
        let lag = self.next_moment().filter(|_| !self.is_cut_short());
        self.moment.has_popped = lag.is_some_and(|lag| lag > self.moment.lag);
        self.moment.has_popped
    }

    /// Handles the oldest raised event, or else the oldest released one.
    #[inline(always)]
    async fn handle_waiting_event(&mut self) {
        let (event, source) = if let Some(event) = self.machine.take_raised() {
            (event, Source::Raised)
        } else if let Some(event) = self.machine.take_released(&self.moment) {
            (event, Source::Released)
        } else {
            return;
        };
        let (moment, witness) = (&mut self.moment, self.witness);
        let outcome = dispatch(self.machine, event, source, moment, self.context, witness).await;
        // Deferring again is free, or a long queue would eat the budget.
        let is_free = matches!((source, &outcome), (Source::Released, Outcome::Deferred));
        self.steps += u32::from(!is_free);
        match outcome {
            Outcome::Goto(next) => {
                self.moment.has_refusal |= next.has_refusal();
                self.follow(next).await;
            }
            Outcome::Refused => self.moment.has_refusal = true,
            Outcome::Stay | Outcome::Deferred | Outcome::Unhandled(_) => {}
        }
    }

    #[inline(always)]
    async fn take_polled(&mut self, polled: Polled<M::Next>) {
        match polled {
            Polled::Idle => {
                self.moment.is_timely = self.moment.was_poll_timely;
                return;
            }
            Polled::Nested => return,
            Polled::Script => {}
            Polled::Row(next) => {
                self.witness.dropping_request(self.machine);
                self.machine.drop_request();
                self.follow(next).await;
            }
            Polled::Request(next) => self.transition(next).await,
        }
        self.moment.nested_steps = 0;
        self.steps += 1;
    }

    /// Takes a row's target by its route. It is out of line, so that the hooks are copied once.
    #[inline(never)]
    async fn follow(&mut self, next: M::Next) {
        let moved = self
            .machine
            .follow(next, &mut self.moment, self.context)
            .await;
        self.count(moved);
    }

    /// Takes any target.
    #[inline(always)]
    async fn transition(&mut self, next: M::Next) {
        let moved = (self.machine)
            .transition(next, &mut self.moment, self.context)
            .await;
        self.count(moved);
    }

    #[inline(always)]
    fn count(&mut self, moved: Moved<M::Id>) {
        self.witness.moved(self.machine);
        #[cfg(feature = "explore")]
        explore::note_states(self.machine);
        self.report.add(Report::of(moved.transitions));
        self.leaf = Some(moved.to);
    }

    /// How long ago the earliest moment was that is still waiting.
    #[inline(never)]
    fn next_moment(&mut self) -> Option<<M::Time as Time>::Clock> {
        timers(self.machine, self.context).lag
    }

    #[inline(always)]
    fn tend(&mut self, mut chore: Chore<'_, M::Time>) {
        tend(self.machine, &mut chore, self.context);
    }

    #[inline(always)]
    fn is_cut_short(&self) -> bool {
        self.report.hit_limit()
            || self.moment.nested_report.hit_limit()
            || M::has_failed(self.context)
    }

    /// Ends a tick.
    #[inline(always)]
    async fn update(mut self, mut dt: M::Time) -> Report {
        if !dt.is_valid() {
            self.report.note_bad_dt();
            dt = Time::ZERO;
        }
        if !M::has_failed(self.context) {
            self.machine.update(Dt(dt), self.context).await;
            self.recover().await;
        }
        self.report()
    }

    #[cfg(feature = "explore")]
    fn note_trouble(&self) {
        explore::note_trouble(self.report, self.moment.has_refusal);
        explore::note_trouble(self.moment.nested_report, false);
    }

    #[inline(always)]
    fn report(mut self) -> Report {
        #[cfg(feature = "explore")]
        self.note_trouble();
        self.report.note_refusal(self.moment.has_refusal);
        self.report.add(self.moment.nested_report);
        self.report
    }
}

//! The settle-and-update loop that every machine shares.
//!
//! Most calls find the machine started and no event waiting, and most ticks take no step. So
//! `send` and `tick` do just that much inline, and hand anything more to a [`Call`].

use core::marker::PhantomData;

use super::next::{Moved, Next};
use super::poll::{Poll, Polled};
use super::rules::Rules;
use super::time::Time;
use crate::{Outcome, Report};

/// Settles, then gives all of `dt` to the states that are active by then.
#[inline(always)]
pub fn tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    if dt.is_plainly_valid() {
        tick_with_valid_dt(machine, dt, context)
    } else {
        tick_with_odd_dt(machine, dt, context)
    }
}

#[cold]
#[inline(never)]
fn tick_with_odd_dt<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    let bad_dt = !dt.is_valid();
    machine.retry();
    let report = tick_from_start(machine, if bad_dt { Time::ZERO } else { dt }, context);
    Report { bad_dt, ..report }
}

#[inline(always)]
pub(crate) fn tick_with_valid_dt<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    if M::QUEUES {
        machine.retry();
    }
    if M::STARTS && !machine.has_started() || M::QUEUES && machine.has_waiting_event() {
        return tick_from_start(machine, dt, context);
    }
    if !M::POLLS {
        machine.update(dt, context);
        return Report::NOTHING;
    }
    let mut poll = Poll::NEW;
    let polled = machine.poll(&mut poll, context);
    if let (Polled::Idle, false) = (&polled, poll.refused) {
        if !(M::QUEUES || M::FAILS) || is_settled(machine, context) {
            machine.update(dt, context);
            return Report::NOTHING;
        }
    }
    tick_from_poll(machine, dt, context, polled, poll.handed_on, poll.refused)
}

/// Whether a poll that took no step has left nothing to do before the update.
#[inline(always)]
fn is_settled<M: Rules<C, E>, C: ?Sized, E>(machine: &M, context: &C) -> bool {
    !(M::QUEUES && machine.has_waiting_event() || M::FAILS && M::has_failed(context))
}

#[cold]
#[inline(never)]
fn tick_from_start<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    start(machine, context);
    settle_and_update(machine, dt, context, 0, Report::NOTHING)
}

/// A tick that takes one step seldom takes another, so this polls once more before it starts a loop.
#[inline(never)]
fn tick_from_poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    polled: Polled<M::Next>,
    overshoot: M::Time,
    refused: bool,
) -> Report {
    let mut call = Call::new(machine, context);
    call.report.refused = refused;
    let goes_on = call.follow_poll(polled, overshoot) || !is_settled(call.machine, call.context);
    if goes_on && (!is_settled(call.machine, call.context) || !call.can_step() || call.poll()) {
        return settle_and_update(call.machine, dt, call.context, call.steps, call.report);
    }
    if !call.has_failed() {
        call.machine.update(dt, call.context);
    }
    call.report
}

#[inline(never)]
fn settle_and_update<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    steps: u32,
    report: Report,
) -> Report {
    let mut call = Call {
        steps,
        report,
        ..Call::new(machine, context)
    };
    call.settle();
    if !call.has_failed() {
        call.machine.update(dt, call.context);
    }
    call.report
}

/// Handles waiting events and polls, until nothing more happens.
#[inline]
pub fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    machine.retry();
    let mut call = Call::begin(machine, context);
    call.settle();
    call.report
}

/// Dispatches `event`, after the events that were waiting and before those that it causes.
#[inline(always)]
pub fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    if M::STARTS && !machine.has_started() || M::QUEUES && machine.has_waiting_event() {
        return send_from_start(machine, event, context);
    }
    let outcome = match machine.dispatch(event, context) {
        Outcome::Goto(next) => Outcome::Goto(machine.follow(next, Time::ZERO, context).to),
        Outcome::Stay => Outcome::Stay,
        Outcome::Unhandled(event) => Outcome::Unhandled(event),
        Outcome::Deferred => Outcome::Deferred,
        Outcome::Refused => Outcome::Refused,
    };
    if M::QUEUES && machine.has_waiting_event() {
        return send_from_outcome(machine, outcome, context);
    }
    outcome
}

#[cold]
#[inline(never)]
fn send_from_start<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    let mut call = Call::begin(machine, context);
    call.settle_events();
    if call.has_failed() {
        return Outcome::Unhandled(event);
    }
    let outcome = call.machine.dispatch(event, call.context);
    let outcome = call.follow_event(outcome);
    call.end_send(outcome)
}

#[inline(never)]
fn send_from_outcome<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    outcome: Outcome<M::Id, E>,
    context: &mut C,
) -> Outcome<M::Id, E> {
    Call::new(machine, context).end_send(outcome)
}

/// Takes the transition to `next`, then handles the events that are waiting.
#[inline]
pub fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    let mut call = Call::begin(machine, context);
    if !call.has_failed() {
        call.report.refused = next.has_refusal();
        if call.machine.allows(&next) {
            let moved = call.machine.transition(next, Time::ZERO, call.context);
            call.count(moved);
        } else {
            call.report.refused = true;
        }
    }
    call.settle_events();
    call.report
}

/// Runs the first `enter` hooks, unless they have run.
#[inline]
pub fn start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    if !machine.has_started() {
        machine.begin(context);
    }
}

/// One call into a machine, with its budget of steps.
struct Call<'a, M: Rules<C, E>, C: ?Sized, E> {
    machine: &'a mut M,
    context: &'a mut C,
    steps: u32,
    report: Report,
    /// Where the last transition led.
    to: Option<M::Id>,
    events: PhantomData<E>,
}

impl<'a, M: Rules<C, E>, C: ?Sized, E> Call<'a, M, C, E> {
    #[inline(always)]
    fn new(machine: &'a mut M, context: &'a mut C) -> Self {
        Self {
            machine,
            context,
            steps: 0,
            report: Report::NOTHING,
            to: None,
            events: PhantomData,
        }
    }

    #[inline]
    fn begin(machine: &'a mut M, context: &'a mut C) -> Self {
        start(machine, context);
        Self::new(machine, context)
    }

    #[inline(always)]
    fn has_failed(&self) -> bool {
        M::FAILS && M::has_failed(self.context)
    }

    #[inline(always)]
    fn can_step(&mut self) -> bool {
        self.report.hit_limit = self.steps >= M::LIMIT;
        !self.report.hit_limit && !self.has_failed()
    }

    #[inline(always)]
    fn settle(&mut self) {
        while self.can_step() && (M::QUEUES && self.waiting_event() || M::POLLS && self.poll()) {}
    }

    #[inline(always)]
    fn settle_events(&mut self) {
        if M::QUEUES && self.machine.has_waiting_event() {
            while self.can_step() && self.waiting_event() {}
        }
    }

    /// Handles what the sent event left waiting, and says what became of it.
    #[inline(always)]
    fn end_send(mut self, outcome: Outcome<M::Id, E>) -> Outcome<M::Id, E> {
        self.settle_events();
        match (outcome, self.to) {
            (Outcome::Goto(_) | Outcome::Stay, Some(to)) => Outcome::Goto(to),
            (outcome, _) => outcome,
        }
    }

    /// Dispatches the oldest raised event, or else the oldest released one. False if there is none.
    #[inline]
    fn waiting_event(&mut self) -> bool {
        if !self.machine.has_waiting_event() {
            return false;
        }
        let outcome = match self.machine.take_raised() {
            Some(event) => self.machine.dispatch(event, self.context),
            None => match self.machine.offer_released(self.context) {
                // Deferring again is free, or a long queue would eat the budget.
                Some(Outcome::Deferred) => return true,
                Some(outcome) => outcome,
                None => return false,
            },
        };
        self.follow_event(outcome);
        self.steps += 1;
        true
    }

    /// Takes the transition in `outcome`, if any.
    #[inline(always)]
    fn follow_event(&mut self, outcome: Outcome<M::Next, E>) -> Outcome<M::Id, E> {
        match outcome {
            Outcome::Goto(next) => {
                self.report.refused |= next.has_refusal();
                // Without a queue only a machine's very first event comes here, and isn't worth a copy of the routes.
                let moved = match M::QUEUES {
                    true => Self::follow(self.machine, next, Time::ZERO, self.context),
                    false => self.machine.transition(next, Time::ZERO, self.context),
                };
                self.count(moved);
                Outcome::Goto(moved.to)
            }
            Outcome::Refused => {
                self.report.refused = true;
                Outcome::Refused
            }
            Outcome::Stay => Outcome::Stay,
            Outcome::Unhandled(event) => Outcome::Unhandled(event),
            Outcome::Deferred => Outcome::Deferred,
        }
    }

    /// Polls once. False if that took no step and left no event.
    #[inline(always)]
    fn poll(&mut self) -> bool {
        let mut poll = Poll::NEW;
        let polled = self.machine.poll(&mut poll, self.context);
        self.report.refused |= poll.refused;
        self.follow_poll(polled, poll.handed_on) || M::QUEUES && self.machine.has_waiting_event()
    }

    /// Takes the step that a poll found. False if there is none.
    #[inline(always)]
    fn follow_poll(&mut self, polled: Polled<M::Next>, overshoot: M::Time) -> bool {
        match polled {
            Polled::Idle => return false,
            Polled::Script => {}
            Polled::Row(next) => {
                self.machine.drop_request();
                let moved = Self::follow(self.machine, next, overshoot, self.context);
                self.count(moved);
            }
            Polled::Request(next) => {
                let moved = self.machine.transition(next, Time::ZERO, self.context);
                self.count(moved);
            }
        }
        self.steps += 1;
        true
    }

    /// Out of line, so that the hooks aren't copied into every loop.
    #[inline(never)]
    fn follow(machine: &mut M, next: M::Next, overshoot: M::Time, context: &mut C) -> Moved<M::Id> {
        machine.follow(next, overshoot, context)
    }

    #[inline(always)]
    fn count(&mut self, moved: Moved<M::Id>) {
        self.report.transitions = self.report.transitions.saturating_add(moved.transitions);
        self.to = Some(moved.to);
    }
}

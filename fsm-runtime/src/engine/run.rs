//! The settle-and-update loop that every machine shares.

use super::machine::Machine;
use super::poll::Poll;
use super::time::Time;
use crate::{Outcome, Report};

/// Settles, then gives all of `dt` to the states that are active by then.
#[inline]
pub fn tick<M: Machine<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    let (dt, mut report) = check_dt(dt);
    tick_with_valid_dt(machine, dt, context, &mut report);
    report
}

/// The time that `dt` counts as, and a report that says if it was bad.
#[inline]
pub(crate) fn check_dt<T: Time>(dt: T) -> (T, Report) {
    let report = Report {
        bad_dt: !dt.is_valid(),
        ..Report::default()
    };
    (if report.bad_dt { T::ZERO } else { dt }, report)
}

/// Most ticks take no step, so only the first poll is inline. Given the whole loop, the optimiser
/// would test the guards of all states before it looked at the state.
#[inline(always)]
pub(crate) fn tick_with_valid_dt<M: Machine<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    report: &mut Report,
) {
    let mut call = Call::begin(machine, context);
    if call.has_waiting_event() || call.poll() {
        report.add(call.settle_and_update(dt));
    } else {
        report.add(call.update(dt));
    }
}

/// Handles waiting events and polls, until nothing more happens.
#[inline]
pub fn settle<M: Machine<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    let mut call = Call::begin(machine, context);
    call.settle();
    call.report
}

/// Dispatches `event`, after the events that were waiting and before those that it causes.
#[inline]
pub fn send<M: Machine<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    let mut call = Call::begin(machine, context);
    call.settle_events();
    let outcome = call.machine.dispatch(event, call.context);
    let unless_moved = call.follow(outcome);
    call.settle_events();
    match unless_moved {
        Outcome::Stay if call.report.transitions > 0 => Outcome::Goto(machine.leaf()),
        outcome => outcome,
    }
}

/// Takes the transition to `next`, then handles the events that are waiting.
#[inline]
pub fn apply<M: Machine<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    let mut call = Call::begin(machine, context);
    if call.machine.allows(&next) {
        call.machine.transition(next, Time::ZERO, call.context);
        call.count_transition();
    } else {
        call.report.refused = true;
    }
    call.settle_events();
    call.report
}

/// One call into a machine, with its budget of steps.
struct Call<'a, M, C: ?Sized, E> {
    machine: &'a mut M,
    context: &'a mut C,
    steps: u32,
    report: Report,
    events: core::marker::PhantomData<E>,
}

impl<'a, M: Machine<C, E>, C: ?Sized, E> Call<'a, M, C, E> {
    #[inline]
    fn begin(machine: &'a mut M, context: &'a mut C) -> Self {
        machine.begin(context);
        Self {
            machine,
            context,
            steps: 0,
            report: Report::default(),
            events: core::marker::PhantomData,
        }
    }

    #[inline]
    fn has_steps_left(&mut self) -> bool {
        self.report.hit_limit = self.steps >= M::LIMIT;
        !self.report.hit_limit
    }

    #[inline]
    fn settle(&mut self) {
        while self.has_steps_left() && (self.waiting_event() || self.poll()) {}
    }

    #[cold]
    #[inline(never)]
    fn settle_and_update(mut self, dt: M::Time) -> Report {
        self.settle();
        self.update(dt)
    }

    #[inline(always)]
    fn update(self, dt: M::Time) -> Report {
        self.machine.advance(dt);
        self.machine.update(dt, self.context);
        self.report
    }

    #[inline(always)]
    fn has_waiting_event(&self) -> bool {
        self.machine.has_raised() || self.machine.has_released()
    }

    #[inline(always)]
    fn settle_events(&mut self) {
        if self.has_waiting_event() {
            // A copy goes out of line, so that this call can stay in registers.
            let copy = Call {
                machine: &mut *self.machine,
                context: &mut *self.context,
                ..*self
            };
            (self.steps, self.report) = copy.drain();
        }
    }

    #[inline(never)]
    fn drain(mut self) -> (u32, Report) {
        while self.has_steps_left() && self.waiting_event() {}
        (self.steps, self.report)
    }

    /// Dispatches the oldest raised event, or else the oldest released one. False if there is none.
    #[inline]
    fn waiting_event(&mut self) -> bool {
        let outcome = if let Some(event) = self.machine.take_raised() {
            self.machine.dispatch(event, self.context)
        } else {
            match self.machine.offer_released(self.context) {
                // Deferring again is free, or a long queue would eat the budget.
                Some(Outcome::Deferred) => return true,
                Some(outcome) => outcome,
                None => return false,
            }
        };
        self.steps += 1;
        self.follow(outcome);
        true
    }

    /// Polls once. False if that took no transition and left no event.
    #[inline(always)]
    fn poll(&mut self) -> bool {
        let mut poll = Poll::new();
        let next = self.machine.poll(&mut poll, self.context);
        self.report.refused |= poll.refused;
        let Outcome::Goto(next) = next else {
            return self.machine.has_raised();
        };
        self.steps += 1;
        Self::polled_transition(self.machine, next, poll.handed_on, self.context);
        self.count_transition();
        true
    }

    /// Out of line, so that the hooks aren't copied into every loop of ticks.
    #[inline(never)]
    fn polled_transition(machine: &mut M, next: M::Next, overshoot: M::Time, context: &mut C) {
        machine.drop_request();
        machine.transition(next, overshoot, context);
    }

    /// Takes the transition in `outcome`, if any, and returns what is left to say of the event.
    #[inline(always)]
    fn follow(&mut self, outcome: Outcome<M::Next, E>) -> Outcome<M::Id, E> {
        match outcome {
            Outcome::Goto(next) => {
                self.machine.event_transition(next, self.context);
                self.count_transition();
                Outcome::Stay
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

    #[inline]
    fn count_transition(&mut self) {
        self.report.transitions = self.report.transitions.saturating_add(1);
    }
}

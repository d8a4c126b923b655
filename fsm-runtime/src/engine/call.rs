//! The settle-and-update loop that every machine shares, and the calls that are nothing more.

use core::marker::PhantomData;

use super::next::{Moved, Next};
use super::poll::{Poll, Polled};
use super::rules::Rules;
use super::time::Time;
use crate::{Outcome, Report};

/// Handles waiting events and polls, until nothing more happens.
#[inline]
pub fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    machine.retry();
    let mut call = Call::begin(machine, context);
    call.settle();
    call.report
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
        let is_allowed = call.machine.allows(&next);
        call.report.note_refusal(next.has_refusal() || !is_allowed);
        if is_allowed {
            call.transition(next);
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
pub(super) struct Call<'a, M: Rules<C, E>, C: ?Sized, E> {
    pub machine: &'a mut M,
    pub context: &'a mut C,
    pub steps: u32,
    pub report: Report,
    /// Where the last transition led.
    pub to: Option<M::Id>,
    events: PhantomData<E>,
}

impl<'a, M: Rules<C, E>, C: ?Sized, E> Call<'a, M, C, E> {
    #[inline(always)]
    pub fn new(machine: &'a mut M, context: &'a mut C) -> Self {
        Self {
            machine,
            context,
            steps: 0,
            report: Report::NOTHING,
            to: None,
            events: PhantomData,
        }
    }

    /// Goes on with a call that has taken some steps.
    #[inline(always)]
    pub fn after(steps: u32, report: Report, machine: &'a mut M, context: &'a mut C) -> Self {
        Self {
            steps,
            report,
            ..Self::new(machine, context)
        }
    }

    #[inline(always)]
    pub fn begin(machine: &'a mut M, context: &'a mut C) -> Self {
        start(machine, context);
        Self::new(machine, context)
    }

    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        M::FAILS && M::has_failed(self.context)
    }

    #[inline(always)]
    fn can_step(&mut self) -> bool {
        if self.steps >= M::LIMIT {
            self.report.note_limit();
            return false;
        }
        !self.has_failed()
    }

    #[inline(always)]
    pub fn settle(&mut self) {
        while self.can_step() && (M::QUEUES && self.waiting_event() || M::POLLS && self.poll()) {}
    }

    #[inline(always)]
    pub fn settle_events(&mut self) {
        if M::QUEUES && self.machine.has_waiting_event() {
            while self.can_step() && self.waiting_event() {}
        }
    }

    /// Ends a tick.
    #[inline(always)]
    pub fn update(self, dt: M::Time) -> Report {
        if !self.has_failed() {
            self.machine.update(dt, self.context);
        }
        self.report
    }

    /// Handles the oldest raised event, or else the oldest released one. False if there is none.
    #[inline(always)]
    fn waiting_event(&mut self) -> bool {
        if !self.machine.has_waiting_event() {
            return false;
        }
        let handled = handle_waiting_event(self.machine, self.context);
        self.steps += u32::from(handled.is_step);
        self.report.note_refusal(handled.was_refused);
        self.report.add(Report::of(handled.transitions as u32));
        if let Some(to) = handled.to {
            self.to = Some(to);
        }
        true
    }

    /// Polls once. False if that took no step and left no event.
    #[inline(always)]
    fn poll(&mut self) -> bool {
        let mut poll = Poll::NEW;
        let polled = self.machine.poll(&mut poll, self.context);
        self.report.note_refusal(poll.refused);
        self.follow_poll(polled, poll.handed_on)
    }

    /// Takes the step that a poll found. False if there is none, and the poll left no event.
    #[inline(always)]
    pub fn follow_poll(&mut self, polled: Polled<M::Next>, overshoot: M::Time) -> bool {
        match polled {
            Polled::Idle | Polled::Updated => return M::QUEUES && self.machine.has_waiting_event(),
            Polled::Script => {}
            Polled::Row(next) => {
                self.machine.drop_request();
                let moved = Self::follow(self.machine, next, overshoot, self.context);
                self.count(moved);
            }
            Polled::Request(next) => {
                self.transition(next);
            }
        }
        self.steps += 1;
        true
    }

    /// Takes any target, without its route.
    #[inline(always)]
    pub fn transition(&mut self, next: M::Next) -> M::Id {
        let moved = self.machine.transition(next, Time::ZERO, self.context);
        self.count(moved);
        moved.to
    }

    /// Out of line, so that the hooks aren't copied into every loop.
    #[inline(never)]
    fn follow(machine: &mut M, next: M::Next, overshoot: M::Time, context: &mut C) -> Moved<M::Id> {
        machine.follow(next, overshoot, context)
    }

    #[inline(always)]
    fn count(&mut self, moved: Moved<M::Id>) {
        self.report.add(Report::of(moved.transitions));
        self.to = Some(moved.to);
    }
}

/// What became of an event that was waiting.
struct Handled<Id> {
    to: Option<Id>,
    /// There are at most 64 lanes, and this way it all fits in a register.
    transitions: u8,
    is_step: bool,
    was_refused: bool,
}

/// Out of line, so that the user's code isn't copied into every loop.
#[inline(never)]
fn handle_waiting_event<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
) -> Handled<M::Id> {
    let mut handled = Handled {
        to: None,
        transitions: 0,
        is_step: true,
        was_refused: false,
    };
    // It has. Told so, the optimiser drops the call with which `handle_event` would start it.
    if M::STARTS && !machine.has_started() {
        return handled;
    }
    let (event, ticket) = if let Some(event) = machine.take_raised() {
        (event, None)
    } else if let Some((event, ticket)) = machine.take_released() {
        (event, Some(ticket))
    } else {
        return handled;
    };
    match machine.dispatch(event, context) {
        Outcome::Goto(next) => {
            handled.was_refused = next.has_refusal();
            let moved = machine.follow(next, Time::ZERO, context);
            (handled.to, handled.transitions) = (Some(moved.to), moved.transitions as u8);
        }
        Outcome::Refused => handled.was_refused = true,
        // Deferring again is free, or a long queue would eat the budget.
        Outcome::Deferred => handled.is_step = ticket.is_none(),
        Outcome::Stay | Outcome::Unhandled(_) => {}
    }
    if let Some(ticket) = &ticket {
        machine.redeem(ticket);
    }
    handled
}

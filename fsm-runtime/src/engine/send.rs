//! `send`. Most events find the machine started and leave nothing waiting. That much is done
//! inline, and anything more by a [`Call`].

use super::call::Call;
use super::rules::Rules;
use super::time::Time;
use crate::Outcome;

/// Dispatches `event`, after the events that were waiting and before those that it causes.
#[inline(always)]
pub fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    if M::STARTS && !machine.has_started() {
        return first_send(machine, event, context).into_outcome();
    }
    if M::QUEUES && machine.has_waiting_event() {
        return send_in_turn(machine, event, context).into_outcome();
    }
    let outcome = match machine.dispatch(event, context) {
        Outcome::Goto(next) => Outcome::Goto(machine.follow(next, Time::ZERO, context).to),
        Outcome::Stay => Outcome::Stay,
        Outcome::Unhandled(event) => Outcome::Unhandled(event),
        Outcome::Deferred => Outcome::Deferred,
        Outcome::Refused => Outcome::Refused,
    };
    if M::QUEUES && machine.has_waiting_event() {
        return ending_in(handle_the_rest(machine, context), outcome);
    }
    outcome
}

/// A function of its own, or the compiler would work out both tests before it branches on either.
#[cold]
#[inline(never)]
fn first_send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Sent<M::Id, E> {
    machine.begin(context);
    send_in_turn(machine, event, context)
}

/// Too rare to be worth a copy of the routes.
#[cold]
#[inline(never)]
fn send_in_turn<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Sent<M::Id, E> {
    let mut call = Call::new(machine, context);
    call.settle_events();
    if call.has_failed() {
        return Sent::Unhandled(event);
    }
    let outcome =
        (call.machine.dispatch(event, call.context)).map_next(|next| call.transition(next));
    call.settle_events();
    match ending_in(call.to, outcome) {
        Outcome::Goto(leaf) => Sent::Goto(leaf),
        Outcome::Stay => Sent::Stay,
        Outcome::Unhandled(event) => Sent::Unhandled(event),
        Outcome::Deferred => Sent::Deferred,
        Outcome::Refused => Sent::Refused,
    }
}

/// Handles what the sent event left waiting, and says where the last transition led, if there was one.
#[inline(never)]
fn handle_the_rest<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    context: &mut C,
) -> Option<M::Id> {
    let mut call = Call::new(machine, context);
    call.settle_events();
    call.to
}

/// What became of an event, where the whole call ended in this leaf.
#[inline(always)]
fn ending_in<Id, E>(leaf: Option<Id>, outcome: Outcome<Id, E>) -> Outcome<Id, E> {
    match (outcome, leaf) {
        (Outcome::Goto(_) | Outcome::Stay, Some(leaf)) => Outcome::Goto(leaf),
        (outcome, _) => outcome,
    }
}

/// An [`Outcome`] that may share its tag with the event's. So it often fits in a register, and the
/// inline code needs no room on the stack for it.
enum Sent<Id, E> {
    Goto(Id),
    Stay,
    Unhandled(E),
    Deferred,
    Refused,
}

impl<Id, E> Sent<Id, E> {
    #[inline(always)]
    fn into_outcome(self) -> Outcome<Id, E> {
        match self {
            Self::Goto(leaf) => Outcome::Goto(leaf),
            Self::Stay => Outcome::Stay,
            Self::Unhandled(event) => Outcome::Unhandled(event),
            Self::Deferred => Outcome::Deferred,
            Self::Refused => Outcome::Refused,
        }
    }
}

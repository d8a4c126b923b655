//! The loop's entry points, for a runtime with the inspector. While that is off, each only tests a
//! flag. While it is on, each opens a call, and runs the same loop before a [`Witness`].

use fsm_inspect::probe::{self, Call, Cause, Incident, Order, may_be_on};

use crate::engine::call;
use crate::engine::rules::Rules;
pub use crate::engine::sync::sync;
use crate::engine::time::Time;
use crate::engine::witness::Witness;
use crate::{Outcome, Report};

#[inline(always)]
pub fn tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    if may_be_on() {
        unlikely();
        return watched_tick(machine, dt, context);
    }
    call::tick(machine, dt, context, Witness::NOBODY)
}

/// Marks a branch as rare. On `watched_tick` itself, that would have it optimised for size.
#[cold]
fn unlikely() {}

#[inline(never)]
fn watched_tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    obey(machine, context);
    watch(
        machine,
        context,
        Cause::Tick,
        dt,
        #[inline(always)]
        |machine, context| call::tick(machine, dt, context, Witness::OF_GAME),
    )
}

#[inline]
pub fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    if !may_be_on() {
        return call::settle(machine, context, Witness::NOBODY);
    }
    obey(machine, context);
    watch(
        machine,
        context,
        Cause::Settle,
        Time::ZERO,
        |machine, context| call::settle(machine, context, Witness::OF_GAME),
    )
}

#[inline(always)]
pub fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    if may_be_on() {
        obey(machine, context);
        return watched_send(machine, event, context, Cause::Send);
    }
    call::send(machine, event, context, Witness::NOBODY)
}

#[cold]
#[inline(never)]
fn watched_send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
    cause: Cause,
) -> Outcome<M::Id, E> {
    let witness = match cause {
        Cause::PageSend => Witness::OF_PAGE,
        _ => Witness::OF_GAME,
    };
    watch(machine, context, cause, Time::ZERO, |machine, context| {
        call::send(machine, event, context, witness)
    })
}

#[inline]
pub fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    if may_be_on() {
        return watched_apply(machine, next, context, Cause::Apply);
    }
    call::apply(machine, next, context, Witness::NOBODY)
}

#[cold]
fn watched_apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
    cause: Cause,
) -> Report {
    watch(machine, context, cause, Time::ZERO, |machine, context| {
        call::apply(machine, next, context, Witness::OF_GAME)
    })
}

#[inline]
pub fn start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    if !may_be_on() {
        return call::start(machine, context);
    }
    watch(
        machine,
        context,
        Cause::Start,
        Time::ZERO,
        |machine, context| call::start(machine, context),
    );
}

/// Does what the page has asked of this instance, each thing in a call of its own.
#[inline(always)]
fn obey<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    while let Some(order) = probe::next_order(machine) {
        obey_order(machine, order, context);
    }
}

#[cold]
#[inline(never)]
fn obey_order<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, order: Order, context: &mut C) {
    match order {
        Order::Send(event) => {
            if let Some(event) = M::plain_event(event) {
                watched_send(machine, event, context, Cause::PageSend);
            }
        }
        Order::Force(state) => {
            if let Some(next) = M::default_target(state) {
                watched_apply(machine, next, context, Cause::PageForce);
            }
        }
    }
}

#[inline(always)]
fn watch<M: Rules<C, E>, C: ?Sized, E, T>(
    machine: &mut M,
    context: &mut C,
    cause: Cause,
    dt: M::Time,
    work: impl FnOnce(&mut M, &mut C) -> T,
) -> T {
    let call = Call::begin(machine, cause, M::as_number(dt));
    let answer = work(machine, context);
    if let Some(call) = call {
        if M::has_failed(context) {
            probe::incident(Incident::Failed);
        }
        call.end(machine);
    }
    answer
}

//! The loop's entry points, for a runtime with the inspector. While that is off, each only tests a
//! flag. While it is on, each opens a call, and runs the same loop on a [`Watched`] machine.

use fsm_inspect::probe::{self, Call, Cause, Incident, Order, Origin, may_be_on};

use super::watched::Watched;
use crate::engine::rules::Rules;
use crate::engine::run;
use crate::engine::time::Time;
use crate::{Outcome, Report};

#[inline(always)]
pub fn tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    if may_be_on() {
        unlikely();
        return watched_tick(machine, dt, context);
    }
    run::tick(machine, dt, context)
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
        |machine, context| noted(run::tick(machine, dt, context)),
    )
}

#[inline]
pub fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    if !may_be_on() {
        return run::settle(machine, context);
    }
    obey(machine, context);
    watch(
        machine,
        context,
        Cause::Settle,
        Time::ZERO,
        |machine, context| noted(run::settle(machine, context)),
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
    run::send(machine, event, context)
}

#[cold]
#[inline(never)]
fn watched_send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
    cause: Cause,
) -> Outcome<M::Id, E> {
    watch(machine, context, cause, Time::ZERO, |machine, context| {
        if cause == Cause::PageSend {
            machine.sender = Origin::Page;
        }
        let outcome = run::send(machine, event, context);
        // `send` has no report, but only the limit or an error leaves events waiting.
        if machine.has_waiting_event() && !M::has_failed(context) {
            probe::incident(Incident::StepLimit);
        }
        outcome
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
    run::apply(machine, next, context)
}

#[cold]
fn watched_apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
    cause: Cause,
) -> Report {
    watch(machine, context, cause, Time::ZERO, |machine, context| {
        noted(run::apply(machine, next, context))
    })
}

#[inline]
pub fn start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    if !may_be_on() {
        return run::start(machine, context);
    }
    watch(
        machine,
        context,
        Cause::Start,
        Time::ZERO,
        |machine, context| run::start(machine, context),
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
    work: impl FnOnce(&mut Watched<'_, M>, &mut C) -> T,
) -> T {
    let call = Call::begin(machine, cause, M::as_number(dt));
    let answer = work(&mut Watched::new(machine), context);
    if let Some(call) = call {
        if M::has_failed(context) {
            probe::incident(Incident::Failed);
        }
        call.end(machine);
    }
    answer
}

#[inline(always)]
fn noted(report: Report) -> Report {
    if report.hit_limit() {
        probe::incident(Incident::StepLimit);
    }
    report
}

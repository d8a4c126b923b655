//! The ways into the loop, for a runtime with the inspector. While that is off, each only tests a
//! flag. While it is on, each opens a call, and runs the same loop before a [`Witness`].

#![allow(
    clippy::unit_arg,
    reason = "in the `async` copy, the argument is a future"
)]

use fsm_inspect::probe::{self, Call, Cause, Incident, Order, may_be_on};

use super::rules::Rules;
use super::{methods, nested, paced, with_own_notes};
use crate::engine::moment::Moment;
use crate::engine::order::{self, Ran};
use crate::engine::poll::seldom;
use crate::engine::witness::Witness;
use crate::inspect::generated::begin_tick;
use crate::{Outcome, Report};

#[paced]
#[inline(always)]
pub async fn tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    if may_be_on() {
        // With `#[cold]`, `watched_tick` itself would be optimised for size.
        seldom();
        return with_own_notes(watched_tick(machine, dt, context)).await;
    }
    methods::tick(machine, dt, context, Witness::NOBODY).await
}

#[paced]
#[inline(never)]
async fn watched_tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    obey_page(machine, context).await;
    let (open, dt) = begin_tick(machine, dt);
    let report = methods::tick(machine, dt, context, Witness::OF_GAME).await;
    end(open, machine, context);
    report
}

#[paced]
#[inline]
pub async fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    if may_be_on() {
        return with_own_notes(watched_settle(machine, context)).await;
    }
    methods::settle(machine, context, Witness::NOBODY).await
}

#[paced]
async fn watched_settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    obey_page(machine, context).await;
    let open = Call::begin(machine, Cause::Settle, 0.0);
    let report = methods::settle(machine, context, Witness::OF_GAME).await;
    end(open, machine, context);
    report
}

#[paced]
#[inline(always)]
pub async fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    if may_be_on() {
        with_own_notes(obey_page(machine, context)).await;
        return with_own_notes(watched_send(machine, event, context, Cause::Send)).await;
    }
    methods::send(machine, event, context, Witness::NOBODY).await
}

#[paced]
#[cold]
#[inline(never)]
async fn watched_send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
    cause: Cause,
) -> Outcome<M::Id, E> {
    let witness = match cause {
        Cause::PageSend => Witness::OF_PAGE,
        _ => Witness::OF_GAME,
    };
    let open = Call::begin(machine, cause, 0.0);
    let outcome = methods::send(machine, event, context, witness).await;
    end(open, machine, context);
    outcome
}

#[paced]
#[inline]
pub async fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    if may_be_on() {
        return with_own_notes(watched_apply(machine, next, context, Cause::Apply)).await;
    }
    methods::apply(machine, next, context, Witness::NOBODY).await
}

#[paced]
#[cold]
async fn watched_apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
    cause: Cause,
) -> Report {
    let open = Call::begin(machine, cause, 0.0);
    let report = methods::apply(machine, next, context, Witness::OF_GAME).await;
    end(open, machine, context);
    report
}

#[paced]
#[inline]
pub async fn start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    if may_be_on() {
        return with_own_notes(watched_start(machine, context)).await;
    }
    methods::start(machine, context, Witness::NOBODY).await;
}

#[paced]
#[cold]
async fn watched_start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    let open = Call::begin(machine, Cause::Start, 0.0);
    methods::start(machine, context, Witness::OF_GAME).await;
    end(open, machine, context);
}

#[paced]
pub async fn sync<M: Rules<C, E> + Clone, C: ?Sized, E>(
    machine: &mut M,
    other: &M,
    context: &mut C,
) {
    if may_be_on() {
        return with_own_notes(watched_sync(machine, other, context)).await;
    }
    super::sync::sync(machine, other, context).await;
}

#[paced]
#[cold]
async fn watched_sync<M: Rules<C, E> + Clone, C: ?Sized, E>(
    machine: &mut M,
    other: &M,
    context: &mut C,
) {
    let open = Call::begin(machine, Cause::Sync, 0.0);
    let before = probe::BeforeSync::of(machine);
    super::sync::sync(machine, other, context).await;
    before.compare(machine);
    end(open, machine, context);
}

/// What a machine that is run does is part of its parent's call.
#[paced]
#[inline(always)]
pub async fn obey<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: order::Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
) -> Ran {
    if !may_be_on() {
        return nested::obey(machine, order, moment, context, Witness::NOBODY).await;
    }
    let cause = match order {
        order::Order::Begin => Cause::Start,
        order::Order::Update(_) => Cause::Tick,
        order::Order::Exit => Cause::Stop,
        _ => Cause::Settle,
    };
    let open = Call::begin_run(machine, cause);
    let ran = nested::obey(machine, order, moment, context, Witness::OF_GAME).await;
    end(open, machine, context);
    ran
}

/// Does what the page has asked of this instance, each thing in a call of its own.
#[paced]
#[inline(always)]
async fn obey_page<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    while let Some(order) = probe::next_order(machine) {
        obey_order(machine, order, context).await;
    }
}

#[paced]
#[cold]
#[inline(never)]
async fn obey_order<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, order: Order, context: &mut C) {
    match order {
        Order::Send(event) => {
            if let Some(event) = M::plain_event(event) {
                watched_send(machine, event, context, Cause::PageSend).await;
            }
        }
        Order::Force(state) => {
            if let Some(next) = M::default_target(state) {
                watched_apply(machine, next, context, Cause::PageForce).await;
            }
        }
    }
}

#[inline(always)]
fn end<M: Rules<C, E>, C: ?Sized, E>(open: Option<Call>, machine: &mut M, context: &C) {
    if let Some(call) = open {
        if M::has_failed(context) {
            probe::incident(Incident::Failed);
        }
        call.end(machine);
    }
}

//! What each of a machine's methods asks of the [loop](Call).
//!
//! There is one shortcut, for a machine with nothing waiting or due: a method takes the loop's first
//! turn inline, and hands over if that leaves more to do.

use super::call::{Call, Polling};
use super::paced;
use super::rules::Rules;
use super::step::{has_backlog, is_settled, poll, timers};
use crate::engine::moment::Moment;
use crate::engine::next::Next;
use crate::engine::poll::Polled;
use crate::engine::time::Time;
use crate::engine::timers::{Purpose, Timers};
use crate::engine::witness::{Source, Witness};
use crate::{Outcome, Report};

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
    let mut call = Call::<M, C, E>::new(witness);
    let polled = poll(machine, &mut call.moment, context, witness).await;
    if !is_settled(&polled, machine, &call.moment, context) || call.is_cut_short(context) {
        return after_first_poll(machine, context, dt, polled, call.moment, witness).await;
    }
    if let Some(dt) = dt {
        call.update(machine, context, dt).await;
    }
    call.report()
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
    let mut call = Call::new(witness);
    let outcome = call
        .dispatch_and_move::<true>(machine, context, event, Source::Sent)
        .await;
    call.note_trouble();
    if M::NEEDS_LOOP && has_backlog(machine, context) {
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
        call.moment.has_refusal |= next.has_refusal() || !is_allowed;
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

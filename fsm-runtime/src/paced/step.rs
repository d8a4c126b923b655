//! The pieces of one step, which the loop and its shortcut share.
//!
//! Unoptimised, a function with a large machine's rows inlined has a large frame. So those that
//! are called from several places are inlined only in a release.

use super::paced;
use super::rules::Rules;
use crate::Outcome;
use crate::engine::moment::Moment;
use crate::engine::order::Chore;
use crate::engine::poll::Polled;
use crate::engine::timers::{Purpose, Timers};
use crate::engine::witness::{Source, Witness};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn timers<M: Rules<C, E>, C: ?Sized, E>(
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
pub fn rare_timers<M: Rules<C, E>, C: ?Sized, E>(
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
pub async fn poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Polled<M::Next> {
    (moment.is_timely, moment.was_poll_timely) = (false, false);
    moment.has_finished = false;
    if M::BREADTH > 0 {
        moment.breadth = M::BREADTH;
    }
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
pub async fn poll_rows<M: Rules<C, E>, C: ?Sized, E>(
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

#[inline(always)]
fn has_error<M: Rules<C, E>, C: ?Sized, E>(context: &C) -> bool {
    M::has_failed(context) || M::has_failure(context)
}

/// Whether a poll has found nothing to do, and has left nothing for another.
#[inline(always)]
pub fn is_settled<M: Rules<C, E>, C: ?Sized, E>(
    polled: &Polled<M::Next>,
    machine: &M,
    moment: &Moment<M::Time>,
    context: &C,
) -> bool {
    matches!(polled, Polled::Idle) && !moment.has_finished && !has_backlog(machine, context)
}

/// Whether an event or an error has yet to be offered to the rows.
#[inline(always)]
pub fn has_backlog<M: Rules<C, E>, C: ?Sized, E>(machine: &M, context: &C) -> bool {
    machine.has_waiting_event() || M::has_failure(context)
}

#[paced]
#[cfg_attr(not(debug_assertions), inline(always))]
pub async fn dispatch<M: Rules<C, E>, C: ?Sized, E>(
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

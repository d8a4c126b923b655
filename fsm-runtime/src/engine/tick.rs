//! `tick`. Most ticks take no step, and that much is done inline.
//!
//! The first few steps are a chain of functions that each end in a jump to the next, which unlike a
//! loop saves no registers. A [`Call`] takes over for anything rarer.

use super::call::{Call, start};
use super::next::Next;
use super::poll::{Poll, Polled};
use super::rules::Rules;
use super::time::{Ordinary, Time};
use crate::Report;

/// Rust doesn't promise the jumps, so the chain must be short enough for the stack. Without
/// optimisation they are calls, and a large machine's frames are large.
const MOST_CHAINED_STEPS: u32 = if cfg!(debug_assertions) { 2 } else { 4 };

/// What a tick has done so far.
#[derive(Clone, Copy)]
struct Progress {
    steps: u32,
    transitions: u32,
}

impl Progress {
    const NONE: Self = Self {
        steps: 0,
        transitions: 0,
    };

    #[inline(always)]
    fn and_step(self, transitions: u32) -> Self {
        Self {
            steps: self.steps + 1,
            transitions: self.transitions + transitions,
        }
    }
}

/// Settles, then gives all of `dt` to the states that are active by then.
#[inline(always)]
pub fn tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    if !dt.is_ordinary() {
        return odd_tick(machine, dt, context);
    }
    if M::STARTS && !machine.has_started() {
        return first_tick(machine, dt, context);
    }
    if M::QUEUES {
        machine.retry();
        if machine.has_waiting_event() {
            return from_events(machine, dt, context);
        }
    }
    if !M::POLLS {
        machine.update(Ordinary(dt), context);
        return Report::NOTHING;
    }
    poll_once(machine, dt, context, Progress::NONE)
}

/// The whole of a tick, for any `dt` and any machine.
#[cold]
#[inline(never)]
fn odd_tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    let (dt, report) = match dt.is_valid() {
        true => (dt, Report::NOTHING),
        false => (Time::ZERO, Report::OF_BAD_DT),
    };
    machine.retry();
    start(machine, context);
    in_loop(machine, dt, context, 0, report)
}

/// A function of its own, or the compiler would work out both tests before it branches on either.
#[cold]
#[inline(never)]
fn first_tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    odd_tick(machine, dt, context)
}

/// Goes on with a tick that has found events waiting.
#[inline(never)]
fn from_events<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    let mut call = Call::new(machine, context);
    call.settle_events();
    let (steps, report) = (call.steps, call.report);
    if report.refused() || steps >= MOST_CHAINED_STEPS {
        return in_loop(machine, dt, context, steps, report);
    }
    let transitions = report.transitions;
    go_on(machine, dt, context, Progress { steps, transitions })
}

/// Polls, and updates if that finds nothing to do.
#[inline(always)]
fn poll_once<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    progress: Progress,
) -> Report {
    let mut poll = Poll::NEW;
    poll.updates = M::UPDATES_IN_POLL;
    poll.dt = Ordinary(dt);
    match machine.poll(&mut poll, context) {
        Polled::Updated if M::UPDATES_IN_POLL => {}
        Polled::Idle if !M::UPDATES_IN_POLL && !poll.refused && is_calm(machine, context) => {
            machine.update(Ordinary(dt), context);
        }
        polled => return from_poll(machine, dt, context, progress, polled, &poll),
    }
    Report::of(progress.transitions)
}

/// Chooses the next link of the chain.
#[inline(always)]
fn from_poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    progress: Progress,
    polled: Polled<M::Next>,
    poll: &Poll<M::Time>,
) -> Report {
    match polled {
        Polled::Row(next) if !poll.refused => {
            let target = next.into_target();
            from_row(machine, dt, context, progress, target, poll.handed_on)
        }
        Polled::Script if !poll.refused => go_on(machine, dt, context, progress.and_step(0)),
        polled => {
            let mut report = Report::of(progress.transitions);
            report.note_refusal(poll.refused);
            let so_far = (progress.steps, report);
            from_rare_poll(machine, dt, context, so_far, polled, poll.handed_on)
        }
    }
}

#[cold]
#[inline(never)]
fn from_row<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    progress: Progress,
    target: <M::Next as Next>::Target,
    overshoot: M::Time,
) -> Report {
    machine.drop_request();
    let moved = machine.follow(Next::of(target), overshoot, context);
    go_on(machine, dt, context, progress.and_step(moved.transitions))
}

/// Goes on after a step.
#[inline(never)]
fn go_on<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    progress: Progress,
) -> Report {
    let Progress { steps, transitions } = progress;
    if steps < M::LIMIT && steps < MOST_CHAINED_STEPS && is_calm(machine, context) {
        poll_once(machine, dt, context, progress)
    } else {
        in_loop(machine, dt, context, steps, Report::of(transitions))
    }
}

/// Whether no event waits, and nothing has failed.
#[inline(always)]
fn is_calm<M: Rules<C, E>, C: ?Sized, E>(machine: &M, context: &C) -> bool {
    !(M::QUEUES && machine.has_waiting_event() || M::FAILS && M::has_failed(context))
}

/// After a request, a refusal, a failure, or a poll that only raised an event.
#[cold]
#[inline(never)]
fn from_rare_poll<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    (steps, report): (u32, Report),
    polled: Polled<M::Next>,
    overshoot: M::Time,
) -> Report {
    let mut call = Call::after(steps, report, machine, context);
    if call.follow_poll(polled, overshoot) {
        in_loop(call.machine, dt, call.context, call.steps, call.report)
    } else {
        call.update(dt)
    }
}

#[inline(never)]
fn in_loop<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    steps: u32,
    report: Report,
) -> Report {
    let mut call = Call::after(steps, report, machine, context);
    call.settle();
    call.update(dt)
}

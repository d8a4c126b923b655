//! `tick`. Most ticks take no step, and that much is done inline.
//!
//! The first few steps are a chain of functions that each end in a jump to the next, which unlike a
//! loop saves no registers. A [`Call`] takes over for anything rarer.

use super::call::Call;
use super::next::Next;
use super::poll::{Poll, Polled};
use super::rules::Rules;
use super::time::{Ordinary, Time};
use crate::Report;

/// Rust doesn't promise the jumps, so the chain must be short enough for the stack.
const MOST_CHAINED_STEPS: u32 = 4;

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

#[cold]
#[inline(never)]
fn odd_tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    let bad_dt = !dt.is_valid();
    let dt = if bad_dt { Time::ZERO } else { dt };
    machine.retry();
    super::call::start(machine, context);
    let mut report = Report::NOTHING;
    if bad_dt {
        report.note_bad_dt();
    }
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

#[inline(never)]
fn go_on<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    progress: Progress,
) -> Report {
    if progress.steps < M::LIMIT && progress.steps < MOST_CHAINED_STEPS && is_calm(machine, context)
    {
        poll_once(machine, dt, context, progress)
    } else {
        in_loop(
            machine,
            dt,
            context,
            progress.steps,
            Report::of(progress.transitions),
        )
    }
}

/// Whether no event waits, and nothing has failed.
#[inline(always)]
fn is_calm<M: Rules<C, E>, C: ?Sized, E>(machine: &M, context: &C) -> bool {
    !(M::QUEUES && machine.has_waiting_event() || M::FAILS && M::has_failed(context))
}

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

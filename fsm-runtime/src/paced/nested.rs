//! A machine that another runs. It takes its steps in its parent's loop, at its parent's moments.

use core::convert::Infallible;
use core::mem::swap;

use super::call::Call;
use super::rules::Rules;
use super::{entry, paced, step, sync};
use crate::engine::chart::Chart;
use crate::engine::fallible::{Fallible, answer};
use crate::engine::hook::{Hook, Sweep};
use crate::engine::moment::Moment;
use crate::engine::order::{Chore, Order, Ran};
use crate::engine::poll::Polled;
use crate::engine::time::Time;
use crate::engine::tree::StateId;
use crate::engine::witness::{Witness, explorer};

/// A machine that can be run with the context `C`, by one with the errors `X` and the time `T`.
///
/// The compiler infers `Kind`, which only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this machine can't run `{Self}`",
    label = "it would get the time `{T}`",
    note = "the field must hold a machine with the same `time`, and with this context or none; `run FIELD with CONTEXT;` gives it another",
    note = "if it has an `error` line, this machine needs one that its errors convert to; if it is `async`, so must this be"
)]
#[paced]
#[allow(
    async_fn_in_trait,
    reason = "a future is `Send` when the machine's own code is"
)]
pub trait Nested<C: ?Sized, X, T: Time, Kind> {
    fn tend(&mut self, chore: &mut Chore<'_, T>, context: &mut C);

    async fn obey(
        &mut self,
        order: Order<T>,
        moment: &mut Moment<T>,
        context: &mut C,
    ) -> (Ran, Result<(), X>);

    async fn sweep(
        &mut self,
        sweep: &mut Sweep,
        twin: Option<&mut Self>,
        context: &mut C,
    ) -> Result<(), X>;
}

pub enum WithContext {}
pub enum Alone {}

#[paced]
#[diagnostic::do_not_recommend]
impl<M, C: ?Sized, X, T: Time, E> Nested<C, X, T, (WithContext, E, Infallible)> for M
where
    M: Rules<C, E, Time = T>,
{
    #[inline(always)]
    fn tend(&mut self, chore: &mut Chore<'_, T>, context: &mut C) {
        tend(self, chore, context);
    }

    #[inline(always)]
    async fn obey(
        &mut self,
        order: Order<T>,
        moment: &mut Moment<T>,
        context: &mut C,
    ) -> (Ran, Result<(), X>) {
        (entry::obey(self, order, moment, context).await, Ok(()))
    }

    async fn sweep(
        &mut self,
        sweep: &mut Sweep,
        twin: Option<&mut M>,
        context: &mut C,
    ) -> Result<(), X> {
        sync::sweep(self, sweep, twin, context).await;
        Ok(())
    }
}

#[paced]
#[diagnostic::do_not_recommend]
impl<M, C: ?Sized, X: From<Own>, T: Time, E, Own> Nested<C, X, T, (WithContext, E, [Own; 1])> for M
where
    M: Chart<Time = T> + for<'a> Rules<Fallible<'a, C, Own>, E>,
{
    #[inline(always)]
    fn tend(&mut self, chore: &mut Chore<'_, T>, context: &mut C) {
        tend(self, chore, &mut Fallible::new(context));
    }

    #[inline(always)]
    async fn obey(
        &mut self,
        order: Order<T>,
        moment: &mut Moment<T>,
        context: &mut C,
    ) -> (Ran, Result<(), X>) {
        let room = &mut M::room_for_errors();
        let call = &mut Fallible::with_room(context, room);
        let ran = entry::obey(self, order, moment, call).await;
        (ran, answer((), call).map_err(X::from))
    }

    async fn sweep(
        &mut self,
        sweep: &mut Sweep,
        twin: Option<&mut M>,
        context: &mut C,
    ) -> Result<(), X> {
        let call = &mut Fallible::new(context);
        sync::sweep(self, sweep, twin, call).await;
        answer((), call).map_err(X::from)
    }
}

#[paced]
#[diagnostic::do_not_recommend]
impl<M, C: ?Sized, X, T: Time, E, Errors> Nested<C, X, T, (Alone, E, Errors)> for M
where
    M: Nested<(), X, T, (WithContext, E, Errors)>,
{
    #[inline(always)]
    fn tend(&mut self, chore: &mut Chore<'_, T>, _: &mut C) {
        Nested::<(), X, T, (WithContext, E, Errors)>::tend(self, chore, &mut ());
    }

    #[inline(always)]
    async fn obey(
        &mut self,
        order: Order<T>,
        moment: &mut Moment<T>,
        _: &mut C,
    ) -> (Ran, Result<(), X>) {
        Nested::<(), X, T, (WithContext, E, Errors)>::obey(self, order, moment, &mut ()).await
    }

    async fn sweep(&mut self, sweep: &mut Sweep, twin: Option<&mut M>, _: &mut C) -> Result<(), X> {
        Nested::<(), X, T, (WithContext, E, Errors)>::sweep(self, sweep, twin, &mut ()).await
    }
}

#[inline(always)]
fn tend<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    chore: &mut Chore<'_, M::Time>,
    context: &mut C,
) {
    if let Chore::Arrive(moment) = chore {
        Witness::expiring(machine, moment);
    }
    step::tend(machine, chore, context);
    if let Chore::ListTimers(timers) = chore {
        timers.has_deferred_event |= machine.has_deferred_event();
        if machine.has_waiting_event() || machine.has_finished() || !machine.has_started() {
            timers.work();
        }
    }
}

#[paced]
#[inline(always)]
pub async fn obey<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Ran {
    match order {
        // One that was run before, and not assigned since, has had its `exit` hooks.
        Order::Begin if machine.has_finished() => return Ran::ToEnd,
        Order::Begin | Order::Rows | Order::Scripts => {
            return go_on(machine, order, moment, context, witness).await;
        }
        Order::Update(dt) => {
            machine.update(dt, context).await;
            recover(machine, moment, context, witness).await;
        }
        Order::Pause => {
            hooks(machine, Hook::Pause, moment, context).await;
            stop_clocks(machine, moment);
        }
        Order::Resume => {
            machine.each_clock(|clock| moment.resume(clock));
            hooks(machine, Hook::Resume, moment, context).await;
            recover(machine, moment, context, witness).await;
        }
        Order::Exit => exit(machine, moment, context).await,
    }
    Ran::Nothing
}

#[paced]
#[inline(always)]
async fn go_on<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> Ran {
    let has_stepped = if matches!(order, Order::Begin) || !machine.has_started() {
        explorer::note_run(machine);
        machine.each_clock(|clock| moment.resume(clock));
        if !machine.has_started() {
            machine.begin(moment, context).await;
            recover(machine, moment, context, witness).await;
        }
        true
    } else {
        !machine.has_finished() && take_turn(machine, order, moment, context, witness).await
    };
    if machine.has_finished() {
        // As for a join, whichever region was the last to be tried.
        moment.is_timely |= machine.has_just_finished();
        moment.is_timely &= !machine.has_finished_ahead();
        exit(machine, moment, context).await;
        return Ran::ToEnd;
    }
    moment.is_timely &= has_stepped;
    if has_stepped { Ran::Step } else { Ran::Nothing }
}

/// One turn of the loop, with the events that it causes. False if it took no step.
#[paced]
#[inline(always)]
async fn take_turn<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) -> bool {
    let (breadth, steps) = (moment.breadth, moment.nested_steps / moment.breadth);
    if steps >= M::LIMIT {
        moment.nested_report.note_limit();
        witness.hit_limit();
        return false;
    }
    moment.breadth = breadth.saturating_mul(M::BREADTH);
    let polled = match order {
        _ if machine.has_waiting_event() => None,
        Order::Rows => Some(step::poll_rows(machine, moment, context, witness).await),
        _ => Some(machine.poll_scripts(moment, context).await),
    };
    moment.breadth = breadth;
    match polled {
        Some(Polled::Idle) if !machine.has_waiting_event() && !M::has_failure(context) => {
            moment.is_timely = moment.was_poll_timely && machine.has_finished();
            false
        }
        polled => {
            let mut call = Call::new(witness);
            call.steps = steps;
            swap(&mut call.moment, moment);
            let before = call.moment.nested_steps;
            call.take_nested_steps(machine, context, polled).await;
            swap(&mut call.moment, moment);
            (moment.nested_steps, moment.breadth) = (before + (call.steps - steps), breadth);
            moment.nested_report.add(call.report);
            true
        }
    }
}

/// Offers the errors of its hooks to its own `failed` rows.
#[paced]
#[inline(always)]
async fn recover<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
    witness: Witness,
) {
    if M::has_failure(context) {
        let mut call = Call::new(witness);
        swap(&mut call.moment, moment);
        call.recover(machine, context).await;
        swap(&mut call.moment, moment);
        moment.nested_report.add(call.report);
    }
}

/// As `stop`, but the machine stays as it ended.
#[paced]
#[inline(never)]
async fn exit<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    moment: &mut Moment<M::Time>,
    context: &mut C,
) {
    let hook = Hook::Exit(M::Id::initial_leaf());
    while machine.has_started() {
        hooks(machine, hook, moment, context).await;
        if machine.suspended_leaf(0, 0).is_none() {
            break;
        }
        machine.restore();
        machine.each_clock(|clock| moment.resume(clock));
    }
    stop_clocks(machine, moment);
}

/// Leaves a machine as it would be if a frame had ended where the step at hand begins.
fn stop_clocks<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, moment: &Moment<M::Time>) {
    machine.each_clock(|clock| moment.suspend(clock));
    machine.arrive(&Moment::present());
}

#[paced]
async fn hooks<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    hook: Hook<M::Id>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
) {
    let ids = M::Id::IDS;
    for at in 0..ids.len() {
        let id = match hook {
            Hook::Enter(_) | Hook::Resume | Hook::ResumeAlone => ids[at],
            Hook::Exit(_) | Hook::Pause => ids[ids.len() - 1 - at],
        };
        if machine.is_active(id) {
            machine.run_hook(hook, id, moment, context).await;
        }
    }
}

//! The traits for code that drives any machine.

use super::rules::Rules;
use super::{entry, methods, paced};
use crate::engine::chart::Chart;
use crate::engine::fallible::{Fallible, answer};
use crate::prelude::StateMachine;
use crate::{Outcome, Report};

/// A machine that runs with this context and takes these events. Without a `context` line, the context is `()`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be driven with the context `{Context}` and the event `{Event}`",
    note = "the traits are `Drive`, `TryDrive` for a machine with an `error` line, and for an `async` one `AsyncDrive` and `AsyncTryDrive`"
)]
#[paced]
#[allow(
    async_fn_in_trait,
    reason = "a future is `Send` when the machine's own code is"
)]
pub trait Drive<Context: ?Sized, Event>: StateMachine {
    /// Handles `event` and takes the transitions that it leads to.
    async fn send(&mut self, event: Event, context: &mut Context) -> Outcome<Self::Id, Event>;

    /// Takes every transition that is due, then gives `dt` to the states that it ends in.
    async fn tick(&mut self, dt: Self::Time, context: &mut Context) -> Report;

    /// Takes every transition that is due. No time passes.
    async fn settle(&mut self, context: &mut Context) -> Report;

    /// The time until a timer runs out: zero if `settle` has work, and `None` if no timer is running.
    fn due_in(&mut self, context: &mut Context) -> Option<Self::Time>;
}

#[paced]
#[diagnostic::do_not_recommend]
impl<M: Rules<C, E>, C: ?Sized, E> Drive<C, E> for M {
    #[inline]
    async fn send(&mut self, event: E, context: &mut C) -> Outcome<Self::Id, E> {
        entry::send(self, event, context).await
    }

    #[inline]
    async fn tick(&mut self, dt: Self::Time, context: &mut C) -> Report {
        entry::tick(self, dt, context).await
    }

    #[inline]
    async fn settle(&mut self, context: &mut C) -> Report {
        entry::settle(self, context).await
    }

    #[inline]
    fn due_in(&mut self, context: &mut C) -> Option<Self::Time> {
        methods::due_in(self, context)
    }
}

/// As [`Drive`], for a machine with an `error` line. Each call gives the first error of your code.
#[allow(clippy::missing_errors_doc)]
#[paced]
#[allow(
    async_fn_in_trait,
    reason = "a future is `Send` when the machine's own code is"
)]
pub trait TryDrive<Context: ?Sized, Event, Error>: StateMachine {
    /// Handles `event` and takes the transitions that it leads to.
    async fn send(
        &mut self,
        event: Event,
        context: &mut Context,
    ) -> Result<Outcome<Self::Id, Event>, Error>;

    /// Takes every transition that is due, then gives `dt` to the states that it ends in.
    async fn tick(&mut self, dt: Self::Time, context: &mut Context) -> Result<Report, Error>;

    /// Takes every transition that is due. No time passes.
    async fn settle(&mut self, context: &mut Context) -> Result<Report, Error>;

    /// The time until a timer runs out: zero if `settle` has work, and `None` if no timer is running.
    fn due_in(&mut self, context: &mut Context) -> Option<Self::Time>;
}

#[paced]
impl<M: Chart, C: ?Sized, E, X> TryDrive<C, E, X> for M
where
    M: for<'a> Rules<Fallible<'a, C, X>, E>,
{
    #[inline]
    async fn send(&mut self, event: E, context: &mut C) -> Result<Outcome<Self::Id, E>, X> {
        let room = &mut M::room_for_errors();
        let call = &mut Fallible::with_room(context, room);
        answer(entry::send(self, event, call).await, call)
    }

    #[inline]
    async fn tick(&mut self, dt: Self::Time, context: &mut C) -> Result<Report, X> {
        let room = &mut M::room_for_errors();
        let call = &mut Fallible::with_room(context, room);
        answer(entry::tick(self, dt, call).await, call)
    }

    #[inline]
    async fn settle(&mut self, context: &mut C) -> Result<Report, X> {
        let room = &mut M::room_for_errors();
        let call = &mut Fallible::with_room(context, room);
        answer(entry::settle(self, call).await, call)
    }

    #[inline]
    fn due_in(&mut self, context: &mut C) -> Option<Self::Time> {
        methods::due_in(self, &mut Fallible::new(context))
    }
}

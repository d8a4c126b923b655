//! The ways into the loop, for a runtime without the inspector.

use super::rules::Rules;
pub use super::sync::sync;
use super::{methods, nested, paced};
use crate::engine::moment::Moment;
use crate::engine::order::{Order, Ran};
use crate::engine::witness::Witness;
use crate::{Outcome, Report};

#[paced]
#[inline(always)]
pub async fn tick<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    methods::tick(machine, dt, context, Witness::NOBODY).await
}

#[paced]
#[inline(always)]
pub async fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    methods::settle(machine, context, Witness::NOBODY).await
}

#[paced]
#[inline(always)]
pub async fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    methods::send(machine, event, context, Witness::NOBODY).await
}

#[paced]
#[inline(always)]
pub async fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    methods::apply(machine, next, context, Witness::NOBODY).await
}

#[paced]
#[inline(always)]
pub async fn obey<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    order: Order<M::Time>,
    moment: &mut Moment<M::Time>,
    context: &mut C,
) -> Ran {
    nested::obey(machine, order, moment, context, Witness::NOBODY).await
}

#[paced]
#[inline(always)]
pub async fn start<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) {
    methods::start(machine, context, Witness::NOBODY).await;
}

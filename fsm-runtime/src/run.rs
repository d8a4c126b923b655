//! The ways into the loop, for a runtime without the inspector.

use crate::engine::call;
pub use crate::engine::call::start;
use crate::engine::rules::Rules;
pub use crate::engine::sync::sync;
use crate::engine::witness::Witness;
use crate::{Outcome, Report};

#[inline(always)]
pub fn tick<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, dt: M::Time, context: &mut C) -> Report {
    call::tick(machine, dt, context, Witness::NOBODY)
}

#[inline(always)]
pub fn settle<M: Rules<C, E>, C: ?Sized, E>(machine: &mut M, context: &mut C) -> Report {
    call::settle(machine, context, Witness::NOBODY)
}

#[inline(always)]
pub fn send<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    event: E,
    context: &mut C,
) -> Outcome<M::Id, E> {
    call::send(machine, event, context, Witness::NOBODY)
}

#[inline(always)]
pub fn apply<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    next: M::Next,
    context: &mut C,
) -> Report {
    call::apply(machine, next, context, Witness::NOBODY)
}

//! `tick`, with a copy of the shortcut for each leaf of a small machine.
//!
//! The timers, the rows, the scripts and the update each branch on the leaf. In a copy the optimiser
//! knows it, and so leaves only that leaf's code, with one branch in place of four. Its work grows
//! with the square of the states, hence the limit.

use crate::Report;
use crate::blocking::entry::tick;
use crate::blocking::rules::Rules;
use crate::engine::time::Time;
use crate::engine::tree::StateId;

/// Every path makes the same call. They differ only in what the optimiser knows there.
#[inline(always)]
pub fn tick_by_leaf<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
) -> Report {
    if !dt.is_usual() {
        return tick(machine, dt, context);
    }
    if !machine.has_started() {
        return tick(machine, dt, context);
    }
    macro_rules! copies {
        ($($state:literal)*) => {{
            const { assert!(M::Id::IDS.len() <= [$($state),*].len()) };
            match machine.leaf(0).index() {
                $($state if const { $state < M::Id::IDS.len() } => tick(machine, dt, context),)*
                _ => unreachable!(),
            }
        }};
    }
    copies!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23)
}

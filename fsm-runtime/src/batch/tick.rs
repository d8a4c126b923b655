//! `tick_all` and `tick_each`.
//!
//! A loop over a crowd in mixed states spends most of its time on the mispredicted branch on
//! each machine's state. So we take the machines in blocks, and tick a block state by state.
//! With regions, that is the state of the first.

use core::array;
use core::borrow::BorrowMut;
use core::ops::BitOr;

use super::unequal_lengths;
use crate::Report;
use crate::blocking::entry::tick;
use crate::blocking::rules::Rules;
use crate::engine::chart::Chart;
use crate::engine::time::Time;
use crate::engine::tree::StateId;

/// As many machines as a mask has bits.
const BLOCK: usize = 64;
/// A state's number must fit in a byte.
const MOST_STATES: usize = 256;
/// Up to this many states, each has a loop of its own.
const MOST_OWN_LOOPS: usize = 16;
/// Where states share a loop, each group costs two mispredictions.
const MOST_GROUPS: u32 = 16;
/// A block of contexts is held on the stack.
const LARGEST_CONTEXT: usize = 64;

/// Ticks each machine with the context at the same index.
#[inline]
#[track_caller]
pub fn tick_all<M: Rules<C, E>, C: ?Sized, E>(
    machines: &mut [M],
    dt: M::Time,
    contexts: &mut [impl BorrowMut<C>],
    may_group: bool,
) -> Report {
    if machines.len() != contexts.len() {
        unequal_lengths(machines.len(), "", contexts.len(), "contexts");
    }
    let may_group = may_group && dt.is_usual();
    let mut report = Report::NOTHING;
    for (block, contexts) in machines.chunks_mut(BLOCK).zip(contexts.chunks_mut(BLOCK)) {
        match (block.first_chunk_mut(), contexts.first_chunk_mut()) {
            (Some(block), Some(contexts)) if may_group && is_worth_grouping(block) => {
                tick_by_state(block, dt, contexts, &mut report);
            }
            _ => {
                // Not `zip`, whose calls would slow an unoptimised build.
                let (mut at, count) = (0, block.len().min(contexts.len()));
                while at < count {
                    tick_one(&mut block[at], dt, contexts[at].borrow_mut(), &mut report);
                    at += 1;
                }
            }
        }
    }
    report
}

/// Ticks machines that have no context.
#[inline]
pub fn tick_alone<M: Rules<(), E>, E>(machines: &mut [M], dt: M::Time, may_group: bool) -> Report {
    let contexts = &mut [(); usize::MAX][..machines.len()];
    tick_all(machines, dt, contexts, may_group)
}

/// Ticks each machine with the context that comes in its place.
#[inline]
#[track_caller]
pub fn tick_each<M: Rules<C, E>, C: ?Sized, E>(
    machines: &mut [M],
    dt: M::Time,
    contexts: impl IntoIterator<Item: BorrowMut<C>>,
    may_group: bool,
) -> Report {
    let (mut contexts, count) = (contexts.into_iter(), machines.len());
    match contexts.size_hint() {
        (least, Some(most)) if least == most && most != count => {
            unequal_lengths(count, "", most, "contexts")
        }
        (least, _) if least > count => unequal_lengths(count, "at least ", least, "contexts"),
        (_, Some(most)) if most < count => unequal_lengths(count, "at most ", most, "contexts"),
        _ => {}
    }

    let mut report = Report::NOTHING;
    let can_group = may_group && dt.is_usual() && can_be_taken_early(&contexts);
    for block in machines.chunks_mut(BLOCK) {
        let mut next = || {
            let missing = || unequal_lengths(count, "fewer than ", count, "contexts");
            contexts.next().unwrap_or_else(missing)
        };
        match <&mut [M; BLOCK]>::try_from(&mut *block) {
            Ok(block) if can_group && is_worth_grouping(block) => {
                tick_by_state(block, dt, &mut array::from_fn(|_| next()), &mut report);
            }
            _ => {
                for machine in block {
                    tick_one(machine, dt, next().borrow_mut(), &mut report);
                }
            }
        }
    }
    if contexts.next().is_some() {
        unequal_lengths(count, "more than ", count, "contexts");
    }
    report
}

#[inline(always)]
fn tick_one<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    dt: M::Time,
    context: &mut C,
    total: &mut Report,
) {
    let report = tick(machine, dt, context);
    // With this test, the optimiser leaves the sum out of the path of a tick that takes no step.
    if !matches!(report, Report::NOTHING) {
        total.add(report);
    }
}

/// A context with a destructor may be a lock's guard, which the next context would wait for.
#[inline]
fn can_be_taken_early<I: Iterator>(_: &I) -> bool {
    !core::mem::needs_drop::<I::Item>() && size_of::<I::Item>() <= LARGEST_CONTEXT
}

/// Grouping only costs in a block that is all in one state, or in so many that groups are tiny.
#[inline]
fn is_worth_grouping<M: Chart>(block: &[M; BLOCK]) -> bool {
    if M::Id::IDS.len() > MOST_STATES {
        return false;
    }
    let bit_of = |machine: &M| 1_u64 << (machine.leaf(0).index() % 64);
    let sampled = [0, 13, 26, 39, 52, 63].map(|at| bit_of(&block[at]));
    let sampled = sampled.into_iter().fold(0, BitOr::bitor);
    let present = || block.iter().map(bit_of).fold(0, BitOr::bitor).count_ones();
    !sampled.is_power_of_two() && (M::Id::IDS.len() <= MOST_OWN_LOOPS || present() <= MOST_GROUPS)
}

#[inline]
fn tick_by_state<M: Rules<C, E>, C: ?Sized, E>(
    block: &mut [M; BLOCK],
    dt: M::Time,
    contexts: &mut [impl BorrowMut<C>; BLOCK],
    report: &mut Report,
) {
    // Lets the optimiser drop the test from each tick.
    assert!(dt.is_usual());
    let census = Census::take(block);
    // A copy of the loop for each state. The test is always true, but it tells the optimiser
    // the state, and so leaves only that state's code in the copy.
    macro_rules! loop_for_each {
        ($($state:literal)*) => {
            const { assert!([$($state),*].len() == MOST_OWN_LOOPS) };
            $(if const { $state < M::Id::IDS.len() && M::Id::IDS.len() <= MOST_OWN_LOOPS } {
                for at in Bits(census.in_state($state)) {
                    if block[at].leaf(0).index() == $state {
                        tick_one(&mut block[at], dt, contexts[at].borrow_mut(), report);
                    }
                }
            })*
        };
    }
    loop_for_each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

    if const { M::Id::IDS.len() > MOST_OWN_LOOPS } {
        let mut waiting = u64::MAX;
        while let Some(first) = Bits(waiting).next() {
            let group = census.in_state(block[first].leaf(0).index());
            waiting &= !group;
            for at in Bits(group) {
                tick_one(&mut block[at], dt, contexts[at].borrow_mut(), report);
            }
        }
    }
}

/// Which state each machine of a block is in. Mask `n` holds bit `n` of every state's number.
struct Census {
    masks: [u64; 8],
    bits: usize,
}

impl Census {
    #[inline(always)]
    fn take<M: Chart>(block: &[M; BLOCK]) -> Self {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the low bits of eight bytes in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;

        let bits = M::Id::IDS.len().next_power_of_two().trailing_zeros() as usize;
        let mut masks = [0; 8];
        for (row, machines) in block.chunks_exact(8).enumerate() {
            let numbers =
                u64::from_le_bytes(array::from_fn(|at| machines[at].leaf(0).index() as u8));
            for (bit, mask) in masks.iter_mut().enumerate().take(bits) {
                *mask |= ((numbers >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56) << (8 * row);
            }
        }
        Self { masks, bits }
    }

    #[inline(always)]
    fn in_state(&self, number: usize) -> u64 {
        let masks = self.masks.iter().enumerate().take(self.bits);
        masks.fold(u64::MAX, |group, (bit, &mask)| {
            group & if number >> bit & 1 == 1 { mask } else { !mask }
        })
    }
}

/// The positions of the bits that are set.
struct Bits(u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = core::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

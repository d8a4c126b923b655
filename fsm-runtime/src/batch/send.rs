//! The parts of `send_each` that are the same for every machine.

use super::unequal_lengths;

/// Each machine with the event at the same index.
#[inline]
#[track_caller]
pub fn pair_up<'a, M, E>(
    machines: &'a mut [M],
    events: &'a [E],
) -> impl Iterator<Item = (&'a mut M, &'a E)> {
    if machines.len() != events.len() {
        unequal_lengths(machines.len(), "", events.len(), "events");
    }
    machines.iter_mut().zip(events)
}

/// Where the move for this state and event leads, or `state` if there is none.
///
/// `key` gives each pair a byte of its own. Comparing with every move and never branching lets
/// the optimiser do sixteen machines at a time, as long as it sees the moves as constants.
#[inline(always)]
pub fn after_move<S: Copy, E: Copy, const N: usize>(
    state: S,
    event: E,
    moves: &[(S, E, S); N],
    key: impl Fn(S, E) -> u8,
) -> S {
    let wanted = key(state, event);
    let mut next = state;
    for &(from, on, to) in moves {
        if key(from, on) == wanted {
            next = to;
        }
    }
    next
}

//! The sizes past which a machine is printed in another way. None changes what it does.
//!
//! The `low-thresholds` feature brings them all within reach of the model test's small machines.

const ARE_LOW: bool = cfg!(feature = "low-thresholds");

const fn or_low(usual: usize, low: usize) -> usize {
    if ARE_LOW { low } else { usual }
}

/// The copies of hooks that a nested machine's routes may make. Past this it has no routes, and
/// climbs its tree while it runs, so that each hook is compiled once.
pub const ROUTE_BUDGET: usize = or_low(1_500, 24);

/// A call in any route makes every route save registers. So a shared walk is copied into
/// its routes all the same, unless that would make more paths than this.
pub const MOST_COPIED_PATHS: usize = or_low(256, 4);

/// `!A` lists the other states up to this many, and tests the leaf in a guard past it.
pub const MOST_LISTED_OTHERS: usize = or_low(8, 1);

/// Up to this many leaves are listed in a test for their parent.
pub const MOST_LISTED_LEAVES: usize = or_low(4, 1);

/// Up to this many states, an optimised `tick` has a copy for each leaf. The runtime has room for no more.
pub const MOST_COPIED_STATES: usize = or_low(if cfg!(debug_assertions) { 0 } else { 24 }, 12);

/// Up to this many moves, comparing with them all in vector registers beats a table.
pub const MOST_COMPARED_MOVES: usize = or_low(16, 2);

/// Up to this many arms or statements stay together, as a person would write them. Each piece costs
/// a call a few instructions, so a release is never cut; cargo builds a macro with the assertions of
/// the profile that it is for.
pub const MOST_UNCUT: usize = or_low(
    if cfg!(debug_assertions) {
        512
    } else {
        usize::MAX
    },
    3,
);
pub const SHORTEST_PIECE: usize = or_low(128, 2);

/// Unoptimised, each target that is written out takes room for a whole state on the stack, and a state
/// may hold kilobytes. So past this many rows, those without fields are constants, which take none.
pub const MOST_ROWS_WITH_TEMPORARIES: usize = or_low(
    if cfg!(debug_assertions) {
        16
    } else {
        usize::MAX
    },
    2,
);

//! The calls that drive many machines at once. Each does what a plain loop would, but faster.

pub mod send;
pub mod tick;

/// Kept out of line, so that the loops don't carry the formatting.
#[cold]
#[track_caller]
fn unequal_lengths(machines: usize, relation: &str, found: usize, items: &str) -> ! {
    panic!("there are {machines} machines, but {relation}{found} {items}")
}

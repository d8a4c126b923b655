//! Panics at a chosen point in user code. Defaults and destructors see no context, so the fuse
//! belongs to the thread.

use std::cell::Cell;

thread_local! {
    /// How many more points may pass.
    static FUSE: Cell<Option<u32>> = const { Cell::new(None) };
}

/// The payload of a panic that a run asked for.
pub struct Sabotage;

pub fn set_fuse(length: Option<u32>) {
    FUSE.set(length);
}

/// Marks a point at which user code can panic.
pub fn burn_fuse() {
    match FUSE.take() {
        // Unlike `panic!`, this prints nothing.
        Some(0) if !std::thread::panicking() => std::panic::resume_unwind(Box::new(Sabotage)),
        left => FUSE.set(left.map(|left| left.saturating_sub(1))),
    }
}

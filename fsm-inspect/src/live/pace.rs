//! The clock, and how much is kept of calls in which nothing happened.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// When thinning, an instance reports one in this many of its quiet calls.
const STRIDE: u32 = 16;
/// How many quiet calls may have their fields formatted: enough for 33 instances at 60 Hz.
const TEXTS_PER_MILLI: u32 = 2;
const MOST_TEXTS_SAVED_UP: u32 = 2000;

/// Asking the system for the time would cost a tick more than all its notes.
static MILLIS: AtomicU32 = AtomicU32::new(0);
static THINNING: AtomicBool = AtomicBool::new(false);
static TEXTS: AtomicU32 = AtomicU32::new(MOST_TEXTS_SAVED_UP);

/// The time since the inspector started, less any halts, as of the last drain.
#[inline(always)]
pub fn millis() -> u32 {
    MILLIS.load(Relaxed)
}

pub fn set_millis(now: u32) {
    let passed = now.saturating_sub(MILLIS.swap(now, Relaxed));
    let texts = passed
        .saturating_mul(TEXTS_PER_MILLI)
        .saturating_add(TEXTS.load(Relaxed));
    TEXTS.store(texts.min(MOST_TEXTS_SAVED_UP), Relaxed);
}

pub fn set_thinning(thinning: bool) {
    THINNING.store(thinning, Relaxed);
}

/// Whether to report a call that only repeats the verdicts of the one before.
#[inline(always)]
pub fn keeps_quiet_call(instance: u32, call: u32) -> bool {
    // Instances take turns, so that no frame bears them all.
    !THINNING.load(Relaxed) || instance.wrapping_add(call) & (STRIDE - 1) == 0
}

/// Whether such a call may include its fields. Threads may race, and spend a little too much.
#[inline(always)]
pub fn affords_text() -> bool {
    let left = TEXTS.load(Relaxed).checked_sub(1);
    left.map(|left| TEXTS.store(left, Relaxed)).is_some()
}

//! Keeps the time that a game spent halted out of its `dt`.
//!
//! We can't see where a `dt` comes from. It is taken to contain some recent halts if, without them,
//! it would be like the one before. A `dt` that is constant or capped is like that already.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use crate::lock;
use crate::probe::declared;

/// In seconds, how much longer than usual the frame around a halt may be without explanation.
const LEEWAY: f64 = 0.5;
/// A `dt` can't contain a halt once the game has run for this many seconds since.
const FORGET_AFTER: f64 = 60.0;
const MOST_HALTS: usize = 256;

static CAN_HAPPEN: AtomicBool = AtomicBool::new(false);
static ARE_RECENT: AtomicBool = AtomicBool::new(false);
/// Each one's start and end, oldest first.
static RECENT: Mutex<VecDeque<(Instant, Instant)>> = Mutex::new(VecDeque::new());
/// By the instance's number, the bits of its last `dt` as an `f32`, or 0.
static LAST_DTS: [AtomicU32; 1 << 17] = [const { AtomicU32::new(0) }; 1 << 17];
/// When a halt was last taken off, and its length.
static TAKEN_OFF: Mutex<Option<(Instant, f64)>> = Mutex::new(None);

/// A page is being served.
pub fn expect() {
    CAN_HAPPEN.store(true, Relaxed);
}

#[inline(always)]
pub fn can_happen() -> bool {
    CAN_HAPPEN.load(Relaxed)
}

/// A halt that began at `start` is ending.
pub fn add(start: Instant) {
    let mut recent = lock(&RECENT);
    if recent.len() == MOST_HALTS {
        recent.pop_front();
    }
    recent.push_back((start, Instant::now()));
    ARE_RECENT.store(true, Relaxed);
}

/// The seconds of halts in this tick's `dt`, if there are any.
pub fn within(dt: f64, instance: u32, machine: &declared::Machine) -> Option<f64> {
    let own = &LAST_DTS[instance as usize % LAST_DTS.len()];
    let of_type = &machine.registration.last_dt;
    let usual = Some(own.load(Relaxed)).filter(|&bits| bits != 0);
    let usual = f64::from(f32::from_bits(
        usual.unwrap_or_else(|| of_type.load(Relaxed)),
    ));
    let halted = (ARE_RECENT.load(Relaxed) && dt as f32 > usual as f32).then(|| find(dt, usual));
    let halted = halted.flatten();
    let bits = ((dt - halted.unwrap_or(0.0)) as f32).to_bits();
    own.store(bits, Relaxed);
    // All threads share it, and reading is cheaper than writing.
    if of_type.load(Relaxed) != bits {
        of_type.store(bits, Relaxed);
    }
    halted
}

#[cold]
fn find(dt: f64, usual: f64) -> Option<f64> {
    let (mut recent, mut later, mut ran_since) = (lock(&RECENT), Instant::now(), 0.0);
    let halts = recent.iter().rev().map(|&(start, end)| {
        ran_since += (std::mem::replace(&mut later, start) - end).as_secs_f64();
        Halt {
            length: (end - start).as_secs_f64(),
            ran_since,
        }
    });
    let halts: Vec<_> = halts
        .take_while(|halt| halt.ran_since < FORGET_AFTER)
        .collect();
    let forgotten = recent.len() - halts.len();
    recent.drain(..forgotten);
    ARE_RECENT.store(!halts.is_empty(), Relaxed);
    drop(recent);
    best_fit(&halts, dt, usual)
        .inspect(|&seconds| *lock(&TAKEN_OFF) = Some((Instant::now(), seconds)))
}

/// The length of a halt that was taken off a `dt` in the last few seconds.
pub fn just_taken_off() -> Option<f64> {
    let (when, seconds) = (*lock(&TAKEN_OFF))?;
    (when.elapsed().as_secs() < 8).then_some(seconds)
}

struct Halt {
    length: f64,
    /// For how long the game has run since, not counting later halts.
    ran_since: f64,
}

/// The length of the successive halts, of these with the newest first, that best explain `dt`.
fn best_fit(halts: &[Halt], dt: f64, usual: f64) -> Option<f64> {
    let miss = |halted: f64| (dt - halted - usual).abs();
    let mut best = None;
    for newest in 0..halts.len() {
        let mut halted = 0.0;
        for oldest in &halts[newest..] {
            halted += oldest.length;
            let frame = dt - halted;
            if frame < 0.0 {
                break;
            }
            // The halts lie in the frame that `dt` measures, and we are in the one after.
            let is_recent = oldest.ran_since <= frame + 2.0 * usual + LEEWAY;
            let has_passed = frame <= oldest.ran_since + 2.0 * usual + LEEWAY;
            if is_recent && has_passed && miss(halted) < miss(best.unwrap_or(0.0)) {
                best = Some(halted);
            }
        }
    }
    best
}

#[test]
fn a_dt_loses_only_the_halts_that_it_contains() {
    let fit = |halts: &[(f64, f64)], dt, usual| {
        let halts = halts
            .iter()
            .map(|&(length, ran_since)| Halt { length, ran_since });
        best_fit(&halts.collect::<Vec<_>>(), dt, usual)
    };
    let minute = [(60.0, 0.01)];
    assert_eq!(fit(&minute, 60.02, 0.016), Some(60.0));
    assert_eq!(fit(&minute, 0.1, 0.016), None, "capped");
    assert_eq!(fit(&minute, 100.0, 100.0), None, "constant");
    assert_eq!(fit(&minute, 100.0, 0.016), None, "not from a clock");
    assert_eq!(
        fit(&[(60.0, 3.0)], 63.01, 0.016),
        Some(60.0),
        "then a slow frame"
    );
    assert_eq!(fit(&[(0.5, 30.0)], 0.52, 0.016), None, "a later hitch");
    let three = [(4.0, 0.0), (2.0, 0.01), (1.0, 0.015)];
    assert_eq!(
        fit(&three, 3.02, 0.016),
        Some(3.0),
        "halted again in this frame"
    );
    assert_eq!(fit(&three, 4.02, 0.016), Some(4.0));
}

//! Frames on their way from a game's threads.

use std::mem;
use std::sync::{Arc, Mutex};

use super::sinks;
use crate::format::frame::Frame;
use crate::{description, lock};

/// A thread that gets this far ahead empties the outboxes itself, so a recording misses nothing.
const MOST_BYTES: usize = 256 << 10;

static THREADS: Mutex<Vec<Arc<Mutex<Vec<u8>>>>> = Mutex::new(Vec::new());
/// Labels and clones, which come before any call that was made after them.
static SHARED: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// A frame for each type of machine. They are kept for a sink that starts late.
static MACHINES: Mutex<Vec<Arc<[u8]>>> = Mutex::new(Vec::new());

/// One thread's frames. Its lock is all but private to that thread.
pub struct Outbox(Arc<Mutex<Vec<u8>>>);

impl Outbox {
    #[cold]
    pub fn new() -> Self {
        let frames = Arc::default();
        let mut threads = lock(&THREADS);
        forget_ended(&mut threads);
        threads.push(Arc::clone(&frames));
        Self(frames)
    }

    #[inline(always)]
    pub fn post(&self, frame: Frame<'_>) {
        post(&self.0, frame);
    }
}

pub fn post_shared(frame: Frame<'_>) {
    post(&SHARED, frame);
}

#[inline(always)]
fn post(outbox: &Mutex<Vec<u8>>, frame: Frame<'_>) {
    let mut frames = lock(outbox);
    frame.write(&mut frames);
    if frames.len() > MOST_BYTES {
        drop(frames);
        sinks::drain();
    }
}

/// Makes a type of machine known, and gives its number.
pub fn announce(machine: &description::Machine) -> u16 {
    let mut frame = Vec::new();
    Frame::Machine(&miniserde::json::to_string(machine)).write(&mut frame);
    let mut machines = lock(&MACHINES);
    machines.push(frame.into());
    (machines.len() - 1) as u16
}

/// The frames of the types of machine after the first `known`.
pub fn machines_after(known: usize) -> Vec<Arc<[u8]>> {
    lock(&MACHINES)[known..].to_vec()
}

/// Empties every outbox. Ask for the machines after this, and none of these frames names an unknown one.
pub fn take_all() -> Vec<Vec<u8>> {
    let take = |outbox: &Mutex<Vec<u8>>| {
        let mut frames = lock(outbox);
        let room = Vec::with_capacity(frames.len() * 9 / 8);
        mem::replace(&mut *frames, room)
    };
    let mut threads = lock(&THREADS);
    let mut batches: Vec<_> = threads.iter().map(|outbox| take(outbox)).collect();
    forget_ended(&mut threads);
    batches.insert(0, take(&SHARED));
    batches.retain(|batch| !batch.is_empty());
    batches
}

fn forget_ended(threads: &mut Vec<Arc<Mutex<Vec<u8>>>>) {
    // With no sink, as when there is only a log, nobody else would free these.
    let is_wanted = |frames: &Mutex<Vec<u8>>| sinks::exist() && !lock(frames).is_empty();
    threads.retain(|outbox| Arc::strong_count(outbox) > 1 || is_wanted(outbox));
}

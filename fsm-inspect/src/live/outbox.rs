//! Frames on their way from a game's threads.

use std::mem;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use super::{sinks, switches};
use crate::format::frame::{Frame, Header};
use crate::{description, lock};

/// A thread that gets this far ahead empties the outboxes itself, so a recording misses nothing.
const MOST_BYTES: usize = 256 << 10;

/// Threads take these in turn. None owns one, as that would need a destructor on the thread.
static OF_THREADS: [Outbox; 64] = [const { Outbox::new() }; 64];
/// Labels and clones, which come before any call that was made after them.
static SHARED: Outbox = Outbox::new();
/// A frame for each type of machine. They are kept for a sink that starts late.
static MACHINES: Mutex<Vec<Arc<[u8]>>> = Mutex::new(Vec::new());

/// Each has cache lines to itself, so its lock is all but private to one thread.
#[repr(align(128))]
pub struct Outbox(Mutex<Contents>);

struct Contents {
    frames: Vec<u8>,
    /// Empty room for the notes of a call.
    spare: Vec<u8>,
}

impl Outbox {
    const fn new() -> Self {
        Self(Mutex::new(Contents {
            frames: Vec::new(),
            spare: Vec::new(),
        }))
    }

    #[cold]
    pub fn next() -> &'static Self {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        &OF_THREADS[TAKEN.fetch_add(1, Relaxed) % OF_THREADS.len()]
    }

    #[inline(always)]
    pub fn lend(&self) -> Vec<u8> {
        mem::take(&mut lock(&self.0).spare)
    }

    /// Takes the notes from `start` on, and posts them if they have a header. If that is all of
    /// them, it takes back their room too.
    #[inline(always)]
    pub fn post_call(&self, header: Option<Header>, notes: &mut Vec<u8>, start: usize) {
        // A hook may have forked, and then the lock may be held by a thread that isn't there.
        if !switches::may_be_on() {
            return notes.truncate(start);
        }
        let mut contents = lock(&self.0);
        if let Some(header) = header {
            Frame::Call(header, &notes[start..]).write(&mut contents.frames);
        }
        notes.truncate(start);
        if start == 0 {
            contents.spare = mem::take(notes);
        }
        drain_if_full(contents);
    }
}

pub fn post_shared(frame: Frame<'_>) {
    let mut contents = lock(&SHARED.0);
    frame.write(&mut contents.frames);
    drain_if_full(contents);
}

#[inline(always)]
fn drain_if_full(contents: MutexGuard<'_, Contents>) {
    if contents.frames.len() > MOST_BYTES {
        drop(contents);
        sinks::drain();
    }
}

/// Makes a type of machine known, and gives its number.
pub fn announce(machine: &description::Machine) -> u16 {
    let frame = Frame::Machine(&miniserde::json::to_string(machine)).to_bytes();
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
    let take = |outbox: &Outbox| {
        let frames = &mut lock(&outbox.0).frames;
        let room = Vec::with_capacity(frames.len() * 9 / 8);
        mem::replace(frames, room)
    };
    let mut batches: Vec<_> = OF_THREADS.iter().map(take).collect();
    batches.insert(0, take(&SHARED));
    batches.retain(|batch| !batch.is_empty());
    batches
}

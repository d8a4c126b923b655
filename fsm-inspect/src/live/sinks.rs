//! Where frames go: a recording, and the store behind the page.

use std::io;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::native::{self, Pin};
use super::recorder::Recorder;
use super::threads::Threads;
use super::{control, halts, outbox, pace};
use crate::format::frame::Frame;
use crate::lock;
use crate::probe::declared;
use crate::server::{Address, Server};
use crate::store::Store;

const DRAIN_EVERY: Duration = Duration::from_millis(20);
/// Calls that find this much waiting for the store are dropped.
const MOST_QUEUED_BYTES: usize = 8 << 20;
/// About 500 instances at 60 Hz. Above it, the page gets only some of the quiet calls.
const THIN_ABOVE_BYTES_PER_SECOND: f64 = 2e6;
/// Thinning cuts the flow sixteenfold, so it must fall by more than that for thinning to end.
const THIN_UNTIL_BYTES_PER_SECOND: f64 = THIN_ABOVE_BYTES_PER_SECOND / 20.0;
const MEASURE_FLOW_OVER: Duration = Duration::from_millis(250);

static SINKS: Mutex<Sinks> = Mutex::new(Sinks {
    recording: None,
    page: None,
    running: None,
});
static QUEUED_BYTES: AtomicUsize = AtomicUsize::new(0);
static DROPPED_BYTES: AtomicUsize = AtomicUsize::new(0);

struct Sinks {
    /// Each with the number of types of machine that it has been told of.
    recording: Option<(Recorder, usize)>,
    page: Option<(Page, usize)>,
    running: Option<(Threads, Option<Pin>)>,
}

struct Page {
    address: Address,
    queue: Sender<Vec<u8>>,
    flow: (Instant, usize),
    is_flooded: bool,
}

pub fn add_recording(folder: &Path) -> io::Result<PathBuf> {
    let mut sinks = lock(&SINKS);
    if let Some((recorder, _)) = &sinks.recording {
        return Ok(recorder.path.clone());
    }
    let recorder = new_recorder(folder)?;
    sinks.threads()?;
    pace::set_thinning(false);
    Ok(sinks.recording.insert((recorder, 0)).0.path.clone())
}

/// Writes the whole recording of a process that called no machine.
pub fn record_no_calls(folder: &Path) -> io::Result<()> {
    new_recorder(folder).map(|mut recorder| recorder.write(&Frame::End.to_bytes()))
}

fn new_recorder(folder: &Path) -> io::Result<Recorder> {
    let mut recorder = Recorder::create(folder)?;
    linked_frames().for_each(|frame| recorder.write(&frame));
    Ok(recorder)
}

fn linked_frames() -> impl Iterator<Item = Vec<u8>> {
    declared::linked()
        .map(|machine| Frame::Linked(&miniserde::json::to_string(&machine)).to_bytes())
}

/// Gives the address to open.
pub fn add_page(port: u16) -> io::Result<String> {
    let mut sinks = lock(&SINKS);
    if let Some((page, _)) = &sinks.page {
        return Ok(page.address.to_string());
    }
    let store = Arc::new(Mutex::new(Store::live()));
    let server = Server::live(Arc::clone(&store), port)?;
    let (queue, batches) = channel::<Vec<u8>>();
    let fill_store = move |_: &Threads| {
        let mut process = lock(&store).add_process();
        for batch in batches {
            let mut store = lock(&store);
            store.take_frames(&mut process, &batch);
            store.dropped.bytes = DROPPED_BYTES.load(Relaxed) as u64;
            QUEUED_BYTES.fetch_sub(batch.len(), Relaxed);
        }
    };
    let threads = sinks.threads()?;
    let address = native::apart(|| {
        threads.spawn("store", fill_store)?;
        server.spawn(threads)
    })?;
    let page = Page {
        address,
        queue,
        flow: (Instant::now(), 0),
        is_flooded: false,
    };
    linked_frames().for_each(|frame| page.send(frame));
    halts::expect();
    Ok(sinks.page.insert((page, 0)).0.address.to_string())
}

impl Sinks {
    /// The first of them drains the outboxes.
    fn threads(&mut self) -> io::Result<&Threads> {
        let running = match self.running.take() {
            Some(running) => running,
            None => {
                let (threads, pin) = (Threads::default(), Pin::new());
                native::apart(|| threads.spawn("drain", keep_draining))?;
                (threads, pin)
            }
        };
        Ok(&self.running.insert(running).0)
    }
}

/// Tells the sinks that there will be no more calls. Says whether a page is being served.
pub fn finish() -> bool {
    drain();
    let Sinks {
        recording, page, ..
    } = &mut *lock(&SINKS);
    if let Some((mut recorder, _)) = recording.take() {
        recorder.write(&Frame::End.to_bytes());
    }
    page.as_ref()
        .inspect(|(page, _)| page.send(Frame::End.to_bytes()))
        .is_some()
}

/// Ends our threads, and lets go of the library that they ran in.
pub fn close() {
    let (page, running) = {
        let mut sinks = lock(&SINKS);
        (sinks.page.take(), sinks.running.take())
    };
    if let Some((threads, _pin)) = running {
        threads.end(|| page.into_iter().for_each(|(page, _)| page.address.knock()));
    }
}

fn keep_draining(threads: &Threads) {
    let (mut last, mut running) = (Instant::now(), Duration::ZERO);
    while !threads.must_end() {
        thread::sleep(DRAIN_EVERY);
        let passed = mem::replace(&mut last, Instant::now()).elapsed();
        // Or every instance would seem to be gone after a halt.
        if !control::is_halted() {
            running += passed;
        }
        pace::set_millis(running.as_millis() as u32);
        drain();
    }
}

/// Empties the outboxes into the sinks.
#[cold]
pub fn drain() {
    let Sinks {
        recording, page, ..
    } = &mut *lock(&SINKS);
    let millis = pace::millis();
    let batches = outbox::take_all();
    let news = |known: &mut usize| {
        let machines = outbox::machines_after(*known);
        *known += machines.len();
        machines
    };

    let mut wants_every_call = None;
    if let Some((recorder, known)) = recording {
        news(known).iter().for_each(|frame| recorder.write(frame));
        batches.iter().for_each(|batch| recorder.write(batch));
        wants_every_call = Some(recorder.wants_every_call());
    }
    if let Some((page, known)) = page {
        news(known)
            .iter()
            .for_each(|frame| page.send(frame.to_vec()));
        batches.into_iter().for_each(|batch| page.offer(batch));
        page.send(Frame::Time { millis }.to_bytes());
        page.measure_flow();
        if recording.is_none() {
            wants_every_call = Some(!page.is_flooded);
        }
    }
    pace::set_thinning(wants_every_call != Some(true));
}

impl Page {
    fn send(&self, frames: Vec<u8>) {
        QUEUED_BYTES.fetch_add(frames.len(), Relaxed);
        // The game goes on without a store.
        let _ = self.queue.send(frames);
    }

    fn offer(&mut self, frames: Vec<u8>) {
        self.flow.1 += frames.len();
        if QUEUED_BYTES.load(Relaxed) < MOST_QUEUED_BYTES {
            return self.send(frames);
        }
        // Names and the open instance are few, and would be missed.
        let (mut rest, mut kept) = (&frames[..], Vec::new());
        while let Some(frame) = Frame::take(&mut rest) {
            if !matches!(frame, Frame::Call(header, _) if !control::watches(header.instance)) {
                frame.write(&mut kept);
            }
        }
        DROPPED_BYTES.fetch_add(frames.len() - kept.len(), Relaxed);
        if QUEUED_BYTES.load(Relaxed) < 2 * MOST_QUEUED_BYTES {
            self.send(kept);
        }
    }

    fn measure_flow(&mut self) {
        let (since, bytes) = self.flow;
        if since.elapsed() >= MEASURE_FLOW_OVER {
            let rate = bytes as f64 / since.elapsed().as_secs_f64();
            let limit = match self.is_flooded {
                true => THIN_UNTIL_BYTES_PER_SECOND,
                false => THIN_ABOVE_BYTES_PER_SECOND,
            };
            // A slow computer falls behind at a lower rate.
            self.is_flooded = rate > limit || QUEUED_BYTES.load(Relaxed) > MOST_QUEUED_BYTES / 16;
            self.flow = (Instant::now(), 0);
        }
    }
}

//! Where frames go: a recording, and the store behind the page.

use std::ffi::c_int;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::recorder::Recorder;
use super::{control, outbox, pace};
use crate::lock;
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
});
static EXIST: AtomicBool = AtomicBool::new(false);
static QUEUED_BYTES: AtomicUsize = AtomicUsize::new(0);
static DROPPED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Each with the number of types of machine that it has been told of.
struct Sinks {
    recording: Option<(Recorder, usize)>,
    page: Option<(Page, usize)>,
}

struct Page {
    address: String,
    queue: Sender<Vec<u8>>,
    flow: (Instant, usize),
    is_flooded: bool,
}

#[allow(
    unsafe_code,
    reason = "the standard library has no way to run code at exit"
)]
unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

extern "C" fn drain_at_exit() {
    drain();
}

pub fn exist() -> bool {
    EXIST.load(Relaxed)
}

pub fn add_recording(folder: &Path) -> io::Result<PathBuf> {
    let mut sinks = lock(&SINKS);
    if let Some((recorder, _)) = &sinks.recording {
        return Ok(recorder.path.clone());
    }
    let recorder = Recorder::create(folder)?;
    start_draining()?;
    atexit(drain_at_exit);
    pace::set_thinning(false);
    Ok(sinks.recording.insert((recorder, 0)).0.path.clone())
}

/// `serve` starts a server for the store, and gives its address.
pub fn add_page(serve: impl FnOnce(Arc<Mutex<Store>>) -> io::Result<String>) -> io::Result<String> {
    let mut sinks = lock(&SINKS);
    if let Some((page, _)) = &sinks.page {
        return Ok(page.address.clone());
    }
    let store = Arc::new(Mutex::new(Store::default()));
    let address = serve(Arc::clone(&store))?;
    let (queue, batches) = channel::<Vec<u8>>();
    thread::Builder::new()
        .name("fsm-inspect store".into())
        .spawn(move || {
            let mut process = lock(&store).add_process();
            for batch in batches {
                let mut store = lock(&store);
                store.take_frames(&mut process, &batch);
                store.dropped.bytes = DROPPED_BYTES.load(Relaxed) as u64;
                QUEUED_BYTES.fetch_sub(batch.len(), Relaxed);
            }
        })?;
    start_draining()?;
    let page = Page {
        address: address.clone(),
        queue,
        flow: (Instant::now(), 0),
        is_flooded: false,
    };
    sinks.page = Some((page, 0));
    Ok(address)
}

/// Called with the sinks locked.
fn start_draining() -> io::Result<()> {
    if !exist() {
        thread::Builder::new()
            .name("fsm-inspect drain".into())
            .spawn(drain_for_ever)?;
        EXIST.store(true, Relaxed);
    }
    Ok(())
}

fn drain_for_ever() {
    let (mut last, mut running) = (Instant::now(), Duration::ZERO);
    loop {
        thread::sleep(DRAIN_EVERY);
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
        // Or every other instance would seem to be gone after a halt.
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
    let Sinks { recording, page } = &mut *lock(&SINKS);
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
            self.send(frames);
        } else {
            DROPPED_BYTES.fetch_add(frames.len(), Relaxed);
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
            self.is_flooded = rate > limit;
            self.flow = (Instant::now(), 0);
        }
    }
}

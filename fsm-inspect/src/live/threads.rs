//! Threads that can all be ended, so that their code can be unloaded.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};

use crate::lock;

/// Dropping it leaves the threads running.
#[derive(Clone, Default)]
pub struct Threads(Arc<Shared>);

#[derive(Default)]
struct Shared {
    handles: Mutex<Vec<JoinHandle<()>>>,
    must_end: AtomicBool,
}

impl Threads {
    pub fn spawn(&self, name: &str, work: impl FnOnce(&Self) + Send + 'static) -> io::Result<()> {
        let (threads, named) = (
            self.clone(),
            Builder::new().name(format!("fsm-inspect {name}")),
        );
        let mut handles = lock(&self.0.handles);
        for ended in handles.extract_if(.., |handle| handle.is_finished()) {
            let _ = ended.join();
        }
        handles.push(named.spawn(move || work(&threads))?);
        Ok(())
    }

    pub fn must_end(&self) -> bool {
        self.0.must_end.load(SeqCst)
    }

    /// Waits for them all. `wake` must get those going that don't look at [`Self::must_end`] by themselves.
    pub fn end(self, wake: impl FnOnce()) {
        self.0.must_end.store(true, SeqCst);
        wake();
        let next = || lock(&self.0.handles).pop();
        while let Some(handle) = next() {
            let _ = handle.join();
        }
    }
}

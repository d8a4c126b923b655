//! The calls of an `async` machine, which take their notes along from thread to thread.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use super::call::Parked;
use crate::live::switches;

/// Runs a call so that, while it awaits, other machines on its thread don't write in its notes.
pub async fn with_own_notes<F: Future>(call: F) -> F::Output {
    if !switches::may_be_on() {
        return call.await;
    }
    let call = pin!(Some(call));
    let notes = Parked::EMPTY;
    let mut task = Task { call, notes };
    poll_fn(|context| task.poll(context)).await
}

struct Task<'a, F> {
    call: Pin<&'a mut Option<F>>,
    notes: Parked,
}

impl<F: Future> Task<'_, F> {
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<F::Output> {
        let _on_thread = OnThread::new(&mut self.notes);
        (self.call.as_mut().as_pin_mut()).map_or(Poll::Pending, |call| call.poll(context))
    }
}

/// A call that is dropped half-way closes its notes.
impl<F> Drop for Task<'_, F> {
    fn drop(&mut self) {
        let _on_thread = OnThread::new(&mut self.notes);
        self.call.set(None);
    }
}

/// Gives the thread its own notes back, even after a panic.
struct OnThread<'a>(&'a mut Parked);

impl<'a> OnThread<'a> {
    fn new(notes: &'a mut Parked) -> Self {
        notes.swap();
        Self(notes)
    }
}

impl Drop for OnThread<'_> {
    fn drop(&mut self) {
        self.0.swap();
    }
}

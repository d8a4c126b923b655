//! Runs the calls of `async` machines, whose code really yields. Sabotage drops a call where it waits.

use std::future::poll_fn;
use std::panic::{catch_unwind, resume_unwind};
use std::task::{Context, Poll, Waker};

use crate::sabotage::burn_fuse;

/// Yields once.
pub async fn pause() {
    let mut has_paused = false;
    let poll = |_: &mut Context| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    poll_fn(poll).await;
}

pub trait FinishNow: Future + Sized {
    fn finish_now(self) -> Self::Output {
        let mut call = Box::pin(self);
        loop {
            let context = &mut Context::from_waker(Waker::noop());
            if let Poll::Ready(output) = call.as_mut().poll(context) {
                return output;
            }
            if let Err(sabotage) = catch_unwind(burn_fuse) {
                drop(call);
                resume_unwind(sabotage);
            }
        }
    }
}

impl<F: Future> FinishNow for F {}

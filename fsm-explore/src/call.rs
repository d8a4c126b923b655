//! One way to call every kind of machine: with or without an `error` line, and `async` or not.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use fsm_runtime::__private::Chart;
use fsm_runtime::__private::explore::{Awaiting, Blocking, TakeClocks};
use fsm_runtime::prelude::{AsyncDrive, AsyncTryDrive, Drive, TryDrive};

/// How long a call of an `async` machine may take.
const PATIENCE: Duration = Duration::from_secs(5);

pub enum Order<T, E> {
    Send(E),
    Tick(T),
    Settle,
    DueIn,
    TakeClocks,
}

/// A call into the machine that lacks only its context. See [`Explorer::borrowing`](crate::Explorer::borrowing).
pub struct Call<'a, M: Chart, E> {
    pub(crate) machine: &'a mut M,
    pub(crate) order: Order<M::Time, E>,
}

/// What came of a [`Call`], for the explorer to read.
pub struct Answer<T> {
    pub(crate) due_in: Option<T>,
    pub(crate) is_error: bool,
}

impl<M: Chart, E> Call<'_, M, E> {
    /// Makes the call with this context.
    pub fn with<C: ?Sized, Kind>(self, context: &mut C) -> Answer<M::Time>
    where
        M: Driven<C, E, Kind>,
    {
        self.machine.obey(self.order, context)
    }
}

/// The compiler infers `Kind`, which only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be explored with the context `{C}`",
    note = "a machine without a `context` line takes `()`; for one that borrows or is a `dyn Trait`, use `Explorer::borrowing`"
)]
pub trait Driven<C: ?Sized, E, Kind>: Chart {
    fn obey(&mut self, order: Order<Self::Time, E>, context: &mut C) -> Answer<Self::Time>;
}

macro_rules! driven {
    ($drive:ident $($error:ident)?, $pace:ty, |$call:ident| $is_error:expr) => {
        #[diagnostic::do_not_recommend]
        impl<M, C: ?Sized, E $(, $error)?> Driven<C, E, ($pace, $($error)?)> for M
        where
            M: Chart + TakeClocks<C, E, ($pace, $($error)?)>,
            M: $drive<C, E, $($error,)? Time = <M as Chart>::Time>,
        {
            fn obey(&mut self, order: Order<<M as Chart>::Time, E>, context: &mut C) -> Answer<<M as Chart>::Time> {
                let (mut due_in, mut is_error) = (None, false);
                match order {
                    Order::Send(event) => {
                        let $call = self.send(event, context);
                        is_error = $is_error;
                    }
                    Order::Tick(dt) => {
                        let $call = self.tick(dt, context);
                        is_error = $is_error;
                    }
                    Order::Settle => {
                        let $call = self.settle(context);
                        is_error = $is_error;
                    }
                    Order::DueIn => due_in = self.due_in(context),
                    Order::TakeClocks => self.take_all_clocks(context),
                }
                Answer { due_in, is_error }
            }
        }
    };
}

driven!(Drive, Blocking, |_answer| false);
driven!(TryDrive X, Blocking, |result| result.is_err());
driven!(AsyncDrive, Awaiting, |future| {
    block_on(future);
    false
});
driven!(AsyncTryDrive X, Awaiting, |future| block_on(future).is_err());

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

/// Unlike an ordinary executor it gives up, so that a call which never ends is a finding.
fn block_on<T>(future: impl Future<Output = T>) -> T {
    thread_local!(static WAKER: Waker = Arc::new(Unpark(thread::current())).into());
    let (mut future, waker, mut began) = (pin!(future), WAKER.with(Waker::clone), None);
    loop {
        if let Poll::Ready(answer) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return answer;
        }
        match PATIENCE.checked_sub(began.get_or_insert_with(Instant::now).elapsed()) {
            Some(left) => thread::park_timeout(left),
            None => panic!("an `.await` was still waiting after {PATIENCE:?}"),
        }
    }
}

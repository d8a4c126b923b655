//! What the update loop needs from a generated machine.

use super::paced;
use crate::Outcome;
use crate::engine::chart::Chart;
use crate::engine::hook::{Hook, Sweep};
use crate::engine::moment::Moment;
use crate::engine::next::Moved;
use crate::engine::order::Chore;
use crate::engine::poll::Polled;
use crate::engine::time::Dt;
use crate::engine::timers::Timers;
use crate::engine::witness::Inspected;

/// A machine with the context `C` and the events `E`.
///
/// These two are parameters, not associated types, so that they may borrow and
/// may be more private than the machine. A default body stands for a feature
/// that the machine doesn't use.
#[paced]
#[allow(
    async_fn_in_trait,
    reason = "a future is `Send` when the machine's own code is"
)]
pub trait Rules<C: ?Sized, E>: Chart + Inspected<E> {
    /// The most steps that one moment may take.
    const LIMIT: u32 = 32;
    /// The most machines that it may be running at once.
    const BREADTH: u32 = 0;

    // These only leave code that can't be reached out of the build.
    /// Whether it has polled rows, requests, scripts, queues or `failed` rows.
    const NEEDS_LOOP: bool = false;
    const HAS_REQUESTS: bool = false;
    const HAS_STACK: bool = false;
    /// Whether it has `failed` rows.
    const RECOVERS: bool = false;
    /// Whether a timer's length may shrink, or its pattern come to fit.
    const HAS_CHANGING_TIMERS: bool = false;

    /// Runs the rows that take `event`.
    async fn dispatch(
        &mut self,
        event: E,
        moment: &mut Moment<Self::Time>,
        context: &mut C,
    ) -> Outcome<Self::Next, E>;

    /// Exits, enters and announces.
    async fn transition(
        &mut self,
        next: Self::Next,
        moment: &mut Moment<Self::Time>,
        context: &mut C,
    ) -> Moved<Self::Id>;

    /// As `transition`, for a target that a row has just named, so that its source is active.
    #[inline(always)]
    async fn follow(
        &mut self,
        next: Self::Next,
        moment: &mut Moment<Self::Time>,
        context: &mut C,
    ) -> Moved<Self::Id> {
        self.transition(next, moment, context).await
    }

    /// Runs the first `enter` hooks.
    #[inline]
    async fn begin(&mut self, _moment: &mut Moment<Self::Time>, _context: &mut C) {}

    /// Tries the polled rows and any request.
    #[inline(always)]
    async fn poll(
        &mut self,
        _moment: &mut Moment<Self::Time>,
        _context: &mut C,
    ) -> Polled<Self::Next> {
        Polled::Idle
    }

    /// Tries the rows of the machines that its scripts run, until one takes a step.
    #[inline(always)]
    async fn poll_runs(&mut self, _moment: &mut Moment<Self::Time>, _context: &mut C) -> bool {
        false
    }

    /// Tries the scripts, until one goes on.
    #[inline(always)]
    async fn poll_scripts(
        &mut self,
        _moment: &mut Moment<Self::Time>,
        _context: &mut C,
    ) -> Polled<Self::Next> {
        Polled::Idle
    }

    /// Passes a chore on to the machines that its scripts run.
    #[inline(always)]
    fn tend_runs(&mut self, _chore: &mut Chore<'_, Self::Time>, _context: &mut C) {}

    /// Moves the clocks on, and runs the `update` hooks of the active states.
    #[inline(always)]
    async fn update(&mut self, _dt: Dt<Self::Time>, _context: &mut C) {}

    /// Lists the timers that are running.
    #[inline(always)]
    fn timers(&mut self, _timers: &mut Timers<Self::Time>, _context: &mut C) {}

    /// Drops the deferred events whose time is up, and forgets what held for the last moment only.
    #[inline(always)]
    fn arrive(&mut self, _moment: &Moment<Self::Time>) {}

    /// Whether a target that comes from outside can be taken.
    #[inline]
    fn allows(&self, _next: &Self::Next) -> bool {
        true
    }

    /// Whether the first `enter` hooks have run.
    #[inline(always)]
    fn has_started(&self) -> bool {
        true
    }

    #[inline]
    fn drop_request(&mut self) {}

    /// Whether an event has been raised or released.
    #[inline(always)]
    fn has_waiting_event(&self) -> bool {
        false
    }

    #[inline(always)]
    fn has_deferred_event(&self) -> bool {
        false
    }

    #[inline]
    fn take_raised(&mut self) -> Option<E> {
        None
    }

    /// The oldest deferred event that has been released.
    #[inline]
    fn take_released(&mut self, _moment: &Moment<Self::Time>) -> Option<E> {
        None
    }

    /// Releases the deferred events, though there has been no transition.
    #[inline(always)]
    fn retry(&mut self) {}

    /// Runs one hook of an active state, and then the machine's `on` hook of that kind.
    #[inline]
    async fn run_hook(
        &mut self,
        _hook: Hook<Self::Id>,
        _id: Self::Id,
        _moment: &mut Moment<Self::Time>,
        _context: &mut C,
    ) {
    }

    /// A leaf of the suspended path at this depth. This, `swap_path` and `restore` are there only for `run_hook`.
    #[inline]
    fn suspended_leaf(&self, _depth: usize, _lane: usize) -> Option<Self::Id> {
        None
    }

    /// Exchanges the active path with the suspended one at this depth, if there is one.
    #[inline]
    fn swap_path(&mut self, _depth: usize) {}

    /// Takes `sync` into the machine that this state runs. Its `twin` is in that state too.
    #[inline]
    async fn sweep_run(
        &mut self,
        _id: Self::Id,
        _sweep: &mut Sweep,
        _twin: Option<&mut Self>,
        _context: &mut C,
    ) {
    }

    /// Puts the newest suspended path in place of the active one, without any hook.
    #[inline]
    fn restore(&mut self) {}

    /// Whether an error is waiting to be offered to the `failed` rows.
    #[inline(always)]
    fn has_failure(_context: &C) -> bool {
        false
    }

    /// Offers them the oldest.
    #[inline]
    async fn recover(
        &mut self,
        _moment: &mut Moment<Self::Time>,
        _context: &mut C,
    ) -> Polled<Self::Next> {
        Polled::Idle
    }

    /// Whether the user's code has given an error in this call, which no row has taken.
    #[inline(always)]
    fn has_failed(_context: &C) -> bool {
        false
    }
}

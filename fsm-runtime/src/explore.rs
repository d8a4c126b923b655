//! What a machine tells `fsm-explore`, which alone turns on the `explore` feature.
//!
//! Machines only take notes, and only on a thread that is [`listening`].

extern crate std;

use core::cell::{Cell, RefCell};
use core::cmp::Ordering;
use core::time::Duration;
use std::vec::Vec;

use crate::blocking::{rules::Rules, step::tend};
use crate::engine::chart::Chart;
use crate::engine::clock::{Clock, Seconds};
use crate::engine::deferred::Deferred;
use crate::engine::expiry::Expiry;
use crate::engine::fallible::Fallible;
use crate::engine::order::Chore;
use crate::engine::time::Time;
use crate::engine::tree::{StateId, parent_at};
use crate::{Report, awaiting};

/// A machine's states and rows, by number.
pub struct Outline {
    pub name: &'static str,
    pub states: &'static [Written],
    /// `None` for a row that a `cfg` leaves out.
    pub rows: &'static [Option<Written>],
}

/// A piece of a machine, and where it stands in the source.
pub struct Written {
    pub text: &'static str,
    pub file: &'static str,
    pub line: u32,
}

pub trait Outlined {
    fn outline() -> &'static Outline;

    /// Notes what each clock of the active states shows, if that can matter, and sets it to zero.
    fn take_clocks(&mut self);
}

pub trait Explored<E>: Chart<Time: Measured> {
    /// Lists its own events without data, each as its name and a way to make it.
    fn plain_events(each: impl FnMut(&'static str, fn() -> E));
}

/// A clock that may run on for ever, when nothing looks at it any more.
#[derive(Clone, Copy)]
pub enum Watch {
    In(&'static Outline, usize),
    Since(&'static Outline, usize),
    /// The age of an event that is deferred without a limit. A later `defer` may give it one.
    Deferred,
}

pub enum Note {
    /// A script has begun to run this machine.
    Run(&'static Outline),
    Active(&'static Outline, usize),
    Taken(&'static Outline, usize),
    HitLimit,
    Refused,
    /// A timer of this length is running on the clock.
    Timer(Watch, f64),
    /// The user's code has compared the clock with this time, which is infinite if it may have done anything else.
    Compared(Watch, f64),
    /// From `take_clocks`: a number, which may be rounded, and the exact bits.
    Clock(Option<Watch>, f64, u128),
}

std::thread_local! {
    static IS_LISTENING: Cell<bool> = const { Cell::new(false) };
    static NOTES: RefCell<Vec<Note>> = const { RefCell::new(Vec::new()) };
}

/// Whether this thread takes notes.
pub fn listening() -> bool {
    IS_LISTENING.get()
}

/// Begins or ends the notes, and says whether they were being taken.
pub fn listen(is_on: bool) -> bool {
    IS_LISTENING.replace(is_on)
}

/// Hands over the notes so far, oldest first.
pub fn drain(each: impl FnMut(Note)) {
    NOTES.with_borrow_mut(|notes| notes.drain(..).for_each(each));
}

#[inline]
fn note(note: Note) {
    if listening() {
        NOTES.with_borrow_mut(|notes| notes.push(note));
    }
}

pub fn taken<M: Outlined>(row: usize) {
    note(Note::Taken(M::outline(), row));
}

pub fn note_states<M: Chart>(machine: &M) {
    if listening() {
        let active = M::Id::IDS.iter().filter(|id| machine.is_active(**id));
        active.for_each(|id| note(Note::Active(M::outline(), id.index())));
    }
}

pub(crate) fn note_run<M: Chart>(machine: &M) {
    note(Note::Run(M::outline()));
    note_states(machine);
}

/// `send` has no report to give, and neither has a call that fails.
pub(crate) fn note_trouble(report: Report, has_refusal: bool) {
    if report.hit_limit() {
        note(Note::HitLimit);
    }
    if report.refused() || has_refusal {
        note(Note::Refused);
    }
}

/// The clock of a state.
pub fn clock<M: Chart>(id: M::Id) -> Watch {
    Watch::In(M::outline(), id.index())
}

/// The clock of the parent at this depth above a lane's leaf. Where there is none, that slot stands still.
pub fn parent_clock<M: Chart>(leaf: M::Id, lane: usize, depth: usize) -> Watch {
    clock::<M>(parent_at(leaf, lane, depth).unwrap_or(leaf))
}

pub fn since<M: Chart>(id: M::Id) -> Watch {
    Watch::Since(M::outline(), id.index())
}

pub fn timer<T: Measured>(watch: Watch, length: T) -> T {
    // One that never runs out tells no two times apart.
    if let Some(length) = length.as_limit() {
        note(Note::Timer(watch, length.widen().measure().0));
    }
    length
}

/// An event that had no limit has been deferred again.
pub(crate) fn note_limit<T: Time>(limit: Option<T>) {
    if let Some(limit) = limit {
        note(Note::Timer(Watch::Deferred, limit.widen().measure().0));
    }
}

/// The user's code has the clock's reading, to do with as it likes.
pub fn read(watch: Watch) {
    note(Note::Compared(watch, f64::INFINITY));
}

/// One step of `take_clocks`.
pub fn take<T: Measured>(watch: Option<Watch>, clock: &mut T::Clock) {
    let (number, bits) = core::mem::replace(clock, Clock::ZERO).measure();
    note(Note::Clock(watch, number, bits));
}

pub fn take_ages<E, T: Measured, R, const N: usize, const BYTES: usize, const ROOM: usize>(
    queue: &mut Deferred<E, Expiry<T>, R, N, BYTES, ROOM>,
) {
    for Expiry { age, limit } in queue.kept.iter_mut().map(|kept| &mut kept.expiry) {
        take::<T>(limit.is_none().then_some(Watch::Deferred), age);
    }
}

/// Has a machine, and those that it runs, do `take_clocks`. The compiler infers `Kind`, which only keeps the impls apart.
pub trait TakeClocks<C: ?Sized, E, Kind> {
    fn take_all_clocks(&mut self, context: &mut C);
}

macro_rules! take_clocks {
    ($pace:ty, $rules:ident, $tend:path) => {
        impl<M: $rules<C, E>, C: ?Sized, E> TakeClocks<C, E, ($pace,)> for M {
            fn take_all_clocks(&mut self, context: &mut C) {
                $tend(self, &mut Chore::TakeClocks, context);
            }
        }

        impl<M, C: ?Sized, E, X> TakeClocks<C, E, ($pace, X)> for M
        where
            M: Chart + for<'a> $rules<Fallible<'a, C, X>, E>,
        {
            fn take_all_clocks(&mut self, context: &mut C) {
                $tend(self, &mut Chore::TakeClocks, &mut Fallible::new(context));
            }
        }
    };
}

pub enum Blocking {}
pub enum Awaiting {}

use awaiting::rules::Rules as AsyncRules;
take_clocks!(Blocking, Rules, tend);
take_clocks!(Awaiting, AsyncRules, awaiting::step::tend);

/// A time that the explorer can count in. Its methods follow `fsm.elapsed()` and `fsm.since(..)` in the user's code.
pub trait Measured: Time + PartialOrd + core::fmt::Debug {
    const FRAME: Self;
    /// It counts frames, so nothing is ever rounded.
    const IS_WHOLE: bool;

    fn __read(self, watch: Watch) -> Self {
        read(watch);
        self
    }

    /// For a reading that stands alone on the left of a comparison.
    fn __compared(self, watch: Watch) -> Compared<Self> {
        Compared(self, watch)
    }
}

/// A clock as a number, which may be rounded, and as its exact bits.
pub trait Measure {
    fn measure(self) -> (f64, u128);
}

macro_rules! measured {
    ($($time:ty: $frame:expr, $is_whole:literal, |$clock:ident: $ty:ty| $measure:expr;)*) => {$(
        impl Measured for $time {
            const FRAME: Self = $frame;
            const IS_WHOLE: bool = $is_whole;
        }

        impl Measure for $ty {
            fn measure(self) -> (f64, u128) {
                let $clock = self;
                $measure
            }
        }
    )*};
}
measured! {
    f32: 1.0 / 60.0, false, |clock: Seconds| f64::measure(clock.0);
    f64: 1.0 / 60.0, false, |clock: f64| (clock, clock.to_bits().into());
    u32: 1, true, |clock: u32| (clock.into(), clock.into());
    u64: 1, true, |clock: u64| (clock as f64, clock.into());
    Duration: Duration::from_nanos(16_666_667), false, |clock: Duration| (clock.as_secs_f64(), clock.as_nanos());
}

/// A clock's reading, which notes what it is compared with.
pub struct Compared<T>(T, Watch);

impl<T: Measured> PartialEq<T> for Compared<T> {
    fn eq(&self, other: &T) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<T: Measured> PartialOrd<T> for Compared<T> {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        let bound = other.as_length().widen().measure().0;
        note(Note::Compared(self.1, bound));
        self.0.partial_cmp(other)
    }
}

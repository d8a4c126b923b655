//! The context of every generated machine, and of the interpreter.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;

use crate::sabotage;
use crate::spec::Ticks;

/// Records what user code did, and makes its random choices. It does so through `&self`, which
/// is all that a guard has in `accepts`.
#[derive(Clone)]
pub struct World {
    trace: RefCell<Vec<String>>,
    rng: RefCell<Rng>,
    calls: Cell<usize>,
}

/// What user code fails with: the place in the call's trace.
pub struct Fault(usize);

/// The machines' error type, to which `?` has to convert.
#[derive(Debug, PartialEq)]
pub struct Failure(pub usize);

impl From<Fault> for Failure {
    fn from(Fault(place): Fault) -> Self {
        Self(place)
    }
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self {
            trace: RefCell::default(),
            rng: RefCell::new(Rng::with_seed(seed)),
            calls: Cell::new(0),
        }
    }

    /// Ends a call.
    pub fn take_trace(&self) -> Vec<String> {
        self.calls.set(self.calls.get() + 1);
        self.trace.take()
    }

    /// It grows, shrinks and gets other items from call to call.
    pub fn list(&self) -> &'static [i128] {
        const LISTS: [&[i128]; 5] = [&[1, 2, 3], &[4, 5, 6, 7], &[8], &[9, 10], &[]];
        LISTS[self.calls.get() / 3 % LISTS.len()]
    }

    pub fn log(&self, text: &str) {
        self.trace.borrow_mut().push(text.into());
        sabotage::burn_fuse();
    }

    pub fn show(&self, value: &dyn Debug) {
        self.trace.borrow_mut().push(format!("{value:?}"));
    }

    pub fn bump(&self, field: &mut u8) {
        self.show(&format_args!("field {field}"));
        *field = (*field + 1) % 4;
    }

    pub fn guard(&self, row: usize, per_cent: u8) -> bool {
        let holds = self.chance(per_cent);
        self.log(&format!("guard {row} {holds}"));
        holds
    }

    /// Gives the same answer until something else has drawn from the dice.
    pub fn quiet_guard(&self, row: usize, per_cent: u8, cargo: u8) -> bool {
        let seed = self.rng.borrow().get_seed() ^ (row as u64) << 8 ^ u64::from(cargo);
        Rng::with_seed(seed).u8(..100) < per_cent
    }

    /// A condition in a script.
    pub fn test(&self) -> bool {
        let holds = self.flip();
        self.log(&format!("test {holds}"));
        holds
    }

    pub fn draw(&self, most: u32) -> u32 {
        let drawn = self.rng.borrow_mut().u32(..=most);
        self.log(&format!("drew {drawn}"));
        drawn
    }

    /// Fails now and then.
    pub fn risk(&self) -> Result<&Self, Fault> {
        if !self.chance(7) {
            return Ok(self);
        }
        self.log("failed");
        Err(Fault(self.trace.borrow().len()))
    }

    pub fn flip(&self) -> bool {
        self.chance(50)
    }

    /// One of `0..choices`. A single choice draws nothing, as a plain target doesn't.
    pub fn pick(&self, choices: usize) -> usize {
        if choices > 1 {
            self.rng.borrow_mut().usize(..choices)
        } else {
            0
        }
    }

    fn chance(&self, per_cent: u8) -> bool {
        self.rng.borrow_mut().u8(..100) < per_cent
    }
}

/// Converts between a machine's time and the interpreter's.
pub trait InTicks: PartialEq + Sized {
    const LARGEST: Self;

    fn from_ticks(ticks: Ticks) -> Self;
    fn from_float(time: f32) -> Self;
    fn ticks(self) -> Ticks;

    /// As `ticks`, after frames that don't add up exactly.
    fn nearest_tick(self) -> Ticks;
    /// One of so many frames that make a tick. It is zero in an integer type.
    fn part_of_tick(frames: u8) -> Self;

    fn unless_largest(self) -> Option<Self> {
        (self != Self::LARGEST).then_some(self)
    }
}

macro_rules! in_ticks {
    ($($time:ty: $tick:expr),*) => {$(
        impl InTicks for $time {
            const LARGEST: Self = Self::MAX;

            fn from_ticks(ticks: Ticks) -> Self {
                ticks as $time * $tick
            }

            fn from_float(time: f32) -> Self {
                time as $time
            }

            fn ticks(self) -> Ticks {
                let ticks = (self / $tick) as Ticks;
                assert_eq!(Self::from_ticks(ticks), self, "not a whole number of ticks");
                ticks
            }

            fn nearest_tick(self) -> Ticks {
                let ticks = self as f64 / $tick as f64;
                assert!((ticks - ticks.round()).abs() < 1e-3, "{ticks} ticks");
                ticks.round() as Ticks
            }

            fn part_of_tick(frames: u8) -> Self {
                $tick / <$time>::from(frames)
            }
        }
    )*};
}

in_ticks!(f32: 0.25, f64: 0.25, u32: 1, u64: 1);

impl InTicks for Duration {
    const LARGEST: Self = Self::MAX;

    fn from_ticks(ticks: Ticks) -> Self {
        Duration::from_millis(250) * ticks
    }

    fn from_float(time: f32) -> Self {
        Self::from_secs_f32(time)
    }

    fn ticks(self) -> Ticks {
        self.as_secs_f64().ticks()
    }

    fn nearest_tick(self) -> Ticks {
        self.as_secs_f64().nearest_tick()
    }

    fn part_of_tick(frames: u8) -> Self {
        Self::from_secs_f64(f64::part_of_tick(frames))
    }
}

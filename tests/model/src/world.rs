//! The context of every generated machine, and of the interpreter.

use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::spec::Ticks;

/// Records what user code did, and makes its random choices.
#[derive(Clone)]
pub struct World {
    pub trace: Vec<String>,
    /// Hooks and bodies left to run before one panics with [`Sabotage`].
    pub fuse: Option<u32>,
    rng: Rng,
}

/// The payload of a panic that a run asked for.
pub struct Sabotage;

impl World {
    pub fn new(seed: u64) -> Self {
        Self {
            trace: Vec::new(),
            fuse: None,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn log(&mut self, text: &str) {
        self.trace.push(text.into());
        if self.fuse == Some(0) {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(Sabotage));
        }
        self.fuse = self.fuse.map(|left| left - 1);
    }

    pub fn show(&mut self, value: &dyn Debug) {
        self.trace.push(format!("{value:?}"));
    }

    pub fn bump(&mut self, field: &mut u8) {
        self.trace.push(format!("field {field}"));
        *field = (*field + 1) % 4;
    }

    pub fn guard(&mut self, row: usize, per_cent: u8) -> bool {
        let holds = self.rng.u8(..100) < per_cent;
        self.trace.push(format!("guard {row} {holds}"));
        holds
    }

    pub fn flip(&mut self) -> bool {
        self.rng.bool()
    }

    /// One of `0..choices`. A single choice draws nothing, as a plain target doesn't.
    pub fn pick(&mut self, choices: usize) -> usize {
        if choices > 1 {
            self.rng.usize(..choices)
        } else {
            0
        }
    }
}

/// An event's payload. It isn't `Copy`, so a row that moves it too early doesn't compile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag(pub u8);

/// Converts between a machine's time and the interpreter's.
pub trait InTicks {
    fn from_ticks(ticks: Ticks) -> Self;
    fn ticks(self) -> Ticks;
}

macro_rules! in_ticks {
    ($($time:ty: $tick:expr),*) => {$(
        impl InTicks for $time {
            fn from_ticks(ticks: Ticks) -> Self {
                ticks as $time * $tick
            }

            fn ticks(self) -> Ticks {
                let ticks = (self / $tick) as Ticks;
                assert_eq!(Self::from_ticks(ticks), self, "not a whole number of ticks");
                ticks
            }
        }
    )*};
}

in_ticks!(f32: 0.25, f64: 0.25, u32: 1, u64: 1);

impl InTicks for Duration {
    fn from_ticks(ticks: Ticks) -> Self {
        Duration::from_millis(250) * ticks
    }

    fn ticks(self) -> Ticks {
        self.as_secs_f64().ticks()
    }
}

//! The five types that a machine can count time in.

use core::time::Duration;

use super::clock::{Clock, Seconds};

/// A `dt`, a timer's length, or what a clock reads.
pub trait Time: Copy + PartialEq {
    /// What a machine adds these up in.
    type Clock: Clock;

    const ZERO: Self;
    const MAX: Self;

    /// Whether this is finite and not negative.
    #[inline(always)]
    fn is_valid(self) -> bool {
        self.is_usual() || self == Self::ZERO
    }

    /// Whether this is valid and not `-0.0`, which takes only one comparison.
    #[inline(always)]
    fn is_usual(self) -> bool {
        true
    }

    /// A length that runs out when this one does, and is neither negative nor NaN.
    #[inline(always)]
    fn as_length(self) -> Self {
        self
    }

    /// A valid length that runs out when this one does, or `None` if this one never does.
    #[inline]
    fn as_limit(self) -> Option<Self> {
        Some(self.as_length()).filter(|length| length.is_valid())
    }

    fn widen(self) -> Self::Clock;

    /// Undoes `widen`, even for an infinite length.
    fn narrow(clock: Self::Clock) -> Self;

    /// What the user is told of a clock, which is always valid.
    #[inline(always)]
    fn read(clock: Self::Clock) -> Self {
        Self::narrow(clock)
    }

    /// The least `dt` that moves a clock on by this much.
    #[inline(always)]
    fn at_least(clock: Self::Clock) -> Self {
        Self::read(clock)
    }
}

/// The valid `dt` of a tick. Its methods need no import, which would reach the user's code.
#[derive(Clone, Copy)]
pub struct Dt<T>(pub(crate) T);

impl<T: Time> Dt<T> {
    #[inline(always)]
    pub fn length(self) -> T {
        self.0
    }

    /// Moves a clock on.
    #[inline(always)]
    pub fn advance(self, clock: &mut T::Clock) {
        *clock = clock.plus(self.0.widen());
    }
}

macro_rules! float_items {
    () => {
        const ZERO: Self = 0.0;
        const MAX: Self = Self::MAX;

        #[inline(always)]
        fn is_usual(self) -> bool {
            self.to_bits() <= Self::MAX.to_bits()
        }

        #[inline(always)]
        fn as_length(self) -> Self {
            match self {
                0.0.. => self,
                ..0.0 => 0.0,
                _ => Self::INFINITY,
            }
        }
    };
}

macro_rules! own_clock_items {
    () => {
        type Clock = Self;

        #[inline(always)]
        fn widen(self) -> Self {
            self
        }

        #[inline(always)]
        fn narrow(clock: Self) -> Self {
            clock
        }
    };
}

impl Time for f32 {
    type Clock = Seconds;

    float_items!();

    #[inline(always)]
    fn widen(self) -> Seconds {
        Seconds(self as f64)
    }

    #[inline(always)]
    fn narrow(clock: Seconds) -> Self {
        clock.0 as Self
    }

    #[inline(always)]
    fn read(clock: Seconds) -> Self {
        clock.read()
    }

    #[inline]
    fn at_least(clock: Seconds) -> Self {
        let nearest = clock.read();
        let is_short = nearest.widen() < clock && nearest < Self::MAX;
        Self::from_bits(nearest.to_bits() + u32::from(is_short))
    }
}

impl Time for f64 {
    float_items!();
    own_clock_items!();
}

macro_rules! exact_times {
    ($($time:ty: $zero:expr),*) => {$(
        impl Time for $time {
            const ZERO: Self = $zero;
            const MAX: Self = Self::MAX;

            own_clock_items!();
        }
    )*};
}
exact_times!(u32: 0, u64: 0, Duration: Duration::ZERO);

/// Each checks that the user's time has its type. A generic function would add noise to the error.
pub mod typed {
    macro_rules! typed {
        ($($name:ident: $time:ty),*) => {$(
            #[inline(always)]
            pub const fn $name(time: $time) -> $time {
                time
            }
        )*};
    }
    typed!(time_f32: f32, time_f64: f64, time_u32: u32, time_u64: u64, duration: super::Duration);
}

//! The sums of `dt`s that a machine keeps.

use core::fmt;
use core::time::Duration;

#[cfg(feature = "explore")]
use crate::explore::Measure;

#[cfg(not(feature = "explore"))]
pub trait Measure {}
#[cfg(not(feature = "explore"))]
impl<C> Measure for C {}

/// A timer may be early by its length over this, so that the rounding in a sum
/// of `dt`s never costs a frame.
const SLACK_DIVISOR: u16 = 1 << 15;
const MOST_SLACK: Duration = Duration::from_millis(1);

/// A time that is neither negative nor NaN.
pub trait Clock: Copy + PartialOrd + Measure {
    const ZERO: Self;
    /// Where clocks stop.
    const MAX: Self;
    /// So short a time may be only the rounding in a sum of `dt`s. It is the slack of one second.
    const ROUNDING: Self = Self::ZERO;

    fn plus(self, other: Self) -> Self;

    /// It stops at zero.
    fn minus(self, other: Self) -> Self;

    /// The least that a clock can show when a timer of this length has run out.
    #[inline(always)]
    fn less_slack(self) -> Self {
        self
    }

    /// Whether this clock had reached `length`, give or take rounding, `lag` ago.
    #[inline(always)]
    fn had_reached(self, length: Self, lag: Self) -> bool {
        let least = length.less_slack();
        // The lag is a clock less its length, so taking it from the clock could round to too little.
        self >= least && (lag <= Self::ZERO || self.minus(least) >= lag)
    }
}

/// The clock of `f32` time. An `f32` itself would lose part of each `dt` within minutes.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C, packed(4))] // So that it adds no padding to a machine.
pub struct Seconds(pub(crate) f64);

impl Seconds {
    #[inline(always)]
    pub const fn read(self) -> f32 {
        let time = self.0 as f32;
        if time < f32::MAX { time } else { f32::MAX }
    }
}

macro_rules! comparisons {
    ($($name:ident $operator:tt)*) => {$(
        #[inline(always)]
        fn $name(&self, other: &Self) -> bool {
            self.0 $operator other.0
        }
    )*};
}

// Derived, each comparison would go through `partial_cmp`, and test for NaN apart.
impl PartialOrd for Seconds {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        { self.0 }.partial_cmp(&{ other.0 })
    }

    comparisons!(lt < le <= gt > ge >=);
}

impl fmt::Debug for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        { self.0 }.fmt(f)
    }
}

impl Clock for Seconds {
    const ZERO: Self = Self(0.0);
    const MAX: Self = Self(f64::MAX);
    const ROUNDING: Self = Self(f64::ROUNDING);

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // No sum of `f32`s can overflow.
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0.minus(other.0))
    }

    #[inline(always)]
    fn less_slack(self) -> Self {
        Self(self.0.less_slack())
    }
}

impl Clock for f64 {
    const ZERO: Self = 0.0;
    const MAX: Self = f64::MAX;
    const ROUNDING: Self = 1.0 / SLACK_DIVISOR as f64;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let sum = self + other;
        if sum < f64::MAX { sum } else { f64::MAX }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        if self > other { self - other } else { 0.0 }
    }

    #[inline(always)]
    fn less_slack(self) -> Self {
        const MOST: f64 = MOST_SLACK.as_secs_f64();
        const PART: f64 = 1.0 - 1.0 / SLACK_DIVISOR as f64;
        let (by_part, by_most) = (self * PART, self - MOST);
        if by_part > by_most { by_part } else { by_most }
    }
}

macro_rules! exact_clock_items {
    ($zero:expr) => {
        const ZERO: Self = $zero;
        const MAX: Self = Self::MAX;

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self.saturating_add(other)
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.saturating_sub(other)
        }
    };
}

impl Clock for u32 {
    exact_clock_items!(0);
}

impl Clock for u64 {
    exact_clock_items!(0);
}

impl Clock for Duration {
    exact_clock_items!(Duration::ZERO);
    const ROUNDING: Self = Duration::from_nanos(1_000_000_000 / SLACK_DIVISOR as u64);

    #[inline]
    fn less_slack(self) -> Self {
        self - (self / u32::from(SLACK_DIVISOR)).min(MOST_SLACK)
    }
}

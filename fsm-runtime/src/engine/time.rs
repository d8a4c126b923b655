//! The five types that a machine can count time in.

use core::time::Duration;

/// A timer may be early by its length over this, so that the rounding in a sum
/// of `dt`s never costs a frame.
const SLACK_DIVISOR: u16 = 1 << 15;
const MAX_SLACK: Duration = Duration::from_millis(1);

/// A clock's reading, a timer's length or a `dt`.
pub trait Time: Copy + PartialEq {
    const ZERO: Self;
    /// Where clocks stop.
    const MAX: Self;

    /// Whether this is finite and not negative, as every clock is.
    fn is_valid(self) -> bool;

    /// Whether this is valid, and fit for `plus_ordinary`. It may be false of `-0.0`.
    #[inline(always)]
    fn is_ordinary(self) -> bool {
        true
    }

    /// This clock after a valid `dt`. It stops at the largest value.
    fn plus(self, dt: Self) -> Self;

    /// The same after an ordinary `dt`, which may take less work.
    #[inline(always)]
    fn plus_ordinary(self, dt: Self) -> Self {
        self.plus(dt)
    }

    /// Whether this clock has reached `length`, give or take rounding.
    fn has_reached(self, length: Self) -> bool;

    /// How far this clock is past a length that it has reached.
    fn past(self, length: Self) -> Self;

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
}

/// The valid `dt` of a tick.
pub trait Dt<T>: Copy {
    fn length(self) -> T;

    /// Moves a clock on.
    fn advance(self, clock: &mut T);
}

impl<T: Time> Dt<T> for T {
    #[inline(always)]
    fn length(self) -> T {
        self
    }

    #[inline(always)]
    fn advance(self, clock: &mut T) {
        *clock = clock.plus(self);
    }
}

/// A `dt` that [is ordinary](Time::is_ordinary).
#[derive(Clone, Copy)]
pub struct Ordinary<T>(pub(crate) T);

/// For a poll, where the trait can't be imported, as it would reach the user's code.
impl<T: Time> Ordinary<T> {
    #[inline(always)]
    pub fn length(self) -> T {
        self.0
    }

    #[inline(always)]
    pub fn advance(self, clock: &mut T) {
        *clock = clock.plus_ordinary(self.0);
    }
}

impl<T: Time> Dt<T> for Ordinary<T> {
    #[inline(always)]
    fn length(self) -> T {
        self.0
    }

    #[inline(always)]
    fn advance(self, clock: &mut T) {
        Self::advance(self, clock);
    }
}

macro_rules! seconds {
    ($float:ty, $max_slack:expr) => {
        impl Time for $float {
            const ZERO: Self = 0.0;
            const MAX: Self = <$float>::MAX;

            #[inline(always)]
            fn is_valid(self) -> bool {
                (0.0..=Self::MAX).contains(&self)
            }

            #[inline(always)]
            fn is_ordinary(self) -> bool {
                // Added to the largest value, anything less is lost in the rounding.
                self.to_bits() < const { (Self::MAX * Self::EPSILON / 4.0).to_bits() }
            }

            #[inline(always)]
            fn plus_ordinary(self, dt: Self) -> Self {
                self + dt
            }

            #[inline(always)]
            fn plus(self, dt: Self) -> Self {
                let sum = self + dt;
                if sum < Self::MAX { sum } else { Self::MAX }
            }

            #[inline(always)]
            fn has_reached(self, length: Self) -> bool {
                const MOST: $float = $max_slack;
                const PART: $float = 1.0 - 1.0 / SLACK_DIVISOR as $float;
                let (by_part, by_most) = (length * PART, length - MOST);
                self >= if by_part > by_most { by_part } else { by_most }
            }

            #[inline(always)]
            fn past(self, length: Self) -> Self {
                match length {
                    ..0.0 => self,
                    _ if self > length => self - length,
                    _ => 0.0,
                }
            }

            #[inline(always)]
            fn as_length(self) -> Self {
                match self {
                    0.0.. => self,
                    ..0.0 => 0.0,
                    _ => Self::INFINITY,
                }
            }
        }
    };
}
seconds!(f32, MAX_SLACK.as_secs_f32());
seconds!(f64, MAX_SLACK.as_secs_f64());

macro_rules! frames {
    ($integer:ty) => {
        impl Time for $integer {
            const ZERO: Self = 0;
            const MAX: Self = <$integer>::MAX;

            #[inline(always)]
            fn is_valid(self) -> bool {
                true
            }

            #[inline(always)]
            fn plus(self, dt: Self) -> Self {
                self.saturating_add(dt)
            }

            #[inline(always)]
            fn has_reached(self, length: Self) -> bool {
                self >= length
            }

            #[inline(always)]
            fn past(self, length: Self) -> Self {
                self.saturating_sub(length)
            }
        }
    };
}
frames!(u32);
frames!(u64);

impl Time for Duration {
    const ZERO: Self = Duration::ZERO;
    const MAX: Self = Duration::MAX;

    #[inline(always)]
    fn is_valid(self) -> bool {
        true
    }

    #[inline]
    fn plus(self, dt: Self) -> Self {
        self.saturating_add(dt)
    }

    #[inline]
    fn has_reached(self, length: Self) -> bool {
        self >= length - (length / u32::from(SLACK_DIVISOR)).min(MAX_SLACK)
    }

    #[inline]
    fn past(self, length: Self) -> Self {
        self.saturating_sub(length)
    }
}

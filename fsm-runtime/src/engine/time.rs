//! The five types that a machine can count time in.

use core::time::Duration;

/// A timer may be early by its length over this, so that the rounding in a sum
/// of `dt`s never costs a frame.
const SLACK_DIVISOR: u16 = 1 << 15;
const MAX_SLACK: Duration = Duration::from_millis(1);

/// A clock's reading, a timer's length or a `dt`.
pub trait Time: Copy {
    const ZERO: Self;

    /// Whether this is finite and not negative, as every clock is.
    fn is_valid(self) -> bool;

    /// Moves a clock on by a valid `dt`, stopping at the largest value.
    fn advance(&mut self, dt: Self);

    /// How far this clock is past `length`, once it has reached it.
    fn overshoot(self, length: Self) -> Option<Self>;

    /// A valid length that runs out when this one does, or `None` if this one never does.
    #[inline]
    fn as_limit(self) -> Option<Self> {
        if self.is_valid() {
            Some(self)
        } else {
            Self::ZERO.overshoot(self)
        }
    }
}

macro_rules! seconds {
    ($float:ty, $max_slack:expr) => {
        impl Time for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn is_valid(self) -> bool {
                (0.0..=Self::MAX).contains(&self)
            }

            #[inline]
            fn advance(&mut self, dt: Self) {
                let sum = *self + dt;
                *self = if sum < Self::MAX { sum } else { Self::MAX };
            }

            #[inline]
            fn overshoot(self, length: Self) -> Option<Self> {
                // Not `max`, which would turn NaN (never due) into zero.
                let length = if length < 0.0 { 0.0 } else { length };
                let slack = (length / Self::from(SLACK_DIVISOR)).min($max_slack);
                (self >= length - slack).then(|| if self > length { self - length } else { 0.0 })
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

            #[inline]
            fn is_valid(self) -> bool {
                true
            }

            #[inline]
            fn advance(&mut self, dt: Self) {
                *self = self.saturating_add(dt);
            }

            #[inline]
            fn overshoot(self, length: Self) -> Option<Self> {
                self.checked_sub(length)
            }
        }
    };
}
frames!(u32);
frames!(u64);

impl Time for Duration {
    const ZERO: Self = Duration::ZERO;

    #[inline]
    fn is_valid(self) -> bool {
        true
    }

    #[inline]
    fn advance(&mut self, dt: Self) {
        *self = self.saturating_add(dt);
    }

    #[inline]
    fn overshoot(self, length: Self) -> Option<Self> {
        let slack = (length / u32::from(SLACK_DIVISOR)).min(MAX_SLACK);
        (self >= length - slack).then(|| self.saturating_sub(length))
    }
}

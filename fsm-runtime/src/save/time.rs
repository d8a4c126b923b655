//! Times of any of the five types, for code that isn't generic over them.

use core::fmt::Debug;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::clock::Seconds;
use crate::engine::time::Time;

/// A time that is finite and not negative, or else the length of a timer that never ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// What these mean is known only to the type that they came from.
    Bits(u128),
    Endless,
}

impl Reading {
    pub const ZERO: Self = Self::Bits(0);

    pub fn finite(self) -> Option<Self> {
        Some(self).filter(|time| *time != Self::Endless)
    }

    pub fn if_not_zero(self) -> Option<Self> {
        Some(self).filter(|time| *time != Self::ZERO)
    }

    /// For a type that [is a float](TimeType::is_float).
    pub fn from_seconds(seconds: f64) -> Self {
        match seconds.is_finite() {
            true => Self::Bits(seconds.to_bits().into()),
            false => Self::Endless,
        }
    }

    pub fn to_seconds(self) -> f64 {
        match self {
            Self::Bits(bits) => f64::from_bits(bits as u64),
            Self::Endless => f64::INFINITY,
        }
    }

    /// For an integer, whose endless time is its largest.
    fn to_bits(self) -> u128 {
        match self {
            Self::Bits(bits) => bits,
            Self::Endless => u128::MAX,
        }
    }
}

/// The bytes of a float in reverse. A sum of `f32`s ends in zeros, so this is a small number, which
/// most binary formats write in fewer bytes than the float.
pub fn pack(seconds: f64) -> i64 {
    seconds.to_bits().swap_bytes() as i64
}

pub fn unpack(packed: i64) -> f64 {
    f64::from_bits((packed as u64).swap_bytes())
}

/// What a save says about the type of its clocks.
pub struct TimeType {
    /// As in the `time` option.
    pub name: &'static str,
    /// The type that counts in the same unit and looks the same as text.
    pub twin: Option<&'static str>,
    /// Whether its clocks are `f64`s.
    pub is_float: bool,
}

pub trait SavedTime: Time + Debug + Serialize + DeserializeOwned {
    const TYPE: TimeType;

    fn to_reading(clock: Self::Clock) -> Reading;
    fn to_clock(reading: Reading) -> Self::Clock;
}

macro_rules! saved_time {
    ($time:ident, twin: $twin:expr, is_float: $is_float:literal, $to_reading:expr, $to_clock:expr) => {
        impl SavedTime for $time {
            const TYPE: TimeType = TimeType {
                name: stringify!($time),
                twin: $twin,
                is_float: $is_float,
            };

            fn to_reading(clock: Self::Clock) -> Reading {
                $to_reading(clock)
            }

            fn to_clock(reading: Reading) -> Self::Clock {
                $to_clock(reading)
            }
        }
    };
}
saved_time!(f32, twin: Some("f64"), is_float: true, |Seconds(time)| Reading::from_seconds(time), |it| Seconds(Reading::to_seconds(it)));
saved_time!(f64, twin: Some("f32"), is_float: true, Reading::from_seconds, Reading::to_seconds);
saved_time!(u32, twin: Some("u64"), is_float: false, |time| Reading::Bits(u128::from(time)), |it| Reading::to_bits(it) as u32);
saved_time!(u64, twin: Some("u32"), is_float: false, |time| Reading::Bits(u128::from(time)), |it| Reading::to_bits(it) as u64);
saved_time!(Duration, twin: None, is_float: false, from_duration, to_duration);

fn from_duration(time: Duration) -> Reading {
    Reading::Bits(u128::from(time.as_secs()) << 32 | u128::from(time.subsec_nanos()))
}

fn to_duration(reading: Reading) -> Duration {
    match reading {
        Reading::Bits(bits) => Duration::new((bits >> 32) as u64, bits as u32),
        Reading::Endless => Duration::MAX,
    }
}

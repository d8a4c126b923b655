//! Times of any of the five types, for code that isn't generic over them.

use core::fmt::Debug;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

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

    /// The bytes of an `f64` in reverse. A sum of `f32`s ends in zeros, so this is a small number,
    /// which most binary formats write in fewer bytes than the float.
    pub fn to_packed_float(self) -> i64 {
        match self {
            Self::Bits(bits) => (bits as i64).swap_bytes(),
            Self::Endless => unreachable!("an endless length is saved as a flag"),
        }
    }

    pub fn unpack_float(packed: i64) -> f64 {
        f64::from_bits(packed.swap_bytes() as u64)
    }
}

/// What a save says about the type of its clocks.
pub struct TimeType {
    /// As in the `time` option.
    pub name: &'static str,
    /// The type that counts in the same unit and looks the same as text.
    pub twin: Option<&'static str>,
    /// Whether a reading is the bits of an `f64`.
    pub is_float: bool,
}

pub trait SavedTime: Time + Debug + Serialize + DeserializeOwned {
    const TYPE: TimeType;

    fn to_reading(self) -> Reading;
    fn from_reading(reading: Reading) -> Self;
}

macro_rules! saved_time {
    ($time:ident, twin: $twin:expr, endless: $endless:ident, $to_bits:expr, $from_bits:expr) => {
        impl SavedTime for $time {
            const TYPE: TimeType = TimeType {
                name: stringify!($time),
                twin: $twin,
                is_float: matches!(stringify!($time).as_bytes(), [b'f', ..]),
            };

            fn to_reading(self) -> Reading {
                match self.as_limit() {
                    Some(time) => Reading::Bits(u128::from($to_bits(time))),
                    None => Reading::Endless,
                }
            }

            fn from_reading(reading: Reading) -> Self {
                match reading {
                    Reading::Bits(bits) => $from_bits(bits),
                    Reading::Endless => Self::$endless,
                }
            }
        }
    };
}
saved_time!(f32, twin: Some("f64"), endless: INFINITY, |time| f64::from(time).to_bits(), |bits| f64::from_bits(bits as u64) as f32);
saved_time!(f64, twin: Some("f32"), endless: INFINITY, f64::to_bits, |bits| f64::from_bits(bits as u64));
saved_time!(u32, twin: Some("u64"), endless: MAX, u32::from, |bits| bits as u32);
saved_time!(u64, twin: Some("u32"), endless: MAX, u64::from, |bits| bits as u64);
saved_time!(Duration, twin: None, endless: MAX, duration_to_bits, duration_from_bits);

fn duration_to_bits(time: Duration) -> u128 {
    u128::from(time.as_secs()) << 32 | u128::from(time.subsec_nanos())
}

fn duration_from_bits(bits: u128) -> Duration {
    Duration::new((bits >> 32) as u64, bits as u32)
}

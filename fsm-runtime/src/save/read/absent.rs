//! Giving `None` to a field that a save lacks, as serde's derive does.

use core::fmt;

use serde::de::{self, Deserializer, Visitor};

#[derive(Debug)]
pub struct NotNone;

impl fmt::Display for NotNone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the type has no `None`")
    }
}

impl de::StdError for NotNone {}

impl de::Error for NotNone {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Absent {
    /// The save lists it as `None`, so any type may make of that what it can.
    Listed,
    /// Only an `Option` is satisfied, as in a derived struct.
    Unlisted,
}

impl<'de> Deserializer<'de> for Absent {
    type Error = NotNone;

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, NotNone> {
        visitor.visit_none()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, NotNone> {
        match self {
            Self::Listed => visitor.visit_none(),
            Self::Unlisted => Err(NotNone),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, NotNone> {
        match self {
            Self::Listed => visitor.visit_newtype_struct(self),
            Self::Unlisted => Err(NotNone),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

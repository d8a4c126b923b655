//! Finding and restoring the fields that are `None`.
//!
//! TOML and `skip_serializing_if` leave such a field out, and it would be taken for one that the
//! state has gained since, and get its default. So a save also lists them by name.

use core::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::ser::{self, Impossible, Serialize, Serializer};

#[derive(Debug)]
pub struct NotNone;

impl fmt::Display for NotNone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value is not `None`")
    }
}

impl ser::StdError for NotNone {}

impl ser::Error for NotNone {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl de::Error for NotNone {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// Succeeds only for a value that is saved as `None`.
pub struct IsNone;

macro_rules! not_none {
    ($($method:ident $(<$value:ident: $bound:path>)? ($($argument:ty),*) -> $ok:ty;)*) => {$(
        fn $method $(<$value: $bound + ?Sized>)? (self, $(_: $argument),*) -> Result<$ok, NotNone> {
            Err(NotNone)
        }
    )*};
}

type Name = &'static str;
type Never = Impossible<(), NotNone>;

impl Serializer for IsNone {
    type Ok = ();
    type Error = NotNone;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    fn serialize_none(self) -> Result<(), NotNone> {
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        inner: &T,
    ) -> Result<(), NotNone> {
        inner.serialize(self)
    }

    not_none! {
        serialize_bool(bool) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_u32(u32) -> ();
        serialize_u64(u64) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_str(&str) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_some<T: Serialize>(&T) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
        serialize_unit_variant(Name, u32, Name) -> ();
        serialize_newtype_variant<T: Serialize>(Name, u32, Name, &T) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_map(Option<usize>) -> Never;
        serialize_struct(Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
        collect_str<T: fmt::Display>(&T) -> ();
    }
}

/// Gives `None` for a field that a save lacks.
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
        _: Name,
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

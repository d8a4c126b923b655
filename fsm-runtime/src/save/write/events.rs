//! Writing an event with the names of its variant and its fields, which a binary format may drop.
//!
//! It becomes a map. The first key is the variant, and each other is a field, or empty for one that
//! has no name. These are the names that serde's derive gives, so `rename` and `alias` work as ever.

use serde::ser::{Error, Impossible, SerializeMap, SerializeStructVariant, SerializeTupleVariant};
use serde::{Serialize, Serializer};

use super::output::Variant;
use crate::save::shape::Written;

pub struct ByName<S>(pub S);

pub struct Payload<Map> {
    map: Map,
    variant: u32,
    /// How many entries have been written or skipped.
    place: u32,
}

type Name = &'static str;
type Begun<S> = Result<Payload<<S as Serializer>::SerializeMap>, <S as Serializer>::Error>;

impl<S: Serializer> ByName<S> {
    fn begin(self, variant: u32, name: Name, fields: usize) -> Begun<S> {
        let mut payload = Payload {
            map: self.0.serialize_map(Some(1 + fields))?,
            variant,
            place: 0,
        };
        // Not `()`, which doesn't come back from CBOR inside a tagged enum.
        payload.entry(name, &true)?;
        Ok(payload)
    }
}

impl<Map: SerializeMap> Payload<Map> {
    fn entry<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<(), Map::Error> {
        let value = Variant::wrapper(self.variant, Variant::wrapper(self.place, value));
        self.place += 1;
        self.map.serialize_entry(key, &value)
    }
}

macro_rules! no_variant {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $ok:ident;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<Self::$ok, S::Error> {
            Err(Error::custom("an event must be saved as a variant of an enum"))
        }
    )*};
}

impl<S: Serializer> Serializer for ByName<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeTupleVariant = Payload<S::SerializeMap>;
    type SerializeStructVariant = Payload<S::SerializeMap>;
    type SerializeSeq = Impossible<S::Ok, S::Error>;
    type SerializeTuple = Self::SerializeSeq;
    type SerializeTupleStruct = Self::SerializeSeq;
    type SerializeMap = Self::SerializeSeq;
    type SerializeStruct = Self::SerializeSeq;

    fn serialize_unit_variant(self, _: Name, variant: u32, name: Name) -> Written<S> {
        self.begin(variant, name, 0)?.map.end()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        variant: u32,
        name: Name,
        value: &T,
    ) -> Written<S> {
        let mut payload = self.begin(variant, name, 1)?;
        payload.entry("", value)?;
        payload.map.end()
    }

    fn serialize_tuple_variant(self, _: Name, variant: u32, name: Name, fields: usize) -> Begun<S> {
        self.begin(variant, name, fields)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        variant: u32,
        name: Name,
        fields: usize,
    ) -> Begun<S> {
        self.begin(variant, name, fields)
    }

    no_variant! {
        serialize_bool(bool) -> Ok;
        serialize_i8(i8) -> Ok;
        serialize_i16(i16) -> Ok;
        serialize_i32(i32) -> Ok;
        serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok;
        serialize_u16(u16) -> Ok;
        serialize_u32(u32) -> Ok;
        serialize_u64(u64) -> Ok;
        serialize_f32(f32) -> Ok;
        serialize_f64(f64) -> Ok;
        serialize_char(char) -> Ok;
        serialize_str(&str) -> Ok;
        serialize_bytes(&[u8]) -> Ok;
        serialize_none() -> Ok;
        serialize_some<T>(&T) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(Name) -> Ok;
        serialize_newtype_struct<T>(Name, &T) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(Name, usize) -> SerializeTupleStruct;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct(Name, usize) -> SerializeStruct;
    }

    fn collect_str<T: core::fmt::Display + ?Sized>(self, _: &T) -> Written<S> {
        self.serialize_unit()
    }
}

impl<Map: SerializeMap> SerializeTupleVariant for Payload<Map> {
    type Ok = Map::Ok;
    type Error = Map::Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Map::Error> {
        self.entry("", value)
    }

    fn end(self) -> Result<Map::Ok, Map::Error> {
        self.map.end()
    }
}

impl<Map: SerializeMap> SerializeStructVariant for Payload<Map> {
    type Ok = Map::Ok;
    type Error = Map::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: Name,
        value: &T,
    ) -> Result<(), Map::Error> {
        self.entry(name, value)
    }

    fn skip_field(&mut self, _: Name) -> Result<(), Map::Error> {
        self.place += 1;
        Ok(())
    }

    fn end(self) -> Result<Map::Ok, Map::Error> {
        self.map.end()
    }
}

//! Reading an event that was written with the names of its variant and fields: see `write::events`.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, IntoDeserializer, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

use crate::save::format::WRAPPER;

const OTHER_FIELDS: &str = "a queued event has other fields than it was saved with";

pub struct ByName<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for ByName<D> {
    type Error = D::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_map(Event(visitor))
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, D::Error> {
        Err(Error::custom(
            "a queued event was saved as a variant of an enum",
        ))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// Shows a map to the visitor of the events' enum as one of its variants.
struct Event<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for Event<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Payload(map))
    }
}

struct Payload<A>(A);

impl<'de, A: MapAccess<'de>> Payload<A> {
    /// Whether another field follows, which must have no name.
    fn has_unnamed(&mut self) -> Result<bool, A::Error> {
        match self.0.next_key_seed(Name(IsEmpty))? {
            Some(false) => Err(Error::custom(OTHER_FIELDS)),
            found => Ok(found.is_some()),
        }
    }

    fn end(&mut self) -> Result<(), A::Error> {
        match self.has_unnamed()? {
            true => Err(Error::custom(OTHER_FIELDS)),
            false => Ok(()),
        }
    }
}

impl<'de, A: MapAccess<'de>> EnumAccess<'de> for Payload<A> {
    type Error = A::Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(
        mut self,
        seed: T,
    ) -> Result<(T::Value, Self), A::Error> {
        let variant = self.next_entry_seed(seed, PhantomData::<bool>)?;
        let (variant, _) = variant.ok_or_else(|| Error::custom("a queued event has no name"))?;
        Ok((variant, self))
    }
}

impl<'de, A: MapAccess<'de>> VariantAccess<'de> for Payload<A> {
    type Error = A::Error;

    fn unit_variant(mut self) -> Result<(), A::Error> {
        self.end()
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(
        mut self,
        seed: T,
    ) -> Result<T::Value, A::Error> {
        let value = self.next_element_seed(seed)?;
        let value = value.ok_or_else(|| Error::custom(OTHER_FIELDS))?;
        self.end().map(|()| value)
    }

    fn tuple_variant<V: Visitor<'de>>(
        mut self,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        let value = visitor.visit_seq(&mut self)?;
        self.end().map(|()| value)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }
}

impl<'de, A: MapAccess<'de>> SeqAccess<'de> for Payload<A> {
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        let is_there = self.has_unnamed()?;
        is_there.then(|| self.next_value_seed(seed)).transpose()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Payload<A> {
    type Error = A::Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        self.0.next_key_seed(Name(seed))
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, A::Error> {
        self.0.next_value_seed(Wrapped(Wrapped(seed)))
    }
}

/// Gives a string to what would ask for an identifier, which a format that goes by position lacks.
struct Name<T>(T);

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Name<T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de, T: DeserializeSeed<'de>> Visitor<'de> for Name<T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of an event or of its field")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T::Value, E> {
        self.0.deserialize(name.into_deserializer())
    }
}

struct IsEmpty;

impl<'de> DeserializeSeed<'de> for IsEmpty {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for IsEmpty {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<bool, E> {
        Ok(name.is_empty())
    }
}

/// A value under any variant.
struct Wrapped<T>(T);

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Wrapped<T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        deserializer.deserialize_enum(WRAPPER, &[WRAPPER], self)
    }
}

impl<'de, T: DeserializeSeed<'de>> Visitor<'de> for Wrapped<T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value under a variant")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<T::Value, A::Error> {
        let (IgnoredAny, variant) = data.variant()?;
        variant.newtype_variant_seed(self.0)
    }
}

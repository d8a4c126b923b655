//! Reading a waiting request.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::access::{Fill, Record, refuse};
use super::values::{self, AnyState};
use crate::save::shape::{Data, Shape};

/// A request that is being read.
pub struct Wanted<M: Shape> {
    state: Option<M::State>,
    priority: i32,
}

impl<M: Shape> Wanted<M> {
    pub fn new() -> Self {
        Self {
            state: None,
            priority: 0,
        }
    }
}

impl<M: Shape> Record for Wanted<M> {
    const NAME: &'static str = "Request";
    const EXPECTED: &'static str = "a state and a priority";
    const KEYS: &'static [&'static str] = &["state", "priority"];

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        match key {
            "state" => self.state = Some(value.deserialize_map(OneLeaf::<M>(PhantomData))?),
            _ => self.priority = Deserialize::deserialize(value)?,
        }
        Ok(())
    }
}

impl<'de, M: Shape> DeserializeSeed<'de> for Wanted<M> {
    type Value = (M::State, i32);

    fn deserialize<D: Deserializer<'de>>(mut self, value: D) -> Result<Self::Value, D::Error> {
        if !M::SCHEMA.takes_requests {
            refuse!("the save has a request, but this machine lacks the `requests` option");
        }
        Fill(&mut self).deserialize(value)?;
        let state = self.state.ok_or_else(|| Error::missing_field("state"))?;
        Ok((state, self.priority))
    }
}

struct OneLeaf<M>(PhantomData<M>);

impl<'de, M: Shape> Visitor<'de> for OneLeaf<M> {
    type Value = M::State;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from one leaf to its fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<M::State, A::Error> {
        let Some(leaf) = map.next_key_seed(AnyState(M::SCHEMA))? else {
            refuse!("a request needs a leaf, but this one names no state");
        };
        values::require_leaf(M::SCHEMA, leaf)?;
        let data = map.next_value_seed(Fields::<M>(M::IDS[leaf]))?;
        match (data, map.next_key_seed(AnyState(M::SCHEMA))?) {
            (Data::Leaf(state), None) => Ok(state),
            _ => refuse!("a request names one leaf and nothing else"),
        }
    }
}

struct Fields<M: Shape>(M::Id);

impl<'de, M: Shape> DeserializeSeed<'de> for Fields<M> {
    type Value = Data<M>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data<M>, D::Error> {
        M::load_fields(self.0, deserializer)
    }
}

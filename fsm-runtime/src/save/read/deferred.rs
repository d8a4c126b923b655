//! Reading deferred events.

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};

use super::access::{Fill, Record, refuse};
use super::values;
use crate::engine::deferred::{Deferred, Expiry, Kept};
use crate::engine::time::Time;
use crate::save::shape::{SavedExpiry, Shape};

/// A deferred event that is being read.
pub struct KeptEvent<M: Shape>(Kept<Option<M::Event>, Expiry<M::Time>>);

impl<M: Shape> KeptEvent<M> {
    pub fn new() -> Self {
        Self(Kept {
            event: None,
            expiry: Expiry::NEVER,
            depth: 0,
            released: false,
        })
    }
}

impl<M: Shape> Record for KeptEvent<M> {
    const NAME: &'static str = "Deferred";
    const EXPECTED: &'static str = "a deferred event with its age, limit and depth";
    const KEYS: &'static [&'static str] = &["event", "age", "limit", "depth", "released"];
    const OPTIONAL: &'static [&'static str] = &["age", "limit"];

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        let kept = &mut self.0;
        match key {
            "event" => kept.event = Some(Deserialize::deserialize(value)?),
            "age" => kept.expiry.age = values::time(value)?.unwrap_or(Time::ZERO),
            "limit" => kept.expiry.limit = values::time(value)?,
            "depth" => kept.depth = Deserialize::deserialize(value)?,
            _ => kept.released = Deserialize::deserialize(value)?,
        }
        Ok(())
    }
}

impl<'de, M: Shape> DeserializeSeed<'de> for KeptEvent<M> {
    type Value = Kept<M::Event, M::Expiry>;

    fn deserialize<D: Deserializer<'de>>(mut self, value: D) -> Result<Self::Value, D::Error> {
        Fill(&mut self).deserialize(value)?;
        let kept = self.0;
        Ok(Kept {
            event: kept.event.ok_or_else(|| Error::missing_field("event"))?,
            expiry: SavedExpiry::from_saved(kept.expiry),
            depth: kept.depth,
            released: kept.released,
        })
    }
}

/// Checks that each event can belong where it says, with this many paths `suspended`.
pub fn check_depths<T, A, E: Error, const N: usize>(
    deferred: &Deferred<T, A, N>,
    suspended: u16,
) -> Result<(), E> {
    let mut earlier = 0;
    for kept in deferred.0.iter() {
        let depth = kept.depth;
        if depth > suspended {
            refuse!("a deferred event has depth {depth}, but the stack is only {suspended} deep");
        }
        if depth < earlier {
            refuse!("a deferred event of depth {depth} can't follow one of depth {earlier}");
        }
        if kept.released && depth < suspended {
            refuse!("a deferred event of depth {depth} is released while its path is suspended");
        }
        earlier = depth;
    }
    Ok(())
}

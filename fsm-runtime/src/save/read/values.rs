//! Reading state names, times and versions.

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};

use super::access::{Maybe, Text, refuse};
use crate::save::VERSION;
use crate::save::schema::Schema;
use crate::save::shape::SavedTime;

/// Reads the name of any state, and gives its position.
pub struct AnyState(pub &'static Schema);

impl<'de> DeserializeSeed<'de> for AnyState {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        let machine = self.0.machine;
        let find = |name: &str| match self.0.find(name) {
            Some(state) => Ok(state),
            None => refuse!("unknown state `{}` for `{machine}`", name.escape_debug()),
        };
        Text("the name of a state", find).deserialize(deserializer)?
    }
}

pub fn require_leaf<E: Error>(schema: &Schema, state: usize) -> Result<(), E> {
    if !schema.is_leaf(state) {
        refuse!("`{}` is a parent, not a leaf", schema.name(state));
    }
    Ok(())
}

pub fn require_inside<E: Error>(schema: &Schema, leaf: usize, parent: usize) -> Result<(), E> {
    if !schema.is_inside(leaf, parent) {
        let (leaf, parent) = (schema.name(leaf), schema.name(parent));
        refuse!("`{leaf}` is not inside `{parent}`");
    }
    Ok(())
}

/// A clock, an age or a limit, if the saved machine had one.
pub fn time<'de, T: SavedTime, D: Deserializer<'de>>(value: D) -> Result<Option<T>, D::Error> {
    match Option::<T>::deserialize(value)? {
        Some(time) if !time.is_valid() => {
            refuse!("a time must be finite and not negative, but this is {time:?}")
        }
        time => Ok(time),
    }
}

/// Keeps frames from being taken for seconds, or the bytes of one type for another's.
pub fn check_time_type<'de, T: SavedTime, D: Deserializer<'de>>(value: D) -> Result<(), D::Error> {
    let twin = T::TWIN.filter(|_| value.is_human_readable());
    let check = |saved: &str| {
        if saved != T::NAME && Some(saved) != twin {
            let (saved, own) = (saved.escape_debug(), T::NAME);
            refuse!("the save counts time in `{saved}`, but this machine in `{own}`");
        }
        Ok(())
    };
    let checked = Maybe(Text("the name of a time type", check)).deserialize(value)?;
    checked.unwrap_or(Ok(()))
}

pub fn check_version<'de, D: Deserializer<'de>>(value: D) -> Result<(), D::Error> {
    match u32::deserialize(value)? {
        VERSION => Ok(()),
        0 => refuse!("there is no version 0"),
        newer => {
            refuse!("the save has version {newer}, which is newer than this build's {VERSION}")
        }
    }
}

//! A save to a machine. Nothing in the save is trusted.

mod atom;
mod fields;
mod history;
mod input;
mod path;
mod queues;
mod record;
mod request;
mod rows;
mod script;
mod store;
mod values;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};

use self::atom::{Atoms, Hint, Keys, Read, refuse};
use self::input::{Input, Next};
use self::store::{Loaded, Loading};
use self::values::{STATE_NAME, Values};
use super::format::{self, VERSION};
use super::schema::Schema;
use super::set::Set;
use super::shape::Load;
use crate::engine::tree::StateId;

/// Reads a whole save, and checks that a machine could be as it says.
pub fn load<'de, M: Load, D: Deserializer<'de>>(deserializer: D) -> Result<Loaded<M>, D::Error> {
    let mut store = Loading::new();
    Next {
        entries: &mut Values("", &mut |input| Reader::save(M::SCHEMA, input)),
        store: &mut store,
        is_in_counted_map: false,
    }
    .deserialize(deserializer)?;
    store.finish().ok_or_else(|| Error::missing_field("active"))
}

/// Reads a state id that stands in a field, an event or the user's own data.
pub fn load_id<'de, Id: StateId, D: Deserializer<'de>>(
    schema: &Schema,
    deserializer: D,
) -> Result<Id, D::Error> {
    let mut state = 0;
    let name = Atoms {
        hint: Hint::Text,
        expected: STATE_NAME,
        take: &mut |atom, errors| {
            state =
                values::state_named(schema, values::as_text(atom, STATE_NAME, errors)?, errors)?;
            Ok(())
        },
    };
    Keys(name).deserialize(deserializer)?;
    Ok(Id::IDS[state])
}

/// Out of line, so that a format's code for a type is compiled once.
#[inline(never)]
pub fn fill<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    cell: &mut Option<T>,
    deserializer: D,
) -> Result<(), D::Error> {
    *cell = Some(T::deserialize(deserializer)?);
    Ok(())
}

/// A draft with at most one cell filled: a field, in the struct that is derived for `flatten`.
pub struct OneField<M: Load, const CELL: usize>(pub M::Draft);

impl<M: Load, const CELL: usize> Default for OneField<M, CELL> {
    fn default() -> Self {
        Self(M::EMPTY)
    }
}

impl<'de, M: Load, const CELL: usize> Deserialize<'de> for OneField<M, CELL> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut draft = M::EMPTY;
        M::load_field(CELL, &mut draft, deserializer)?;
        Ok(Self(draft))
    }
}

/// What has been learnt so far. As keys come in any order, much can be checked only at the end.
struct Reader {
    schema: &'static Schema,
    version: Option<u32>,
    /// A key that isn't there, which only version 1 may lack.
    lacking_new_key: Option<&'static str>,
    /// Something that a machine has only once it has started.
    sign_of_running: Option<&'static str>,
    /// The states that the paths and the history name.
    named: Set,
    /// The parents that may be meant by a name in the history that is unknown.
    may_be_renamed: Set,
    depths: queues::Depths,
}

impl Reader {
    #[inline(never)]
    fn save(schema: &'static Schema, input: &mut dyn Input) -> Read {
        let mut reader = Self {
            schema,
            version: None,
            lacking_new_key: None,
            sign_of_running: None,
            named: Set::EMPTY,
            may_be_renamed: Set::EMPTY,
            depths: queues::Depths::default(),
        };
        let mut started = true;
        reader.record(input, &format::SAVE, &mut |reader, key, input| match key {
            "version" => reader.version(input),
            "time" => check_time_type(input),
            "started" => values::flag(input).map(|flag| started = flag),
            "active" => reader.path(input, None),
            "suspended" => reader.suspended(input),
            "history" => reader.history(input),
            "raised" => reader.raised(input),
            "deferred" => reader.deferred(input),
            "request" => values::option(input, &mut |input| reader.request(input)),
            _ => reader.since_left(input),
        })?;
        if let Some(key) = reader.lacking_new_key.filter(|_| reader.version > Some(1)) {
            refuse!(input, "missing field `{key}`");
        }
        reader.check_renamed_parents(input)?;
        reader.depths.check(input)?;
        if let Some(sign) = reader.sign_of_running.filter(|_| !started) {
            refuse!(
                input,
                "the save has {sign}, though it says that the machine has not started"
            );
        }
        input.store().set_started(started);
        Ok(())
    }

    fn version(&mut self, input: &mut dyn Input) -> Read {
        match values::number(input, Hint::U32)? {
            0 => refuse!(input, "there is no version 0"),
            known @ 1..=VERSION => self.version = Some(known),
            newer => refuse!(
                input,
                "the save has version {newer}, which is newer than this build's {VERSION}"
            ),
        }
        Ok(())
    }

    fn has_run(&mut self, sign: &'static str) {
        self.sign_of_running.get_or_insert(sign);
    }
}

/// Keeps frames from being taken for seconds, or the bytes of one type for another's.
fn check_time_type(input: &mut dyn Input) -> Read {
    let time = input.store().time_type();
    let (own, twin) = (time.name, time.twin.filter(|_| input.is_human_readable()));
    values::option(input, &mut |input| {
        values::text(input, "the name of a time type", &mut |saved, errors| {
            if saved != own && Some(saved) != twin {
                let saved = saved.escape_debug();
                refuse!(
                    errors,
                    "the save counts time in `{saved}`, but this machine in `{own}`"
                );
            }
            Ok(())
        })
    })
}

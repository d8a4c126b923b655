//! A save to a machine. Nothing in the save is trusted.

mod absent;
mod atom;
mod envelope;
mod events;
mod fields;
mod history;
mod input;
mod old;
mod path;
mod queues;
mod record;
mod request;
mod rescue;
mod rows;
mod script;
mod store;
mod times;
mod trail;
mod values;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};

use self::atom::{Atoms, Hint, Keys, Located, Read, refuse};
use self::input::{Input, Next};
use self::store::{Loaded, Loading};
use self::trail::Trail;
use self::values::{STATE_NAME, Values};
use super::format::VERSION;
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
        trail: &Trail::default(),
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
    Keys(Located(name, &Trail::default())).deserialize(deserializer)?;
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

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Version 1 or 2.
    Old,
    Text,
    Binary,
}

/// What has been learnt so far. As keys come in any order, much can be checked only at the end.
struct Reader {
    schema: &'static Schema,
    version: Option<u32>,
    style: Style,
    /// Whether the format writes the names of a struct's fields, and so can pass over a value.
    has_names: bool,
    has_time_type: bool,
    has_named_events: bool,
    started: bool,
    /// Whether a `reload_as` has changed the active path.
    is_rescued: bool,
    /// Whether any path had a state that is gone.
    has_lost_states: bool,
    /// The unknown region of a deferred event, which only that can explain.
    gone_region: Option<record::Excerpt>,
    /// A key that isn't there, which only version 1 may lack.
    lacking_new_key: Option<&'static str>,
    /// Something that a machine has only once it has started.
    sign_of_running: Option<&'static str>,
    /// The states that the paths and the history name.
    named: Set,
    /// The parents that may be meant by a name in the history that is unknown.
    may_be_renamed: Set,
    /// The states of this path that have a field which the save lacks.
    has_new_field: Set,
    /// Those that have a field by the name of one that a state around or inside them has lost.
    may_have_taken_a_field: Set,
    depths: queues::Depths,
}

impl Reader {
    #[inline(never)]
    fn save(schema: &'static Schema, input: &mut dyn Input) -> Read {
        let mut reader = Self {
            schema,
            version: None,
            style: Style::Old,
            has_names: false,
            has_time_type: false,
            has_named_events: false,
            started: true,
            is_rescued: false,
            has_lost_states: false,
            gone_region: None,
            lacking_new_key: None,
            sign_of_running: None,
            named: Set::default(),
            may_be_renamed: Set::default(),
            has_new_field: Set::default(),
            may_have_taken_a_field: Set::default(),
            depths: queues::Depths::default(),
        };
        reader.envelope(input)?;
        if let Some(key) = reader.lacking_new_key.filter(|_| reader.version > Some(1)) {
            refuse!(input, "missing field `{key}`");
        }
        reader.check_renamed_parents(input)?;
        reader.depths.check(input)?;
        if let (Some(name), false) = (&reader.gone_region, reader.has_lost_states) {
            refuse!(
                input,
                "deferred: region: unknown state `{name}` for `{}`",
                schema.machine
            );
        }
        if let Some(sign) = reader.sign_of_running.filter(|_| !reader.started) {
            refuse!(
                input,
                "the save has {sign}, though it says that the machine has not started"
            );
        }
        if reader.is_rescued {
            input.store().release_deferred();
        }
        input.store().set_started(reader.started);
        Ok(())
    }

    fn part(&mut self, key: &'static str, input: &mut dyn Input) -> Read {
        match key {
            "version" => self.version(input),
            "active" => self.path(input, None),
            "time" => self.optional(input, &mut Self::time_type),
            "started" => values::flag(input).map(|flag| self.started = flag),
            "suspended" => self.suspended(input),
            "history" => self.history(input),
            "named_events" => values::flag(input).map(|flag| self.has_named_events = flag),
            "raised" => self.raised(input),
            "deferred" => self.deferred(input),
            "request" if self.style == Style::Old => self.optional(input, &mut Self::old_request),
            "request" => self.request(input),
            _ => self.since_left(input),
        }
    }

    /// Reads a value that the old versions kept in an `Option`, where version 3 leaves its key out.
    fn optional(
        &mut self,
        input: &mut dyn Input,
        read: &mut dyn FnMut(&mut Self, &mut dyn Input) -> Read,
    ) -> Read {
        match self.style {
            Style::Old => values::option(input, &mut |input| read(self, input)),
            _ => read(self, input),
        }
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

//! A format's deserializer as a trait object, so that the reader needn't be generic.

use core::fmt::{self, Arguments};

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess,
    SeqAccess, Unexpected, VariantAccess, Visitor,
};

use super::atom::{Atom, Atoms, Errors, Hint, Keys, Located, Read, Refused};
use super::events::ByName;
use super::old::format::FIELDS;
use super::store::{Loading, Store};
use super::times::INVALID;
use super::trail::Trail;
use crate::save::shape::Load;
use crate::save::time::{Reading, SavedTime};

/// One value of the save.
pub trait Input {
    /// May be called once.
    fn read(&mut self, want: Want<'_>) -> Read;

    fn refuse(&mut self, why: Arguments<'_>) -> Refused;

    /// Names this value, for the errors in it.
    fn locate(&mut self, name: &'static str);

    /// Names a part of it that is not a value of the save.
    fn locate_inside(&mut self, part: &'static str);

    fn is_human_readable(&self) -> bool;

    fn store(&mut self) -> &mut dyn Store;
}

pub enum Want<'a> {
    Atom(Atoms<'a>),
    /// In the type of the `time` option.
    Time(&'a mut Reading),
    Container(Form, &'a mut dyn Entries),
    /// An event, which the store then holds.
    Event {
        is_by_name: bool,
    },
    /// The field that has this cell in the draft.
    Field(usize),
    /// All the fields of this state.
    Flattened(usize),
    Ignored,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Struct(&'static str, &'static [&'static str]),
    /// A struct that may be empty.
    Fields(&'static [&'static str]),
    Map,
    List,
    /// A map or a list, whichever is there.
    Any,
    Pair,
    Option,
    /// Any variant of an enum, which is the key of its one value.
    Variant,
}

/// Takes what a container holds.
pub trait Entries {
    fn expected(&self) -> &'static str;

    /// Comes before each value that has a key.
    fn key(&mut self, _key: Atom<'_>, _errors: &mut Errors) -> Read {
        Ok(())
    }

    /// Comes before each value that goes by position. Such a format may not know where to stop.
    fn wants_more(&mut self) -> bool {
        true
    }

    fn value(&mut self, input: &mut dyn Input) -> Read;
}

struct Erased<'a, 'de, M: Load, D: Deserializer<'de>> {
    deserializer: Option<D>,
    error: Option<D::Error>,
    store: &'a mut Loading<M>,
    trail: Trail<'a>,
    is_human_readable: bool,
    is_in_counted_map: bool,
}

impl<'de, M: Load, D: Deserializer<'de>> Input for Erased<'_, 'de, M, D> {
    fn read(&mut self, want: Want<'_>) -> Read {
        let deserializer = self.deserializer.take().expect("a value is read once");
        let (store, trail) = (&mut *self.store, &self.trail);
        let result = match want {
            Want::Atom(atoms) => Located(atoms, trail).deserialize(deserializer),
            Want::Time(reading) => time::<M::Time, D>(deserializer, reading, trail),
            Want::Event { is_by_name: true } if M::RAISES || M::DEFERS => {
                super::fill(&mut store.event, ByName(deserializer))
            }
            Want::Event { .. } if M::RAISES || M::DEFERS => {
                super::fill(&mut store.event, deserializer)
            }
            Want::Field(cell) => M::load_field(cell, &mut store.draft, deserializer),
            Want::Flattened(state) => M::load_flattened(state, &mut store.draft, deserializer),
            Want::Ignored | Want::Event { .. } => IgnoredAny::deserialize(deserializer).map(drop),
            Want::Container(form, entries) => {
                let visitor = Container(form, entries, store, trail);
                match form {
                    // RON's empty struct is `()`, and stays a unit in the tree that serde makes
                    // for a tagged enum or `flatten`. Only text that is such a tree knows its
                    // lengths, and a tree gives anything but a unit as `Some`.
                    Form::Fields(_) if self.is_in_counted_map && self.is_human_readable => {
                        deserializer.deserialize_option(visitor)
                    }
                    Form::Fields(keys) => deserializer.deserialize_struct(FIELDS, keys, visitor),
                    Form::Struct(name, keys) => {
                        deserializer.deserialize_struct(name, keys, visitor)
                    }
                    Form::Map => deserializer.deserialize_map(visitor),
                    Form::List => deserializer.deserialize_seq(visitor),
                    Form::Any => deserializer.deserialize_any(visitor),
                    Form::Pair => deserializer.deserialize_tuple(2, visitor),
                    Form::Option => deserializer.deserialize_option(visitor),
                    Form::Variant => deserializer.deserialize_enum(FIELDS, &[FIELDS], visitor),
                }
            }
        };
        self.error = result.err();
        match self.error {
            Some(_) => Err(Refused(())),
            None => Ok(()),
        }
    }

    fn refuse(&mut self, why: Arguments<'_>) -> Refused {
        self.error = Some(self.trail.error(why));
        Refused(())
    }

    fn locate(&mut self, name: &'static str) {
        self.trail.names[0] = name;
    }

    fn locate_inside(&mut self, part: &'static str) {
        self.trail.names[1] = part;
    }

    fn is_human_readable(&self) -> bool {
        self.is_human_readable
    }

    fn store(&mut self) -> &mut dyn Store {
        self.store
    }
}

fn time<'de, T: SavedTime, D: Deserializer<'de>>(
    value: D,
    into: &mut Reading,
    trail: &Trail,
) -> Result<(), D::Error> {
    let time = T::deserialize(value)?;
    if !time.is_valid() {
        return Err(trail.error(format_args!("{INVALID}, but this is {time:?}")));
    }
    *into = T::to_reading(time.widen());
    Ok(())
}

/// Gives the next value of the save to `entries`.
pub struct Next<'a, M: Load> {
    pub entries: &'a mut dyn Entries,
    pub store: &'a mut Loading<M>,
    pub trail: &'a Trail<'a>,
    pub is_in_counted_map: bool,
}

impl<'de, M: Load> DeserializeSeed<'de> for Next<'_, M> {
    type Value = ();

    #[inline(never)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let mut input = Erased {
            is_human_readable: deserializer.is_human_readable(),
            is_in_counted_map: self.is_in_counted_map,
            deserializer: Some(deserializer),
            error: None,
            store: self.store,
            trail: Trail {
                outer: Some(self.trail),
                names: [""; 2],
            },
        };
        // The error says as much as the result does.
        let _ = self.entries.value(&mut input);
        input.error.map_or(Ok(()), Err)
    }
}

struct Container<'a, M: Load>(Form, &'a mut dyn Entries, &'a mut Loading<M>, &'a Trail<'a>);

impl<M: Load> Container<'_, M> {
    fn next(&mut self, is_in_counted_map: bool) -> Next<'_, M> {
        Next {
            entries: self.1,
            store: self.2,
            trail: self.3,
            is_in_counted_map,
        }
    }

    /// Some formats give what they hold, whatever was asked for.
    #[inline(never)]
    fn require<E: Error>(&self, fits: bool, found: Unexpected<'_>) -> Result<(), E> {
        if fits {
            Ok(())
        } else {
            Err(E::invalid_type(found, self))
        }
    }

    fn is_struct(&self) -> bool {
        matches!(self.0, Form::Struct(..) | Form::Fields(_))
    }
}

impl<'de, M: Load> Visitor<'de> for Container<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.1.expected())
    }

    #[inline(never)]
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        self.require(
            self.is_struct() || matches!(self.0, Form::Map | Form::Any),
            Unexpected::Map,
        )?;
        let is_counted = map.size_hint().is_some();
        let hint = if self.is_struct() {
            Hint::Key
        } else {
            Hint::Text
        };
        loop {
            let key = Atoms {
                hint,
                expected: "a key",
                take: &mut |key, errors| self.1.key(key, errors),
            };
            if map.next_key_seed(Keys(Located(key, self.3)))?.is_none() {
                return Ok(());
            }
            map.next_value_seed(self.next(is_counted))?;
        }
    }

    #[inline(never)]
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut seq: A) -> Result<(), A::Error> {
        self.require(
            self.is_struct() || matches!(self.0, Form::List | Form::Any | Form::Pair),
            Unexpected::Seq,
        )?;
        while self.1.wants_more() && seq.next_element_seed(self.next(false))?.is_some() {}
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.require(
            matches!(self.0, Form::Option | Form::Fields(_)),
            Unexpected::Unit,
        )
    }

    fn visit_some<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        if let Form::Fields(keys) = self.0 {
            return deserializer.deserialize_struct(FIELDS, keys, self);
        }
        self.require(matches!(self.0, Form::Option), Unexpected::Option)?;
        self.next(false).deserialize(deserializer)
    }

    fn visit_enum<A: EnumAccess<'de>>(mut self, data: A) -> Result<(), A::Error> {
        self.require(matches!(self.0, Form::Variant), Unexpected::Enum)?;
        let key = Atoms {
            hint: Hint::Key,
            expected: "a variant",
            take: &mut |key, errors| self.1.key(key, errors),
        };
        let ((), variant) = data.variant_seed(Keys(Located(key, self.3)))?;
        variant.newtype_variant_seed(self.next(false))
    }
}

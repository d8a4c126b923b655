//! A description of a value, and the one `Serialize` impl that hands it to a format.

use core::fmt;

use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::Writer;
use super::fields::AllFields;
use super::source::{Borrowed, Owner};
use crate::save::format::{FIELDS, Record};
use crate::save::shape::Save;
use crate::save::storage::{SavedDeferrals, Slots};
use crate::save::time::{Reading, SavedTime};

pub enum Out<'a> {
    Bool(bool),
    U16(u16),
    U32(u32),
    I32(i32),
    I64(i64),
    Text(&'a str),
    Printed(Print<'a>),
    Time(Reading),
    MaybeTime(Option<Reading>),
    Maybe(Option<&'a Out<'a>>),
    /// A value for each of the record's keys.
    Record(&'static Record, &'a [Out<'a>]),
    List(Items<'a>),
    Map(Items<'a>),
    /// A map whose keys are states.
    States(&'a dyn Fn(Style, Emit)),
    /// The event at this place in its queue.
    Raised(usize),
    Deferred(usize),
    /// With the variant to wrap them in, in a binary save.
    Fields(Owner, Option<u32>),
}

/// Asked where the states are written. At the top, a wrapper such as `flatten` hides the format.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Binary,
}

/// Takes one item with its key, which a list ignores.
pub type Emit<'a> = &'a mut dyn FnMut(&str, &Out);

/// Gives all the items, each time that it is called.
type Items<'a> = &'a dyn Fn(Emit);

type Print<'a> = &'a dyn Fn(&mut fmt::Formatter) -> fmt::Result;

/// Binary formats need the length first.
#[inline(never)]
fn count(items: Items) -> Option<usize> {
    let mut count = 0;
    items(&mut |_, _| count += 1);
    Some(count)
}

struct Printed<'a>(Print<'a>);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl<M: Save> Serialize for Borrowed<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let writer = Writer {
            schema: M::SCHEMA,
            source: self,
        };
        let (mut serializer, mut result) = (Some(serializer), None);
        writer.save(&mut |save| {
            result = (serializer.take()).map(|serializer| Value(self, save).serialize(serializer));
        });
        result.expect("the writer gives one save")
    }
}

struct Value<'a, M: Save>(&'a Borrowed<'a, M>, &'a Out<'a>);

impl<M: Save> Serialize for Value<'_, M> {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let machine = self.0;
        let mut result = Ok(());
        match *self.1 {
            Out::Bool(flag) => serializer.serialize_bool(flag),
            Out::U16(number) if M::DEFERS => serializer.serialize_u16(number),
            Out::U32(number) => serializer.serialize_u32(number),
            Out::I32(number) if M::TAKES_REQUESTS => serializer.serialize_i32(number),
            Out::I64(number) if M::HAS_SCRIPTS => serializer.serialize_i64(number),
            Out::Text(text) => serializer.serialize_str(text),
            Out::Printed(print) if M::REMEMBERS || M::HAS_SCRIPTS => {
                serializer.collect_str(&Printed(print))
            }
            Out::Time(time) if M::HAS_CLOCKS || M::DEFERS => {
                M::Time::from_reading(time).serialize(serializer)
            }
            Out::Maybe(None) | Out::MaybeTime(None) => serializer.serialize_none(),
            Out::Maybe(Some(value)) => serializer.serialize_some(&Value(machine, value)),
            Out::MaybeTime(Some(time)) => {
                serializer.serialize_some(&Value(machine, &Out::Time(time)))
            }
            Out::Record(record, values) => {
                let mut fields = serializer.serialize_struct(record.name, values.len())?;
                for (key, value) in record.keys.iter().zip(values) {
                    fields.serialize_field(key, &Value(machine, value))?;
                }
                fields.end()
            }
            Out::List(items) => {
                let mut list = serializer.serialize_seq(count(items))?;
                items(&mut |_, item| {
                    if result.is_ok() {
                        result = list.serialize_element(&Value(machine, item));
                    }
                });
                result.and_then(|()| list.end())
            }
            Out::Map(items) => {
                let mut map = serializer.serialize_map(count(items))?;
                items(&mut |key, item| {
                    if result.is_ok() {
                        result = map.serialize_entry(key, &Value(machine, item));
                    }
                });
                result.and_then(|()| map.end())
            }
            Out::States(items) => {
                let style = if serializer.is_human_readable() {
                    Style::Text
                } else {
                    Style::Binary
                };
                Value(machine, &Out::Map(&|emit| items(style, emit))).serialize(serializer)
            }
            Out::Raised(nth) if M::RAISES => {
                event(machine.raised.slots()[nth].as_ref(), serializer)
            }
            Out::Deferred(nth) if M::DEFERS => {
                let kept = machine.deferred.get(nth).map(|(kept, _)| kept);
                event(kept.map(|kept| &kept.event), serializer)
            }
            Out::Fields(owner, variant) => {
                let fields = AllFields::new(machine, owner, variant.is_some());
                match variant {
                    Some(nth) => serializer.serialize_newtype_variant(FIELDS, nth, FIELDS, &fields),
                    None => fields.serialize(serializer),
                }
            }
            _ => unreachable!("the writer gives only what the machine has"),
        }
    }
}

#[inline(never)]
fn event<E: Serialize, S: Serializer>(event: Option<&E>, serializer: S) -> Result<S::Ok, S::Error> {
    let event = event.expect("the writer names only events that are there");
    event.serialize(serializer)
}

//! A description of a value, and the one `Serialize` impl that hands it to a format.

use core::cell::RefCell;
use core::fmt;

use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::Writer;
use super::events::ByName;
use super::fields::{Fields, OneField};
use super::source::{Borrowed, Owner};
use crate::engine::time::Time;
use crate::save::format::{BODY_KEY, Record, SAVE, VERSION, WRAPPER};
use crate::save::set::Set;
use crate::save::shape::{Save, Written};
use crate::save::storage::{SavedDeferrals, Slots};
use crate::save::time::{Reading, SavedTime};

#[derive(Clone, Copy)]
pub enum Out<'a> {
    /// A record leaves its key out.
    Nothing,
    Bool(bool),
    U32(u32),
    I64(i64),
    Text(&'a str),
    Printed(Print<'a>),
    Time(Reading),
    /// A value for each of the record's keys.
    Record(&'static Record, &'a [Out<'a>]),
    /// With the number of items, which binary formats need first.
    List(usize, Items<'a>),
    Map(usize, Items<'a>),
    /// A list whose items are known only once the keys before it have been written.
    LateList(Items<'a>),
    /// The event at this place in its queue.
    Raised(usize),
    Deferred(usize),
    /// A map of a state's fields. Those that the format drops are added to the set.
    Fields(Owner, &'a RefCell<Set>),
    /// The hash of a field's name, and the field that has this cell.
    Packed(u32, Owner, usize),
}

/// Takes one item with its key, which a list ignores.
pub type Emit<'a> = &'a mut dyn FnMut(&str, &Out);

/// Gives all the items, each time that it is called.
type Items<'a> = &'a dyn Fn(Emit);

type Print<'a> = &'a dyn Fn(&mut fmt::Formatter) -> fmt::Result;

#[inline(never)]
fn count(items: Items) -> usize {
    let mut count = 0;
    items(&mut |_, _| count += 1);
    count
}

impl<'a> Out<'a> {
    pub fn flag(is_set: bool) -> Self {
        Self::Bool(true).only_if(is_set)
    }

    pub fn list(items: Items<'a>) -> Self {
        Self::List(count(items), items)
    }

    pub fn map(items: Items<'a>) -> Self {
        Self::Map(count(items), items)
    }

    pub fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::Nothing }
    }

    #[inline]
    pub fn is_written(&self) -> bool {
        match self {
            Self::Nothing | Self::List(0, _) | Self::Map(0, _) => false,
            Self::LateList(items) => count(items) > 0,
            _ => true,
        }
    }
}

struct Printed<'a>(Print<'a>);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// A value under a variant of an enum, with the names of both.
pub struct Variant<T>(pub [&'static str; 2], pub u32, pub T);

impl<T> Variant<T> {
    pub fn wrapper(number: u32, value: T) -> Self {
        Self([WRAPPER; 2], number, value)
    }
}

impl<T: Serialize> Serialize for Variant<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let Self([name, variant], number, value) = self;
        serializer.serialize_newtype_variant(name, *number, variant, value)
    }
}

impl<M: Save> Serialize for Borrowed<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let mut save = serializer.serialize_struct(SAVE, 2)?;
        save.serialize_field("version", &VERSION)?;
        save.serialize_field(BODY_KEY, &Body(self))?;
        save.end()
    }
}

struct Body<'a, M: Save>(&'a Borrowed<'a, M>);

impl<M: Save> Serialize for Body<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let writer = Writer {
            schema: M::SCHEMA,
            source: self.0,
            is_binary: !serializer.is_human_readable(),
        };
        let (mut serializer, mut result) = (Some(serializer), None);
        writer.body(&mut |body| {
            result =
                (serializer.take()).map(|serializer| Value(self.0, body).serialize(serializer));
        });
        result.expect("the writer gives one body")
    }
}

struct Value<'a, M: Save>(&'a Borrowed<'a, M>, &'a Out<'a>);

impl<M: Save> Serialize for Value<'_, M> {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let (machine, is_binary) = (self.0, !serializer.is_human_readable());
        let mut result = Ok(());
        match *self.1 {
            Out::Bool(flag) => serializer.serialize_bool(flag),
            Out::U32(number) => serializer.serialize_u32(number),
            Out::I64(number) => serializer.serialize_i64(number),
            Out::Text(text) => serializer.serialize_str(text),
            Out::Printed(print) if M::REMEMBERS || M::HAS_SCRIPTS => {
                serializer.collect_str(&Printed(print))
            }
            // Not a number, as JSON's readers commonly get the last bit of an `f64` wrong.
            Out::Time(time) if M::Time::TYPE.is_float => {
                serializer.collect_str(&Printed(&|f| write!(f, "{:?}", time.to_seconds())))
            }
            Out::Time(time) if M::HAS_CLOCKS || M::DEFERS => {
                M::Time::read(M::Time::to_clock(time)).serialize(serializer)
            }
            Out::Record(record, values) if is_binary => {
                let written = values.iter().filter(|value| value.is_written());
                let mut list = serializer.serialize_seq(Some(written.count()))?;
                for ((number, key), value) in (0..).zip(record.keys).zip(values) {
                    if value.is_written() {
                        let value = Value(machine, value);
                        list.serialize_element(&Variant([record.name, key], number, value))?;
                    }
                }
                list.end()
            }
            Out::Record(record, values) => {
                let mut map = serializer.serialize_map(None)?;
                for (key, value) in record.keys.iter().zip(values) {
                    if value.is_written() {
                        map.serialize_entry(*key, &Value(machine, value))?;
                    }
                }
                map.end()
            }
            Out::LateList(items) => Value(machine, &Out::list(items)).serialize(serializer),
            Out::List(count, items) => {
                let mut list = serializer.serialize_seq(Some(count))?;
                items(&mut |_, item| {
                    if result.is_ok() {
                        result = list.serialize_element(&Value(machine, item));
                    }
                });
                result.and_then(|()| list.end())
            }
            Out::Map(count, items) => {
                let mut map = serializer.serialize_map(Some(count))?;
                items(&mut |key, item| {
                    if result.is_ok() {
                        result = map.serialize_entry(key, &Value(machine, item));
                    }
                });
                result.and_then(|()| map.end())
            }
            Out::Raised(nth) if M::RAISES => {
                event::<M, S>(machine.raised.slots()[nth].as_ref(), serializer)
            }
            Out::Deferred(nth) if M::DEFERS => {
                let kept = machine.deferred.get(nth).map(|(kept, _)| kept);
                event::<M, S>(kept.map(|kept| &kept.event), serializer)
            }
            Out::Fields(owner, dropped) => {
                let fields = Fields::new(machine, owner, is_binary, dropped);
                M::save_fields(owner.state, &fields, serializer)
            }
            Out::Packed(code, owner, cell) if is_binary => {
                let field = OneField::<M>::new(cell, machine.data(owner));
                (code, Variant::wrapper(cell as u32, &field)).serialize(serializer)
            }
            _ => unreachable!("the writer gives only what the machine has"),
        }
    }
}

#[inline(never)]
fn event<M: Save, S: Serializer>(event: Option<&M::Event>, serializer: S) -> Written<S> {
    let event = event.expect("the writer names only events that are there");
    if M::NAMES_EVENTS && !serializer.is_human_readable() {
        event.serialize(ByName(serializer))
    } else {
        event.serialize(serializer)
    }
}

//! Writing one state's fields. Each is serialised once, by the format itself.

use core::cell::{Cell, RefCell};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Writer;
use super::output::{Emit, Out};
use super::source::{Borrowed, Owner};
use crate::save::names::FieldName;
use crate::save::schema::Field;
use crate::save::set::Set;
use crate::save::shape::{DataRef, Save, Written};

impl Writer<'_> {
    /// Gives `then` the values of `fields`, `packed`, `own`, `skipped` and `none`.
    pub(super) fn with_fields(self, owner: Owner, then: &mut dyn FnMut([Out; 5])) {
        let fields = self.schema.states[owner.state].fields;
        if fields.is_empty() {
            return then([const { Out::Nothing }; 5]);
        }
        let named = || {
            let own = fields.iter().filter(|field| !field.is_flattened);
            own.filter_map(|field| Some((field.name_in_save(self.is_binary)?, field.cell)))
        };
        let skips = |(_, cell): &(FieldName, usize)| self.source.skips(owner, *cell);
        let packed = |emit: Emit| {
            for (name, cell) in named().filter(|field| !skips(field)) {
                emit("", &Out::Packed(name.code, owner, cell));
            }
        };
        let own = |emit: Emit| named().for_each(|(name, _)| emit("", &self.field_name(name)));
        let skipped = |emit: Emit| {
            (named().filter(skips)).for_each(|(name, _)| emit("", &self.field_name(name)));
        };
        let dropped = RefCell::new(Set::default());
        let none = |emit: Emit| {
            for name in (dropped.borrow().iter()).filter_map(|at| fields[at].written_as) {
                emit("", &self.field_name(name));
            }
        };
        let flattens = fields.iter().any(|field| field.is_flattened);
        let (all, skipped) = (named().count(), Out::list(&skipped));
        let written = match skipped {
            Out::List(skipped, _) => all - skipped,
            _ => all,
        };
        let is_map = flattens || !self.is_binary;
        then([
            Out::Fields(owner, &dropped).only_if(flattens || is_map && written > 0),
            Out::List(written, &packed).only_if(!is_map),
            Out::List(all, &own).only_if(flattens),
            skipped,
            Out::LateList(&none).only_if(!self.is_binary),
        ]);
    }

    fn field_name(self, name: FieldName) -> Out<'static> {
        match self.is_binary {
            true => Out::U32(name.code),
            false => Out::Text(name.text),
        }
    }
}

/// Out of line, so that a format's code for a type is compiled once.
#[inline(never)]
pub fn save_field<T: Serialize, S: Serializer>(field: &T, serializer: S) -> Written<S> {
    field.serialize(serializer)
}

/// A map of the fields of a state, but for those that are flattened.
pub struct Fields<'a, M: Save> {
    fields: &'static [Field],
    data: DataRef<'a, M>,
    is_binary: bool,
    dropped: &'a RefCell<Set>,
}

impl<'a, M: Save> Fields<'a, M> {
    pub(super) fn new(
        machine: &Borrowed<'a, M>,
        owner: Owner,
        is_binary: bool,
        dropped: &'a RefCell<Set>,
    ) -> Self {
        Self {
            fields: M::SCHEMA.states[owner.state].fields,
            data: machine.data(owner),
            is_binary,
            dropped,
        }
    }

    /// The flattened field that has this cell, unless it is skipped.
    pub fn flattened(&self, cell: usize) -> Option<impl Serialize + use<'a, M>> {
        (!M::skips(cell, self.data)).then(|| OneField::<M>::new(cell, self.data))
    }
}

impl<M: Save> Serialize for Fields<'_, M> {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let mut map = serializer.serialize_map(None)?;
        for (position, field) in self.fields.iter().enumerate() {
            let Some(name) = field.name_in_save(self.is_binary) else {
                continue;
            };
            if field.is_flattened || M::skips(field.cell, self.data) {
                continue;
            }
            let value = OneField::<M>::new(field.cell, self.data);
            map.serialize_entry(name.text, &value)?;
            // TOML has no `None`: it fails on one, and then goes on without the entry. Unless the
            // save says so, the field would be taken for a new one, and get its default.
            if value.has_failed.get() {
                self.dropped.borrow_mut().insert(position);
            }
        }
        map.end()
    }
}

pub struct OneField<'a, M: Save> {
    cell: usize,
    data: DataRef<'a, M>,
    has_failed: Cell<bool>,
}

impl<'a, M: Save> OneField<'a, M> {
    pub fn new(cell: usize, data: DataRef<'a, M>) -> Self {
        let has_failed = Cell::new(false);
        Self {
            cell,
            data,
            has_failed,
        }
    }
}

impl<M: Save> Serialize for OneField<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Written<S> {
        let result = M::save_field(self.cell, self.data, serializer);
        self.has_failed.set(result.is_err());
        result
    }
}

//! Writing one state's fields as a struct.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::source::{Borrowed, Owner};
use crate::save::format::FIELDS;
use crate::save::none::IsNone;
use crate::save::schema::{Field, State};
use crate::save::shape::{DataRef, Save};

/// Out of line, so that a format's code for a type is compiled once.
#[inline(never)]
pub fn save_field<T: Serialize, S: Serializer>(
    field: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    field.serialize(serializer)
}

/// The fields of a state, but for those that are flattened.
pub struct Fields<'a, M: Save> {
    state: usize,
    data: DataRef<'a, M>,
    is_binary: bool,
}

impl<'a, M: Save> Fields<'a, M> {
    /// The flattened field that has this cell, unless it is skipped.
    pub fn flattened(&self, cell: usize) -> Option<impl Serialize + use<'a, M>> {
        (!self.skips(cell)).then_some(OneField::<M>(cell, self.data))
    }

    /// A binary format may go by position, where a field that is skipped would shift the rest.
    fn skips(&self, cell: usize) -> bool {
        let is_none = || is_none::<M>(cell, self.data);
        !self.is_binary && M::skips(cell, self.data, &is_none)
    }
}

#[inline(never)]
pub(super) fn is_none<M: Save>(cell: usize, data: DataRef<'_, M>) -> bool {
    M::save_field(cell, data, IsNone).is_ok()
}

/// The name of the field in the struct, if it has a place there.
#[inline(never)]
fn key(field: &Field, is_binary: bool) -> Option<&'static str> {
    field
        .name_in_save(is_binary)
        .filter(|_| !field.is_flattened)
}

impl<M: Save> Serialize for Fields<'_, M> {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let State { fields, .. } = M::SCHEMA.states[self.state];
        let mut count = 0;
        for field in fields {
            count += usize::from(key(field, self.is_binary).is_some() && !self.skips(field.cell));
        }
        let mut output = serializer.serialize_struct(FIELDS, count)?;
        for field in fields {
            match key(field, self.is_binary) {
                Some(key) if self.skips(field.cell) => output.skip_field(key)?,
                Some(key) => output.serialize_field(key, &OneField::<M>(field.cell, self.data))?,
                None => {}
            }
        }
        output.end()
    }
}

struct OneField<'a, M: Save>(usize, DataRef<'a, M>);

impl<M: Save> Serialize for OneField<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        M::save_field(self.0, self.1, serializer)
    }
}

/// The fields of a state, with those that are flattened.
pub(super) struct AllFields<'a, M: Save>(Fields<'a, M>);

impl<'a, M: Save> AllFields<'a, M> {
    pub fn new(machine: &Borrowed<'a, M>, owner: Owner, is_binary: bool) -> Self {
        Self(Fields {
            state: owner.state,
            data: machine.data(owner),
            is_binary,
        })
    }
}

impl<M: Save> Serialize for AllFields<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        M::save_fields(self.0.state, &self.0, serializer)
    }
}

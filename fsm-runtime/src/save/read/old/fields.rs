//! Reading a state's fields into the draft.

use super::format::WRAPPED;
use crate::save::read::atom::{Atom, Errors, Read, refuse};
use crate::save::read::fields::{EXPECTED, read_value};
use crate::save::read::input::{Entries, Form, Input, Want};
use crate::save::read::record::{Excerpt, OneOf};
use crate::save::read::values::{self, Values};
use crate::save::schema::{Schema, State};

/// The state whose fields come next.
#[derive(Clone, Copy)]
pub struct Owner {
    pub state: usize,
    is_binary: bool,
}

impl Owner {
    pub fn named(schema: &Schema, key: &str, errors: &mut Errors) -> Read<Self> {
        let name = key.strip_prefix(WRAPPED);
        Ok(Self {
            state: values::state_named(schema, name.unwrap_or(key), errors)?,
            is_binary: name.is_some(),
        })
    }
}

pub fn read(schema: &'static Schema, owner: Owner, input: &mut dyn Input) -> Read {
    let state = &schema.states[owner.state];
    let mut read = |input: &mut dyn Input| {
        if state.fields.iter().any(|field| field.is_flattened) {
            return input.read(Want::Flattened(owner.state));
        }
        let mut fields = Fields {
            state,
            is_binary: owner.is_binary,
            current: 0,
            count: 0,
        };
        input.read(Want::Container(
            Form::Fields(state.field_names),
            &mut fields,
        ))
    };
    if owner.is_binary {
        input.read(Want::Container(
            Form::Variant,
            &mut Values(EXPECTED, &mut read),
        ))
    } else {
        read(input)
    }
}

struct Fields {
    state: &'static State,
    is_binary: bool,
    /// The field whose value comes next.
    current: usize,
    /// How many have been read.
    count: usize,
}

impl Fields {
    /// The field that stands at this place in a save.
    fn at(&self, place: usize) -> Option<usize> {
        let fields = self.state.fields.iter().enumerate();
        let mut written = fields.filter(|(_, field)| field.name_in_save(self.is_binary).is_some());
        Some(written.nth(place)?.0)
    }
}

impl Entries for Fields {
    fn expected(&self) -> &'static str {
        EXPECTED
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        let field = match key {
            Atom::Text(name) => self.state.find_field(name),
            Atom::Number(place) => usize::try_from(place).ok().and_then(|place| self.at(place)),
            Atom::Bool(_) => None,
        };
        let Some(field) = field else {
            let expected = OneOf(self.state.field_names);
            refuse!(errors, "unknown field `{}`, {expected}", Excerpt::of(key));
        };
        self.current = field;
        Ok(())
    }

    fn wants_more(&mut self) -> bool {
        self.at(self.count)
            .map(|next| self.current = next)
            .is_some()
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        self.count += 1;
        read_value(self.state, Some(self.current), input)
    }
}

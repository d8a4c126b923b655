//! Reading a state's fields into the draft, though it may have gained, lost or reordered some.

use super::absent::Absent;
use super::atom::{Atom, Errors, Hint, Read, refuse};
use super::input::{Entries, Form, Input, Want};
use super::record::{Excerpt, OneOf};
use super::values::{self, Values};
use super::{Reader, Style};
use crate::save::schema::{Field, State};
use crate::save::set::Set;

pub const EXPECTED: &str = "a state's fields";

/// What a save has said about one state's fields, other than their values.
pub struct Found {
    /// `None` if the state is gone.
    id: Option<usize>,
    pub state: &'static State,
    pub none: Set,
    skipped: Set,
    /// A field that the state no longer has.
    gone: Option<Excerpt>,
}

impl Reader {
    pub(super) fn nothing_found(&self, id: Option<usize>) -> Found {
        Found {
            id,
            state: id.map_or(&State::BARE, |id| &self.schema.states[id]),
            none: Set::default(),
            skipped: Set::default(),
            gone: None,
        }
    }

    /// Reads `fields`, `packed`, `own`, `skipped` or `none`.
    pub(super) fn fields_entry(
        &mut self,
        found: &mut Found,
        key: &str,
        input: &mut dyn Input,
    ) -> Read {
        let flattens = found.state.fields.iter().any(|field| field.is_flattened);
        match (key, found.id) {
            ("fields", Some(id)) if flattens => input.read(Want::Flattened(id)),
            ("fields", _) => {
                let (reader, current) = (self, None);
                input.read(Want::Container(
                    Form::Map,
                    &mut Named {
                        reader,
                        found,
                        current,
                    },
                ))
            }
            ("packed", _) => values::list(input, EXPECTED, &mut |input| self.packed(found, input)),
            _ => values::list(input, "a list of fields", &mut |input| {
                let field = self.field_name(found, input)?;
                match (key, field) {
                    ("none", Some(field)) => _ = found.none.insert(field),
                    ("skipped", Some(field)) => _ = found.skipped.insert(field),
                    _ => {}
                }
                Ok(())
            }),
        }
    }

    /// Reads a pair of the hash of a name, and a value under a variant.
    fn packed(&mut self, found: &mut Found, input: &mut dyn Input) -> Read {
        let (mut field, mut count) = (None, 0);
        let item = &mut |input: &mut dyn Input| {
            count += 1;
            if count == 1 {
                return self.field_name(found, input).map(|own| field = own);
            }
            if !self.has_names && !field.is_some_and(|field| found.state.fields[field].is_read) {
                refuse!(
                    input,
                    "the save has a field that is gone, and this format goes by position, so it can't be left out"
                );
            }
            let value = &mut |input: &mut dyn Input| read_value(found.state, field, input);
            input.read(Want::Container(Form::Variant, &mut Values(EXPECTED, value)))
        };
        input.read(Want::Container(Form::Pair, &mut Values(EXPECTED, item)))?;
        if count != 2 {
            refuse!(input, "expected a field's name and its value");
        }
        Ok(())
    }

    fn field_name(&mut self, found: &mut Found, input: &mut dyn Input) -> Read<Option<usize>> {
        let hint = if self.style == Style::Binary {
            Hint::U32
        } else {
            Hint::Text
        };
        values::atom(input, hint, "the name of a field", &mut |name, errors| {
            self.find_field(found, name, errors)
        })
    }

    fn find_field(
        &mut self,
        found: &mut Found,
        name: Atom<'_>,
        errors: &mut Errors,
    ) -> Read<Option<usize>> {
        let find = |state: &State| match name {
            Atom::Text(name) => state.find_field(name),
            Atom::Number(code) => state.find_coded_field(code.try_into().ok()?),
            Atom::Bool(_) => None,
        };
        let field = find(found.state);
        let (None, Some(id), Style::Text | Style::Binary) = (field, found.id, self.style) else {
            return Ok(field);
        };
        let shown = Excerpt::of(name);
        if found.state.denies_unknown_fields {
            refuse!(
                errors,
                "unknown field `{shown}`, {}",
                OneOf(found.state.field_names)
            );
        }
        found.gone.get_or_insert(shown);
        let schema = self.schema;
        for other in schema.outwards(id).chain(id..=id + found.state.inside) {
            if find(&schema.states[other]).is_some() {
                self.may_have_taken_a_field.insert(other);
            }
        }
        Ok(None)
    }

    /// Sees to it that each field that the save lacks has what it had, or will get its default.
    pub(super) fn fill_gaps(&mut self, found: &Found, input: &mut dyn Input) -> Read {
        let is_old = self.style == Style::Old;
        for (position, field) in found.state.fields.iter().enumerate() {
            if !field.is_read || input.store().is_filled(field.cell) {
                continue;
            }
            let name = found.state.field_names[position];
            let is_filled = if found.skipped.contains(position) {
                fill_skipped(field, input)
            } else if found.none.contains(position) {
                // Version 2 listed a `None` that was skipped among those that were written.
                is_old && field.has_own_reader && input.store().fill_with_blank(field.cell)
                    || input.store().fill_with_none(field.cell, Absent::Listed)
            } else {
                self.note_new_field(found, position, input)?;
                field.has_default || (is_old || !field.has_own_reader) && fill_option(field, input)
            };
            if !is_filled {
                refuse!(input, "missing field `{name}`");
            }
        }
        Ok(())
    }

    fn note_new_field(&mut self, found: &Found, position: usize, input: &mut dyn Input) -> Read {
        let (field, name) = (
            &found.state.fields[position],
            found.state.field_names[position],
        );
        let (Some(id), Some(_)) = (found.id, field.written_as) else {
            return Ok(());
        };
        self.has_new_field.insert(id);
        let cure = "if it was renamed, give it its old name with `#[serde(alias = \"..\")]`";
        match &found.gone {
            Some(_) if self.style == Style::Binary => {
                refuse!(input, "a field is gone, and `{name}` is new; {cure}")
            }
            Some(gone) => refuse!(
                input,
                "the field `{gone}` is gone, and `{name}` is new; {cure}"
            ),
            None => Ok(()),
        }
    }
}

fn fill_skipped(field: &Field, input: &mut dyn Input) -> bool {
    field.has_serde_default
        || input.store().fill_with_blank(field.cell)
        || !field.has_own_reader && fill_option(field, input)
}

fn fill_option(field: &Field, input: &mut dyn Input) -> bool {
    input.store().fill_with_none(field.cell, Absent::Unlisted)
}

/// Reads the value of the field at this position, or passes over that of one that isn't read.
pub fn read_value(state: &State, position: Option<usize>, input: &mut dyn Input) -> Read {
    let Some(position) = position.filter(|position| state.fields[*position].is_read) else {
        return input.read(Want::Ignored);
    };
    let cell = state.fields[position].cell;
    if input.store().is_filled(cell) {
        refuse!(input, "duplicate field `{}`", state.field_names[position]);
    }
    input.read(Want::Field(cell))
}

struct Named<'a> {
    reader: &'a mut Reader,
    found: &'a mut Found,
    /// The field whose value comes next, unless it is gone.
    current: Option<usize>,
}

impl Entries for Named<'_> {
    fn expected(&self) -> &'static str {
        EXPECTED
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        self.current = self.reader.find_field(self.found, key, errors)?;
        Ok(())
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        read_value(self.found.state, self.current, input)
    }
}

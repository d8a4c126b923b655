//! Reading a waiting request.

use super::fields::{self, Owner};
use super::format;
use crate::save::read::atom::{Hint, Read, refuse};
use crate::save::read::input::Input;
use crate::save::read::{Reader, request, values};
use crate::save::schema::Schema;
use crate::save::set::Set;

impl Reader {
    pub fn old_request(&mut self, input: &mut dyn Input) -> Read {
        request::check_option(input)?;
        let schema = self.schema;
        let (mut leaf, mut priority, mut none) = (0, 0, Set::default());
        self.old_record(
            input,
            &format::REQUEST,
            &mut |reader, key, input| match key {
                "state" => one_leaf(schema, input).map(|state| leaf = state),
                "priority" => values::number(input, Hint::I32).map(|number| priority = number),
                _ => reader.none_by_state(&mut none, input),
            },
        )?;
        let mut found = self.nothing_found(Some(leaf));
        found.none = none;
        input.locate_inside("state");
        self.fill_gaps(&found, input)?;
        input.store().request(leaf, priority);
        Ok(())
    }

    /// This names the leaf again, as it may come before `state`.
    fn none_by_state(&mut self, none: &mut Set, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        values::map(
            input,
            "a map from the leaf to a list of its fields",
            &mut |name, errors| values::state_named(schema, name, errors),
            &mut |leaf, input| {
                let mut found = self.nothing_found(Some(leaf));
                self.fields_entry(&mut found, "none", input)?;
                *none = found.none;
                Ok(())
            },
        )
    }
}

/// Reads a map from one leaf to its fields.
fn one_leaf(schema: &'static Schema, input: &mut dyn Input) -> Read<usize> {
    let mut leaf = None;
    values::map(
        input,
        "a map from one leaf to its fields",
        &mut |key, errors| {
            let owner = Owner::named(schema, key, errors)?;
            if leaf.replace(owner.state).is_some() {
                refuse!(errors, "a request names one leaf and nothing else");
            }
            if !schema.states[owner.state].is_leaf() {
                refuse!(
                    errors,
                    "`{}` is a parent, not a leaf",
                    schema.name(owner.state)
                );
            }
            Ok(owner)
        },
        &mut |owner, input| fields::read(schema, owner, input),
    )?;
    match leaf {
        Some(leaf) => Ok(leaf),
        None => refuse!(input, "a request needs a leaf, but this one names no state"),
    }
}

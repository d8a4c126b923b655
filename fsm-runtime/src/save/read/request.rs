//! Reading a waiting request.

use super::Reader;
use super::atom::{Hint, Read, refuse};
use super::fields::{self, Owner};
use super::input::Input;
use super::values::{self, within};
use crate::save::format;
use crate::save::schema::Schema;
use crate::save::set::Set;

impl Reader {
    pub(super) fn request(&mut self, input: &mut dyn Input) -> Read {
        if !input.store().takes_requests() {
            refuse!(
                input,
                "the save has a request, but this machine lacks the `requests` option"
            );
        }
        let schema = self.schema;
        let (mut leaf, mut priority, mut none) = (0, 0, Set::EMPTY);
        self.record(input, &format::REQUEST, &mut |_, key, input| match key {
            "state" => one_leaf(schema, input).map(|state| leaf = state),
            "priority" => values::number(input, Hint::I32).map(|number| priority = number),
            _ => none_by_state(schema, &mut none, input),
        })?;
        let result = fields::fill_gaps(&schema.states[leaf], &none, input);
        within("state", input, result)?;
        input.store().request(leaf, priority);
        Ok(())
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

/// This names the leaf again, as it may come before `state`.
fn none_by_state(schema: &Schema, none: &mut Set, input: &mut dyn Input) -> Read {
    values::map(
        input,
        "a map from the leaf to a list of its fields",
        &mut |name, errors| values::state_named(schema, name, errors),
        &mut |leaf, input| fields::list_none(&schema.states[leaf], none, input),
    )
}

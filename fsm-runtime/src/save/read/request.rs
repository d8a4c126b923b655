//! Reading a waiting request.

use super::Reader;
use super::atom::{Hint, Read, refuse};
use super::input::Input;
use super::values;
use crate::save::format;

pub fn check_option(input: &mut dyn Input) -> Read {
    if !input.store().takes_requests() {
        refuse!(
            input,
            "the save has a request, but this machine lacks the `requests` option"
        );
    }
    Ok(())
}

impl Reader {
    pub(super) fn request(&mut self, input: &mut dyn Input) -> Read {
        check_option(input)?;
        let (schema, mut count) = (self.schema, 0);
        values::map(
            input,
            "a map from one leaf to its fields",
            &mut |name, errors| {
                count += 1;
                if count > 1 {
                    refuse!(errors, "a request names one leaf and nothing else");
                }
                let state = values::state_named(schema, name, errors)?;
                // A leaf may have gained children, but a request has no room for a parent's fields.
                let leaf = schema.first_leaf(state);
                if (state..leaf).any(|parent| !schema.states[parent].fields.is_empty()) {
                    refuse!(errors, "`{}` is a parent, not a leaf", schema.name(state));
                }
                Ok(leaf)
            },
            &mut |leaf, input| {
                input.locate(schema.name(leaf));
                let (mut found, mut priority) = (self.nothing_found(Some(leaf)), 0);
                self.record(
                    input,
                    &format::REQUEST,
                    &mut |reader, key, input| match key {
                        "priority" => {
                            values::number(input, Hint::I64).map(|number| priority = number)
                        }
                        _ => reader.fields_entry(&mut found, key, input),
                    },
                )?;
                self.fill_gaps(&found, input)?;
                input.store().request(leaf, priority);
                Ok(())
            },
        )?;
        if count == 0 {
            refuse!(input, "a request needs a leaf, but this one names no state");
        }
        Ok(())
    }
}

//! Reading `fired`, `held` and `timers`. What a row that has gone kept is dropped.

use super::{format, row_key};
use crate::save::read::atom::{Errors, Read, refuse};
use crate::save::read::input::Input;
use crate::save::read::rows::Saved;
use crate::save::read::{Reader, values};
use crate::save::schema::{Row, Schema};

fn row_named(
    schema: &Schema,
    state: usize,
    key: &str,
    errors: &mut Errors,
) -> Read<Option<&'static Row>> {
    if !row_key::is_key(key) {
        let key = key.escape_debug();
        refuse!(
            errors,
            "`{key}` is no `after` or `done` trigger, and no `for`"
        );
    }
    Ok(row_key::find(schema.rows_of(state), key))
}

impl Reader {
    /// Reads `fired` or `held`. A row that has fired has been due too, though few kept that then.
    pub fn marked_rows(&mut self, state: usize, key: &str, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        values::list(input, "a list of triggers", &mut |input| {
            let row = values::text(input, "a row's trigger", &mut |key, errors| {
                row_named(schema, state, key, errors)
            })?;
            self.mark(
                row.and_then(|row| row.fired).filter(|_| key == "fired"),
                input,
            );
            self.mark(row.and_then(|row| row.held), input);
            Ok(())
        })
    }

    pub fn timers(&mut self, state: usize, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        values::map(
            input,
            "a map from triggers to times",
            &mut |key, errors| row_named(schema, state, key, errors),
            &mut |row, input| {
                let mut saved = Saved::default();
                self.old_record(input, &format::TIMER, &mut |reader, key, input| {
                    reader.row_entry(&mut saved, key, input)
                })?;
                let memory = saved.memory(input)?;
                if let Some(row) = row {
                    self.restore(row, &memory, input);
                }
                Ok(())
            },
        )
    }
}

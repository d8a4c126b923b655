//! Reading the marks and times that a state's rows keep. Those of a row that has gone are dropped.

use super::Reader;
use super::atom::{Errors, Read, refuse};
use super::input::Input;
use super::values;
use crate::save::schema::{MarkedRow, Schema};
use crate::save::time::Reading;
use crate::save::{format, row_key};

type Row = Option<&'static MarkedRow>;

fn row_named(schema: &'static Schema, state: usize, key: &str, errors: &mut Errors) -> Read<Row> {
    if !row_key::is_key(key) {
        let key = key.escape_debug();
        refuse!(
            errors,
            "`{key}` is no `after` or `done` trigger, and no `for`"
        );
    }
    Ok(row_key::find(schema.rows_of(state), key))
}

/// The `length` and `endless` of a row or a wait.
#[derive(Default)]
pub struct Length {
    pub finite: Option<Reading>,
    pub is_endless: bool,
}

impl Length {
    pub fn reading(&self, input: &mut dyn Input) -> Read<Option<Reading>> {
        if self.is_endless && self.finite.is_some() {
            refuse!(input, "what is endless has no length");
        }
        Ok(self.finite.or(self.is_endless.then_some(Reading::Endless)))
    }
}

impl Reader {
    /// Sets one kind of mark for each row that the save lists.
    pub(super) fn marked_rows(
        &mut self,
        state: usize,
        mark: fn(&MarkedRow) -> Option<usize>,
        input: &mut dyn Input,
    ) -> Read {
        let schema = self.schema;
        values::list(input, "a list of triggers", &mut |input| {
            let row = values::text(input, "a row's trigger", &mut |key, errors| {
                row_named(schema, state, key, errors)
            })?;
            self.mark(row.and_then(mark), input);
            Ok(())
        })
    }

    pub(super) fn timers(&mut self, state: usize, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        values::map(
            input,
            "a map from triggers to times",
            &mut |key, errors| row_named(schema, state, key, errors),
            &mut |row, input| self.timer(row.unwrap_or(&MarkedRow::BARE), input),
        )
    }

    fn timer(&mut self, row: &MarkedRow, input: &mut dyn Input) -> Read {
        let (mut length, mut seen, mut stretch) = (Length::default(), None, None);
        let mut is_running = false;
        self.record(input, &format::TIMER, &mut |_, key, input| {
            match key {
                "length" => length.finite = values::maybe_time(input)?,
                "endless" => length.is_endless = values::flag(input)?,
                "seen" => seen = values::maybe_time(input)?,
                "running" => is_running = values::flag(input)?,
                _ => stretch = values::maybe_time(input)?,
            }
            Ok(())
        })?;
        let length = length.reading(input)?;
        self.mark(row.drawn.filter(|_| length.is_some()), input);
        self.set_clock(row.length, length, input);
        self.set_clock(row.seen, seen, input);
        self.mark(row.running.filter(|_| is_running), input);
        self.set_clock(row.stretch, stretch, input);
        Ok(())
    }
}

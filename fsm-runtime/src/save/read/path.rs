//! Reading a path: the active or suspended states, each with its fields, clock and marks.

use super::Reader;
use super::atom::{Errors, Read, refuse};
use super::fields::{self, Owner};
use super::input::Input;
use super::store::Depth;
use super::values::{self, within};
use crate::engine::marks;
use crate::save::format;
use crate::save::schema::Schema;
use crate::save::set::Set;
use crate::save::time::Reading;

/// Adds a state to those of one path or one memory.
pub fn add_state(schema: &Schema, named: &mut Set, state: usize, errors: &mut Errors) -> Read {
    let rival = (named.iter()).find(|earlier| !schema.can_be_active_together(*earlier, state));
    if let Some(rival) = rival {
        let (earlier, later) = (&schema.states[rival], &schema.states[state]);
        let (earlier_name, later_name) = (earlier.name(), later.name());
        match (earlier.is_leaf(), later.is_leaf()) {
            (true, false) => refuse!(errors, "`{earlier_name}` is not inside `{later_name}`"),
            (false, true) => refuse!(errors, "`{later_name}` is not inside `{earlier_name}`"),
            _ => refuse!(
                errors,
                "`{earlier_name}` and `{later_name}` can't be active together"
            ),
        }
    }
    if !named.insert(state) {
        refuse!(errors, "`{}` is named twice", schema.name(state));
    }
    Ok(())
}

/// All the states inside `parent` that go with those that the save has named.
pub fn complete(
    schema: &Schema,
    parent: Option<usize>,
    named: &Set,
    input: &mut dyn Input,
) -> Read<Set> {
    let mut active = Set::EMPTY;
    match schema.complete(parent, named, &mut active) {
        Ok(()) => Ok(active),
        Err(state) => refuse!(input, "`{}` is a parent, not a leaf", schema.name(state)),
    }
}

impl Reader {
    pub(super) fn path(&mut self, input: &mut dyn Input, depth: Depth) -> Read {
        let schema = self.schema;
        let mut named = Set::EMPTY;
        values::map(
            input,
            "a map with an entry for a leaf and for each of its parents",
            &mut |key, errors| {
                let owner = Owner::named(schema, key, errors)?;
                add_state(schema, &mut named, owner.state, errors)?;
                Ok(owner)
            },
            &mut |owner, input| {
                let result = self.visit(owner, input);
                within(schema.name(owner.state), input, result)
            },
        )?;
        if named.iter().next().is_none() {
            refuse!(input, "a path needs a leaf, but this one names no state");
        }
        let active = complete(schema, None, &named, input)?;
        for state in active.iter().filter(|state| !named.contains(*state)) {
            // The machine has gained this parent or region since the save was made.
            let result = fields::fill_gaps(&schema.states[state], &Set::EMPTY, input);
            within(schema.name(state), input, result)?;
            input.store().activate(state);
        }
        input.store().finish_path(depth);
        Ok(())
    }

    fn visit(&mut self, owner: Owner, input: &mut dyn Input) -> Read {
        let (id, state) = (owner.state, &self.schema.states[owner.state]);
        self.named.insert(id);
        let mut none = Set::EMPTY;
        self.record(input, &format::VISIT, &mut |reader, key, input| {
            match key {
                "fields" => fields::read(reader.schema, owner, input)?,
                "clock" => {
                    let time = values::maybe_time(input)?;
                    reader.set_clock(state.clock, time, input);
                }
                "finished" => {
                    let is_finished = values::flag(input)?;
                    reader.mark(state.finished.filter(|_| is_finished), input);
                }
                "fired" => reader.marked_rows(id, |row| row.fired, input)?,
                "held" => reader.marked_rows(id, |row| row.held, input)?,
                "none" => fields::list_none(state, &mut none, input)?,
                "timers" => reader.timers(id, input)?,
                _ => values::option(input, &mut |input| reader.script(state.script, input))?,
            }
            Ok(())
        })?;
        let result = fields::fill_gaps(state, &none, input);
        within("fields", input, result)?;
        input.store().activate(id);
        Ok(())
    }

    /// A time that the machine has no slot for is dropped.
    pub(super) fn set_clock(
        &mut self,
        slot: Option<usize>,
        time: Option<Reading>,
        input: &mut dyn Input,
    ) {
        if let (Some(slot), Some(time)) = (slot, time.filter(|time| *time != Reading::ZERO)) {
            self.has_run("a clock running");
            input.store().set_clock(slot, time);
        }
    }

    /// So is a mark that it has no bit for.
    pub(super) fn mark(&mut self, bit: Option<usize>, input: &mut dyn Input) {
        if let Some(bit) = bit {
            self.has_run("marks");
            marks::at(input.store().marks(), bit).set();
        }
    }
}

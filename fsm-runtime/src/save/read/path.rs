//! Reading a path: the active or suspended states, each with its fields, clock and marks.

use super::atom::{Atom, Errors, Hint, Read, refuse};
use super::input::Input;
use super::old::fields::Owner;
use super::record::Excerpt;
use super::store::Depth;
use super::values::{self, STATE_NAME};
use super::{Reader, Style, old};
use crate::engine::marks;
use crate::save::format;
use crate::save::schema::Schema;
use crate::save::set::Set;
use crate::save::time::Reading;

/// The states that one path names.
#[derive(Default)]
pub struct Named {
    pub loaded: Set,
    /// Those that had a child when they were saved.
    pub parents: Set,
    /// Those that need a `reload_as`, and have one: for their script, or for a child that is gone.
    pub lost_script: Set,
    pub lost_child: Set,
    /// The children that the parents count, less the states that say that they are in one.
    missing_children: i64,
}

enum Key {
    Old(Owner),
    Known(usize),
    Gone(Excerpt),
}

impl Key {
    fn named(schema: &Schema, style: Style, name: &str, errors: &mut Errors) -> Read<Self> {
        if style == Style::Old {
            return Owner::named(schema, name, errors).map(Self::Old);
        }
        let state = state_unless_gone(schema, name, errors)?;
        Ok(state.map_or_else(|| Self::Gone(Excerpt::of(Atom::Text(name))), Self::Known))
    }

    fn state(&self) -> Option<usize> {
        match self {
            Self::Old(Owner { state, .. }) | Self::Known(state) => Some(*state),
            Self::Gone(_) => None,
        }
    }
}

/// A state that is gone is refused here, unless the machine has a `reload_as` that might help.
fn state_unless_gone(schema: &Schema, name: &str, errors: &mut Errors) -> Read<Option<usize>> {
    match schema.find(name) {
        None if schema.states.iter().all(|state| state.reload_as.is_none()) => {
            values::state_named(schema, name, errors).map(Some)
        }
        state => Ok(state),
    }
}

/// Adds a state to those of one path or one memory.
pub fn add_state(schema: &Schema, named: &mut Set, state: usize, errors: &mut Errors) -> Read {
    let rival = (named.iter()).find(|earlier| !schema.can_be_active_together(*earlier, state));
    if let Some(rival) = rival {
        let (earlier, later) = (&schema.states[rival], &schema.states[state]);
        let (earlier_name, later_name) = (earlier.name, later.name);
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
    named_and_parents: [&Set; 2],
    input: &mut dyn Input,
) -> Read<Set> {
    let mut active = Set::default();
    match schema.complete(parent, named_and_parents, &mut active) {
        Ok(()) => Ok(active),
        Err(state) => refuse!(input, "`{}` is a parent, not a leaf", schema.name(state)),
    }
}

impl Reader {
    pub(super) fn path(&mut self, input: &mut dyn Input, depth: Depth) -> Read {
        let (schema, style) = (self.schema, self.style);
        let (mut named, mut loaded) = (Named::default(), Set::default());
        (self.has_new_field, self.may_have_taken_a_field) = Default::default();
        values::map(
            input,
            "a map with an entry for a leaf and for each of its parents",
            &mut |name, errors| {
                let key = Key::named(schema, style, name, errors)?;
                if let Some(state) = key.state() {
                    add_state(schema, &mut loaded, state, errors)?;
                }
                Ok(key)
            },
            &mut |key, input| self.visit(&key, &mut named, input),
        )?;
        if loaded.is_empty() {
            refuse!(input, "a path needs a leaf, but this one names no state");
        }
        if let Some(parent) = (named.lost_child.iter()).find(|parent| !loaded.contains(*parent)) {
            refuse!(
                input,
                "a state is in `{}`, which the path lacks",
                schema.name(parent)
            );
        }
        named.loaded = loaded;
        let wanted = self.rescue(&mut named, input);
        let active = complete(schema, None, [&wanted, &named.parents], input)?;
        if named.missing_children != 0 {
            refuse!(
                input,
                "the path has other states than its parents count as `children`"
            );
        }
        for state in active.iter().filter(|state| !named.loaded.contains(*state)) {
            self.begin(state, input)?;
        }
        let is_rescued = !named.lost_script.is_empty() || !named.lost_child.is_empty();
        let moved = (self.may_have_taken_a_field.iter()).find(|state| {
            self.has_new_field.contains(*state) && (named.loaded.contains(*state) || !is_rescued)
        });
        if let Some(state) = moved.map(|state| schema.name(state)) {
            refuse!(
                input,
                "a field has moved to `{state}` from a state around or inside it"
            );
        }
        self.has_lost_states |= !named.lost_child.is_empty();
        self.is_rescued |= is_rescued && depth.is_none();
        input.store().finish_path(depth);
        Ok(())
    }

    /// Activates a state that the save isn't in: one that the machine has gained, or a `reload_as`.
    fn begin(&mut self, state: usize, input: &mut dyn Input) -> Read {
        let found = self.nothing_found(Some(state));
        input.locate_inside(self.schema.name(state));
        self.fill_gaps(&found, input)?;
        input.locate_inside("");
        input.store().activate(state);
        Ok(())
    }

    fn visit(&mut self, entry: &Key, named: &mut Named, input: &mut dyn Input) -> Read {
        let (schema, id) = (self.schema, entry.state());
        let mut found = self.nothing_found(id);
        let (state, mut parent) = (found.state, None);
        input.locate(id.map_or("a state that is gone", |_| state.name));
        let records = (&format::VISIT, &old::format::VISIT);
        self.any_record(input, records, &mut |reader, key, input| {
            match (key, entry) {
                ("fields", Key::Old(owner)) => old::fields::read(schema, *owner, input)?,
                ("fired" | "held", Key::Old(owner)) => {
                    reader.marked_rows(owner.state, key, input)?
                }
                ("timers", Key::Old(owner)) => reader.timers(owner.state, input)?,
                ("in", _) => {
                    named.missing_children -= 1;
                    parent = Some(values::text(input, STATE_NAME, &mut |name, _| {
                        Ok(schema.find(name))
                    })?);
                }
                ("children", _) => {
                    let count = values::number::<u32>(input, Hint::U32)?;
                    named.missing_children += i64::from(count);
                    if let Some(id) = id.filter(|_| count > 0) {
                        named.parents.insert(id);
                    }
                }
                ("clock", _) => {
                    let time = reader.maybe_time(input)?;
                    reader.set_clock(state.clock, time, input);
                }
                ("finished", _) => {
                    let is_finished = values::flag(input)?;
                    reader.mark(state.finished.filter(|_| is_finished), input);
                }
                ("ahead", _) => {
                    let is_ahead = values::flag(input)?;
                    reader.mark(state.finished_ahead.filter(|_| is_ahead), input);
                }
                ("rows", _) => reader.rows(id, input)?,
                ("script", _) => reader.optional(input, &mut |reader, input| {
                    reader.script(id, &mut named.lost_script, input)
                })?,
                _ => reader.fields_entry(&mut found, key, input)?,
            }
            Ok(())
        })?;
        let id = match (entry, parent) {
            (Key::Old(Owner { state, .. }), _) => {
                named.parents.insert(*state);
                *state
            }
            (Key::Known(state), _) => *state,
            // Its parent is gone too, and is seen to in its own entry.
            (Key::Gone(_), Some(None)) => return Ok(()),
            (Key::Gone(_), Some(Some(parent))) if schema.rescuer(parent).is_some() => {
                named.lost_child.insert(parent);
                return Ok(());
            }
            (Key::Gone(name), _) => {
                refuse!(input, "unknown state `{name}` for `{}`", schema.machine)
            }
        };
        self.fill_gaps(&found, input)?;
        self.named.insert(id);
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

//! Reading a path: a leaf and its parents, each with its fields, clock and marks.

use core::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::access::{Fill, Record, Text, refuse};
use super::values::{self, AnyState};
use crate::engine::marks;
use crate::engine::stack::Frame;
use crate::engine::time::Time;
use crate::save::schema::{MAX_LEVELS, MarkedRow};
use crate::save::shape::{Data, FrameOf, Shape, Slots};

/// A path that is being read.
pub struct Path<M: Shape> {
    /// For each level, the state that the save has named there.
    named: [Option<usize>; MAX_LEVELS],
    frame: Frame<Option<M::State>, M::Parents, M::Clocks, M::Marks>,
}

impl<M: Shape> Path<M> {
    pub fn new() -> Self {
        Self {
            named: [None; MAX_LEVELS],
            frame: Frame {
                state: None,
                parents: Slots::filled_with(|| None),
                clocks: Slots::filled_with(|| Time::ZERO),
                marks: Slots::filled_with(|| 0),
            },
        }
    }

    fn claim_level<E: Error>(&mut self, state: usize) -> Result<(), E> {
        let name = M::SCHEMA.name(state);
        match self.named[M::SCHEMA.states[state].level].replace(state) {
            Some(earlier) if earlier == state => refuse!("`{name}` is named twice"),
            Some(earlier) => {
                let earlier = M::SCHEMA.name(earlier);
                refuse!("`{earlier}` and `{name}` can't be active together")
            }
            None => Ok(()),
        }
    }

    fn store(&mut self, state: usize, data: Data<M>) {
        match (data, M::SCHEMA.slots(state).data) {
            (Data::Leaf(leaf), _) => self.frame.state = Some(leaf),
            (Data::Parent(parent), Some(slot)) => {
                self.frame.parents.slots_mut()[slot] = Some(parent);
            }
            (Data::Parent(_) | Data::Nothing, _) => {}
        }
    }

    fn finish<E: Error>(mut self) -> Result<FrameOf<M>, E> {
        let schema = M::SCHEMA;
        let innermost = self.named.into_iter().flatten().next_back();
        let (Some(leaf), state) = (innermost, self.frame.state.take()) else {
            refuse!("a path needs a leaf, but this one names no state");
        };
        values::require_leaf(schema, leaf)?;
        let state = state.ok_or_else(|| E::missing_field("fields"))?;

        let leaf_clock = schema.slots(leaf).clock;
        for (level, on_path) in (0..schema.leaf_level()).zip(schema.path(leaf)) {
            match (self.named[level], on_path) {
                (Some(named), _) => values::require_inside(schema, leaf, named)?,
                // The leaf has moved into this parent since the save was made.
                (None, Some(parent)) => self.store(parent, M::blank(M::IDS[parent])),
                // A running machine restarts the clock of an unused level along with the leaf's.
                (None, None) => {
                    if let (Some(unused), Some(own)) = (schema.levels[level].clock, leaf_clock) {
                        self.frame.clocks.slots_mut().copy_within(own..=own, unused);
                    }
                }
            }
        }
        Ok(Frame {
            state,
            parents: self.frame.parents,
            clocks: self.frame.clocks,
            marks: self.frame.marks,
        })
    }
}

impl<'de, M: Shape> DeserializeSeed<'de> for Path<M> {
    type Value = FrameOf<M>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, M: Shape> Visitor<'de> for Path<M> {
    type Value = FrameOf<M>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map with an entry for a leaf and for each of its parents")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some(state) = map.next_key_seed(AnyState(M::SCHEMA))? {
            self.claim_level(state)?;
            let path = &mut self;
            map.next_value_seed(Fill(&mut Visit { path, state }))?;
        }
        self.finish()
    }
}

/// One state's entry in a path. A clock or mark that the machine has no place for is dropped.
struct Visit<'a, M: Shape> {
    path: &'a mut Path<M>,
    state: usize,
}

impl<M: Shape> Record for Visit<'_, M> {
    const NAME: &'static str = "Visit";
    const EXPECTED: &'static str = "a state's fields, clock and marks";
    const KEYS: &'static [&'static str] = &["fields", "clock", "finished", "fired", "held"];
    const OPTIONAL: &'static [&'static str] = &["clock"];

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        let (state, slots) = (self.state, M::SCHEMA.slots(self.state));
        let frame = &mut self.path.frame;
        match key {
            "fields" => {
                let data = M::load_fields(M::IDS[state], value)?;
                self.path.store(state, data);
            }
            "clock" => {
                if let (Some(clock), Some(slot)) = (values::time(value)?, slots.clock) {
                    frame.clocks.slots_mut()[slot] = clock;
                }
            }
            "finished" => {
                if let (true, Some(bit)) = (bool::deserialize(value)?, slots.finished) {
                    marks::at(frame.marks.slots_mut(), bit).set();
                }
            }
            _ => value.deserialize_seq(RowKeys::<M> {
                state,
                marks: &mut frame.marks,
                mark: match key {
                    "fired" => |row| row.fired,
                    _ => |row| row.held,
                },
            })?,
        }
        Ok(())
    }

    fn owner(&self) -> Option<&'static str> {
        Some(M::SCHEMA.name(self.state))
    }
}

/// Sets one kind of mark for each of a state's rows that the save lists.
struct RowKeys<'a, M: Shape> {
    state: usize,
    marks: &'a mut M::Marks,
    mark: fn(&MarkedRow) -> Option<usize>,
}

impl<'de, M: Shape> Visitor<'de> for RowKeys<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of triggers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let rows = M::SCHEMA.rows_of(self.state);
        let find = |key: &str| {
            if !MarkedRow::is_key(key) {
                refuse!("`{}` is no `after` or `done` trigger", key.escape_debug());
            }
            Ok(rows.clone().find(|row| row.is_called(key)))
        };
        while let Some(row) = seq.next_element_seed(Text("a row's trigger", find))? {
            if let Some(bit) = row?.and_then(self.mark) {
                marks::at(self.marks.slots_mut(), bit).set();
            }
        }
        Ok(())
    }
}

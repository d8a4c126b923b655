//! The entries of a path: each active state's fields, clock, rows and script.

use super::Writer;
use super::output::{Emit, Out};
use super::source::{Owner, Path, Place};
use crate::engine::marks;
use crate::save::format::{self, BEFORE_HASH, SCRIPT_PLACES};
use crate::save::schema::{Row, Script};
use crate::save::storage::RowMemory;
use crate::save::time::Reading;

impl Writer<'_> {
    fn each_state(self, path: Path, visit: &mut dyn FnMut(usize)) {
        let leaf_of_lane = |lane| Some(self.source.leaf(path, lane));
        self.schema.visit_active(None, &leaf_of_lane, visit);
    }

    pub(super) fn path_length(self, path: Path) -> usize {
        let mut length = 0;
        self.each_state(path, &mut |_| length += 1);
        length
    }

    pub(super) fn path(self, path: Path, emit: Emit) {
        self.each_state(path, &mut |state| self.visit(path, state, emit));
    }

    fn is_set(self, path: Path, bit: Option<usize>) -> bool {
        bit.is_some_and(|bit| marks::get(self.source.marks(path), bit))
    }

    fn clock(self, path: Path, slot: Option<usize>) -> Option<Reading> {
        slot.map(|slot| self.source.clock(path, slot))
    }

    fn running_clock(self, path: Path, slot: Option<usize>) -> Option<Reading> {
        self.clock(path, slot).and_then(Reading::if_not_zero)
    }

    fn visit(self, path: Path, state: usize, emit: Emit) {
        let (slots, place) = (&self.schema.states[state], Place::Path(path));
        let children = self.schema.active_children(state);
        // The rows that keep nothing are listed too, so that none is taken for an edit of another.
        let rows = self.schema.rows_of(state);
        let keeps_any = (rows.clone()).any(|row| self.memory(path, row) != RowMemory::default());
        let row_count = if keeps_any { rows.clone().count() } else { 0 };
        let rows = |emit: Emit| rows.clone().for_each(|row| self.row(path, row, emit));
        self.with_fields(Owner { place, state }, &mut |[
            fields,
            packed,
            own,
            skipped,
            none,
        ]| {
            self.with_script(path, slots.script, &mut |script| {
                let values = [
                    fields,
                    packed,
                    own,
                    skipped,
                    none,
                    self.state_name(slots.parent),
                    Out::U32(children as u32).only_if(children > 0),
                    self.time(self.running_clock(path, slots.clock)),
                    Out::flag(self.is_set(path, slots.finished)),
                    Out::List(row_count, &rows),
                    script,
                    Out::flag(self.is_set(path, slots.finished_ahead)),
                ];
                emit(slots.name, &Out::Record(&format::VISIT, &values));
            });
        });
    }

    fn memory(self, path: Path, row: &Row) -> RowMemory {
        RowMemory {
            fired: self.is_set(path, row.fired),
            held: self.is_set(path, row.held),
            length: self.clock(path, row.length.filter(|_| self.is_set(path, row.drawn))),
            seen: self.running_clock(path, row.seen),
            running: self.is_set(path, row.running),
            stretch: self.running_clock(path, row.stretch),
        }
    }

    fn row(self, path: Path, row: &Row, emit: Emit) {
        let memory = self.memory(path, row);
        let values = [
            match self.is_binary {
                true => Out::I64(row.codes.to_number()),
                false => Out::Text(row.key),
            },
            Out::flag(memory.fired),
            Out::flag(memory.held),
            self.time(memory.length.and_then(Reading::finite)),
            Out::flag(memory.length == Some(Reading::Endless)),
            self.time(memory.seen),
            Out::flag(memory.running),
            self.time(memory.stretch),
        ];
        emit("", &Out::Record(&format::ROW, &values));
    }

    fn with_script(self, path: Path, script: Option<&Script>, then: &mut dyn FnMut(Out)) {
        let Some(script) = script else {
            return then(Out::Nothing);
        };
        let (places, counters) = self.source.scripts(path);
        let at = places[script.slot];
        let wait = script.wait_at(at);
        let other_place = SCRIPT_PLACES.iter().position(|(_, own)| *own == at);
        let hash = wait.map_or(0, |wait| wait.hash());
        let text = |f: &mut core::fmt::Formatter| match wait.and_then(|wait| wait.label) {
            Some(label) => write!(f, "{label}{BEFORE_HASH}{hash:07x}"),
            None => write!(f, "wait {at}{BEFORE_HASH}{hash:07x}"),
        };
        let place = match (other_place, self.is_binary) {
            (Some(nth), true) => Out::U32(nth as u32),
            (Some(nth), false) => Out::Text(SCRIPT_PLACES[nth].0),
            (None, true) => Out::U32(hash + SCRIPT_PLACES.len() as u32),
            (None, false) => Out::Printed(&text),
        };
        let keeps_length = wait.is_some_and(|wait| wait.keeps_length);
        let length = self.clock(path, script.length.filter(|_| keeps_length));
        let loops = wait.map_or(0, |wait| wait.loops);
        let counters = |emit: Emit| {
            for counter in &counters[script.first_counter..][..loops] {
                // As text, since few formats have room for 128 bits.
                let value = |f: &mut core::fmt::Formatter| write!(f, "{}", counter.value());
                let left = Out::I64(counter.left() as i64).only_if(counter.left() > 0);
                emit(
                    "",
                    &Out::Record(&format::COUNTER, &[Out::Printed(&value), left]),
                );
            }
        };
        let values = [
            place,
            self.time(self.running_clock(path, script.timer)),
            self.time(length.and_then(Reading::finite)),
            Out::flag(length == Some(Reading::Endless)),
            Out::flag(self.is_set(path, script.updated)),
            Out::List(loops, &counters),
        ];
        let has_begun = at != 0 || values[1..].iter().any(Out::is_written);
        then(Out::Record(&format::SCRIPT, &values).only_if(has_begun));
    }
}

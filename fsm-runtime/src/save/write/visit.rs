//! The entries of a path: each active state's fields, clock, marks and script.

use super::Writer;
use super::output::{Emit, Out, Style};
use super::source::{Owner, Path, Place};
use crate::engine::marks;
use crate::engine::script::{ENDED, STOPPED};
use crate::save::format;
use crate::save::schema::{MarkedRow, Script};
use crate::save::time::Reading;

impl Writer<'_> {
    pub(super) fn path(self, path: Path, style: Style, emit: Emit) {
        let leaf_of_lane = |lane| Some(self.source.leaf(path, lane));
        (self.schema).visit_active(None, &leaf_of_lane, &mut |state| {
            self.visit(path, state, style, emit)
        });
    }

    fn is_set(self, path: Path, bit: Option<usize>) -> bool {
        bit.is_some_and(|bit| marks::get(self.source.marks(path), bit))
    }

    fn clock(self, path: Path, slot: Option<usize>) -> Option<Reading> {
        slot.map(|slot| self.source.clock(path, slot))
    }

    fn visit(self, path: Path, state: usize, style: Style, emit: Emit) {
        let (slots, place) = (&self.schema.states[state], Place::Path(path));
        let owner = Owner { place, state };
        let rows_with = |mark: fn(&MarkedRow) -> Option<usize>, emit: Emit| {
            let rows = self.schema.rows_of(state);
            for row in rows.filter(|row| self.is_set(path, mark(row))) {
                emit("", &Out::Text(row.key));
            }
        };
        self.with_script(path, slots.script, &mut |script| {
            let mut record = |values: &[Out]| {
                emit(self.key(state, style), &Out::Record(&format::VISIT, values));
            };
            record(&[
                self.fields(owner, style),
                Out::MaybeTime(self.clock(path, slots.clock)),
                Out::Bool(self.is_set(path, slots.finished)),
                Out::List(&|emit| rows_with(|row| row.fired, emit)),
                Out::List(&|emit| rows_with(|row| row.held, emit)),
                Out::List(&|emit| self.fields_that_are_none(owner, emit)),
                Out::Map(&|emit| self.timers(path, state, emit)),
                Out::Maybe(script),
            ]);
        });
    }

    fn timers(self, path: Path, state: usize, emit: Emit) {
        let if_not_zero = |slot| self.clock(path, slot).filter(|time| *time != Reading::ZERO);
        for row in self.schema.rows_of(state) {
            let length = self.clock(path, row.length.filter(|_| self.is_set(path, row.drawn)));
            let (seen, stretch) = (if_not_zero(row.seen), if_not_zero(row.stretch));
            let is_running = self.is_set(path, row.running);
            if is_running || length.or(seen).or(stretch).is_some() {
                let values = [
                    Out::MaybeTime(length.and_then(Reading::finite)),
                    Out::Bool(length == Some(Reading::Endless)),
                    Out::MaybeTime(seen),
                    Out::Bool(is_running),
                    Out::MaybeTime(stretch),
                ];
                emit(row.key, &Out::Record(&format::TIMER, &values));
            }
        }
    }

    fn with_script(self, path: Path, script: Option<&Script>, then: &mut dyn FnMut(Option<&Out>)) {
        let Some(script) = script else {
            return then(None);
        };
        let (places, counters) = self.source.scripts(path);
        let at = places[script.slot];
        let wait = script.wait_at(at);
        let place = |f: &mut core::fmt::Formatter| match (at, wait.and_then(|wait| wait.label)) {
            (0, _) => f.write_str(format::SCRIPT_START),
            (ENDED, _) => f.write_str(format::SCRIPT_END),
            (STOPPED, _) => f.write_str(format::SCRIPT_FAILED),
            (_, Some(label)) => f.write_str(label),
            (_, None) => write!(f, "wait {at} of {}", script.waits.len()),
        };
        let keeps_length = wait.is_some_and(|wait| wait.keeps_length);
        let length = self.clock(path, script.length.filter(|_| keeps_length));
        let counters = |emit: Emit| {
            let loops = wait.map_or(0, |wait| wait.loops);
            for counter in counters.iter().skip(script.first_counter).take(loops) {
                // As text, since few formats have room for 128 bits.
                let value = |f: &mut core::fmt::Formatter| write!(f, "{}", counter.value());
                let values = [Out::Printed(&value), Out::I64(counter.left() as i64)];
                emit("", &Out::Record(&format::COUNTER, &values));
            }
        };
        then(Some(&Out::Record(
            &format::SCRIPT,
            &[
                Out::Printed(&place),
                Out::MaybeTime(self.clock(path, script.timer)),
                Out::MaybeTime(length.and_then(Reading::finite)),
                Out::Bool(length == Some(Reading::Endless)),
                Out::Bool(self.is_set(path, script.updated)),
                Out::List(&counters),
            ],
        )));
    }
}

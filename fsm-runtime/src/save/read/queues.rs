//! Reading the stack, and the raised and deferred events.

use super::atom::{Atom, Hint, Read, refuse};
use super::input::{Input, Want};
use super::old::format as old;
use super::record::Excerpt;
use super::store::Queue;
use super::values::{self, STATE_NAME};
use super::{Reader, Style};
use crate::save::format;
use crate::save::storage::Deferral;

/// What tells whether each deferred event can belong where it says.
#[derive(Default)]
pub struct Depths {
    suspended: usize,
    deepest: u16,
    first_released: Option<u16>,
}

impl Depths {
    fn add(&mut self, kept: &Deferral, input: &mut dyn Input) -> Read {
        let (depth, earlier) = (kept.depth, self.deepest);
        if depth < earlier {
            refuse!(
                input,
                "a deferred event of depth {depth} can't follow one of depth {earlier}"
            );
        }
        self.deepest = depth;
        self.first_released = self.first_released.or(kept.released.then_some(depth));
        Ok(())
    }

    pub fn check(&self, input: &mut dyn Input) -> Read {
        let Self {
            suspended, deepest, ..
        } = *self;
        if usize::from(deepest) > suspended {
            refuse!(
                input,
                "a deferred event has depth {deepest}, but the stack is only {suspended} deep"
            );
        }
        if let Some(depth) = self
            .first_released
            .filter(|depth| usize::from(*depth) < suspended)
        {
            refuse!(
                input,
                "a deferred event of depth {depth} is released while its path is suspended"
            );
        }
        Ok(())
    }
}

impl Reader {
    pub(super) fn suspended(&mut self, input: &mut dyn Input) -> Read {
        self.items(Queue::Stack, input, &mut |reader, nth, input| {
            reader.depths.suspended = nth + 1;
            reader.path(input, Some(nth))
        })
    }

    pub(super) fn raised(&mut self, input: &mut dyn Input) -> Read {
        self.items(Queue::Raised, input, &mut |reader, nth, input| {
            reader.event(input)?;
            input.store().raise(nth);
            Ok(())
        })
    }

    pub(super) fn deferred(&mut self, input: &mut dyn Input) -> Read {
        self.items(Queue::Deferred, input, &mut |reader, nth, input| {
            let kept = reader.deferral(input)?;
            reader.depths.add(&kept, input)?;
            input.store().defer(nth, kept);
            Ok(())
        })
    }

    fn event(&self, input: &mut dyn Input) -> Read {
        let is_by_name = self.has_named_events;
        input.read(Want::Event { is_by_name })
    }

    /// One too many is refused unread, as a machine with no room may not even know its type.
    fn items(
        &mut self,
        queue: Queue,
        input: &mut dyn Input,
        read: &mut dyn FnMut(&mut Self, usize, &mut dyn Input) -> Read,
    ) -> Read {
        let (expected, name, option) = match queue {
            Queue::Stack => ("a list of paths", "suspended paths", "stack"),
            Queue::Raised => ("a list of events", "raised events", "queue"),
            Queue::Deferred => ("a list of deferred events", "deferred events", "queue"),
        };
        let (room, mut count) = (input.store().room(queue), 0);
        values::list(input, expected, &mut |input| {
            if room == 0 {
                refuse!(
                    input,
                    "the save has {name}, but this machine has no {option} for them"
                );
            }
            if count == room {
                refuse!(
                    input,
                    "too many {name}: the machine's `{option}` option makes room for {room}"
                );
            }
            self.has_run(name);
            count += 1;
            read(self, count - 1, input)
        })
    }

    fn deferral(&mut self, input: &mut dyn Input) -> Read<Deferral> {
        let mut kept = Deferral::default();
        let records = (&format::DEFERRED, &old::DEFERRED);
        let depth = if self.style == Style::Old {
            Hint::U16
        } else {
            Hint::U32
        };
        self.any_record(input, records, &mut |reader, key, input| {
            match key {
                "event" => reader.event(input)?,
                "age" => kept.age = reader.maybe_time(input)?,
                "limit" => kept.limit = reader.maybe_time(input)?,
                "depth" => kept.depth = values::number(input, depth)?,
                "released" => kept.released = values::flag(input)?,
                "copy" => kept.copy = values::flag(input)?,
                "retry" => kept.retry = values::flag(input)?,
                _ => reader.optional(input, &mut |reader, input| {
                    reader.region(input).map(|region| kept.region = region)
                })?,
            }
            Ok(())
        })?;
        Ok(kept)
    }

    /// For a state that is no longer a region, this is the region around it, if there is one.
    fn region(&mut self, input: &mut dyn Input) -> Read<Option<usize>> {
        let schema = self.schema;
        let state = values::text(input, STATE_NAME, &mut |name, _| {
            let state = schema.find(name);
            if state.is_none() {
                self.gone_region = Some(Excerpt::of(Atom::Text(name)));
            }
            Ok(state)
        })?;
        let mut outwards = state.into_iter().flat_map(|state| schema.outwards(state));
        Ok(outwards.find(|state| schema.has_regions(schema.states[*state].parent)))
    }
}

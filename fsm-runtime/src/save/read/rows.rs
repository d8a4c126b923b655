//! Reading the marks and times that a state's rows keep, though the rows may have been edited.
//!
//! A row is known by its trigger and by its body. Those that have kept both are found first, and
//! the rest are then paired by either. What a row that has gone kept is dropped.

use super::atom::{Atom, Hint, Read, refuse};
use super::input::Input;
use super::record::Excerpt;
use super::{Reader, Style, values};
use crate::save::format::{self, BEFORE_HASH};
use crate::save::names::RowCodes;
use crate::save::schema::Row;
use crate::save::set::Set;
use crate::save::storage::RowMemory;
use crate::save::time::Reading;

/// How many of one state's rows may differ from those in a save, as there is no allocator.
const MOST_EDITED: usize = 64;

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

/// A row as it is being read.
#[derive(Default)]
pub struct Saved {
    codes: RowCodes,
    length: Length,
    memory: RowMemory,
}

impl Saved {
    pub fn memory(&self, input: &mut dyn Input) -> Read<RowMemory> {
        let length = self.length.reading(input)?;
        Ok(RowMemory {
            length,
            ..self.memory
        })
    }
}

/// The rows of a save that no row has been found for.
type Edited = [Option<(RowCodes, RowMemory)>; MOST_EDITED];

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Body,
    Trigger,
}

impl Half {
    fn of(self, codes: RowCodes) -> u32 {
        match self {
            Self::Body => codes.body,
            Self::Trigger => codes.trigger,
        }
    }
}

/// The rows that those of a save may be.
struct Candidates<Rows> {
    rows: Rows,
    /// The positions of those that have been found.
    taken: Set,
    /// Whether the state has gained children, so that its first leaf has the rows from `_`.
    is_parent: bool,
}

impl<Rows: Iterator<Item = &'static Row> + Clone> Candidates<Rows> {
    fn free(&self) -> impl Iterator<Item = (usize, &'static Row)> {
        let rows = self.rows.clone().enumerate();
        rows.filter(|(position, _)| !self.taken.contains(*position))
    }

    /// Gives the memory to the first free row that fits, and returns whether there is one.
    fn give(
        &mut self,
        fits: &dyn Fn(RowCodes) -> bool,
        mut memory: RowMemory,
        reader: &mut Reader,
        input: &mut dyn Input,
    ) -> bool {
        let Some((position, row)) = self.free().find(|(_, row)| fits(row.codes)) else {
            return false;
        };
        if self.is_parent && row.is_for_leaves {
            // The new leaf's clock starts from zero.
            memory = RowMemory {
                fired: memory.fired,
                running: memory.running,
                ..RowMemory::default()
            };
        }
        reader.restore(row, &memory, input);
        self.taken.insert(position);
        true
    }
}

impl Reader {
    /// `state` is `None` if it is gone.
    pub(super) fn rows(&mut self, state: Option<usize>, input: &mut dyn Input) -> Read {
        let schema = self.schema;
        let leaf = state.map(|state| schema.first_leaf(state));
        let inherited = leaf.filter(|_| leaf != state).into_iter();
        let inherited = inherited.flat_map(|leaf| schema.rows_of(leaf));
        let own = state.into_iter().flat_map(|state| schema.rows_of(state));
        let mut candidates = Candidates {
            rows: own.chain(inherited.filter(|row| row.is_for_leaves)),
            taken: Set::default(),
            is_parent: leaf != state,
        };
        let mut edited: Option<Edited> = None;
        values::list(input, "a list of rows", &mut |input| {
            let mut saved = Saved::default();
            self.record(input, &format::ROW, &mut |reader, key, input| {
                reader.row_entry(&mut saved, key, input)
            })?;
            let memory = saved.memory(input)?;
            let is_unchanged = candidates.give(&|codes| codes == saved.codes, memory, self, input);
            if !is_unchanged && candidates.free().next().is_some() {
                let edited = edited.get_or_insert([None; MOST_EDITED]);
                let Some(free) = edited.iter_mut().find(|place| place.is_none()) else {
                    refuse!(
                        input,
                        "more than {MOST_EDITED} of the state's rows have changed"
                    );
                };
                *free = Some((saved.codes, memory));
            }
            Ok(())
        })?;
        match &mut edited {
            Some(edited) => self.pair(edited, &mut candidates, input),
            None => Ok(()),
        }
    }

    /// Pairs the rows that share a half, in written order. The body comes first, as it is what
    /// must not run twice. Where there are more or fewer such rows than there were, that waits
    /// until the other half has had the chance to account for them.
    fn pair(
        &mut self,
        edited: &mut Edited,
        candidates: &mut Candidates<impl Iterator<Item = &'static Row> + Clone>,
        input: &mut dyn Input,
    ) -> Read {
        let halves = [Half::Body, Half::Trigger, Half::Body, Half::Trigger];
        let passes = [true, false].map(|must_be_even| halves.map(|half| (half, must_be_even)));
        for (half, must_be_even) in passes.into_iter().flatten() {
            for nth in 0..MOST_EDITED {
                let Some((codes, memory)) = edited[nth] else {
                    continue;
                };
                let fits = |other| half.of(other) == half.of(codes);
                let alike = || edited.iter().flatten().filter(|(other, _)| fits(*other));
                let (before, fired) = (alike().count(), alike().filter(|row| row.1.fired).count());
                let now = candidates.free().filter(|(_, row)| fits(row.codes)).count();
                if now == 0 || must_be_even && now != before {
                    continue;
                }
                let is_any_as_good = fired == before && (now < before || half == Half::Body);
                if now != before && fired > 0 && !is_any_as_good {
                    refuse!(
                        input,
                        "a row that has fired can't be told from others, since rows like it were edited and added or removed at once"
                    );
                }
                candidates.give(&fits, memory, self, input);
                edited[nth] = None;
            }
        }
        Ok(())
    }

    pub(super) fn row_entry(
        &mut self,
        saved: &mut Saved,
        key: &str,
        input: &mut dyn Input,
    ) -> Read {
        match key {
            "row" => saved.codes = self.row_codes(input)?,
            "fired" => saved.memory.fired = values::flag(input)?,
            "held" => saved.memory.held = values::flag(input)?,
            "length" => saved.length.finite = self.maybe_time(input)?,
            "endless" => saved.length.is_endless = values::flag(input)?,
            "seen" => saved.memory.seen = self.maybe_time(input)?,
            "running" => saved.memory.running = values::flag(input)?,
            _ => saved.memory.stretch = self.maybe_time(input)?,
        }
        Ok(())
    }

    fn row_codes(&self, input: &mut dyn Input) -> Read<RowCodes> {
        let hint = if self.style == Style::Binary {
            Hint::I64
        } else {
            Hint::Text
        };
        values::atom(
            input,
            hint,
            "a row's trigger and hash",
            &mut |key, errors| {
                let codes = match key {
                    Atom::Text(key) => RowCodes::of(key).filter(|_| ends_in_hash(key)),
                    Atom::Number(number) => number.try_into().ok().and_then(RowCodes::from_number),
                    Atom::Bool(_) => None,
                };
                match codes {
                    Some(codes) => Ok(codes),
                    None => refuse!(errors, "`{}` is no trigger with a hash", Excerpt::of(key)),
                }
            },
        )
    }

    pub(super) fn restore(&mut self, row: &Row, memory: &RowMemory, input: &mut dyn Input) {
        self.mark(row.fired.filter(|_| memory.fired), input);
        self.mark(row.held.filter(|_| memory.held), input);
        self.mark(row.drawn.filter(|_| memory.length.is_some()), input);
        self.set_clock(row.length, memory.length, input);
        self.set_clock(row.seen, memory.seen, input);
        self.mark(row.running.filter(|_| memory.running), input);
        self.set_clock(row.stretch, memory.stretch, input);
    }
}

fn ends_in_hash(key: &str) -> bool {
    let hash = key.rsplit(BEFORE_HASH).next().unwrap_or_default().trim();
    hash.len() == 7
        && hash
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

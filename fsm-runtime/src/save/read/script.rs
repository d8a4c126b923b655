//! Reading where a script stands.

use core::fmt;

use super::atom::{Atom, Errors, Hint, Read, refuse};
use super::input::Input;
use super::rows::Length;
use super::{Reader, Style, old, values};
use crate::engine::script::Counter;
use crate::save::format::{self, BEFORE_HASH, SCRIPT_PLACES};
use crate::save::schema::{Script, Wait};
use crate::save::set::Set;

/// Why a script can't go on from the wait at which it was saved.
pub enum Lost<'a> {
    /// Without its `'`.
    Label(&'a str),
    Setting(&'a str),
    Text(usize),
    /// A binary save has only the hash.
    Hash,
    /// In versions 1 and 2, the position and how many waits there are now.
    Count(&'a str, usize),
    /// How many the save has, and how many the script.
    Loops(usize, usize),
    Length,
}

impl fmt::Display for Lost<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CURE: &str = "a wait with a label is found wherever it is";
        match *self {
            Self::Label(label) => {
                write!(
                    f,
                    "the script has no wait with the label `'{}`",
                    label.escape_debug()
                )
            }
            Self::Setting(label) => {
                write!(
                    f,
                    "the wait `{label}` is now of another kind, or in other loops"
                )
            }
            Self::Text(nth) => {
                write!(
                    f,
                    "the save is at wait {nth}, but the script has changed up to there; {CURE}"
                )
            }
            Self::Hash => f.write_str("the script has changed, and no longer has the save's wait"),
            Self::Count(place, waits) => {
                write!(
                    f,
                    "the save is at {place}, but the script now has {waits}; {CURE}"
                )
            }
            Self::Loops(saved, own) => {
                write!(
                    f,
                    "the save counts {saved} `for` loops around the wait, but the script has {own}"
                )
            }
            Self::Length => {
                f.write_str("the wait has a computed length, but the save has none for it")
            }
        }
    }
}

impl Reader {
    /// `state` is `None` if it is gone. It is added to `to_rescue` if its script can't go on.
    pub(super) fn script(
        &mut self,
        state: Option<usize>,
        to_rescue: &mut Set,
        input: &mut dyn Input,
    ) -> Read {
        let schema = self.schema;
        let script = state.and_then(|state| schema.states[state].script);
        let mut lose = |why: Lost, errors: &mut Errors| match state {
            Some(state) if schema.rescuer(state).is_none() => refuse!(errors, "{why}"),
            Some(state) => {
                to_rescue.insert(state);
                Ok(())
            }
            None => Ok(()),
        };
        let (mut at, mut timer, mut is_updated, mut loops) = (0, None, false, 0);
        let mut length = Length::default();
        let records = (&format::SCRIPT, &old::format::SCRIPT);
        self.any_record(input, records, &mut |reader, key, input| {
            match key {
                "at" => {
                    let (style, waits) = (reader.style, script.map_or(&[][..], |it| it.waits));
                    let hint = if style == Style::Binary {
                        Hint::U32
                    } else {
                        Hint::Text
                    };
                    at = values::atom(input, hint, PLACE, &mut |name, errors| {
                        place_named(waits, name, style, errors)?
                            .or_else(|why| lose(why, errors).map(|()| 0))
                    })?;
                }
                "timer" => timer = reader.maybe_time(input)?,
                "length" => length.finite = reader.maybe_time(input)?,
                "endless" => length.is_endless = values::flag(input)?,
                "updated" => is_updated = values::flag(input)?,
                _ => loops = reader.counters(script, input)?,
            }
            Ok(())
        })?;
        let Some(script) = script else {
            return Ok(());
        };
        let (wait, length) = (script.wait_at(at), length.reading(input)?);
        let own_loops = wait.map_or(0, |wait| wait.loops);
        let keeps_length = wait.is_some_and(|wait| wait.keeps_length);
        let other_loops = (loops != own_loops).then_some(Lost::Loops(loops, own_loops));
        if let Some(why) =
            other_loops.or((keeps_length && length.is_none()).then_some(Lost::Length))
        {
            return lose(why, &mut Errors(&mut |why| _ = input.refuse(why)));
        }
        if at != 0 {
            self.has_run("a script under way");
        }
        input.store().scripts().0[script.slot] = at;
        self.set_clock(script.length.filter(|_| keeps_length), length, input);
        self.set_clock(script.timer, timer, input);
        self.mark(script.updated.filter(|_| is_updated), input);
        Ok(())
    }

    /// Stores the counters that the script has room for, and returns how many the save has.
    fn counters(&mut self, script: Option<&Script>, input: &mut dyn Input) -> Read<usize> {
        let room = script.map_or(0, Script::counters);
        let mut count = 0;
        values::list(input, "a list of counters", &mut |input| {
            let counter = self.counter(input)?;
            if let Some(script) = script.filter(|_| count < room) {
                input.store().scripts().1[script.first_counter + count] = counter;
            }
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn counter(&mut self, input: &mut dyn Input) -> Read<Counter> {
        let (mut value, mut left) = (0, 0);
        let records = (&format::COUNTER, &old::format::COUNTER);
        self.any_record(input, records, &mut |_, key, input| {
            if key == "left" {
                return values::number::<u64>(input, Hint::I64).map(|rounds| left = rounds);
            }
            value = values::text(
                input,
                "a whole number in quotes",
                &mut |text, errors| match text.parse::<i128>() {
                    Ok(number) => Ok(number),
                    Err(_) => refuse!(errors, "`{}` is no whole number", text.escape_debug()),
                },
            )?;
            Ok(())
        })?;
        if left > Counter::MOST_ROUNDS {
            refuse!(input, "left: {left} is out of range");
        }
        Ok(Counter::new(value, left))
    }
}

const PLACE: &str = "a place in a script";

fn place_named<'a>(
    waits: &[Wait],
    name: Atom<'a>,
    style: Style,
    errors: &mut Errors,
) -> Read<Result<u16, Lost<'a>>> {
    let others = SCRIPT_PLACES.map(|(name, _)| name);
    if let Some(nth) = name
        .position_in(&others)
        .filter(|_| (style == Style::Binary) == matches!(name, Atom::Number(_)))
    {
        return Ok(Ok(SCRIPT_PLACES[nth].1));
    }
    let index = match (name, style) {
        (Atom::Number(number), Style::Binary) => {
            wait_with_hash(waits, number - others.len() as i128)
        }
        (Atom::Text(name), Style::Old) => old::script::wait_named(waits, name, errors)?,
        (Atom::Text(name), _) => match wait_named(waits, name) {
            Some(index) => index,
            None => refuse!(errors, "`{}` is no place in a script", name.escape_debug()),
        },
        _ => return Err(name.mismatch(PLACE, errors)),
    };
    Ok(index.map(|index| index as u16 + 1))
}

fn wait_with_hash(waits: &[Wait], hash: i128) -> Result<usize, Lost<'static>> {
    // A wait that has gained its label since is found by its text.
    let fits = |wait: &Wait| [wait.hash(), wait.text].map(i128::from).contains(&hash);
    match (waits.iter().position(fits), waits.iter().rposition(fits)) {
        (Some(first), Some(last)) if first == last => Ok(first),
        _ => Err(Lost::Hash),
    }
}

/// `None` unless the name is like `'aim:9f3a1c0` or `wait 2:9f3a1c0`.
fn wait_named<'a>(waits: &[Wait], name: &'a str) -> Option<Result<usize, Lost<'a>>> {
    let (place, hash) = name.rsplit_once(BEFORE_HASH)?;
    let hash = u32::from_str_radix(hash, 16).ok()?;
    if let Some(label) = place.strip_prefix('\'') {
        return Some(
            match waits.iter().position(|wait| wait.label == Some(place)) {
                Some(index) if waits[index].setting == hash => Ok(index),
                Some(_) => Err(Lost::Setting(place)),
                None => Err(Lost::Label(label)),
            },
        );
    }
    let index = place
        .strip_prefix("wait ")?
        .parse::<usize>()
        .ok()?
        .checked_sub(1)?;
    let is_unchanged = waits.get(index).is_some_and(|wait| wait.text == hash);
    Some(is_unchanged.then_some(index).ok_or(Lost::Text(index + 1)))
}

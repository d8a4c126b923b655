//! Reading where a script stands.

use super::Reader;
use super::atom::{Errors, Hint, Read, refuse};
use super::input::Input;
use super::rows::Length;
use super::values;
use crate::engine::script::{Counter, ENDED, STOPPED};
use crate::save::format;
use crate::save::schema::Script;

impl Reader {
    /// `script` is `None` if the state has lost it.
    pub(super) fn script(&mut self, script: Option<&Script>, input: &mut dyn Input) -> Read {
        let (mut at, mut timer, mut is_updated, mut loops) = (0, None, false, 0);
        let mut length = Length::default();
        self.record(input, &format::SCRIPT, &mut |reader, key, input| {
            match key {
                "at" => {
                    at = values::text(input, "a place in a script", &mut |name, errors| {
                        place_named(script, name, errors)
                    })?;
                }
                "timer" => timer = values::maybe_time(input)?,
                "length" => length.finite = values::maybe_time(input)?,
                "endless" => length.is_endless = values::flag(input)?,
                "updated" => is_updated = values::flag(input)?,
                _ => loops = reader.counters(script, input)?,
            }
            Ok(())
        })?;
        let Some(script) = script else {
            return Ok(());
        };
        let wait = script.wait_at(at);
        let own_loops = wait.map_or(0, |wait| wait.loops);
        if loops != own_loops {
            refuse!(
                input,
                "the save counts {loops} `for` loops around the wait, but the script has {own_loops}"
            );
        }
        let length = length.reading(input)?;
        if wait.is_some_and(|wait| wait.keeps_length) {
            if length.is_none() {
                refuse!(
                    input,
                    "the wait has a computed length, but the save has none for it"
                );
            }
            self.set_clock(script.length, length, input);
        }
        if at != 0 {
            self.has_run("a script under way");
        }
        input.store().scripts().0[script.slot] = at;
        self.set_clock(script.timer, timer, input);
        self.mark(script.updated.filter(|_| is_updated), input);
        Ok(())
    }

    /// Stores the counters that the script has room for, and returns how many the save has.
    fn counters(&mut self, script: Option<&Script>, input: &mut dyn Input) -> Read<usize> {
        let waits = script.map_or(&[][..], |script| script.waits);
        let room = waits.iter().map(|wait| wait.loops).max().unwrap_or(0);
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
        self.record(input, &format::COUNTER, &mut |_, key, input| {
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

fn place_named(script: Option<&Script>, name: &str, errors: &mut Errors) -> Read<u16> {
    let waits = script.map_or(&[][..], |script| script.waits);
    let shown = name.escape_debug();
    match name {
        format::SCRIPT_START => Ok(0),
        format::SCRIPT_END => Ok(ENDED),
        format::SCRIPT_FAILED => Ok(STOPPED),
        _ if name.starts_with('\'') => match waits.iter().position(|wait| wait.label == Some(name))
        {
            Some(index) => Ok(index as u16 + 1),
            None => refuse!(
                errors,
                "the script has no wait with the label `'{}`",
                name[1..].escape_debug()
            ),
        },
        _ => match position(name) {
            Some((nth, count)) if usize::from(count) == waits.len() => Ok(nth),
            Some(_) => refuse!(
                errors,
                "the save is at {shown}, but the script now has {}; a wait with a label is found wherever it is",
                waits.len()
            ),
            None => refuse!(errors, "`{shown}` is no place in a script"),
        },
    }
}

/// The numbers in `wait 2 of 3`.
fn position(name: &str) -> Option<(u16, u16)> {
    let (nth, count) = name.strip_prefix("wait ")?.split_once(" of ")?;
    let (nth, count) = (nth.parse().ok()?, count.parse().ok()?);
    (1..=count).contains(&nth).then_some((nth, count))
}

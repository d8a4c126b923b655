//! Reading a time, and checking that it is counted as the machine counts it.

use super::atom::{Errors, Hint, Read, refuse};
use super::input::{Input, Want};
use super::{Reader, Style, values};
use crate::save::format::USUAL_TIME;
use crate::save::time::{Reading, unpack};

impl Reader {
    /// Keeps frames from being taken for seconds, or the bytes of one type for another's.
    pub(super) fn time_type(&mut self, input: &mut dyn Input) -> Read {
        self.has_time_type = true;
        let time = input.store().time_type();
        let twin = time.twin.filter(|_| input.is_human_readable());
        values::text(
            input,
            "the name of a time type",
            &mut |saved, errors| match Some(saved) == twin {
                true => Ok(()),
                false => check_type(saved, time.name, errors),
            },
        )
    }

    pub(super) fn time(&self, input: &mut dyn Input) -> Read<Reading> {
        let own = input.store().time_type();
        if self.style == Style::Binary && !self.has_time_type {
            check_type(
                USUAL_TIME,
                own.name,
                &mut Errors(&mut |why| _ = input.refuse(why)),
            )?;
        }
        let seconds = match self.style {
            Style::Binary if own.is_float => unpack(values::number(input, Hint::I64)?),
            Style::Text if own.is_float => values::text(
                input,
                "a time in quotes",
                &mut |text, errors| match text.parse() {
                    Ok(seconds) => Ok(seconds),
                    Err(_) => refuse!(errors, "`{}` is no number of seconds", text.escape_debug()),
                },
            )?,
            _ => {
                let mut time = Reading::ZERO;
                return input.read(Want::Time(&mut time)).map(|()| time);
            }
        };
        if !(0.0..=f64::MAX).contains(&seconds) {
            refuse!(input, "{INVALID}, but this is {seconds:?}");
        }
        Ok(Reading::from_seconds(seconds))
    }

    pub(super) fn maybe_time(&mut self, input: &mut dyn Input) -> Read<Option<Reading>> {
        let mut found = None;
        self.optional(input, &mut |reader, input| {
            found = Some(reader.time(input)?);
            Ok(())
        })?;
        Ok(found)
    }
}

pub const INVALID: &str = "a time must be finite and not negative";

fn check_type(saved: &str, own: &str, errors: &mut Errors) -> Read {
    if saved != own {
        let saved = saved.escape_debug();
        refuse!(
            errors,
            "the save counts time in `{saved}`, but this machine in `{own}`"
        );
    }
    Ok(())
}

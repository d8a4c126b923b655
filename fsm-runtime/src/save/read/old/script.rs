//! Finding the wait that a save means, by its label or else by its position.

use crate::save::read::atom::{Errors, Read, refuse};
use crate::save::read::script::Lost;
use crate::save::schema::Wait;

pub fn wait_named<'a>(
    waits: &[Wait],
    name: &'a str,
    errors: &mut Errors,
) -> Read<Result<usize, Lost<'a>>> {
    if let Some(label) = name.strip_prefix('\'') {
        let index = waits.iter().position(|wait| wait.label == Some(name));
        return Ok(index.ok_or(Lost::Label(label)));
    }
    match position(name) {
        Some((nth, count)) if count == waits.len() => Ok(Ok(nth - 1)),
        Some(_) => Ok(Err(Lost::Count(name, waits.len()))),
        None => refuse!(errors, "`{}` is no place in a script", name.escape_debug()),
    }
}

/// The numbers in `wait 2 of 3`.
fn position(name: &str) -> Option<(usize, usize)> {
    let (nth, count) = name.strip_prefix("wait ")?.split_once(" of ")?;
    let (nth, count) = (nth.parse().ok()?, count.parse().ok()?);
    (1..=count).contains(&nth).then_some((nth, count))
}

//! Finding a state by name.

use core::fmt;

/// The error of parsing a state id from text that names no state of the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParseStateError {
    machine: &'static str,
}

impl fmt::Display for ParseStateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` has no state of that name", self.machine)
    }
}

impl core::error::Error for ParseStateError {}

/// The one of `all` whose name is `text`.
pub fn parse_state<Id: Copy>(
    text: &str,
    machine: &'static str,
    all: &[Id],
    name: fn(Id) -> &'static str,
) -> Result<Id, ParseStateError> {
    let found = all.iter().copied().find(|id| name(*id) == text);
    found.ok_or(ParseStateError { machine })
}

//! Where in a save the reader is, for its own errors.
//!
//! A line and a column are little help, and not always there. The format's errors pass through as
//! they are, since one that was wrapped would lose its kind and its place.

use core::fmt::{self, Arguments};

use serde::de::Error;

#[derive(Clone, Copy, Default)]
pub struct Trail<'a> {
    pub outer: Option<&'a Trail<'a>>,
    /// Those of the value and of a part of it. Either may be empty.
    pub names: [&'static str; 2],
}

impl Trail<'_> {
    #[cold]
    pub fn error<E: Error>(&self, why: Arguments<'_>) -> E {
        E::custom(format_args!("{self}{why}"))
    }
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outer.map_or(Ok(()), |outer| outer.fmt(f))?;
        let mut names = self.names.iter().filter(|name| !name.is_empty());
        names.try_for_each(|name| write!(f, "{name}: "))
    }
}

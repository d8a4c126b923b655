//! What a machine holds at the end of a call.

use std::fmt::{self, Debug, Write};

use crate::format::note::{Note, Queue};
use crate::format::prefix;

/// A value's `Debug` text is cut off here, so a huge field costs no more than a small one.
const MOST_TEXT_BYTES: usize = 400;

/// Takes a machine's report of itself.
pub struct Snapshot<'a>(pub(super) &'a mut Vec<u8>);

impl Snapshot<'_> {
    /// The clock of an active state.
    #[inline(always)]
    pub fn clock(&mut self, state: u16, time: f64) {
        Note::Clock { state, time }.write(self.0);
    }

    /// The wait at which a script rests, with its timer and, if it is a timed one, its length.
    #[inline(always)]
    pub fn wait(&mut self, state: u16, wait: u16, clock: f64, length: Option<f64>) {
        let length = length.unwrap_or(f64::NAN);
        Note::Wait {
            state,
            wait,
            clock,
            length,
        }
        .write(self.0);
    }

    /// A field of an active state.
    pub fn field(&mut self, state: u16, name: &str, value: &dyn Debug) {
        with_text(value, |text| {
            Note::Field { state, name, text }.write(self.0)
        });
    }

    /// An item of the stack or of a queue. The oldest comes first.
    pub fn waiting(&mut self, queue: Queue, value: &dyn Debug) {
        with_text(value, |text| Note::Waiting { queue, text }.write(self.0));
    }
}

/// Calls `then` with the start of the value's `Debug` text.
pub(super) fn with_text(value: &dyn Debug, then: impl FnOnce(&str)) {
    let mut text = Bounded(String::with_capacity(64));
    // An error only means that the text was cut off.
    let _ = write!(text, "{value:?}");
    then(&text.0);
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = MOST_TEXT_BYTES
            .checked_sub(self.0.len())
            .ok_or(fmt::Error)?;
        if text.len() <= room {
            self.0.push_str(text);
            return Ok(());
        }
        self.0.push_str(prefix(text, room));
        self.0.push_str(" […]");
        Err(fmt::Error)
    }
}

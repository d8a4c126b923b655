#![doc = include_str!("../README.md")]

#[cfg(doctest)]
#[doc = include_str!("../../docs/inspector.md")]
mod manual {}

mod coverage;
mod description;
mod export;
mod format;
mod layout;
mod live;
mod page;
#[doc(hidden)]
pub mod probe;
mod recording;
mod runs;
mod server;
mod store;
mod story;
mod view;
mod why;

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use coverage::Coverage;
pub use live::switches::{flush, log, record, serve, shut_down, trace};
pub use recording::Recording;

/// A panic on one thread must not spread to a game's other threads.
#[inline(always)]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 128 bits that can't be guessed, in hexadecimal.
fn random_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// A user's text on one line, with nothing in it that a terminal would obey.
fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => line.extend(character.escape_default()),
            false => line.push(character),
        }
    }
    line
}

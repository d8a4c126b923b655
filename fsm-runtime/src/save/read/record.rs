//! Reading a struct of the format, by position or with its keys in any order.

use core::fmt;

use super::Reader;
use super::atom::{Atom, Errors, Read, refuse};
use super::input::{Entries, Form, Input, Want};
use super::values::within;
use crate::save::format::Record;

type ReadKey<'a> = &'a mut dyn FnMut(&mut Reader, &'static str, &mut dyn Input) -> Read;

impl Reader {
    /// Once this has succeeded, each key that is neither optional nor new has been read.
    pub(super) fn record(&mut self, input: &mut dyn Input, record: &Record, read: ReadKey) -> Read {
        let form = Form::Struct(record.name, self.keys(record));
        let mut entries = Keyed {
            reader: self,
            record,
            read,
            seen: 0,
            current: None,
            is_by_position: false,
            unknown: None,
        };
        input.read(Want::Container(form, &mut entries))?;
        entries.finish(input)
    }

    fn keys(&self, record: &Record) -> &'static [&'static str] {
        match self.version {
            Some(1) => &record.keys[..record.keys.len() - record.new_keys],
            _ => record.keys,
        }
    }
}

struct Keyed<'a> {
    reader: &'a mut Reader,
    record: &'a Record,
    read: ReadKey<'a>,
    /// A bit for each key that has been read.
    seen: u32,
    /// The key whose value comes next, unless it is unknown.
    current: Option<usize>,
    is_by_position: bool,
    /// Reported last, since a newer version further on would explain it.
    unknown: Option<Excerpt>,
}

impl Keyed<'_> {
    fn finish(self, input: &mut dyn Input) -> Read {
        let Record {
            keys,
            new_keys,
            optional,
            ..
        } = *self.record;
        if let Some(key) = self.unknown {
            refuse!(input, "unknown field `{key}`, {}", OneOf(keys));
        }
        for (position, key) in keys.iter().enumerate() {
            if self.seen & (1 << position) != 0 || optional.contains(key) && !self.is_by_position {
                continue;
            }
            if position < keys.len() - new_keys || self.reader.version > Some(1) {
                refuse!(input, "missing field `{key}`");
            }
            self.reader.lacking_new_key.get_or_insert(key);
        }
        Ok(())
    }
}

impl Entries for Keyed<'_> {
    fn expected(&self) -> &'static str {
        self.record.expected
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        let keys = self.record.keys;
        self.current = match key {
            Atom::Text(name) => keys.iter().position(|key| *key == name),
            Atom::Number(nth) => usize::try_from(nth).ok().filter(|nth| *nth < keys.len()),
            Atom::Bool(_) => return Err(key.mismatch("a key", errors)),
        };
        match self.current {
            Some(nth) if self.seen & (1 << nth) != 0 => {
                refuse!(errors, "duplicate field `{}`", keys[nth])
            }
            Some(_) => {}
            None => drop(self.unknown.get_or_insert_with(|| Excerpt::of(key))),
        }
        Ok(())
    }

    fn wants_more(&mut self) -> bool {
        let next = self.seen.count_ones() as usize;
        (self.is_by_position, self.current) = (true, Some(next));
        next < self.reader.keys(self.record).len()
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        let Some(position) = self.current else {
            return input.read(Want::Ignored);
        };
        self.seen |= 1 << position;
        let key = self.record.keys[position];
        let result = (self.read)(self.reader, key, input);
        within(key, input, result)
    }
}

/// The start of an unknown key, kept for its error.
pub struct Excerpt {
    bytes: [u8; 64],
    length: usize,
}

impl Excerpt {
    pub fn of(key: Atom<'_>) -> Self {
        use fmt::Write;
        let mut excerpt = Self {
            bytes: [0; 64],
            length: 0,
        };
        // What doesn't fit is left out.
        let _ = match key {
            Atom::Text(text) => write!(excerpt, "{}", text.escape_debug()),
            Atom::Number(number) => write!(excerpt, "{number}"),
            Atom::Bool(flag) => write!(excerpt, "{flag}"),
        };
        excerpt
    }
}

impl fmt::Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            let end = self.length + letter.len_utf8();
            letter.encode_utf8(self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?);
            self.length = end;
        }
        Ok(())
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(core::str::from_utf8(&self.bytes[..self.length]).unwrap_or_default())
    }
}

/// The keys that would have been right.
pub struct OneOf(pub &'static [&'static str]);

impl fmt::Display for OneOf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("there are no fields"),
            [only] => write!(f, "expected `{only}`"),
            [first, rest @ ..] => {
                write!(f, "expected one of `{first}`")?;
                rest.iter().try_for_each(|key| write!(f, ", `{key}`"))
            }
        }
    }
}

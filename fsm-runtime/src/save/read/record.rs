//! Reading a record: a map with its keys in any order, or in a binary save a list of variants.

use core::fmt;

use super::atom::{Atom, Errors, Read, refuse};
use super::input::{Entries, Form, Input, Want};
use super::old::format::OldRecord;
use super::{Reader, Style};
use crate::save::format::{self, Record};

pub type ReadKey<'a> = &'a mut dyn FnMut(&mut Reader, &'static str, &mut dyn Input) -> Read;

impl Reader {
    /// Reads the body of a version 3 save, whose form tells the style of all the rest.
    pub(super) fn body(&mut self, input: &mut dyn Input) -> Read {
        // Inside a tagged enum or under `flatten`, every format claims to be text.
        let describes_itself = self.has_names || input.is_human_readable();
        let form = if describes_itself {
            Form::Any
        } else {
            Form::List
        };
        self.style = Style::Text;
        self.sparse(input, form, &format::BODY, &mut Self::part)?;
        self.style = Style::Old;
        Ok(())
    }

    pub(super) fn record(&mut self, input: &mut dyn Input, record: &Record, read: ReadKey) -> Read {
        let form = if self.style == Style::Binary {
            Form::List
        } else {
            Form::Map
        };
        self.sparse(input, form, record, read)
    }

    /// Reads a record that every version has.
    pub(super) fn any_record(
        &mut self,
        input: &mut dyn Input,
        (record, old): (&Record, &OldRecord),
        read: ReadKey,
    ) -> Read {
        match self.style {
            Style::Old => self.old_record(input, old, read),
            _ => self.record(input, record, read),
        }
    }

    fn sparse(
        &mut self,
        input: &mut dyn Input,
        form: Form,
        record: &Record,
        read: ReadKey,
    ) -> Read {
        let mut entries = Sparse {
            reader: self,
            record,
            read,
            seen: 0,
            current: None,
            has_required: false,
        };
        input.read(Want::Container(form, &mut entries))?;
        match record.required {
            Some(key) if !entries.has_required => refuse!(input, "missing field `{key}`"),
            _ => Ok(()),
        }
    }
}

struct Sparse<'a> {
    reader: &'a mut Reader,
    record: &'a Record,
    read: ReadKey<'a>,
    /// A bit for each key that has been read.
    seen: u32,
    /// The key whose value comes next. In a list, it is `None` until the variant has been read.
    current: Option<&'static str>,
    has_required: bool,
}

impl Entries for Sparse<'_> {
    fn expected(&self) -> &'static str {
        self.record.expected
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        let keys = self.record.keys;
        let Some(nth) = key.position_in(keys) else {
            refuse!(
                errors,
                "unknown field `{}`, {}",
                Excerpt::of(key),
                OneOf(keys)
            );
        };
        if self.seen & (1 << nth) != 0 {
            refuse!(errors, "duplicate field `{}`", keys[nth]);
        }
        self.seen |= 1 << nth;
        self.current = Some(keys[nth]);
        self.has_required |= self.current == self.record.required;
        Ok(())
    }

    fn wants_more(&mut self) -> bool {
        self.reader.style = Style::Binary;
        true
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        let Some(key) = self.current.take() else {
            return input.read(Want::Container(Form::Variant, self));
        };
        input.locate(key);
        (self.read)(self.reader, key, input)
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

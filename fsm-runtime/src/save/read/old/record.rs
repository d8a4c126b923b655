//! Reading a struct of the format, by position or with its keys in any order.

use super::format::OldRecord;
use crate::save::read::Reader;
use crate::save::read::atom::{Atom, Errors, Read, refuse};
use crate::save::read::input::{Entries, Form, Input, Want};
use crate::save::read::record::{Excerpt, OneOf, ReadKey};

impl Reader {
    /// Once this has succeeded, each key that is neither optional nor new has been read.
    pub fn old_record(&mut self, input: &mut dyn Input, record: &OldRecord, read: ReadKey) -> Read {
        let form = Form::Struct(record.name, self.keys(record));
        let mut entries = Keyed::new(self, record, read);
        input.read(Want::Container(form, &mut entries))?;
        entries.finish(input)
    }

    fn keys(&self, record: &OldRecord) -> &'static [&'static str] {
        match self.version {
            Some(1) => &record.keys[..record.keys.len() - record.new_keys],
            _ => record.keys,
        }
    }
}

pub struct Keyed<'a> {
    pub reader: &'a mut Reader,
    record: &'a OldRecord,
    read: ReadKey<'a>,
    /// A bit for each key that has been read.
    seen: u32,
    /// The key whose value comes next, unless it is unknown.
    current: Option<usize>,
    is_by_position: bool,
    /// Reported last, since a newer version further on would explain it.
    unknown: Option<Excerpt>,
}

impl<'a> Keyed<'a> {
    pub fn new(reader: &'a mut Reader, record: &'a OldRecord, read: ReadKey<'a>) -> Self {
        Self {
            reader,
            record,
            read,
            seen: 0,
            current: None,
            is_by_position: false,
            unknown: None,
        }
    }

    /// For a struct that has turned out to be of a version with these keys.
    pub fn refuse_all_but_the_first(self, keys: &'static [&str], input: &mut dyn Input) -> Read {
        let old = self
            .record
            .keys
            .get((self.seen & !1).trailing_zeros() as usize);
        match self.unknown.or(old.map(|key| Excerpt::of(Atom::Text(key)))) {
            Some(key) => refuse!(input, "unknown field `{key}`, {}", OneOf(keys)),
            None => Ok(()),
        }
    }

    pub fn finish(self, input: &mut dyn Input) -> Read {
        let OldRecord {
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
        self.current = key.position_in(keys);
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
        input.locate(key);
        (self.read)(self.reader, key, input)
    }
}

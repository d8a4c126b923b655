//! The struct around a save, which tells its version.
//!
//! Its keys may come in any order. But versions 1 and 2 have no key in common with version 3 other
//! than `version`, so each value can be read as soon as it comes.

use super::Reader;
use super::atom::{Atom, Errors, Read, refuse};
use super::input::{Entries, Form, Input, Want};
use super::old::format::{self as old, ALL_KEYS};
use super::old::record::Keyed;
use crate::save::format::{BODY_KEY, SAVE, VERSION};

struct Envelope<'a> {
    /// Reads every key but that of the body.
    others: Keyed<'a>,
    is_body_next: bool,
    has_body: bool,
}

impl Reader {
    pub(super) fn envelope(&mut self, input: &mut dyn Input) -> Read {
        let read = &mut Self::part;
        let mut envelope = Envelope {
            others: Keyed::new(self, &old::SAVE, read),
            is_body_next: false,
            has_body: false,
        };
        input.read(Want::Container(
            Form::Struct(SAVE, &ALL_KEYS),
            &mut envelope,
        ))?;
        let Envelope {
            others, has_body, ..
        } = envelope;
        match (others.reader.version, has_body) {
            (None | Some(..VERSION), false) => others.finish(input),
            (None, true) => refuse!(input, "missing field `version`"),
            (Some(_), false) => refuse!(input, "missing field `{BODY_KEY}`"),
            (Some(old @ ..VERSION), true) => refuse!(input, "version {old} has no `{BODY_KEY}`"),
            (Some(_), true) => others.refuse_all_but_the_first(&["version", BODY_KEY], input),
        }
    }
}

impl Envelope<'_> {
    fn is_current(&self) -> bool {
        self.others.reader.version == Some(VERSION)
    }
}

impl Entries for Envelope<'_> {
    fn expected(&self) -> &'static str {
        self.others.expected()
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        self.others.reader.has_names = matches!(key, Atom::Text(_));
        self.is_body_next = match key {
            Atom::Number(1) => self.is_current(),
            _ => matches!(key, Atom::Text(BODY_KEY)),
        };
        match self.is_body_next {
            true if self.has_body => refuse!(errors, "duplicate field `{BODY_KEY}`"),
            true => Ok(()),
            false => self.others.key(key, errors),
        }
    }

    fn wants_more(&mut self) -> bool {
        self.is_body_next = self.is_current();
        match self.is_body_next {
            true => !self.has_body,
            false => self.others.wants_more(),
        }
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        if !self.is_body_next {
            return self.others.value(input);
        }
        self.has_body = true;
        self.others.reader.body(input)
    }
}

//! Reading plain values, options, lists and maps.

use super::atom::{Atom, Atoms, Errors, Hint, Read, refuse};
use super::input::{Entries, Form, Input, Want};
use crate::save::schema::Schema;

/// Makes something of a string, which it can't keep.
pub type Parse<'a, T> = &'a mut dyn FnMut(&str, &mut Errors) -> Read<T>;

pub type Each<'a> = &'a mut dyn FnMut(&mut dyn Input) -> Read;

pub fn atom<T>(
    input: &mut dyn Input,
    hint: Hint,
    expected: &'static str,
    convert: &mut dyn FnMut(Atom<'_>, &mut Errors) -> Read<T>,
) -> Read<T> {
    let mut value = None;
    let take = &mut |atom: Atom<'_>, errors: &mut Errors| {
        value = Some(convert(atom, errors)?);
        Ok(())
    };
    input.read(Want::Atom(Atoms {
        hint,
        expected,
        take,
    }))?;
    value.ok_or_else(|| input.refuse(format_args!("expected {expected}")))
}

pub fn flag(input: &mut dyn Input) -> Read<bool> {
    let expected = "a boolean";
    atom(
        input,
        Hint::Bool,
        expected,
        &mut |atom, errors| match atom {
            Atom::Bool(flag) => Ok(flag),
            other => Err(other.mismatch(expected, errors)),
        },
    )
}

pub fn number<T: TryFrom<i128>>(input: &mut dyn Input, hint: Hint) -> Read<T> {
    let expected = "a whole number";
    atom(input, hint, expected, &mut |atom, errors| match atom {
        Atom::Number(number) => match T::try_from(number) {
            Ok(number) => Ok(number),
            Err(_) => refuse!(errors, "{number} is out of range"),
        },
        other => Err(other.mismatch(expected, errors)),
    })
}

pub fn as_text<'a>(atom: Atom<'a>, expected: &str, errors: &mut Errors) -> Read<&'a str> {
    match atom {
        Atom::Text(text) => Ok(text),
        other => Err(other.mismatch(expected, errors)),
    }
}

pub fn text<T>(input: &mut dyn Input, expected: &'static str, parse: Parse<T>) -> Read<T> {
    atom(input, Hint::Text, expected, &mut |atom, errors| {
        parse(as_text(atom, expected, errors)?, errors)
    })
}

pub const STATE_NAME: &str = "the name of a state";

pub fn state_named(schema: &Schema, name: &str, errors: &mut Errors) -> Read<usize> {
    let machine = schema.machine;
    match schema.find(name) {
        Some(state) => Ok(state),
        None => refuse!(
            errors,
            "unknown state `{}` for `{machine}`",
            name.escape_debug()
        ),
    }
}

/// The values of a container that has no keys.
pub struct Values<'a>(pub &'static str, pub Each<'a>);

impl Entries for Values<'_> {
    fn expected(&self) -> &'static str {
        self.0
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        self.1(input)
    }
}

pub fn option(input: &mut dyn Input, some: Each) -> Read {
    input.read(Want::Container(
        Form::Option,
        &mut Values("an option", some),
    ))
}

pub fn list(input: &mut dyn Input, expected: &'static str, each: Each) -> Read {
    input.read(Want::Container(Form::List, &mut Values(expected, each)))
}

pub fn map<K>(
    input: &mut dyn Input,
    expected: &'static str,
    parse_key: Parse<K>,
    read_value: &mut dyn FnMut(K, &mut dyn Input) -> Read,
) -> Read {
    let mut entries = Map {
        expected,
        parse_key,
        read_value,
        key: None,
    };
    input.read(Want::Container(Form::Map, &mut entries))
}

struct Map<'a, K> {
    expected: &'static str,
    parse_key: Parse<'a, K>,
    read_value: &'a mut dyn FnMut(K, &mut dyn Input) -> Read,
    key: Option<K>,
}

impl<K> Entries for Map<'_, K> {
    fn expected(&self) -> &'static str {
        self.expected
    }

    fn key(&mut self, key: Atom<'_>, errors: &mut Errors) -> Read {
        self.key = Some((self.parse_key)(as_text(key, "a name", errors)?, errors)?);
        Ok(())
    }

    fn value(&mut self, input: &mut dyn Input) -> Read {
        match self.key.take() {
            Some(key) => (self.read_value)(key, input),
            None => refuse!(input, "expected {}", self.expected),
        }
    }
}

//! Reading flags, numbers and strings. A string may not outlive the call that it is given to.

use core::fmt::{self, Arguments};

use serde::de::{DeserializeSeed, Deserializer, Error, Unexpected, Visitor};

use super::trail::Trail;

/// Stands for an error of the format's own type, which the generic caller is holding.
pub struct Refused(pub(super) ());

pub type Read<T = ()> = Result<T, Refused>;

/// Makes an error of the format's own type.
pub struct Errors<'a>(pub(super) &'a mut dyn FnMut(Arguments<'_>));

impl Errors<'_> {
    pub fn refuse(&mut self, why: Arguments<'_>) -> Refused {
        self.0(why);
        Refused(())
    }
}

/// Returns an error with a formatted message, made by an `Input` or by `Errors`.
macro_rules! refuse {
    ($errors:expr, $($message:tt)*) => {
        return Err($errors.refuse(format_args!($($message)*)))
    };
}
pub(crate) use refuse;

#[derive(Clone, Copy)]
pub enum Atom<'a> {
    Bool(bool),
    Number(i128),
    Text(&'a str),
}

impl Atom<'_> {
    /// Which of these keys it names, or numbers.
    pub fn position_in(self, keys: &[&str]) -> Option<usize> {
        match self {
            Self::Text(name) => keys.iter().position(|key| *key == name),
            Self::Number(nth) => usize::try_from(nth).ok().filter(|nth| *nth < keys.len()),
            Self::Bool(_) => None,
        }
    }

    pub fn mismatch(self, expected: &str, errors: &mut Errors) -> Refused {
        let found = match self {
            Self::Bool(flag) => Unexpected::Bool(flag),
            Self::Text(text) => Unexpected::Str(text),
            Self::Number(number) => match u64::try_from(number) {
                Ok(number) => Unexpected::Unsigned(number),
                Err(_) => Unexpected::Signed(number as i64),
            },
        };
        errors.refuse(format_args!("invalid type: {found}, expected {expected}"))
    }
}

/// The type to ask the format for.
#[derive(Clone, Copy)]
pub enum Hint {
    Bool,
    U16,
    U32,
    I32,
    I64,
    Text,
    /// The key of a struct, which RON doesn't quote and packed CBOR gives as a number.
    Key,
}

/// Gives one atom to a function.
pub struct Atoms<'a> {
    pub hint: Hint,
    pub expected: &'static str,
    pub take: &'a mut dyn FnMut(Atom<'_>, &mut Errors) -> Read,
}

/// Reads the atom at this place in the save.
pub struct Located<'a, 't>(pub Atoms<'a>, pub &'t Trail<'t>);

impl Located<'_, '_> {
    #[inline(never)]
    fn give<E: Error>(self, atom: Atom<'_>) -> Result<(), E> {
        let mut error = None;
        // The error says as much as the result does.
        let _ = (self.0.take)(
            atom,
            &mut Errors(&mut |why| error = Some(self.1.error(why))),
        );
        error.map_or(Ok(()), Err)
    }
}

impl<'de> DeserializeSeed<'de> for Located<'_, '_> {
    type Value = ();

    #[inline(never)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0.hint {
            Hint::Bool => deserializer.deserialize_bool(self),
            Hint::U16 => deserializer.deserialize_u16(self),
            Hint::U32 => deserializer.deserialize_u32(self),
            Hint::I32 => deserializer.deserialize_i32(self),
            Hint::I64 => deserializer.deserialize_i64(self),
            Hint::Text => deserializer.deserialize_str(self),
            Hint::Key => deserializer.deserialize_identifier(self),
        }
    }
}

/// As [`Located`], for the hints of keys alone, whose deserializer is often a type of its own.
pub struct Keys<'a, 't>(pub Located<'a, 't>);

impl<'de> DeserializeSeed<'de> for Keys<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0.0.hint {
            Hint::Key => deserializer.deserialize_identifier(self.0),
            _ => deserializer.deserialize_str(self.0),
        }
    }
}

impl Visitor<'_> for Located<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.expected)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<(), E> {
        self.give(Atom::Bool(flag))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.give(Atom::Number(number.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.give(Atom::Number(number.into()))
    }

    /// Some tools write every number with a point.
    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        match number as i32 {
            whole if f64::from(whole) == number => self.give(Atom::Number(whole.into())),
            _ => Err(E::invalid_type(Unexpected::Float(number), &self)),
        }
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.give(Atom::Text(text))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<(), E> {
        match core::str::from_utf8(bytes) {
            Ok(text) => self.give(Atom::Text(text)),
            Err(_) => Err(E::invalid_type(Unexpected::Bytes(bytes), &self)),
        }
    }
}

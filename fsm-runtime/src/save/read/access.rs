//! Reading structs, maps, lists and strings into place, without allocating.

use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess};

use crate::engine::list::List;

/// Returns an error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err(serde::de::Error::custom(format_args!($($message)*)))
    };
}
pub(super) use refuse;

/// A struct of the format. Its keys may come in any order.
pub trait Record {
    const NAME: &'static str;
    const EXPECTED: &'static str;
    /// In the order that they are written.
    const KEYS: &'static [&'static str];
    /// The keys of options, which some formats leave out when they are `None`.
    const OPTIONAL: &'static [&'static str] = &[];

    /// Reads the value of one of [`Self::KEYS`].
    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error>;

    /// The state to name in errors.
    fn owner(&self) -> Option<&'static str> {
        None
    }
}

/// Fills a [`Record`]. Once that has succeeded, each key that isn't optional has been read.
pub struct Fill<'a, R>(pub &'a mut R);

impl<'de, R: Record> DeserializeSeed<'de> for Fill<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(R::NAME, R::KEYS, self)
    }
}

impl<'de, R: Record> de::Visitor<'de> for Fill<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(R::EXPECTED)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        for key in R::KEYS {
            let found = seq.next_element_seed(Entry(&mut *self.0, key))?;
            found.ok_or_else(|| Error::missing_field(key))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let owner = self.0.owner();
        let find = |name: &str| {
            let position = R::KEYS.iter().position(|key| *key == name);
            position.ok_or_else(|| A::Error::unknown_field(name, R::KEYS))
        };
        let mut seen = 0_u32;
        // Reported last, since a newer version further on would explain it.
        let mut unknown = None;
        while let Some(found) = map.next_key_seed(Key(Text("a key", find)))? {
            match found {
                Ok(position) if seen & (1 << position) != 0 => {
                    return Err(within(owner, Error::duplicate_field(R::KEYS[position])));
                }
                Ok(position) => {
                    seen |= 1 << position;
                    let key = R::KEYS[position];
                    map.next_value_seed(Entry(&mut *self.0, key))
                        .map_err(|error| within(owner, within(Some(key), error)))?;
                }
                Err(error) => {
                    unknown.get_or_insert(error);
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        let missing = (R::KEYS.iter().enumerate())
            .find(|(position, key)| seen & (1 << position) == 0 && !R::OPTIONAL.contains(key));
        let error = unknown.or_else(|| missing.map(|(_, key)| Error::missing_field(key)));
        error.map_or(Ok(()), |error| Err(within(owner, error)))
    }
}

/// Says where in the save an error is. A line and a column are little help, and not always there.
fn within<E: Error>(place: Option<&str>, error: E) -> E {
    match place {
        Some(place) => E::custom(format_args!("{place}: {error}")),
        None => error,
    }
}

struct Entry<'a, R>(&'a mut R, &'static str);

impl<'de, R: Record> DeserializeSeed<'de> for Entry<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.read(self.1, deserializer)
    }
}

/// A string, described for errors, and what to make of it. It may not outlive the call.
#[derive(Clone, Copy)]
pub struct Text<F>(pub &'static str, pub F);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> T> de::Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(self.1(text))
    }
}

/// A struct's key, which RON doesn't quote.
struct Key<F>(Text<F>);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Key<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_identifier(self.0)
    }
}

/// An option of what the seed reads.
pub struct Maybe<S>(pub S);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Maybe<S> {
    type Value = Option<S::Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> de::Visitor<'de> for Maybe<S> {
    type Value = Option<S::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an option")
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.0.deserialize(deserializer).map(Some)
    }
}

/// Fills one of the machine's queues, or its stack.
pub struct Items<'a, T, S, const N: usize> {
    pub list: &'a mut List<T, N>,
    /// Makes the seed that reads one item.
    pub seed: fn() -> S,
    /// What the items are.
    pub name: &'static str,
    /// The option that sets `N`.
    pub option: &'static str,
}

impl<'de, T, S: DeserializeSeed<'de, Value = T>, const N: usize> de::Visitor<'de>
    for Items<'_, T, S, N>
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of {}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        for slot in &mut self.list.0 {
            *slot = seq.next_element_seed((self.seed)())?;
            if slot.is_none() {
                return Ok(());
            }
        }
        let Self { name, option, .. } = self;
        seq.next_element_seed(OneTooMany::<N> { name, option })?;
        Ok(())
    }
}

/// Fails without reading, as a machine with no room may not even know the item's type.
struct OneTooMany<const N: usize> {
    name: &'static str,
    option: &'static str,
}

impl<'de, const N: usize> DeserializeSeed<'de> for OneTooMany<N> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, _: D) -> Result<(), D::Error> {
        let Self { name, option } = self;
        if N == 0 {
            refuse!("the save has {name}, but this machine has no {option} for them");
        }
        refuse!("too many {name}: the machine's `{option}` option makes room for {N}")
    }
}

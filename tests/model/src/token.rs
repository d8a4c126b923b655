//! The values that events and states carry. They are counted, so that a leak shows.

use std::cell::Cell;
use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::sabotage;

thread_local! {
    static ALIVE: Cell<usize> = const { Cell::new(0) };
}

/// How many tokens this thread has made and not yet dropped.
pub fn alive() -> usize {
    ALIVE.get()
}

/// It isn't `Copy`, so code that moves it too early doesn't compile. It can panic as it is made
/// or cloned, and if it is cargo, as it is dropped.
pub struct Token<K = ()> {
    pub value: u8,
    is_cargo: bool,
    kit: PhantomData<K>,
}

/// The parameter of the generic machines.
pub trait Kit {
    type Cargo: Carried;
}

/// It has none of the traits that the machines derive.
pub struct Bare;

impl Kit for Bare {
    type Cargo = Token;
}

pub trait Carried {
    fn new(value: u8) -> Self;
    fn value(&self) -> u8;
    fn value_mut(&mut self) -> &mut u8;
}

impl<K> Token<K> {
    pub fn new(value: u8) -> Self {
        sabotage::burn_fuse();
        ALIVE.set(ALIVE.get() + 1);
        Self {
            value,
            is_cargo: false,
            kit: PhantomData,
        }
    }
}

impl Carried for Token {
    fn new(value: u8) -> Self {
        let mut token = Self::new(value);
        token.is_cargo = true;
        token
    }

    fn value(&self) -> u8 {
        self.value
    }

    fn value_mut(&mut self) -> &mut u8 {
        &mut self.value
    }
}

/// So that the glue can fill number fields in the same way.
impl Carried for u8 {
    fn new(value: u8) -> Self {
        value
    }

    fn value(&self) -> u8 {
        *self
    }

    fn value_mut(&mut self) -> &mut u8 {
        self
    }
}

impl<K> Drop for Token<K> {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
        if self.is_cargo {
            sabotage::burn_fuse();
        }
    }
}

impl<K> Clone for Token<K> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.value);
        clone.is_cargo = self.is_cargo;
        clone
    }
}

impl<K> PartialEq for Token<K> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<K> Debug for Token<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.value)
    }
}

impl<K> Serialize for Token<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.value, self.is_cargo).serialize(serializer)
    }
}

impl<'de, K> Deserialize<'de> for Token<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (value, is_cargo) = Deserialize::deserialize(deserializer)?;
        let mut token = Self::new(value);
        token.is_cargo = is_cargo;
        Ok(token)
    }
}

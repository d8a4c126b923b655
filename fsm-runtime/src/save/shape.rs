//! What saves need from a generated machine.

use core::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::schema::Schema;
use crate::engine::deferred::Expiry;
use crate::engine::marks::Marks;
use crate::engine::stack::Frame;
use crate::engine::time::Time;

/// The types that a machine is made of, and its states' fields.
///
/// A private type beside the machine implements this, so that the events may be more private
/// than the machine. A part that it doesn't have is `()`, and a default body means no fields.
pub trait Shape: Sized {
    type Id: Copy + 'static;
    type State;
    type Parent;
    type Event: Serialize + DeserializeOwned;
    type Time: SavedTime;
    type Expiry: SavedExpiry<Self::Time>;
    type Parents: Slots<Option<Self::Parent>>;
    type Clocks: Slots<Self::Time>;
    type Marks: Slots<u8>;
    type History: Slots<Option<Self::Id>>;

    const IDS: &'static [Self::Id];
    const SCHEMA: &'static Schema;

    fn position(id: Self::Id) -> usize;

    fn id(state: &Self::State) -> Self::Id;

    /// A leaf that has no fields, or a parent with its fields at their defaults.
    fn blank(id: Self::Id) -> Data<Self>;

    fn save_leaf<S: Serializer>(_leaf: &Self::State, serializer: S) -> Result<S::Ok, S::Error> {
        NoFields {}.serialize(serializer)
    }

    fn save_parent<S: Serializer>(
        _parent: &Self::Parent,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        NoFields {}.serialize(serializer)
    }

    fn load_fields<'de, D: Deserializer<'de>>(
        id: Self::Id,
        deserializer: D,
    ) -> Result<Data<Self>, D::Error> {
        load_no_fields(id, deserializer)
    }
}

pub(super) type FrameOf<M> =
    Frame<<M as Shape>::State, <M as Shape>::Parents, <M as Shape>::Clocks, <M as Shape>::Marks>;

/// What a machine stores for one state.
pub enum Data<M: Shape> {
    Leaf(M::State),
    Parent(M::Parent),
    /// For a parent without fields.
    Nothing,
}

/// An empty struct rather than `()`, so that the state can gain fields.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Fields", expecting = "a state's fields", deny_unknown_fields)]
pub(super) struct NoFields {}

pub fn load_no_fields<'de, M: Shape, D: Deserializer<'de>>(
    id: M::Id,
    deserializer: D,
) -> Result<Data<M>, D::Error> {
    NoFields::deserialize(deserializer).map(|_| M::blank(id))
}

/// An array that a machine stores, or `()` in place of an empty one.
pub trait Slots<T> {
    fn filled_with(item: impl Fn() -> T) -> Self;
    fn slots(&self) -> &[T];
    fn slots_mut(&mut self) -> &mut [T];
}

impl<T> Slots<T> for () {
    fn filled_with(_: impl Fn() -> T) -> Self {}

    fn slots(&self) -> &[T] {
        &[]
    }

    fn slots_mut(&mut self) -> &mut [T] {
        &mut []
    }
}

impl<T, const N: usize> Slots<T> for [T; N] {
    fn filled_with(item: impl Fn() -> T) -> Self {
        core::array::from_fn(|_| item())
    }

    fn slots(&self) -> &[T] {
        self
    }

    fn slots_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<const BYTES: usize> Slots<u8> for Marks<BYTES> {
    fn filled_with(item: impl Fn() -> u8) -> Self {
        Self(Slots::filled_with(item))
    }

    fn slots(&self) -> &[u8] {
        &self.0
    }

    fn slots_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

pub trait SavedTime: Time + PartialEq + core::fmt::Debug + Serialize + DeserializeOwned {
    /// As in the `time` option.
    const NAME: &'static str;
    /// The type that counts in the same unit and looks the same as text.
    const TWIN: Option<&'static str>;
}

macro_rules! saved_time {
    ($($time:ident: $twin:expr),*) => {$(
        impl SavedTime for $time {
            const NAME: &'static str = stringify!($time);
            const TWIN: Option<&'static str> = $twin;
        }
    )*};
}
saved_time!(f32: Some("f64"), f64: Some("f32"), u32: Some("u64"), u64: Some("u32"), Duration: None);

/// What is kept with a deferred event: an [`Expiry`], or `()` in a machine without `defer(t)`.
pub trait SavedExpiry<T> {
    fn from_saved(expiry: Expiry<T>) -> Self;
    fn to_saved(&self) -> Option<Expiry<T>>;
}

impl<T> SavedExpiry<T> for () {
    fn from_saved(_: Expiry<T>) -> Self {}

    fn to_saved(&self) -> Option<Expiry<T>> {
        None
    }
}

impl<T: Copy> SavedExpiry<T> for Expiry<T> {
    fn from_saved(expiry: Self) -> Self {
        expiry
    }

    fn to_saved(&self) -> Option<Self> {
        Some(*self)
    }
}

//! What saves need from a generated machine.
//!
//! A private type beside the machine implements these traits, so that the events may be more
//! private than the machine. A default body suits a machine that has no such fields.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserializer, Serialize, Serializer};

use super::schema::Schema;
use super::storage::{Lanes, SavedDeferrals, SavedExpiry, SavedScripts, Slots};
use super::time::SavedTime;
use super::write::Fields;
use crate::engine::deferred::Kept;
use crate::engine::stack::Frame;
use crate::engine::time::Time;
use crate::engine::tree::StateId;

/// The types that a machine is made of. A part that it doesn't have is `()`.
pub trait Shape: Sized {
    type Id: StateId;
    type State;
    type Parent;
    type Event;
    type Time: SavedTime;
    type Expiry: SavedExpiry<Self::Time>;
    type Lanes: Lanes<Self>;
    type Parents: Slots<Option<Self::Parent>>;
    type Clocks: Slots<<Self::Time as Time>::Clock>;
    type Marks: Slots<u8>;
    type Scripts: SavedScripts;
    type Stack: Slots<Option<FrameOf<Self>>>;
    type History: Slots<Option<Self::Id>>;
    type Since: Slots<<Self::Time as Time>::Clock>;
    type Raised: Slots<Option<Self::Event>>;
    type Deferred: SavedDeferrals<KeptOf<Self>>;
    type Request: Slots<Option<(Self::State, i32)>>;

    const SCHEMA: &'static Schema;
    /// Whether the events are a derived enum in serde's usual form, which a binary save can name.
    const NAMES_EVENTS: bool = false;

    // Code behind one of these that is false is never compiled for the machine.
    const SUSPENDS: bool = Self::Stack::COUNT > 0;
    const REMEMBERS: bool = Self::History::COUNT > 0;
    const RAISES: bool = Self::Raised::COUNT > 0;
    const DEFERS: bool = Self::Deferred::COUNT > 0;
    const TAKES_REQUESTS: bool = Self::Request::COUNT > 0;
    const HAS_SCRIPTS: bool = Self::Scripts::COUNT > 0;
    const HAS_CLOCKS: bool = Self::Clocks::COUNT > 0 || Self::Since::COUNT > 0;

    fn id(state: &Self::State) -> Self::Id;
}

pub(super) type LeavesOf<M> = <<M as Shape>::Lanes as Lanes<M>>::Leaves;

pub(super) type FrameOf<M> = Frame<
    LeavesOf<M>,
    <M as Shape>::Parents,
    <M as Shape>::Clocks,
    <M as Shape>::Marks,
    <M as Shape>::Scripts,
>;

pub(super) type KeptOf<M> =
    Kept<<M as Shape>::Event, <M as Shape>::Expiry, <<M as Shape>::Lanes as Lanes<M>>::Region>;

/// What a machine stores for one state.
#[derive(Clone, Copy)]
pub enum Data<State, Parent> {
    Leaf(State),
    Parent(Parent),
    /// For a state without fields that is kept in neither way.
    Nothing,
}

pub type DataRef<'a, M> = Data<&'a <M as Shape>::State, &'a <M as Shape>::Parent>;

pub type Written<S> = Result<<S as Serializer>::Ok, <S as Serializer>::Error>;

/// The fields of a state are told apart by their cells: see [`Load::Draft`].
pub trait Save: Shape<Event: Serialize> {
    fn save_field<S: Serializer>(
        _cell: usize,
        _data: DataRef<'_, Self>,
        serializer: S,
    ) -> Written<S> {
        serializer.serialize_unit()
    }

    /// Whether `skip_serializing_if` holds for the field, and loading would bring it back.
    fn skips(_cell: usize, _data: DataRef<'_, Self>) -> bool {
        false
    }

    /// Only a state with `flatten` needs more than this.
    fn save_fields<S: Serializer>(
        _state: usize,
        fields: &Fields<'_, Self>,
        serializer: S,
    ) -> Written<S> {
        fields.serialize(serializer)
    }
}

pub trait Load: Shape<Event: DeserializeOwned> {
    /// A tuple of options, the *cells*, for the fields of the state that is being read. States
    /// share cells of one type, so the code for a format grows with the types and not the states.
    type Draft: Sized;

    const EMPTY: Self::Draft;

    fn is_filled(_cell: usize, _draft: &Self::Draft) -> bool {
        false
    }

    fn load_field<'de, D: Deserializer<'de>>(
        _cell: usize,
        _draft: &mut Self::Draft,
        _deserializer: D,
    ) -> Result<(), D::Error> {
        Ok(())
    }

    /// Gives a field that was skipped the value that it had: see [`blank`](super::blank).
    fn load_blank(_cell: usize, _draft: &mut Self::Draft) {}

    /// Reads all the fields of a state that has `flatten`, which only serde's derive can do.
    fn load_flattened<'de, D: Deserializer<'de>>(
        _state: usize,
        _draft: &mut Self::Draft,
        _deserializer: D,
    ) -> Result<(), D::Error> {
        Err(Error::custom("the state has no flattened field"))
    }

    /// Empties the draft into the state. It is `None` if a field has neither a value nor a default.
    fn build(id: Self::Id, draft: &mut Self::Draft) -> Option<Data<Self::State, Self::Parent>>;
}

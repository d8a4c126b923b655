//! A machine to a save.

use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::VERSION;
use super::schema::MarkedRow;
use super::shape::{FrameOf, NoFields, SavedExpiry, SavedTime, Shape, Slots};
use crate::engine::deferred::{Deferred, Kept};
use crate::engine::list::List;
use crate::engine::marks::{self, Marks};
use crate::engine::request::Request;
use crate::engine::stack::Stack;

/// A machine, borrowed for saving. There is a method for each field that it may have.
pub struct Save<'a, M: Shape> {
    started: bool,
    active: Path<'a, M>,
    suspended: &'a [Option<FrameOf<M>>],
    history: &'a [Option<M::Id>],
    raised: &'a [Option<M::Event>],
    deferred: &'a [Option<Kept<M::Event, M::Expiry>>],
    request: Option<&'a (M::State, i32)>,
}

impl<'a, M: Shape> Save<'a, M> {
    pub fn new(leaf: &'a M::State) -> Self {
        Self {
            // So that `enter` hooks which the machine gains later don't run in mid-visit.
            started: true,
            active: Path {
                leaf,
                parents: &[],
                clocks: &[],
                marks: &[],
            },
            suspended: &[],
            history: &[],
            raised: &[],
            deferred: &[],
            request: None,
        }
    }

    pub fn parents(mut self, parents: &'a [Option<M::Parent>]) -> Self {
        self.active.parents = parents;
        self
    }

    pub fn clocks(mut self, clocks: &'a [M::Time]) -> Self {
        self.active.clocks = clocks;
        self
    }

    pub fn marks<const BYTES: usize>(mut self, marks: &'a Marks<BYTES>) -> Self {
        self.active.marks = &marks.0;
        self
    }

    pub fn started(mut self, started: &bool) -> Self {
        self.started = *started;
        self
    }

    pub fn stack<const N: usize>(mut self, stack: &'a Stack<FrameOf<M>, N>) -> Self {
        self.suspended = &stack.0.0;
        self
    }

    pub fn history(mut self, history: &'a [Option<M::Id>]) -> Self {
        self.history = history;
        self
    }

    pub fn raised<const N: usize>(mut self, raised: &'a List<M::Event, N>) -> Self {
        self.raised = &raised.0;
        self
    }

    pub fn deferred<const N: usize>(mut self, kept: &'a Deferred<M::Event, M::Expiry, N>) -> Self {
        self.deferred = &kept.0.0;
        self
    }

    pub fn request(mut self, request: &'a Request<M::State>) -> Self {
        self.request = request.0.as_ref();
        self
    }

    pub fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        let suspended = self.suspended.iter().flatten().map(|frame| Path::<M> {
            leaf: &frame.state,
            parents: frame.parents.slots(),
            clocks: frame.clocks.slots(),
            marks: frame.marks.slots(),
        });
        let remembered = M::SCHEMA.history.iter().zip(self.history);
        let history = remembered.filter_map(|(parent, leaf)| {
            let leaf = M::position((*leaf)?);
            Some((M::SCHEMA.name(*parent), M::SCHEMA.name(leaf)))
        });
        let deferred = self.deferred.iter().flatten().map(|kept| {
            let expiry = kept.expiry.to_saved();
            SavedDeferred {
                event: &kept.event,
                age: expiry.map(|expiry| expiry.age),
                limit: expiry.and_then(|expiry| expiry.limit),
                depth: kept.depth,
                released: kept.released,
            }
        });
        let request = self.request.map(|(leaf, priority)| SavedRequest {
            state: Map(core::iter::once_with(|| {
                let name = M::SCHEMA.name(M::position(M::id(leaf)));
                (name, Fields::<M>::Leaf(leaf))
            })),
            priority: *priority,
        });
        let has_times =
            !self.active.clocks.is_empty() || deferred.clone().any(|kept| kept.age.is_some());

        let mut save = serializer.serialize_struct("Save", 9)?;
        save.serialize_field("version", &VERSION)?;
        save.serialize_field("time", &has_times.then_some(M::Time::NAME))?;
        save.serialize_field("started", &self.started)?;
        save.serialize_field("active", &self.active)?;
        save.serialize_field("suspended", &Seq(suspended))?;
        save.serialize_field("history", &Map(history))?;
        save.serialize_field("raised", &Seq(self.raised.iter().flatten()))?;
        save.serialize_field("deferred", &Seq(deferred))?;
        save.serialize_field("request", &request)?;
        save.end()
    }
}

/// A leaf and its parents, active or suspended.
struct Path<'a, M: Shape> {
    leaf: &'a M::State,
    parents: &'a [Option<M::Parent>],
    clocks: &'a [M::Time],
    marks: &'a [u8],
}

impl<M: Shape> Path<'_, M> {
    fn visit(&self, state: usize) -> impl Serialize {
        let slots = M::SCHEMA.slots(state);
        let is_set = |bit: Option<usize>| bit.is_some_and(|bit| marks::get(self.marks, bit));
        let keys = |mark: fn(&MarkedRow) -> Option<usize>| {
            let rows = M::SCHEMA.rows_of(state);
            Seq(rows.filter(move |row| is_set(mark(row))).map(|row| row.key))
        };
        SavedVisit {
            fields: match slots.data.and_then(|slot| self.parents[slot].as_ref()) {
                Some(parent) => Fields::<M>::Parent(parent),
                None if M::SCHEMA.is_leaf(state) => Fields::Leaf(self.leaf),
                None => Fields::Empty,
            },
            clock: slots.clock.map(|slot| self.clocks[slot]),
            finished: is_set(slots.finished),
            fired: keys(|row| row.fired),
            held: keys(|row| row.held),
        }
    }
}

impl<M: Shape> Serialize for Path<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = M::SCHEMA.path(M::position(M::id(self.leaf)));
        let states = path.into_iter().flatten();
        Map(states.map(|state| (M::SCHEMA.name(state), self.visit(state)))).serialize(serializer)
    }
}

enum Fields<'a, M: Shape> {
    Leaf(&'a M::State),
    Parent(&'a M::Parent),
    Empty,
}

impl<M: Shape> Serialize for Fields<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Leaf(leaf) => M::save_leaf(leaf, serializer),
            Self::Parent(parent) => M::save_parent(parent, serializer),
            Self::Empty => NoFields {}.serialize(serializer),
        }
    }
}

#[derive(Serialize)]
#[serde(rename = "Visit")]
struct SavedVisit<F, T, Keys> {
    fields: F,
    clock: Option<T>,
    finished: bool,
    fired: Keys,
    held: Keys,
}

#[derive(Serialize)]
#[serde(rename = "Deferred")]
struct SavedDeferred<E, T> {
    event: E,
    age: Option<T>,
    limit: Option<T>,
    depth: u16,
    released: bool,
}

#[derive(Serialize)]
#[serde(rename = "Request")]
struct SavedRequest<State> {
    state: State,
    priority: i32,
}

/// Unlike `collect_seq`, this counts the items first, which binary formats need.
struct Seq<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Seq<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut seq = serializer.serialize_seq(Some(self.0.clone().count()))?;
        for item in self.0.clone() {
            seq.serialize_element(&item)?;
        }
        seq.end()
    }
}

/// As [`Seq`], for values under the names of states.
struct Map<I>(I);

impl<I: Iterator<Item = (&'static str, V)> + Clone, V: Serialize> Serialize for Map<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.clone().count()))?;
        for (name, value) in self.0.clone() {
            map.serialize_entry(name, &value)?;
        }
        map.end()
    }
}

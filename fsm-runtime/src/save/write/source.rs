//! A machine that is being saved, and what the writer may ask of it.

use crate::engine::clock::Clock;
use crate::engine::script::Counter;
use crate::engine::stack::Frame;
use crate::engine::time::Time;
use crate::engine::tree::StateId;
use crate::save::shape::{Data, LeavesOf, Save, Shape};
use crate::save::storage::{Deferral, Lanes, SavedDeferrals, SavedExpiry, SavedScripts, Slots};
use crate::save::time::{Reading, SavedTime, TimeType};

/// Each part that a machine may have. One that it lacks is `&()`.
pub struct Borrowed<'a, M: Shape> {
    pub active: BorrowedFrame<'a, M>,
    /// True if the machine doesn't keep it, so that `enter` hooks gained later don't run in mid-visit.
    pub started: &'a bool,
    pub stack: &'a M::Stack,
    pub history: &'a M::History,
    pub since: &'a M::Since,
    pub raised: &'a M::Raised,
    pub deferred: &'a M::Deferred,
    pub request: &'a M::Request,
}

type BorrowedFrame<'a, M> = Frame<
    &'a LeavesOf<M>,
    &'a <M as Shape>::Parents,
    &'a <M as Shape>::Clocks,
    &'a <M as Shape>::Marks,
    &'a <M as Shape>::Scripts,
>;

/// The depth of a suspended path, or `None` for the active one.
pub type Path = Option<usize>;

/// A state that has fields to save.
#[derive(Clone, Copy)]
pub struct Owner {
    pub place: Place,
    pub state: usize,
}

#[derive(Clone, Copy)]
pub enum Place {
    Path(Path),
    Request,
}

pub trait Source {
    fn time_type(&self) -> TimeType;
    /// Whether it has any clock.
    fn keeps_time(&self) -> bool;
    /// Whether it has history, or an `fsm.since`.
    fn looks_back(&self) -> bool;
    fn names_events(&self) -> bool;
    fn started(&self) -> bool;
    fn is_suspended(&self, depth: usize) -> bool;
    fn leaf(&self, path: Path, lane: usize) -> usize;
    fn clock(&self, path: Path, slot: usize) -> Reading;
    fn marks(&self, path: Path) -> &[u8];
    fn scripts(&self, path: Path) -> (&[u16], &[Counter]);
    /// Whether `skip_serializing_if` leaves the field out.
    fn skips(&self, owner: Owner, cell: usize) -> bool;
    fn remembered(&self, slot: usize) -> Option<usize>;
    /// `None` for a state that has never been left.
    fn since(&self, slot: usize) -> Option<Reading>;
    fn is_raised(&self, nth: usize) -> bool;
    fn deferral(&self, nth: usize) -> Option<Deferral>;
    fn request(&self) -> Option<(Owner, i32)>;
}

impl<'a, M: Shape> Borrowed<'a, M> {
    fn frame(&self, path: Path) -> BorrowedFrame<'a, M> {
        let suspended = match path {
            Some(depth) if M::SUSPENDS => self.stack.slots()[depth].as_ref(),
            _ => None,
        };
        match suspended {
            Some(frame) => Frame {
                state: &frame.state,
                parents: &frame.parents,
                clocks: &frame.clocks,
                marks: &frame.marks,
                scripts: &frame.scripts,
            },
            None => self.active,
        }
    }

    fn requested(&self) -> Option<&'a (M::State, i32)> {
        if M::TAKES_REQUESTS {
            self.request.slots()[0].as_ref()
        } else {
            None
        }
    }

    #[inline(never)]
    pub(super) fn data(&self, owner: Owner) -> Data<&'a M::State, &'a M::Parent> {
        let state = &M::SCHEMA.states[owner.state];
        let data = match owner.place {
            Place::Request => self.requested().map(|(leaf, _)| Data::Leaf(leaf)),
            Place::Path(path) if state.is_leaf() => {
                M::Lanes::data(self.frame(path).state, state).map(Data::Leaf)
            }
            Place::Path(path) => {
                let parents = self.frame(path).parents.slots();
                (state.data.and_then(|slot| parents[slot].as_ref())).map(Data::Parent)
            }
        };
        data.unwrap_or(Data::Nothing)
    }
}

impl<M: Save> Source for Borrowed<'_, M> {
    fn time_type(&self) -> TimeType {
        M::Time::TYPE
    }

    fn keeps_time(&self) -> bool {
        M::HAS_CLOCKS
    }

    fn looks_back(&self) -> bool {
        M::REMEMBERS || M::Since::COUNT > 0
    }

    fn names_events(&self) -> bool {
        M::NAMES_EVENTS
    }

    fn started(&self) -> bool {
        *self.started
    }

    fn is_suspended(&self, depth: usize) -> bool {
        M::SUSPENDS && matches!(self.stack.slots().get(depth), Some(Some(_)))
    }

    fn leaf(&self, path: Path, lane: usize) -> usize {
        M::Lanes::leaf(self.frame(path).state, lane).index()
    }

    fn clock(&self, path: Path, slot: usize) -> Reading {
        M::Time::to_reading(self.frame(path).clocks.slots()[slot])
    }

    fn marks(&self, path: Path) -> &[u8] {
        self.frame(path).marks.slots()
    }

    fn scripts(&self, path: Path) -> (&[u16], &[Counter]) {
        self.frame(path).scripts.slots()
    }

    fn skips(&self, owner: Owner, cell: usize) -> bool {
        M::skips(cell, self.data(owner))
    }

    fn remembered(&self, slot: usize) -> Option<usize> {
        self.history.slots()[slot].map(StateId::index)
    }

    fn since(&self, slot: usize) -> Option<Reading> {
        let time = self.since.slots()[slot];
        (time != Clock::MAX).then(|| M::Time::to_reading(time))
    }

    fn is_raised(&self, nth: usize) -> bool {
        M::RAISES && matches!(self.raised.slots().get(nth), Some(Some(_)))
    }

    fn deferral(&self, nth: usize) -> Option<Deferral> {
        if !M::DEFERS {
            return None;
        }
        let (kept, released) = self.deferred.get(nth)?;
        let expiry = kept.expiry.to_saved();
        Some(Deferral {
            age: expiry.map(|expiry| M::Time::to_reading(expiry.age)),
            limit: expiry.and_then(|expiry| Some(M::Time::to_reading(expiry.limit()?.widen()))),
            depth: kept.depth,
            released,
            retry: kept.is_retried,
            copy: kept.is_copy,
            region: M::Lanes::region(&kept.region),
        })
    }

    fn request(&self) -> Option<(Owner, i32)> {
        let (leaf, priority) = self.requested()?;
        let (place, state) = (Place::Request, M::id(leaf).index());
        Some((Owner { place, state }, *priority))
    }
}

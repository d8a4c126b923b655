//! A machine that is being loaded, and what the reader may do to it.

use super::absent::Absent;
use crate::engine::clock::Clock;
use crate::engine::deferred::Kept;
use crate::engine::expiry::Expiry;
use crate::engine::script::Counter;
use crate::engine::stack::Frame;
use crate::engine::time::Time;
use crate::engine::tree::StateId;
use crate::save::shape::{Data, FrameOf, LeavesOf, Load, Shape};
use crate::save::storage::{Deferral, Lanes, SavedDeferrals, SavedExpiry, SavedScripts, Slots};
use crate::save::time::{Reading, SavedTime, TimeType};

/// The depth of a suspended path, or `None` for the active one.
pub type Depth = Option<usize>;

#[derive(Clone, Copy)]
pub enum Queue {
    Stack,
    Raised,
    Deferred,
}

/// Clocks, marks, scripts and states go to the path that is being read.
pub trait Store {
    fn time_type(&self) -> TimeType;
    fn room(&self, queue: Queue) -> usize;
    fn takes_requests(&self) -> bool;

    fn is_filled(&self, cell: usize) -> bool;
    /// Returns whether the field's type has a `None`.
    fn fill_with_none(&mut self, cell: usize, absent: Absent) -> bool;
    /// Returns whether the field can be skipped, and its type has a value that stands for that.
    fn fill_with_blank(&mut self, cell: usize) -> bool;
    /// Takes the state's fields from the draft.
    fn activate(&mut self, state: usize);
    fn deactivate(&mut self, state: usize);
    fn set_clock(&mut self, slot: usize, time: Reading);
    fn marks(&mut self) -> &mut [u8];
    fn scripts(&mut self) -> (&mut [u16], &mut [Counter]);
    fn finish_path(&mut self, depth: Depth);

    fn set_started(&mut self, started: bool);
    fn remember(&mut self, slot: usize, leaf: usize);
    fn set_since(&mut self, slot: usize, time: Reading);
    /// Takes the event that was read last.
    fn raise(&mut self, nth: usize);
    fn defer(&mut self, nth: usize, kept: Deferral);
    /// Has the deferred events of the active path offered again, as after a transition.
    fn release_deferred(&mut self);
    /// Takes the leaf's fields from the draft.
    fn request(&mut self, leaf: usize, priority: i32);
}

/// Each part that a machine may have.
pub struct Loaded<M: Shape> {
    pub active: FrameOf<M>,
    pub rest: OutsideFrame<M>,
}

pub struct OutsideFrame<M: Shape> {
    pub started: bool,
    pub stack: M::Stack,
    pub history: M::History,
    pub since: M::Since,
    pub raised: M::Raised,
    pub deferred: M::Deferred,
    pub request: M::Request,
}

pub struct Loading<M: Load> {
    pub draft: M::Draft,
    pub event: Option<M::Event>,
    path: Unfinished<M>,
    active: Option<FrameOf<M>>,
    rest: OutsideFrame<M>,
}

type Unfinished<M> = Frame<
    Option<LeavesOf<M>>,
    <M as Shape>::Parents,
    <M as Shape>::Clocks,
    <M as Shape>::Marks,
    <M as Shape>::Scripts,
>;

impl<M: Load> Loading<M> {
    pub fn new() -> Self {
        Self {
            draft: M::EMPTY,
            event: None,
            path: Self::empty_path(),
            active: None,
            rest: OutsideFrame {
                started: true,
                stack: Slots::filled_with(|| None),
                history: Slots::filled_with(|| None),
                since: Slots::filled_with(|| Clock::MAX),
                raised: Slots::filled_with(|| None),
                deferred: SavedDeferrals::NONE,
                request: Slots::filled_with(|| None),
            },
        }
    }

    pub fn finish(self) -> Option<Loaded<M>> {
        Some(Loaded {
            active: self.active?,
            rest: self.rest,
        })
    }

    fn empty_path() -> Unfinished<M> {
        Frame {
            state: None,
            parents: Slots::filled_with(|| None),
            clocks: Slots::filled_with(|| Clock::ZERO),
            marks: Slots::filled_with(|| 0),
            scripts: SavedScripts::NOT_BEGUN,
        }
    }

    #[inline(never)]
    fn build(&mut self, state: usize) -> Data<M::State, M::Parent> {
        M::build(M::Id::IDS[state], &mut self.draft).expect("the reader has filled the gaps")
    }
}

impl<M: Load> Store for Loading<M> {
    fn time_type(&self) -> TimeType {
        M::Time::TYPE
    }

    fn room(&self, queue: Queue) -> usize {
        match queue {
            Queue::Stack => M::Stack::COUNT,
            Queue::Raised => M::Raised::COUNT,
            Queue::Deferred => M::Deferred::COUNT,
        }
    }

    fn takes_requests(&self) -> bool {
        M::TAKES_REQUESTS
    }

    fn is_filled(&self, cell: usize) -> bool {
        M::is_filled(cell, &self.draft)
    }

    fn fill_with_none(&mut self, cell: usize, absent: Absent) -> bool {
        M::load_field(cell, &mut self.draft, absent).is_ok()
    }

    fn fill_with_blank(&mut self, cell: usize) -> bool {
        M::load_blank(cell, &mut self.draft);
        self.is_filled(cell)
    }

    fn deactivate(&mut self, id: usize) {
        let state = &M::SCHEMA.states[id];
        if state.is_leaf() {
            M::Lanes::remove(&mut self.path.state, state);
        } else if let Some(slot) = state.data {
            self.path.parents.slots_mut()[slot] = None;
        }
    }

    fn activate(&mut self, id: usize) {
        let state = &M::SCHEMA.states[id];
        match (self.build(id), state.data) {
            (Data::Leaf(leaf), _) => M::Lanes::put(&mut self.path.state, state, leaf),
            (Data::Parent(parent), Some(slot)) => {
                self.path.parents.slots_mut()[slot] = Some(parent)
            }
            (Data::Parent(_) | Data::Nothing, _) => {}
        }
    }

    fn set_clock(&mut self, slot: usize, time: Reading) {
        self.path.clocks.slots_mut()[slot] = M::Time::to_clock(time);
    }

    fn marks(&mut self) -> &mut [u8] {
        self.path.marks.slots_mut()
    }

    fn scripts(&mut self) -> (&mut [u16], &mut [Counter]) {
        self.path.scripts.slots_mut()
    }

    fn finish_path(&mut self, depth: Depth) {
        let path = core::mem::replace(&mut self.path, Self::empty_path());
        let place = match depth {
            Some(depth) if M::SUSPENDS => &mut self.rest.stack.slots_mut()[depth],
            _ => &mut self.active,
        };
        *place = path.state.map(|state| Frame {
            state,
            parents: path.parents,
            clocks: path.clocks,
            marks: path.marks,
            scripts: path.scripts,
        });
    }

    fn set_started(&mut self, started: bool) {
        self.rest.started = started;
    }

    fn remember(&mut self, slot: usize, leaf: usize) {
        self.rest.history.slots_mut()[slot] = Some(M::Id::IDS[leaf]);
    }

    fn set_since(&mut self, slot: usize, time: Reading) {
        self.rest.since.slots_mut()[slot] = M::Time::to_clock(time);
    }

    fn raise(&mut self, nth: usize) {
        if M::RAISES {
            self.rest.raised.slots_mut()[nth] = self.event.take();
        }
    }

    fn defer(&mut self, nth: usize, kept: Deferral) {
        let (true, Some(event)) = (M::DEFERS, self.event.take()) else {
            return;
        };
        let stored = Kept {
            event,
            expiry: SavedExpiry::from_saved(Expiry::new(
                M::Time::to_clock(kept.age.unwrap_or(Reading::ZERO)),
                kept.limit
                    .map(|limit| M::Time::read(M::Time::to_clock(limit))),
            )),
            region: M::Lanes::to_region(kept.region),
            depth: kept.depth,
            is_retried: kept.retry && kept.released,
            is_copy: kept.copy,
        };
        self.rest.deferred.set(nth, stored, kept.released);
    }

    fn release_deferred(&mut self) {
        let depth = self.rest.stack.slots().iter().flatten().count();
        for nth in 0..M::Deferred::COUNT {
            let kept = self.rest.deferred.get(nth);
            if kept.is_some_and(|(kept, _)| usize::from(kept.depth) == depth) {
                self.rest.deferred.release(nth);
            }
        }
    }

    fn request(&mut self, leaf: usize, priority: i32) {
        if !M::TAKES_REQUESTS {
            return;
        }
        if let Data::Leaf(leaf) = self.build(leaf) {
            self.rest.request.slots_mut()[0] = Some((leaf, priority));
        }
    }
}

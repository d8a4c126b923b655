//! What rows return, and what a transition has to tell the loop.

use core::fmt;

use super::tree::StateId;
use crate::Outcome;

/// Where a row leads: the state enum of a flat machine, or an enum of the machine's targets.
pub trait Next {
    type Id: StateId;

    /// The state at this place among those that it names.
    fn named(&self, place: usize) -> Option<Self::Id>;

    /// Whether another row for the same event was refused.
    #[inline(always)]
    fn has_refusal(&self) -> bool {
        false
    }

    #[inline]
    fn all_named(&self) -> impl Iterator<Item = Self::Id> {
        (0..).map_while(|place| self.named(place))
    }
}

#[inline]
pub fn names<N: Next>(next: &N, id: N::Id) -> bool {
    next.all_named().any(|named| named == id)
}

/// `id`, unless `next` names it and so brings its fields.
#[inline]
pub fn unnamed<N: Next>(id: Option<N::Id>, next: &N) -> Option<N::Id> {
    id.filter(|id| !names(next, *id))
}

/// The targets of the rows that took one event, each in the lane of the first state that it names.
#[derive(Clone, Copy, PartialEq)]
pub struct Targets<T, const LANES: usize> {
    pub by_lane: [Option<T>; LANES],
    pub(crate) has_refusal: bool,
    /// The compiler packs a struct of up to two words into integers, and then loses sight of which lanes are empty.
    unpacked: [u64; 2],
}

impl<T, const LANES: usize> Targets<T, LANES> {
    pub const NONE: Self = Self {
        by_lane: [const { None }; LANES],
        has_refusal: false,
        unpacked: [0; 2],
    };

    #[inline(always)]
    pub fn one(lane: usize, target: T) -> Self {
        let mut targets = Self::NONE;
        targets.by_lane[lane] = Some(target);
        targets
    }

    #[inline(always)]
    pub fn has(&self, is_wanted: impl Fn(&T) -> bool) -> bool {
        self.by_lane.iter().flatten().any(is_wanted)
    }

    #[inline(always)]
    pub fn are_several(&self) -> bool {
        self.by_lane.iter().flatten().count() > 1
    }
}

impl<T: fmt::Debug, const LANES: usize> fmt::Debug for Targets<T, LANES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.by_lane.iter().flatten())
            .finish()
    }
}

impl<T: Next, const LANES: usize> Next for Targets<T, LANES> {
    type Id = T::Id;

    #[inline]
    fn named(&self, place: usize) -> Option<T::Id> {
        let targets = self.by_lane.iter().flatten();
        targets.flat_map(Next::all_named).nth(place)
    }

    #[inline(always)]
    fn has_refusal(&self) -> bool {
        self.has_refusal
    }
}

/// What came of taking a target.
#[derive(Clone, Copy)]
pub struct Moved<Id> {
    /// One for each part of the tree that moved on its own.
    pub transitions: u32,
    /// The first leaf that the last of them entered.
    pub to: Id,
}

impl<Id> Moved<Id> {
    #[inline(always)]
    pub fn to(to: Id) -> Self {
        Self { transitions: 1, to }
    }

    #[inline(always)]
    pub fn not_yet(to: Id) -> Self {
        Self { transitions: 0, to }
    }

    #[inline(always)]
    pub fn add(&mut self, to: Id) {
        self.transitions += 1;
        self.to = to;
    }
}

/// As `mem::replace`, which Clippy objects to where the data happens to be an `Option`.
#[inline(always)]
pub fn replace<T>(place: &mut T, new: T) -> T {
    core::mem::replace(place, new)
}

/// As `drop`, which warns where the data happens to be `Copy`.
#[inline(always)]
pub fn discard<T>(_: T) {}

/// The outcome of a row that names a `push` or a `pop`.
#[inline(always)]
pub fn goto_if<N, E>(next: N, is_allowed: bool) -> Outcome<N, E> {
    if is_allowed {
        Outcome::Goto(next)
    } else {
        Outcome::Refused
    }
}

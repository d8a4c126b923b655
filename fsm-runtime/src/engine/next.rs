//! What rows return, and what a transition has to tell the loop.

use super::tree::StateId;
use crate::Outcome;

/// Where a row leads: the state enum of a flat machine, or an enum of the machine's targets.
pub trait Target {
    type Id: StateId;

    /// The state at this place among those that it names.
    fn named(&self, place: usize) -> Option<Self::Id>;
}

/// Where an event or a poll leads: a target, or with regions [any number](super::targets::Targets).
pub trait Next {
    type Id: StateId;
    type Target;

    fn of(target: Self::Target) -> Self;

    /// For what a poll has found, which is always one.
    fn into_target(self) -> Self::Target;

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

impl<T: Target> Next for T {
    type Id = T::Id;
    type Target = T;

    #[inline(always)]
    fn of(target: T) -> T {
        target
    }

    #[inline(always)]
    fn into_target(self) -> T {
        self
    }

    #[inline]
    fn named(&self, place: usize) -> Option<T::Id> {
        Target::named(self, place)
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

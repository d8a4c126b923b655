//! What the rows of several regions make of one event.

use super::targets::Targets;
use super::tree::{StateId, holds};
use crate::Outcome;

/// One bit for each lane.
pub type Lanes = u64;

/// The rows that have taken the event so far.
pub struct Turn<T, const LANES: usize> {
    by_lane: [Option<T>; LANES],
    targets: u32,
    has_refusal: bool,
    taken: Lanes,
    exited: Lanes,
    is_handled: bool,
}

impl<T, const LANES: usize> Turn<T, LANES> {
    pub const NEW: Self = Self {
        by_lane: [const { None }; LANES],
        targets: 0,
        has_refusal: false,
        taken: 0,
        exited: 0,
        is_handled: false,
    };

    /// Whether no row has taken the leaves of these lanes.
    #[inline(always)]
    pub fn is_free(&self, lanes: Lanes) -> bool {
        self.taken & lanes == 0
    }

    #[inline(always)]
    pub fn take(&mut self, lanes: Lanes) {
        self.taken |= lanes;
        self.is_handled = true;
    }

    /// Whether a row whose targets would exit these lanes loses to an earlier one.
    #[inline(always)]
    pub fn loses(&self, exits: Lanes) -> bool {
        self.exited & exits != 0
    }

    #[inline(always)]
    pub fn go(&mut self, lane: usize, target: T, exits: Lanes) {
        self.by_lane[lane] = Some(target);
        self.targets += 1;
        self.exited |= exits;
    }

    /// For a `push` or a `pop`.
    #[inline(always)]
    pub fn go_if(&mut self, lane: usize, target: T, exits: Lanes, is_allowed: bool) {
        if is_allowed {
            self.go(lane, target, exits);
        } else {
            self.has_refusal = true;
        }
    }

    /// Takes the lanes for a `defer` row.
    #[inline(always)]
    pub fn defer(&mut self, lanes: Lanes) {
        self.taken |= lanes;
    }

    /// Whether nothing has taken the event, or tried to defer it.
    #[inline(always)]
    pub fn is_untaken(&self) -> bool {
        self.taken == 0 && !self.is_handled
    }

    #[inline(always)]
    fn into_targets(mut self) -> Targets<T, LANES> {
        let mut lane = 0;
        while lane < LANES && self.targets == 1 && !self.has_refusal {
            if let Some(only) = self.by_lane[lane].take() {
                return Targets::One(only);
            }
            lane += 1;
        }
        Targets::Several {
            by_lane: self.by_lane,
            has_refusal: self.has_refusal,
        }
    }

    /// The outcome of all the rows, given whether the event was deferred or left unhandled.
    #[inline(always)]
    pub fn end<E>(self, rest: Outcome<(), E>) -> Outcome<Targets<T, LANES>, E> {
        match rest {
            _ if self.targets > 0 => Outcome::Goto(self.into_targets()),
            _ if self.has_refusal => Outcome::Refused,
            Outcome::Deferred => Outcome::Deferred,
            Outcome::Unhandled(event) if !self.is_handled => Outcome::Unhandled(event),
            _ => Outcome::Stay,
        }
    }
}

/// Whether a row of `state` is offered an event that was deferred by the region `owner`, if any.
#[inline]
pub fn is_offered<Id: StateId>(owner: Option<Id>, state: Id) -> bool {
    owner.is_none_or(|region| holds(region, state) || holds(state, region))
}

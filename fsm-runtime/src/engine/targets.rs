//! Where one event leads a machine with regions.

use core::{fmt, slice};

use super::next::{Next, Target};
use super::tree::StateId;

/// The targets of the rows that took one event.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)] // As for `Outcome`.
pub enum Targets<T, const LANES: usize> {
    /// The usual case, which needs no more work than in a machine without regions.
    One(T),
    /// More than one row named a target. Those that weren't refused each stand in the lane of
    /// the first state that they name.
    Several {
        by_lane: [Option<T>; LANES],
        has_refusal: bool,
    },
}

impl<T, const LANES: usize> Targets<T, LANES> {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = &T> {
        let (one, several) = match self {
            Self::One(target) => (slice::from_ref(target), &[][..]),
            Self::Several { by_lane, .. } => (&[][..], &by_lane[..]),
        };
        one.iter().chain(several.iter().flatten())
    }

    #[inline(always)]
    pub fn has(&self, is_wanted: impl Fn(&T) -> bool) -> bool {
        self.iter().any(is_wanted)
    }
}

impl<T: Target, const LANES: usize> Targets<T, LANES> {
    #[inline(always)]
    pub fn in_lane(&self, lane: usize) -> Option<&T> {
        match self {
            Self::One(target) => (lane_of(target) == lane).then_some(target),
            Self::Several { by_lane, .. } => by_lane[lane].as_ref(),
        }
    }

    #[inline(always)]
    pub fn by_lane(self) -> [Option<T>; LANES] {
        match self {
            Self::One(target) => {
                let (mut by_lane, lane) = ([const { None }; LANES], lane_of(&target));
                by_lane[lane] = Some(target);
                by_lane
            }
            Self::Several { by_lane, .. } => by_lane,
        }
    }
}

#[inline]
fn lane_of(target: &impl Target) -> usize {
    target.named(0).map_or(0, StateId::lane)
}

impl<T: fmt::Debug, const LANES: usize> fmt::Debug for Targets<T, LANES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Target, const LANES: usize> Next for Targets<T, LANES> {
    type Id = T::Id;
    type Target = T;

    #[inline(always)]
    fn of(target: T) -> Self {
        Self::One(target)
    }

    #[inline(always)]
    fn into_target(self) -> T {
        match self {
            Self::One(target) => target,
            Self::Several { .. } => unreachable!("a poll ends at its first target"),
        }
    }

    #[inline]
    fn named(&self, place: usize) -> Option<T::Id> {
        self.iter().flat_map(Next::all_named).nth(place)
    }

    #[inline(always)]
    fn has_refusal(&self) -> bool {
        matches!(*self, Self::Several { has_refusal, .. } if has_refusal)
    }
}

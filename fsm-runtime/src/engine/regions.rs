//! The active leaves of a machine with regions, and a change to them.

use core::fmt;

use super::next::Moved;
use super::tree::StateId;

/// The leaf of each lane. A vacant lane holds the first id, which is in no lane but the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Regions<Id, State, const LANES: usize, const DATA: usize> {
    pub leaves: [Id; LANES],
    /// The leaves again, with their fields, of the lanes in which any leaf has some.
    pub data: [Option<State>; DATA],
}

impl<Id: StateId, State, const LANES: usize, const DATA: usize> Regions<Id, State, LANES, DATA> {
    /// With the fields of one leaf `given`, and defaults for those of the other lanes `with_data`.
    pub fn new(
        leaves: [Id; LANES],
        given: (Id, State),
        with_data: [usize; DATA],
        default: fn(Id) -> State,
    ) -> Self {
        let mut given = Some(given);
        let data = with_data.map(|lane| {
            let leaf = occupant(leaves[lane], lane)?;
            Some(
                given
                    .take_if(|(id, _)| *id == leaf)
                    .map_or_else(|| default(leaf), |(_, state)| state),
            )
        });
        Self { leaves, data }
    }
}

/// `leaf`, unless it marks the lane as vacant.
#[inline]
pub fn occupant<Id: StateId>(leaf: Id, lane: usize) -> Option<Id> {
    (leaf.lane() == lane).then_some(leaf)
}

impl<Id: StateId, State: fmt::Debug, const LANES: usize, const DATA: usize> fmt::Debug
    for Regions<Id, State, LANES, DATA>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lanes = self.leaves.iter().enumerate();
        let leaves = lanes.filter_map(|(lane, leaf)| occupant(*leaf, lane));
        f.debug_list().entries(leaves).finish()?;
        if self.data.iter().any(Option::is_some) {
            f.write_str(" with ")?;
            f.debug_list()
                .entries(self.data.iter().flatten())
                .finish()?;
        }
        Ok(())
    }
}

/// What some targets do to each lane.
pub struct Change<Id, const LANES: usize> {
    pub to: [Id; LANES],
    /// How many parents stay, of the leaf in each lane that moves.
    pub kept: [usize; LANES],
    /// For each lane, the `from` and `to` of the transition that moves it.
    pub ends: [(Id, Id); LANES],
    /// Whether each lane is the first that its transition moves.
    pub leads: [bool; LANES],
    /// Two targets want one lane, as those of a stale `handle_event` may.
    pub collides: bool,
    pub moved: Moved<Id>,
}

impl<Id: Copy, const LANES: usize> Change<Id, LANES> {
    const UNMOVED: usize = usize::MAX;

    #[inline(always)]
    pub fn none(leaves: [Id; LANES]) -> Self {
        Self {
            to: leaves,
            kept: [Self::UNMOVED; LANES],
            ends: [(leaves[0], leaves[0]); LANES],
            leads: [false; LANES],
            collides: false,
            moved: Moved::not_yet(leaves[0]),
        }
    }

    /// Adds a transition that gives new leaves to the lanes from `first` on.
    #[inline(always)]
    pub fn replace<const WIDTH: usize>(&mut self, first: usize, kept: usize, to: [Id; WIDTH]) {
        let ends = (self.to[first], to[0]);
        // A tuple may have moved a later lane already.
        let mut is_last = true;
        let mut lane = first;
        while lane < LANES {
            if lane < first + WIDTH {
                self.collides |= self.moves(lane);
                (self.to[lane], self.kept[lane], self.ends[lane]) = (to[lane - first], kept, ends);
            } else {
                is_last &= !self.leads[lane];
            }
            lane += 1;
        }
        self.leads[first] = true;
        self.moved.transitions += 1;
        if is_last {
            self.moved.to = to[0];
        }
    }

    #[inline(always)]
    pub fn moves(&self, lane: usize) -> bool {
        self.kept[lane] != Self::UNMOVED
    }
}

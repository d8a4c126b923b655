//! What can be asked of a generated machine without its context.

use super::fallible::{Failures, Room};
use super::next::Next;
use super::time::Time;
use super::tree::{StateId, holds};
#[cfg(feature = "explore")]
use crate::explore::Outlined;
use crate::graph::Graph;

#[cfg(not(feature = "explore"))]
pub trait Outlined {}
#[cfg(not(feature = "explore"))]
impl<M> Outlined for M {}

/// A machine's types, and its active states.
pub trait Chart: Sized + Outlined {
    type Id: StateId;
    type State;
    type Next: Next<Id = Self::Id>;
    type Time: Time;

    const GRAPH: Graph<Self::Id>;

    fn leaf(&self, lane: usize) -> Self::Id;

    /// The leaf of a lane that is not vacant, with its data.
    fn leaf_state(&self, lane: usize) -> &Self::State;

    #[inline]
    fn is_active(&self, id: Self::Id) -> bool {
        holds(id, self.leaf(id.lane()))
    }

    /// Changes each clock that is running, as opposed to a timer's length or the time `since` a state.
    #[inline]
    fn each_clock(&mut self, _change: impl Fn(&mut <Self::Time as Time>::Clock)) {}

    /// Whether the top level has finished, and nothing is suspended.
    #[inline]
    fn has_finished(&self) -> bool {
        false
    }

    /// Whether one of the regions that it waited for finished at the moment that the call is at.
    #[inline]
    fn has_just_finished(&self) -> bool {
        false
    }

    /// Whether one of them finished in the present, ahead of that moment.
    #[inline]
    fn has_finished_ahead(&self) -> bool {
        false
    }

    /// Where the errors of a call wait for the `failed` rows.
    #[inline(always)]
    fn room_for_errors<X>() -> impl Room<X> {
        Failures::<X, 0, 0>::NONE
    }

    /// The clock of an active state, if it has one.
    #[inline]
    fn clock(&self, _id: Self::Id) -> Option<Self::Time> {
        None
    }
}

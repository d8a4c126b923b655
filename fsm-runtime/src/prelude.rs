//! The calls that every machine has through traits, and the traits for code that works with any machine.
//!
//! They are not inherent methods, so they never collide with methods of your own.
//!
//! ```
//! use fsm_runtime::prelude::*;
//!
//! fsm! {
//!     machine Door;
//!     states { Shut, Open { states { Ajar, Wide } } }
//!     transitions { Shut after 1.0 => Open, Ajar after 1.0 => Wide }
//! }
//!
//! fn play<M: Drive<(), E, Time = f32>, E>(machine: &mut M, seconds: f32) -> Vec<String> {
//!     machine.tick(seconds, &mut ());
//!     machine.settle(&mut ());
//!     machine.active().map(|id| id.to_string()).collect()
//! }
//!
//! assert_eq!(play(&mut Door::new(), 1.5), ["Open", "Ajar"]);
//! ```

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::str::FromStr;

pub use crate::awaiting::drive::{Drive as AsyncDrive, TryDrive as AsyncTryDrive};
pub use crate::blocking::drive::{Drive, TryDrive};
use crate::blocking::entry;
use crate::blocking::rules::Rules;
use crate::engine::chart::Chart;
use crate::engine::fallible::{Fallible, answer};
use crate::engine::next::Next;
use crate::engine::tree::StateId;
pub use crate::fsm;
use crate::graph::Graph;

/// Any machine that [`fsm!`] declares.
pub trait StateMachine {
    /// The id enum, such as `SentryStateId`.
    type Id: Copy + Eq + Hash + Debug + Display + FromStr + Send + Sync + 'static;
    /// The enum of the leaves with their fields, such as `SentryState`.
    type State;
    /// What `handle_event` returns and `apply` takes.
    type Next: NextState<Id = Self::Id>;
    /// The type of `dt` and of the clocks.
    type Time: Copy;

    /// The states and rows as data.
    const GRAPH: Graph<Self::Id>;

    /// All the active states, parents included, in declaration order.
    fn active(&self) -> impl Iterator<Item = Self::Id>;

    /// Whether the state is active.
    fn is(&self, id: Self::Id) -> bool;

    /// Whether the top level has finished, by a `final` state or by all its regions, with an empty stack.
    fn is_finished(&self) -> bool;

    /// The first active leaf in the state, with its fields, or `None` if the state isn't active.
    fn leaf_in(&self, id: Self::Id) -> Option<&Self::State>;

    /// The state's clock, if it is active and has one. `#[fsm(clock)]` gives a state one.
    fn elapsed_in(&self, id: Self::Id) -> Option<Self::Time>;
}

impl<M: Chart> StateMachine for M {
    type Id = M::Id;
    type State = M::State;
    type Next = M::Next;
    type Time = M::Time;

    const GRAPH: Graph<M::Id> = <M as Chart>::GRAPH;

    #[inline]
    fn active(&self) -> impl Iterator<Item = M::Id> {
        M::Id::IDS.iter().copied().filter(|id| self.is(*id))
    }

    #[inline]
    fn is(&self, id: M::Id) -> bool {
        self.is_active(id)
    }

    #[inline]
    fn is_finished(&self) -> bool {
        self.has_finished()
    }

    #[inline]
    fn leaf_in(&self, id: M::Id) -> Option<&M::State> {
        self.is(id).then(|| self.leaf_state(id.lane()))
    }

    #[inline]
    fn elapsed_in(&self, id: M::Id) -> Option<M::Time> {
        #[cfg(feature = "explore")]
        crate::explore::read(crate::explore::clock::<M>(id));
        self.clock(id).filter(|_| self.is(id))
    }
}

/// What `handle_event` returns in [`Outcome::Goto`](crate::Outcome::Goto).
pub trait NextState {
    /// The machine's id enum.
    type Id;

    /// The states that its targets name. `pop` names none.
    fn states(&self) -> impl Iterator<Item = Self::Id>;
}

impl<N: Next> NextState for N {
    type Id = N::Id;

    #[inline]
    fn states(&self) -> impl Iterator<Item = N::Id> {
        self.all_named()
    }
}

/// Shuts down a machine that has a context. With an `error` line, the output is a `Result`.
pub trait Stop<Context: ?Sized, Output = ()> {
    /// Runs the `exit` hooks of the active and then the suspended states, with the initial leaf
    /// as `to`, and leaves a machine equal to a new one.
    fn stop(&mut self, context: &mut Context) -> Output;
}

/// As [`Stop`], for a machine without a context.
pub trait StopAlone<Output = ()> {
    /// Runs the `exit` hooks of the active and then the suspended states, with the initial leaf
    /// as `to`, and leaves a machine equal to a new one.
    fn stop(&mut self) -> Output;
}

/// Puts a machine, and whatever its hooks look after, right after a load, a rollback or a late join.
/// With an `error` line, the output is a `Result` with the first error.
pub trait SyncWith<Context: ?Sized, Event, Output = ()> {
    /// Makes this machine equal to `other`. It runs `exit` for the states that it leaves and `enter` for those
    /// that it gains, with `pause` and `resume` for the stack. What they change in the machine, or raise, is dropped.
    fn sync(&mut self, other: &Self, context: &mut Context) -> Output;
}

impl<M: Rules<C, E> + Stop<C> + Clone, C: ?Sized, E> SyncWith<C, E> for M {
    fn sync(&mut self, other: &Self, context: &mut C) {
        entry::sync(self, other, context);
    }
}

impl<M, C: ?Sized, E, X> SyncWith<C, E, Result<(), X>> for M
where
    M: for<'a> Rules<Fallible<'a, C, X>, E> + Stop<C, Result<(), X>> + Clone,
{
    fn sync(&mut self, other: &Self, context: &mut C) -> Result<(), X> {
        let call = &mut Fallible::new(context);
        entry::sync(self, other, call);
        answer((), call)
    }
}

/// As [`SyncWith`], for a machine without a context.
pub trait SyncAlone<Event, Output = ()> {
    /// Makes this machine equal to `other`, and runs the hooks between the two.
    fn sync(&mut self, other: &Self) -> Output;
}

impl<M: Rules<(), E> + StopAlone + Clone, E> SyncAlone<E> for M {
    fn sync(&mut self, other: &Self) {
        entry::sync(self, other, &mut ());
    }
}

impl<M, E, X> SyncAlone<E, Result<(), X>> for M
where
    M: for<'a> Rules<Fallible<'a, (), X>, E> + StopAlone<Result<(), X>> + Clone,
{
    fn sync(&mut self, other: &Self) -> Result<(), X> {
        let unit = &mut ();
        let call = &mut Fallible::new(unit);
        entry::sync(self, other, call);
        answer((), call)
    }
}

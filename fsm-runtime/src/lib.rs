//! State machines for games, written inline and compiled to plain enums and `match`es.
//!
//! ```
//! use fsm_runtime::{Outcome, fsm};
//!
//! fsm! {
//!     states { Resting, Rolling }
//!     events { Push, Stop }
//!     transitions {
//!         Resting + Push => Rolling,
//!         Rolling + Stop => Resting,
//!     }
//! }
//!
//! let mut ball = Machine::new();
//! assert_eq!(ball.send(Event::Push), Outcome::Goto(State::Rolling));
//! ```
//!
//! This crate is `no_std` and never allocates. The feature `serde` adds saves, and `inspect` adds
//! the inspector, which needs `std`.
//!
//! Start with the [guide](manual::guide), which is the first page of the [manual]. The page of [`fsm!`]
//! has all the syntax.
#![no_std]

#[doc(hidden)]
#[allow(
    clippy::duplicate_mod,
    reason = "the loop is written once, for both kinds of machine"
)]
mod awaiting;
#[doc(hidden)]
mod batch;
#[doc(hidden)]
mod blocking;
mod by_leaf;
#[doc(hidden)]
mod engine;
#[cfg(feature = "explore")]
#[doc(hidden)]
mod explore;
#[doc(hidden)]
mod futures;
pub mod graph;
#[cfg(feature = "inspect")]
pub mod inspect;
// Its examples run in the workspace's own package, which has the crates that they use.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod names;
mod outcome;
pub mod prelude;
mod report;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod save;

pub use names::ParseStateError;
pub use outcome::Outcome;
pub use report::Report;

/// What `handle_event` of the machine `M` returns and its `apply` takes.
/// [`NextState`](prelude::NextState) says which states it names.
pub type Next<M> = <M as prelude::StateMachine>::Next;

/// Declares a state machine. The [manual] explains it, a topic to a page.
///
#[doc = include_str!("manual-links.md")]
#[doc = include_str!("../manual/syntax.md")]
#[macro_export]
macro_rules! fsm {
    // `$crate` finds this crate under any name, and this expansion's hygiene
    // hides the generated locals from the user's code.
    ($($machine:tt)*) => {
        $crate::__private::expand! { $crate $($machine)* }
    };
}

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::Outcome::{self, Deferred, Goto, Refused, Stay, Unhandled};
    pub use crate::Report;
    pub use crate::batch::send::{after_move, pair_up};
    pub use crate::batch::tick::{tick_all, tick_alone, tick_each};
    pub use crate::blocking::{apart, methods::due_in, nested::Nested, rules::Rules};
    pub use crate::by_leaf::tick_by_leaf;
    pub use crate::engine::chart::Chart;
    pub use crate::engine::clock::{Clock, Seconds};
    pub use crate::engine::deferred::Deferred as DeferredEvents;
    pub use crate::engine::expiry::Expiry;
    pub use crate::engine::fallible::{Failures, Fallible, Owner, Room, answer, noted, noted_for};
    pub use crate::engine::handle::{Fsm, Seen};
    pub use crate::engine::hints::{StrayAwait, context_to_run_with, derivable, stay};
    pub use crate::engine::list::List;
    pub use crate::engine::locals::{
        Local, LocalIsLostAtWaitSoKeepItInAField, LostAtWaitSoKeepItInAField,
    };
    pub use crate::engine::marks::Marks;
    pub use crate::engine::moment::Moment;
    pub use crate::engine::next::{Moved, Target, discard, goto_if, names, replace, unnamed};
    pub use crate::engine::order::{Chore, NoContext, Order, Ran};
    pub use crate::engine::parameter_names;
    pub use crate::engine::poll::{Polled, rests};
    pub use crate::engine::regions::{Change, Regions, occupant};
    pub use crate::engine::request::Request;

    pub use crate::blocking::entry::{apply, send, settle, start, tick};
    pub use crate::engine::hook::{Hook, Sweep};
    pub use crate::engine::script::{Counter, Rounds, Scripts, Slice};
    pub use crate::engine::stack::{Frame, Stack};
    pub use crate::engine::targets::Targets;
    pub use crate::engine::time::{Dt, Time, typed::*};
    pub use crate::engine::timers::Timers;
    pub use crate::engine::tree::{
        StateId, holds, is_active, parent_at, parents_kept, path_in, path_out, recall,
    };
    pub use crate::engine::turn::{Turn, is_offered};
    pub use crate::names::{ParseStateError, parse_state};
    pub use crate::prelude::{Stop, StopAlone};
    pub use core::convert::Infallible;
    pub use core::mem::swap;
    pub use core::option::Option::{self, None, Some};
    pub use core::result::Result::{self, Err, Ok};
    pub use core::{fmt, matches, unreachable};

    /// The macro for the features that are on.
    pub mod with {
        #[cfg(not(any(feature = "serde", feature = "inspect")))]
        pub use fsm_macros::{expand, explored};
        #[cfg(all(not(feature = "serde"), feature = "inspect"))]
        pub use fsm_macros::{expand_with_inspect as expand, explored_with_inspect as explored};
        #[cfg(all(feature = "serde", not(feature = "inspect")))]
        pub use fsm_macros::{expand_with_serde as expand, explored_with_serde as explored};
        #[cfg(all(feature = "serde", feature = "inspect"))]
        pub use fsm_macros::{
            expand_with_serde_and_inspect as expand, explored_with_serde_and_inspect as explored,
        };
    }
    #[cfg(not(feature = "explore"))]
    pub use with::expand;
    #[cfg(feature = "explore")]
    pub use with::explored as expand;

    #[cfg(feature = "explore")]
    pub mod explore {
        pub use crate::explore::*;
    }

    /// All the same, for an `async` machine.
    pub mod awaiting {
        pub use super::*;
        pub use crate::awaiting::{methods::due_in, nested::Nested, rules::Rules, typed};
        pub use crate::futures::{fallible, plain};
    }

    /// For tests of a machine's size, which can't ask about another crate's features.
    pub const IS_INSPECTED: bool = cfg!(feature = "inspect");
    #[cfg(feature = "inspect")]
    pub mod inspect {
        pub use crate::inspect::generated::*;
    }

    #[cfg(feature = "serde")]
    pub use serde;
    #[cfg(feature = "serde")]
    pub mod save {
        pub use crate::save::*;
    }

    pub use crate::__fsm_verbatim as verbatim;

    pub mod graph {
        pub use crate::graph::construct::{columns, edge, graph, row};
        pub use crate::graph::{Effect::*, Entry};
        pub use core::option::Option::{None, Some};
    }
}

/// Carries unfinished code to the editor without the compiler having to parse it.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_verbatim {
    ($($tokens:tt)*) => { $($tokens)* };
}

//! What a machine asks of one that its script runs.

use super::moment::Moment;
use super::time::{Dt, Time};
use super::timers::Timers;

/// Something that may run the user's code.
#[derive(Clone, Copy)]
pub enum Order<T> {
    Begin,
    /// Take one step, if an event waits or a row fires.
    Rows,
    /// Take one step, if a script can go on.
    Scripts,
    Update(Dt<T>),
    Pause,
    Resume,
    Exit,
}

/// What came of an [`Order`].
#[derive(Clone, Copy, PartialEq)]
pub enum Ran {
    Nothing,
    Step,
    /// The machine has finished, and its `exit` hooks have run.
    ToEnd,
}

/// Something that the loop has done to every machine, its own and those that are run.
pub enum Chore<'a, T: Time> {
    ListTimers(&'a mut Timers<T>),
    Arrive(&'a Moment<T>),
    /// Release the deferred events, and note if there were any.
    Retry(&'a mut bool),
    #[cfg(feature = "explore")]
    TakeClocks,
}

/// What a machine without a context gives those that it runs. No other context can be taken for it.
pub struct NoContext;

//! How the errors of a machine with an `error` line pass through the loop.
//!
//! An error waits until its step is over, and is then offered to the `failed` rows. Where there is no room for
//! it to wait, as in a machine without such rows, it is the call's error at once.

use super::marks;
use super::moment::Moment;
use super::poll::Polled;
use super::time::Time;
use super::tree::{StateId, holds};
use super::witness::Witness;
use crate::Outcome;

/// The state whose code has given an error.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner(u16);

impl Owner {
    /// For `on transition` and `on unhandled`, whose errors no row is offered.
    pub const NOBODY: Self = Self(0);
    /// For a row from `_` in a machine with regions.
    pub const TOP_LEVEL: Self = Self(1);

    #[inline(always)]
    pub fn state(id: impl StateId) -> Self {
        Self(id.index() as u16 + 2)
    }

    /// Whether it is this state, or one inside it.
    #[inline]
    pub fn is_within<Id: StateId>(self, outer: Id) -> bool {
        let own = usize::from(self.0).checked_sub(2);
        (own.and_then(|at| Id::IDS.get(at))).is_some_and(|own| holds(outer, *own))
    }
}

/// A place for an error that has yet to be offered.
type Waiting<X> = Option<(Owner, X)>;

/// Room for the errors of one step, and a bit for each owner.
pub struct Failures<X, const ERRORS: usize, const BYTES: usize> {
    waiting: [Waiting<X>; ERRORS],
    recovered: [u8; BYTES],
}

impl<X, const ERRORS: usize, const BYTES: usize> Failures<X, ERRORS, BYTES> {
    pub const NONE: Self = Self {
        waiting: [const { None }; ERRORS],
        recovered: [0; BYTES],
    };
}

/// The inside of [`Failures`].
pub struct Parts<'a, X> {
    /// The errors that have yet to be offered, oldest first and at the front.
    waiting: &'a mut [Waiting<X>],
    /// The owners for which this call has taken a `failed` row.
    recovered: &'a mut [u8],
}

/// [`Failures`] of any size.
pub trait Room<X> {
    fn parts(&mut self) -> Parts<'_, X>;
}

impl<X, const ERRORS: usize, const BYTES: usize> Room<X> for Failures<X, ERRORS, BYTES> {
    #[inline(always)]
    fn parts(&mut self) -> Parts<'_, X> {
        Parts {
            waiting: &mut self.waiting,
            recovered: &mut self.recovered,
        }
    }
}

/// The context that the loop is given for such a machine: the user's, and the call's errors.
pub struct Fallible<'a, C: ?Sized, X> {
    pub context: &'a mut C,
    /// The first that no row has taken.
    error: Option<X>,
    room: Option<Parts<'a, X>>,
}

impl<'a, C: ?Sized, X> Fallible<'a, C, X> {
    /// For a call that takes no `failed` row.
    #[inline]
    pub fn new(context: &'a mut C) -> Self {
        Self {
            context,
            error: None,
            room: None,
        }
    }

    #[inline]
    pub fn with_room(context: &'a mut C, room: &'a mut impl Room<X>) -> Self {
        Self {
            context,
            error: None,
            room: Some(room.parts()),
        }
    }

    #[inline]
    fn waiting(&mut self) -> &mut [Waiting<X>] {
        self.room.as_mut().map_or(&mut [], |room| room.waiting)
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    #[inline]
    pub fn has_failure(&self) -> bool {
        matches!(
            self.room,
            Some(Parts {
                waiting: [Some(_), ..],
                ..
            })
        )
    }

    /// Takes the oldest waiting error. If no row may take it, it becomes the call's instead.
    pub fn offer(&mut self) -> Option<(Owner, X)> {
        let room = self.room.as_mut()?;
        let (owner, error) = room.waiting.first_mut()?.take()?;
        room.waiting.rotate_left(1);
        if owner != Owner::NOBODY && !marks::at(room.recovered, owner.0.into()).is_set() {
            return Some((owner, error));
        }
        self.error.get_or_insert(error);
        None
    }

    /// Takes in what the `failed` rows made of an error, and gives the transition, if there is one.
    pub fn conclude<N, T: Time>(
        &mut self,
        outcome: Result<Outcome<N, X>, X>,
        owner: Owner,
        moment: &mut Moment<T>,
    ) -> Polled<N> {
        if let (Some(room), false) = (&mut self.room, matches!(outcome, Ok(Outcome::Unhandled(_))))
        {
            marks::at(room.recovered, owner.0.into()).set();
        }
        match outcome {
            Ok(Outcome::Goto(next)) => return Polled::Row(next),
            Ok(Outcome::Unhandled(error)) | Err(error) => _ = self.error.get_or_insert(error),
            Ok(Outcome::Refused) => moment.refuse(),
            Ok(Outcome::Stay | Outcome::Deferred) => {}
        }
        Polled::Idle
    }
}

/// Keeps the error of a piece of the user's code, unless the call has one already.
#[inline]
pub fn noted<C: ?Sized, X, T>(result: Result<T, X>, call: &mut Fallible<'_, C, X>) -> Option<T> {
    let result = result.inspect_err(|_| Witness::error());
    result.map_err(|error| call.error.get_or_insert(error)).ok()
}

/// As [`noted`], in a machine with `failed` rows.
#[inline]
pub fn noted_for<C: ?Sized, X, T>(
    result: Result<T, X>,
    owner: Owner,
    call: &mut Fallible<'_, C, X>,
) -> Option<T> {
    let keep = |error| match call.waiting().iter_mut().find(|it| it.is_none()) {
        Some(free) => *free = Some((owner, error)),
        None => _ = call.error.get_or_insert(error),
    };
    result.inspect_err(|_| Witness::error()).map_err(keep).ok()
}

/// Ends a call, and gives its first error in place of its answer.
#[inline]
pub fn answer<C: ?Sized, X, T>(answer: T, call: &mut Fallible<'_, C, X>) -> Result<T, X> {
    // `stop` and `sync` offer nothing, so their first error is still waiting.
    let unoffered = call.waiting().first_mut().and_then(Option::take);
    let error = unoffered.map(|(_, error)| error).or(call.error.take());
    error.map_or(Ok(answer), Err)
}

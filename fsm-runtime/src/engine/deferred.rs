//! The events that `defer` rows keep.

use super::list::List;
use super::machine::Machine;
use super::time::Time;
use crate::Outcome;

/// Up to `N` kept events, oldest first. `A` is [`Expiry`], or `()` in a machine without `defer(t)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deferred<E, A, const N: usize>(pub(crate) List<Kept<E, A>, N>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<E, A> {
    pub(crate) event: E,
    pub(crate) expiry: A,
    /// How many paths were suspended below the one that deferred it.
    pub(crate) depth: u16,
    pub(crate) released: bool,
}

/// How long an event has been kept, and how long it may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expiry<T> {
    pub(crate) age: T,
    pub(crate) limit: Option<T>,
}

impl<T: Time> Expiry<T> {
    pub const NEVER: Self = Self {
        age: T::ZERO,
        limit: None,
    };

    #[inline]
    pub fn after(limit: T) -> Self {
        Self {
            age: T::ZERO,
            limit: limit.as_limit(),
        }
    }
}

pub trait Ageing {
    fn inherit_age(&mut self, earlier: Self);
}

impl Ageing for () {
    fn inherit_age(&mut self, (): Self) {}
}

impl<T> Ageing for Expiry<T> {
    fn inherit_age(&mut self, earlier: Self) {
        self.age = earlier.age;
    }
}

impl<E, A, const N: usize> Deferred<E, A, N> {
    pub const EMPTY: Self = Self(List::EMPTY);

    /// Gives the event back if there is no room.
    #[inline]
    pub fn keep(&mut self, event: E, expiry: A, depth: u16) -> Option<E> {
        let kept = Kept {
            event,
            expiry,
            depth,
            released: false,
        };
        self.0.push(kept).err().map(|kept| kept.event)
    }

    /// After a transition that leaves `depth` paths suspended: their events wait, the rest are due.
    #[inline]
    pub fn release(&mut self, depth: u16) {
        for kept in self.0.iter_mut() {
            kept.released = kept.depth >= depth;
            kept.depth = kept.depth.min(depth);
        }
    }

    #[inline]
    pub fn has_released(&self) -> bool {
        self.0
            .0
            .iter()
            .map_while(Option::as_ref)
            .any(|kept| kept.released)
    }
}

impl<E, T: Time, const N: usize> Deferred<E, Expiry<T>, N> {
    /// Ages the events of the active path, and drops those whose time is up.
    #[inline]
    pub fn age(&mut self, dt: T, depth: u16) {
        for index in (0..self.0.len()).rev() {
            let Some(kept) = self.0.0[index].as_mut().filter(|kept| kept.depth == depth) else {
                continue;
            };
            let Expiry { age, limit } = &mut kept.expiry;
            age.advance(dt);
            if limit.is_some_and(|limit| age.overshoot(limit).is_some()) {
                self.0.remove(index);
            }
        }
    }
}

/// Dispatches the oldest released event. If it is deferred again, it gets its place and age back.
#[inline]
pub fn offer_released<M: Machine<C, E>, C: ?Sized, E, A: Ageing, const N: usize>(
    machine: &mut M,
    context: &mut C,
    deferred: impl Fn(&mut M) -> &mut Deferred<E, A, N>,
) -> Option<Outcome<M::Next, E>> {
    let list = &mut deferred(machine).0;
    let place = list.iter().position(|kept| kept.released)?;
    let Kept { event, expiry, .. } = list.remove(place)?;
    let outcome = machine.dispatch(event, context);
    if let Outcome::Deferred = outcome {
        let again = deferred(machine).0.move_last_to(place)?;
        again.expiry.inherit_age(expiry);
    }
    Some(outcome)
}

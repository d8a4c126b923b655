//! When a deferred event is dropped.

use super::time::Time;

/// How long an event has been kept, and how long it may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expiry<T> {
    pub(crate) age: T,
    pub(crate) limit: Limit<T>,
}

/// An enum, so that `retry` takes no room beside the limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Limit<T> {
    Never { retries: bool },
    After { limit: T, retries: bool },
}

impl<T: Time> Expiry<T> {
    pub const NEVER: Self = Self {
        age: T::ZERO,
        limit: Limit::Never { retries: false },
    };

    #[inline]
    pub fn after(limit: T) -> Self {
        Self::new(T::ZERO, limit.as_limit(), false)
    }

    #[inline]
    pub fn retrying(limit: T) -> Self {
        Self::new(T::ZERO, limit.as_limit(), true)
    }

    #[inline]
    pub(crate) fn new(age: T, limit: Option<T>, retries: bool) -> Self {
        let limit = match limit {
            Some(limit) => Limit::After { limit, retries },
            None => Limit::Never { retries },
        };
        Self { age, limit }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn limit(&self) -> Option<T> {
        match self.limit {
            Limit::After { limit, .. } => Some(limit),
            Limit::Never { .. } => None,
        }
    }

    #[inline(always)]
    pub(crate) fn has_run_out(&self) -> bool {
        matches!(self.limit, Limit::After { limit, .. } if self.age.has_reached(limit))
    }

    #[inline]
    pub(crate) fn retries(&self) -> bool {
        let (Limit::Never { retries } | Limit::After { retries, .. }) = self.limit;
        retries
    }
}

/// An [`Expiry`], or `()` in a machine without `defer(t)`.
pub trait Ageing<T> {
    fn age(&self) -> T;
    fn set_age(&mut self, age: T);
}

impl<T: Time> Ageing<T> for () {
    #[inline(always)]
    fn age(&self) -> T {
        T::ZERO
    }

    #[inline(always)]
    fn set_age(&mut self, _: T) {}
}

impl<T: Time> Ageing<T> for Expiry<T> {
    #[inline(always)]
    fn age(&self) -> T {
        self.age
    }

    #[inline(always)]
    fn set_age(&mut self, age: T) {
        self.age = age;
    }
}

//! What the loop tells the inspector and the explorer. Without their features, nobody listens.

#[cfg(feature = "inspect")]
pub use crate::inspect::{generated::Inspected, witness::Witness};

#[cfg(not(feature = "inspect"))]
pub use absent::{Inspected, Witness};

#[cfg(feature = "explore")]
pub(crate) use crate::explore as explorer;

#[cfg(not(feature = "explore"))]
pub(crate) mod explorer {
    #[inline(always)]
    pub fn note_states<M>(_: &M) {}
    #[inline(always)]
    pub fn note_run<M>(_: &M) {}
    #[inline(always)]
    pub fn note_trouble(_: crate::Report, _: bool) {}
}

/// Where the loop got an event from.
#[derive(Clone, Copy)]
pub enum Source {
    Sent,
    Raised,
    Released,
}

#[cfg(not(feature = "inspect"))]
mod absent {
    use super::Source;

    pub trait Inspected<E> {}
    impl<M, E> Inspected<E> for M {}

    #[derive(Clone, Copy)]
    pub struct Witness;

    impl Witness {
        pub const NOBODY: Self = Self;

        #[inline(always)]
        pub fn moment<M, T>(self, _: &M, _: &T) {}
        #[inline(always)]
        pub fn event<M, E>(self, _: &M, _: &E, _: Source) {}
        #[inline(always)]
        pub fn outcome<O>(self, _: &O) {}
        #[inline(always)]
        pub fn polling<M, T>(self, _: &M, _: &mut T) -> bool {
            false
        }
        #[inline(always)]
        pub fn polled<M, T, P>(self, _: &M, _: &T, _: bool, _: &P) {}
        #[inline(always)]
        pub fn dropping_request<M>(self, _: &M) {}
        #[inline(always)]
        pub fn moved<M>(self, _: &M) {}
        #[inline(always)]
        pub fn refused(self) {}
        #[inline(always)]
        pub fn hit_limit(self) {}
        #[inline(always)]
        pub fn recovering(self) {}
        #[inline(always)]
        pub fn error() {}
        #[inline(always)]
        pub fn expiring<M, T>(_: &M, _: &T) {}
    }
}

//! The fixed-size storage behind the queues and the stack.

use core::fmt;

/// Up to `N` items in order.
///
/// They always sit at the front with `None` behind them, so that lists with
/// the same items are equal and hash alike. A ring buffer would not be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List<T, const N: usize>(pub(crate) [Option<T>; N]);

impl<T, const N: usize> List<T, N> {
    pub const EMPTY: Self = Self([const { None }; N]);

    #[inline(always)]
    #[allow(
        clippy::redundant_pattern_matching,
        reason = "a call would slow unoptimised builds"
    )]
    pub(crate) fn has_item_at(&self, index: usize) -> bool {
        index < N && matches!(self.0[index], Some(_))
    }

    #[inline(always)]
    #[allow(clippy::redundant_pattern_matching, reason = "as above")]
    pub fn has_items(&self) -> bool {
        N > 0 && matches!(self.0[0], Some(_))
    }

    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        N > 0 && !self.has_item_at(N - 1)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        let mut len = 0;
        while self.has_item_at(len) {
            len += 1;
        }
        len
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.0[..self.len()]
            .iter()
            .map(|slot| slot.as_ref().expect("the items sit at the front"))
    }

    /// As `iter`, without counting them first.
    #[inline(always)]
    pub(crate) fn items(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map_while(Option::as_ref)
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map_while(Option::as_mut)
    }

    /// False if there is no room.
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> bool {
        let len = self.len();
        if len < N {
            self.0[len] = Some(item);
        }
        len < N
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<T> {
        if !self.has_items() {
            return None;
        }
        let first = self.0[0].take();
        let mut next = 1;
        while self.has_item_at(next) {
            self.0.swap(next - 1, next);
            next += 1;
        }
        first
    }

    #[inline]
    pub(crate) fn last(&self) -> Option<&T> {
        match self.len() {
            0 => None,
            len => self.0[len - 1].as_ref(),
        }
    }

    #[inline]
    pub(crate) fn pop_back(&mut self) -> Option<T> {
        match self.len() {
            0 => None,
            len => self.0[len - 1].take(),
        }
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

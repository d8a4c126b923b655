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
    pub fn is_empty(&self) -> bool {
        N == 0 || matches!(self.0[0], None)
    }

    #[inline(always)]
    pub fn has_items(&self) -> bool {
        matches!(self.0[..], [Some(_), ..])
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.0.last().is_none_or(Option::is_some)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.iter().take_while(|slot| slot.is_some()).count()
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.0[..self.len()]
            .iter()
            .map(|slot| slot.as_ref().expect("the items sit at the front"))
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map_while(Option::as_mut)
    }

    /// Gives the item back if there is no room.
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<(), T> {
        match self.0.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(item),
            None => return Err(item),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let first = self.0[0].take();
        if let [_, Some(_), ..] = self.0[..] {
            self.close_up();
        }
        first
    }

    /// Moves the items up to the vacant first place.
    #[cold]
    fn close_up(&mut self) {
        let mut gap = 0;
        while let Some(Some(_)) = self.0.get(gap + 1) {
            self.0.swap(gap, gap + 1);
            gap += 1;
        }
    }

    #[inline]
    pub(crate) fn pop_back(&mut self) -> Option<T> {
        self.0[self.len().checked_sub(1)?].take()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

//! The paths that `push` has suspended.

use super::list::List;

/// One suspended path. A part that the machine doesn't have is `()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame<State, Parents, Clocks, Marks, Scripts> {
    pub state: State,
    pub parents: Parents,
    pub clocks: Clocks,
    pub marks: Marks,
    pub scripts: Scripts,
}

/// Up to `N` frames, oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stack<F, const N: usize>(pub(crate) List<F, N>);

impl<F, const N: usize> Stack<F, N> {
    pub const EMPTY: Self = Self(List::EMPTY);

    /// The macro keeps `N` far below `u16::MAX`.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.0.len() as u16
    }

    #[inline]
    pub fn can_push(&self) -> bool {
        self.0.has_room()
    }

    #[inline]
    pub fn can_pop(&self) -> bool {
        self.0.has_items()
    }

    #[inline]
    pub fn push(&mut self, frame: F) {
        let had_room = self.0.push(frame);
        debug_assert!(had_room, "`can_push` is asked before every push");
    }

    #[inline]
    pub fn pop(&mut self) -> Option<F> {
        self.0.pop_back()
    }

    #[inline]
    pub fn at(&mut self, depth: usize) -> Option<&mut F> {
        self.0.0.get_mut(depth)?.as_mut()
    }

    /// The frame that `pop` would restore.
    #[inline]
    pub fn top(&self) -> Option<&F> {
        self.0.last()
    }

    /// Something of each frame, oldest first.
    #[inline]
    pub fn map<'a, T>(
        &'a self,
        part: impl Fn(&'a F) -> T + Clone,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone {
        self.0.iter().map(part)
    }

    /// As `map`, and then the same thing of the `active` path.
    #[inline]
    pub fn map_with<T>(&self, part: impl Fn(&F) -> T, active: T) -> impl Iterator<Item = T> {
        self.0.iter().map(part).chain([active])
    }

    /// One copy serves every interrupt that pushes, or a hundred of them would slow the build.
    #[inline(never)]
    pub fn holds(&self, is_wanted: fn(&F) -> bool) -> bool {
        self.0.iter().any(is_wanted)
    }

    /// What `find` gives for the newest frame that it accepts.
    #[inline]
    pub fn newest<T: ?Sized>(&self, find: impl Fn(&F) -> Option<&T>) -> Option<&T> {
        self.0.iter().rev().find_map(find)
    }

    #[inline]
    pub fn newest_mut<T: ?Sized>(
        &mut self,
        find: impl Fn(&mut F) -> Option<&mut T>,
    ) -> Option<&mut T> {
        self.0.0.iter_mut().rev().flatten().find_map(find)
    }
}

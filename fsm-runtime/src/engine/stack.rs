//! The paths that `push` has suspended.

use super::list::List;
use super::next::StackOp;
use crate::Outcome;

/// One suspended path. A part that the machine doesn't have is `()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame<State, Parents, Clocks, Marks> {
    pub state: State,
    pub parents: Parents,
    pub clocks: Clocks,
    pub marks: Marks,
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
    pub fn allows<T>(&self, next: &StackOp<T>) -> bool {
        match next {
            StackOp::Push(_) => !self.0.is_full(),
            StackOp::Pop => !self.0.is_empty(),
            StackOp::Goto(_) | StackOp::Reset(_) => true,
        }
    }

    /// The outcome of a row that names `next`.
    #[inline]
    pub fn admit<T, E>(&self, next: StackOp<T>) -> Outcome<StackOp<T>, E> {
        if self.allows(&next) {
            Outcome::Goto(next)
        } else {
            Outcome::Refused
        }
    }

    #[inline]
    pub fn push(&mut self, frame: F) {
        let had_room = self.0.push(frame).is_ok();
        debug_assert!(had_room, "`allows` is asked before every push");
    }

    #[inline]
    pub fn pop(&mut self) -> Option<F> {
        self.0.pop_back()
    }
}

impl<S, P, C, M, const N: usize> Stack<Frame<S, P, C, M>, N> {
    /// The suspended leaves, oldest first.
    #[inline]
    pub fn leaves(&self) -> impl DoubleEndedIterator<Item = &S> + ExactSizeIterator + Clone {
        self.0.iter().map(|frame| &frame.state)
    }

    #[inline]
    pub fn holds(&self, is_wanted: impl Fn(&S) -> bool) -> bool {
        self.leaves().any(is_wanted)
    }

    /// What `find` gives for the oldest suspended leaf that it accepts.
    #[inline]
    pub fn oldest<T>(&self, find: impl Fn(&S) -> Option<T>) -> Option<T> {
        self.leaves().find_map(find)
    }

    /// The leaf that `pop` would restore.
    #[inline]
    pub fn top(&self) -> Option<&S> {
        self.leaves().next_back()
    }
}

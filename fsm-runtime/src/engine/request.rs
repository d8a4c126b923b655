//! The state that code outside the machine has asked for.

/// The best request since the last poll, with its priority.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Request<State>(pub(crate) Option<(State, i32)>);

impl<State> Request<State> {
    pub const NONE: Self = Self(None);

    /// Keeps the higher request, or the earlier of two equal ones.
    #[inline]
    pub fn offer(&mut self, state: State, priority: i32) {
        if self.0.as_ref().is_none_or(|(_, best)| priority > *best) {
            self.0 = Some((state, priority));
        }
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.0.is_some()
    }

    /// The request, if its turn comes before rows of this priority.
    #[inline]
    pub fn take_before(&mut self, priority: i32) -> Option<State> {
        let (state, _) = self.0.take_if(|(_, wanted)| *wanted >= priority)?;
        Some(state)
    }
}

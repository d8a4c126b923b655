/// What became of an event.
///
/// `handle_event` puts the next state, not yet entered, in `N`. `send` puts
/// there the id of the leaf that the call ended in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
// The optimiser can't see through a tag that is hidden in `N` or `E`, to join each row to its transition.
#[repr(u8)]
pub enum Outcome<N, E> {
    /// The event leads to this state.
    Goto(N),
    /// A row took the event and named no target.
    Stay,
    /// No row took the event, or a `defer` row found the queue full. It comes
    /// back so that you can pass it on.
    Unhandled(E),
    /// The machine keeps the event, to offer it again after a transition.
    Deferred,
    /// The row asked for a `push` on a full stack or a `pop` on an empty one.
    Refused,
}

impl<N, E> Outcome<N, E> {
    /// The state in [`Goto`](Self::Goto), or `None` for every other outcome.
    #[inline]
    pub fn next(self) -> Option<N> {
        match self {
            Self::Goto(next) => Some(next),
            _ => None,
        }
    }

    /// The target, or else this outcome for another kind of target.
    #[inline(always)]
    pub(crate) fn take_target<Other>(self) -> Result<N, Outcome<Other, E>> {
        Err(match self {
            Self::Goto(next) => return Ok(next),
            Self::Stay => Outcome::Stay,
            Self::Unhandled(event) => Outcome::Unhandled(event),
            Self::Deferred => Outcome::Deferred,
            Self::Refused => Outcome::Refused,
        })
    }

    /// What `send` says of an event, if the call's last transition led to `leaf`.
    #[inline(always)]
    pub(crate) fn ending_in(self, leaf: Option<N>) -> Self {
        match (self, leaf) {
            (Self::Goto(_) | Self::Stay, Some(leaf)) => Self::Goto(leaf),
            (outcome, _) => outcome,
        }
    }
}

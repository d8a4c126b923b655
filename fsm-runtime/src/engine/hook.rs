//! The hooks that can be run from outside a transition.

/// A kind of hook, with what it is told.
#[derive(Clone, Copy)]
pub enum Hook<Id> {
    Enter(Option<Id>),
    Exit(Id),
    Pause,
    Resume,
}

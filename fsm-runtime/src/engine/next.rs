//! The next state of a machine for which a leaf alone doesn't say enough.

/// Where a row leads in a machine with parents.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target<State, Parent, Id> {
    Leaf(State),
    Parent(Parent),
    History(Id),
    DeepHistory(Id),
}

/// A [`Target`], worked out down to its leaf.
pub struct Route<State, Parent> {
    pub leaf: State,
    /// The parent that the row named, with the fields that the row gave it.
    pub named: Option<Parent>,
    /// How many parents are outside the named state. Only they can stay untouched.
    pub outside: usize,
}

/// Where a row leads in a machine with a stack.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StackOp<T> {
    Goto(T),
    Push(T),
    Pop,
    Reset(T),
}

//! What a `done` row waits for.

use super::tree::{Scope, StateId};

/// When a state has finished through `final` or its regions. It holds only while that state is active.
///
/// It is asked afresh each time, so a parent is no longer finished once a row has left its `final` child.
#[derive(Clone, PartialEq)]
pub enum Finish {
    /// This state is active.
    Entered(StateId),
    /// This state is active, and code has finished it.
    Marked(StateId),
    Any(Vec<Finish>),
    All(Vec<Finish>),
}

impl Finish {
    /// Those whose finishing it waits for.
    pub fn states(&self) -> Vec<StateId> {
        match self {
            Self::Entered(state) | Self::Marked(state) => vec![*state],
            Self::Any(parts) | Self::All(parts) => parts.iter().flat_map(Self::states).collect(),
        }
    }

    pub(super) fn any(ways: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut ways: Vec<_> = ways.into_iter().collect();
        match ways.len() {
            0 | 1 => ways.pop(),
            _ => Some(Self::Any(ways)),
        }
    }
}

/// What a `done` row such as `A & B done` waits for.
#[derive(Default, PartialEq)]
pub struct Join {
    /// The states of its conditions that can finish.
    pub others: Vec<StateId>,
    /// There are some, and its own state can't.
    pub skips_own: bool,
    /// For its own state and the others, how they finish without code of their own.
    pub(super) derived: Vec<(Scope, Finish)>,
}

impl Join {
    /// The states that may finish those that it waits for.
    pub fn inner_causes(&self) -> impl Iterator<Item = StateId> + '_ {
        self.derived.iter().flat_map(|(_, finish)| finish.states())
    }

    pub fn derived(&self, state: Scope) -> Option<&Finish> {
        let mut all = self.derived.iter();
        all.find_map(|(owner, finish)| (*owner == state).then_some(finish))
    }
}

//! The statements of a script. Every condition is random, is logged, and may fail.

use super::{Action, Delay};

/// Unique in its script. Label 3 is written `'l3`.
pub type Label = usize;

pub enum Statement {
    /// Logs its number and the counters in scope, then runs the actions.
    Do(usize, Vec<Action>),
    Wait(Option<Label>, Wait),
    Block(Option<Label>, Vec<Statement>),
    /// An `if` and its `else if`s, then the `else`, which is left out if it is empty.
    If(Vec<Vec<Statement>>, Vec<Statement>),
    Match(Vec<Vec<Statement>>),
    Loop(Option<Label>, Repeat, Vec<Statement>),
    /// `if CONDITION { JUMP; }`
    Maybe(Jump),
    /// Only at the end of a block.
    Always(Jump),
}

#[derive(Clone, Copy)]
pub enum Wait {
    Update,
    Time(Delay),
    Until,
    /// For an event of this kind.
    Event(usize),
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Forever,
    While,
    For(Counter),
    /// Over the world's list, which changes between calls.
    List(&'static str),
}

#[derive(Clone, Copy)]
pub struct Counter {
    /// A name, which may hide that of an outer loop, or `_`.
    pub name: &'static str,
    pub integer_type: &'static str,
    pub start: i128,
    /// How far the end is from the start: this much, or drawn from `0..=` it.
    pub span: u8,
    pub is_drawn: bool,
    pub inclusive: bool,
}

#[derive(Clone, Copy)]
pub enum Jump {
    Break(Option<Label>),
    Continue(Option<Label>),
    Return,
}

/// An endless `loop` counts as one that may end if the script has any `break` or `return`.
pub fn may_finish(script: &[Statement]) -> bool {
    let leaves = |it: &Statement| matches!(it, Statement::Maybe(jump) | Statement::Always(jump) if !matches!(jump, Jump::Continue(_)));
    let is_endless = |it: &Statement| matches!(it, Statement::Loop(_, Repeat::Forever, _));
    !script.iter().any(is_endless)
        || (script.iter()).any(|it| it.has(&leaves) || it.does(Action::MaybeFinish))
}

impl Statement {
    pub fn does(&self, action: Action) -> bool {
        self.has(&|it| matches!(it, Self::Do(_, actions) if actions.contains(&action)))
    }

    /// Whether it, or any statement inside it, is such a one.
    fn has(&self, is_such: &dyn Fn(&Self) -> bool) -> bool {
        let any_has = |block: &Vec<Self>| block.iter().any(|inner| inner.has(is_such));
        is_such(self)
            || match self {
                Self::Block(_, block) | Self::Loop(_, _, block) => any_has(block),
                Self::If(branches, otherwise) => branches.iter().any(any_has) || any_has(otherwise),
                Self::Match(arms) => arms.iter().any(any_has),
                Self::Do(..) | Self::Wait(..) | Self::Maybe(_) | Self::Always(_) => false,
            }
    }
}

//! A script, cut into segments that each run from a wait, or from where two ways join, to the next.
//!
//! Every statement stays in one place and in its order, so the user's lines keep their breakpoints.
//! But a segment is a scope of its own, so whatever Rust would carry over a cut must be refused.

mod cut;
mod guards;
mod items;
mod variables;

use crate::model::{Hook, Machine, StateId};
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, EventPattern, Rounds, Run, Until};

pub struct Script<'m> {
    pub state: StateId,
    pub hook: &'m Hook<'m>,
    /// Those at its top level, which every segment sees.
    pub items: Vec<Code<'m>>,
    /// In written order. The first is position 1, as 0 is the beginning.
    pub waits: Vec<Wait<'m>>,
    /// In written order.
    pub segments: Vec<Segment<'m>>,
    /// The `for` loops that have a wait in them.
    pub loops: Vec<Loop<'m>>,
    pub mistakes: Vec<Mistake<'m>>,
}

pub struct Wait<'m> {
    pub word: &'m Token,
    #[cfg_attr(
        not(any(feature = "serde", test)),
        allow(dead_code, reason = "only saves need it")
    )]
    pub label: Option<Name<'m>>,
    pub until: &'m Until<'m>,
    /// The `for` loops around it, outermost first.
    pub loops: Vec<usize>,
    /// The `#[cfg]`s of the match arms around it.
    pub cfgs: Vec<Code<'m>>,
    keeps_length: bool,
}

impl Wait<'_> {
    /// What tells the two halves of a wait for an event apart, which share their label.
    #[cfg(any(feature = "serde", test))]
    pub fn label_suffix(&self) -> &'static str {
        match self.until {
            Until::Heard(_) => " heard",
            Until::Ran(_) => " ran",
            _ => "",
        }
    }

    /// Whether the world ends it, so that the script goes on in the present and its timer starts again.
    pub fn restarts_timer(&self) -> bool {
        matches!(self.until, Until::Update | Until::Holds(_))
    }

    /// Whether it is timed, by a length that has to be read once and kept.
    pub fn keeps_length(&self) -> bool {
        self.keeps_length
    }
}

pub struct Loop<'m> {
    pub rounds: &'m Rounds<'m>,
    /// The position of what follows it.
    pub after: usize,
    pub cfgs: Vec<Code<'m>>,
}

pub struct Segment<'m> {
    pub position: usize,
    pub cfgs: Vec<Code<'m>>,
    /// The `for` loops that it starts inside, outermost first.
    pub loops: Vec<usize>,
    /// It finds their items again: it follows a wait, or names one of them.
    pub looks_up: bool,
    /// The locals of earlier segments that it names.
    pub lost: Vec<Name<'m>>,
    /// The loops and labelled blocks that it starts inside, outermost first.
    pub around: Vec<Enclosure<'m>>,
    /// The user's code that it runs.
    pub code: Vec<Code<'m>>,
    pub instructions: Vec<Instruction<'m>>,
}

/// Where `break` and `continue` lead.
#[derive(Clone)]
pub struct Enclosure<'m> {
    pub label: Code<'m>,
    /// `None` for a block.
    pub again: Option<usize>,
    pub after: usize,
}

pub enum Instruction<'m> {
    Run(Code<'m>),
    /// Stops at the wait with this position.
    Wait(usize),
    Jump(usize),
    End,
    Block(Code<'m>, Vec<Instruction<'m>>),
    /// Each after its head: `if ..`, `else if ..` or `else`.
    If(Vec<(Code<'m>, Vec<Instruction<'m>>)>),
    Match(Code<'m>, Vec<(Code<'m>, Vec<Instruction<'m>>)>),
    While(&'m Token, Code<'m>, Vec<Instruction<'m>>),
    /// Puts this `for` loop before its first round.
    StartRounds(usize),
    /// Runs the instructions if this `for` loop has another round.
    NextRound(usize, Vec<Instruction<'m>>),
    Check(Check<'m>),
}

/// What only the compiler can tell. It does nothing when the script runs.
pub enum Check<'m> {
    /// Notes the type of a new local, before it can be moved.
    TypeOf(Name<'m>),
    /// That local isn't there to be dropped, as a lock's guard is.
    IsNoGuard { local: Name<'m>, is_used: bool },
    /// Stands before code that may declare a local unseen.
    Outside,
    /// The name still means the variable that it did at the last [`Check::Outside`].
    IsOuterVariable(Name<'m>),
    /// No macro in this block hides the item of that name.
    IsOuterItem(String, &'m Token),
}

pub enum Mistake<'m> {
    /// A use of a local that an earlier segment declares.
    LostLocal(Name<'m>),
    /// The name of a `macro_rules!` that would mean something else at the top of the script.
    LateMacro(Name<'m>),
    /// A name after `run` that doesn't mean a field there.
    NoField(Name<'m>),
    /// A local or a loop's variable after `with`.
    LocalContext(Name<'m>),
    /// A `break` or `continue` in no loop.
    StrayJump(&'m Token),
}

impl Script<'_> {
    pub fn compiles(&self) -> bool {
        self.hook.compiles && self.mistakes.is_empty()
    }

    /// The most `for` loops around any one wait.
    pub fn counters(&self) -> usize {
        (self.waits.iter().map(|wait| wait.loops.len()).max()).unwrap_or(0)
    }

    pub fn has_timers(&self) -> bool {
        (self.waits.iter()).any(|wait| matches!(wait.until, Until::Time(_) | Until::Run(_)))
    }

    pub fn keeps_lengths(&self) -> bool {
        self.waits.iter().any(Wait::keeps_length)
    }

    pub fn waits_for_updates(&self) -> bool {
        (self.waits.iter()).any(|wait| matches!(wait.until, Until::Update))
    }

    /// Those of its items that a constant length may need, where that is read outside the script.
    pub fn items_for_lengths(&self) -> Vec<Code<'_>> {
        let has_name = |code: Code| token::any_deep(code, &|it| it.name().is_some());
        let is_named = |wait: &Wait| matches!(wait.until, Until::Time(code) if !wait.keeps_length && has_name(code));
        match self.waits.iter().any(is_named) {
            true => items::repeatable(&self.items),
            false => Vec::new(),
        }
    }

    /// Its `run`s, each with its position.
    pub fn runs(&self) -> impl Iterator<Item = (usize, &Wait<'_>, &Run<'_>)> {
        (self.waits.iter().enumerate()).filter_map(|(at, wait)| match wait.until {
            Until::Run(run) => Some((at + 1, wait, run)),
            _ => None,
        })
    }

    /// Its waits for an event, each with its position.
    pub fn event_waits(&self) -> impl Iterator<Item = (usize, &Wait<'_>, &[EventPattern<'_>])> {
        (self.waits.iter().enumerate()).filter_map(|(at, wait)| match wait.until {
            Until::Event(_, patterns) if !patterns.is_empty() => {
                Some((at + 1, wait, &patterns[..]))
            }
            _ => None,
        })
    }

    pub fn wait_at(&self, position: usize) -> Option<&Wait<'_>> {
        self.waits.get(position.checked_sub(1)?)
    }
}

pub(super) fn all<'m>(machine: &'m Machine<'m>) -> Vec<Script<'m>> {
    let states = 0..machine.tree.states.len();
    (states.filter_map(|state| cut::script(machine, state))).collect()
}

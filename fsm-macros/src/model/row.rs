//! A row with its names looked up.

use super::leaves::Leaves;
use super::tree::{Level, StateId, Tree};
use crate::calls::Calls;
use crate::rust::patterns::is_irrefutable;
use crate::syntax::{self, Code, Entry, FieldPattern, Op, Trigger};

pub struct Row<'a> {
    pub syntax: &'a syntax::Row<'a>,
    pub parts: Vec<Part<'a>>,
    /// Where the source matches.
    pub leaves: Leaves,
    /// One for each in the body; `None` where the name is unknown.
    pub targets: Vec<Option<Target>>,
    /// The targets that make this row an interrupt.
    pub interrupting: Vec<Target>,
    pub arms: Vec<Arm>,
    pub calls: Calls,
    /// No mistake has been reported in it.
    pub is_sound: bool,
    /// Its code can be compiled without more errors: every variable that it binds is known.
    pub compiles: bool,
}

/// One alternative of a source.
pub struct Part<'a> {
    pub syntax: &'a syntax::SourcePart<'a>,
    /// `None` for `_` and `!A`.
    pub state: Option<StateId>,
    /// Each with the state that owns the field.
    pub fields: Vec<(StateId, &'a FieldPattern<'a>)>,
    pub leaves: Leaves,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub op: Op,
    pub entry: Entry,
    /// `None` for `pop`.
    pub state: Option<StateId>,
}

/// A match arm. A row has several only if "this state" is on different levels for its parts.
pub struct Arm {
    pub level: Level,
    /// Indices into [`Row::parts`], each with the leaves that the arm's pattern lists for it.
    pub cases: Vec<(usize, Leaves)>,
    /// The mark of a row that fires once per visit.
    pub fired: Option<usize>,
    /// The mark of a timer that can be held back.
    pub held: Option<usize>,
}

impl Part<'_> {
    /// Whether it matches whatever the fields hold.
    pub fn is_irrefutable(&self) -> bool {
        self.fields
            .iter()
            .all(|(_, field)| is_irrefutable(field.pattern))
    }

    pub fn level(&self, tree: &Tree) -> Level {
        self.state
            .map_or(tree.leaf_level, |state| tree.level(state))
    }
}

impl Target {
    /// Whether a transition to here exits `state`, which is active.
    pub fn exits(self, state: StateId, tree: &Tree) -> bool {
        match (self.op, self.state) {
            (Op::Push, _) => false,
            (Op::Goto, Some(target)) => !tree.is_inside(target, state),
            _ => true,
        }
    }

    pub fn can_be_refused(self) -> bool {
        matches!(self.op, Op::Push | Op::Pop)
    }
}

impl<'a> Row<'a> {
    pub fn priority(&self) -> i32 {
        self.syntax.attrs.options.priority
    }

    pub fn is_polled(&self) -> bool {
        !matches!(self.syntax.trigger, Trigger::Event(..))
    }

    pub fn is_timer(&self) -> bool {
        matches!(self.syntax.trigger, Trigger::After(_))
    }

    pub fn is_interrupt(&self) -> bool {
        !self.interrupting.is_empty()
    }

    pub fn known_targets(&self) -> impl Iterator<Item = Target> + '_ {
        self.targets.iter().flatten().copied()
    }

    /// Whether it can run without leading anywhere.
    pub fn can_stay(&self) -> bool {
        self.syntax.body.can_stay || self.known_targets().any(Target::can_be_refused)
    }

    /// Whether it has neither a guard nor a `#[cfg]`.
    pub fn is_unconditional(&self) -> bool {
        self.syntax.guard.is_none() && !self.syntax.attrs.has("cfg")
    }

    /// Whether some transition of this row leaves "this state" of the part active.
    pub fn can_keep(&self, part: &Part, tree: &Tree) -> bool {
        self.known_targets().any(|target| match part.state {
            Some(state) => !target.exits(state, tree),
            None => target.op == Op::Push,
        })
    }

    /// The leaves in which this interrupt's target is active.
    pub fn resting_leaves(&self, tree: &Tree) -> Leaves {
        let states = self.interrupting.iter().filter_map(|target| target.state);
        states.map(|state| &tree[state].leaves).collect()
    }

    /// The leaves in which this interrupt may hold the later ones back.
    pub fn holding_leaves(&self, tree: &Tree) -> Leaves {
        let pushes = self.interrupting.iter().any(|target| target.op == Op::Push);
        if pushes {
            return self.leaves.clone();
        }
        self.leaves
            .without(&self.leaves.without(&self.resting_leaves(tree)))
    }

    /// The user's code outside the body's tokens, and then those.
    pub fn code(syntax: &syntax::Row<'a>) -> impl Iterator<Item = Code<'a>> {
        let length = match syntax.trigger {
            Trigger::After(length) => Some(length),
            _ => None,
        };
        [length, syntax.guard, Some(syntax.body.tokens)]
            .into_iter()
            .flatten()
    }

    pub(super) fn find_interrupting(&mut self, tree: &Tree) {
        if !matches!(self.syntax.trigger, Trigger::None) {
            return;
        }
        let is_broad = |part: &&Part| part.state.is_none_or(|state| !tree[state].is_leaf());
        let interrupts = |target: &Target| {
            target.state.is_some_and(|state| {
                let mut broad = self.parts.iter().filter(is_broad);
                broad.any(|part| part.leaves.intersects(&tree[state].leaves))
                    && self.parts.iter().all(|part| part.state != Some(state))
            })
        };
        self.interrupting = self.known_targets().filter(interrupts).collect();
    }

    pub(super) fn split_into_arms(&mut self, tree: &Tree) {
        let has_this_state = matches!(self.syntax.trigger, Trigger::After(_) | Trigger::Done(_))
            || self.calls.elapsed
            || self.calls.finish
            || self.calls.unknown;
        // A leaf is listed once, or a failing guard would run once for each listing.
        let mut claimed = Leaves::default();
        for (index, part) in self.parts.iter().enumerate() {
            let mut leaves = part.leaves.without(&claimed);
            if leaves.is_empty() {
                continue;
            }
            if part.is_irrefutable() {
                claimed.add(&leaves);
            }
            // A timer notices that it is due even in the leaves that `& !` takes out.
            if let Some(state) = part
                .state
                .filter(|_| self.is_timer() && !self.targets.is_empty())
            {
                leaves.add(&tree[state].leaves.without(&self.leaves));
            }
            let level = if has_this_state {
                part.level(tree)
            } else {
                tree.leaf_level
            };
            match self.arms.iter_mut().find(|arm| arm.level == level) {
                Some(arm) => arm.cases.push((index, leaves)),
                None => self.arms.push(Arm {
                    level,
                    cases: vec![(index, leaves)],
                    fired: None,
                    held: None,
                }),
            }
        }
    }
}

impl Arm {
    pub fn leaves(&self) -> Leaves {
        self.cases.iter().map(|(_, leaves)| leaves).collect()
    }
}

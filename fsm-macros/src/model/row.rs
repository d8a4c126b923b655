//! A row with its names looked up.

use super::join::Join;
use super::leaves::Leaves;
use super::tree::{Lane, Level, Scope, StateId, Tree};
use crate::calls::Calls;
use crate::rust::has_call;
use crate::rust::patterns::is_irrefutable;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{self, Attrs, Body, Code, Entry, FieldPattern, Op, Trigger};

/// A row's place in the order that rows are tried in.
pub type RowId = usize;

pub struct Row<'a> {
    pub id: RowId,
    pub attrs: &'a Attrs<'a>,
    /// The source and the trigger, as written.
    pub head: Code<'a>,
    /// The source, as written.
    pub source: Code<'a>,
    pub alternatives: Vec<Alternative<'a>>,
    /// The leaves that can be active while the source matches, within its own states.
    pub leaves: Leaves,
    pub trigger: &'a Trigger<'a>,
    pub word_if: Option<&'a Token>,
    pub guard: Option<Code<'a>>,
    /// Empty in a row that breaks off before it.
    pub arrow: Code<'a>,
    pub body: &'a Body<'a>,
    /// One for each in the body; `None` where a mistake in it has been reported.
    pub targets: Vec<Option<Target>>,
    /// The targets that make this row an interrupt.
    pub interrupting: Vec<Target>,
    pub calls: Calls,
    /// No mistake has been reported in it.
    pub is_sound: bool,
    /// Its code can be compiled without more errors: every variable that it binds is known.
    pub compiles: bool,
}

/// What stands between the `|`s of a source.
pub struct Alternative<'a> {
    /// The row's own state. `None` for `_` and `!A`.
    pub state: Scope,
    pub name: Option<Name<'a>>,
    /// The patterns of the state and of the conditions that must hold, each with the field's owner.
    pub fields: Vec<(StateId, &'a FieldPattern<'a>)>,
    pub conditions: Vec<Condition<'a>>,
    pub leaves: Leaves,
    /// For each of the row's targets, the fields that it takes by value.
    pub moves: Vec<Vec<Move>>,
    pub join: Join,
}

/// `& A` or `& !A`.
pub struct Condition<'a> {
    pub is_negated: bool,
    pub state: StateId,
    pub name: Name<'a>,
    /// For `& !A { .. }`, the patterns that may fail. Any other's are the alternative's.
    pub unless_fields: Vec<(StateId, &'a FieldPattern<'a>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    pub op: Op,
    /// None for `pop`, and several for a tuple.
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub state: StateId,
    pub entry: Entry,
}

/// `move field`. Each end is a state and the position of one of its fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: (StateId, usize),
    pub to: (StateId, usize),
}

impl<'a> Alternative<'a> {
    /// Whether it matches whatever the fields hold.
    pub fn is_irrefutable(&self) -> bool {
        self.fields
            .iter()
            .all(|(_, field)| is_irrefutable(field.pattern))
    }

    /// Whether its patterns can fail while its own state is active: by a value, or because the
    /// field belongs to a condition's state.
    pub fn can_miss(&self, tree: &Tree) -> bool {
        let is_at_hand = |owner| self.state.is_some_and(|own| tree.holds(owner, own));
        !self.is_irrefutable() || self.fields.iter().any(|(owner, _)| !is_at_hand(*owner))
    }

    /// Whether it names the state, as its own or in a condition without a `!`.
    fn requires(&self, state: StateId) -> bool {
        self.state == Some(state)
            || (self.conditions.iter()).any(|it| !it.is_negated && it.state == state)
    }

    pub fn lane(&self, tree: &Tree) -> Lane {
        tree.lanes_in(self.state).start
    }

    pub fn level(&self, tree: &Tree) -> Level {
        self.state
            .map_or(Level::of_leaves(0), |state| tree.level(state))
    }

    /// The conditions that the leaf in its own lane doesn't settle.
    pub fn outside_conditions(&self, tree: &Tree) -> Vec<&Condition<'a>> {
        let is_outside = |condition: &&Condition| {
            !condition.unless_fields.is_empty()
                || tree[condition.state].lane() != self.lane(tree)
                || tree.has_regions && self.state.is_none()
        };
        self.conditions.iter().filter(is_outside).collect()
    }

    /// The levels whose finishing may set off a `done` row, each with the state that must be
    /// active on it, unless that is known.
    pub fn causes_of_done(&self, tree: &Tree) -> Vec<(Level, Scope)> {
        let own = (!self.join.skips_own).then(|| self.level(tree));
        let others = self.join.others.iter().map(|it| tree.level(*it));
        let named: Vec<_> = others.chain(own).collect();
        let inner = (self.join.inner_causes())
            .filter(|it| !named.contains(&tree.level(*it)))
            .map(|it| (tree.level(it), Some(it)));
        named.iter().map(|it| (*it, None)).chain(inner).collect()
    }

    /// Whether a condition or a pattern may hold it back.
    pub fn waits_for_more(&self, tree: &Tree) -> bool {
        !self.conditions.is_empty() || self.can_miss(tree)
    }

    /// Whether it matches in all of its `leaves`, whatever else is so.
    pub fn is_certain(&self, tree: &Tree) -> bool {
        self.is_irrefutable() && self.has_settled_conditions(tree)
    }

    /// Whether its conditions hold in all of its `leaves`.
    pub fn has_settled_conditions(&self, tree: &Tree) -> bool {
        self.outside_conditions(tree).is_empty()
            && (self.conditions.is_empty() || tree.lanes_in(self.state).len() == 1)
    }
}

impl Target {
    /// An ordinary transition to a leaf, as `force` makes.
    pub fn leaf(state: StateId) -> Self {
        let (op, entry) = (Op::Goto, Entry::Initial);
        let places = vec![Place { state, entry }];
        Self { op, places }
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> + '_ {
        self.places.iter().map(|place| place.state)
    }

    /// Whether a transition to here surely exits `state`, which is active.
    pub fn exits(&self, state: StateId, tree: &Tree) -> bool {
        match self.op {
            Op::Push => false,
            Op::Pop | Op::Reset => true,
            Op::Goto => self.states().any(|named| {
                tree.holds(named, state) || !tree.can_be_active_together(named, state)
            }),
        }
    }

    /// Whether it names a parent around `state`, and what it enters there doesn't include `state`.
    fn leads_around(&self, state: StateId, tree: &Tree) -> bool {
        let Some(outer) = self.states().find(|named| tree.is_inside(state, *named)) else {
            return false;
        };
        let is_entered = |step: StateId| {
            let siblings = tree.children_in(tree[step].parent);
            let is_named = |child: &&StateId| self.states().any(|it| tree.holds(**child, it));
            let is_recalled = self.places.iter().any(|place| match place.entry {
                Entry::Initial => false,
                Entry::History => tree[step].parent == Some(place.state),
                Entry::DeepHistory => tree.is_inside(step, place.state),
            });
            let chosen = siblings.iter().find(is_named).or(siblings.first());
            tree.is_region(step) || is_recalled || chosen == Some(&step)
        };
        let mut path = tree.outwards(state).take_while(|step| *step != outer);
        !path.all(is_entered)
    }

    pub fn can_be_refused(&self) -> bool {
        matches!(self.op, Op::Push | Op::Pop)
    }
}

impl<'a> Row<'a> {
    pub fn priority(&self) -> i32 {
        self.attrs.options.priority
    }

    pub fn is_polled(&self) -> bool {
        !self.takes_event() && !self.takes_error()
    }

    pub fn takes_event(&self) -> bool {
        matches!(self.trigger, Trigger::Event(..))
    }

    pub fn takes_error(&self) -> bool {
        matches!(self.trigger, Trigger::Failed(..))
    }

    /// Whether its code may give an error: by `?`, by `return`, or in a macro.
    pub fn may_fail(&self) -> bool {
        let is_way_out = |it: &Token| it.is_punct('?') || it.is_punct('!') || it.is("return");
        let mut code = [self.trigger.time(), self.guard, Some(self.body.tokens)]
            .into_iter()
            .flatten();
        code.any(|code| token::any_deep(code, &is_way_out))
    }

    /// Whether it reads the clock of its own state.
    pub fn is_timer(&self) -> bool {
        matches!(self.trigger, Trigger::After(_) | Trigger::AfterOnce(_))
    }

    /// Whether its time is read once in each visit or stretch, and not at every poll.
    pub fn keeps_its_time(&self) -> bool {
        matches!(self.trigger, Trigger::AfterOnce(_)) || self.trigger.time().is_some_and(has_call)
    }

    /// Whether its own state matters for more than where it matches.
    pub fn uses_own_state(&self) -> bool {
        self.is_polled() && !matches!(self.trigger, Trigger::None)
            || self.calls.elapsed
            || self.calls.finish
    }

    pub fn is_interrupt(&self) -> bool {
        !self.interrupting.is_empty()
    }

    pub fn known_targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().flatten()
    }

    /// Whether it can run without leading anywhere.
    pub fn can_stay(&self) -> bool {
        self.body.can_stay || self.known_targets().any(Target::can_be_refused)
    }

    /// Whether it is a timer whose body, by staying at every poll, may keep a later alternative from being tried.
    pub fn can_starve_itself(&self, tree: &Tree) -> bool {
        let mut levels = self.alternatives.iter().map(|it| it.level(tree));
        let is_of_several = levels
            .next()
            .is_some_and(|first| levels.any(|it| it != first));
        self.is_timer() && self.can_stay() && !self.targets.is_empty() && is_of_several
    }

    /// Whether it has neither a guard nor a `#[cfg]`.
    pub fn is_unconditional(&self) -> bool {
        self.guard.is_none() && !self.attrs.has("cfg")
    }

    /// Whether some transition of this row may leave the alternative's own state active.
    pub fn can_keep(&self, alternative: &Alternative, tree: &Tree) -> bool {
        self.known_targets().any(|target| match alternative.state {
            Some(state) => !target.exits(state, tree),
            None => target.op == Op::Push,
        })
    }

    /// The leaves in which this interrupt's target may be active.
    pub fn resting_leaves(&self, tree: &Tree) -> Leaves {
        let mut leaves = Leaves::default();
        for target in &self.interrupting {
            let beside = target.states().map(|state| tree.leaves_beside(state));
            leaves.add(&beside.fold(tree.leaves_in(None), |all, next| all.and(&next)));
        }
        leaves
    }

    /// The leaves in which this interrupt may hold the later ones back.
    pub fn holding_leaves(&self, tree: &Tree) -> Leaves {
        let pushes = self.interrupting.iter().any(|target| target.op == Op::Push);
        match pushes {
            true => self.leaves.clone(),
            false => self.leaves.and(&self.resting_leaves(tree)),
        }
    }

    /// The user's code in a row: its time, its guard and its body.
    pub(super) fn code(syntax: &syntax::Row<'a>) -> impl Iterator<Item = Code<'a>> {
        [
            syntax.trigger.time(),
            syntax.guard,
            Some(syntax.body.tokens),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn find_interrupting(&mut self, tree: &Tree) {
        if !matches!(self.trigger, Trigger::None) {
            return;
        }
        let is_named = |state| self.alternatives.iter().any(|it| it.requires(state));
        let reaches = |alternative: &Alternative, state: StateId| match alternative.state {
            Some(own) if tree.are_parallel(own, state) => true,
            Some(own) if tree[own].is_leaf() => false,
            _ => alternative.leaves.intersects(&tree[state].leaves),
        };
        let interrupts = |target: &&Target| {
            let is_left = |own: StateId| !tree[own].is_leaf() && target.leads_around(own, tree);
            let lasting = (self.alternatives.iter()).filter(|it| !it.state.is_some_and(is_left));
            let is_reached = |state| lasting.clone().any(|it| reaches(it, state));
            target.states().any(is_reached) && !target.states().any(is_named)
        };
        self.interrupting = self.known_targets().filter(interrupts).cloned().collect();
    }
}

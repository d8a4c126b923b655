//! What a target moves: the states that it exits and enters, given those that are active.
//!
//! The state that it names is entered, and all that is active before and after is left alone.

use std::collections::HashMap;
use std::ops::{Index, Range};

use crate::model::{
    Alternative, Lane, Level, Machine, Move, Place, Row, Scope, StateId, Target, Tree,
};
use crate::syntax::{Entry, Op};

pub type DestinationId = usize;

/// A target, with what it takes from the states that it exits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Destination {
    pub target: Target,
    pub moves: Vec<Move>,
}

/// Those that the rows name, each once.
pub struct Destinations {
    pub all: Vec<Destination>,
    ids: HashMap<Destination, DestinationId>,
    are_just_states: bool,
    ops: Vec<Op>,
}

impl Index<DestinationId> for Destinations {
    type Output = Destination;

    fn index(&self, id: DestinationId) -> &Destination {
        &self.all[id]
    }
}

impl Destinations {
    pub(super) fn new(machine: &Machine) -> Self {
        Self {
            all: Vec::new(),
            ids: HashMap::new(),
            are_just_states: !machine.tree.is_nested() && !machine.tree.has_regions,
            ops: Vec::new(),
        }
    }

    pub(super) fn of(&mut self, row: &Row, source: &Alternative) -> Vec<Option<DestinationId>> {
        let add = |(target, moves): (&Option<Target>, &Vec<Move>)| {
            let destination = Destination {
                target: target.clone()?,
                moves: moves.clone(),
            };
            Some(*self.ids.entry(destination).or_insert_with_key(|new| {
                let op = new.target.op;
                self.are_just_states &= op == Op::Goto && new.moves.is_empty();
                if !self.ops.contains(&op) {
                    self.ops.push(op);
                }
                self.all.push(new.clone());
                self.all.len() - 1
            }))
        };
        row.targets.iter().zip(&source.moves).map(add).collect()
    }

    pub fn uses(&self, op: Op) -> bool {
        self.ops.contains(&op)
    }

    /// Whether a leaf with its fields says all that there is to say of any of them.
    pub fn are_just_states(&self) -> bool {
        self.are_just_states
    }
}

impl Destination {
    /// The leaf, if it is an ordinary transition to one and nothing more.
    pub fn plain_leaf(&self, tree: &Tree) -> Option<StateId> {
        match self.target.places[..] {
            [only]
                if self.target.op == Op::Goto
                    && tree[only.state].is_leaf()
                    && self.moves.is_empty() =>
            {
                Some(only.state)
            }
            _ => None,
        }
    }

    /// Where it stands among the targets of one event.
    pub fn lane(&self, tree: &Tree) -> Lane {
        self.target
            .states()
            .next()
            .map_or(0, |state| tree[state].lane())
    }
}

/// What a target moves, as a choice that depends on the active states.
#[derive(Clone)]
pub enum Shift {
    Part(Part),
    IfActive {
        state: StateId,
        then: Box<Shift>,
        otherwise: Part,
    },
    /// In several regions of a parent that stays active, in their order.
    Each(Vec<Shift>),
}

/// A part of the tree that moves on its own: one transition.
#[derive(Clone, PartialEq)]
pub struct Part {
    /// The innermost state around it that stays active.
    pub scope: Scope,
    pub lanes: Range<Lane>,
    /// In declaration order, without what history chooses.
    pub entered: Vec<StateId>,
    /// For each of the lanes.
    pub to: Vec<To>,
}

/// The paths that a transition leaves, which its own history target counts before anything remembered.
pub enum Leaving {
    Nothing,
    ActivePath,
    /// The suspended ones, oldest first, and then the active one.
    AllPaths,
}

impl Leaving {
    pub fn by(op: Op) -> Self {
        match op {
            Op::Push => Self::Nothing,
            Op::Goto | Op::Pop => Self::ActivePath,
            Op::Reset => Self::AllPaths,
        }
    }
}

/// What a lane holds after a transition.
#[derive(Clone, Copy, PartialEq)]
pub enum To {
    Leaf(StateId),
    Vacant,
    /// What the history of this parent says.
    Recalled(StateId),
}

impl Shift {
    /// `known` is a state that is surely active.
    pub fn new(target: &Target, known: Scope, tree: &Tree) -> Self {
        match target.op {
            Op::Goto => Self::inside(None, &target.places, known, tree),
            Op::Push | Op::Pop | Op::Reset => Self::Part(Part::whole(None, &target.places, tree)),
        }
    }

    /// For places inside a scope that stays active.
    fn inside(scope: Scope, places: &[Place], known: Scope, tree: &Tree) -> Self {
        let mut shifts: Vec<_> = (children_towards(scope, places, tree).into_iter())
            .map(|child| {
                let within = places.iter().filter(|it| tree.holds(child, it.state));
                let within: Vec<_> = within.copied().collect();
                let entering = || Part::entering(child, &within, tree);
                let is_ruled_out = known.is_some_and(|it| !tree.can_be_active_together(it, child));
                if is_ruled_out || within.iter().any(|place| place.state == child) {
                    return Self::Part(entering());
                }
                let then = Self::inside(Some(child), &within, known, tree);
                let is_sure = tree.children_in(scope).len() == 1
                    || tree.is_region(child)
                    || known.is_some_and(|known| tree.holds(child, known));
                match is_sure {
                    true => then,
                    false => Self::IfActive {
                        state: child,
                        then: Box::new(then),
                        otherwise: entering(),
                    },
                }
            })
            .collect();
        match shifts.len() {
            1 => shifts.remove(0),
            _ => Self::Each(shifts),
        }
    }

    /// All that it may move.
    pub fn into_parts(self) -> Vec<Part> {
        match self {
            Self::Part(part) => vec![part],
            Self::IfActive {
                then, otherwise, ..
            } => [then.into_parts(), vec![otherwise]].concat(),
            Self::Each(shifts) => shifts.into_iter().flat_map(Self::into_parts).collect(),
        }
    }
}

impl Part {
    /// Enters `top`, in place of itself or of a sibling.
    fn entering(top: StateId, places: &[Place], tree: &Tree) -> Self {
        let scope = tree[top].parent;
        let mut part = Self::empty(
            scope,
            tree.lanes_in(if tree.is_region(top) {
                Some(top)
            } else {
                scope
            }),
        );
        part.enter(top, places, tree);
        part
    }

    /// Whether the states of this level are among those that it replaces.
    pub fn enters(&self, level: Level, tree: &Tree) -> bool {
        self.lanes.contains(&level.lane) && level.depth >= tree.depth_in(self.scope)
    }

    /// Enters all that is inside `scope`.
    pub fn whole(scope: Scope, places: &[Place], tree: &Tree) -> Self {
        let mut part = Self::empty(scope, tree.lanes_in(scope));
        part.enter_children(scope, places, tree);
        part
    }

    fn empty(scope: Scope, lanes: Range<Lane>) -> Self {
        Self {
            scope,
            to: vec![To::Vacant; lanes.len()],
            lanes,
            entered: Vec::new(),
        }
    }

    fn enter(&mut self, id: StateId, places: &[Place], tree: &Tree) {
        self.entered.push(id);
        let (state, first) = (&tree[id], self.lanes.start);
        if state.is_leaf() {
            self.to[state.lane() - first] = To::Leaf(id);
        } else if (places.iter()).any(|it| it.state == id && it.entry != Entry::Initial) {
            self.to[state.lanes.start - first..state.lanes.end - first].fill(To::Recalled(id));
        } else {
            self.enter_children(Some(id), places, tree);
        }
    }

    fn enter_children(&mut self, scope: Scope, places: &[Place], tree: &Tree) {
        let named = children_towards(scope, places, tree);
        let children = match tree.has_regions_in(scope) || named.is_empty() {
            true => tree.initial_children(scope),
            false => &named,
        };
        for child in children {
            self.enter(*child, places, tree);
        }
    }
}

/// The children of `scope` that hold any of the places, in declaration order.
fn children_towards(scope: Scope, places: &[Place], tree: &Tree) -> Vec<StateId> {
    let child = |place: &Place| {
        tree.outwards(place.state)
            .find(|id| tree[*id].parent == scope)
    };
    let mut children: Vec<_> = places.iter().filter_map(child).collect();
    children.sort_unstable();
    children.dedup();
    children
}

/// One bit for each lane. A machine with more lanes than bits has been refused.
pub fn mask(lanes: &Range<Lane>) -> u64 {
    (lanes.clone()).fold(0, |mask, lane| mask | 1 << (lane % 64))
}

//! Rows as the arms of a `match`, in `handle_event` and in `poll` alike.
//!
//! The first arm whose pattern fits and whose tests all hold is the row that wins.

use std::ops::Range;

use super::destination::{DestinationId, Destinations};
use super::slots::{Flag, Slot};
use crate::model::{
    Alternative, Condition, Finish, Lane, Leaves, Level, Row, RowId, Scope, StateId, Tree,
};
use crate::syntax::{Code, Op};

/// One `match`, so at most one of its arms runs.
pub struct Pass<'m> {
    /// Those whose leaves it looks at.
    pub lanes: Vec<Lane>,
    pub arms: Vec<Arm<'m>>,
}

impl<'m> Pass<'m> {
    pub(super) fn new(mut lanes: Vec<Lane>, arms: Vec<Arm<'m>>) -> Self {
        if lanes.is_empty() {
            lanes.push(0);
        }

        Self { lanes, arms }
    }
}

/// A row has several arms only if its alternatives differ in more than their patterns.
pub struct Arm<'m> {
    pub row: &'m Row<'m>,
    /// Where `fsm` finds the clock and the marks.
    pub level: Level,
    /// Those of its own state.
    pub lanes: Range<Lane>,
    /// Each alternative, with the leaves of the first lane that its pattern lists.
    pub cases: Vec<(&'m Alternative<'m>, Leaves)>,
    pub tests: Vec<Test<'m>>,
    /// For each of the row's targets.
    pub destinations: Vec<Option<DestinationId>>,
    /// It only takes a note that the row didn't match, so its tests always fail, and it has neither field patterns nor a body.
    pub is_note: bool,
    /// The bit that its firing sets.
    pub uses_up: Option<Slot>,
    pub begins: Begins,
    /// Its body has come before another alternative, which the next poll must not be a frame away from.
    pub polls_again: bool,
    /// The tests of further arms with the same pattern, which tell the loop of its timer and of work that waits.
    pub listings: Vec<Vec<Test<'m>>>,
    /// For an interrupt, which of [`Polls::holds`](super::Polls::holds) it sets while it rests.
    pub holds: Option<usize>,
    pub sharing: Sharing,
}

/// What must be so, beyond its pattern, for an arm to run. They are tried in order.
#[derive(Clone)]
pub enum Test<'m> {
    /// The event is not one that another region deferred.
    Offered(StateId),
    /// No earlier row has taken the leaves of these lanes.
    Untaken(Range<Lane>),
    /// The error is that of this state, or of one inside it.
    Owns(StateId),
    Condition(&'m Condition<'m>),
    /// The leaf in the arm's lane is not one of these.
    Outside(Leaves),
    Unfired(Slot),
    Finished(Slot),
    /// The state has this bit, or has finished through `final` or its regions.
    Ended(Option<Slot>, &'m Finish),
    /// Its own state had been entered by this moment.
    Begun(Birth),
    /// Always holds, and reads a time that is kept, unless it has been `drawn`.
    Draw {
        code: Code<'m>,
        drawn: Slot,
        kept: Slot,
    },
    Due {
        clock: Slot,
        length: Length<'m>,
        seen: Option<Slot>,
    },
    /// Always holds, and sets the bit of a row that can be held back.
    NoteDue(Slot),
    /// None of these holds is set.
    NotHeld(Vec<usize>),
    Guard(Code<'m>),
    /// Always holds, and begins a stretch unless one is running.
    InStretch {
        running: Slot,
        clock: Slot,
    },
    /// Always holds, and sets the `fired` bit.
    UseUpStretch(Slot),
    /// The interrupt's target is not active.
    NotResting,
    /// Never holds, and notes the clock.
    Miss {
        clock: Slot,
        seen: Slot,
    },
    /// Never holds, and ends the stretch unless the row was `InStretch`.
    EndStretch {
        running: Slot,
        fired: Slot,
        held: Option<Slot>,
        /// The bit and the length of a time that is read once in each stretch.
        drawn: Option<(Slot, Slot)>,
    },
    /// The rest are only for listings.
    Marked(Slot),
    Unmarked(Slot),
    /// Never holds, and lists the timer.
    List {
        clock: Slot,
        length: Length<'m>,
        held: Option<Slot>,
        seen: Option<Slot>,
    },
    /// Never holds, and lists a timer whose pattern may not fit.
    ListMiss {
        clock: Slot,
        seen: Slot,
    },
    /// The loop has asked for work too.
    WantsWork,
    HasRunOut {
        clock: Slot,
        length: Length<'m>,
    },
    /// The stack allows this.
    Allows(Op),
    /// Never holds, and notes that the next poll has something to do.
    Work,
}

#[derive(Clone, Copy)]
pub enum Length<'m> {
    EachPoll(Code<'m>),
    Kept(Slot),
}

impl<'m> Arm<'m> {
    /// The arms of a row, without their tests. Two alternatives share one only if they `are_alike`.
    pub(super) fn all_of(
        row: &'m Row<'m>,
        tree: &Tree,
        destinations: &mut Destinations,
        are_alike: impl Fn(&Alternative, &Alternative) -> bool,
    ) -> Vec<Self> {
        let mut arms: Vec<Self> = Vec::new();
        // A leaf is listed once, or a failing guard would run once for each listing.
        let mut claimed = Leaves::default();
        for alternative in &row.alternatives {
            let lane = alternative.lane(tree);
            let leaves = match alternative.state {
                None if tree.has_regions => tree.lanes[lane].clone(),
                _ => alternative.leaves.and(&tree.lanes[lane]).without(&claimed),
            };
            if leaves.is_empty() {
                continue;
            }
            if !tree.has_regions && alternative.is_certain(tree) && !row.takes_error() {
                claimed.add(&leaves);
            }
            let level = match row.uses_own_state() || row.calls.unknown {
                true => alternative.level(tree),
                false => Level::of_leaves(lane),
            };
            // With regions, several alternatives can be active, so their order counts.
            let earliest = match tree.has_regions {
                true => arms.len().saturating_sub(1),
                false => 0,
            };
            let fits = |arm: &&mut Self| {
                let first = arm.cases[0].0;
                arm.level == level
                    && can_share(first, alternative, tree)
                    && are_alike(first, alternative)
            };
            match arms[earliest..].iter_mut().find(fits) {
                Some(arm) => arm.cases.push((alternative, leaves)),
                None => arms.push(Self {
                    destinations: destinations.of(row, alternative),
                    ..Self::new(
                        row,
                        level,
                        tree.lanes_in(alternative.state),
                        vec![(alternative, leaves)],
                    )
                }),
            }
        }
        arms
    }

    pub(super) fn new(
        row: &'m Row<'m>,
        level: Level,
        lanes: Range<Lane>,
        cases: Vec<(&'m Alternative<'m>, Leaves)>,
    ) -> Self {
        Self {
            row,
            level,
            lanes,
            cases,
            tests: Vec::new(),
            destinations: Vec::new(),
            is_note: false,
            uses_up: None,
            begins: Begins::InPresent,
            polls_again: false,
            listings: Vec::new(),
            holds: None,
            sharing: Sharing::default(),
        }
    }

    pub fn lane(&self) -> Lane {
        self.lanes.start
    }

    /// Whether it is of `_` or `!A`.
    pub fn is_of_any_state(&self) -> bool {
        self.cases[0].0.state.is_none()
    }

    pub fn leaves(&self) -> Leaves {
        self.cases.iter().map(|(_, leaves)| leaves).collect()
    }

    /// The innermost state that is surely active when it runs.
    pub fn known_active(&self, tree: &Tree) -> Scope {
        let holds_all = |outer: &StateId| {
            let mut states = self.cases.iter().map(|(alternative, _)| alternative.state);
            states.all(|state| state.is_some_and(|state| tree.holds(*outer, state)))
        };
        tree.outwards(self.cases[0].0.state?).find(holds_all)
    }

    /// Whether a poll may have more to try after this arm has run.
    pub(super) fn lets_poll_go_on(&self) -> bool {
        self.row.can_stay() || self.holds.is_some()
    }

    /// The region of its own state.
    pub fn region(&self, tree: &Tree) -> Scope {
        tree[self.cases[0].0.state?].region
    }

    pub(super) fn add_conditions(&mut self, tree: &Tree) {
        let conditions = self.cases[0].0.outside_conditions(tree);
        self.tests
            .extend(conditions.into_iter().map(Test::Condition));
    }
}

/// Whether two alternatives need the same tests and the same body.
fn can_share(first: &Alternative, second: &Alternative, tree: &Tree) -> bool {
    let is_plain = |it: &Alternative| it.outside_conditions(tree).is_empty();
    let are_sibling_leaves = first
        .state
        .zip(second.state)
        .is_some_and(|(first, second)| {
            let (first, second) = (&tree[first], &tree[second]);
            first.is_leaf() && second.is_leaf() && first.parent == second.parent
        });
    is_plain(first)
        && is_plain(second)
        && first.join == second.join
        && first.moves == second.moves
        && (!tree.has_regions || are_sibling_leaves)
}

/// The lanes that a row, given as its arms, looks at. There are none for `_` and `!A`.
pub(super) fn lanes_of(arms: &[Arm]) -> Vec<Lane> {
    let named = arms.iter().filter(|arm| !arm.is_of_any_state());
    let mut lanes: Vec<_> = named.map(Arm::lane).collect();
    lanes.sort_unstable();
    lanes.dedup();
    lanes
}

/// The lanes of a run of rows once one more has joined it, if it can. A run looks at one lane,
/// as there two rows both match only if one's state is inside the other's.
pub(super) fn joined(run: &[Lane], row: &[Lane]) -> Option<Vec<Lane>> {
    match (run, row) {
        ([] | [_], []) => Some(run.to_vec()),
        ([], [_]) => Some(row.to_vec()),
        ([first], [second]) if first == second => Some(run.to_vec()),
        _ => None,
    }
}

/// Splits the rows, each given as its arms, into runs.
pub(super) fn runs<'m>(rows: Vec<Vec<Arm<'m>>>) -> Vec<(Vec<Lane>, Vec<Vec<Arm<'m>>>)> {
    let mut runs: Vec<(Vec<Lane>, Vec<Vec<Arm>>)> = Vec::new();
    for arms in rows {
        let lanes = lanes_of(&arms);
        match runs
            .last_mut()
            .and_then(|run| Some((joined(&run.0, &lanes)?, run)))
        {
            Some((lanes, run)) => {
                run.0 = lanes;
                run.1.push(arms);
            }
            None => runs.push((lanes, vec![arms])),
        }
    }
    runs
}

/// How a row shares its event with the rows of other regions.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// An earlier row may have taken the event, for other leaves.
    pub follows: bool,
    /// A later row that may take it too.
    pub precedes: Option<RowId>,
    /// A script in another region may be waiting for it.
    pub is_awaited: bool,
    /// An earlier row whose transition may exit what this one's would.
    pub loses_to: Option<RowId>,
}

impl Sharing {
    pub fn is_alone(self) -> bool {
        !self.follows && !self.passes_on()
    }

    /// Whether something later may take the event too.
    pub fn passes_on(self) -> bool {
        self.precedes.is_some() || self.is_awaited
    }
}

/// When a row that fires at a moment begins. It is in the present if a flag in `unless` says that
/// something which it waited for came about only there.
pub enum Begins {
    /// The world has set it off.
    InPresent,
    /// At the moment, if its timer ran out there or something there has freed it.
    WithTimer { unless: Vec<Flag> },
    /// At the moment if one of these states `finished` there, or if it `follows` whatever else
    /// began there.
    After {
        finished: Vec<Flag>,
        follows: bool,
        unless: Vec<Flag>,
    },
}

/// What tells whether a state had been entered by a moment.
#[derive(Clone, Copy)]
pub enum Birth {
    Clock(Slot),
    Ahead(Slot),
}

//! Which polled row fires: timers, `done`, stretches, interrupts and requests.

use super::arm::{Arm, Length, Pass, Test, runs};
use super::destination::Destinations;
use super::holds::Hold;
use super::moments::Moments;
use super::slots::{RowSlots, Slot, Slots};
use crate::model::{Leaves, Machine, Row, Tree};
use crate::syntax::{Code, Trigger};

pub struct Polls<'m> {
    pub steps: Vec<PollStep<'m>>,
    /// The ways in which resting interrupts hold later ones back.
    pub holds: Vec<Hold>,
}

pub enum PollStep<'m> {
    /// Takes a waiting request of at least this priority, unless one of the first so many holds drops it.
    Request {
        priority: i32,
        holds: usize,
    },
    Pass(Pass<'m>),
}

impl<'m> Polls<'m> {
    pub(super) fn new(
        machine: &'m Machine<'m>,
        slots: &Slots,
        destinations: &mut Destinations,
    ) -> Self {
        let tree = &machine.tree;
        let rows: Vec<_> = (machine.rows.iter())
            .filter(|row| row.is_polled() && row.body.defer.is_none())
            .collect();
        let interrupts: Vec<_> = rows.iter().filter(|row| row.is_interrupt()).collect();
        let moments = Moments::new(machine, slots);
        let mut polls = Self {
            steps: Vec::new(),
            holds: Vec::new(),
        };
        // A request may come between any two priorities.
        for group in rows.chunk_by(|a, b| !slots.requests || a.priority() == b.priority()) {
            polls.add_request(group[0].priority(), slots);
            let mut planned = Vec::new();
            for row in group {
                let mut arms = Arm::all_of(row, tree, destinations, |a, b| moments.are_alike(a, b));
                match row.trigger {
                    Trigger::None => {
                        let later = &interrupts[interrupts.partition_point(|it| it.id <= row.id)..];
                        polls.plan_untriggered(&mut arms, later, slots, tree);
                    }
                    _ => arms = with_triggers(arms, slots, tree),
                }
                arms.iter_mut().for_each(|arm| moments.plan(arm));
                let notes = notes_after_staying(&arms, slots, tree);
                planned.push(arms);
                planned.extend((!notes.is_empty()).then_some(notes));
            }
            for (lanes, rows) in runs(planned) {
                let passes = split_after_stays(rows, tree).into_iter();
                polls
                    .steps
                    .extend(passes.map(|arms| PollStep::Pass(Pass::new(lanes.clone(), arms))));
            }
        }
        polls.add_request(i32::MIN, slots);
        polls
    }

    pub fn passes(&self) -> impl Iterator<Item = &Pass<'m>> {
        self.steps.iter().filter_map(|step| match step {
            PollStep::Pass(pass) => Some(pass),
            PollStep::Request { .. } => None,
        })
    }

    fn add_request(&mut self, priority: i32, slots: &Slots) {
        let holds = self.holds.len();
        (self.steps).extend((slots.requests).then_some(PollStep::Request { priority, holds }));
    }

    fn plan_untriggered(
        &mut self,
        arms: &mut [Arm<'m>],
        later: &[&&Row],
        slots: &Slots,
        tree: &Tree,
    ) {
        let Some(row) = arms.first().map(|arm| arm.row) else {
            return;
        };
        let stops_it = |at: &usize| row.is_interrupt() && self.holds[*at].stops(row, tree);
        let held_by: Vec<_> = (0..self.holds.len()).filter(stops_it).collect();
        let hold = Some(Hold::of(row, tree)).filter(|hold| {
            row.is_interrupt() && (slots.requests || later.iter().any(|row| hold.stops(row, tree)))
        });
        let holds = hold.map(|hold| {
            (self.holds.iter().position(|known| *known == hold)).unwrap_or_else(|| {
                self.holds.push(hold);
                self.holds.len() - 1
            })
        });
        for arm in arms {
            arm.add_conditions(tree);
            (arm.tests).extend((!held_by.is_empty()).then(|| Test::NotHeld(held_by.clone())));
            arm.tests.extend(row.guard.map(Test::Guard));
            (arm.tests).extend((row.is_interrupt() && holds.is_none()).then_some(Test::NotResting));
            arm.holds = holds;
        }
    }
}

/// Gives a row's arms their tests, and adds after them any that take a note when they don't match.
fn with_triggers<'m>(arms: Vec<Arm<'m>>, slots: &Slots, tree: &Tree) -> Vec<Arm<'m>> {
    let mut all: Vec<Arm> = Vec::new();
    let mut cases = Vec::new();
    let mut arms = arms.into_iter().peekable();
    while let Some(mut arm) = arms.next() {
        let note = match arm.row.trigger {
            Trigger::For(length) => plan_stretch(&mut arm, length, slots, tree),
            _ => plan_timer_or_done(&mut arm, slots, tree),
        };
        cases.extend(arm.cases.iter().map(|(alternative, leaves)| {
            let own = alternative
                .state
                .map(|state| tree[state].leaves.and(&tree.lanes[arm.lane()]));
            (*alternative, own.unwrap_or_else(|| leaves.clone()))
        }));
        let (row, level, lanes) = (arm.row, arm.level, arm.lanes.clone());
        all.push(arm);
        if arms.peek().is_none_or(|next| next.level != level) {
            let cases = std::mem::take(&mut cases);
            all.extend(note.map(|note| Arm {
                tests: vec![note],
                is_note: true,
                ..Arm::new(row, level, lanes, cases)
            }));
        }
    }
    all
}

/// Arms that note the clocks of the alternatives that a body has come before, whose moments would never be over.
fn notes_after_staying<'m>(arms: &[Arm<'m>], slots: &Slots, tree: &Tree) -> Vec<Arm<'m>> {
    let later = (arms.iter().skip(1)).filter(|arm| !arm.is_note && arm.row.can_starve_itself(tree));
    let note = |arm: &Arm<'m>| {
        let (clock, seen) = (
            slots.level(arm.level).clock?,
            slots.row(arm.row.id, arm.level).seen?,
        );
        Some(Arm {
            tests: vec![Test::Miss { clock, seen }],
            is_note: true,
            ..Arm::new(arm.row, arm.level, arm.lanes.clone(), arm.cases.clone())
        })
    };
    later.filter_map(note).collect()
}

fn plan_stretch<'m>(
    arm: &mut Arm<'m>,
    length: Code<'m>,
    slots: &Slots,
    tree: &Tree,
) -> Option<Test<'m>> {
    let own = slots.row(arm.row.id, arm.level);
    let ((running, clock), fired) = own.stretch.zip(own.fired)?;
    arm.add_conditions(tree);
    arm.tests.extend(arm.row.guard.map(Test::Guard));
    (arm.tests).extend([Test::InStretch { running, clock }, Test::Unfired(fired)]);
    arm.tests.extend(is_due(clock, length, own));
    arm.tests.push(Test::UseUpStretch(fired));
    Some(Test::EndStretch {
        running,
        fired,
        held: own.held,
        drawn: own.drawn,
    })
}

fn is_due(clock: Slot, code: Code<'_>, own: RowSlots) -> impl Iterator<Item = Test<'_>> {
    let draw = (own.drawn).map(|(drawn, kept)| Test::Draw { code, drawn, kept });
    let length = (own.drawn).map_or(Length::EachPoll(code), |(_, kept)| Length::Kept(kept));
    let seen = own.seen;
    draw.into_iter().chain([Test::Due {
        clock,
        length,
        seen,
    }])
}

fn plan_timer_or_done<'m>(arm: &mut Arm<'m>, slots: &Slots, tree: &Tree) -> Option<Test<'m>> {
    let (row, shared) = (arm.row, slots.level(arm.level));
    let own = slots.row(row.id, arm.level);
    arm.uses_up = own.fired;
    arm.tests.extend(own.fired.map(Test::Unfired));

    let join = &arm.cases[0].0.join;
    let has_finished = |state, bit: Option<_>| match join.derived(state) {
        Some(finish) => Some(Test::Ended(bit, finish)),
        None => bit.map(Test::Finished),
    };
    match row.trigger.time().zip(shared.clock) {
        Some((length, clock)) => arm.tests.extend(is_due(clock, length, own)),
        None => {
            let own = has_finished(arm.cases[0].0.state, shared.finished);
            arm.tests.extend(own.filter(|_| !join.skips_own));
        }
    }
    arm.tests.extend(own.held.map(Test::NoteDue));
    if own.held.is_some() || own.seen.is_some() || own.drawn.is_some() {
        test_leaves_last(arm, tree);
    }
    arm.add_conditions(tree);
    let others = join
        .others
        .iter()
        .map(|it| (*it, slots.level(tree.level(*it))));
    (arm.tests).extend(others.filter_map(|(it, level)| has_finished(Some(it), level.finished)));
    arm.tests.extend(row.guard.map(Test::Guard));

    let (clock, seen) = shared.clock.zip(own.seen)?;
    let may_miss = (row.alternatives.iter()).any(|it| it.can_miss(tree));
    may_miss.then_some(Test::Miss { clock, seen })
}

/// Lets a row read its time, and notice that it is due, even in the leaves that its conditions take out.
fn test_leaves_last(arm: &mut Arm, tree: &Tree) {
    let (row, lane) = (arm.row, &tree.lanes[arm.lane()]);
    for (alternative, leaves) in &mut arm.cases {
        let needs_one_leaf = (alternative.fields.iter())
            .any(|(owner, _)| tree[*owner].is_leaf() && !tree.has_regions);
        if let Some(state) = alternative.state.filter(|_| !needs_one_leaf) {
            leaves.add(&tree[state].leaves.and(lane).without(&row.leaves));
        }
    }
    let excluded = arm.leaves().without(&row.leaves);
    if !excluded.is_empty() {
        arm.tests.push(Test::Outside(excluded));
    }
}

/// A `match` runs one arm, but polling goes on after a row that stays. So the rows that
/// follow such a row in any of its leaves go into a further `match`.
fn split_after_stays<'m>(rows: Vec<Vec<Arm<'m>>>, tree: &Tree) -> Vec<Vec<Arm<'m>>> {
    let mut passes: Vec<Vec<Arm>> = Vec::new();
    let mut earliest_pass = vec![0; tree.leaves.len()];
    for arms in rows {
        let mut leaves = Leaves::default();
        for arm in &arms {
            leaves.add(&match arm.is_of_any_state() && tree.has_regions {
                true => tree.leaves_in(None),
                false => arm.leaves(),
            });
        }
        let pass = leaves.highest_in(&earliest_pass).unwrap_or(0);
        let goes_on = arms.iter().any(Arm::lets_poll_go_on);
        leaves.set_in(&mut earliest_pass, pass + usize::from(goes_on));
        passes.resize_with(passes.len().max(pass + 1), Vec::new);
        passes[pass].extend(arms);
    }
    passes
}

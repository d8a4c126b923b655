//! What each polled row has to do with moments: whether it makes one, waits one out, or begins at one.

use super::arm::{Arm, Begins, Birth, Test};
use super::slots::{Slots, waits_for_state};
use crate::model::{Alternative, Machine, Row, StateId, Tree};
use crate::syntax::Trigger;

pub(super) struct Moments<'p> {
    tree: &'p Tree<'p>,
    slots: &'p Slots,
    /// For each state, whether a row with neither trigger nor guard leaves it.
    is_choice: Vec<bool>,
}

impl<'p> Moments<'p> {
    pub fn new(machine: &'p Machine<'p>, slots: &'p Slots) -> Self {
        let tree = &machine.tree;
        let mut is_choice = vec![false; tree.states.len()];
        let is_sure = |row: &&Row| {
            matches!(row.trigger, Trigger::None) && row.is_unconditional() && !row.body.can_stay
        };
        for row in machine.rows.iter().filter(is_sure) {
            for source in row.alternatives.iter().filter(|it| it.is_certain(tree)) {
                let Some(own) = source.state else { continue };
                let is_left = |state: StateId| {
                    tree[state].leaves.without(&source.leaves).is_empty()
                        && row.known_targets().all(|target| target.exits(state, tree))
                };
                for state in (own..=tree.last_inside(own)).filter(|state| is_left(*state)) {
                    is_choice[state] = true;
                }
            }
        }
        Self {
            tree,
            slots,
            is_choice,
        }
    }

    fn is_of_choice(&self, source: &Alternative) -> bool {
        source.state.is_some_and(|state| self.is_choice[state])
    }

    /// Whether one arm can serve both.
    pub fn are_alike(&self, first: &Alternative, second: &Alternative) -> bool {
        let key = |it: &Alternative| {
            (
                it.state.map(|it| self.slots.is_clocked[it]),
                it.level(self.tree),
            )
        };
        self.is_of_choice(first) == self.is_of_choice(second)
            && (!self.slots.has_moments || key(first) == key(second))
    }

    /// Completes an arm that has its other tests.
    pub fn plan(&self, arm: &mut Arm) {
        if arm.is_note {
            arm.listings.extend(self.miss_listing(arm));
            return;
        }
        arm.begins = self.begins(arm);
        arm.polls_again = self.may_come_before_another(arm);
        arm.listings = self.timer_listings(arm);
        arm.listings.extend(work_listing(arm));
        if let Some(birth) = self.birth(arm) {
            arm.tests.insert(0, Test::Begun(birth));
        }
    }

    /// Whether it fires once in a visit and stays, while a later alternative may be active too.
    fn may_come_before_another(&self, arm: &Arm) -> bool {
        let (row, own) = (arm.row, arm.cases[0].0);
        let fires_once = row.targets.is_empty() && arm.uses_up.is_some();
        let mut later = (row
            .alternatives
            .iter()
            .skip_while(|it| !std::ptr::eq(*it, own)))
        .skip(1);
        let is_beside = |other: &Alternative| {
            (arm.cases
                .iter()
                .filter_map(|(it, _)| it.state.zip(other.state)))
            .any(|(a, b)| a != b && self.tree.can_be_active_together(a, b))
        };
        fires_once && self.tree.has_regions && later.any(is_beside)
    }

    fn birth(&self, arm: &Arm) -> Option<Birth> {
        let (row, source) = (arm.row, arm.cases[0].0);
        let level = self.slots.level(source.level(self.tree));
        // A state that has yet to begin has no timer that is due, but it must not draw a time either.
        let is_implied = row.is_timer() && !row.keeps_its_time();
        let birth = match source.state.is_none_or(|own| self.slots.is_clocked[own]) {
            true => level.clock.map(Birth::Clock),
            false => None,
        };
        let birth = birth.or(level.ahead.map(Birth::Ahead));
        birth.filter(|_| self.slots.has_moments && waits_for_state(row, source) && !is_implied)
    }

    fn begins(&self, arm: &Arm) -> Begins {
        let (row, source, tree) = (arm.row, arm.cases[0].0, self.tree);
        match row.trigger {
            Trigger::After(_) | Trigger::AfterOnce(_) => Begins::WithTimer,
            Trigger::None if row.guard.is_none() || self.is_of_choice(source) => Begins::After {
                finished: Vec::new(),
                follows: true,
            },
            Trigger::Done(_) => {
                let named = source.join.others.iter().map(|it| tree.level(*it));
                let named: Vec<_> = named
                    .chain((!source.join.skips_own).then_some(arm.level))
                    .collect();
                let inner = (source.join.inner_causes())
                    .filter(|it| !named.contains(&tree.level(*it)))
                    .map(|it| (tree.level(it), Some(it)));
                let causes = named.iter().map(|level| (*level, None)).chain(inner);
                let finished =
                    causes.filter_map(|(level, state)| self.slots.just_finished(level, state));
                let waits_for_more =
                    |(it, _): &(&Alternative, _)| !it.conditions.is_empty() || it.can_miss(tree);
                Begins::After {
                    finished: finished.collect(),
                    // Without moments of its own, a machine has only those of the one that runs it.
                    follows: row.guard.is_none()
                        && (!self.slots.has_moments || arm.cases.iter().any(waits_for_more)),
                }
            }
            _ => Begins::InPresent,
        }
    }

    fn miss_listing<'m>(&self, arm: &Arm<'m>) -> Option<Vec<Test<'m>>> {
        let [Test::Miss { clock, seen }] = arm.tests[..] else {
            return None;
        };
        let drawn = self.slots.row(arm.row.id, arm.level).drawn;
        let is_drawn = drawn.map(|(drawn, _)| Test::Marked(drawn));
        let list = Test::ListMiss { clock, seen };
        Some(is_drawn.into_iter().chain([list]).collect())
    }

    fn timer_listings<'m>(&self, arm: &Arm<'m>) -> Vec<Vec<Test<'m>>> {
        let own = self.slots.row(arm.row.id, arm.level);
        let list = arm.tests.iter().find_map(|test| match *test {
            Test::Due {
                clock,
                length,
                seen,
            } => Some(Test::List {
                clock,
                length,
                held: own.held,
                seen,
            }),
            _ => None,
        });
        let Some(list) = list else {
            return Vec::new();
        };
        let running = own.stretch.map(|(running, _)| Test::Marked(running));
        // The next poll ends a stretch whose source doesn't match, so that has no moment.
        let conditions =
            (arm.tests.iter()).filter(|it| running.is_some() && matches!(it, Test::Condition(_)));
        let live: Vec<_> = (conditions.cloned().chain(running.clone()))
            .chain(own.fired.map(Test::Unfired))
            .collect();
        let Some((drawn, _)) = own.drawn else {
            return vec![[live, vec![list]].concat()];
        };
        vec![
            [&live[..], &[Test::Marked(drawn), list]].concat(),
            [
                &live[..],
                &[Test::WantsWork, Test::Unmarked(drawn), Test::Work],
            ]
            .concat(),
        ]
    }
}

/// For a row that is sure to fire once its tests hold, without a guard to ask.
fn work_listing<'m>(arm: &Arm<'m>) -> Option<Vec<Test<'m>>> {
    let row = arm.row;
    let is_held = |test: &Test| matches!(test, Test::NoteDue(_) | Test::Due { seen: Some(_), .. });
    let fires_once = row.targets.is_empty() && arm.uses_up.is_some();
    // Any other timer that is due is listed as such.
    if row.body.can_stay && !fires_once || row.is_timer() && !arm.tests.iter().any(is_held) {
        return None;
    }
    let mut tests = vec![Test::WantsWork];
    for test in &arm.tests {
        tests.push(match *test {
            Test::Guard(_) | Test::NotHeld(_) | Test::InStretch { .. } => return None,
            Test::NoteDue(_) => continue,
            Test::Draw { drawn, .. } => Test::Marked(drawn),
            Test::Due { clock, length, .. } => Test::HasRunOut { clock, length },
            _ => test.clone(),
        });
    }
    tests.extend(arm.holds.map(|_| Test::NotResting));
    let refusable = row.known_targets().filter(|target| target.can_be_refused());
    tests.extend(refusable.map(|target| Test::Allows(target.op)));
    tests.push(Test::Work);
    Some(tests)
}

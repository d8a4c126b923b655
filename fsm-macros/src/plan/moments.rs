//! What each polled row has to do with moments: whether it makes one, waits one out, or begins at one.

use super::arm::{Arm, Begins, Birth, Test};
use super::slots::{Flag, Slots, waits_for_state};
use crate::model::{Alternative, Machine, Tree};
use crate::syntax::Trigger;

pub(super) struct Moments<'p> {
    tree: &'p Tree<'p>,
    slots: &'p Slots,
}

impl<'p> Moments<'p> {
    pub fn new(machine: &'p Machine<'p>, slots: &'p Slots) -> Self {
        let tree = &machine.tree;
        Self { tree, slots }
    }

    /// Whether one arm can serve both.
    pub fn are_alike(&self, first: &Alternative, second: &Alternative) -> bool {
        let key = |it: &Alternative| {
            (
                it.state.map(|it| self.slots.is_clocked[it]),
                it.level(self.tree),
            )
        };
        self.slots.choices.include(first) == self.slots.choices.include(second)
            && self.changes(first) == self.changes(second)
            && (!self.slots.meets_moments || key(first) == key(second))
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
        birth.filter(|_| self.slots.meets_moments && waits_for_state(row, source) && !is_implied)
    }

    fn begins(&self, arm: &Arm) -> Begins {
        let (row, source) = (arm.row, arm.cases[0].0);
        if !self.slots.choices.may_begin_at_moment(row, source) {
            return Begins::InPresent;
        }
        let mut unless = self.changes(source);
        let (finished, follows) = match row.trigger {
            Trigger::None => (Vec::new(), true),
            Trigger::Done(_) => {
                let causes = source.causes_of_done(self.tree);
                unless.extend(self.slots.flags(&causes, |it| it.finished_ahead));
                let waits_for_more = (arm.cases.iter()).any(|(it, _)| it.waits_for_more(self.tree));
                (
                    self.slots.flags(&causes, |it| it.finished_now),
                    row.guard.is_none() && waits_for_more,
                )
            }
            _ => return Begins::WithTimer { unless },
        };
        Begins::After {
            finished,
            follows,
            unless,
        }
    }

    /// What tells whether the states of its conditions were entered or left after the moment.
    fn changes(&self, source: &Alternative) -> Vec<Flag> {
        let bits = (source.conditions.iter()).filter_map(|it| self.slots.changed.get(&it.state));
        let if_active = None;
        bits.map(|&bit| Flag { bit, if_active }).collect()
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

//! Draws a machine of a given shape.
//!
//! Every leaf leads on to the next, so a run keeps moving. Each polled row uses up its cause, and
//! a raised event raises no other, so no call comes near the limit of steps.

use fastrand::Rng;

use crate::machine::{
    DEFERRED, EventId, Machine, Row, SHORTEST, State, StateId, Step, Target, Trigger,
};
use crate::work::Work;

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Guards,
    /// A quarter of the events carry a number.
    Payloads,
    /// `events PATH;`
    SharedEvents,
    Fields,
    /// Timers, polled guards and `update` hooks.
    Time,
    /// `_ if health == 0 => Dead`, and a `_` row for an event.
    Interrupt,
    Raise,
    Defer,
    Stack,
    Regions(usize),
    /// In this percentage of the leaves.
    Scripts(u32),
    /// The scripts are in machines that are `run`.
    Runs,
    Errors,
    Settled,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub states: usize,
    pub levels: usize,
    /// The percentage of the `enter` and `exit` hooks that exist.
    pub hooks: u32,
    pub features: &'static [Feature],
}

const MENUS: usize = 2;

impl Shape {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn regions(&self) -> Option<usize> {
        self.features.iter().find_map(|feature| match feature {
            Feature::Regions(count) => Some(*count),
            _ => None,
        })
    }

    pub fn scripts(&self) -> Option<u32> {
        self.features.iter().find_map(|feature| match feature {
            Feature::Scripts(percent) => Some(*percent),
            _ => None,
        })
    }

    pub fn generate(self, seed: u64) -> Machine {
        let mut random = Rng::with_seed(seed);
        let mut generator = Generator {
            shape: self,
            work: Work::new(random.fork()),
            random,
            machine: Machine {
                has_shared_events: self.has(Feature::SharedEvents),
                can_fail: self.has(Feature::Errors),
                is_settled: self.has(Feature::Settled),
                runs_scripts: self.has(Feature::Runs),
                ..Machine::default()
            },
            ordinary: 0,
        };
        generator.add_states();
        generator.add_hooks();
        generator.add_rows();
        generator.machine
    }
}

struct Generator {
    shape: Shape,
    random: Rng,
    work: Work,
    machine: Machine,
    /// The states from here on are the interrupt's target, or the menus that are pushed.
    ordinary: usize,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn add_state(&mut self, parent: Option<StateId>) -> StateId {
        self.machine.states.push(State {
            parent,
            ..State::default()
        });
        self.machine.states.len() - 1
    }

    fn add_states(&mut self) {
        let shape = self.shape;
        let special = usize::from(shape.has(Feature::Interrupt))
            + MENUS * usize::from(shape.has(Feature::Stack));
        self.ordinary = shape.states - special;
        match shape.regions() {
            Some(regions) => {
                self.machine.has_regions = true;
                for _ in 0..regions {
                    let region = self.add_state(None);
                    self.grow(Some(region), shape.states / regions - 1, shape.levels - 1);
                }
                self.ordinary = self.machine.states.len();
            }
            None => self.grow(None, self.ordinary, shape.levels),
        }
        for _ in 0..special {
            self.add_state(None);
        }
    }

    /// Adds `count` states, with at least two children of `parent`. The first goes to full depth.
    fn grow(&mut self, parent: Option<StateId>, count: usize, levels: usize) {
        let mut left = count;
        while left > 0 {
            let is_first = left == count;
            let state = self.add_state(parent);
            left -= 1;
            let room = left.saturating_sub(is_first.into());
            if levels > 1 && room >= 2 && (is_first || self.chance(45)) {
                let least = if is_first { 2 * (levels - 1) } else { 2 }.min(room);
                let inside = self.random.usize(least..=(count / 2).clamp(least, room));
                self.grow(Some(state), inside, levels - 1);
                left -= inside;
            }
        }
    }

    fn is_region(&self, state: StateId) -> bool {
        self.machine.has_regions && self.machine.states[state].parent.is_none()
    }

    fn add_hooks(&mut self) {
        let shape = self.shape;
        for id in self.machine.ids() {
            if self.is_region(id) {
                continue;
            }
            let (lane, is_leaf) = (self.machine.lane(id), self.machine.is_leaf(id));
            let mut state = self.machine.states[id].clone();
            if self.chance(shape.hooks) {
                state.enter = self.work.action(lane);
            }
            if self.chance(shape.hooks) {
                state.exit = self.work.action(lane);
            }
            if shape.has(Feature::Time) && self.chance(if is_leaf { 70 } else { 30 }) {
                state.update = self.work.update(lane);
            }
            if shape.has(Feature::Errors) && is_leaf && self.chance(30) {
                state.update += &Work::check(lane);
            }
            if shape.has(Feature::Stack) && self.chance(25) {
                (state.pause, state.resume) = (self.work.action(lane), self.work.action(lane));
            }
            if is_leaf && id < self.ordinary {
                if shape.has(Feature::Fields) && self.chance(35) {
                    state.counts_hits = true;
                    state.exit += &Work::score(lane, "*hits");
                }
                let is_first = id == self.machine.first_leaf(0);
                if (shape.scripts()).is_some_and(|percent| is_first || self.chance(percent)) {
                    state.script = self.script(lane);
                }
            }
            self.machine.states[id] = state;
        }
        if shape.has(Feature::Interrupt) {
            self.machine.states[self.ordinary].exit += Work::REVIVE;
        }
    }

    /// Exact in binary and longer than a frame, but seldom a whole number of frames.
    fn length(&mut self, most_frames: u16) -> f32 {
        SHORTEST + f32::from(self.random.u16(..=4 * most_frames - 8)) / 256.0
    }

    fn script(&mut self, lane: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for _ in 0..self.random.usize(2..=4) {
            steps.push(Step::Work(self.work.action(lane)));
            steps.push(match self.random.u8(..6) {
                0 => Step::WaitFrame,
                1 => Step::WaitUntil(Work::has_landed(lane)),
                2 => Step::Volley {
                    rounds: self.random.u32(2..=4),
                    work: Work::score(lane, "round"),
                    pause: self.length(8),
                },
                _ => Step::Wait(self.length(16)),
            });
        }
        steps
    }

    fn add_rows(&mut self) {
        let shape = self.shape;
        let events = (5 + shape.states / 3).min(32);
        let has_payload = |event| shape.has(Feature::Payloads) && event % 4 == 3;
        self.machine.payloads = (0..events).map(has_payload).collect();

        if shape.has(Feature::Interrupt) {
            let mut row = Row::new(None, Trigger::Polled, Target::State(self.ordinary));
            row.guard = Some(Work::IS_DEAD.to_owned());
            self.machine.rows.push(row);
        }
        // Children come before their parents, whose rows are then the fallback.
        for state in self.machine.children(None) {
            self.add_rows_within(state);
        }
        if shape.has(Feature::Interrupt) {
            self.machine.payloads.push(false);
            self.add_row(None, Trigger::Event(events), Target::State(self.ordinary));
        }
        if shape.has(Feature::Raise) {
            self.add_raises();
        }
    }

    fn add_rows_within(&mut self, state: StateId) {
        for child in self.machine.children(Some(state)) {
            self.add_rows_within(child);
        }
        if state >= self.ordinary {
            self.add_special_rows(state);
        } else if self.machine.is_leaf(state) {
            self.add_leaf_rows(state);
        } else if !self.is_region(state) {
            self.add_parent_rows(state);
        }
        let is_top = self.machine.states[state].parent.is_none() && state < self.ordinary;
        if self.shape.has(Feature::Stack) && is_top && (state == 0 || self.chance(50)) {
            self.add_event_row(state, Target::Push(self.ordinary));
        }
    }

    fn add_special_rows(&mut self, state: StateId) {
        if self.shape.has(Feature::Interrupt) {
            self.add_event_row(state, Target::State(0));
            return;
        }
        self.add_event_row(state, Target::Pop);
        self.add_event_row(state, Target::Stay);
        if state + 1 < self.machine.states.len() {
            self.add_event_row(state, Target::Push(state + 1));
        }
    }

    fn add_leaf_rows(&mut self, leaf: StateId) {
        let shape = self.shape;
        let mut ring = self.neighbours(leaf);
        ring.retain(|&state| self.machine.is_leaf(state));
        let next = *ring.iter().find(|&&next| next > leaf).unwrap_or(&ring[0]);
        let next = Target::State(next);

        let has_script = !self.machine.states[leaf].script.is_empty();
        if shape.has(Feature::Defer) && (leaf == ring[0] || self.chance(25)) {
            let row = Row::new(Some(leaf), Trigger::Event(DEFERRED), Target::Defer);
            self.machine.rows.push(row);
        }
        if has_script {
            self.add_row(Some(leaf), Trigger::Done, next);
        } else if shape.has(Feature::Time) && self.chance(45) {
            let timer = Trigger::After(self.length(30));
            self.add_row(Some(leaf), timer, next);
        } else {
            self.add_event_row(leaf, next);
        }
        if shape.has(Feature::Time) && !has_script && self.chance(45) {
            let target = self.target_outside(leaf);
            self.add_row(Some(leaf), Trigger::Polled, target);
        }
        if self.machine.states[leaf].counts_hits {
            self.add_counting_rows(leaf);
        }
        for _ in 0..self.random.usize(1..=2) {
            let target = match self.random.u8(..10) {
                0 | 1 => Target::Stay,
                2 => Target::State(leaf),
                _ => self.target_outside(leaf),
            };
            self.add_guarded_row(leaf, target);
        }
    }

    /// The third of these events leaves the state.
    fn add_counting_rows(&mut self, leaf: StateId) {
        if let Some(event) = self.free_event(leaf) {
            let mut row = Row::new(Some(leaf), Trigger::Event(event), Target::Stay);
            (row.guard, row.work) = (Some("*hits < 2".to_owned()), "*hits += 1;".to_owned());
            self.machine.rows.push(row);
            let target = self.target_outside(leaf);
            self.add_row(Some(leaf), Trigger::Event(event), target);
        }
    }

    fn add_parent_rows(&mut self, parent: StateId) {
        let target = self.target_outside(parent);
        self.add_guarded_row(parent, target);

        // So that the clocks to restart are the same from every leaf, as statig's form needs.
        let machine = &self.machine;
        let is_plain = |&leaf: &StateId| {
            let mut between = machine.path(leaf).into_iter();
            machine.contains(parent, leaf)
                && !between.any(|state| state > parent && state < leaf && machine.has_clock(state))
        };
        let inner: Vec<_> = machine.leaves().into_iter().filter(is_plain).collect();
        if let Some(leaf) = self.random.choice(inner).filter(|_| self.chance(50)) {
            self.add_guarded_row(parent, Target::State(leaf));
        }

        if self.shape.has(Feature::Time) && self.chance(40) {
            let trigger = match self.random.bool() {
                true => Trigger::After(1.0 + self.length(60)),
                false => Trigger::Polled,
            };
            let target = self.target_outside(parent);
            self.add_row(Some(parent), trigger, target);
        }
    }

    /// The states that an ordinary row of `state` may name.
    fn neighbours(&self, state: StateId) -> Vec<StateId> {
        let lane = self.machine.lane(state);
        let is_near = |&other: &StateId| self.machine.lane(other) == lane && !self.is_region(other);
        (0..self.ordinary).filter(is_near).collect()
    }

    /// More often than not, a sibling.
    fn target_outside(&mut self, state: StateId) -> Target {
        let prefers_sibling = self.chance(60);
        let machine = &self.machine;
        let mut targets = self.neighbours(state);
        targets.retain(|&other| !machine.contains(other, state) && !machine.contains(state, other));
        if prefers_sibling {
            targets.retain(|&other| machine.states[other].parent == machine.states[state].parent);
        }
        Target::State(self.random.choice(targets).expect("a state has a sibling"))
    }

    /// One that no row in `state` takes yet. A region has its own events, and shares the first two.
    fn free_event(&mut self, state: StateId) -> Option<EventId> {
        let machine = &self.machine;
        let (lane, lanes) = (machine.lane(state), self.shape.regions().unwrap_or(1));
        let is_inside = |row: &&Row| row.source.is_some_and(|id| machine.contains(state, id));
        let rows = machine.rows.iter().filter(is_inside);
        let taken: Vec<_> = rows.filter_map(Row::event).collect();
        // Leaves keep off the last third, so that some are left for their parents.
        let is_for_leaves = self.shape.levels > 1 && machine.is_leaf(state) && lanes == 1;
        let end = machine.payloads.len() * if is_for_leaves { 2 } else { 3 } / 3;
        let is_own = |event: &EventId| *event < 2 || event % lanes == lane;
        let free = (0..end).filter(|event| is_own(event) && !taken.contains(event));
        self.random.choice(free.collect::<Vec<_>>())
    }

    fn add_event_row(&mut self, source: StateId, target: Target) -> Option<&mut Row> {
        let event = self.free_event(source)?;
        Some(self.add_row(Some(source), Trigger::Event(event), target))
    }

    fn add_guarded_row(&mut self, source: StateId, target: Target) {
        let lane = self.machine.lane(source);
        let is_guarded = self.shape.has(Feature::Guards) && self.chance(45);
        let guard = is_guarded.then(|| self.work.guard(lane));
        let mut later = self.machine.leaves();
        later.retain(|&leaf| self.machine.lane(leaf) > lane);
        let unless = self.random.choice(later).filter(|_| self.chance(25));
        if let Some(row) = self.add_event_row(source, target) {
            (row.guard, row.unless) = (guard, unless);
        }
    }

    fn add_row(&mut self, source: Option<StateId>, trigger: Trigger, target: Target) -> &mut Row {
        let lane = source.map_or(0, |state| self.machine.lane(state));
        let mut row = Row::new(source, trigger, target);
        if trigger == Trigger::Polled {
            let (guard, work) = self.work.cause(lane);
            (row.guard, row.work) = (Some(guard), work);
        } else if row.event().is_some_and(|id| self.machine.payloads[id]) {
            row.work = Work::score(lane, "amount");
        } else if target == Target::Stay || self.chance(35) {
            row.work = self.work.action(lane);
        }
        if self.shape.has(Feature::Errors) && row.event().is_some() && self.chance(30) {
            row.work.insert_str(0, &Work::check(lane));
        }
        self.machine.rows.push(row);
        self.machine.rows.last_mut().expect("it was just added")
    }

    /// Some rows raise an event that their target takes. Only even events are raised, and their
    /// own rows raise nothing.
    fn add_raises(&mut self) {
        let mut is_first = true;
        for at in 0..self.machine.rows.len() {
            let row = &self.machine.rows[at];
            let Target::State(target) = row.target else {
                continue;
            };
            let answers = self.machine.rows_in(self.machine.first_leaf(target));
            let raised = answers.filter_map(Row::event).find(|event| event % 2 == 0);
            let may_raise = row.source.is_some() && row.event().is_none_or(|id| id % 2 == 1);
            if let Some(event) = raised.filter(|_| may_raise && (is_first || self.chance(40))) {
                self.machine.rows[at].raise = Some((self.work.guard(0), event));
                is_first = false;
            }
        }
    }
}

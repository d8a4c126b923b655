//! Makes a valid random machine from a seed.

mod code;
mod joins;
mod repair;
mod rows;
mod scripts;
mod states;
mod targets;
mod timed;

use fastrand::Rng;

use crate::spec::*;

/// The seeds from here to the next constant give machines that join a timer and the world.
pub const WITH_JOINS: u64 = 500_000;
/// The seeds from here on give machines that time alone drives.
pub const BY_TIME_ALONE: u64 = 1_000_000;

const TIME_TYPES: [Option<&str>; 6] = [
    None,
    None,
    Some("f64"),
    Some("u32"),
    Some("u64"),
    Some("Duration"),
];

/// What this machine may use. The macro leaves out the storage for whatever a machine doesn't
/// use, so machines that lack a feature matter as much as those that have it.
struct Features {
    nesting: bool,
    regions: bool,
    numbers: bool,
    cargo: bool,
    accessors: bool,
    moves: bool,
    missing_defaults: bool,
    conditions: bool,
    tuples: bool,
    history: bool,
    stack: bool,
    timers: bool,
    drawn_once: bool,
    stretches: bool,
    scripts: bool,
    elapsed: bool,
    is: bool,
    since: bool,
    finish: bool,
    finals: bool,
    event_waits: bool,
    raise: bool,
    defer: bool,
    timed_defer: bool,
    /// How many in a hundred of the states' hooks exist.
    hooks: u8,
    /// How many in a hundred of the rows that could be just a target are.
    bare_rows: u8,
}

struct Generator {
    rng: Rng,
    features: Features,
    spec: Spec,
}

pub fn machine(seed: u64) -> Spec {
    let mut generator = Generator::new(seed);
    if generator.spec.by_time_alone {
        generator.keep_to_time(seed);
    }
    let has_joins = (WITH_JOINS..BY_TIME_ALONE).contains(&seed);
    if has_joins {
        generator.favour_joins();
    }
    generator.add_tree();
    generator.add_scripts();
    generator.add_rows();
    if generator.spec.by_time_alone {
        generator.make_rows_timed();
    }
    if has_joins {
        generator.add_joins();
    }
    repair::remove_hidden_rows(&mut generator.spec);
    repair::remove_idle_stack_rows(&mut generator.spec);
    repair::add_needed_defaults(&mut generator.spec);
    generator.add_hooks();
    generator.spec
}

pub fn event(rng: &mut Rng, spec: &Spec) -> Event {
    let kind = rng.usize(..spec.event_kinds);
    let tag = if Event::has_tag(kind) { rng.u8(..3) } else { 0 };
    Event { kind, tag }
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // One machine in six is plain, as the simplest machines take paths of their own.
        let is_rich = seed % 6 != 0;
        let hooks = [0, 10, 40, 65, 90][rng.usize(..5)];
        let bare_rows = [10, 30, 90][rng.usize(..3)];
        let mut chance = |per_cent| rng.u8(..100) < per_cent;
        let features = Features {
            nesting: chance(88),
            regions: is_rich && chance(65),
            numbers: chance(80),
            cargo: chance(75),
            accessors: is_rich && chance(70),
            moves: is_rich && chance(80),
            missing_defaults: is_rich && chance(65),
            conditions: is_rich && chance(85),
            tuples: is_rich && chance(80),
            history: chance(65),
            stack: chance(60),
            timers: chance(85),
            drawn_once: is_rich && chance(60),
            stretches: is_rich && chance(60),
            scripts: is_rich && chance(65),
            elapsed: chance(65),
            is: is_rich && chance(60),
            since: is_rich && chance(50),
            finish: chance(70),
            finals: is_rich && chance(60),
            event_waits: chance(70),
            raise: chance(70),
            defer: chance(70),
            timed_defer: chance(70),
            hooks,
            bare_rows,
        };
        let fallible = is_rich && chance(40);
        let is_async = seed < BY_TIME_ALONE && seed % 4 == 1;
        let spec = Spec {
            is_async,
            requests: chance(70),
            saves: chance(85),
            accepts: is_rich && chance(40),
            fallible,
            generic: is_rich && chance(35),
            batched: !fallible && chance(50) && !is_async,
            by_time_alone: seed >= BY_TIME_ALONE,
            top_regions: features.regions && chance(35),
            time: TIME_TYPES[rng.usize(..TIME_TYPES.len())],
            limit: [1, 2, 3, 5, 8, 32][rng.usize(..6)],
            queue: rng.usize(1..=5),
            stack: rng.usize(1..=3),
            states: Vec::new(),
            event_kinds: rng.usize(3..=5),
            rows: Vec::new(),
            on_transition: None,
            on_unhandled: None,
            on_every: Vec::new(),
        };
        Self {
            rng,
            features,
            spec,
        }
    }

    fn chance(&mut self, per_cent: u8) -> bool {
        self.rng.u8(..100) < per_cent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn any_state(&mut self) -> StateIndex {
        self.rng.usize(..self.spec.states.len())
    }

    fn state_where(&mut self, wanted: impl Fn(&Spec, StateIndex) -> bool) -> Option<StateIndex> {
        let all = 0..self.spec.states.len();
        let states: Vec<_> = all.filter(|&state| wanted(&self.spec, state)).collect();
        self.rng.choice(states)
    }

    fn any_parent(&mut self) -> Option<StateIndex> {
        self.state_where(|spec, state| !spec.is_leaf(state))
    }

    /// Up to two different states, in any order.
    fn few_states(&mut self, wanted: impl Fn(&Spec, StateIndex) -> bool) -> Vec<StateIndex> {
        let count = if self.chance(30) { 2 } else { 1 };
        let mut states: Vec<_> = (0..count)
            .filter_map(|_| self.state_where(&wanted))
            .collect();
        states.dedup();
        states
    }
}

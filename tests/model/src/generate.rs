//! Makes a valid random machine from a seed.

use std::collections::HashSet;

use fastrand::Rng;

use crate::spec::*;

const MAX_DEPTH: usize = 4;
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
    fields: bool,
    history: bool,
    stack: bool,
    timers: bool,
    elapsed: bool,
    finish: bool,
    raise: bool,
    defer: bool,
    timed_defer: bool,
}

struct Generator {
    rng: Rng,
    features: Features,
    spec: Spec,
}

pub fn machine(seed: u64) -> Spec {
    let mut generator = Generator::new(seed);
    generator.add_states(None, 1);
    generator.add_rows();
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
        let mut chance = |per_cent| rng.u8(..100) < per_cent;
        let features = Features {
            nesting: chance(88),
            fields: chance(80),
            history: chance(70),
            stack: chance(65),
            timers: chance(85),
            elapsed: chance(65),
            finish: chance(70),
            raise: chance(70),
            defer: chance(70),
            timed_defer: chance(70),
        };
        let spec = Spec {
            requests: chance(50),
            saves: chance(85),
            time: TIME_TYPES[rng.usize(..TIME_TYPES.len())],
            limit: [1, 2, 3, 5, 8, 32][rng.usize(..6)],
            queue: rng.usize(2..=6),
            stack: rng.usize(1..=3),
            states: Vec::new(),
            event_kinds: rng.usize(3..=5),
            rows: Vec::new(),
            on_transition: None,
            on_unhandled: None,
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

    fn overlap(&self, first: StateIndex, second: StateIndex) -> bool {
        self.spec.contains(first, second) || self.spec.contains(second, first)
    }

    /// One or two different states, in any order.
    fn few_states(&mut self, wanted: impl Fn(&Spec, StateIndex) -> bool) -> Vec<StateIndex> {
        let count = if self.chance(30) { 2 } else { 1 };
        let mut states: Vec<_> = (0..count)
            .filter_map(|_| self.state_where(&wanted))
            .collect();
        states.dedup();
        states
    }

    fn add_states(&mut self, parent: Option<StateIndex>, depth: usize) {
        let fewest = if depth > 1 && self.chance(15) { 1 } else { 2 };
        for _ in 0..self.rng.usize(fewest..=3) {
            let state = self.spec.states.len();
            let field = (self.features.fields && self.chance(50)).then(|| self.rng.u8(..4));
            self.spec.states.push(State {
                parent,
                field,
                hooks: Vec::new(),
            });
            let has_room = self.features.nesting && depth < MAX_DEPTH && state < 9;
            if has_room && self.chance(if depth == 1 { 70 } else { 35 }) {
                self.add_states(Some(state), depth + 1);
            }
        }
    }

    fn add_hooks(&mut self) {
        use HookKind::*;
        let mut kinds = vec![Enter, Exit, Update];
        if self.spec.pushes() {
            kinds.extend([Pause, Resume]);
        }
        kinds.retain(|_| self.chance(80));
        let density = self.rng.u8(10..=100);
        for state in 0..self.spec.states.len() {
            let mut fields = self.spec.path(state);
            fields.retain(|&owner| self.spec.states[owner].field.is_some());
            self.rng.shuffle(&mut kinds);
            for &kind in &kinds {
                if self.chance(density) {
                    let hook = Hook {
                        kind,
                        takes_argument: !matches!(kind, Pause | Resume) && self.rng.bool(),
                        actions: self.actions(&fields),
                    };
                    self.spec.states[state].hooks.push(hook);
                }
            }
        }
        self.spec.on_transition = self.chance(60).then(|| self.actions(&[]));
        self.spec.on_unhandled = self.chance(60).then(|| self.actions(&[]));
    }

    fn actions(&mut self, visible_fields: &[StateIndex]) -> Vec<Action> {
        let mut actions = Vec::new();
        for &owner in visible_fields {
            if self.chance(60) {
                actions.push(Action::Bump(owner));
            }
        }
        if self.features.elapsed && self.chance(30) {
            actions.push(Action::LogElapsed);
        }
        if self.features.finish && self.chance(25) {
            actions.push(Action::MaybeFinish);
        }
        if self.features.raise && self.chance(12) {
            actions.push(Action::MaybeRaise(event(&mut self.rng, &self.spec)));
        }
        actions
    }

    fn add_rows(&mut self) {
        self.spec.rows = (0..self.rng.usize(7..=30)).map(|_| self.row()).collect();
        self.add_unguarded_polled_row();
        self.remove_hidden_rows();
        if !self.spec.pushes() {
            let needs_stack = |target| !matches!(target, Target::Go(_));
            self.spec.rows.retain(|row| !row.targets().any(needs_stack));
        }
    }

    fn row(&mut self) -> Row {
        let source = self.source();
        let field = self.field_pattern(&source);
        let bound = match field {
            Some(FieldPattern::Bind(owner)) => Some(owner),
            _ => None,
        };
        let trigger = self.trigger(bound);
        let per_cent = match trigger {
            Trigger::None => Some(self.rng.u8(5..30)),
            _ => self.chance(45).then(|| self.rng.u8(30..80)),
        };
        let priority = if self.chance(25) {
            self.rng.i32(-2..=2)
        } else {
            0
        };
        Row {
            priority,
            source,
            field,
            guard: per_cent.map(|per_cent| self.guard(per_cent)),
            body: self.body(&trigger, bound),
            trigger,
        }
    }

    fn guard(&mut self, per_cent: u8) -> Guard {
        let actions = self.chance(30).then(|| self.actions(&[]));
        Guard {
            actions: actions.unwrap_or_default(),
            per_cent,
        }
    }

    /// At most one, which leads out of its source, so that there is no cycle.
    fn add_unguarded_polled_row(&mut self) {
        let (from, state) = (self.any_state(), self.any_state());
        if !self.overlap(from, state) && self.spec.is_leaf(from) {
            let entry = Entry::Defaults;
            self.spec.rows.push(Row {
                priority: 0,
                source: Source::OneOf(vec![from]),
                field: None,
                trigger: Trigger::None,
                guard: None,
                body: Body::Run(Vec::new(), vec![Some(Target::Go(Place { state, entry }))]),
            });
        }
    }

    fn source(&mut self) -> Source {
        match (self.rng.u8(..100), self.any_parent()) {
            (0..14, _) => Source::Any,
            (14..28, _) => Source::AnyBut(self.few_states(|_, _| true)),
            (28..42, Some(parent)) => {
                let inside = |spec: &Spec, state| state != parent && spec.contains(parent, state);
                Source::Within(parent, self.few_states(inside))
            }
            (42..55, Some(parent)) => Source::OneOf(vec![parent]),
            _ => Source::OneOf(self.few_states(|_, _| true)),
        }
    }

    fn field_pattern(&mut self, source: &Source) -> Option<FieldPattern> {
        let states = match source {
            Source::OneOf(states) => &states[..],
            Source::Within(parent, _) => &[*parent],
            Source::Any | Source::AnyBut(_) => return None,
        };
        // As in any `match`, a failing guard would run for each of two patterns that overlap.
        if matches!(*states, [first, second] if self.overlap(first, second)) {
            return None;
        }
        let owner = self.state_where(|spec, owner| {
            spec.states[owner].field.is_some()
                && states.iter().all(|&state| spec.contains(owner, state))
        })?;
        match self.rng.u8(..100) {
            0..40 => Some(FieldPattern::Bind(owner)),
            40..60 => Some(FieldPattern::AtMost(owner, self.rng.u8(1..3))),
            _ => None,
        }
    }

    fn trigger(&mut self, bound: Option<StateIndex>) -> Trigger {
        match self.rng.u8(..100) {
            0..22 if self.features.timers => Trigger::After(match bound {
                Some(owner) if self.rng.bool() => Delay::Field(owner),
                _ => Delay::Fixed(self.rng.u32(1..6)),
            }),
            22..32 if self.features.finish => Trigger::Done,
            32..48 => Trigger::None,
            _ => Trigger::Event(self.event_pattern()),
        }
    }

    fn event_pattern(&mut self) -> EventPattern {
        let first = event(&mut self.rng, &self.spec);
        let next_kind = (first.kind + 1) % self.spec.event_kinds;
        match (self.rng.u8(..100), Event::has_tag(first.kind)) {
            (0..6, _) => EventPattern::Any,
            (6..22, _) => EventPattern::OneOf(vec![first.kind, next_kind]),
            (22..55, true) => EventPattern::Bind(first.kind),
            (55..75, true) => EventPattern::Exactly(first),
            _ => EventPattern::OneOf(vec![first.kind]),
        }
    }

    fn body(&mut self, trigger: &Trigger, bound: Option<StateIndex>) -> Body {
        if matches!(trigger, Trigger::Event(_)) && self.features.defer && self.chance(25) {
            let timed = self.features.timed_defer && self.chance(60);
            return Body::Defer(timed.then(|| self.rng.u32(1..6)));
        }
        let mut endings = match self.rng.u8(..100) {
            0..15 if !matches!(trigger, Trigger::None) => vec![None],
            15..30 => vec![Some(self.target()), None],
            30..40 => vec![Some(self.target()), Some(self.target())],
            40..45 => vec![Some(self.target()), Some(self.target()), None],
            _ => vec![Some(self.target())],
        };
        self.rng.shuffle(&mut endings);
        Body::Run(self.actions(bound.as_slice()), endings)
    }

    fn target(&mut self) -> Target {
        match (self.rng.u8(..100), self.features.stack) {
            (0..26, true) => Target::Push(self.place()),
            (26..42, true) => Target::Pop,
            (42..54, true) => Target::Reset(self.place()),
            _ => Target::Go(self.place()),
        }
    }

    fn place(&mut self) -> Place {
        let remembering = self.any_parent().filter(|_| self.features.history);
        let state = self.any_state();
        let (state, entry) = match (self.rng.u8(..100), remembering) {
            (0..15, Some(parent)) => (parent, Entry::History),
            (15..30, Some(parent)) => (parent, Entry::DeepHistory),
            (30..65, _) if self.spec.states[state].field.is_some() => {
                (state, Entry::WithField(self.rng.u8(..4)))
            }
            _ => (state, Entry::Defaults),
        };
        Place { state, entry }
    }

    /// Errs towards removing: it takes every unguarded row but a timer to hide all that it covers.
    fn remove_hidden_rows(&mut self) {
        let mut taken = HashSet::new();
        let mut visible = vec![false; self.spec.rows.len()];
        for index in self.spec.row_order() {
            let row = &self.spec.rows[index];
            let (wants, takes) = occasions(&row.trigger, self.spec.event_kinds);
            let leaves = self.spec.leaves();
            for leaf in leaves.filter(|&leaf| self.spec.includes(&row.source, leaf)) {
                visible[index] |= wants.iter().any(|&want| !taken.contains(&(leaf, want)));
                if row.guard.is_none() {
                    taken.extend(takes.iter().map(|&take| (leaf, take)));
                }
            }
        }
        let mut visible = visible.into_iter();
        self.spec.rows.retain(|_| visible.next() == Some(true));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion {
    Event(usize),
    Done,
    Poll,
}

/// When a row with this trigger can fire, and what it keeps from later rows if it has no guard.
fn occasions(trigger: &Trigger, event_kinds: usize) -> (Vec<Occasion>, Vec<Occasion>) {
    match trigger {
        Trigger::Event(pattern) => {
            let can_match = |&kind: &usize| (0..3).any(|tag| pattern.matches(Event { kind, tag }));
            let kinds = (0..event_kinds).filter(can_match);
            let events: Vec<_> = kinds.map(Occasion::Event).collect();
            (events.clone(), events)
        }
        Trigger::Done => (vec![Occasion::Done], vec![Occasion::Done]),
        Trigger::After(_) => (vec![Occasion::Poll], vec![]),
        Trigger::None => (vec![Occasion::Poll], vec![Occasion::Poll, Occasion::Done]),
    }
}

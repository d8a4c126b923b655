//! A machine as data, from which each contender's program is written.

pub type StateId = usize;
pub type EventId = usize;

/// The part of the world that each region works on. Regions share none, so a hand-written
/// machine may finish with one before it looks at the next.
pub const PARTS: [&str; 3] = ["legs", "arms", "mind"];

/// The only event that is ever deferred, so by hand a count of them is enough.
pub const DEFERRED: EventId = 0;

/// No timer or timed wait is shorter, in seconds.
pub const SHORTEST: f32 = 8.0 / 256.0;

#[derive(Default, Clone)]
pub struct Machine {
    /// In declaration order.
    pub states: Vec<State>,
    /// Whether each event carries an `amount`.
    pub payloads: Vec<bool>,
    /// In the order in which they are tried.
    pub rows: Vec<Row>,
    /// The top-level states are regions.
    pub has_regions: bool,
    pub has_shared_events: bool,
    /// Some bodies of event rows, and some leaves' `update` hooks, have a `?`.
    pub can_fail: bool,
    /// The caller settles it before each event.
    pub is_settled: bool,
    /// In `fsm!`, each script is in a machine of its own, which its state runs.
    pub runs_scripts: bool,
    /// Rows for an event `Never`, which isn't sent. Only `fsm!` gets them.
    pub idle_rows: Option<&'static str>,
}

/// The hooks are Rust statements, and empty where there is none.
#[derive(Default, Clone)]
pub struct State {
    pub parent: Option<StateId>,
    pub enter: String,
    pub exit: String,
    pub update: String,
    pub pause: String,
    pub resume: String,
    /// It has the field `hits: u32 = 0`, which code writes as `*hits`.
    pub counts_hits: bool,
    pub script: Vec<Step>,
}

#[derive(Clone)]
pub enum Step {
    Work(String),
    WaitFrame,
    Wait(f32),
    WaitUntil(String),
    /// `for round in 0..rounds { work; wait pause; }`
    Volley {
        rounds: u32,
        work: String,
        pause: f32,
    },
}

#[derive(Clone)]
pub struct Row {
    /// `None` is `_`.
    pub source: Option<StateId>,
    /// A leaf of a later region, which must not be active.
    pub unless: Option<StateId>,
    pub trigger: Trigger,
    pub guard: Option<String>,
    pub work: String,
    /// After the work, if the condition holds.
    pub raise: Option<(String, EventId)>,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    Event(EventId),
    After(f32),
    Polled,
    Done,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Stay,
    State(StateId),
    Push(StateId),
    Pop,
    Defer,
}

/// What a transition does: the states that it exits, outwards, and those that it enters, inwards.
pub struct Route {
    pub exits: Vec<StateId>,
    pub entries: Vec<StateId>,
    pub leaf: StateId,
}

impl Row {
    pub fn new(source: Option<StateId>, trigger: Trigger, target: Target) -> Self {
        Self {
            source,
            unless: None,
            trigger,
            guard: None,
            work: String::new(),
            raise: None,
            target,
        }
    }

    pub fn event(&self) -> Option<EventId> {
        match self.trigger {
            Trigger::Event(event) => Some(event),
            _ => None,
        }
    }
}

impl Machine {
    pub fn ids(&self) -> std::ops::Range<StateId> {
        0..self.states.len()
    }

    pub fn events(&self) -> std::ops::Range<EventId> {
        0..self.payloads.len()
    }

    pub fn children(&self, parent: Option<StateId>) -> Vec<StateId> {
        let is_child = |&state: &StateId| self.states[state].parent == parent;
        self.ids().filter(is_child).collect()
    }

    pub fn is_leaf(&self, state: StateId) -> bool {
        let next = self.states.get(state + 1);
        next.is_none_or(|next| next.parent != Some(state))
    }

    pub fn leaves(&self) -> Vec<StateId> {
        self.ids().filter(|&state| self.is_leaf(state)).collect()
    }

    pub fn first_leaf(&self, state: StateId) -> StateId {
        let leaf = (state..).find(|&inner| self.is_leaf(inner));
        leaf.expect("the last state is a leaf")
    }

    /// From the top level down to `state`.
    pub fn path(&self, state: StateId) -> Vec<StateId> {
        let outwards = std::iter::successors(Some(state), |&inner| self.states[inner].parent);
        let mut path: Vec<_> = outwards.collect();
        path.reverse();
        path
    }

    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        self.path(inner).contains(&outer)
    }

    /// The first leaf of each region, or else of the machine.
    pub fn initial_leaves(&self) -> Vec<StateId> {
        let mut tops = self.children(None);
        tops.truncate(if self.has_regions { PARTS.len() } else { 1 });
        tops.into_iter().map(|top| self.first_leaf(top)).collect()
    }

    /// The number of the state's region, or zero.
    pub fn lane(&self, state: StateId) -> usize {
        let is_later_region = |&id: &StateId| self.has_regions && self.states[id].parent.is_none();
        (1..=state).filter(is_later_region).count()
    }

    pub fn route(&self, from: StateId, target: StateId) -> Route {
        let leaf = self.first_leaf(target);
        let (mut exits, mut entries) = (self.path(from), self.path(leaf));
        let is_kept = |(old, new): &(&StateId, &StateId)| old == new && **new != target;
        let kept = exits.iter().zip(&entries).take_while(is_kept).count();
        exits.drain(..kept);
        entries.drain(..kept);
        exits.reverse();
        Route {
            exits,
            entries,
            leaf,
        }
    }

    /// The rows whose source covers `leaf`.
    pub fn rows_in(&self, leaf: StateId) -> impl Iterator<Item = &Row> {
        let path = self.path(leaf);
        let covers = move |row: &&Row| row.source.is_none_or(|source| path.contains(&source));
        self.rows.iter().filter(covers)
    }

    /// The rows that a poll can take in `leaf`. An interrupt doesn't fire in its own target.
    pub fn polled_in(&self, leaf: StateId) -> impl Iterator<Item = &Row> {
        self.rows_in(leaf).filter(move |row| match row.trigger {
            Trigger::After(_) => true,
            Trigger::Polled => row.source.is_some() || row.target != Target::State(leaf),
            Trigger::Event(_) | Trigger::Done => false,
        })
    }

    /// The time of the state's `after` row. It has at most one, and none if it has a script.
    pub fn timer(&self, state: StateId) -> Option<f32> {
        self.rows.iter().find_map(|row| match row.trigger {
            Trigger::After(length) if row.source == Some(state) => Some(length),
            _ => None,
        })
    }

    pub fn has_clock(&self, state: StateId) -> bool {
        !self.states[state].script.is_empty() || self.timer(state).is_some()
    }

    pub fn has_target(&self, target: Target) -> bool {
        self.rows.iter().any(|row| row.target == target)
    }

    pub fn ticks(&self) -> bool {
        self.rows.iter().any(|row| row.event().is_none())
            || self.states.iter().any(|state| !state.update.is_empty())
    }
}

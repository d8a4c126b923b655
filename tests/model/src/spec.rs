//! A machine as data: what the generator makes, the renderer writes and the interpreter runs.

/// An index into [`Spec::states`]. State 3 is called `S3`, and its field `n3`.
pub type StateIndex = usize;

/// Time in whole units: a frame, or a quarter of a second, which floats hold exactly.
pub type Ticks = u32;

pub struct Spec {
    /// The type of the clocks; `None` leaves the option out.
    pub time: Option<&'static str>,
    pub limit: usize,
    pub queue: usize,
    pub stack: usize,
    pub requests: bool,
    pub saves: bool,
    /// In declaration order, so a parent's initial child follows it.
    pub states: Vec<State>,
    pub event_kinds: usize,
    pub rows: Vec<Row>,
    pub on_transition: Option<Vec<Action>>,
    pub on_unhandled: Option<Vec<Action>>,
}

pub struct State {
    pub parent: Option<StateIndex>,
    /// The default of the state's field, if it has one.
    pub field: Option<u8>,
    pub hooks: Vec<Hook>,
}

pub struct Hook {
    pub kind: HookKind,
    pub takes_argument: bool,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HookKind {
    Enter,
    Exit,
    Update,
    Pause,
    Resume,
}

/// A statement of user code.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// Logs and changes the field of that state.
    Bump(StateIndex),
    LogElapsed,
    MaybeFinish,
    MaybeRaise(Event),
}

/// Event 1 is called `E1`. Only the odd kinds carry their tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub kind: usize,
    pub tag: u8,
}

pub struct Row {
    pub priority: i32,
    pub source: Source,
    pub field: Option<FieldPattern>,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub body: Body,
}

/// Runs the actions, then holds at random.
pub struct Guard {
    pub actions: Vec<Action>,
    pub per_cent: u8,
}

pub enum Source {
    Any,
    OneOf(Vec<StateIndex>),
    AnyBut(Vec<StateIndex>),
    Within(StateIndex, Vec<StateIndex>),
}

/// A pattern over the field of a state that contains every state of the source.
#[derive(Clone, Copy)]
pub enum FieldPattern {
    Bind(StateIndex),
    AtMost(StateIndex, u8),
}

pub enum Trigger {
    Event(EventPattern),
    After(Delay),
    Done,
    None,
}

pub enum EventPattern {
    Any,
    OneOf(Vec<usize>),
    /// Binds the tag, which the body logs.
    Bind(usize),
    Exactly(Event),
}

#[derive(Clone, Copy)]
pub enum Delay {
    Fixed(Ticks),
    /// The value of that state's field, which the source binds.
    Field(StateIndex),
}

pub enum Body {
    Defer(Option<Ticks>),
    /// Runs the actions, then takes one of the endings at random; `None` stays.
    Run(Vec<Action>, Vec<Option<Target>>),
}

#[derive(Clone, Copy)]
pub enum Target {
    Go(Place),
    Push(Place),
    Reset(Place),
    Pop,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub state: StateIndex,
    pub entry: Entry,
}

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Defaults,
    WithField(u8),
    History,
    DeepHistory,
}

impl Spec {
    /// The state and its parents, outermost first.
    pub fn path(&self, state: StateIndex) -> Vec<StateIndex> {
        let mut path: Vec<_> =
            std::iter::successors(Some(state), |&inner| self.states[inner].parent).collect();
        path.reverse();
        path
    }

    pub fn contains(&self, outer: StateIndex, inner: StateIndex) -> bool {
        outer == inner || (self.states[inner].parent).is_some_and(|up| self.contains(outer, up))
    }

    pub fn is_leaf(&self, state: StateIndex) -> bool {
        (self.states.get(state + 1)).is_none_or(|next| next.parent != Some(state))
    }

    pub fn leaves(&self) -> impl Iterator<Item = StateIndex> {
        (0..self.states.len()).filter(|&state| self.is_leaf(state))
    }

    pub fn includes(&self, source: &Source, leaf: StateIndex) -> bool {
        let in_any = |states: &[StateIndex]| states.iter().any(|&state| self.contains(state, leaf));
        match source {
            Source::Any => true,
            Source::OneOf(states) => in_any(states),
            Source::AnyBut(states) => !in_any(states),
            Source::Within(parent, but) => self.contains(*parent, leaf) && !in_any(but),
        }
    }

    /// The rows' indices in the order in which they are tried.
    pub fn row_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.rows.len()).collect();
        order.sort_by_key(|&row| -self.rows[row].priority);
        order
    }

    pub fn pushes(&self) -> bool {
        (self.rows.iter().flat_map(Row::targets)).any(|target| matches!(target, Target::Push(_)))
    }

    /// Whether the declaration asks for `elapsed()` in a way that is plain to see.
    pub fn has_elapsed(&self) -> bool {
        let has_timer = |row: &Row| matches!(row.trigger, Trigger::After(_));
        self.time.is_some() || self.rows.iter().any(has_timer)
    }
}

impl Event {
    pub fn has_tag(kind: usize) -> bool {
        kind % 2 == 1
    }
}

impl EventPattern {
    pub fn matches(&self, event: Event) -> bool {
        match self {
            Self::Any => true,
            Self::OneOf(kinds) => kinds.contains(&event.kind),
            Self::Bind(kind) => *kind == event.kind,
            Self::Exactly(wanted) => *wanted == event,
        }
    }
}

impl Row {
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        let endings = match &self.body {
            Body::Defer(_) => &[][..],
            Body::Run(_, endings) => endings,
        };
        endings.iter().flatten().copied()
    }
}

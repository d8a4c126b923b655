//! The rows of a machine.

use super::{Action, CargoName, Delay, Event, Spec, StateIndex};

pub struct Row {
    pub priority: i32,
    /// Whether its `#[cfg]` holds, if it has one.
    pub cfg: Option<bool>,
    /// What stands between the `|`s. All of them bind the same names.
    pub source: Vec<Alternative>,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub body: Body,
}

pub struct Alternative {
    /// `None` for `_` and `!A`, which have no other alternative.
    pub own: Option<StatePattern>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy)]
pub struct StatePattern {
    pub state: StateIndex,
    pub field: Option<FieldPattern>,
}

/// A pattern over a field of the state or of one of its parents.
#[derive(Clone, Copy)]
pub enum FieldPattern {
    Bind(StateIndex),
    AtMost(StateIndex, u8),
    /// Only on the row's own state.
    BindCargo(CargoName),
}

pub enum Condition {
    Is(StatePattern),
    /// If there are several, they have no patterns.
    Not(Vec<StatePattern>),
}

/// Runs the actions, then holds at random.
pub struct Guard {
    pub actions: Vec<Action>,
    pub per_cent: u8,
    /// It leaves no trace, and depends on the cargo that the row binds. This is for rows with
    /// alternatives that can be active together, whose guard may run once or more.
    pub quiet: bool,
    /// In place of all that, it only asks that this state is not active.
    pub unless_in: Option<StateIndex>,
}

pub enum Trigger {
    Event(EventPattern),
    After(Delay),
    AfterOnce(Delay),
    /// `if GUARD for DELAY`
    For(Delay),
    Done,
    /// Takes any error, or only those from before this place in the call's trace.
    Failed(Option<usize>),
    None,
}

pub enum EventPattern {
    Any,
    OneOf(Vec<usize>),
    /// Binds the tag, which the body logs.
    Bind(usize),
    /// Binds the whole event, which the body logs.
    Whole,
    Exactly(Event),
}

pub enum Body {
    Defer(Deferral),
    /// Just a target or `{}`, which leaves no trace.
    Bare(Option<Target>),
    /// Runs the actions, then takes one of the endings at random; `None` stays.
    Run(Vec<Action>, Vec<Option<Target>>),
}

#[derive(Clone, Copy)]
pub struct Deferral {
    pub lifetime: Option<Delay>,
}

/// Several places make a tuple.
#[derive(Clone)]
pub enum Target {
    Go(Vec<Place>),
    Push(Vec<Place>),
    Reset(Vec<Place>),
    Pop,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub state: StateIndex,
    pub entry: Entry,
}

#[derive(Clone, Copy)]
pub enum Entry {
    Fields {
        number: Option<u8>,
        cargo: Option<CargoValue>,
    },
    History,
    DeepHistory,
}

#[derive(Clone, Copy)]
pub enum CargoValue {
    New(u8),
    Move(CargoName),
}

impl Row {
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let endings = match &self.body {
            Body::Defer(_) => &[][..],
            Body::Bare(ending) => std::slice::from_ref(ending),
            Body::Run(_, endings) => endings,
        };
        endings.iter().flatten()
    }
}

impl Alternative {
    pub fn own_state(&self) -> Option<StateIndex> {
        self.own.map(|own| own.state)
    }

    /// The row's own state and those of its conditions that must be active.
    pub fn required(&self) -> impl Iterator<Item = StatePattern> {
        let conditions = self.conditions.iter().filter_map(|it| match it {
            Condition::Is(pattern) => Some(*pattern),
            Condition::Not(_) => None,
        });
        self.own.into_iter().chain(conditions)
    }

    pub fn excluded(&self) -> impl Iterator<Item = StatePattern> {
        self.conditions.iter().flat_map(|it| match it {
            Condition::Is(_) => [].iter().copied(),
            Condition::Not(patterns) => patterns.iter().copied(),
        })
    }

    /// Whether its conditions can hold while this leaf is active.
    pub fn admits(&self, spec: &Spec, leaf: StateIndex) -> bool {
        !self.required().any(|it| spec.exclusive(it.state, leaf))
            && !(self.excluded()).any(|it| it.field.is_none() && spec.contains(it.state, leaf))
    }

    pub fn bound_cargo(&self) -> Option<CargoName> {
        match self.own?.field? {
            FieldPattern::BindCargo(name) => Some(name),
            _ => None,
        }
    }

    /// The state that `move name` takes from.
    pub fn giver(&self, spec: &Spec, name: CargoName) -> Option<StateIndex> {
        (self.required()).find_map(|it| spec.cargo_owner(it.state, name))
    }
}

impl FieldPattern {
    pub fn number_owner(self) -> Option<StateIndex> {
        match self {
            Self::Bind(owner) | Self::AtMost(owner, _) => Some(owner),
            Self::BindCargo(_) => None,
        }
    }
}

impl EventPattern {
    pub fn matches(&self, event: Event) -> bool {
        match self {
            Self::Any | Self::Whole => true,
            Self::OneOf(kinds) => kinds.contains(&event.kind),
            Self::Bind(kind) => *kind == event.kind,
            Self::Exactly(wanted) => *wanted == event,
        }
    }
}

impl Target {
    pub fn places(&self) -> &[Place] {
        match self {
            Self::Go(places) | Self::Push(places) | Self::Reset(places) => places,
            Self::Pop => &[],
        }
    }

    pub fn named(&self) -> Vec<StateIndex> {
        self.places().iter().map(|place| place.state).collect()
    }

    pub fn uses_stack(&self) -> bool {
        !matches!(self, Self::Go(_))
    }
}

impl Place {
    pub fn cargo(&self) -> Option<CargoValue> {
        match self.entry {
            Entry::Fields { cargo, .. } => cargo,
            Entry::History | Entry::DeepHistory => None,
        }
    }

    pub fn remembers(&self) -> bool {
        matches!(self.entry, Entry::History | Entry::DeepHistory)
    }
}

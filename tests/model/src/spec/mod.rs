//! A machine as data: what the generator makes, the renderer writes and the interpreter runs.

mod finishing;
mod row;
mod script;
mod tree;

pub use row::*;
pub use script::*;

/// An index into [`Spec::states`]. State 3 is called `S3`, and its number field `n3`.
pub type StateIndex = usize;

/// Time in whole units: a frame, or a quarter of a second, which floats hold exactly.
pub type Ticks = u32;

/// States share these names, so that one hides another and several have one accessor.
pub const CARGO_NAMES: [CargoName; 2] = ["cargo", "spare"];

pub type CargoName = &'static str;

pub struct Spec {
    /// The type of the clocks; `None` leaves the option out.
    pub time: Option<&'static str>,
    pub limit: usize,
    pub queue: usize,
    pub stack: usize,
    pub requests: bool,
    pub saves: bool,
    pub accepts: bool,
    /// Whether it has an `error` line.
    pub fallible: bool,
    pub generic: bool,
    pub is_async: bool,
    /// Whether the runs also tick it through `tick_all`.
    pub batched: bool,
    /// Nothing in it depends on where its frames end.
    pub by_time_alone: bool,
    /// Whether the top level is a `regions` block.
    pub top_regions: bool,
    /// In declaration order, so a parent's initial child follows it.
    pub states: Vec<State>,
    pub event_kinds: usize,
    pub rows: Vec<Row>,
    pub on_transition: Option<Vec<Action>>,
    pub on_unhandled: Option<Vec<Action>>,
    /// `on enter(state)` and its kin.
    pub on_every: Vec<(HookKind, Vec<Action>)>,
}

pub struct State {
    pub parent: Option<StateIndex>,
    /// Whether its children are regions.
    pub has_regions: bool,
    pub is_final: bool,
    pub asks_for_clock: bool,
    /// The default of the state's number field, if it has one.
    pub number: Option<u8>,
    pub cargo: Option<Cargo>,
    pub hooks: Vec<Hook>,
    pub script: Option<Vec<Statement>>,
}

/// A field that has a destructor, and whose values are counted.
#[derive(Clone, Copy)]
pub struct Cargo {
    pub name: CargoName,
    pub default: Option<u8>,
    pub public: bool,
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
    /// Logs and changes the number field of that state.
    Bump(StateIndex),
    /// The same for the innermost cargo of that name.
    BumpCargo(CargoName),
    LogElapsed,
    LogIs(StateIndex),
    LogId,
    LogSince(StateIndex),
    MaybeFinish,
    MaybeRaise(Event),
    MaybeFail,
    /// Only in hooks.
    MaybeReturn,
}

/// Event 1 is called `E1`. Only the odd kinds carry their tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub kind: usize,
    pub tag: u8,
}

/// The length of a timer or of a timed wait.
#[derive(Clone, Copy)]
pub enum Delay {
    Fixed(Ticks),
    /// The value of that state's number field.
    Number(StateIndex),
    /// Logged, and different each time that it is read. It may fail.
    Drawn,
}

impl Event {
    pub fn has_tag(kind: usize) -> bool {
        kind % 2 == 1
    }
}

impl Spec {
    /// The rows' indices in the order in which they are tried.
    pub fn row_order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.rows.len()).collect();
        order.sort_by_key(|&row| -self.rows[row].priority);
        order
    }

    pub fn has_parts_of_ticks(&self) -> bool {
        !matches!(self.time, Some("u32" | "u64"))
    }

    pub fn pushes(&self) -> bool {
        (self.rows.iter().flat_map(Row::targets)).any(|target| matches!(target, Target::Push(_)))
    }

    pub fn has_accessor(&self, name: CargoName) -> bool {
        let mut cargoes = self.states.iter().filter_map(|state| state.cargo);
        cargoes.any(|cargo| cargo.public && cargo.name == name)
    }

    /// Without one, a machine can't tell whether it has started.
    pub fn has_enter_hook(&self) -> bool {
        let mut hooks = self.states.iter().flat_map(|state| &state.hooks);
        hooks.any(|hook| hook.kind == HookKind::Enter) || self.on_every(HookKind::Enter).is_some()
    }

    pub fn on_every(&self, kind: HookKind) -> Option<&[Action]> {
        let hook = self.on_every.iter().find(|(own, _)| *own == kind);
        hook.map(|(_, actions)| &actions[..])
    }

    /// Whether the machine has the method `elapsed()`.
    pub fn has_elapsed(&self) -> bool {
        let is_timed = self.time.is_some()
            || self.clock_users().next().is_some()
            || self.states.iter().any(|it| it.asks_for_clock);
        is_timed && !self.has_regions()
    }

    pub fn has_clock(&self, state: StateIndex) -> bool {
        self.states[state].asks_for_clock
            || self.clock_users().any(|user| user == Some(state))
            || self.has_elapsed() && self.is_leaf(state)
    }

    /// Whether a row with neither trigger nor guard is sure to leave the state.
    pub fn is_choice(&self, state: StateIndex) -> bool {
        let covers = |it: &Alternative| {
            it.conditions.is_empty()
                && it
                    .own
                    .is_some_and(|own| own.state == state && own.field.is_none())
        };
        self.rows.iter().any(|row| {
            matches!(
                (&row.trigger, &row.guard, row.cfg),
                (Trigger::None, None, None)
            ) && row.source.iter().any(covers)
        })
    }

    /// For each `after` row and each `fsm.elapsed()`, whose clock it uses; `None` is the leaf's.
    fn clock_users(&self) -> impl Iterator<Item = Option<StateIndex>> {
        let reads = |actions: &[Action]| actions.contains(&Action::LogElapsed);
        let states = (0..self.states.len()).filter(move |&index| {
            let state = &self.states[index];
            let mut script = state.script.iter().flatten();
            state.hooks.iter().any(|hook| reads(&hook.actions))
                || script.any(|statement| statement.does(Action::LogElapsed))
        });
        let rows = self.rows.iter().filter(move |row| {
            matches!(row.trigger, Trigger::After(_) | Trigger::AfterOnce(_))
                || (row.guard.as_ref()).is_some_and(|guard| reads(&guard.actions))
                || matches!(&row.body, Body::Run(actions, _) if reads(actions))
        });
        let machine_hooks = self.on_transition.iter().chain(&self.on_unhandled);
        (states.map(Some))
            .chain(rows.flat_map(|row| row.source.iter().map(Alternative::own_state)))
            .chain(machine_hooks.filter(move |code| reads(code)).map(|_| None))
    }
}

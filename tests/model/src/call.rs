//! The calls that a run makes, and what it can see of a machine.

use fastrand::Rng;

use crate::generate;
use crate::spec::{CARGO_NAMES, CargoName, Event, Spec, StateIndex, Ticks};
use crate::world::Failure;

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Start,
    Stop,
    Tick(Ticks),
    /// `tick_all`, on a crowd of one.
    TickAll(Ticks),
    /// With a `dt` that counts as zero, which only floats have.
    BadTick(f32),
    Settle,
    Send(Event),
    Accepts(Event),
    /// `handle_event`, dropping any transition.
    Handle(Event),
    /// `handle_event`, then `apply` if it returned a transition. To make that stale, the machine
    /// may be forced to a leaf in between.
    HandleAndApply(Event, Option<Leaf>),
    Force(Leaf),
    Request(Leaf, i32),
    /// Changes the cargo through its accessor.
    Bump(CargoName),
}

/// The length of one.
#[derive(Clone, Copy, Debug)]
pub enum Frame {
    Ticks(Ticks),
    /// So many of these make a tick.
    PartOfTick(u8),
    /// What `due_in` gives for the first machine, or else a tick.
    UntilDue,
}

/// The call that ticks a crowd: `tick`, `tick_all` or `tick_each`.
#[derive(Clone, Copy, Debug)]
pub enum Ticker {
    Tick,
    All,
    Each,
}

/// A leaf, with the value for each of its fields.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub state: StateIndex,
    pub value: u8,
}

/// What a call returned. States and events are in their `Debug` form.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Nothing,
    Answer(bool),
    Report {
        transitions: u32,
        hit_limit: bool,
        refused: bool,
        bad_dt: bool,
    },
    Goto(String),
    /// With the states that it names, in declaration order.
    DroppedTransition(Vec<StateIndex>),
    Stay,
    Unhandled(String),
    Deferred,
    Refused,
    Failed(Failure),
    /// The panic of `fsm.raise`, after which the machine's exact state is left open.
    QueueOverflow,
    Sabotaged,
}

/// The answers to a machine's queries.
#[derive(Debug, PartialEq)]
pub struct View {
    pub active: Vec<StateIndex>,
    pub is_finished: bool,
    /// What `leaf_in` gives, for each state where that is something.
    pub leaves: Vec<(StateIndex, String)>,
    /// The same for `elapsed_in`.
    pub clocks: Vec<(StateIndex, Ticks)>,
    /// The same for the accessors.
    pub cargoes: Vec<(CargoName, u8)>,
    pub state: Option<String>,
    pub elapsed: Option<Ticks>,
    pub suspended: Vec<String>,
}

impl Call {
    pub fn random(rng: &mut Rng, spec: &Spec) -> Self {
        let (event, leaf) = (generate::event(rng, spec), Leaf::random(rng, spec));
        let name = CARGO_NAMES[rng.usize(..CARGO_NAMES.len())];
        let dt = if rng.u8(..6) == 0 { 4..12 } else { 0..4 };
        match rng.u8(..110) {
            0 => Self::Start,
            1 => Self::Stop,
            2..7 => Self::Settle,
            7..11 => Self::HandleAndApply(event, None),
            11..15 | 105.. => Self::HandleAndApply(event, Some(leaf)),
            15..18 => Self::Handle(event),
            18..22 => Self::Force(leaf),
            22..29 if spec.requests => Self::Request(leaf, rng.i32(-3..=2)),
            29..35 if spec.accepts => Self::Accepts(event),
            35..37 if spec.has_accessor(name) => Self::Bump(name),
            37..70 => Self::Send(event),
            70..85 if spec.batched => Self::TickAll(rng.u32(dt)),
            85..88 if matches!(spec.time, None | Some("f64")) => {
                Self::BadTick([-1.0, f32::NAN, f32::INFINITY][rng.usize(..3)])
            }
            _ => Self::Tick(rng.u32(dt)),
        }
    }
}

impl Leaf {
    pub fn random(rng: &mut Rng, spec: &Spec) -> Self {
        let leaves: Vec<_> = spec.leaves().collect();
        Self {
            state: leaves[rng.usize(..leaves.len())],
            value: rng.u8(..4),
        }
    }
}

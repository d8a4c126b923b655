//! The calls that a run makes, and what it can see of a machine.

use fastrand::Rng;

use crate::generate;
use crate::spec::{Event, Spec, StateIndex, Ticks};

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Start,
    Tick(Ticks),
    Settle,
    Send(Event),
    /// `handle_event`, then `apply` if it returned a transition.
    HandleAndApply(Event),
    /// `handle_event`, dropping any transition.
    Handle(Event),
    Force(Leaf),
    Request(Leaf, i32),
}

/// A leaf, with the value for its field if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub state: StateIndex,
    pub field: u8,
}

/// What a call returned. States and events are in their `Debug` form.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Nothing,
    Report {
        transitions: u32,
        hit_limit: bool,
        refused: bool,
    },
    Goto(String),
    DroppedTransition,
    Stay,
    Unhandled(String),
    Deferred,
    Refused,
    /// The panic of `fsm.raise`, after which the machine's exact state is left open.
    QueueOverflow,
    Sabotaged,
}

/// The answers to a machine's queries.
#[derive(Debug, PartialEq)]
pub struct View {
    pub state: String,
    pub active: Vec<StateIndex>,
    pub elapsed: Option<Ticks>,
    pub suspended: Vec<String>,
}

impl Call {
    pub fn random(rng: &mut Rng, spec: &Spec) -> Self {
        let event = generate::event(rng, spec);
        match rng.u8(..100) {
            0..2 => Self::Start,
            2..7 => Self::Settle,
            7..13 => Self::HandleAndApply(event),
            13..16 => Self::Handle(event),
            16..21 => Self::Force(Leaf::random(rng, spec)),
            21..29 if spec.requests => Self::Request(Leaf::random(rng, spec), rng.i32(-3..=2)),
            29..62 => Self::Send(event),
            62..68 => Self::Tick(rng.u32(4..12)),
            _ => Self::Tick(rng.u32(..4)),
        }
    }
}

impl Leaf {
    pub fn random(rng: &mut Rng, spec: &Spec) -> Self {
        let leaves: Vec<_> = spec.leaves().collect();
        Self {
            state: leaves[rng.usize(..leaves.len())],
            field: rng.u8(..4),
        }
    }
}

//! A save to a machine. Nothing in the save is trusted.

mod access;
mod deferred;
mod history;
mod path;
mod request;
mod values;

use core::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};

use self::access::{Fill, Items, Maybe, Record, refuse};
use super::shape::{FrameOf, Shape, Slots};
use crate::engine::deferred::Deferred;
use crate::engine::list::List;
use crate::engine::request::Request;
use crate::engine::stack::Stack;
use crate::engine::time::Time;

/// Each field that a machine may have, given the room in its queues and its stack.
pub struct Parts<M: Shape, Active, const RAISED: usize, const DEFERRED: usize, const STACK: usize> {
    pub active: Active,
    pub started: bool,
    pub stack: Stack<FrameOf<M>, STACK>,
    pub history: M::History,
    pub raised: List<M::Event, RAISED>,
    pub deferred: Deferred<M::Event, M::Expiry, DEFERRED>,
    pub request: Request<M::State>,
}

/// Reads a whole save, and checks that a machine could be as it says.
pub fn load<'de, M, D, const RAISED: usize, const DEFERRED: usize, const STACK: usize>(
    deserializer: D,
) -> Result<Parts<M, FrameOf<M>, RAISED, DEFERRED, STACK>, D::Error>
where
    M: Shape,
    D: Deserializer<'de>,
{
    let mut read = Parts::<M, _, RAISED, DEFERRED, STACK> {
        active: None,
        started: true,
        stack: Stack::EMPTY,
        history: Slots::filled_with(|| None),
        raised: List::EMPTY,
        deferred: Deferred::EMPTY,
        request: Request::NONE,
    };
    Fill(&mut read).deserialize(deserializer)?;
    let parts = Parts {
        active: read.active.ok_or_else(|| Error::missing_field("active"))?,
        started: read.started,
        stack: read.stack,
        history: read.history,
        raised: read.raised,
        deferred: read.deferred,
        request: read.request,
    };
    deferred::check_depths(&parts.deferred, parts.stack.depth())?;
    if let Some(sign) = parts.sign_of_running().filter(|_| !parts.started) {
        refuse!("the save has {sign}, though it says that the machine has not started");
    }
    Ok(parts)
}

/// Reads a state id that stands in a field, an event or the user's own data.
pub fn load_id<'de, M: Shape, D: Deserializer<'de>>(deserializer: D) -> Result<M::Id, D::Error> {
    Ok(M::IDS[values::AnyState(M::SCHEMA).deserialize(deserializer)?])
}

impl<M: Shape, const RAISED: usize, const DEFERRED: usize, const STACK: usize>
    Parts<M, FrameOf<M>, RAISED, DEFERRED, STACK>
{
    fn sign_of_running(&self) -> Option<&'static str> {
        let (clocks, marks) = (self.active.clocks.slots(), self.active.marks.slots());
        let signs = [
            (!self.stack.0.is_empty(), "suspended paths"),
            (self.history.slots().iter().any(Option::is_some), "history"),
            (!self.raised.is_empty(), "raised events"),
            (!self.deferred.0.is_empty(), "deferred events"),
            (
                clocks.iter().any(|time| *time != Time::ZERO),
                "a clock running",
            ),
            (marks.iter().any(|byte| *byte != 0), "marks"),
        ];
        signs
            .into_iter()
            .find_map(|(has, sign)| has.then_some(sign))
    }
}

impl<M: Shape, const RAISED: usize, const DEFERRED: usize, const STACK: usize> Record
    for Parts<M, Option<FrameOf<M>>, RAISED, DEFERRED, STACK>
{
    const NAME: &'static str = "Save";
    const EXPECTED: &'static str = "a saved state machine";
    const KEYS: &'static [&'static str] = &[
        "version",
        "time",
        "started",
        "active",
        "suspended",
        "history",
        "raised",
        "deferred",
        "request",
    ];
    const OPTIONAL: &'static [&'static str] = &["time", "request"];

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        match key {
            "version" => values::check_version(value)?,
            "time" => values::check_time_type::<M::Time, D>(value)?,
            "started" => self.started = bool::deserialize(value)?,
            "active" => self.active = Some(path::Path::<M>::new().deserialize(value)?),
            "suspended" => value.deserialize_seq(Items {
                list: &mut self.stack.0,
                seed: path::Path::<M>::new,
                name: "suspended paths",
                option: "stack",
            })?,
            "history" => value.deserialize_map(history::History::<M>(&mut self.history))?,
            "raised" => value.deserialize_seq(Items {
                list: &mut self.raised,
                seed: || PhantomData,
                name: "raised events",
                option: "queue",
            })?,
            "deferred" => value.deserialize_seq(Items {
                list: &mut self.deferred.0,
                seed: deferred::KeptEvent::<M>::new,
                name: "deferred events",
                option: "queue",
            })?,
            _ => self.request.0 = Maybe(request::Wanted::<M>::new()).deserialize(value)?,
        }
        Ok(())
    }
}

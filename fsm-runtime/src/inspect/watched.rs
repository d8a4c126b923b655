//! A machine that tells the inspector of each thing that the loop has it do.

use fsm_inspect::probe::{self, Incident, Origin, Probed, declared};

use super::generated::{Inspected, note_outcome};
use crate::Outcome;
use crate::engine::chart::Chart;
use crate::engine::deferred::Ticket;
use crate::engine::next::Moved;
use crate::engine::poll::{Poll, Polled};
use crate::engine::rules::Rules;
use crate::engine::time::Dt;
use crate::graph::Graph;

pub struct Watched<'a, M> {
    machine: &'a mut M,
    /// Of an event that was neither raised nor released.
    pub sender: Origin,
    /// The queue that the next event to be dispatched has come from.
    queue: Option<Origin>,
}

impl<'a, M> Watched<'a, M> {
    #[inline(always)]
    pub fn new(machine: &'a mut M) -> Self {
        Self {
            machine,
            sender: Origin::Sent,
            queue: None,
        }
    }
}

/// Every item is given, since a default would hide the machine's own.
#[deny(clippy::missing_trait_methods)]
impl<M: Rules<C, E>, C: ?Sized, E> Rules<C, E> for Watched<'_, M> {
    const LIMIT: u32 = M::LIMIT;
    const STARTS: bool = M::STARTS;
    const QUEUES: bool = M::QUEUES;
    const POLLS: bool = M::POLLS;
    // The inspector must hear of the update before it happens.
    const UPDATES_IN_POLL: bool = false;
    const FAILS: bool = M::FAILS;

    fn dispatch(&mut self, event: E, context: &mut C) -> Outcome<M::Next, E> {
        M::note_event(&event, self.queue.take().unwrap_or(self.sender));
        let outcome = self.machine.dispatch(event, context);
        note_outcome(&outcome);
        outcome
    }

    fn take_released(&mut self) -> Option<(E, Ticket<M::Time>)> {
        (self.machine.take_released()).inspect(|_| self.queue = Some(Origin::Released))
    }

    fn redeem(&mut self, ticket: &Ticket<M::Time>) {
        self.machine.redeem(ticket);
    }

    fn take_raised(&mut self) -> Option<E> {
        self.machine
            .take_raised()
            .inspect(|_| self.queue = Some(Origin::Raised))
    }

    #[inline(always)]
    fn poll(&mut self, poll: &mut Poll<M::Time>, context: &mut C) -> Polled<M::Next> {
        probe::poll();
        poll.probe.is_on = true;
        let had_request = self.machine.has_request();
        let polled = self.machine.poll(poll, context);
        if poll.refused {
            probe::incident(Incident::Refused);
        }
        if let Polled::Request(_) = polled {
            probe::incident(Incident::RequestTaken);
        } else if had_request && !self.machine.has_request() {
            probe::incident(Incident::RequestDropped);
        }
        polled
    }

    fn drop_request(&mut self) {
        if self.machine.has_request() {
            probe::incident(Incident::RequestDropped);
        }
        self.machine.drop_request();
    }

    fn transition(&mut self, next: M::Next, overshoot: M::Time, context: &mut C) -> Moved<M::Id> {
        let moved = self.machine.transition(next, overshoot, context);
        probe::moved(self.machine);
        moved
    }

    fn follow(&mut self, next: M::Next, overshoot: M::Time, context: &mut C) -> Moved<M::Id> {
        let moved = self.machine.follow(next, overshoot, context);
        probe::moved(self.machine);
        moved
    }

    fn allows(&self, next: &M::Next) -> bool {
        let is_allowed = self.machine.allows(next);
        if !is_allowed {
            probe::incident(Incident::Refused);
        }
        is_allowed
    }

    #[inline(always)]
    fn update(&mut self, dt: impl Dt<M::Time>, context: &mut C) {
        self.machine.note_expiring(dt.length());
        self.machine.update(dt, context);
    }

    #[inline(always)]
    fn has_started(&self) -> bool {
        self.machine.has_started()
    }

    fn begin(&mut self, context: &mut C) {
        self.machine.begin(context);
    }

    #[inline(always)]
    fn has_waiting_event(&self) -> bool {
        self.machine.has_waiting_event()
    }

    #[inline(always)]
    fn retry(&mut self) {
        self.machine.retry();
    }

    #[inline(always)]
    fn has_failed(context: &C) -> bool {
        M::has_failed(context)
    }
}

impl<M: Chart> Chart for Watched<'_, M> {
    type Id = M::Id;
    type State = M::State;
    type Next = M::Next;
    type Time = M::Time;

    const GRAPH: Graph<M::Id> = M::GRAPH;

    fn leaf(&self, lane: usize) -> M::Id {
        self.machine.leaf(lane)
    }

    fn leaf_state(&self, lane: usize) -> &M::State {
        self.machine.leaf_state(lane)
    }

    fn clock(&self, id: M::Id) -> Option<M::Time> {
        self.machine.clock(id)
    }
}

// `Rules` asks for these two, but the inspector is only ever given the machine itself.

impl<M: Inspected<E>, E> Inspected<E> for Watched<'_, M> {
    fn as_number(time: M::Time) -> f64 {
        M::as_number(time)
    }

    fn note_event(event: &E, origin: Origin) {
        M::note_event(event, origin);
    }
}

impl<M: Probed> Probed for Watched<'_, M> {
    fn declared() -> &'static declared::Machine {
        M::declared()
    }

    fn leaves(&self, each: impl FnMut(u16)) {
        self.machine.leaves(each);
    }
}

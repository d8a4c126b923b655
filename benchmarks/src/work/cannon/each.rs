//! A random event for each of many cannons.

use super::duel::{ByHand, Cannon};
use super::peers::{WithRustFsm, WithSmlang, WithStatig};
use crate::contender::{Contender, Contenders, Receiver, digest};

pub const SEND_EACH: &str = "fsm! send_each";

/// Runs take their events from this many sets in turn, so that the machines keep moving.
const ROUNDS: usize = 16;

pub fn contenders(machines: usize) -> Contenders {
    vec![
        Battery::boxed(SEND_EACH, machines, Cannon::send_each),
        Battery::boxed("fsm! loop of send", machines, in_a_loop::<Cannon>),
        Battery::boxed(ByHand::NAME, machines, in_a_loop::<ByHand>),
        Battery::boxed(WithStatig::NAME, machines, in_a_loop::<WithStatig>),
        Battery::boxed(WithSmlang::NAME, machines, in_a_loop::<WithSmlang>),
        Battery::boxed(WithRustFsm::NAME, machines, in_a_loop::<WithRustFsm>),
    ]
}

fn in_a_loop<R: Receiver>(machines: &mut [R], events: &[R::Event]) {
    for (machine, &event) in machines.iter_mut().zip(events) {
        machine.receive(event);
    }
}

type Deliver<R> = fn(&mut [R], &[<R as Receiver>::Event]);

struct Battery<R: Receiver> {
    name: &'static str,
    machines: Vec<R>,
    events: Vec<R::Event>,
    round: usize,
    deliver: Deliver<R>,
}

impl<R: Receiver> Battery<R> {
    fn boxed(name: &'static str, machines: usize, deliver: Deliver<R>) -> Box<dyn Contender> {
        Box::new(Self {
            name,
            machines: (0..machines).map(|_| R::new()).collect(),
            events: R::draw_events(machines * ROUNDS),
            round: 0,
            deliver,
        })
    }
}

impl<R: Receiver> Contender for Battery<R> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&mut self) {
        let count = self.machines.len();
        let events = &self.events[self.round * count..][..count];
        (self.deliver)(&mut self.machines, events);
        self.round = (self.round + 1) % ROUNDS;
    }

    fn checksum(&mut self) -> u64 {
        digest((0..2 * ROUNDS).map(|_| {
            self.run();
            digest(self.machines.iter().map(R::observe))
        }))
    }
}

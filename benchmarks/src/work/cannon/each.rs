//! A random event for each of many cannons.

use super::duel::{ByHand, Cannon, CannonEvent, CannonState};
use super::peers::{WithRustFsm, WithSmlang, WithStatig};
use crate::contender::{Contender, Contenders, Receiver, digest};

pub const SEND_EACH: &str = "fsm! send_each";
pub const TABLE: &str = "hand-written table";

/// Runs take their events from this many sets in turn, so that the machines keep moving.
const ROUNDS: usize = 16;

pub fn contenders(machines: usize) -> Contenders {
    vec![
        Battery::boxed(SEND_EACH, machines, Cannon::send_each),
        Battery::boxed("fsm! loop of send", machines, in_a_loop::<Cannon>),
        Battery::boxed(TABLE, machines, by_table),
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

/// Eight to a row, so that finding a row needs no multiplication.
fn by_table(machines: &mut [ByHand], events: &[CannonEvent]) {
    use {CannonEvent::*, CannonState::*};
    const NEXT: [[CannonState; 8]; 6] = {
        #[rustfmt::skip]
        let mut next = [[Asleep; 8], [Raising; 8], [Firing; 8], [Reloading; 8], [Waiting; 8], [Lowering; 8]];
        next[Asleep as usize][TargetFound as usize] = Raising;
        next[Raising as usize][GunsReady as usize] = Firing;
        next[Firing as usize][Reload as usize] = Reloading;
        next[Reloading as usize][GunsReady as usize] = Firing;
        next[Firing as usize][NoTarget as usize] = Waiting;
        next[Waiting as usize][TargetFound as usize] = Firing;
        next[Waiting as usize][Rest as usize] = Lowering;
        next[Lowering as usize][Sleep as usize] = Asleep;
        next
    };
    for (ByHand(state), &event) in machines.iter_mut().zip(events) {
        *state = NEXT[*state as usize][event as usize];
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

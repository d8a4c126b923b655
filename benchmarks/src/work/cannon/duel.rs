//! The cannon in `fsm!` and by hand. The root package's `cargo bench` builds this file too.

use fsm_runtime::fsm;

use crate::callgrind::CountedWork;
use crate::contender::{BY_HAND, EVENTS, OURS, Receiver, sends};
use crate::table::Target;

pub const WORK: CountedWork = CountedWork {
    title: "The cannon's graph without actions",
    calls: EVENTS,
    target: Some(Target {
        contender: OURS,
        ratio: 1.1,
        baselines: &[BY_HAND],
    }),
    contenders: || vec![sends::<Cannon>(), sends::<ByHand>()],
};

fsm! {
    pub machine Cannon;
    states { Asleep, Raising, Firing, Reloading, Waiting, Lowering }
    events { TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep }
    transitions {
        Asleep + TargetFound => Raising,
        Raising + GunsReady => Firing,
        Firing + Reload => Reloading,
        Reloading + GunsReady => Firing,
        Firing + NoTarget => Waiting,
        Waiting + TargetFound => Firing,
        Waiting + Rest => Lowering,
        Lowering + Sleep => Asleep,
    }
}

impl Receiver for Cannon {
    const NAME: &'static str = OURS;
    const EVENTS: &'static [CannonEvent] = {
        use CannonEvent::*;
        &[TargetFound, GunsReady, Reload, NoTarget, Rest, Sleep]
    };
    type Event = CannonEvent;

    fn new() -> Self {
        Cannon::new()
    }

    #[inline]
    fn receive(&mut self, event: CannonEvent) {
        self.send(event);
    }

    fn observe(&self) -> u64 {
        self.id() as u64
    }
}

pub struct ByHand(pub CannonState);

impl Receiver for ByHand {
    const NAME: &'static str = BY_HAND;
    const EVENTS: &'static [CannonEvent] = Cannon::EVENTS;
    type Event = CannonEvent;

    fn new() -> Self {
        Self(CannonState::Asleep)
    }

    #[inline]
    fn receive(&mut self, event: CannonEvent) {
        use {CannonEvent::*, CannonState::*};
        match (&self.0, event) {
            (Asleep, TargetFound) => self.0 = Raising,
            (Raising, GunsReady) => self.0 = Firing,
            (Firing, Reload) => self.0 = Reloading,
            (Reloading, GunsReady) => self.0 = Firing,
            (Firing, NoTarget) => self.0 = Waiting,
            (Waiting, TargetFound) => self.0 = Firing,
            (Waiting, Rest) => self.0 = Lowering,
            (Lowering, Sleep) => self.0 = Asleep,
            _ => {}
        }
    }

    fn observe(&self) -> u64 {
        self.0 as u64
    }
}

//! The cannon's graph with guards, actions, `enter` and `exit`. rust-fsm has no guards or hooks.

mod peers;

use fsm_runtime::fsm;

use super::cannon::duel::{Cannon, CannonEvent};
use crate::callgrind::CountedWork;
use crate::contender::{BY_HAND, EVENTS, OURS, Receiver, digest, sends};
use crate::table::Target;

pub const WORK: CountedWork = CountedWork {
    title: "The cannon with guards, actions, enter and exit",
    calls: EVENTS,
    target: Some(Target {
        contender: OURS,
        ratio: 1.25,
        baselines: &[BY_HAND],
    }),
    contenders: || {
        vec![
            sends::<Ours>(),
            sends::<WithQueue>(),
            sends::<ByHand>(),
            sends::<peers::WithStatig>(),
            sends::<peers::WithSmlang>(),
        ]
    },
};

/// Hooks and actions touch different fields, because smlang runs `exit` before the action.
#[derive(Default)]
pub struct Gun {
    spent: u32,
    heat: u32,
    targets: u32,
    sounds: u32,
}

impl Gun {
    fn is_cool(&self) -> bool {
        self.heat < 8
    }

    fn has_fired(&self) -> bool {
        self.spent > 0
    }

    fn aim(&mut self) {
        self.targets = self.targets.wrapping_add(1);
    }

    fn shoot(&mut self) {
        self.spent += 1;
        self.heat += 3;
    }

    fn refill(&mut self) {
        self.spent = 0;
    }

    fn vent(&mut self) {
        self.heat /= 2;
    }

    #[inline(always)]
    fn play(&mut self, sound: u32) {
        self.sounds = super::hook_work(self.sounds, sound);
    }

    fn observe(&self) -> u64 {
        digest([self.spent, self.heat, self.targets, self.sounds].map(u64::from))
    }
}

macro_rules! turret {
    ($receiver:ident, $machine:ident, $name:expr, $($extra_row:tt)*) => {
        fsm! {
            machine $machine;
            context gun: Gun;
            states {
                Asleep { enter { gun.play(1) } exit { gun.play(2) } },
                Raising { enter { gun.play(3) } exit { gun.play(4) } },
                Firing { enter { gun.play(5) } exit { gun.play(6) } },
                Reloading { enter { gun.play(7) } exit { gun.play(8) } },
                Waiting { enter { gun.play(9) } exit { gun.play(10) } },
                Lowering { enter { gun.play(11) } exit { gun.play(12) } },
            }
            events CannonEvent;
            transitions {
                Asleep + TargetFound => { gun.aim(); Raising }
                Raising + GunsReady => { gun.shoot(); Firing }
                Firing + Reload if gun.has_fired() => { gun.refill(); Reloading }
                Reloading + GunsReady => Firing,
                Firing + NoTarget => Waiting,
                Waiting + TargetFound if gun.is_cool() => { gun.shoot(); Firing }
                Waiting + Rest => { gun.vent(); Lowering }
                Lowering + Sleep => Asleep,
                $($extra_row)*
            }
        }

        struct $receiver($machine, Gun);

        impl Receiver for $receiver {
            const NAME: &'static str = $name;
            const EVENTS: &'static [CannonEvent] = Cannon::EVENTS;
            type Event = CannonEvent;

            fn new() -> Self {
                Self($machine::new(), Gun::default())
            }

            #[inline]
            fn receive(&mut self, event: CannonEvent) {
                self.0.send(event, &mut self.1);
            }

            fn observe(&self) -> u64 {
                self.1.observe()
            }
        }
    };
}

turret!(Ours, Plain, OURS,);
// The row never fires, which leaves the cost of having a queue.
turret!(WithQueue, Queued, "fsm!, with a queue", Asleep + Sleep if false => fsm.raise(CannonEvent::Rest),);

struct ByHand(PlainState, Gun);

impl ByHand {
    #[inline(always)]
    fn go(&mut self, exit: u32, next: PlainState, enter: u32) {
        self.1.play(exit);
        self.0 = next;
        self.1.play(enter);
    }
}

impl Receiver for ByHand {
    const NAME: &'static str = BY_HAND;
    const EVENTS: &'static [CannonEvent] = Cannon::EVENTS;
    type Event = CannonEvent;

    fn new() -> Self {
        let mut gun = Gun::default();
        gun.play(1);
        Self(PlainState::Asleep, gun)
    }

    #[inline]
    fn receive(&mut self, event: CannonEvent) {
        use {CannonEvent::*, PlainState::*};
        match (&self.0, event) {
            (Asleep, TargetFound) => {
                self.1.aim();
                self.go(2, Raising, 3);
            }
            (Raising, GunsReady) => {
                self.1.shoot();
                self.go(4, Firing, 5);
            }
            (Firing, Reload) if self.1.has_fired() => {
                self.1.refill();
                self.go(6, Reloading, 7);
            }
            (Reloading, GunsReady) => self.go(8, Firing, 5),
            (Firing, NoTarget) => self.go(6, Waiting, 9),
            (Waiting, TargetFound) if self.1.is_cool() => {
                self.1.shoot();
                self.go(10, Firing, 5);
            }
            (Waiting, Rest) => {
                self.1.vent();
                self.go(10, Lowering, 11);
            }
            (Lowering, Sleep) => self.go(12, Asleep, 1),
            _ => {}
        }
    }

    fn observe(&self) -> u64 {
        self.1.observe()
    }
}

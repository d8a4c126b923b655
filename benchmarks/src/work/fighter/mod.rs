//! Twelve states in four levels, with hooks on all and rows on parents. Of the peers, only statig nests.

mod by_hand;
mod with_statig;

use fsm_runtime::fsm;

use self::FighterStateId as Id;
use crate::callgrind::CountedWork;
use crate::contender::{BY_HAND, EVENTS, OURS, Receiver, sends};
use crate::table::Target;

pub const WORK: CountedWork = CountedWork {
    title: "Twelve states in four levels",
    calls: EVENTS,
    target: Some(Target {
        contender: OURS,
        ratio: 1.25,
        baselines: &[BY_HAND],
    }),
    contenders: || {
        vec![
            sends::<Ours>(),
            sends::<by_hand::ByHand>(),
            sends::<with_statig::WithStatig>(),
        ]
    },
};

/// Remembers which hooks ran, and in what order.
#[derive(Default)]
pub struct Trace(u32);

impl Trace {
    #[inline(always)]
    fn enter(&mut self, state: Id) {
        self.0 = super::hook_work(self.0, 2 * state as u32 + 1);
    }

    #[inline(always)]
    fn exit(&mut self, state: Id) {
        self.0 = super::hook_work(self.0, 2 * state as u32 + 2);
    }

    fn observe(&self) -> u64 {
        self.0.into()
    }
}

fsm! {
    pub machine Fighter;
    context trace: Trace;
    states {
        Alive {
            enter { trace.enter(Id::Alive) } exit { trace.exit(Id::Alive) }
            states {
                Calm {
                    enter { trace.enter(Id::Calm) } exit { trace.exit(Id::Calm) }
                    states {
                        Idle { enter { trace.enter(Id::Idle) } exit { trace.exit(Id::Idle) } },
                        Patrol { enter { trace.enter(Id::Patrol) } exit { trace.exit(Id::Patrol) } },
                    }
                },
                Combat {
                    enter { trace.enter(Id::Combat) } exit { trace.exit(Id::Combat) }
                    states {
                        Chase { enter { trace.enter(Id::Chase) } exit { trace.exit(Id::Chase) } },
                        Melee {
                            enter { trace.enter(Id::Melee) } exit { trace.exit(Id::Melee) }
                            states {
                                Windup { enter { trace.enter(Id::Windup) } exit { trace.exit(Id::Windup) } },
                                Strike { enter { trace.enter(Id::Strike) } exit { trace.exit(Id::Strike) } },
                                Recover { enter { trace.enter(Id::Recover) } exit { trace.exit(Id::Recover) } },
                            }
                        },
                    }
                },
                Stunned { enter { trace.enter(Id::Stunned) } exit { trace.exit(Id::Stunned) } },
            }
        },
        Dead { enter { trace.enter(Id::Dead) } exit { trace.exit(Id::Dead) } },
    }
    events { Timer, Spot, Reach, Dodge, Lose, Stun, Kill }
    transitions {
        Idle + Timer => Patrol,
        Patrol + Timer => Idle,
        Chase + Reach => Windup,
        Windup + Timer => Strike,
        Strike + Timer => Recover,
        Recover + Timer => Windup,
        Stunned + Timer => Chase,
        Melee + Dodge => Chase,
        Calm + Spot => Chase,
        Combat + Lose => Patrol,
        Alive + Stun => Stunned,
        Alive + Kill => Dead,
        Dead + Timer => Idle,
    }
}

struct Ours(Fighter, Trace);

impl Receiver for Ours {
    const NAME: &'static str = OURS;
    /// `Timer` and `Reach` come more often, or the fighter would seldom get to the deepest level.
    const EVENTS: &'static [FighterEvent] = {
        use FighterEvent::*;
        &[
            Timer, Timer, Timer, Timer, Reach, Reach, Reach, Spot, Spot, Dodge, Lose, Stun, Kill,
        ]
    };
    type Event = FighterEvent;

    fn new() -> Self {
        Self(Fighter::new(), Trace::default())
    }

    #[inline]
    fn receive(&mut self, event: FighterEvent) {
        self.0.send(event, &mut self.1);
    }

    fn observe(&self) -> u64 {
        self.1.observe()
    }
}

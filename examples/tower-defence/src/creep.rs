//! The creeps, which march to the keep.

use fsm_runtime::fsm;
use glam::Vec2;

use crate::log::Log;
use crate::map;
use crate::wave::Breed;

fsm! {
    /// A creep bolts when it is badly hurt, and limps afterwards. Whatever its walk, a blast sets
    /// it on fire, and the ford slows it and puts the fire out.
    pub machine Creep;
    context body: Body;

    states {
        Alive {
            regions {
                Walk {
                    states {
                        Marching {
                            states {
                                Walking { update(dt) { body.advance(dt, fsm.is(Slowed)) } },
                                Bolting { update(dt) { body.advance(dt * 2.0, fsm.is(Slowed)) } },
                                Limping { update(dt) { body.advance(dt * 0.8, fsm.is(Slowed)) } },
                            }
                        },
                        Stunned,
                    }
                },
                Status {
                    states {
                        Normal,
                        Slowed,
                        Burning {
                            script { for _ in 0..3 { wait 0.5; body.hurt(1); } }
                        },
                    }
                },
            }
        },
        Dying,
        Dead,
        Arrived,
    }
    events { Hit(u32), Blast }
    transitions {
        Alive + Hit(damage) => body.hurt(damage),
        Alive if body.health == 0 => Dying,
        Alive if body.is_at_keep() => Arrived,
        Dying after DYING_TIME => Dead,

        Marching + Blast if body.is_light() => Stunned,
        Walking if body.is_hurt() => Bolting,
        Bolting after 1.2 => Limping,
        Stunned after 0.35 => history(Marching),

        Normal + Blast => Burning,
        Burning done => Normal,
        Normal | Burning if body.is_in_ford() => Slowed,
        Slowed if !body.is_in_ford() for 1.0 => Normal,
    }
    on transition(from, to) { body.log.record(from, to, body.clock) }
}

pub const DYING_TIME: f32 = 0.6;

/// Tells a creep from all others in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub breed: Breed,
    pub health: u32,
    pub full_health: u32,
    /// How far along the road it has come.
    pub distance: f32,
    pub clock: f32,
    pub log: Log<CreepStateId>,
}

impl Body {
    pub fn position(&self) -> Vec2 {
        map::along_road(self.distance)
    }

    fn advance(&mut self, seconds: f32, is_slowed: bool) {
        let drag = if is_slowed { 0.6 } else { 1.0 };
        self.distance += self.breed.speed() * drag * seconds;
    }

    fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage);
    }

    fn is_light(&self) -> bool {
        self.breed != Breed::Brute
    }

    fn is_hurt(&self) -> bool {
        self.health * 2 < self.full_health
    }

    fn is_in_ford(&self) -> bool {
        map::FORD.contains(&self.distance)
    }

    fn is_at_keep(&self) -> bool {
        self.distance >= map::road_length() - 0.7
    }
}

/// A creep on the road: its machine, and the context that the machine works on.
#[derive(Clone, Debug, PartialEq)]
pub struct Enemy {
    pub tag: Tag,
    pub machine: Creep,
    pub body: Body,
}

impl Enemy {
    pub fn new(tag: Tag, breed: Breed, health: u32, clock: f32) -> Self {
        let body = Body {
            breed,
            health,
            full_health: health,
            distance: 0.0,
            clock,
            log: Log::default(),
        };
        let machine = Creep::new();
        Self { tag, machine, body }
    }

    pub fn tick(&mut self, dt: f32) {
        self.body.clock += dt;
        self.machine.tick(dt, &mut self.body);
    }

    pub fn send(&mut self, event: CreepEvent) {
        self.machine.send(event, &mut self.body);
    }

    pub fn is_alive(&self) -> bool {
        self.machine.is(CreepStateId::Alive)
    }
}

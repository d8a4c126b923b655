//! The cannons, which find their own targets.

use fsm_runtime::fsm;
use glam::{IVec2, Vec2};

use crate::creep::{Enemy, Tag};
use crate::log::Log;

fsm! {
    /// A cannon fires in bursts, and goes back to sleep when the road is quiet.
    pub machine Cannon;
    context post: Post<'_>;

    states {
        Asleep,
        Raising {
            update(dt) { if post.gun.lift(dt * 2.5) == 1.0 { fsm.finish() } }
        },
        Watching,
        Engaged {
            target: Tag = Tag::default(),
            update(dt) { post.track(*target, dt) }
            states {
                Aiming,
                Firing { enter { post.fire(*target) } },
                Reloading { exit { post.gun.rounds = BURST } },
            }
        },
        Lowering {
            update(dt) { if post.gun.lift(-dt) == 0.0 { fsm.finish() } }
        },
    }
    transitions {
        Asleep | Lowering if post.spot().is_some() => Raising,
        Raising done => Watching,
        Watching if let Some(target) = post.spot() => Engaged { target },
        Watching after 2.5 => Lowering,
        Lowering done => Asleep,

        Firing if post.gun.rounds == 0 => Reloading,
        Engaged { target } & !Reloading if post.has_lost(*target) => Watching,
        Aiming { target } if post.is_aimed_at(*target) => Firing,
        Firing after 0.18 => Firing,
        Reloading after RELOAD_TIME => Aiming,
    }
    on transition(from, to) { post.gun.log.record(from, to, post.clock) }
}

pub const RANGE: f32 = 2.7;
pub const RELOAD_TIME: f32 = 1.0;
pub const BURST: u8 = 3;
/// Radians a second.
const TURN_RATE: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Gun {
    pub cell: IVec2,
    /// A unit vector along the barrel.
    pub heading: Vec2,
    /// From 0 when it is stowed to 1 when it is ready.
    pub height: f32,
    pub rounds: u8,
    pub last_shot: Option<f32>,
    pub log: Log<CannonStateId>,
}

impl Gun {
    /// Returns the new height.
    fn lift(&mut self, by: f32) -> f32 {
        self.height = (self.height + by).clamp(0.0, 1.0);
        self.height
    }
}

/// A shell follows its target, and flies on to where it last was if it dies.
#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    pub position: Vec2,
    pub destination: Vec2,
    pub target: Tag,
    /// The last of a burst, which also hits the target's neighbours.
    pub is_explosive: bool,
}

/// What a cannon can see and change: its own gun, and parts of the world.
pub struct Post<'a> {
    pub gun: &'a mut Gun,
    pub enemies: &'a [Enemy],
    pub shells: &'a mut Vec<Shell>,
    pub clock: f32,
}

impl Post<'_> {
    fn in_range(&self) -> impl Iterator<Item = &Enemy> {
        let here = self.gun.cell.as_vec2();
        let enemies = self.enemies.iter();
        enemies.filter(move |it| it.is_alive() && it.body.position().distance(here) <= RANGE)
    }

    /// The creep in range that is nearest to the keep.
    fn spot(&self) -> Option<Tag> {
        let by_distance = |a: &&Enemy, b: &&Enemy| a.body.distance.total_cmp(&b.body.distance);
        self.in_range().max_by(by_distance).map(|enemy| enemy.tag)
    }

    fn locate(&self, target: Tag) -> Option<Vec2> {
        let enemy = self.in_range().find(|enemy| enemy.tag == target)?;
        Some(enemy.body.position())
    }

    /// The angle that the gun must turn through to face the target.
    fn aim_error(&self, target: Tag) -> Option<f32> {
        let offset = self.locate(target)? - self.gun.cell.as_vec2();
        Some(self.gun.heading.angle_between(offset))
    }

    fn has_lost(&self, target: Tag) -> bool {
        self.locate(target).is_none()
    }

    fn is_aimed_at(&self, target: Tag) -> bool {
        self.aim_error(target)
            .is_some_and(|error| error.abs() < 0.1)
    }

    fn track(&mut self, target: Tag, dt: f32) {
        if let Some(error) = self.aim_error(target) {
            let turn = error.clamp(-TURN_RATE * dt, TURN_RATE * dt);
            self.gun.heading = Vec2::from_angle(turn).rotate(self.gun.heading).normalize();
        }
    }

    fn fire(&mut self, target: Tag) {
        if let Some(destination) = self.locate(target) {
            self.gun.rounds -= 1;
            self.gun.last_shot = Some(self.clock);
            self.shells.push(Shell {
                position: self.gun.cell.as_vec2() + self.gun.heading * 0.55,
                destination,
                target,
                is_explosive: self.gun.rounds == 0,
            });
        }
    }
}

/// A cannon on the field: its machine, and its own part of the machine's context.
#[derive(Clone, Debug, PartialEq)]
pub struct Tower {
    pub machine: Cannon,
    pub gun: Gun,
}

impl Tower {
    pub fn new(cell: IVec2) -> Self {
        let gun = Gun {
            cell,
            heading: Vec2::NEG_X,
            height: 0.0,
            rounds: BURST,
            last_shot: None,
            log: Log::default(),
        };
        let machine = Cannon::new();
        Self { machine, gun }
    }
}

//! The scenes, and the game that they run.

use fsm_runtime::fsm;
use glam::Vec2;

use crate::STEP;
use crate::log::Log;
use crate::wave::{self, WAVES};
use crate::world::World;

fsm! {
    /// Only `Play` steps the world, so pushing `Paused` stops the field and the countdown alike.
    pub machine Scene;
    context stage: Stage;

    states {
        Title { enter { stage.world = World::default() } },
        Play {
            enter { stage.world = World::default() }
            update(dt) { stage.world.step(dt) }
            states {
                Building,
                Spawning { enter { stage.world.spawn() } },
                Clearing,
            }
        },
        Paused,
        GameOver { won: bool },
    }
    events { Click(Vec2), Confirm, Pause, Quit }
    transitions {
        Title + Confirm | Click => Play,
        GameOver + Confirm => Play,
        GameOver + Quit => Title,

        Play if stage.world.lives == 0 => GameOver { won: false },
        Play + Click(point) => stage.world.select_or_build(point),
        Play + Pause => push(Paused),
        Building + Confirm => { stage.world.start_wave(); Spawning }
        Building after BUILDING_TIME => { stage.world.start_wave(); Spawning }
        Spawning after stage.spacing() => if stage.world.all_have_come() { Clearing } else { Spawning },
        Clearing if stage.is_clear() => if stage.world.wave == WAVES { GameOver { won: true } } else { Building },

        Paused + Click(point) => stage.world.select(point),
        Paused + Pause | Confirm => pop,
        Paused + Quit => reset(Title),
    }
    on transition(from, to) { stage.log.record(from, to, stage.clock) }
}

pub const BUILDING_TIME: f32 = 10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    pub world: World,
    /// Seconds since the program started. Unlike the world's clock, it never stops.
    pub clock: f32,
    pub log: Log<SceneStateId>,
}

impl Stage {
    fn spacing(&self) -> f32 {
        wave::spacing(self.world.wave)
    }

    fn is_clear(&self) -> bool {
        self.world.enemies.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub scene: Scene,
    pub stage: Stage,
}

impl Game {
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    pub fn send(&mut self, event: SceneEvent) {
        self.scene.send(event, &mut self.stage);
    }

    pub fn step(&mut self) {
        self.stage.clock += STEP;
        self.scene.tick(STEP, &mut self.stage);
    }
}

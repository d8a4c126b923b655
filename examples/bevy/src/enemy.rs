//! The enemy: its machine, and the system and the observer that drive it.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::prelude::*;
use fsm_runtime::fsm;

use crate::machines::{self, Leaf, Marking};
use crate::props::Loot;

const SIGHT: f32 = 5.0;
const REACH: f32 = 1.0;
const SPEED: f32 = 4.0;

fsm! {
    /// What an enemy is doing. `Changed<Enemy>` means that it took a transition.
    #[derive(Component)]
    #[require(Position, Health(3))]
    pub machine Enemy;
    context body: Body<'_, '_, '_>;

    #[fsm(id(derive(Reflect)))]
    states {
        Lurking,
        Chasing {
            update(dt) { body.position.0 += SPEED * dt * body.to_player().signum() }
        },
        Biting,
        Stunned,
        Dead {
            enter { body.commands.spawn((Loot::new(), *body.position)); }
        },
    }

    events { Hit(u32) }

    transitions {
        Lurking if body.to_player().abs() <= SIGHT => Chasing,
        Chasing if body.to_player().abs() <= REACH => Biting,
        Biting if body.to_player().abs() > REACH => Chasing,
        Stunned after 0.5 => Chasing,
        Dead after 1.0 => body.commands.entity(body.entity).despawn(),

        !Dead + Hit(damage) => {
            body.health.0 = body.health.0.saturating_sub(damage);
            if body.health.0 == 0 { Dead } else { Stunned }
        }
    }

    on transition(from, to) {
        body.commands.write_message(Transitioned { enemy: body.entity, from, to });
    }
}

/// On each enemy while it is in the state of that name.
#[derive(Component, Default)]
pub struct Chasing;

#[derive(Component, Default)]
pub struct Biting;

/// All that an enemy's code may touch, borrowed for one call. Components stay in their `Mut`,
/// so that they too count as changed only when they are written.
pub struct Body<'a, 'w, 's> {
    entity: Entity,
    position: Mut<'a, Position>,
    health: Mut<'a, Health>,
    player: &'a Player,
    commands: Commands<'w, 's>,
}

impl Body<'_, '_, '_> {
    fn to_player(&self) -> f32 {
        self.player.position - self.position.0
    }
}

/// Metres along a line.
#[derive(Component, Clone, Copy, Default)]
pub struct Position(pub f32);

#[derive(Component)]
pub struct Health(pub u32);

#[derive(Resource, Default)]
pub struct Player {
    pub position: f32,
}

/// Trigger this to hurt an enemy.
#[derive(EntityEvent)]
pub struct Hit {
    pub entity: Entity,
    pub damage: u32,
}

/// Written for every transition, for sound, animation and the like to read.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct Transitioned {
    pub enemy: Entity,
    pub from: EnemyState,
    pub to: EnemyState,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Player>()
        .add_message::<Transitioned>()
        .register_type::<Leaf<EnemyState>>()
        .add_observer(take_hit)
        .add_plugins(machines::marker::<Enemy, Chasing>(EnemyState::Chasing))
        .add_plugins(machines::marker::<Enemy, Biting>(EnemyState::Biting))
        .add_systems(Update, tick_enemies.before(Marking))
        .add_systems(PostUpdate, machines::reflect_leaf::<Enemy>);
}

pub fn tick_enemies(
    mut enemies: Query<(Entity, &mut Enemy, &mut Position, &mut Health)>,
    player: Res<Player>,
    time: Res<Time>,
    commands: ParallelCommands,
) {
    enemies
        .par_iter_mut()
        .for_each(|(entity, mut enemy, position, health)| {
            commands.command_scope(|commands| {
                let mut body = Body {
                    entity,
                    position,
                    health,
                    player: &player,
                    commands,
                };
                // Every tick moves the machine's clock, which Bevy would take for a change.
                let report = enemy
                    .bypass_change_detection()
                    .tick(time.delta_secs(), &mut body);
                if report.transitions() > 0 {
                    enemy.set_changed();
                }
            });
        });
}

fn take_hit(
    hit: On<Hit>,
    mut enemies: Query<(&mut Enemy, &mut Position, &mut Health)>,
    player: Res<Player>,
    commands: Commands,
) {
    let Hit { entity, damage } = *hit;
    // The enemy may have been despawned since the hit was triggered.
    let Ok((mut enemy, position, health)) = enemies.get_mut(entity) else {
        return;
    };
    let mut body = Body {
        entity,
        position,
        health,
        player: &player,
        commands,
    };
    let outcome = enemy
        .bypass_change_detection()
        .send(EnemyEvent::Hit(damage), &mut body);
    if outcome.next().is_some() {
        enemy.set_changed();
    }
}

//! An `fsm!` machine as a Bevy component, in a headless app: three enemies close in on a player,
//! who strikes back. The parts to copy are `enemy.rs`, for a machine that works on its entity, and
//! `machines.rs`, which works with any machine.

mod enemy;
mod machines;
mod props;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};

use enemy::{Biting, Enemy, Hit, Player, Position, Transitioned};
use props::{Loot, Trap};

const FRAME: Duration = Duration::from_millis(20);

/// An app whose every update is one `FRAME` long, however long it really takes.
fn headless() -> App {
    let mut app = App::new();
    // On a machine with few cores, Bevy's default leaves one thread for a parallel query.
    let task_pool_options = TaskPoolOptions::with_num_threads(8);
    app.add_plugins((
        TaskPoolPlugin { task_pool_options },
        TimePlugin,
        enemy::plugin,
        props::plugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}

/// The player walks on, and strikes whatever bites.
fn play(
    mut player: ResMut<Player>,
    biters: Query<Entity, With<Biting>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    player.position += time.delta_secs();
    for entity in &biters {
        commands.trigger(Hit { entity, damage: 2 });
    }
}

fn announce(mut transitions: MessageReader<Transitioned>, time: Res<Time>) {
    for Transitioned { enemy, from, to } in transitions.read() {
        println!(
            "{:5.2}s  enemy {enemy}  {from} -> {to}",
            time.elapsed_secs()
        );
    }
}

fn count<C: Component>(app: &mut App) -> usize {
    let world = app.world_mut();
    world.query::<&C>().iter(world).count()
}

/// Plays until no enemy is left.
fn fight() -> App {
    let mut app = headless();
    app.add_systems(PreUpdate, play)
        .add_systems(PostUpdate, announce);
    for x in [4.0, 7.0, 9.5] {
        app.world_mut().spawn((Enemy::new(), Position(x)));
    }
    app.world_mut().spawn((Trap::new(), Position(6.0)));
    while count::<Enemy>(&mut app) > 0 {
        app.update();
    }
    app
}

fn main() {
    let loot = count::<Loot>(&mut fight());
    println!("The enemies are gone, and left {loot} pieces of loot.");
}

use bevy_reflect::TypePath;
use fsm_runtime::prelude::*;

use super::enemy::{EnemyState, EnemyState::Biting, EnemyState::*, Health};
use super::machines::Leaf;
use super::props::{LootState, Out, TrapState, TrapStateId};
use super::*;

/// What other systems noticed, each with its frame.
#[derive(Resource, Default)]
struct Noticed {
    frame: u32,
    messages: Vec<(u32, Transitioned)>,
    changes: Vec<u32>,
    moves: Vec<u32>,
}

fn notice(
    mut noticed: ResMut<Noticed>,
    mut messages: MessageReader<Transitioned>,
    changed: Query<(), Changed<Enemy>>,
    moved: Query<(), (Changed<Position>, With<Enemy>)>,
) {
    let frame = noticed.frame;
    noticed
        .messages
        .extend(messages.read().map(|&message| (frame, message)));
    noticed.changes.extend(changed.iter().map(|()| frame));
    noticed.moves.extend(moved.iter().map(|()| frame));
    noticed.frame += 1;
}

fn watched(positions: impl IntoIterator<Item = f32>) -> (App, Vec<Entity>) {
    let mut app = headless();
    app.init_resource::<Noticed>().add_systems(Last, notice);
    let enemies = positions.into_iter().map(|x| (Enemy::new(), Position(x)));
    let enemies = app.world_mut().spawn_batch(enemies).collect();
    (app, enemies)
}

fn run(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
    }
}

fn hit(app: &mut App, entity: Entity, damage: u32) {
    app.world_mut().trigger(Hit { entity, damage });
}

fn state(app: &App, enemy: Entity) -> EnemyState {
    app.world().get::<Enemy>(enemy).unwrap().id()
}

#[test]
fn the_fight_ends_with_loot_from_every_enemy() {
    assert_eq!(count::<Loot>(&mut fight()), 3);
}

#[test]
fn the_parallel_query_ticks_each_of_a_crowd_once_a_frame() {
    let (mut app, enemies) = watched([4.0, 20.0].repeat(1000));
    // Bevy's first frame has no length, so ten of these count.
    run(&mut app, 11);
    for (&enemy, (expected, x)) in enemies
        .iter()
        .zip([(Chasing, 3.2), (Lurking, 20.0)].repeat(1000))
    {
        assert_eq!(state(&app, enemy), expected);
        assert!((app.world().get::<Position>(enemy).unwrap().0 - x).abs() < 1e-4);
    }
    assert_eq!(app.world().resource::<Noticed>().messages.len(), 1000);
}

#[test]
fn a_hit_reaches_its_own_enemy_at_once() {
    let (mut app, enemies) = watched([20.0, 20.0]);
    hit(&mut app, enemies[1], 1);
    let health = |enemy| app.world().get::<Health>(enemy).unwrap().0;
    let both: Vec<_> = enemies
        .iter()
        .map(|&enemy| (state(&app, enemy), health(enemy)))
        .collect();
    assert_eq!(both, [(Lurking, 3), (Stunned, 2)]);
}

#[test]
fn a_dead_enemy_drops_loot_and_despawns_itself() {
    let (mut app, enemies) = watched([20.0]);
    hit(&mut app, enemies[0], 3);
    run(&mut app, 51);
    assert_eq!((count::<Enemy>(&mut app), count::<Loot>(&mut app)), (1, 1));
    run(&mut app, 1);
    hit(&mut app, enemies[0], 3);
    assert_eq!((count::<Enemy>(&mut app), count::<Loot>(&mut app)), (0, 1));
}

#[test]
fn transitions_go_out_as_messages_and_nothing_else_counts_as_a_change() {
    let (mut app, enemies) = watched([20.0]);
    let enemy = enemies[0];
    run(&mut app, 10);
    app.world_mut().resource_mut::<Player>().position = 18.0;
    run(&mut app, 20);
    for damage in [1, 2, 1] {
        hit(&mut app, enemy, damage);
        run(&mut app, 30);
    }

    let expected = [
        (10, Lurking, Chasing),
        (23, Chasing, Biting),
        (30, Biting, Stunned),
        (55, Stunned, Chasing),
        (55, Chasing, Biting),
        (60, Biting, Dead),
    ];
    let noticed = app.world().resource::<Noticed>();
    assert_eq!(
        noticed.messages,
        expected.map(|(frame, from, to)| (frame, Transitioned { enemy, from, to }))
    );
    // Frame 0 is the spawn. The hit on the dead enemy, in frame 90, changes nothing.
    assert_eq!(noticed.changes, [0, 10, 23, 30, 55, 60]);
    assert_eq!(noticed.moves[1..], Vec::from_iter(10..23));
}

#[test]
fn one_generic_system_ticks_traps_and_loot() {
    let mut app = headless();
    let both = app.world_mut().spawn((Trap::new(), Loot::new())).id();
    let mut after = |frames| {
        run(&mut app, frames);
        let (trap, loot) = app.world().entity(both).components::<(&Trap, &Loot)>();
        (*trap.state(), *loot.state())
    };
    assert_eq!(after(26), (TrapState::Sunk, LootState::Bouncing));
    assert_eq!(after(1), (TrapState::Sunk, LootState::Lying));
    assert_eq!(after(25), (TrapState::Rising, LootState::Lying));
}

/// `+` for each time that an observer saw `Out` come, and `-` for each time that it went.
#[derive(Resource, Default)]
struct Comings(String);

fn with_a_trap() -> (App, Entity) {
    let mut app = headless();
    app.init_resource::<Comings>()
        .add_observer(|_: On<Add<Out>>, mut seen: ResMut<Comings>| seen.0.push('+'))
        .add_observer(|_: On<Remove<Out>>, mut seen: ResMut<Comings>| seen.0.push('-'));
    let trap = app.world_mut().spawn(Trap::new()).id();
    (app, trap)
}

#[test]
fn a_parents_marker_comes_and_goes_with_it_and_outlasts_its_children() {
    let (mut app, trap) = with_a_trap();
    for _ in 0..130 {
        app.update();
        let trap = app.world().entity(trap);
        let is_out = trap.components::<&Trap>().is(TrapStateId::Out);
        assert_eq!(trap.contains::<Out>(), is_out);
    }
    assert_eq!(app.world().resource::<Comings>().0, "+-+");
}

#[test]
fn a_marker_is_right_after_a_load_a_sync_and_the_machines_removal() {
    let (mut app, trap) = with_a_trap();
    let raised = Trap::starting_in(TrapState::Raised);
    let mut marks_after = |change: &dyn Fn(&mut EntityWorldMut)| {
        change(&mut app.world_mut().entity_mut(trap));
        app.update();
        count::<Out>(&mut app)
    };
    let sync = |trap: &mut EntityWorldMut, other| trap.get_mut::<Trap>().unwrap().sync(other);
    let new = Trap::new();
    assert_eq!(marks_after(&|trap| _ = trap.insert(raised.clone())), 1);
    assert_eq!(marks_after(&|trap| sync(trap, &new)), 0);
    assert_eq!(marks_after(&|trap| sync(trap, &raised)), 1);
    assert_eq!(marks_after(&|trap| _ = trap.remove::<Trap>()), 0);
    assert_eq!(app.world().resource::<Comings>().0, "+-+-");
}

#[test]
fn spikes_hurt_only_a_chaser_who_is_on_them() {
    // Of the two chasers, the first is on a trap. So is the one that lurks.
    let (mut app, enemies) = watched([4.0, 2.0, 20.0]);
    for x in [4.0, 20.0] {
        let trap = Trap::starting_in(TrapState::Raised);
        app.world_mut().spawn((trap, Position(x)));
    }
    run(&mut app, 5);
    let health = |&enemy| app.world().get::<Health>(enemy).unwrap().0;
    assert_eq!(Vec::from_iter(enemies.iter().map(health)), [2, 3, 3]);
}

/// Reads a `Leaf` as an editor would, which knows it only by the name of its type.
fn reflected_leaf(app: &App, entity: Entity, type_path: &str) -> String {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let registration = registry.get_with_type_path(type_path).unwrap();
    let component = registration.data::<ReflectComponent>().unwrap();
    let leaf = component.reflect(app.world().entity(entity)).unwrap();
    let leaf = leaf.reflect_ref().as_tuple_struct().unwrap();
    let id = leaf.field(0).unwrap().reflect_ref().as_enum().unwrap();
    id.variant_name().to_owned()
}

#[test]
fn reflection_shows_the_leaf_of_either_machine() {
    let (mut app, enemies) = watched([20.0]);
    let trap = app.world_mut().spawn(Trap::new()).id();
    let leaves = |app: &App| {
        [
            reflected_leaf(app, enemies[0], Leaf::<EnemyState>::type_path()),
            reflected_leaf(app, trap, Leaf::<TrapStateId>::type_path()),
        ]
    };
    run(&mut app, 50);
    assert_eq!(leaves(&app), ["Lurking", "Sunk"]);
    hit(&mut app, enemies[0], 1);
    run(&mut app, 3);
    assert_eq!(leaves(&app), ["Stunned", "Rising"]);
}

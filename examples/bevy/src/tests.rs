use super::enemy::{EnemyState::*, Health};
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

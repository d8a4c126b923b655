//! The game, played without a window.

use fsm_runtime::prelude::*;
use glam::{IVec2, Vec2, ivec2};
use tower_defence::cannon::CannonStateId;
use tower_defence::creep::{CreepEvent, CreepState, CreepStateId, Enemy, Tag};
use tower_defence::scene::{BUILDING_TIME, Game, SceneEvent, SceneState};
use tower_defence::script::{self, SITES};
use tower_defence::wave::{Breed, WAVES};
use tower_defence::world::{LIVES, Selection, World};
use tower_defence::{STEP, map};

fn steps(seconds: f32) -> u32 {
    (seconds / STEP).round() as u32
}

fn wait(game: &mut Game, seconds: f32) {
    (0..steps(seconds)).for_each(|_| game.step());
}

fn started() -> Game {
    let mut game = Game::default();
    game.send(SceneEvent::Confirm);
    game
}

fn click(game: &mut Game, cell: IVec2) {
    game.send(SceneEvent::Click(cell.as_vec2()));
}

fn played_out(sites: &[IVec2]) -> Game {
    let mut game = Game::default();
    for _ in 0..steps(600.0) {
        script::play(&mut game, sites);
    }
    game
}

#[test]
fn a_player_who_keeps_building_wins() {
    let game = played_out(&SITES);
    assert_eq!(*game.scene.state(), SceneState::GameOver { won: true });
    assert_eq!(game.world().wave, WAVES);
}

#[test]
fn a_player_who_stops_building_loses_and_can_start_afresh() {
    let mut game = played_out(&SITES[..4]);
    assert_eq!(*game.scene.state(), SceneState::GameOver { won: false });
    assert_eq!(game.world().lives, 0);

    game.send(SceneEvent::Confirm);
    assert_eq!(*game.scene.state(), SceneState::Building);
    assert_eq!(*game.world(), World::default());
}

#[test]
fn a_click_builds_only_on_free_grass_and_only_with_gold() {
    let mut game = started();
    for blocked in [map::ROAD[1], map::TREES[0], map::KEEP + 1, map::SIZE] {
        click(&mut game, blocked);
    }
    assert_eq!(*game.world(), World::default());

    for cell in [SITES[0], SITES[0], SITES[1], SITES[2]] {
        click(&mut game, cell);
    }
    let built: Vec<_> = game.world().towers.iter().map(|it| it.gun.cell).collect();
    assert_eq!(built, SITES[..2]);
    assert_eq!(game.world().gold, 100 - 40 - 50);
}

#[test]
fn a_pause_stops_the_world_and_keeps_the_countdown() {
    let mut game = started();
    wait(&mut game, BUILDING_TIME - 1.0);
    game.send(SceneEvent::Pause);
    let before = game.world().clone();
    click(&mut game, SITES[0]);
    wait(&mut game, 30.0);
    assert_eq!(*game.world(), before);

    game.send(SceneEvent::Pause);
    wait(&mut game, 0.9);
    assert_eq!(*game.scene.state(), SceneState::Building);
    wait(&mut game, 0.2);
    assert_eq!(*game.scene.state(), SceneState::Spawning);
}

#[test]
fn quitting_from_the_pause_empties_the_stack() {
    let mut game = started();
    game.send(SceneEvent::Pause);
    assert_eq!(game.scene.suspended().count(), 1);
    game.send(SceneEvent::Quit);
    assert_eq!(*game.scene.state(), SceneState::Title);
    assert_eq!(game.scene.suspended().count(), 0);
}

#[test]
fn a_creep_is_selected_until_it_reaches_the_keep_and_costs_a_life() {
    let mut game = started();
    game.send(SceneEvent::Confirm);
    wait(&mut game, 2.0);
    let position: Vec2 = game.world().enemies[0].body.position();
    game.send(SceneEvent::Click(position));
    assert_eq!(game.world().selection, Some(Selection::Enemy(Tag(1))));

    let lost_in_the_ford = 1.3;
    let journey = map::road_length() / Breed::Grunt.speed() + lost_in_the_ford;
    wait(&mut game, journey - 2.0);
    assert_eq!(game.world().lives, LIVES - 1);
    assert_eq!(game.world().selection, None);
}

#[test]
fn a_cannon_wakes_kills_a_creep_in_bursts_and_sleeps_again() {
    use CannonStateId::*;
    let mut world = World::default();
    world.select_or_build(ivec2(3, 4).as_vec2());
    world
        .enemies
        .push(Enemy::new(Tag(1), Breed::Brute, 20, 0.0));
    let gold = world.gold;

    let mut visited = Vec::new();
    for _ in 0..steps(15.0) {
        world.step(STEP);
        visited.push(world.towers[0].machine.id());
    }
    visited.dedup();
    let fight = [Aiming, Firing, Reloading, Firing];
    assert_eq!(
        visited,
        [
            &[Asleep, Raising][..],
            &fight,
            &[Watching, Lowering, Asleep]
        ]
        .concat()
    );
    assert_eq!(world.gold, gold + Breed::Brute.bounty());
}

/// Lets the time pass, and returns the creep's walk and status.
fn after(enemy: &mut Enemy, seconds: f32) -> [CreepState; 2] {
    (0..steps(seconds)).for_each(|_| enemy.tick(STEP));
    [CreepStateId::Walk, CreepStateId::Status].map(|region| *enemy.machine.leaf_in(region).unwrap())
}

#[test]
fn a_stunned_creep_goes_on_with_the_gait_that_it_had() {
    use CreepState::*;
    let mut enemy = Enemy::new(Tag(1), Breed::Grunt, 10, 0.0);
    enemy.send(CreepEvent::Hit(6));
    assert_eq!(after(&mut enemy, 1.0), [Bolting, Normal]);
    assert_eq!(after(&mut enemy, 0.5), [Limping, Normal]);

    enemy.send(CreepEvent::Blast);
    let distance = enemy.body.distance;
    assert_eq!(after(&mut enemy, 0.3), [Stunned, Burning]);
    assert_eq!(enemy.body.distance, distance);
    assert_eq!(after(&mut enemy, 0.1), [Limping, Burning]);
}

#[test]
fn a_brute_walks_on_through_a_blast_and_burns_for_three_points() {
    use CreepState::*;
    let mut enemy = Enemy::new(Tag(1), Breed::Brute, 20, 0.0);
    enemy.send(CreepEvent::Blast);
    assert_eq!(after(&mut enemy, 1.4), [Walking, Burning]);
    assert_eq!(enemy.body.health, 18);
    assert_eq!(after(&mut enemy, 0.2), [Walking, Normal]);
    assert_eq!(enemy.body.health, 17);
}

#[test]
fn fire_can_kill() {
    let mut enemy = Enemy::new(Tag(1), Breed::Grunt, 2, 0.0);
    enemy.send(CreepEvent::Blast);
    (0..steps(1.1)).for_each(|_| enemy.tick(STEP));
    assert!(enemy.machine.active().eq([CreepStateId::Dying]));
}

#[test]
fn the_ford_puts_out_a_fire_and_slows_a_creep_until_it_has_dried() {
    use CreepState::*;
    let mut enemy = Enemy::new(Tag(1), Breed::Brute, 20, 0.0);
    enemy.send(CreepEvent::Blast);
    enemy.body.distance = map::FORD.start;
    assert_eq!(after(&mut enemy, 2.0), [Walking, Slowed]);
    assert_eq!(enemy.body.health, 20);
    let waded = enemy.body.distance - map::FORD.start;
    assert!((waded - 2.0 * 0.6 * Breed::Brute.speed()).abs() < 0.001);

    enemy.body.distance = map::FORD.end;
    enemy.send(CreepEvent::Blast);
    assert_eq!(after(&mut enemy, 0.9), [Walking, Slowed]);
    assert_eq!(after(&mut enemy, 0.2), [Walking, Normal]);
}

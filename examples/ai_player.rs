//! A computer player without events: it polls what it can see, and priorities decide between
//! its wishes. Other code can `request` a state, which competes with the rows, or `force` one.

use fsm_runtime::fsm;

const DT: f32 = 1.0 / 60.0;
const FULL_HP: f32 = 10.0;

/// A team-mate's order matters more than a flag (10) and less than an enemy (30).
const ORDER_PRIORITY: i32 = 20;

fsm! {
    /// What the player has in mind.
    #[fsm(requests)]
    machine Brain;
    context world: World;

    states {
        Idle,
        Patrol {
            update(dt) { world.x += 2.0 * dt }
        },
        Battle {
            update(dt) { world.trade_blows(dt) }
        },
        Goal {
            update(dt) {
                if world.run_to_flag(dt) {
                    world.flag = None;
                    fsm.finish();
                }
            }
        },
        Dying,
        Dead,
    }

    transitions {
        Idle after 1.0 => Patrol,
        Goal done => Patrol,
        Battle if !world.sees_enemy() => Patrol,
        Dying after 1.0 => Dead,

        #[fsm(priority = 10)]
        Patrol if world.sees_flag() => Goal,

        #[fsm(priority = 30)]
        Idle | Patrol | Goal if world.sees_enemy() => Battle,

        // An interrupt: in either of its targets it doesn't fire again, and turns requests away.
        #[fsm(priority = 100)]
        _ if world.hp <= 0.0 => if world.hp < -FULL_HP { Dead } else { Dying },
    }

    on transition(from, to) {
        world.say(&format!("{from} -> {to}"));
        world.visited.push(to);
    }
}

/// A corridor with the player in it. All positions are metres along it.
#[derive(Default)]
struct World {
    now: f32,
    x: f32,
    hp: f32,
    enemy_sight: f32,
    flag_sight: f32,
    enemies: Vec<Enemy>,
    flag: Option<f32>,
    visited: Vec<BrainState>,
}

struct Enemy {
    x: f32,
    hp: f32,
}

impl World {
    fn empty() -> Self {
        Self {
            hp: FULL_HP,
            enemy_sight: 3.0,
            flag_sight: 5.0,
            ..Self::default()
        }
    }

    fn enemy_in_sight(&self) -> Option<usize> {
        let visible =
            |enemy: &Enemy| enemy.hp > 0.0 && (enemy.x - self.x).abs() <= self.enemy_sight;
        self.enemies.iter().position(visible)
    }

    fn sees_enemy(&self) -> bool {
        self.enemy_in_sight().is_some()
    }

    fn sees_flag(&self) -> bool {
        self.flag
            .is_some_and(|flag| (flag - self.x).abs() <= self.flag_sight)
    }

    fn trade_blows(&mut self, dt: f32) {
        if let Some(index) = self.enemy_in_sight() {
            self.enemies[index].hp -= 4.0 * dt;
            self.hp -= 4.0 * dt;
        }
    }

    /// Returns whether the player has arrived.
    fn run_to_flag(&mut self, dt: f32) -> bool {
        let goal = self.flag.unwrap_or(self.x);
        let stride = 4.0 * dt;
        self.x += (goal - self.x).clamp(-stride, stride);
        (goal - self.x).abs() < 0.01
    }

    fn say(&self, text: &str) {
        let Self { now, x, hp, .. } = self;
        println!("{now:5.2}s  at {x:4.1} m  {:2.0} hp  {text}", hp.max(0.0));
    }
}

fn run(brain: &mut Brain, world: &mut World, frames: u32) {
    for _ in 0..frames {
        brain.tick(DT, world);
        world.now += DT;
    }
}

fn order_halt(brain: &mut Brain, world: &World) {
    world.say("a team-mate calls a halt");
    brain.request(BrainState::Idle, ORDER_PRIORITY);
}

fn respawn(brain: &mut Brain, world: &mut World) {
    (world.x, world.hp) = (0.0, FULL_HP);
    world.say("the game respawns the player");
    brain.force(BrainState::Idle, world);
}

fn play(seed: u64) -> World {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut brain, mut world) = (Brain::new(), World::empty());
    // The first enemy guards the flag, and the second is too strong.
    world.flag = Some(9.0 + rng.f32());
    world.enemies = [(10.0, 3.0), (16.0, 12.0)]
        .map(|(x, hp)| Enemy {
            x: x + rng.f32(),
            hp: hp + rng.f32(),
        })
        .into();

    run(&mut brain, &mut world, 120);
    order_halt(&mut brain, &world);
    while !brain.is(BrainState::Dead) {
        run(&mut brain, &mut world, 1);
    }
    order_halt(&mut brain, &world);
    run(&mut brain, &mut world, 60);
    respawn(&mut brain, &mut world);
    run(&mut brain, &mut world, 90);
    world
}

fn main() {
    let world = play(1);
    let result = if world.flag.is_none() {
        "took"
    } else {
        "missed"
    };
    println!("The player {result} the flag.");
}

#[cfg(test)]
mod tests {
    use super::BrainState::*;
    use super::*;

    fn patrolling(enemy: Option<f32>, flag: Option<f32>) -> (Brain, World) {
        let mut world = World::empty();
        world.enemies.extend(enemy.map(|x| Enemy { x, hp: 1.0 }));
        world.flag = flag;
        (Brain::starting_in(BrainState::Patrol), world)
    }

    #[test]
    fn the_player_fights_for_the_flag_dies_and_respawns() {
        let world = play(1);
        let (halt, flag) = ([Patrol, Idle, Patrol], [Goal, Battle, Patrol, Goal, Patrol]);
        let death = [Battle, Dying, Dead, Idle, Patrol];
        assert_eq!(world.visited, [&halt[..], &flag, &death].concat());
        assert_eq!(world.flag, None);
    }

    #[test]
    fn sight_ranges_come_from_the_context() {
        let (mut brain, mut world) = patrolling(Some(8.0), None);
        brain.settle(&mut world);
        assert_eq!(brain.id(), Patrol);
        world.enemy_sight = 8.0;
        brain.settle(&mut world);
        assert_eq!(brain.id(), Battle);
    }

    #[test]
    fn an_enemy_outranks_a_flag_although_its_row_is_written_later() {
        let (mut brain, mut world) = patrolling(Some(2.0), Some(1.0));
        run(&mut brain, &mut world, 1);
        assert_eq!(world.visited, [Battle]);
    }

    #[test]
    fn the_goal_is_kept_until_its_update_finishes() {
        let (mut brain, mut world) = patrolling(None, Some(4.0));
        run(&mut brain, &mut world, 1);
        world.flag_sight = 0.0;
        run(&mut brain, &mut world, 59);
        assert_eq!((brain.id(), world.flag), (Goal, None));
        run(&mut brain, &mut world, 1);
        assert_eq!(world.visited, [Goal, Patrol]);
    }

    #[test]
    fn an_order_beats_a_flag_and_loses_to_an_enemy() {
        for (enemy, choice) in [(None, Idle), (Some(2.0), Battle)] {
            let (mut brain, mut world) = patrolling(enemy, Some(1.0));
            order_halt(&mut brain, &world);
            run(&mut brain, &mut world, 2);
            assert_eq!(world.visited, [choice]);
        }
    }

    #[test]
    fn the_dead_ignore_orders_but_can_be_forced() {
        for (hp, death) in [(0.0, &[Dying, Dead][..]), (-50.0, &[Dead])] {
            let (mut brain, mut world) = patrolling(None, None);
            world.hp = hp;
            for _ in 0..4 {
                order_halt(&mut brain, &world);
                run(&mut brain, &mut world, 30);
            }
            assert_eq!(world.visited, death);
            respawn(&mut brain, &mut world);
            assert_eq!(brain.id(), Idle);
        }
    }
}

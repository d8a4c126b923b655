//! An enemy plane driven by events with payloads. All enemies share one event type, and one
//! handler for whatever their own states don't take.
//!
//! A tick may take several transitions, but only the state that it ends in gets `dt`, so the
//! plane never stalls for a frame or moves twice in one.

use std::f32::consts::{PI, TAU};

use fsm_runtime::fsm;

const DT: f32 = 1.0 / 60.0;
/// Metres a second.
const SPEED: f32 = 60.0;
/// Radians a second.
const TURN_RATE: f32 = 3.0;
/// How far from the origin the plane may stray, in metres.
const RANGE: f32 = 100.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Point {
    x: f32,
    y: f32,
}

impl Point {
    const HOME: Self = Self { x: 0.0, y: 0.0 };

    fn distance(self, other: Self) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }
}

/// What can happen to any enemy.
#[derive(Debug, Clone, Copy, PartialEq)]
enum EnemyEvent {
    Obstacle(Point),
    PlayerSeen(Point),
    Hit { damage: u32 },
    Repair(u32),
}

fsm! {
    /// The pilot of an enemy plane.
    machine Plane;
    context enemy: Enemy;

    states {
        Flying {
            update(dt) { enemy.fly(0.0, dt) }
        },
        Turning {
            update(dt) { enemy.fly(enemy.bearing(Point::HOME), dt) }
        },
        Avoiding {
            turn: f32,
            update(dt) { enemy.fly(*turn, dt) }
        },
        Chasing {
            player: Point,
            update(dt) { enemy.fly(enemy.bearing(*player), dt) }
        },
    }

    events EnemyEvent;

    transitions {
        _ + Obstacle(at) if enemy.bearing(at).abs() < 0.5 => {
            Avoiding { turn: -enemy.bearing(at).signum() }
        }
        !Avoiding + PlayerSeen(player) => Chasing { player },
        // Shots miss a plane that is swerving.
        Avoiding + Hit { .. } => {}

        Avoiding after 0.4 => Flying,
        Chasing after 1.5 => Flying,
        Flying if enemy.is_straying() => Turning,
        Turning if enemy.bearing(Point::HOME).abs() < 0.05 => Flying,
    }

    on transition(from, to) { println!("{:5.2}s  plane: {from} -> {to}", enemy.now) }
    on unhandled(event) { enemy.handle(event) }
}

fsm! {
    /// Another enemy, with the same events and the same fallback.
    machine FlakGun;
    context enemy: Enemy;

    states { Watching, Shelling }
    events EnemyEvent;

    transitions {
        _ + PlayerSeen(at) if enemy.position.distance(at) < RANGE => Shelling,
        Shelling after 1.0 => Watching,
    }

    on transition(from, to) { println!("{:5.2}s  flak gun: {from} -> {to}", enemy.now) }
    on unhandled(event) { enemy.handle(event) }
}

/// What every kind of enemy has.
#[derive(Default)]
struct Enemy {
    /// For the timeline.
    now: f32,
    position: Point,
    heading: f32,
    damage: u32,
}

impl Enemy {
    /// The handler that all enemies share.
    fn handle(&mut self, event: &EnemyEvent) {
        match *event {
            EnemyEvent::Hit { damage } => self.damage += damage,
            EnemyEvent::Repair(amount) => self.damage = self.damage.saturating_sub(amount),
            EnemyEvent::Obstacle(_) | EnemyEvent::PlayerSeen(_) => {}
        }
    }

    /// The angle from the nose to a point, positive to the left.
    fn bearing(&self, to: Point) -> f32 {
        let direction = (to.y - self.position.y).atan2(to.x - self.position.x);
        (direction - self.heading + PI).rem_euclid(TAU) - PI
    }

    fn ahead(&self, distance: f32) -> Point {
        Point {
            x: self.position.x + distance * self.heading.cos(),
            y: self.position.y + distance * self.heading.sin(),
        }
    }

    fn is_straying(&self) -> bool {
        self.position.distance(Point::HOME) > RANGE && self.bearing(Point::HOME).abs() > 0.5
    }

    /// Turns by as much of `turn` as there is time for, and moves on.
    fn fly(&mut self, turn: f32, dt: f32) {
        self.heading += turn.clamp(-TURN_RATE * dt, TURN_RATE * dt);
        self.position = self.ahead(SPEED * dt);
    }
}

fn random_event(rng: &mut fastrand::Rng, plane: &Enemy) -> EnemyEvent {
    let mut coordinate = || f32::from(rng.i8(-60..=60));
    let player = Point {
        x: coordinate(),
        y: coordinate(),
    };
    match rng.u8(..6) {
        0..3 => EnemyEvent::Obstacle(plane.ahead(40.0)),
        3 => EnemyEvent::PlayerSeen(player),
        4 => EnemyEvent::Hit {
            damage: rng.u32(2..6),
        },
        _ => EnemyEvent::Repair(1),
    }
}

/// Flies a sortie. Returns each tick's number of transitions and the distance flown in it.
fn sortie(seed: u64, frames: u16) -> Vec<(u32, f32)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut plane, mut airframe) = (Plane::new(), Enemy::default());
    let (mut gun, mut bunker) = (FlakGun::new(), Enemy::default());
    let mut ticks = Vec::new();

    for frame in 0..frames {
        let now = f32::from(frame) * DT;
        (airframe.now, bunker.now) = (now, now);
        if frame % 75 == 74 {
            let event = random_event(&mut rng, &airframe);
            println!("{now:5.2}s  {event:.0?}");
            plane.send(event, &mut airframe);
            gun.send(event, &mut bunker);
        }

        let before = airframe.position;
        let transitions = plane.tick(DT, &mut airframe).transitions();
        gun.tick(DT, &mut bunker);
        let flown = before.distance(airframe.position);
        if transitions > 1 {
            println!("        {transitions} transitions in one tick, and {flown:.3} m flown");
        }
        ticks.push((transitions, flown));
    }
    println!(
        "Damage: plane {}, flak gun {}.",
        airframe.damage, bunker.damage
    );
    ticks
}

fn main() {
    println!("Speed times dt is {:.3} m.", SPEED * DT);
    sortie(1, 720);
}

#[cfg(test)]
mod tests {
    use super::EnemyEvent::*;
    use super::*;

    #[test]
    fn every_tick_moves_by_speed_times_dt_however_many_transitions_it_takes() {
        let ticks = sortie(1, 720);
        assert!(ticks.iter().any(|&(transitions, _)| transitions > 1));
        for (transitions, flown) in ticks {
            assert!(
                (flown - SPEED * DT).abs() < 1e-4,
                "{flown} m after {transitions} transitions"
            );
        }
    }

    #[test]
    fn the_plane_swerves_away_from_what_is_ahead_and_ignores_the_rest() {
        for (x, y, state) in [
            (40.0, 5.0, PlaneState::Avoiding { turn: -1.0 }),
            (40.0, -5.0, PlaneState::Avoiding { turn: 1.0 }),
            (-40.0, 0.0, PlaneState::Flying),
        ] {
            let mut plane = Plane::new();
            plane.send(Obstacle(Point { x, y }), &mut Enemy::default());
            assert_eq!(plane.state(), &state);
        }
    }

    #[test]
    fn the_plane_turns_on_the_player_then_gives_up_and_stays_near_home() {
        let (mut plane, mut enemy) = (Plane::new(), Enemy::default());
        let player = Point { x: 0.0, y: 500.0 };
        plane.send(PlayerSeen(player), &mut enemy);
        for _ in 0..90 {
            plane.tick(DT, &mut enemy);
        }
        assert_eq!(plane.state(), &PlaneState::Chasing { player });
        assert!(enemy.bearing(player).abs() < 0.01);
        for _ in 0..1000 {
            plane.tick(DT, &mut enemy);
            assert!(!plane.is(PlaneStateId::Chasing));
            assert!(enemy.position.distance(Point::HOME) < 1.5 * RANGE);
        }
    }

    #[test]
    fn the_shared_handler_gets_only_what_no_state_takes() {
        let mut enemy = Enemy::default();
        Plane::new().send(Hit { damage: 3 }, &mut enemy);
        FlakGun::new().send(Hit { damage: 4 }, &mut enemy);
        assert_eq!(enemy.damage, 7);

        let mut swerving = Plane::starting_in(PlaneState::Avoiding { turn: 1.0 });
        swerving.send(Hit { damage: 50 }, &mut enemy);
        swerving.send(Repair(2), &mut enemy);
        assert_eq!(enemy.damage, 5);
    }
}

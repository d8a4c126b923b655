use std::f32::consts::{PI, TAU};

const TICKS: bool = true;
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

type World = Enemy;
type Event = EnemyEvent;

#[derive(Default)]
struct Enemy {
    position: Point,
    heading: f32,
    damage: u32,
    log: u32,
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

    fn log(&mut self, from: u32, to: u32) {
        self.log = self.log.rotate_left(5) ^ (4 * from + to);
    }

    fn new() -> Self {
        Self::default()
    }

    fn sense(&mut self, _: &mut Random) {}

    fn digest(&self) -> u64 {
        let measures = [self.position.x, self.position.y, self.heading].map(f32::to_bits);
        measures
            .into_iter()
            .chain([self.damage, self.log])
            .map(u64::from)
            .fold(0, mix)
    }
}

fn draw_event(_: &[usize], plane: &mut Enemy, random: &mut Random) -> Event {
    let mut coordinate = || random.below(120) as f32 - 60.0;
    let (x, y) = (coordinate(), coordinate());
    match random.below(6) {
        0 | 1 => Event::Obstacle(plane.ahead(40.0)),
        2 | 3 => Event::PlayerSeen(Point { x, y }),
        4 => Event::Hit {
            damage: 2 + random.below(4),
        },
        _ => Event::Repair(1),
    }
}

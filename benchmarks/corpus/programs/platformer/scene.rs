const TICKS: bool = true;
const COYOTE_TIME: f32 = 0.1;
const INPUT_BUFFER: f32 = 0.1;
const DASH_TIME: f32 = 0.15;
const DASH_COOLDOWN: f32 = 1.0;

// In metres and seconds.
const RUN_SPEED: f32 = 6.0;
const DASH_SPEED: f32 = 18.0;
const JUMP_SPEED: f32 = 10.0;
const SLIDE_SPEED: f32 = 2.0;
const GRAVITY: f32 = 30.0;

// The level: a ledge on the left, a drop to the floor, and a wall on the right.
const LEDGE_END: f32 = 3.0;
const LEDGE_HEIGHT: f32 = 2.0;
const WALL: f32 = 13.0;

type World = Body;

#[derive(Default)]
struct Body {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    stick: f32,
    log: u32,
}

impl Body {
    fn floor(&self) -> f32 {
        if self.x < LEDGE_END {
            LEDGE_HEIGHT
        } else {
            0.0
        }
    }

    fn on_ground(&self) -> bool {
        self.y <= self.floor() && self.vy <= 0.0
    }

    fn pushes_wall(&self) -> bool {
        self.x >= WALL && self.stick > 0.0
    }

    fn steer(&mut self) {
        self.vx = self.stick * RUN_SPEED;
    }

    fn step(&mut self, dt: f32) {
        let leftmost = if self.y < LEDGE_HEIGHT {
            LEDGE_END
        } else {
            0.0
        };
        self.x = (self.x + self.vx * dt).clamp(leftmost, WALL);
        self.y = (self.y + self.vy * dt).max(self.floor());
        if self.on_ground() {
            self.vy = 0.0;
        }
    }

    fn log(&mut self, from: u32, to: u32) {
        self.log = self.log.rotate_left(5) ^ (16 * from + to);
    }

    fn new() -> Self {
        Self {
            y: LEDGE_HEIGHT,
            ..Self::default()
        }
    }

    fn sense(&mut self, random: &mut Random) {
        if random.below(30) == 0 {
            self.stick = random.below(3) as f32 - 1.0;
        }
        self.step(DT);
    }

    fn digest(&self) -> u64 {
        let measures = [self.x, self.y, self.vx, self.vy].map(f32::to_bits);
        measures
            .into_iter()
            .map(u64::from)
            .fold(self.log.into(), mix)
    }
}

fn draw_event(_: &[usize], _: &mut Body, random: &mut Random) -> Event {
    if random.below(4) == 0 {
        Event::Dash
    } else {
        Event::Jump
    }
}

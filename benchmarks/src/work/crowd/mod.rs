//! A crowd of foragers in five states, with polled guards, a timer and an update.

#![expect(
    clippy::duplicate_mod,
    reason = "one source, built for two kinds of body"
)]

use crate::callgrind::CountedWork;
use crate::contender::{Contender, digest};
use crate::table::Target;

pub const TICK_ALL: &str = "fsm! tick_all";
pub const TICK_LOOP: &str = "fsm! loop of tick";

/// For builds without optimisation, where grouping by state would only cost.
pub const UNOPTIMISED: CountedWork = CountedWork {
    title: "A frame for 6,400 agents in five states, unoptimised",
    calls: 6_400,
    target: Some(Target {
        contender: TICK_ALL,
        ratio: 1.0,
        baselines: &[TICK_LOOP],
    }),
    contenders: || light::contenders(Crowd::mixed(UNOPTIMISED.calls)),
};

/// Exact in binary, so that every contender's timer ends on the same frame.
const DT: f32 = 1.0 / 64.0;
const IDLE_TIME: f32 = 1.0;

/// An update is a few additions.
#[path = "."]
pub mod light {
    type Body = super::Body<0>;
    mod contenders;
    pub use contenders::{SIZES, contenders};
}

/// An update also takes a chain of sixteen square roots.
#[path = "."]
pub mod heavy {
    type Body = super::Body<16>;
    #[expect(dead_code, reason = "the sizes are those of the light crowd")]
    mod contenders;
    pub use contenders::contenders;
}

#[derive(Clone, Copy)]
enum Activity {
    Idle,
    Wander,
    Hunt,
    Eat,
    Rest,
}

#[derive(Default)]
pub struct Body<const EFFORT: usize> {
    position: f32,
    hunger: f32,
    stamina: f32,
    /// Differs between agents, so that they never fall into step.
    appetite: f32,
    /// What else the game keeps, which brings a body to 32 bytes.
    _looks: [f32; 4],
}

impl<const EFFORT: usize> Body<EFFORT> {
    fn is_hungry(&self) -> bool {
        self.hunger >= 1.0
    }

    fn is_tired(&self) -> bool {
        self.stamina <= 0.0
    }

    fn is_fed(&self) -> bool {
        self.hunger <= 0.0
    }

    fn is_rested(&self) -> bool {
        self.stamina >= 1.0
    }

    fn idle(&mut self, dt: f32) {
        self.position -= dt;
        self.steer();
    }

    fn wander(&mut self, dt: f32) {
        self.position += dt;
        self.hunger += self.appetite * dt;
        self.steer();
    }

    fn hunt(&mut self, dt: f32) {
        self.position += 3.0 * dt;
        self.stamina -= dt;
        self.steer();
    }

    fn eat(&mut self, dt: f32) {
        self.hunger -= dt;
        self.steer();
    }

    fn rest(&mut self, dt: f32) {
        self.stamina += dt;
        self.steer();
    }

    fn steer(&mut self) {
        for _ in 0..EFFORT {
            self.position = (self.position.abs() + self.appetite).sqrt();
        }
    }
}

#[derive(Clone, Copy)]
pub struct Crowd {
    pub size: usize,
    mixed: bool,
}

impl Crowd {
    /// About a fifth of the agents are in each state, and each moves on about once in 64 frames.
    pub fn mixed(size: usize) -> Self {
        Self { size, mixed: true }
    }

    /// Every agent wanders, and never gets hungry.
    pub fn uniform(size: usize) -> Self {
        Self { size, mixed: false }
    }

    fn contender<M: 'static, const EFFORT: usize>(
        self,
        name: &'static str,
        spawn: fn(Activity) -> M,
        frame: Frame<M, EFFORT>,
    ) -> Box<dyn Contender> {
        use Activity::*;
        let mut random = fastrand::Rng::with_seed(2);
        let agents = (0..self.size).map(|_| {
            let (activity, appetite) = if self.mixed {
                let activity = [Idle, Wander, Hunt, Eat, Rest][random.usize(..5)];
                (activity, 0.6 + random.f32())
            } else {
                (Wander, 0.0)
            };
            let body = Body {
                position: 0.0,
                hunger: random.f32(),
                stamina: random.f32(),
                appetite,
                ..Body::default()
            };
            (spawn(activity), body)
        });
        let (machines, bodies) = agents.unzip();
        Box::new(Simulation {
            name,
            machines,
            bodies,
            frame,
        })
    }
}

type Frame<M, const EFFORT: usize> = fn(&mut [M], f32, &mut [Body<EFFORT>]);

struct Simulation<M, const EFFORT: usize> {
    name: &'static str,
    machines: Vec<M>,
    bodies: Vec<Body<EFFORT>>,
    frame: Frame<M, EFFORT>,
}

impl<M, const EFFORT: usize> Simulation<M, EFFORT> {
    /// Callgrind finds this function by name, and counts only what runs inside it.
    #[inline(never)]
    fn counted_frame(&mut self, dt: f32) {
        (self.frame)(&mut self.machines, dt, &mut self.bodies);
    }
}

impl<M, const EFFORT: usize> Contender for Simulation<M, EFFORT> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&mut self) {
        self.counted_frame(std::hint::black_box(DT));
    }

    /// Long enough for every row to be taken.
    fn checksum(&mut self) -> u64 {
        for _ in 0..100 {
            self.run();
        }
        let fields = |body: &Body<EFFORT>| [body.position, body.hunger, body.stamina];
        let values = self.bodies.iter().flat_map(fields);
        digest(values.map(|value| value.to_bits().into()))
    }
}

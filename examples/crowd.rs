//! A herd of 200,000 grazers, ticked in batches on every core.
//!
//! Run it with `cargo run --release --example crowd`.

use std::time::Instant;

use fsm_runtime::fsm;
use rayon::prelude::*;

const HERD: usize = 200_000;
const SECONDS: u32 = 5;
const FRAMES_PER_SECOND: u32 = 30;
const DT: f32 = 1.0 / FRAMES_PER_SECOND as f32;
/// Enough work to be worth handing to a thread.
const CHUNK: usize = 4096;
const FIELD_WIDTH: f32 = 100.0;

/// What all grazers see, and none changes.
struct World {
    wolf: f32,
}

#[derive(Debug, Clone, PartialEq)]
struct Body {
    position: f32,
    hunger: f32,
}

/// One grazer's context: its own body, and the shared world.
struct Senses<'a> {
    body: &'a mut Body,
    world: &'a World,
}

impl Senses<'_> {
    fn wolf_is_within(&self, range: f32) -> bool {
        (self.body.position - self.world.wolf).abs() < range
    }

    fn run_from_wolf(&mut self, distance: f32) {
        self.body.position += distance.copysign(self.body.position - self.world.wolf);
    }
}

fsm! {
    machine Grazer;
    context me: Senses<'_>;

    states {
        Roam {
            update(dt) {
                me.body.position += 0.5 * dt;
                me.body.hunger += dt;
            }
        },
        Graze { update(dt) { me.body.hunger -= dt } },
        Doze,
        Flee { update(dt) { me.run_from_wolf(6.0 * dt) } },
    }
    transitions {
        !Flee if me.wolf_is_within(5.0) => Flee,
        Flee if !me.wolf_is_within(12.0) => Roam,
        Roam if me.body.hunger >= 1.0 => Graze,
        Graze if me.body.hunger <= 0.0 => Doze,
        Doze after 0.8 => Roam,
    }
}

#[derive(Debug, Clone, PartialEq)]
struct Herd {
    minds: Vec<Grazer>,
    bodies: Vec<Body>,
}

impl Herd {
    fn new(size: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(7);
        let grazers = (0..size).map(|_| {
            let state = [GrazerState::Roam, GrazerState::Graze][random.usize(..2)];
            let body = Body {
                position: FIELD_WIDTH * random.f32(),
                hunger: random.f32(),
            };
            (Grazer::starting_in(state), body)
        });
        let (minds, bodies) = grazers.unzip();
        Self { minds, bodies }
    }

    /// Returns how many transitions were taken.
    fn tick(&mut self, world: &World) -> u32 {
        let minds = self.minds.par_chunks_mut(CHUNK);
        minds
            .zip(self.bodies.par_chunks_mut(CHUNK))
            .map(|(minds, bodies)| {
                let senses = bodies.iter_mut().map(|body| Senses { body, world });
                Grazer::tick_each(minds, DT, senses).transitions()
            })
            .sum()
    }

    fn count(&self, state: GrazerStateId) -> usize {
        self.minds.iter().filter(|mind| mind.is(state)).count()
    }
}

/// The wolf crosses the field once.
fn world_at(frame: u32) -> World {
    World {
        wolf: FIELD_WIDTH * frame as f32 / (SECONDS * FRAMES_PER_SECOND) as f32,
    }
}

fn main() {
    let mut herd = Herd::new(HERD);
    let mut milliseconds = 0.0;
    for second in 0..SECONDS {
        let start = Instant::now();
        let frames = second * FRAMES_PER_SECOND..(second + 1) * FRAMES_PER_SECOND;
        let transitions: u32 = frames.map(|frame| herd.tick(&world_at(frame))).sum();
        milliseconds += 1e3 * start.elapsed().as_secs_f64();

        let counts = GrazerStateId::ALL.map(|state| format!("{state} {:6}", herd.count(state)));
        let counts = counts.join("  ");
        println!("{} s  {counts}  ({transitions} transitions)", second + 1);
    }

    let ticks = HERD as f64 * f64::from(SECONDS * FRAMES_PER_SECOND);
    let (rate, threads) = (ticks / milliseconds, rayon::current_num_threads());
    println!("{rate:.0} agents per millisecond on {threads} threads");
    if cfg!(debug_assertions) {
        println!("This is a debug build; add `--release` for the real speed.");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_give_what_one_plain_loop_does() {
        let mut herd = Herd::new(2 * CHUNK + 77);
        let mut plain = herd.clone();
        for frame in 0..45 {
            let world = &world_at(frame);
            let grazers = plain.minds.iter_mut().zip(&mut plain.bodies);
            let reports = grazers.map(|(mind, body)| mind.tick(DT, &mut Senses { body, world }));
            let transitions: u32 = reports.map(|report| report.transitions()).sum();
            assert_eq!(herd.tick(world), transitions);
        }
        assert_eq!(herd, plain);
        assert!(GrazerStateId::ALL.iter().all(|id| herd.count(*id) > 0));
    }

    #[test]
    fn exactly_the_grazers_near_the_wolf_start_to_flee() {
        let before = Herd::new(1000);
        let mut herd = before.clone();
        herd.tick(&World { wolf: 50.0 });
        for (mind, body) in herd.minds.iter().zip(&before.bodies) {
            let is_near = (body.position - 50.0).abs() < 5.0;
            assert_eq!(mind.is(GrazerStateId::Flee), is_near);
        }
    }
}

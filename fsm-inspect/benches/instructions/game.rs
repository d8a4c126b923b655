//! The program that is counted: `game WORK FRAMES` ticks a crowd for so many frames.

use std::hint::black_box;

use fsm_runtime::fsm;

pub const AGENTS: usize = 1000;
/// Foragers are the crowd of the main benchmark. Each moves on about once in 64 frames.
pub const WORKS: [&str; 3] = ["foragers, tick", "foragers, tick_all", "soldiers, tick"];

const DT: f32 = 1.0 / 64.0;

struct Body {
    position: f32,
    hunger: f32,
    stamina: f32,
    appetite: f32,
}

fsm! {
    machine Forager;
    context body: Body;
    states {
        Idle { update(dt) { body.position -= dt } },
        Wander { update(dt) { body.hunger += body.appetite * dt } },
        Hunt { update(dt) { body.stamina -= dt } },
        Eat { update(dt) { body.hunger -= dt } },
        Rest { update(dt) { body.stamina += dt } },
    }
    transitions {
        Idle after 1.0 => Wander,
        Wander if body.hunger >= 1.0 => Hunt,
        Hunt if body.stamina <= 0.0 => Eat,
        Eat if body.hunger <= 0.0 => Rest,
        Rest if body.stamina >= 1.0 => Idle,
    }
}

// Three regions and a field, with four rows to try in each poll.
fsm! {
    machine Soldier;
    context body: Body;
    states {
        Alive {
            regions {
                Legs { states { Standing, Running { update(dt) { body.position += dt } } } },
                Arms { states { Lowered, Aiming { foe: u32 } } },
                Belly {
                    states {
                        Fed { update(dt) { body.hunger += body.appetite * dt } },
                        Eating { update(dt) { body.hunger -= dt } },
                    }
                },
            }
        },
        Dead,
    }
    transitions {
        Alive if body.stamina < 0.0 => Dead,
        Standing after 2.0 => Running,
        Running after 3.0 => Standing,
        Lowered if body.hunger > 0.9 => Aiming { foe: 7 },
        Aiming if body.hunger < 0.5 => Lowered,
        Fed if body.hunger >= 1.0 => Eating,
        Eating if body.hunger <= 0.0 => Fed,
    }
}

pub fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let work = WORKS.iter().position(|work| *work == arguments[1]);
    let frames: u32 = arguments[2].parse().expect("a number of frames");
    let body = |at: usize| {
        let spread = |prime: usize| (at * prime % AGENTS) as f32 / AGENTS as f32;
        Body {
            position: 0.0,
            hunger: spread(373),
            stamina: spread(617),
            appetite: 0.6 + spread(839),
        }
    };
    let mut bodies: Vec<_> = (0..AGENTS).map(body).collect();
    let forager = |at: usize| Forager::starting_in(ForagerState::ALL[at * at % 101 % 5]);
    let mut foragers: Vec<_> = (0..AGENTS).map(forager).collect();
    let mut soldiers = vec![Soldier::new(); AGENTS];

    for _ in 0..frames {
        let (dt, bodies) = black_box((DT, &mut bodies));
        match work.expect("one of the works") {
            0 => foragers
                .iter_mut()
                .zip(bodies)
                .for_each(|(one, body)| _ = one.tick(dt, body)),
            1 => _ = Forager::tick_all(&mut foragers, dt, bodies),
            _ => soldiers
                .iter_mut()
                .zip(bodies)
                .for_each(|(one, body)| _ = one.tick(dt, body)),
        }
    }
}

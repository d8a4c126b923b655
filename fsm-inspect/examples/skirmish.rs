//! A game to try the inspector on, with a bug to find: the soldier labelled `Ada` never dies.
//!
//! ```sh
//! FSM_INSPECT=1 cargo run -p fsm-inspect --example skirmish -- [SOLDIERS] [FRAMES]
//! ```

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use fsm_runtime::{fsm, inspect};

const FRAME: Duration = Duration::from_micros(16_667);
const THREADS: usize = 4;

struct Body {
    hp: u32,
    ammo: u32,
    foe: Option<u32>,
    tired: bool,
}

fsm! {
    machine Soldier;
    context body: Body;
    states {
        Alive {
            regions {
                Legs { states { Standing, Running, Rolling } },
                Arms {
                    states {
                        Lowered,
                        Aiming {
                            foe: u32 = 0,
                            states { Steady, Firing { enter { body.ammo -= 1 } } }
                        },
                        Reloading {
                            script {
                                wait 0.8;
                                body.ammo = 6;
                                wait 0.4;
                            }
                        },
                    }
                },
            }
        },
        Dead,
    }
    events { Roll, Reload, Hit(u32), Respawn }
    transitions {
        #[fsm(allow(holds_back))]
        !(Reloading | Dead) if body.ammo == 0 => Steady,
        _ if body.hp == 0 => Dead,
        Standing after 1.5 => Running,
        Running if body.tired => Standing,
        Running + Roll => Rolling,
        Rolling after 0.4 => Standing,
        Lowered if body.foe.is_some() => Aiming { foe: body.foe.unwrap_or(0) },
        Steady after 0.3 if body.ammo > 0 => Firing,
        Firing after 0.1 => Steady,
        Aiming & !Rolling + Reload => Reloading,
        Reloading done => Lowered,
        Alive + Hit(damage) => body.hp = body.hp.saturating_sub(damage),
        Dead + Respawn => { (body.hp, body.ammo) = (3, 6); Alive }
    }
}

fsm! {
    machine Radio;
    states { Quiet, Talking { words: &'static str } }
    events { Say(&'static str), Hush }
    transitions {
        Quiet + Say(words) => Talking { words },
        Talking + Hush => Quiet,
    }
}

struct Unit {
    soldier: Soldier,
    body: Body,
    dice: fastrand::Rng,
    is_ada: bool,
}

impl Unit {
    fn new(number: u64) -> Self {
        Self {
            soldier: Soldier::new(),
            body: Body {
                hp: 3,
                ammo: 6,
                foe: None,
                tired: false,
            },
            dice: fastrand::Rng::with_seed(number),
            is_ada: number == 0,
        }
    }

    fn update(&mut self) {
        let mut once_in = |frames| self.dice.u32(..frames) == 0;
        self.body.tired = once_in(90);
        self.body.foe = once_in(40).then_some(7);
        let is_empty = self.body.ammo == 0;
        let events = [
            (
                once_in(120) && self.soldier.is(SoldierStateId::Running),
                SoldierEvent::Roll,
            ),
            (
                once_in(30) && is_empty && !self.is_ada,
                SoldierEvent::Reload,
            ),
            (
                is_empty && self.is_ada && self.body.hp > 0,
                SoldierEvent::Hit(1),
            ),
            (once_in(300) && !self.is_ada, SoldierEvent::Hit(1)),
            (
                once_in(120) && self.soldier.is(SoldierStateId::Dead),
                SoldierEvent::Respawn,
            ),
        ];
        for (_, event) in events.into_iter().filter(|(happens, _)| *happens) {
            self.soldier.send(event, &mut self.body);
        }
        self.soldier.tick(FRAME.as_secs_f32(), &mut self.body);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().skip(1).map(|number| number.parse());
    let soldiers = numbers.next().unwrap_or(Ok(200))?.max(1);
    let frames = numbers.next().unwrap_or(Ok(u64::MAX))?;

    let mut units: Vec<_> = (0..soldiers).map(Unit::new).collect();
    inspect::label(&mut units[0].soldier, "Ada");
    units[0].soldier.settle(&mut Unit::new(0).body);
    // Whatever a game's text says, the page shows it as text.
    let markup = "</script><img src=x onerror=alert(1)>";
    let mut radio = Radio::new();
    inspect::label(&mut radio, markup);
    radio.send(RadioEvent::Say(markup));

    for frame in 0..frames {
        let start = Instant::now();
        // An instance keeps its identity wherever it is moved.
        units.rotate_left(1);
        let share = units.len().div_ceil(THREADS);
        thread::scope(|scope| {
            for squad in units.chunks_mut(share) {
                scope.spawn(|| squad.iter_mut().for_each(Unit::update));
            }
        });
        radio.settle();
        if frame % 60 == 0 {
            println!("second {}", frame / 60);
        }
        thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    Ok(())
}

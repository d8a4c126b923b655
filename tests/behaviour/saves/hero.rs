//! A machine that uses every part of a save. The fixtures are saves of it, so leave it as it is.

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    #[fsm(serde, requests, queue = 3, stack = 2, limit = 4)]
    pub machine Hero;
    context t: Trace;

    states {
        Idle { enter { t.log("+Idle") } },
        Combat {
            target: u32 = 0,
            enter { t.log("+Combat") }
            exit { t.log(format!("-Combat({target})")) }
            states {
                Chase,
                Melee {
                    combo: Vec<u8> = Vec::new(),
                    states {
                        Windup { enter { t.log(format!("+Windup{combo:?}")) } },
                        Strike { power: f32 = 1.0, update { fsm.finish() } },
                    }
                },
            }
        },
        Menu {
            page: String = "top".into(),
            update { if t.has("noisy") { t.unset("noisy"); fsm.raise(Hit(1)) } }
            resume { t.log(format!("resume {page}")) }
        },
        Fled { to: (i16, i16) },
    }
    events { Spot { target: u32 }, Close, Hit(u8), Say(String), Lose, Return, Open, Back }
    transitions {
        Idle + Spot { target } => Combat { target },
        Chase + Close => Melee { combo: vec![1, 2] },
        Combat after 1.0 => t.log("taunt"),
        Combat after 1.0 => t.log("boast"),
        Combat & !Melee after 2.0 => Idle,
        Windup after 0.5 => Strike { power: fsm.elapsed() * 3.0 },
        Strike { power } done => t.log(format!("landed {power}")),
        Strike after 0.25 if t.has("ready") => Windup,
        !Menu after 0.375 => t.log("fidget"),
        Melee + Say(_) => defer,
        Melee | Menu + Hit(_) => defer(1.5),
        _ + Hit(damage) => t.log(format!("hit {damage}")),
        _ + Say(words) => t.log(words),
        Combat | Fled + Lose => Idle,
        Idle + Return => deep_history(Combat),
        Chase + Return => history(Melee),
        _ + Open => push(Menu),
        Menu + Back => pop,
    }
    on transition(from, to) { t.moved(from, to) }
}

/// A hero with something in every part.
pub fn busy() -> Hero {
    use HeroEvent::*;
    let (mut hero, t) = (Hero::new(), &mut Trace::default());
    for event in [Spot { target: 3 }, Lose, Spot { target: 7 }, Close] {
        hero.send(event, t);
    }
    for _ in 0..3 {
        hero.tick(0.5, t);
    }
    for event in [Say("\"Hold!\"".into()), Open, Hit(9)] {
        hero.send(event, t);
    }
    t.set("noisy");
    hero.tick(0.25, t);
    hero.request(HeroState::Fled { to: (-4, 2) }, -1);
    hero
}

/// Makes one call, and logs what it returns.
pub fn play(hero: &mut Hero, dice: &mut fastrand::Rng, t: &mut Trace) {
    use HeroEvent::*;
    for flag in ["ready", "noisy"] {
        if dice.u8(..4) == 0 {
            t.set(flag);
        } else {
            t.unset(flag);
        }
    }
    let (target, damage) = (dice.u32(..), dice.u8(..));
    let said = Say(dice.char(..).to_string());
    let events = [
        Spot { target },
        Close,
        Close,
        Hit(damage),
        said,
        Lose,
        Return,
        Open,
        Back,
        Back,
    ];
    let returned = match dice.u8(..24) {
        0 => {
            let wanted = [
                HeroState::Chase,
                HeroState::Fled {
                    to: (dice.i16(..), 0),
                },
            ];
            return hero.request(dice.choice(wanted).unwrap(), dice.i32(-1..2));
        }
        1..12 => format!("{:?}", hero.tick(dice.f32() * 0.7, t)),
        _ => format!("{:?}", hero.send(dice.choice(events).unwrap(), t)),
    };
    t.log(returned);
}

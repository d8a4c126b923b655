//! A machine that uses all that version 2 added. The fixtures are saves of it, so leave it as it is.

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    #[fsm(serde, requests, queue = 3, stack = 2)]
    pub machine Knight;
    context t: Trace;

    states {
        Awake {
            shield: Option<u8> = Some(3),
            regions {
                Legs { states { Stand, Dash { speed: u8 = 1 }, Rest } },
                Arms {
                    states {
                        Lowered,
                        Volley {
                            gap: f32 = 0.25,
                            script {
                                wait;
                                for round in -2_i8..2 {
                                    for shot in u128::MAX - 2..=u128::MAX {
                                        t.log(format!("shot {round}/{}", u128::MAX - shot));
                                        'gap: wait *gap;
                                    }
                                }
                                wait until t.has("ready");
                            }
                        },
                    }
                },
            }
        },
        Asleep { script { wait if t.has("ready") { 0.5 } else { f32::INFINITY }; } },
        Paused,
    }
    events { Run, Fire, Hit, Sleep, Wake, Pause }
    transitions {
        Stand + Run if fsm.since(Dash) > 0.5 => Dash { speed: 4 },
        Legs + Run => defer(2.0),
        Dash { speed } after 1.0 / f32::from(*speed) => Rest,
        Rest after once if t.has("ready") { 0.75 } else { f32::INFINITY } => Stand,
        Legs if !t.has("noisy") for 1.5 => t.log("quiet"),
        Lowered + Fire => Volley,
        Volley + Fire => defer,
        Volley done => Lowered,
        Awake { shield } + Hit => *shield = None,
        Awake + Sleep => Asleep,
        Asleep + Wake => deep_history(Awake),
        Asleep done => Awake,
        Paused + Pause => pop,
        _ + Pause => push(Paused),
    }
    on transition(from, to) { t.moved(from, to) }
}

/// A knight with something in every new part, some of it suspended.
pub fn busy() -> Knight {
    use KnightEvent::*;
    let (mut knight, t) = (Knight::new(), &mut Trace::default());
    for event in [Run, Fire, Sleep, Wake, Hit] {
        knight.send(event, t);
    }
    for _ in 0..10 {
        knight.tick(0.125, t);
    }
    for event in [Run, Fire, Pause] {
        knight.send(event, t);
    }
    knight.force(KnightState::Dash { speed: 2 }, t);
    knight.tick(0.125, t);
    knight.tick(0.125, t);
    knight
}

/// Makes one call, and logs what it returns.
pub fn play(knight: &mut Knight, dice: &mut fastrand::Rng, t: &mut Trace) {
    use KnightEvent::*;
    for flag in ["ready", "noisy"] {
        match dice.u8(..12) {
            0 => t.set(flag),
            1 | 2 => t.unset(flag),
            _ => {}
        }
    }
    let events = [Run, Run, Run, Fire, Fire, Hit, Sleep, Wake, Wake, Pause];
    let returned = match dice.u8(..24) {
        0 => return knight.request(KnightState::Stand, 0),
        1..18 => format!("{:?}", knight.tick(dice.f32() * 0.4, t)),
        _ => format!("{:?}", knight.send(dice.choice(events).unwrap(), t)),
    };
    t.log(returned);
}

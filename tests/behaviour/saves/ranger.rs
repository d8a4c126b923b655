//! A machine that uses all that version 3 added. The fixtures are saves of it, so leave it as it is.

use fsm_runtime::fsm;

use crate::trace::Trace;

const MARKS: [u8; 3] = [4, 5, 6];

fsm! {
    #[fsm(serde, requests, queue = 4, stack = 2, allow(dead_end))]
    pub machine Ranger;
    context t: Trace;

    states {
        #[fsm(reload_as = Camp)]
        Out {
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pelts: Vec<u8> = vec![1],
            hawk: Option<u8> = Some(2),
            regions {
                Feet { states { Walk, Creep } },
                #[fsm(reload_as = Track)]
                Eyes {
                    states {
                        Track {
                            script {
                                for mark in &MARKS {
                                    t.log(format!("mark {mark}"));
                                    wait 0.7;
                                    'call: wait + Whistle;
                                }
                            }
                        },
                        Aim { range: f32 = 0.3, script { loop { 'draw: wait *range; t.log("twang"); } } },
                    }
                },
            }
        },
        Camp,
    }
    events { Whistle, Spot(u8, i8), Trade { give: u8, take: u8 }, Rob, Rest, Leave }
    transitions {
        Out after 0.2 => t.log("hum"),
        Out after 5.0 => t.log("hum"),
        Out { pelts, hawk } + Rob => { pelts.clear(); *hawk = None; },
        Walk after 1.3 if t.has("ready") => Creep,
        Creep after 0.9 => Walk,
        Creep + Spot(..) => t.log("seen"),
        Walk + Spot(..) => defer(3.0),
        Walk | Track + Trade { .. } => defer,
        _ + Trade { give, take } => t.log(format!("{give} for {take}")),
        Track done => Aim,
        Out + Rest => push(Camp),
        Camp + Rest => pop,
        Camp + Leave => reset(Out),
    }
    on transition(from, to) { t.moved(from, to) }
}

/// A ranger with something in every new part. Its clocks are no `f32`s.
pub fn busy() -> Ranger {
    use RangerEvent::*;
    let (mut ranger, t) = (Ranger::new(), &mut Trace::default());
    for event in [Rob, Spot(1, -2), Trade { give: 3, take: 4 }] {
        ranger.send(event, t);
    }
    for _ in 0..9 {
        ranger.tick(0.1, t);
    }
    ranger.send(Whistle, t);
    for _ in 0..3 {
        ranger.tick(0.1, t);
    }
    ranger.send(Rest, t);
    ranger.request(RangerState::Aim { range: 0.5 }, 1);
    ranger
}

/// Makes one call, and logs what it returns.
pub fn play(ranger: &mut Ranger, dice: &mut fastrand::Rng, t: &mut Trace) {
    use RangerEvent::*;
    match dice.u8(..12) {
        0 => t.set("ready"),
        1 => t.unset("ready"),
        _ => {}
    }
    let trade = Trade {
        give: dice.u8(..),
        take: 1,
    };
    let events = [
        Whistle,
        Whistle,
        Spot(dice.u8(..), 0),
        trade,
        Rob,
        Rest,
        Leave,
    ];
    let returned = match dice.u8(..4) {
        0 => format!("{:?}", ranger.send(dice.choice(events).unwrap(), t)),
        _ => format!("{:?}", ranger.tick(dice.f32() * 0.5, t)),
    };
    t.log(returned);
}

//! Scripts. In these traces, `|` ends a tick.

use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves, panic_message};

/// Ticks one frame at a time.
fn play<M: Drive<Trace, E, Time = u32>, E>(m: &mut M, t: &mut Trace, frames: usize) {
    for _ in 0..frames {
        m.tick(1, t);
        t.log("|");
    }
}

fsm! {
    #[fsm(time = u32, serde)]
    machine Hero;
    context t: Trace;
    states {
        Dash {
            shots: u8 = 0,
            exit { t.log(format!("-Dash:{shots}")) }
            script {
                t.log("freeze");
                wait;
                t.log("launch");
                wait 2;
                for i in 0..2 { t.log(i); *shots += 1; wait 1; }
                wait until t.has("ground");
                t.log("land");
            }
        },
        Normal,
        Menu,
    }
    events { Again, Open, Close }
    transitions {
        Dash done => Normal,
        Dash + Again => Dash,
        Dash + Open => push(Menu),
        Menu + Close => pop,
    }
}

#[test]
fn a_script_runs_from_wait_to_wait_and_then_finishes_its_state() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    play(&mut m, t, 7);
    t.expect("freeze | launch | | 0 | 1 | | |");
    t.set("ground");
    play(&mut m, t, 1);
    t.expect("land -Dash:2 |");
}

#[test]
fn it_begins_in_the_first_poll_and_afresh_in_each_visit() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    m.start(t);
    t.expect("");
    play(&mut m, t, 4);
    t.take();
    m.send(HeroEvent::Again, t);
    t.expect("1 -Dash:2");
    m.settle(t);
    m.settle(t);
    t.expect("freeze");
}

#[test]
fn push_freezes_it() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    play(&mut m, t, 2);
    m.send(HeroEvent::Open, t);
    play(&mut m, t, 3);
    m.send(HeroEvent::Close, t);
    play(&mut m, t, 2);
    t.expect("freeze | launch | | | | | 0 |");
}

#[test]
fn a_clone_and_a_save_go_on_from_the_same_wait() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    play(&mut m, t, 4);
    t.take();
    t.set("ground");
    let loaded = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
    for mut copy in [m.clone(), loaded, m] {
        play(&mut copy, t, 2);
        t.expect("1 | land -Dash:2 |");
    }
}

#[test]
fn wait_three_means_exactly_three_updates() {
    fsm! {
        #[fsm(time = u32)]
        machine Frames;
        context t: Trace;
        states { A { update { t.log("~A") } script { wait 3; } }, B { update { t.log("~B") } } }
        transitions { A done => B }
    }
    let t = &mut Trace::default();
    play(&mut Frames::new(), t, 4);
    t.expect("~A | ~A | ~A | ~B |");
}

#[test]
fn a_loop_keeps_its_rate_at_any_frame_rate() {
    fsm! {
        context shots: u32;
        states { Firing { script { loop { wait 0.1; *shots += 1; } } } }
        transitions {}
    }
    for rate in [3_u16, 30, 60, 144] {
        let (mut m, mut shots) = (Machine::new(), 0);
        for _ in 0..10 * rate {
            m.tick(1.0 / f32::from(rate), &mut shots);
        }
        m.tick(0.01, &mut shots);
        m.settle(&mut shots);
        assert_eq!(shots, 100, "at {rate} Hz");
    }
}

#[test]
fn overshoot_passes_from_a_timer_through_the_waits_to_the_done_row() {
    fsm! {
        #[fsm(time = u32)]
        machine Relay;
        states { A, B { script { wait 2; wait until true; wait 3; } }, C }
        transitions { A after 1 => B, B done => C }
    }
    let mut m = Relay::new();
    m.tick(10);
    m.settle();
    assert_eq!((m.id(), m.elapsed()), (RelayStateId::C, 4));
}

#[test]
fn the_other_waits_and_a_held_done_row_hand_on_nothing() {
    fsm! {
        #[fsm(time = u32)]
        machine Relay;
        context open: bool;
        states { A { script { wait; } }, B { script { wait until *open; } }, C { script { wait 1; } }, D }
        transitions { A | B | C done if *open => D, D if !*open => A, A if false => B, A if false => C }
    }
    for first in [RelayState::A, RelayState::B, RelayState::C] {
        let mut m = Relay::starting_in(first);
        m.tick(10, &mut false);
        m.settle(&mut false);
        m.settle(&mut true);
        assert_eq!((m.id(), m.elapsed()), (RelayStateId::D, 0));
    }
}

#[test]
fn a_length_and_the_bounds_of_a_loop_are_read_once() {
    fsm! {
        #[fsm(time = u32)]
        machine Growing;
        context t: Trace;
        states {
            A { n: u32 = 2, update { *n += 1 } script { for i in 0..*n { t.log(i); wait *n; } t.log("end") } },
        }
        transitions {}
    }
    let t = &mut Trace::default();
    play(&mut Growing::new(), t, 7);
    t.expect("0 | | 1 | | | | end |");
}

#[test]
fn rows_come_before_scripts_and_scripts_go_in_declaration_order() {
    fsm! {
        #[fsm(time = u32)]
        machine Stage;
        context t: Trace;
        states {
            Play {
                script { t.log("play"); wait 2; t.log("too-late"); }
                regions {
                    Left { script { wait until t.has("cue"); t.log("left"); } },
                    Right { script { t.log("right"); wait 1; t.set("cue"); } },
                }
            },
            Over,
        }
        transitions { Play after 2 => Over }
    }
    let (mut m, t) = (Stage::new(), &mut Trace::default());
    play(&mut m, t, 3);
    t.expect("play right | left | |");
    assert_eq!(leaves(&m), "Over");
}

#[test]
fn waits_stand_in_every_kind_of_control_flow() {
    fsm! {
        #[fsm(time = u32)]
        machine Maze;
        context t: Trace;
        states {
            A {
                left: u8 = 2,
                script {
                    const LAST: i8 = 1;
                    'rows: for row in -1..=LAST {
                        for column in 0_u8.. 3 {
                            match (row, column) {
                                (-1, 1) => continue 'rows,
                                (0, 0) => continue,
                                (0, 1) => wait 2,
                                (1, _) => break 'rows,
                                _ => { wait; }
                            }
                            t.log(format!("{row},{column}"));
                        }
                    }
                    while *left > 0 {
                        *left -= 1;
                        if *left == 1 { t.log("if"); wait 1; } else { t.log("else"); 'last: wait 1; }
                    }
                    loop { { wait; } if *left == 0 { return; } }
                }
            },
            B { enter { t.log("+B") } },
        }
        transitions { A done => B }
    }
    let t = &mut Trace::default();
    play(&mut Maze::new(), t, 8);
    t.expect("| -1,0 | | 0,1 | 0,2 if | else | | +B |");
}

#[test]
fn a_macro_may_hide_a_continue_or_a_break() {
    macro_rules! or {
        ($option:expr, $jump:expr) => {
            if let Some(value) = $option {
                value
            } else {
                $jump
            }
        };
    }
    macro_rules! or_continue {
        ($option:expr) => {
            or!($option, continue)
        };
    }
    macro_rules! or_break {
        ($option:expr) => {
            or!($option, break)
        };
    }
    fsm! {
        #[fsm(time = u32)]
        machine Picky;
        context t: Trace;
        states {
            A {
                script {
                    for i in 0..9_u8 { wait; t.log(or_continue!(i.checked_sub(1)) + or_break!(2_u8.checked_sub(i)) * 10); }
                    t.log("end");
                }
            },
        }
        transitions {}
    }
    let t = &mut Trace::default();
    play(&mut Picky::new(), t, 5);
    t.expect("| | 10 | 1 | end |");
}

#[test]
fn ordinary_rust_stands_between_the_waits() {
    fsm! {
        context t: Trace;
        states {
            A {
                items: Vec<u8> = vec![1, 2],
                script {
                    fn twice(x: usize) -> usize { 2 * x }
                    for i in 0..items.len() {
                        wait;
                        for j in i..=twice(i) { wait 0.0; t.log(format!("{}^{j}", items[i].pow(2))) }
                    }
                    while let Some(x) = items.pop() { t.log(x); wait f32::from(x); }
                    for x in ["skipped", "plain"] { if x == "skipped" { continue; } t.log(x) }
                    let first = |all: &[u8]| { if all.is_empty() { return 0; } all[0] };
                    let 0 = first(items) else { return };
                    wait until fsm.is(A) && fsm.elapsed() > 8.0;
                    wait -1.0;
                    t.log(fsm.elapsed());
                    wait f32::NAN;
                    t.log("never");
                }
            },
        }
        transitions {}
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..20 {
        m.tick(1.0, t);
    }
    t.expect("1^0 4^1 4^2 2 1 plain 9");
    assert_eq!(m, m.clone());
}

#[test]
fn a_counter_reaches_the_ends_of_its_type() {
    fsm! {
        #[fsm(time = u32)]
        machine Ends;
        context t: Trace;
        states {
            A {
                script {
                    for i in 254..=u8::MAX { wait; t.log(i); }
                    for i in u128::MAX - 1..=u128::MAX { wait; t.log(u128::MAX - i); }
                    for i in i128::MIN..i128::MAX { wait; t.log(i == i128::MIN); }
                }
            },
        }
        transitions {}
    }
    let t = &mut Trace::default();
    play(&mut Ends::new(), t, 7);
    t.expect("| 254 | 255 | 1 | 0 | true | false |");
}

#[test]
fn each_wait_that_ends_is_a_step_of_its_own_moment() {
    fsm! {
        #[fsm(time = u32, limit = 3)]
        machine Counter;
        context count: u32;
        states { A { script { loop { wait 1; *count += 1; } } } }
        transitions {}
    }
    let (mut m, mut count) = (Counter::new(), 0);
    m.tick(5, &mut count);
    let report = m.settle(&mut count);
    assert_eq!(
        (count, report.hit_limit(), report.transitions()),
        (5, false, 0)
    );
}

#[test]
fn a_script_that_panicked_neither_goes_on_nor_finishes_its_state() {
    let (mut m, t) = (Hero::new(), &mut Trace::default());
    t.set("ground");
    t.panic_at("launch");
    assert_eq!(panic_message(|| play(&mut m, t, 2)), "launch");
    play(&mut m, t, 6);
    t.expect("freeze | launch | | | | | |");
    assert_eq!(m.id(), HeroStateId::Dash);
}

//! Targets in the tail positions of a row's body.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn each_tail_position_holds_a_target_or_stays() {
    fsm! {
        context t: Trace;
        states { Start, A, B }
        events { If(u8), Match(u8), Return(u8), Loop(u8) }
        transitions {
            Start + If(n) => if n == 0 { A } else if n == 1 { t.log("block"); B } else if n == 2 { t.log("stay") },
            Start + Match(n) => match n {
                0 => A,
                1 => if let Some(0) = n.checked_sub(1) { B } else { A },
                2 => t.log("stay"),
                _ => (),
            }
            Start + Return(n) => {
                let Some(rest) = n.checked_sub(1) else { return A };
                if rest == 0 {
                    return if t.has("never") { A } else { B };
                }
                if rest == 1 {
                    return;
                }
                t.log("end");
            }
            Start + Loop(n) => {
                for step in 0..n {
                    if step == 2 {
                        return B;
                    }
                }
                A
            }
        }
    }
    let t = &mut Trace::default();
    for (event, next, trace) in [
        (Event::If(0), Some(State::A), ""),
        (Event::If(1), Some(State::B), "block"),
        (Event::If(2), None, "stay"),
        (Event::If(3), None, ""),
        (Event::Match(0), Some(State::A), ""),
        (Event::Match(1), Some(State::B), ""),
        (Event::Match(2), None, "stay"),
        (Event::Match(3), None, ""),
        (Event::Return(0), Some(State::A), ""),
        (Event::Return(1), Some(State::B), ""),
        (Event::Return(2), None, ""),
        (Event::Return(3), None, "end"),
        (Event::Loop(2), Some(State::A), ""),
        (Event::Loop(3), Some(State::B), ""),
    ] {
        let outcome = Machine::new().send(event.clone(), t);
        assert_eq!(
            outcome,
            next.map_or(Outcome::Stay, Outcome::Goto),
            "{event:?}"
        );
        t.expect(trace);
    }
}

#[test]
fn a_return_in_a_closure_or_function_is_not_the_rows() {
    fsm! {
        states { Start, Got { value: u32 } }
        events { Go(u32) }
        transitions {
            Start + Go(n) => {
                fn halve(n: u32) -> u32 {
                    if n < 2 { return n; }
                    n / 2
                }
                let clamp = |n: u32| {
                    if n < 5 { return n; }
                    5
                };
                Got { value: clamp(halve(n)) + 100 }
            }
        }
    }
    let mut m = Machine::new();
    m.send(Event::Go(1));
    assert_eq!(m.state(), &State::Got { value: 101 });
}

#[test]
fn a_tail_may_diverge() {
    fsm! {
        states { A, B }
        events { Go(bool) }
        transitions { A + Go(fine) => if fine { B } else { unreachable!("not fine") } }
    }
    assert_eq!(
        Machine::new().send(Event::Go(true)),
        Outcome::Goto(State::B)
    );
}

#[test]
fn a_target_sets_some_fields_and_the_rest_take_their_defaults() {
    fsm! {
        states { Idle, Aim { x: u8, y: u8 = 2, z: u8 = 3 } }
        events { Go(u8) }
        transitions {
            Idle + Go(x) => Aim { z: 30, x },
            Aim { z } + Go(y) => Aim { x: *z, y },
        }
    }
    let mut m = Machine::new();
    m.send(Event::Go(10));
    assert_eq!(m.state(), &State::Aim { x: 10, y: 2, z: 30 });
    m.send(Event::Go(20));
    assert_eq!(m.state(), &State::Aim { x: 30, y: 20, z: 3 });
}

#[test]
fn exit_sees_what_the_body_did_to_the_fields() {
    fsm! {
        context t: Trace;
        states {
            Full { load: Vec<u8> = vec![1, 2], exit { t.log(format!("-Full{load:?}")) } },
            Moved { load: Vec<u8>, enter { t.log(format!("+Moved{load:?}")) } },
        }
        events { Go }
        transitions { Full { load } + Go => Moved { load: std::mem::take(load) } }
    }
    let t = &mut Trace::default();
    Machine::new().send(Event::Go, t);
    t.expect("-Full[] +Moved[1, 2]");
}

//! The order of hooks, their arguments and what they see.

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    context t: Trace;
    states {
        A {
            enter(from) { t.log(format!("+A({from:?})")) }
            exit(to) { t.log(format!("-A({to})")) }
            update(dt) { t.log(format!("~A({dt})")) }
        },
        B {
            update { *count += 1; t.log(format!("~B{count}")) },
            exit { t.log(format!("-B{count}")) }
            count: u32 = 10,
            enter { *count += 1; t.log(format!("+B{count}")) },
        },
    }
    events { Go, Again, Wait, Other(u32) }
    transitions {
        A + Go => { t.log("body"); B }
        B + Go => A,
        B + Again => B,
        B + Wait => t.log("wait"),
        B + Other => {}
    }
    on transition(from, to) { t.moved(from, to) }
    on unhandled(event) { let event: &Event = event; t.log(format!("{event:?}")) }
}

fn started_in_b() -> (Machine, Trace) {
    let (mut m, mut t) = (Machine::new(), Trace::default());
    m.send(Event::Go, &mut t);
    t.take();
    (m, t)
}

#[test]
fn the_start_enters_from_none_and_is_no_transition() {
    let t = &mut Trace::default();
    Machine::new().start(t);
    t.expect("+A(None)");
}

#[test]
fn a_transition_runs_body_exit_enter_and_on_transition() {
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Go, t);
    t.expect("+A(None) body -A(B) +B11 A>B");
    m.send(Event::Go, t);
    t.expect("-B11 +A(Some(B)) B>A");
}

#[test]
fn hooks_share_the_fields_of_their_state() {
    let (mut m, mut t) = started_in_b();
    m.tick(0.5, &mut t);
    m.tick(0.5, &mut t);
    assert_eq!(m.state(), &State::B { count: 13 });
    m.send(Event::Go, &mut t);
    t.expect("~B12 ~B13 -B13 +A(Some(B)) B>A");
}

#[test]
fn a_transition_to_the_same_state_leaves_and_enters_it_afresh() {
    let (mut m, mut t) = started_in_b();
    m.tick(0.5, &mut t);
    m.send(Event::Again, &mut t);
    t.expect("~B12 -B12 +B11 B>B");
}

#[test]
fn staying_runs_no_hook() {
    let (mut m, mut t) = started_in_b();
    m.send(Event::Wait, &mut t);
    m.send(Event::Other(1), &mut t);
    t.expect("wait");
}

#[test]
fn update_gets_dt_from_tick_alone() {
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.25, t);
    m.settle(t);
    m.tick(0.0, t);
    t.expect("+A(None) ~A(0.25) ~A(0)");
}

#[test]
fn on_unhandled_sees_an_event_that_no_row_takes() {
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Other(7), t);
    t.expect("+A(None) Other(7)");
}

#[test]
fn return_leaves_only_its_hook() {
    fsm! {
        context t: Trace;
        states {
            P {
                enter { t.log("+P"); if t.has("hurry") { return; } t.log("late") }
                update { t.log("~P"); if t.has("hurry") { return; } t.log("late") }
                exit { t.log("-P") }
                states {
                    A {
                        enter { t.log("+A") }
                        update { t.log("~A") }
                        exit { t.log("-A"); if t.has("hurry") { return; } t.log("late") }
                    },
                }
            },
        }
        events { Go }
        transitions { P + Go => P }
        on transition(_from, _to) { if t.has("hurry") { return; } t.log("late") }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("hurry");
    m.send(Event::Go, t);
    m.tick(0.5, t);
    t.expect("+P +A -A -P +P +A ~P ~A");
}

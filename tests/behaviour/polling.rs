//! How a tick tries the rows that have no event.

use fsm_runtime::fsm;

use crate::trace::Trace;

#[test]
fn a_tick_may_take_several_transitions_and_only_the_last_state_gets_dt() {
    fsm! {
        context t: Trace;
        states {
            A { update { t.log("~A") } },
            B { update { t.log("~B") } },
            C { update(dt) { t.log(format!("~C({dt})")) } },
        }
        transitions {
            B => C,
            A if t.has("go") => B,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    assert_eq!(m.tick(0.5, t).transitions(), 0);
    t.set("go");
    assert_eq!(m.tick(0.5, t).transitions(), 2);
    t.expect("~A A>B B>C ~C(0.5)");
}

#[test]
fn a_row_without_a_trigger_waits_for_a_poll() {
    fsm! {
        states { A, B, C }
        events { Go }
        transitions {
            A + Go => B,
            B => C,
        }
    }
    let mut m = Machine::new();
    m.send(Event::Go);
    m.send(Event::Go);
    assert_eq!(m.id(), State::B);
    m.settle();
    assert_eq!(m.id(), State::C);
}

#[test]
fn a_row_that_stays_lets_polling_go_on_and_runs_in_every_poll() {
    fsm! {
        context t: Trace;
        states { A, B, C }
        transitions {
            A | B => if t.ask("leave") { C },
            A if t.ask("next") => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.5, t);
    t.expect("leave? next?");
    t.set("next");
    m.tick(0.5, t);
    t.expect("leave? next? leave?");
    assert_eq!(m.id(), State::B);
}

#[test]
fn a_transition_ends_the_poll_and_the_next_starts_from_the_top() {
    fsm! {
        context t: Trace;
        states { A, B, C }
        transitions {
            A | B if t.ask("first") => C,
            A => B,
            A | B if t.ask("last") => C,
        }
    }
    let t = &mut Trace::default();
    Machine::new().settle(t);
    t.expect("first? first? last?");
}

#[test]
fn what_update_changes_is_seen_by_the_next_tick() {
    fsm! {
        context t: Trace;
        states { A { update { t.set("tired") } }, B }
        transitions { A if t.has("tired") => B }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.5, t);
    assert_eq!(m.id(), State::A);
    m.tick(0.5, t);
    assert_eq!(m.id(), State::B);
}

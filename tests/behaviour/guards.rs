//! Guards, and the order in which rows are tried.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn a_guard_runs_only_once_source_and_trigger_match() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Go(u8), Other }
        transitions {
            B + Go if t.ask("wrong-state") => A,
            A + Other if t.ask("wrong-event") => B,
            A + Go(0) if t.ask("wrong-payload") => B,
            A + Go if t.ask("event") => B,
            B if t.ask("wrong-state") => A,
            A after 1.0 if t.ask("timer") => B,
            A if t.ask("poll") => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    assert_eq!(m.send(Event::Go(1), t), Outcome::Unhandled(Event::Go(1)));
    t.expect("event?");
    m.tick(1.0, t);
    t.expect("poll?");
    m.tick(1.0, t);
    t.expect("timer? poll?");
}

#[test]
fn a_guard_sees_fields_payload_and_context() {
    fsm! {
        context bonus: u32;
        states { Shielded { strength: u32 = 5 }, Broken }
        events { Hit(u32) }
        transitions { Shielded { strength } + Hit(force) if force + *bonus > *strength => Broken }
    }
    let mut m = Machine::new();
    assert_eq!(
        m.send(Event::Hit(3), &mut 2),
        Outcome::Unhandled(Event::Hit(3))
    );
    assert_eq!(
        m.send(Event::Hit(3), &mut 3),
        Outcome::Goto(StateId::Broken)
    );
}

#[test]
fn the_first_row_that_matches_wins_even_if_it_stays() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Go }
        transitions {
            A + Go if t.ask("first") => t.log("stay"),
            A + Go if t.ask("second") => A,
            _ + Go => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("first");
    t.set("second");
    assert_eq!(m.send(Event::Go, t), Outcome::Stay);
    t.expect("first? stay");
    t.unset("first");
    assert_eq!(m.send(Event::Go, t), Outcome::Goto(State::A));
    t.expect("first? second?");
    t.unset("second");
    assert_eq!(m.send(Event::Go, t), Outcome::Goto(State::B));
}

#[test]
fn a_priority_moves_a_row_and_ties_keep_their_written_order() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Go }
        transitions {
            #[fsm(priority = -2147483648)]
            A + Go if t.ask("lowest") => B,
            A + Go if t.ask("plain") => B,
            #[fsm(priority = 1)]
            A + Go if t.ask("high") => B,
            #[fsm(priority = 0)]
            A + Go if t.ask("zero") => B,
            #[fsm(priority = 2147483647)]
            A + Go if t.ask("highest") => B,

            #[fsm(priority = -1)]
            A if t.ask("low") => B,
            A if t.ask("plain") => B,
            #[fsm(priority = 3)]
            A after 0.0 if t.ask("timer") => B,
            #[fsm(priority = 3)]
            A if t.ask("tie") => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Go, t);
    t.expect("highest? high? plain? zero? lowest?");
    m.settle(t);
    t.expect("timer? tie? plain? low?");
}

//! Starting a machine, and the calls that drive it by hand.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

fsm! {
    context t: Trace;
    states {
        A { enter(from) { t.log(format!("+A({from:?})")) } exit { t.log("-A") } },
        B { n: u8, enter { t.log(format!("+B{n}")); if *n == 0 { fsm.raise(Next) } } exit { t.log("-B") } },
        C { enter { t.log("+C") } },
    }
    events { Go(u8), Next, Wait }
    transitions {
        A + Go(n) => { t.log("body"); B { n } }
        A + Wait => { t.log("wait"); fsm.raise(Go(9)) }
        B + Next => C,
        C => A,
    }
    on unhandled(_event) { t.log("unhandled") }
}

fn started() -> (Machine, Trace) {
    let (mut m, mut t) = (Machine::new(), Trace::default());
    m.start(&mut t);
    t.expect("+A(None)");
    (m, t)
}

#[test]
fn any_call_with_a_context_starts_the_machine_once() {
    type Call = fn(&mut Machine, &mut Trace);
    let calls: [(Call, &str); 7] = [
        (|m, t| m.start(t), ""),
        (|m, t| _ = m.tick(0.5, t), ""),
        (|m, t| _ = m.settle(t), ""),
        (|m, t| _ = m.send(Event::Next, t), " unhandled"),
        (|m, t| _ = m.handle_event(Event::Go(1), t), " body"),
        (|m, t| _ = m.apply(State::C, t), " -A +C"),
        (|m, t| _ = m.force(State::C, t), " -A +C"),
    ];
    for (call, rest) in calls {
        let (mut m, t) = (Machine::default(), &mut Trace::default());
        call(&mut m, t);
        m.start(t);
        t.expect(&format!("+A(None){rest}"));
    }
}

#[test]
fn starting_in_runs_no_hook_until_the_start_which_settles_nothing() {
    let (mut m, t) = (
        Machine::starting_in(State::B { n: 0 }),
        &mut Trace::default(),
    );
    assert_eq!((m.state(), m.id()), (&State::B { n: 0 }, StateId::B));
    assert!(m.is(StateId::B) && !m.is(StateId::A));
    m.start(t);
    t.expect("+B0");
    m.settle(t);
    t.expect("-B +C +A(Some(C))");
}

#[test]
fn handle_event_returns_the_next_state_without_entering_it() {
    let (mut m, mut t) = started();
    let outcome = m.handle_event(Event::Go(1), &mut t);
    assert_eq!(outcome, Outcome::Goto(State::B { n: 1 }));
    assert_eq!(m.id(), StateId::A);
    t.expect("body");

    let report = m.apply(outcome.next().unwrap(), &mut t);
    assert_eq!((m.id(), report.transitions()), (StateId::B, 1));
    t.expect("-A +B1");
}

#[test]
fn handle_event_settles_nothing_before_or_after() {
    let (mut m, mut t) = started();
    assert_eq!(m.handle_event(Event::Wait, &mut t), Outcome::Stay);
    assert_eq!(
        m.handle_event(Event::Next, &mut t),
        Outcome::Unhandled(Event::Next)
    );
    t.expect("wait unhandled");
    m.settle(&mut t);
    t.expect("body -A +B9");
}

#[test]
fn apply_and_force_settle_events_but_poll_nothing() {
    for call in [Machine::apply, Machine::force] {
        let (mut m, mut t) = started();
        let report = call(&mut m, State::B { n: 0 }, &mut t);
        t.expect("-A +B0 -B +C");
        assert_eq!(report.transitions(), 2);
        assert!(!report.hit_limit() && !report.refused() && !report.bad_dt());
    }
}

#[test]
fn force_goes_before_pending_events() {
    let (mut m, mut t) = started();
    let _ = m.handle_event(Event::Wait, &mut t);
    m.force(State::C, &mut t);
    t.expect("wait -A +C unhandled");
}

#[test]
fn forcing_the_active_state_enters_it_again() {
    let (mut m, mut t) = started();
    m.force(State::A, &mut t);
    t.expect("-A +A(Some(A))");
}

#[test]
fn send_returns_the_leaf_that_it_ends_in() {
    let (mut m, mut t) = started();
    assert_eq!(m.send(Event::Go(0), &mut t), Outcome::Goto(StateId::C));
    let (mut m, mut t) = started();
    assert_eq!(m.send(Event::Wait, &mut t), Outcome::Goto(StateId::B));
}

#[test]
fn only_goto_has_a_next() {
    let outcomes = [
        Outcome::Goto(1),
        Outcome::Stay,
        Outcome::Unhandled(2),
        Outcome::Deferred,
        Outcome::Refused,
    ];
    assert_eq!(
        outcomes.map(|outcome| outcome.next()),
        [Some(1), None, None, None, None]
    );
}

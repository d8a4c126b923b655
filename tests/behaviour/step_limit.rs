//! The bound on the work of one call.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn a_loop_stops_after_32_steps_and_update_still_runs() {
    fsm! {
        context t: Trace;
        states { Spin { turns: u32 = 0, update { t.log(turns) } } }
        transitions { Spin { turns } if *turns < 40 => Spin { turns: *turns + 1 } }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    let reports = [m.tick(0.5, t), m.tick(0.5, t)];
    assert_eq!(
        reports.map(|it| (it.transitions(), it.hit_limit())),
        [(32, true), (8, false)]
    );
    t.expect("32 40");
}

fsm! {
    #[fsm(limit = 3)]
    machine Echo;
    context t: Trace;
    states { A, B { enter { fsm.raise(Count(3)) } } }
    events { Count(u8), Say(&'static str), Go }
    transitions {
        _ + Count(n) => { t.log(n); if n > 1 { fsm.raise(Count(n - 1)) } }
        _ + Say(word) => t.log(word),
        A + Go => B,
        A if t.has("go") => B,
    }
}

#[test]
fn the_sent_event_costs_no_step_and_the_rest_waits() {
    let (mut m, t) = (Echo::new(), &mut Trace::default());
    m.send(EchoEvent::Count(6), t);
    t.expect("6 5 4 3");
    assert!(!m.settle(t).hit_limit());
    t.expect("2 1");
}

#[test]
fn the_sent_event_is_dispatched_even_when_pending_ones_use_every_step() {
    let (mut m, t) = (Echo::new(), &mut Trace::default());
    m.send(EchoEvent::Count(9), t);
    t.take();
    assert_eq!(m.send(EchoEvent::Say("sent"), t), Outcome::Stay);
    t.expect("5 4 3 sent");
}

#[test]
fn one_send_has_one_budget() {
    let (mut m, t) = (Echo::new(), &mut Trace::default());
    m.send(EchoEvent::Count(6), t);
    t.take();
    m.send(EchoEvent::Count(20), t);
    t.expect("2 1 20 19");
}

#[test]
fn events_and_polled_transitions_share_the_steps() {
    let (mut m, t) = (Echo::new(), &mut Trace::default());
    t.set("go");
    let report = m.tick(0.5, t);
    assert_eq!((report.transitions(), report.hit_limit()), (1, true));
    t.expect("3 2");
}

#[test]
fn the_transition_of_apply_or_force_is_counted_but_is_no_step() {
    for call in [Echo::apply, Echo::force] {
        let t = &mut Trace::default();
        let report = call(&mut Echo::new(), EchoState::B, t);
        assert_eq!((report.transitions(), report.hit_limit()), (1, true));
        t.expect("3 2 1");
    }
}

#[test]
fn each_moment_has_its_own_steps() {
    fsm! {
        #[fsm(time = u32, limit = 4)]
        machine Gun;
        states { Firing }
        transitions { Firing after 10 => Firing }
    }
    let mut m = Gun::new();
    let shots = [95, 5, 0, 0, 0].map(|dt| m.tick(dt).transitions());
    assert_eq!(shots, [0, 9, 1, 0, 0]);
}

#[test]
fn a_row_that_stays_and_raises_in_every_poll_cannot_hang_a_tick() {
    fsm! {
        context rings: u32;
        states { A, B }
        events { Ring }
        transitions {
            A => if *rings > 100 { B } else { fsm.raise(Ring) },
            A + Ring => *rings += 1,
        }
    }
    let mut rings = 0;
    assert!(Machine::new().tick(0.5, &mut rings).hit_limit());
    assert_eq!(rings, 32);
}

#[test]
fn a_tick_updates_once_and_counts_its_steps_however_many_they_are() {
    macro_rules! with_limit {
        ($($limit:literal)*) => {$({
            fsm! {
                #[fsm(limit = $limit)]
                machine Climb;
                context t: Trace;
                states { Rung { left: u32 = 0, update { t.log(left) } }, Off }
                transitions {
                    Rung { left } if *left > 0 => Rung { left: *left - 1 },
                    Rung if t.has("off") => Off,
                }
            }
            for left in 0..9 {
                let (mut m, t) = (Climb::starting_in(ClimbState::Rung { left }), &mut Trace::default());
                let (report, taken) = (m.tick(0.5, t), left.min($limit));
                assert_eq!((report.transitions(), report.hit_limit()), (taken, left >= $limit));
                t.expect(&(left - taken).to_string());
            }
        })*};
    }
    with_limit!(1 2 4 5 7);
}

#[test]
fn a_report_shows_each_of_its_parts() {
    let (mut m, t) = (Echo::new(), &mut Trace::default());
    t.set("go");
    assert_eq!(
        format!("{:?}", m.tick(-1.0, t)),
        "Report { transitions: 1, hit_limit: true, refused: false, bad_dt: true }"
    );
}

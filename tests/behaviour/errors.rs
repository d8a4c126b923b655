//! The `error` line, and `?`.

use std::num::ParseIntError;

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves};

impl Trace {
    /// Logs the entry, and fails with it if a flag has that name.
    fn risk(&mut self, entry: &'static str) -> Result<(), &'static str> {
        self.log(entry);
        if self.has(entry) { Err(entry) } else { Ok(()) }
    }
}

#[test]
fn the_caller_gets_the_error_converted_with_from() {
    #[derive(Debug, PartialEq)]
    struct NetError;
    impl From<ParseIntError> for NetError {
        fn from(_: ParseIntError) -> Self {
            Self
        }
    }
    struct Net(&'static str);
    impl Net {
        fn dial(&self) -> Result<u16, ParseIntError> {
            self.0.parse()
        }
    }
    fsm! {
        context net: Net;
        error NetError;
        states { Offline, Handshake { socket: u16 } }
        events { Dial }
        transitions { Offline + Dial => Handshake { socket: net.dial()? } }
    }
    let mut m = Machine::new();
    assert_eq!(m.send(Event::Dial, &mut Net("down")), Err(NetError));
    assert_eq!(m, Machine::new());
    assert_eq!(
        m.send(Event::Dial, &mut Net("80")),
        Ok(Outcome::Goto(StateId::Handshake))
    );
    assert_eq!(m.state(), &State::Handshake { socket: 80 });
}

fsm! {
    #[fsm(time = u32)]
    machine Risky;
    context t: Trace;
    error &'static str;
    states {
        P {
            enter { t.risk("+P")? } exit { t.risk("-P")? } update { t.risk("~P")? }
            states {
                A {
                    enter { t.risk("+A")? }
                    exit { if t.has("hurry") { return; } t.risk("-A")?; t.log("left-A") }
                    update { t.risk("~A")? }
                },
            }
        },
        B { enter { fsm.raise(Echo); t.risk("+B")? } },
        Scripted { script { t.risk("first")?; wait 1; t.risk("second")?; } },
    }
    events { Go, Echo, Act }
    transitions {
        A + Go if { t.risk("guard")?; true } => { t.risk("body")?; B }
        A after (t.risk("time").map(|()| 2)?) => t.risk("timer")?,
        B + Echo => t.log("echo"),
        B + Act => Scripted,
        Scripted done => P,
        Scripted failed if t.has("recover") => P,
    }
    on transition(_from, _to) { t.risk("transition")? }
    on unhandled(_event) { t.risk("unhandled")? }
}

fn started_with(flags: &[&'static str]) -> (Risky, Trace) {
    let (mut m, mut t) = (Risky::new(), Trace::default());
    m.start(&mut t).unwrap();
    t.take();
    flags.iter().for_each(|flag| t.set(flag));
    (m, t)
}

#[test]
fn after_an_error_in_a_guard_or_body_the_machine_is_where_it_was() {
    for (entry, trace) in [("guard", "guard"), ("body", "guard body")] {
        let (mut m, mut t) = started_with(&[entry]);
        let before = m.clone();
        assert_eq!(m.send(RiskyEvent::Go, &mut t), Err(entry));
        t.expect(trace);
        assert_eq!(m, before);
    }
}

#[test]
fn a_transition_that_has_begun_is_completed_and_the_first_error_is_returned() {
    let (mut m, mut t) = started_with(&["-A", "+B", "transition"]);
    assert_eq!(m.send(RiskyEvent::Go, &mut t), Err("-A"));
    t.expect("guard body -A -P +B transition echo");
    assert_eq!(m.id(), RiskyStateId::B);
}

#[test]
fn a_bare_return_ends_a_hook_without_an_error() {
    let (mut m, mut t) = started_with(&["hurry"]);
    assert!(m.force(RiskyState::Scripted, &mut t).is_ok());
    t.expect("-P transition");
}

#[test]
fn a_tick_that_fails_to_settle_does_not_update() {
    let (mut m, mut t) = started_with(&["time"]);
    assert_eq!(m.tick(1, &mut t), Err("time"));
    t.expect("time");
    assert_eq!(m.elapsed(), 0);
}

#[test]
fn a_timer_whose_body_failed_is_tried_again() {
    let (mut m, mut t) = started_with(&["timer"]);
    m.tick(2, &mut t).unwrap();
    assert_eq!(m.settle(&mut t), Err("timer"));
    t.unset("timer");
    t.take();
    m.settle(&mut t).unwrap();
    m.settle(&mut t).unwrap();
    t.expect("timer");
}

#[test]
fn the_other_hooks_of_a_start_an_update_or_a_stop_still_run() {
    let (mut m, t) = (Risky::new(), &mut Trace::default());
    ["+P", "~P", "~A", "-A"]
        .into_iter()
        .for_each(|flag| t.set(flag));
    assert_eq!(m.tick(1, t), Err("+P"));
    t.expect("+P +A");
    assert_eq!(m.tick(1, t), Err("~P"));
    t.expect("time ~P ~A");
    assert_eq!(m.stop(t), Err("-A"));
    t.expect("-A -P");
    assert_eq!(m, Risky::new());
}

#[test]
fn on_unhandled_may_fail() {
    let (mut m, mut t) = started_with(&["unhandled"]);
    assert_eq!(m.send(RiskyEvent::Act, &mut t), Err("unhandled"));
}

#[test]
fn a_script_that_failed_neither_goes_on_nor_finishes_its_state() {
    let (mut m, t) = (
        Risky::starting_in(RiskyState::Scripted),
        &mut Trace::default(),
    );
    t.set("first");
    assert_eq!(m.tick(1, t), Err("first"));
    for _ in 0..3 {
        m.tick(1, t).unwrap();
    }
    t.expect("first");
    assert_eq!(m.id(), RiskyStateId::Scripted);
}

#[test]
fn if_one_regions_row_fails_no_region_moves() {
    fsm! {
        context t: Trace;
        error &'static str;
        regions { Left { states { A, B } }, Right { states { X, Y } } }
        events { Go }
        transitions {
            A + Go => B,

            X + Go => { t.risk("right")?; Y }
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("right");
    assert_eq!(m.send(Event::Go, t), Err("right"));
    assert_eq!(leaves(&m), "A X");
    assert_eq!(m, Machine::new());
}

#[test]
fn a_body_or_a_hook_may_return_an_error() {
    fsm! {
        context gold: u32;
        error Box<dyn std::error::Error>;
        states { Open { update { if *gold == 1 { return Err("hook".into()); } } }, Sold }
        events { Buy }
        transitions {
            Open + Buy => { if *gold < 5 { return Err("event".into()); } Sold }
            Open if *gold == 0 => { if *gold < 5 { return Err("poll".into()); } Sold }
        }
    }
    let mut m = Machine::new();
    assert_eq!(m.send(Event::Buy, &mut 0).unwrap_err().to_string(), "event");
    assert_eq!(m.tick(1.0, &mut 0).unwrap_err().to_string(), "poll");
    assert_eq!(m.tick(1.0, &mut 1).unwrap_err().to_string(), "hook");
    assert_eq!(m, Machine::new());
}

#[test]
fn a_machine_without_a_context_can_fail() {
    fsm! {
        error ParseIntError;
        states { Empty, Full { value: u8 } }
        events { Type(&'static str) }
        transitions { _ + Type(text) => Full { value: text.parse()? } }
    }
    let mut m = Machine::new();
    assert!(m.send(Event::Type("x")).is_err());
    m.send(Event::Type("7")).unwrap();
    assert_eq!(m.state(), &State::Full { value: 7 });
    assert_eq!(m.stop(), Ok(()));
}

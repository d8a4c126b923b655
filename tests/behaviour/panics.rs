//! A panic in user code passes through and leaves the machine usable.

use fsm_runtime::{Outcome, fsm};

use crate::trace::{Trace, panic_message};

fn cargo() -> String {
    "cargo".into()
}

fsm! {
    machine Fragile;
    context t: Trace;
    states {
        P {
            outer: String = cargo(),
            enter { t.log("+P") } exit { t.log("-P") } update { t.log("~P") }
            pause { t.log("pause-P") } resume { t.log("resume-P") }
            states {
                A {
                    inner: String = cargo(),
                    enter { t.log("+A") } exit { t.log("-A") }
                    update { t.log(format!("~A-{outer}-{inner}")) }
                    pause { t.log("pause-A") } resume { t.log("resume-A") }
                },
            }
        },
        Q {
            other: String = cargo(),
            enter { t.log("+Q") } exit { t.log("-Q") } update { t.log("~Q") }
            states {
                B { enter { t.log("+B") } exit { t.log("-B") } update { t.log(format!("~B-{other}")) } },
            }
        },
    }
    events { Go, Open, Close, Restart, Later, Stray }
    transitions {
        A + Go if !t.ask("guard") => { t.log("body"); B }
        A + Open => push(B),
        A + Later => defer,
        B + Later => t.log("released"),
        B + Close => pop,
        B + Stray => {}
        _ + Restart => reset(P),
        A after (if t.ask("delay") { 0.0 } else { 100.0 }) => B,
        A if !t.ask("polled-guard") => if t.ask("polled-body") { B },
    }
    on transition(_from, _to) { t.log("transition") }
    on unhandled(_event) { t.log("unhandled") }
}

use FragileEvent::*;

/// Sends the events and then ticks, with a panic at `entry` once `setup` has been sent.
fn panic_at(entry: &'static str, setup: &[FragileEvent], events: &[FragileEvent]) -> Fragile {
    let (mut m, t) = (Fragile::new(), &mut Trace::default());
    for &event in setup {
        m.send(event, t);
    }
    t.panic_at(entry);
    let message = panic_message(|| {
        for &event in events {
            m.send(event, t);
        }
        m.tick(0.5, t)
    });
    assert_eq!(message, entry);
    m
}

/// The leaf and its parent's data must belong together, and every call must still work.
#[track_caller]
fn assert_usable(mut m: Fragile) {
    let t = &mut Trace::default();
    m.settle(t);
    t.take();
    m.tick(0.5, t);
    t.expect(match m.id() {
        FragileStateId::A => "polled-guard? polled-body? ~P ~A-cargo-cargo",
        _ => "~Q ~B-cargo",
    });
    assert!(m.send(Restart, t).next().is_some());
    assert_eq!(m.suspended().count(), 0);
    m.force(FragileState::A { inner: cargo() }, t);
    t.take();
    assert_eq!(m.send(Go, t), Outcome::Goto(FragileStateId::B));
    assert!(t.take().starts_with("guard? body -A -P +Q +B transition"));
}

#[test]
fn in_a_guard_or_body_the_state_is_unchanged() {
    for entry in ["guard?", "body"] {
        let m = panic_at(entry, &[], &[Go]);
        assert_eq!(m.state(), &FragileState::A { inner: cargo() });
        assert_usable(m);
    }
    for entry in ["delay?", "polled-guard?", "polled-body?"] {
        let m = panic_at(entry, &[], &[]);
        assert_eq!(m.state(), &FragileState::A { inner: cargo() });
        assert_usable(m);
    }
}

#[test]
fn in_the_first_enter_hooks() {
    for entry in ["+P", "+A"] {
        assert_usable(panic_at(entry, &[], &[]));
    }
}

#[test]
fn in_the_hooks_of_a_transition() {
    for entry in ["-A", "-P", "+Q", "+B", "transition"] {
        assert_usable(panic_at(entry, &[], &[Go]));
    }
}

#[test]
fn in_update() {
    for entry in ["~P", "~A-cargo-cargo"] {
        assert_usable(panic_at(entry, &[], &[]));
    }
}

#[test]
fn in_on_unhandled() {
    assert_usable(panic_at("unhandled", &[], &[Stray]));
}

#[test]
fn in_the_hooks_of_a_push() {
    for entry in ["pause-A", "pause-P", "+Q", "+B"] {
        let m = panic_at(entry, &[], &[Open]);
        assert_eq!(
            m.suspended().count(),
            usize::from(m.is(FragileStateId::B)),
            "{entry}"
        );
        assert_usable(m);
    }
}

#[test]
fn in_the_hooks_of_a_pop() {
    for entry in ["-B", "-Q", "resume-P", "resume-A"] {
        let m = panic_at(entry, &[Open], &[Close]);
        assert_eq!(
            m.suspended().count(),
            usize::from(m.is(FragileStateId::B)),
            "{entry}"
        );
        assert_usable(m);
    }
}

#[test]
fn in_the_hooks_of_a_reset() {
    for entry in ["-B", "-Q", "-A", "-P", "+P", "+A"] {
        assert_usable(panic_at(entry, &[Later, Open], &[Restart]));
    }
}

#[test]
fn in_the_row_of_a_released_event_the_other_events_survive() {
    let mut m = panic_at("released", &[Later, Later], &[Go]);
    let t = &mut Trace::default();
    m.settle(t);
    t.expect("released");
    assert_usable(m);
}

#[test]
fn in_a_default() {
    fn unavailable() -> u8 {
        panic!("no default")
    }
    fsm! {
        states { A, P { n: u8 = unavailable(), states { B } }, C }
        events { Break, Go }
        transitions {
            A + Break => B,
            A + Go => C,
        }
    }
    let mut m = Machine::new();
    assert_eq!(panic_message(|| m.send(Event::Break)), "no default");
    assert_eq!(m.send(Event::Go), Outcome::Goto(StateId::C));
}

#[test]
fn in_a_fields_destructor_the_leaf_still_has_its_own_parents_data() {
    #[derive(Debug, Clone, PartialEq)]
    struct Bomb(bool);
    impl Drop for Bomb {
        fn drop(&mut self) {
            assert!(!self.0, "boom");
        }
    }
    fsm! {
        context t: Trace;
        states {
            P {
                outer: Bomb = Bomb(false),
                states { Middle { middle: Bomb = Bomb(false), states { A { inner: Bomb = Bomb(false) } } } }
            },
            Q { name: u8 = 1, states { Other { depth: u8 = 2, states { B { update { t.log(*name + *depth) } } } } } },
            Menu,
        }
        events { Arm(usize), Go, Restart, Open }
        transitions {
            A { outer, middle, inner } + Arm(level) => [outer, middle, inner][level].0 = true,
            A + Go => B,
            A + Open => push(Menu),
            _ + Restart => reset(B),
        }
    }
    for level in 0..3 {
        for events in [
            &[Event::Go][..],
            &[Event::Restart],
            &[Event::Open, Event::Restart],
        ] {
            let (mut m, t) = (Machine::new(), &mut Trace::default());
            m.send(Event::Arm(level), t);
            let send_all = || events.iter().for_each(|event| _ = m.send(event.clone(), t));
            assert_eq!(panic_message(send_all), "boom");
            assert_eq!(m, Machine::starting_in(m.state().clone()), "{events:?}");
            m.force(State::B, t);
            m.tick(1.0, t);
            t.expect("3");
        }
    }
}

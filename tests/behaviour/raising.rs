//! `fsm.raise`.

use fsm_runtime::{Outcome, fsm};

use crate::trace::{Trace, panic_message};

#[test]
fn raised_events_wait_for_the_transition_and_go_oldest_first() {
    fsm! {
        context t: Trace;
        states {
            A { exit { fsm.raise(Say("exit")) } },
            B { enter { fsm.raise(Event::Say("enter")) } },
        }
        events { Go, Say(&'static str) }
        transitions {
            A + Go => { fsm.raise(Say("body")); B }
            B + Say("body") => { t.log("body"); fsm.raise(Say("echo")) }
            B + Say(word) => t.log(word),
        }
        on transition(from, to) { t.moved(from, to); fsm.raise(Say("hook")) }
    }
    let t = &mut Trace::default();
    Machine::new().send(Event::Go, t);
    t.expect("A>B body exit enter hook echo");
}

#[test]
fn any_expression_may_be_raised() {
    fsm! {
        context t: Trace;
        states { A }
        events { Go, Unit, Named { x: u8 }, Tuple(u8) }
        transitions {
            A + Go => {
                let event = Event::Tuple(1);
                fsm.raise(event);
                fsm.raise(Unit);
                for x in 2..4 {
                    fsm.raise(Named { x });
                }
            }
            A + Unit => t.log("unit"),
            A + Named { x } | Tuple(x) => t.log(x),
        }
    }
    let t = &mut Trace::default();
    assert_eq!(Machine::new().send(Event::Go, t), Outcome::Stay);
    t.expect("1 unit 2 3");
}

mod from_update {
    use super::*;

    fsm! {
        context t: Trace;
        states { A { update { fsm.raise(Tired) } }, B, C }
        events { Tired, Poke }
        transitions {
            A + Tired => B,
            A + Poke => C,
            B + Poke if t.has("takes poke") => t.log("poke"),
            A if t.has("polled") => C,
        }
        on transition(from, to) { t.moved(from, to) }
    }

    fn with_a_pending_event() -> (Machine, Trace) {
        let (mut m, mut t) = (Machine::new(), Trace::default());
        m.tick(0.5, &mut t);
        t.expect("");
        (m, t)
    }

    #[test]
    fn an_event_goes_before_the_next_poll() {
        let (mut m, mut t) = with_a_pending_event();
        t.set("polled");
        m.tick(0.5, &mut t);
        t.expect("A>B");
    }

    #[test]
    fn an_event_goes_before_the_next_sent_one_and_counts_in_its_outcome() {
        let (mut m, mut t) = with_a_pending_event();
        t.set("takes poke");
        assert_eq!(m.send(Event::Poke, &mut t), Outcome::Goto(State::B));
        t.expect("A>B poke");
    }

    #[test]
    fn its_transition_does_not_hide_that_the_sent_event_was_unhandled() {
        let (mut m, mut t) = with_a_pending_event();
        assert_eq!(m.send(Event::Poke, &mut t), Outcome::Unhandled(Event::Poke));
        t.expect("A>B");
    }
}

#[test]
fn a_poll_that_stays_runs_to_its_end_before_what_it_raised() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Ring }
        transitions {
            A after 0.0 => fsm.raise(Ring),
            A if t.ask("later") => B,
            A + Ring => t.log("ring"),
        }
    }
    let t = &mut Trace::default();
    Machine::new().settle(t);
    t.expect("later? ring later?");
}

#[test]
fn an_unhandled_raised_event_reaches_the_hook_but_not_the_outcome() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Go, Lost, Rescue }
        transitions {
            A + Go => fsm.raise(Lost),
            A + Rescue => B,
            B + Lost => {}
        }
        on unhandled(event) { t.log(format!("{event:?}")); fsm.raise(Rescue) }
    }
    let t = &mut Trace::default();
    assert_eq!(Machine::new().send(Event::Go, t), Outcome::Goto(State::B));
    t.expect("Lost");
}

#[test]
fn a_fifth_event_panics_naming_the_option_and_the_four_survive() {
    fsm! {
        context t: Trace;
        states { A }
        events { Burst(u8), Shot(u8) }
        transitions {
            A + Burst(count) => for n in 0..count { fsm.raise(Shot(n)) },
            A + Shot(n) => t.log(n),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    let message = panic_message(|| m.send(Event::Burst(5), t));
    assert!(message.contains("queue"), "{message}");
    m.send(Event::Burst(4), t);
    t.expect("0 1 2 3 0 1 2 3");
}

#[test]
fn the_queue_option_sets_the_room_up_to_its_limit() {
    fsm! {
        #[fsm(queue = 1024, limit = 2000)]
        machine Gun;
        context shots: Vec<u16>;
        states { A }
        events { Burst(u16), Shot(u16) }
        transitions {
            A + Burst(count) => for n in 0..count { fsm.raise(Shot(n)) },
            A + Shot(n) => shots.push(n),
        }
    }
    let (mut m, mut shots) = (Gun::new(), Vec::new());
    m.send(GunEvent::Burst(1024), &mut shots);
    assert_eq!(shots, Vec::from_iter(0..1024));
    assert!(panic_message(|| m.send(GunEvent::Burst(1025), &mut shots)).contains("queue"));
}

#[test]
fn the_default_queue_holds_all_that_a_step_or_an_update_can_raise() {
    macro_rules! heard {
        ($($code:tt)*) => {{
            fsm! {
                context heard: u32;
                states {
                    Outside,
                    Choir { regions { A { $($code)* }, B { $($code)* }, C { $($code)* }, D { $($code)* }, E { $($code)* } } },
                }
                events { Sing }
                transitions {
                    _ + Sing => *heard += 1,
                    Outside if *heard == 0 => Choir,
                    Choir after 1.0 => Outside,
                }
            }
            let (mut m, mut heard) = (Machine::new(), 0);
            m.tick(1.0, &mut heard);
            m.settle(&mut heard);
            heard
        }};
    }
    assert_eq!(heard!(enter { fsm.raise(Sing) }), 5);
    assert_eq!(heard!(update { fsm.raise(Sing) }), 5);
    assert_eq!(heard!(exit { fsm.raise(Sing); fsm.raise(Sing) }), 10);
}

#[test]
fn the_default_queue_holds_what_a_reset_raises_on_every_path() {
    fsm! {
        context heard: u32;
        states { Menu { exit { fsm.raise(Closed) } } }
        events { Open, Quit, Closed }
        transitions { _ + Open => push(Menu), _ + Quit => reset(Menu), _ + Closed => *heard += 1 }
    }
    let (mut m, mut heard) = (Machine::new(), 0);
    for event in [Event::Open; 4].into_iter().chain([Event::Quit]) {
        m.send(event, &mut heard);
    }
    assert_eq!(heard, 5);
}

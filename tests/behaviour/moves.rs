//! `move`, and parents whose fields have no default.

use std::cell::RefCell;
use std::rc::Rc;

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves, panic_message};

/// Neither `Clone` nor `Default`.
#[derive(Debug, PartialEq)]
struct Parser(String);

fsm! {
    #[fsm(requests)]
    machine Session;
    #[fsm(skip_derive(Clone))]
    states {
        Idle,
        Greeting { parser: Parser, exit { parser.0 += " greeted" } },
        Login { parser: Parser },
        Online { pub link: Parser, states { Browsing, Chatting } },
    }
    events { Connect, Next, Hang }
    transitions {
        Idle + Connect => Greeting { parser: Parser("new".into()) },
        Greeting + Next => Login { move parser },
        Login + Next => Online { link: move parser },
        Browsing + Next => Chatting,
        Chatting + Next => Login { parser: move link },
        _ + Hang => Idle,
    }
}

fn session_after(steps: usize) -> Session {
    let mut m = Session::new();
    m.send(SessionEvent::Connect);
    for _ in 0..steps {
        m.send(SessionEvent::Next);
    }
    m
}

#[test]
fn a_field_moves_after_the_exit_hooks_between_leaves_and_parents() {
    let parser = || Parser("new greeted".into());
    assert_eq!(
        session_after(1).state(),
        &SessionState::Login { parser: parser() }
    );
    assert_eq!(session_after(3).link(), Some(&parser()));
    assert_eq!(
        session_after(4).state(),
        &SessionState::Login { parser: parser() }
    );
}

#[test]
fn handle_event_moves_nothing_and_a_stale_move_is_refused() {
    let mut m = session_after(0);
    let next = m.handle_event(SessionEvent::Next).next().unwrap();
    assert_eq!(m, session_after(0));
    m.send(SessionEvent::Hang);
    assert!(m.apply(next).refused());
    assert_eq!(m.id(), SessionStateId::Idle);
}

#[test]
fn a_parent_without_a_default_cannot_be_entered_from_outside_the_rows() {
    let mut m = Session::new();
    assert!(m.force(SessionState::Chatting).refused());
    m.request(SessionState::Chatting, 1);
    assert!(m.settle().refused());
    assert_eq!(m, Session::new());

    let message = panic_message(|| Session::starting_in(SessionState::Chatting));
    assert!(message.contains("`link`"), "{message}");

    assert_eq!(
        session_after(2).force(SessionState::Chatting).transitions(),
        1
    );
}

#[test]
fn a_row_does_not_enter_a_parent_that_its_condition_finds_active() {
    fsm! {
        context t: Trace;
        regions {
            Pad,
            Net { states { Offline, Online { pub port: u16, enter { t.log("+Online") } states { Browsing, InRoom } } } },
        }
        events { Dial, Join }
        transitions {
            Offline + Dial => Online { port: 80 },
            Pad & Online + Join => InRoom,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    assert_eq!(m.send(Event::Join, t), Outcome::Unhandled(Event::Join));
    m.send(Event::Dial, t);
    assert_eq!(m.send(Event::Join, t), Outcome::Goto(StateId::InRoom));
    assert_eq!(m.port(), Some(&80));
    t.expect("+Online");
}

#[test]
fn a_field_moves_from_a_condition_in_another_region() {
    fsm! {
        regions {
            Hand { states { Empty, Holding { item: String } } },
            Shelf { states { Stocked { item: String = "key".into() }, Bare } },
        }
        events { Take }
        transitions { Empty & Stocked + Take => (Holding { move item }, Bare) }
    }
    let mut m = Machine::new();
    assert_eq!(m.send(Event::Take), Outcome::Goto(StateId::Bare));
    assert_eq!(leaves(&m), "Holding Bare");
    assert_eq!(
        m.leaf_in(StateId::Hand),
        Some(&State::Holding { item: "key".into() })
    );
}

#[test]
fn several_fields_move_at_once_and_may_be_read_first() {
    fsm! {
        states {
            P { a: String = "a".into(), b: String = "bb".into(), states { A { c: String = "c".into() } } },
            Q { pub x: String, states { B { y: String = String::new(), z: String = String::new(), n: usize = 0 } } },
        }
        events { Go }
        transitions {
            A { b } + Go => (Q { x: move b }, B { y: move c, z: move a, n: b.len() }),
            B { n } + Go => B { y: move z, z: move y, n: *n },
        }
    }
    let mut m = Machine::new();
    m.send(Event::Go);
    m.send(Event::Go);
    assert_eq!(m.x().unwrap(), "bb");
    assert_eq!(
        m.state(),
        &State::B {
            y: "a".into(),
            z: "c".into(),
            n: 2
        }
    );
}

#[test]
fn what_is_not_moved_is_dropped_between_the_exits_and_the_entries() {
    struct Noisy(&'static str, Rc<RefCell<Trace>>);
    impl Drop for Noisy {
        fn drop(&mut self) {
            self.1.borrow_mut().log(format!("drop-{}", self.0));
        }
    }
    fsm! {
        context t: Rc<RefCell<Trace>>;
        #[fsm(skip_derive(Debug, Clone, PartialEq))]
        states {
            Idle,
            A { kept: Noisy, lost: Noisy, exit { t.borrow_mut().log("-A") } },
            B { kept: Noisy, enter { t.borrow_mut().log(format!("+B:{}", kept.0)) } },
        }
        events { Go }
        transitions {
            Idle + Go => A { kept: Noisy("kept", t.clone()), lost: Noisy("lost", t.clone()) },
            A + Go => B { move kept },
        }
    }
    let (mut m, t) = (Machine::new(), &mut Rc::default());
    m.send(Event::Go, t);
    m.send(Event::Go, t);
    drop(m);
    t.borrow_mut().expect("-A drop-lost +B:kept drop-kept");
}

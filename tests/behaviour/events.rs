//! Event patterns, and events declared elsewhere.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[derive(Clone, Debug, PartialEq)]
enum Key {
    Up,
    Letter(char),
}

#[test]
fn a_trigger_is_a_rust_pattern() {
    fsm! {
        context t: Trace;
        states { A }
        events { Key(Key), Hit(u32), Burn(u32), Move { x: i32, y: i32 }, Ping, Pong }
        transitions {
            A + Key(Key::Up) => t.log("up"),
            A + Key(Key::Letter(letter @ 'a'..='z')) => t.log(letter),
            A + Hit(0) => t.log("miss"),
            A + Hit(amount) | Burn(amount) => t.log(amount),
            A + Move { x: 0, .. } => t.log("vertical"),
            A + Move { x, y } => t.log(x * y),
            A + Ping | Pong => t.log("ball"),
            A + _ => t.log("other"),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for (event, expected) in [
        (Event::Key(Key::Up), "up"),
        (Event::Key(Key::Letter('q')), "q"),
        (Event::Key(Key::Letter('Q')), "other"),
        (Event::Hit(0), "miss"),
        (Event::Hit(3), "3"),
        (Event::Burn(0), "0"),
        (Event::Move { x: 0, y: 1 }, "vertical"),
        (Event::Move { x: 2, y: 3 }, "6"),
        (Event::Ping, "ball"),
        (Event::Pong, "ball"),
    ] {
        assert_eq!(m.send(event, t), Outcome::Stay);
        t.expect(expected);
    }
}

#[test]
fn a_bare_name_matches_any_payload() {
    fsm! {
        states { A }
        events { Tuple(u8, u8), Named { x: u8 }, Unit }
        transitions { A + Tuple | Named | Unit => A }
    }
    for event in [Event::Tuple(1, 2), Event::Named { x: 3 }, Event::Unit] {
        assert_eq!(Machine::new().send(event), Outcome::Goto(State::A));
    }
}

#[test]
fn a_payload_moves_into_the_row_that_takes_it_or_comes_back() {
    fsm! {
        states { Waiting, Named { name: String } }
        events { Name(String) }
        transitions { Waiting + Name(name) if name.len() > 2 => Named { name } }
    }
    let mut m = Machine::new();
    let short = Event::Name("Al".into());
    assert_eq!(m.send(short.clone()), Outcome::Unhandled(short));

    let sent = String::from("Alice");
    let address = sent.as_ptr();
    m.send(Event::Name(sent));
    assert!(matches!(m.state(), State::Named { name } if name.as_ptr() == address));
}

mod input {
    #[derive(Clone, Debug, PartialEq)]
    pub enum Input {
        Escape,
        Click { x: u32 },
        Text(String),
    }
}

#[test]
fn machines_can_share_an_enum_and_pass_events_on() {
    use input::Input;
    fsm! {
        machine Menu;
        states { Open, Closed }
        events input::Input;
        transitions { Open + Escape | Click => Closed }
    }
    fsm! {
        machine Game;
        context t: Trace;
        states { Playing }
        events Input;
        transitions {
            Playing + Click { x } => t.log(x),
            Playing + Text(text) => t.log(text),
        }
        on unhandled(event) { t.log(format!("{event:?}")) }
    }
    let (mut menu, mut game, t) = (Menu::new(), Game::new(), &mut Trace::default());
    let click = |x| Input::Click { x };
    for input in [Input::Text("hi".into()), click(1), click(2), Input::Escape] {
        if let Outcome::Unhandled(input) = menu.send(input) {
            game.send(input, t);
        }
    }
    t.expect("hi 2 Escape");
}

#[test]
fn events_of_a_shared_enum_can_be_raised_and_deferred() {
    use input::Input;
    fsm! {
        context t: Trace;
        states { Busy, Ready { enter { fsm.raise(Input::Click { x: 1 }); fsm.raise(Click { x: 2 }) } } }
        events Input;
        transitions {
            Busy + Text => defer,
            Busy + Escape => Ready,
            Ready + Click { x } => t.log(x),
            Ready + Text(text) => t.log(text),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Input::Text("kept".into()), t);
    m.send(Input::Escape, t);
    t.expect("1 2 kept");
}

#[test]
fn a_payload_may_mention_references_that_it_does_not_borrow() {
    fsm! {
        context total: usize;
        states { Listening }
        #[fsm(skip_derive(Debug, Clone, PartialEq))]
        events {
            Words(Vec<&'static str>, [u8; 7 & 2]),
            Measure { with: fn(&str) -> &str, then: Box<dyn for<'a> Fn(&'a str) -> usize> },
        }
        transitions {
            Listening + Words(words, pair) => *total += words.len() + pair.len(),
            Listening + Measure { with, then } => *total += then(with(" four ")),
        }
    }
    let (mut machine, mut total) = (Machine::new(), 0);
    machine.send(Event::Words(vec!["one"], [0, 0]), &mut total);
    let (with, then) = (str::trim, Box::new(str::len));
    machine.send(Event::Measure { with, then }, &mut total);
    assert_eq!(total, 7);
}

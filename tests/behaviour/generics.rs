//! Machines with type, lifetime and const parameters.

use std::collections::HashSet;

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

trait Transport {
    type Socket;
    type Error;

    fn dial(&mut self) -> Result<Self::Socket, Self::Error>;
}

/// It has none of the traits that the machine derives.
struct Fake(Option<u16>);

impl Transport for Fake {
    type Socket = u16;
    type Error = &'static str;

    fn dial(&mut self) -> Result<u16, &'static str> {
        self.0.ok_or("down")
    }
}

fsm! {
    #[fsm(serde)]
    machine Lobby<T: Transport>;
    context net: T;
    error T::Error;
    states {
        Offline,
        Handshake { socket: T::Socket, script { wait 1.0; } },
        Online { pub socket: T::Socket, regions { Chat, Game } },
        Menu,
    }
    events { Dial, Open }
    transitions {
        Offline + Dial => Handshake { socket: net.dial()? },
        Handshake done => Online { move socket },
        Online + Open => push(Menu),
    }
}

#[test]
fn a_state_keeps_a_type_of_the_parameter_and_is_cloned_and_saved() {
    let (mut lobby, net) = (Lobby::<Fake>::new(), &mut Fake(Some(80)));
    assert_eq!(lobby.send(LobbyEvent::Dial, &mut Fake(None)), Err("down"));
    lobby.send(LobbyEvent::Dial, net).unwrap();
    lobby.tick(1.0, net).unwrap();
    lobby.settle(net).unwrap();
    lobby.send(LobbyEvent::Open, net).unwrap();
    assert_eq!(lobby.socket(), Some(&80));

    let save = serde_json::to_string(&lobby).unwrap();
    assert_eq!(
        serde_json::from_str::<Lobby<Fake>>(&save).unwrap(),
        lobby.clone()
    );
}

#[test]
fn it_runs_with_fields_that_lack_the_derived_traits() {
    struct Opaque;
    impl Transport for Opaque {
        type Socket = Opaque;
        type Error = ();

        fn dial(&mut self) -> Result<Opaque, ()> {
            Ok(Opaque)
        }
    }
    let outcome = Lobby::new().send(LobbyEvent::Dial, &mut Opaque);
    assert_eq!(outcome, Ok(Outcome::Goto(LobbyStateId::Handshake)));
}

#[test]
fn each_enum_takes_only_the_parameters_that_it_uses() {
    fsm! {
        machine Reader<'a, T, const N: usize> where T: Copy + Default;
        context lines: Vec<&'a str>;
        states { Filling { cells: [T; N] = [T::default(); N], used: usize = 0 }, Full { cells: [T; N] } }
        events { Line(&'a str, T) }
        transitions {
            Filling { cells, used } + Line(text, cell) => {
                lines.push(text);
                cells[*used] = cell;
                *used += 1;
                if *used == N { Full { move cells } }
            }
        }
    }
    let (text, mut lines) = (String::from("one two"), Vec::new());
    let mut reader: Reader<'_, u8, 2> = Reader::new();
    for (word, cell) in text.split(' ').zip(1..) {
        let event: ReaderEvent<'_, u8> = ReaderEvent::Line(word, cell);
        reader.send(event, &mut lines);
    }
    let full: ReaderState<u8, 2> = ReaderState::Full { cells: [1, 2] };
    assert_eq!((reader.state(), lines), (&full, vec!["one", "two"]));
    assert_eq!(ReaderStateId::ALL.len(), 2);
}

#[test]
fn a_parameter_that_only_code_uses_costs_nothing() {
    fsm! {
        machine Counter<const STEP: u32, T: From<u32> = u64>;
        context total: Vec<T>;
        states { Off, On }
        events { Flip }
        transitions { Off + Flip => { total.push(STEP.into()); On } }
    }
    let mut total = Vec::new();
    Counter::<5>::new().send(CounterEvent::Flip, &mut total);
    assert_eq!(total, vec![5]);
    crate::sizes::assert_size::<Counter<5>>(1);
}

#[test]
fn borrowed_events_can_be_queued() {
    fsm! {
        machine Echo<'a>;
        states { Deaf, Heard { word: &'a str } }
        events { Say(&'a str), Wake }
        transitions {
            Deaf + Say => defer,
            Deaf + Wake => Heard { word: "" },
            Heard + Say(word) => Heard { word },
        }
    }
    let word = String::from("hello");
    let mut echo = Echo::new();
    echo.send(EchoEvent::Say(&word));
    echo.send(EchoEvent::Wake);
    assert_eq!(echo.state(), &EchoState::Heard { word: "hello" });
}

#[test]
fn the_machines_derives_ask_only_of_the_fields() {
    fsm! {
        #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
        #[fsm(time = u32)]
        machine Twin<T: Transport>;
        regions { Left { socket: Option<T::Socket> = None, script { for _ in 0..3 { wait 1; } } }, Right }
        transitions {}
    }
    let fresh = Twin::<Fake>::default();
    let mut ticked = [fresh; 2];
    Twin::tick_all(&mut ticked, 1);
    assert_eq!(HashSet::from([fresh, ticked[0], ticked[1]]).len(), 2);
    assert!(ticked[0].cmp(&ticked[1]).is_eq());
}

#[test]
fn a_shared_enum_may_be_generic() {
    #[derive(Debug, Clone, PartialEq)]
    enum Input<T> {
        Hit(T),
    }
    fsm! {
        machine Both<T: Clone>;
        context seen: Vec<T>;
        regions { Left, Right }
        events Input<T>;
        transitions { Left + Hit(x) => seen.push(x), Right + Hit(x) => seen.push(x) }
    }
    let mut seen = Vec::new();
    Both::new().send(Input::Hit('x'), &mut seen);
    assert_eq!(seen, ['x', 'x']);
}

#[test]
fn parameters_and_errors_go_with_every_kind_of_context() {
    trait Purse {
        fn coins(&self) -> u8;
    }
    struct Borrowed<'a>(&'a u8);
    impl Purse for Borrowed<'_> {
        fn coins(&self) -> u8 {
            *self.0
        }
    }
    macro_rules! check {
        ($($context:tt)*) => {{
            fsm! {
                #[fsm(accepts)]
                machine Shop<'a, T: ?Sized>;
                context purse: $($context)*;
                error u8;
                states { Open, Sold { pub item: &'a T, exit { Err(purse.coins())? } } }
                events { Buy(&'a T) }
                transitions { Open + Buy(item) if purse.coins() > 0 => Sold { item } }
            }
            let (mut shop, mut purse) = (Shop::<str>::new(), Borrowed(&7));
            assert_eq!(shop.accepts(ShopEvent::Buy("hat"), &purse), Ok(true));
            shop.send(ShopEvent::Buy("hat"), &mut purse).unwrap();
            assert_eq!(shop.item(), Some(&"hat"));
            assert_eq!(shop.stop(&mut purse), Err(7));
        }};
    }
    check!(Borrowed<'_>);
    check!(dyn Purse);
    check!(impl Purse);
}

//! Saves of generic machines, and of parents whose fields lack defaults.

use std::borrow::Cow;
use std::fmt::Debug;

use fsm_runtime::fsm;

use super::formats::{Format, assert_round_trips};

trait Transport {
    type Socket;
}

/// It has none of the traits, as only the fields need them.
struct Loopback;

impl Transport for Loopback {
    type Socket = u16;
}

struct Wire;

#[derive(Debug, Clone, PartialEq)]
struct Unsaved;

impl Transport for Wire {
    type Socket = Unsaved;
}

fsm! {
    #[fsm(serde, requests)]
    machine Lobby<'a, T: Transport, Message, const SEATS: usize> where Message: Debug;
    states {
        Offline,
        Online {
            socket: T::Socket,
            states { Idle, Room { name: Cow<'a, str>, free: usize = SEATS } },
        },
    }
    events { Join(T::Socket), Say(Message), Kick { who: Option<T::Socket> } }
    transitions {
        Offline + Join(socket) => (Online { socket }, Room { name: "hall".into() }),
        Room + Say(_) | Kick { .. } => defer,
    }
}

#[test]
fn a_generic_machine_is_saved_if_its_fields_can_be() {
    let mut lobby = Lobby::<Loopback, String, 4>::new();
    assert_round_trips(&lobby);
    lobby.send(LobbyEvent::Join(7));
    lobby.send(LobbyEvent::Say("hello".into()));
    lobby.send(LobbyEvent::Kick { who: Some(3) });
    assert!(lobby.is(LobbyStateId::Room));
    assert_round_trips(&lobby);
}

#[test]
fn a_generic_machine_runs_with_fields_that_cannot_be_saved() {
    let mut lobby = Lobby::<Wire, Unsaved, 4>::new();
    lobby.send(LobbyEvent::Join(Unsaved));
    assert!(lobby.is(LobbyStateId::Room));
}

#[test]
fn a_generic_field_asks_only_for_what_its_attributes_need() {
    mod as_text {
        use serde::{Deserialize, Deserializer, Serializer, de::Error};

        pub fn serialize<S: Serializer>(value: &impl ToString, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_str(&value.to_string())
        }

        pub fn deserialize<'de, T: std::str::FromStr, D: Deserializer<'de>>(
            from: D,
        ) -> Result<T, D::Error> {
            (String::deserialize(from)?.parse()).map_err(|_| Error::custom("misspelt"))
        }
    }

    fsm! {
        #[fsm(serde)]
        machine Cache<Key, Scratch>;
        states {
            Empty,
            Full {
                #[serde(with = "as_text", bound(serialize = "Key: ToString", deserialize = "Key: std::str::FromStr"))]
                key: Key,
                #[serde(skip)]
                scratch: Vec<Scratch>,
            },
        }
        events { Put(Key) }
        transitions { Empty + Put(key) => Full { key, scratch: Vec::new() } }
    }
    let mut cache = Cache::<CacheStateId, Unsaved>::new();
    cache.send(CacheEvent::Put(CacheStateId::Full));
    assert_round_trips(&cache);
}

#[test]
fn a_gained_parent_that_lacks_a_default_is_refused() {
    fsm! { #[fsm(serde, requests)] machine Flat; states { Offline, Idle } transitions {} }
    let save = Format::Json.save(&Flat::starting_in(FlatState::Idle));
    let error = Format::Json
        .load::<Lobby<Loopback, u8, 4>>(&save)
        .unwrap_err();
    assert!(
        error.contains("active: Online: missing field `socket`"),
        "{error}"
    );
}

#[test]
fn a_generic_field_may_be_skipped() {
    fsm! {
        #[fsm(serde)]
        machine Bag<T>;
        states {
            Open {
                #[serde(skip_serializing_if = "Option::is_none")]
                held: Option<T> = None,
                #[serde(skip_serializing_if = "Vec::is_empty")]
                rest: Vec<T> = Vec::new(),
            },
        }
        transitions {}
    }
    assert_round_trips(&Bag::<u8>::new());
    let (held, rest) = (Some(1), vec![2]);
    assert_round_trips(&Bag::starting_in(BagState::Open { held, rest }));
}

//! Each machine against a derived struct of the same data, in each format and wrapper.

use std::collections::BTreeMap;
use std::fmt::Debug;

use fastrand::Rng;
use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::hero::{self, Hero, HeroEvent};
use crate::machines::{self, Spot};
use crate::trace::Trace;
use crate::wrappers::{Adjacent, External, Flattened, Listed, Tagged, Untagged};
use crate::{knight, ranger};

trait Saved: Serialize + DeserializeOwned + PartialEq + Debug + Clone {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug + Clone> Saved for T {}

fn round_trip<T>(format: Format, value: &T) -> Result<(), String>
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    match format.carry::<T>(value)? {
        loaded if loaded == *value => Ok(()),
        loaded => Err(format!("saved {value:?}, but loaded {loaded:?}")),
    }
}

fn in_each_wrapper<T: Saved>(format: Format, value: &T) -> [(&'static str, Result<(), String>); 7] {
    let hero = || value.clone();
    let all = vec![hero(), hero()];
    [
        ("bare", round_trip(format, value)),
        ("listed", round_trip(format, &Listed { all, day: 3 })),
        ("external", round_trip(format, &External::Hero(hero()))),
        ("tagged", round_trip(format, &Tagged::Hero(hero()))),
        ("adjacent", round_trip(format, &Adjacent::Hero(hero()))),
        ("untagged", round_trip(format, &Untagged::Hero(hero()))),
        (
            "flattened",
            round_trip(
                format,
                &Flattened {
                    day: 3,
                    hero: hero(),
                },
            ),
        ),
    ]
}

/// Returns in how many of the formats and wrappers the control works.
#[track_caller]
fn assert_as_good_as(machine: &impl Saved, control: &impl Saved) -> usize {
    let (mut faults, mut count) = (Vec::new(), 0);
    for format in Format::ALL {
        let results = in_each_wrapper(format, machine);
        for ((wrapper, ours), (_, theirs)) in results.iter().zip(in_each_wrapper(format, control)) {
            count += usize::from(theirs.is_ok());
            if let (Err(fault), Ok(())) = (ours, theirs) {
                faults.push(format!("{format:?}, {wrapper}: {fault}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    count
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Control {
    clock: Option<f32>,
    nothing: Option<u8>,
    spots: BTreeMap<String, Spot>,
    events: Vec<HeroEvent>,
}

fn control(events: Vec<HeroEvent>) -> Control {
    Control {
        clock: Some(0.1),
        nothing: None,
        spots: [("home".to_owned(), Spot::default())].into(),
        events,
    }
}

#[test]
fn a_machine_round_trips_wherever_a_derived_struct_does() {
    let (mut chasing, t) = (Hero::new(), &mut Trace::default());
    chasing.send(HeroEvent::Spot { target: 1 }, t);
    chasing.tick(0.1, t);
    let events = vec![HeroEvent::Hit(1), HeroEvent::Say("Hold!".into())];
    for (hero, events) in [
        (Hero::new(), vec![]),
        (chasing, vec![]),
        (hero::busy(), events),
    ] {
        let count = assert_as_good_as(&hero, &control(events));
        assert!(count >= 60, "the control works in only {count} of 84");
    }
}

#[test]
fn so_does_one_with_regions_and_scripts() {
    let events = vec![HeroEvent::Close];
    assert_as_good_as(&knight::busy(), &control(events));
    assert_as_good_as(&ranger::busy(), &control(vec![HeroEvent::Hit(1)]));
}

fn assert_all_share_a_list<M: Saved + Default>(play: fn(&mut M, &mut Rng, &mut Trace)) {
    let (mut machine, mut dice, t) = (M::default(), Rng::with_seed(2), &mut Trace::default());
    let next = |_| {
        play(&mut machine, &mut dice, t);
        machine.clone()
    };
    let all = Listed {
        all: (0..200).map(next).collect(),
        day: 3,
    };
    for format in Format::ALL {
        assert_eq!(round_trip(format, &all), Ok(()), "{format:?}");
    }
}

#[test]
fn machines_in_different_states_share_a_list() {
    assert_all_share_a_list(hero::play);
    assert_all_share_a_list(knight::play);
    assert_all_share_a_list(ranger::play);
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Charge(Option<u8>);

type Notes = BTreeMap<String, u8>;

fsm! {
    #[fsm(serde, requests)]
    machine Gun;
    states {
        Armed {
            ammo: Option<u32> = Some(6),
            #[serde(skip_serializing_if = "Option::is_none")]
            spare: Option<u32> = Some(2),
            #[serde(skip_serializing_if = "Vec::is_empty")]
            mods: Vec<u8> = vec![1],
            #[serde(skip_deserializing)]
            heat: u8 = 0,
            #[serde(skip_serializing)]
            noise: u8 = 0,
            owner: Box<Option<u8>> = Box::new(Some(1)),
        },
        Charging { charge: Charge = Charge(Some(9)) },
        Stored {
            ammo: Option<u32> = Some(6),
            #[serde(skip_deserializing)]
            dust: u8 = 0,
            #[serde(flatten)]
            notes: Notes = Notes::new(),
        },
    }
    transitions {}
}

#[test]
fn fields_that_a_save_leaves_out_come_back_as_they_were() {
    let empty = GunState::Armed {
        ammo: None,
        spare: None,
        mods: vec![],
        heat: 0,
        noise: 0,
        owner: Box::new(None),
    };
    let mut gun = Gun::starting_in(empty.clone());
    gun.request(empty, 1);
    for gun in [gun, Gun::new()] {
        assert_as_good_as(&gun, &control(vec![]));
    }
}

#[test]
fn none_in_a_newtype_is_never_taken_for_a_new_field() {
    let charge = Charge(None);
    let gun = Gun::starting_in(GunState::Charging { charge });
    for format in Format::ALL {
        if let Ok(save) = format.save(&gun) {
            assert_eq!(format.load(&save).as_ref(), Ok(&gun), "{format:?}");
        }
    }
}

#[test]
fn flattened_fields_round_trip_wherever_a_derived_structs_do() {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Stored {
        ammo: Option<u32>,
        #[serde(flatten)]
        notes: Notes,
    }

    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Outer(Control, Stored);

    let notes = Notes::from([("rust".to_owned(), 3)]);
    let gun = Gun::starting_in(GunState::Stored {
        ammo: None,
        dust: 0,
        notes: notes.clone(),
    });
    let control = Listed {
        all: vec![Outer(control(vec![]), Stored { ammo: None, notes })],
        day: 0,
    };
    let count = assert_as_good_as(&gun, &control);
    assert!(count >= 35, "the control works in only {count} of 84");
    for format in [Format::Json, Format::Ron, Format::Toml, Format::Cbor] {
        assert_eq!(
            round_trip(format, &machines::walking()),
            Ok(()),
            "{format:?}"
        );
    }
}

#[test]
fn events_in_another_of_serdes_forms_are_left_to_serde() {
    fsm! {
        #[fsm(serde)]
        machine Mailbox;
        states { Shut }
        events { Ring, #[serde(untagged)] Note(u8) }
        transitions { Shut + _ => defer }
    }
    let mut mailbox = Mailbox::new();
    mailbox.send(MailboxEvent::Ring);
    mailbox.send(MailboxEvent::Note(3));
    for format in [Format::Json, Format::Cbor, Format::NamedMessagePack] {
        assert_eq!(round_trip(format, &mailbox), Ok(()), "{format:?}");
    }
}

//! A machine treats its fields' impls, and its format's errors, as a derived struct does.

use std::cell::{Cell, RefCell};
use std::io;

use fsm_runtime::fsm;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::format::Format;
use crate::hero::{self, Hero};

fn some<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

fn unwrapped<S: Serializer>(value: &Option<u8>, to: S) -> Result<S::Ok, S::Error> {
    value.unwrap().serialize(to)
}

fsm! {
    #[fsm(serde)]
    machine Form;
    states {
        Filling {
            #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "some")]
            twice: Option<Option<u8>> = Some(Some(1)),
            #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "some")]
            once: Option<u8> = Some(1),
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[serde(serialize_with = "unwrapped", deserialize_with = "some")]
            bare: Option<u8> = Some(1),
            #[serde(skip_serializing_if = "Option::is_none")]
            #[serde(serialize_with = "unwrapped", deserialize_with = "some")]
            declared: Option<u8> = Some(1),
        },
    }
    transitions {}
}

fn form(value: Option<u8>) -> Form {
    Form::starting_in(FormState::Filling {
        twice: None,
        once: None,
        bare: value,
        declared: value,
    })
}

#[test]
fn a_skipped_field_never_reaches_its_own_functions() {
    let forms = crate::wrappers::Listed {
        all: vec![form(None), form(Some(7)), form(None)],
        day: 0,
    };
    for format in Format::ALL {
        assert_eq!(format.carry(&forms).as_ref(), Ok(&forms), "{format:?}");
    }
}

#[test]
fn nor_does_one_that_version_2_skipped() {
    let save = r#"{
        "version": 2, "time": null, "started": true, "suspended": [], "history": {}, "raised": [],
        "deferred": [], "request": null, "since_left": {},
        "active": { "Filling": {
            "fields": {}, "none": ["twice", "once", "bare", "declared"], "clock": null,
            "finished": false, "fired": [], "held": [], "timers": {}, "script": null
        } }
    }"#;
    assert_eq!(Format::Json.load(save.as_bytes()), Ok(form(None)));
}

#[test]
fn a_field_is_skipped_only_if_it_would_come_back() {
    fn is_small(number: &u8) -> bool {
        *number < 3
    }

    fsm! {
        #[fsm(serde)]
        machine Purse;
        states { Open { #[serde(skip_serializing_if = "is_small")] coins: u8 = 1 } }
        transitions {}
    }
    for coins in 0..4 {
        let purse = Purse::starting_in(PurseState::Open { coins });
        let open = &serde_json::to_value(&purse).unwrap()["fsm"]["active"]["Open"];
        assert_eq!(open.get("fields").is_none(), coins == 0);
        for format in Format::ALL {
            assert_eq!(format.carry(&purse).as_ref(), Ok(&purse), "{format:?}");
        }
    }
}

thread_local! {
    /// For each time that an asset was serialised, whether that was as text.
    static ASSETS: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) };
    static NEXT_ID: Cell<u32> = const { Cell::new(0) };
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
struct Asset(u8);

impl Serialize for Asset {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ASSETS.with_borrow_mut(|assets| assets.push(to.is_human_readable()));
        to.serialize_newtype_struct("Asset", &self.0)
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

#[test]
fn saving_serialises_a_field_once_and_runs_no_default() {
    fsm! {
        #[fsm(serde)]
        machine Prop;
        states {
            Shown {
                mesh: Asset = Asset(1),
                #[serde(skip_serializing_if = "is_zero")]
                id: u32 = NEXT_ID.replace(NEXT_ID.get() + 1),
            },
        }
        transitions {}
    }

    #[derive(Serialize)]
    struct Derived {
        mesh: Asset,
    }

    for prop in [Prop::new(), Prop::new()] {
        for format in Format::ALL {
            format.save(&Derived { mesh: Asset(1) }).unwrap();
            let expected = ASSETS.take();
            assert_eq!(format.carry(&prop).as_ref(), Ok(&prop), "{format:?}");
            assert_eq!(ASSETS.take(), expected, "{format:?}");
        }
    }
    assert_eq!(NEXT_ID.get(), 2);
}

#[test]
fn a_cut_or_timed_out_read_keeps_its_kind() {
    struct TimesOut;

    impl io::Read for TimesOut {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }

    let json = serde_json::to_vec(&hero::busy()).unwrap();
    for cut in (0..json.len()).map(|length| &json[..length]) {
        assert!(serde_json::from_slice::<Hero>(cut).unwrap_err().is_eof());
        let error = serde_json::from_reader::<_, Hero>(io::Read::chain(cut, TimesOut));
        assert_eq!(
            error.unwrap_err().io_error_kind(),
            Some(io::ErrorKind::TimedOut)
        );
    }
    let postcard = Format::Postcard.save(&hero::busy()).unwrap();
    for cut in (0..postcard.len()).map(|length| &postcard[..length]) {
        let error = postcard::from_bytes::<Hero>(cut).unwrap_err();
        assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    }
}

#[test]
fn an_error_points_at_its_own_line() {
    for (format, old, new) in [
        (Format::Toml, "target = 7", "target = true"),
        (Format::Toml, "priority = -1", "priority = 9999999999"),
        (Format::Yaml, "target: 7", "target: true"),
        (Format::Json, "\"target\": 7", "\"target\": true"),
    ] {
        let save = String::from_utf8(format.save(&hero::busy()).unwrap()).unwrap();
        let line = save.lines().position(|line| line.contains(old)).unwrap() + 1;
        let error = format.load::<Hero>(save.replace(old, new).as_bytes());
        let error = error.unwrap_err();
        assert!(
            error.contains(&format!("line {line}")),
            "{format:?}, line {line}: {error}"
        );
    }
}

#[test]
fn an_error_does_not_grow_with_the_machines_around_it() {
    fsm! {
        #[fsm(serde, requests)]
        machine Doll<T>;
        states { Empty, Closed { inner: T } }
        transitions {}
    }
    fn doll<T>(inner: T) -> Doll<T> {
        Doll::starting_in(DollState::Closed { inner })
    }
    let error = |error: Result<_, String>| error.map(drop::<Doll<Doll<Doll<u8>>>>).unwrap_err();
    let nested = error(Format::Cbor.carry(&doll(doll(doll("\"")))));
    assert_eq!(Err(nested), Format::Cbor.carry::<u8>(&"\""));
}

#[test]
fn rename_all_on_a_machine_or_a_state_renames_the_fields() {
    fsm! {
        #[fsm(serde)]
        #[serde(rename_all = "camelCase")]
        machine Cased;
        states {
            Alive {
                hit_points: u8 = 1,
                #[serde(rename = "xp")]
                all_experience: u8 = 2,
                states { #[serde(rename_all = "SCREAMING-KEBAB-CASE")] Idle { idle_time: u8 = 3 } }
            },
        }
        transitions {}
    }
    let active = &serde_json::to_value(Cased::new()).unwrap()["fsm"]["active"];
    assert_eq!(
        active["Alive"]["fields"],
        serde_json::json!({ "hitPoints": 1, "xp": 2 })
    );
    assert_eq!(
        active["Idle"]["fields"],
        serde_json::json!({ "IDLE-TIME": 3 })
    );

    fsm! { #[fsm(serde)] machine Before; states { Idle { idle_time: u8 = 9 } } transitions {} }
    let idle = Cased::starting_in(CasedState::Idle { idle_time: 9 });
    for format in Format::ALL {
        assert_eq!(format.carry(&idle).as_ref(), Ok(&idle), "{format:?}");
        assert_eq!(
            format.carry(&Before::new()).as_ref(),
            Ok(&idle),
            "{format:?}"
        );
    }
}

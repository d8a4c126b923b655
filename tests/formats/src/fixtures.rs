//! Released saves, which every later release must load. Never write these files anew.

use std::fmt::Debug;

use serde::de::DeserializeOwned;

use crate::format::Format::{self, *};
use crate::wrappers::{Flattened, Tagged};
use crate::{hero, knight, machines, ranger};

fn fixture(name: &str, format: Format) -> Vec<u8> {
    let (root, extension) = (env!("CARGO_MANIFEST_DIR"), format.extension());
    let path = format!("{root}/../fixtures/{name}.{extension}");
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[track_caller]
fn assert_loads<T: DeserializeOwned + PartialEq + Debug>(name: &str, formats: &[Format], saved: T) {
    for format in formats {
        let loaded = format.load::<T>(&fixture(name, *format));
        assert_eq!(loaded.as_ref(), Ok(&saved), "{name} in {format:?}");
    }
}

#[test]
fn version_1_loads_in_every_format_that_could_write_it() {
    let formats: Vec<_> = Format::ALL
        .into_iter()
        .filter(|it| *it != Bitcode)
        .collect();
    assert_loads("hero-v1", &formats, hero::busy());
    assert_loads("lamp-v1", &[Bitcode], machines::lamp());
}

#[test]
fn version_1_loads_inside_wrappers() {
    assert_loads(
        "tagged-v1",
        &[Json, Ron, MessagePack],
        Tagged::Hero(hero::busy()),
    );
    let hero = hero::busy();
    assert_loads("flattened-v1", &[Toml, Cbor], Flattened { day: 3, hero });
}

#[test]
fn version_1_loads_fields_with_attributes() {
    assert_loads("digging-v1", &[Json, Postcard], machines::digging());
    assert_loads("walking-v1", &[Json, Cbor], machines::walking());
}

#[test]
fn version_2_loads_in_every_format() {
    assert_loads("hero-v2", &[Json, Postcard], hero::busy());
    // `tests/behaviour` checks this one against a knight that was never saved.
    let knight: knight::Knight =
        serde_json::from_str(include_str!("../../fixtures/knight-v2.json")).unwrap();
    assert_loads("knight-v2", &Format::ALL, knight);
}

#[test]
fn version_3_loads_in_every_format() {
    assert_loads("ranger-v3", &Format::ALL, ranger::busy());
    assert_loads("hero-v3", &[Json, Postcard], hero::busy());
    assert_loads("knight-v3", &[Json, Postcard], knight::busy());
}

#[test]
fn what_is_written_is_still_version_3() {
    for format in Format::ALL {
        assert_eq!(
            format.save(&ranger::busy()),
            Ok(fixture("ranger-v3", format)),
            "{format:?}"
        );
    }
}

//! A save that doesn't fit is an error that names the cause, in version 2 as in version 3.

use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::formats::Format;
use super::hero::{self, Hero};
use super::ranger::{self, Ranger};

fsm! {
    #[fsm(serde)]
    machine Plain;
    states { Idle }
    transitions {}
}

const VERSION_2: &str = include_str!("../../fixtures/hero-v2.json");

fn saved(machine: &impl serde::Serialize) -> Value {
    serde_json::to_value(machine).unwrap()
}

fn old_busy() -> Value {
    serde_json::from_str(VERSION_2).unwrap()
}

fn busy() -> [Value; 2] {
    [old_busy(), saved(&hero::busy())]
}

/// What has the key `active`.
fn body(save: &mut Value) -> &mut Value {
    match save.get("fsm") {
        Some(_) => &mut save["fsm"],
        None => save,
    }
}

fn part(save: &Value, pointer: &str) -> Value {
    body(&mut save.clone()).pointer(pointer).unwrap().clone()
}

/// The entry of a state that has nothing, in the version of this save.
fn visit(save: &Value) -> Value {
    match save.get("fsm") {
        Some(_) => json!({}),
        None => json!({ "fields": {}, "clock": 0.0, "finished": false, "fired": [], "held": [] }),
    }
}

/// The save with a value set or added at a JSON pointer into its body.
fn with(mut save: Value, pointer: &str, value: Value) -> Value {
    let (outer, key) = pointer.rsplit_once('/').unwrap();
    body(&mut save).pointer_mut(outer).unwrap()[key] = value;
    save
}

fn without(mut save: Value, pointer: &str) -> Value {
    let (outer, key) = pointer.rsplit_once('/').unwrap();
    let object = body(&mut save).pointer_mut(outer).unwrap();
    object.as_object_mut().unwrap().remove(key).unwrap();
    save
}

#[track_caller]
fn assert_error<M: DeserializeOwned>(format: Format, save: &str, cause: &str) {
    let Err(error) = format.load::<M>(save.as_bytes()) else {
        panic!("{format:?} loaded {save}");
    };
    assert!(error.contains(cause), "{format:?} said: {error}");
}

#[track_caller]
fn assert_refused_by<M: DeserializeOwned>(save: Value, cause: &str) {
    for format in [Format::Json, Format::JsonValue, Format::JsonReader] {
        assert_error::<M>(format, &save.to_string(), cause);
    }
}

#[track_caller]
fn assert_refused(save: Value, cause: &str) {
    assert_refused_by::<Hero>(save, cause);
}

#[track_caller]
fn assert_refused_with(pointer: &str, value: Value, cause: &str) {
    for save in busy() {
        assert_refused(with(save, pointer, value.clone()), cause);
    }
}

#[track_caller]
fn assert_refused_with_state(pointer: &str, cause: &str) {
    for save in busy() {
        let visit = visit(&save);
        assert_refused(with(save, pointer, visit), cause);
    }
}

/// For what a `Value` can't hold.
#[track_caller]
fn assert_edit_refused(format: Format, old: &str, new: &str, cause: &str) {
    let save = String::from_utf8(format.save(&hero::busy())).unwrap();
    assert_error::<Hero>(format, &save.replacen(old, new, 1), cause);
}

#[test]
fn a_newer_version_is_named_even_after_keys_that_it_added_or_renamed() {
    let cause = "the save has version 4, which is newer";
    assert_edit_refused(Format::Json, "\"version\":3", "\"version\":4", cause);
    let newer = json!({ "regions": [{ "version": 1 }], "version": 4 });
    assert_refused(newer, cause);
    assert_edit_refused(Format::Ron, "version:3", "regions:[(a:1)],version:4", cause);

    let mut binary = Format::Postcard.save(&hero::busy());
    binary[0] = 4;
    assert!(Format::Postcard.load::<Hero>(&binary).is_err());
}

#[test]
fn the_version_is_a_whole_number_from_1() {
    assert_refused(json!({ "version": 0 }), "there is no version 0");
    assert_refused(json!({ "version": "1" }), "expected a whole number");
    assert_refused(json!({}), "missing field `version`");
    assert_refused(json!("Idle"), "expected a saved state machine");
}

#[test]
fn a_save_has_the_keys_of_its_own_version() {
    for (new, cause) in [
        ("", "missing field `version`"),
        ("\"version\":2,", "version 2 has no `fsm`"),
        ("\"version\":3,\"started\":true,", "unknown field `started`"),
        ("\"version\":3,\"day\":1,", "unknown field `day`"),
        (
            r#""version":3,"fsm":{"active":{"Idle":{}}},"#,
            "duplicate field `fsm`",
        ),
    ] {
        assert_edit_refused(Format::Json, "\"version\":3,", new, cause);
    }
    assert_refused(
        with(old_busy(), "/version", json!(3)),
        "missing field `fsm`",
    );
}

#[test]
fn an_unknown_state_is_named_wherever_it_stands() {
    let cause = "unknown state `Swim` for `Hero`";
    assert_refused_with_state("/active/Swim", cause);
    assert_refused_with_state("/suspended/0/Swim", cause);
    assert_refused_with("/history/Combat", json!("Swim"), cause);
    assert_request_refused(json!({ "Swim": {} }), cause);
    assert_edit_refused(Format::Ron, "\"Menu\"", "\"Swim\"", cause);
}

#[track_caller]
fn assert_request_refused(states: Value, cause: &str) {
    for (save, pointer) in busy().into_iter().zip(["/request/state", "/request"]) {
        assert_refused(with(save, pointer, states.clone()), cause);
    }
}

#[test]
fn a_parent_is_no_leaf() {
    let cause = "`Melee` is a parent, not a leaf";
    for save in busy() {
        assert_refused(without(save, "/suspended/0/Strike"), cause);
    }
    assert_refused(with(old_busy(), "/history/Combat", json!("Melee")), cause);
    assert_request_refused(json!({ "Melee": {} }), cause);
}

#[test]
fn a_path_has_one_leaf_and_only_its_parents() {
    assert_refused_with("/active", json!({}), "active: a path needs a leaf");
    assert_refused_with_state("/active/Idle", "`Idle` and `Menu` can't be active together");
    assert_refused_with_state("/active/Combat", "`Menu` is not inside `Combat`");
    assert_refused(
        without(saved(&hero::busy()), "/suspended/0/Combat"),
        "the path has other states than its parents count",
    );
}

#[test]
fn history_lies_inside_its_parent() {
    for (parent, leaf) in [("Melee", "Chase"), ("Idle", "Idle")] {
        assert_refused_with(
            &format!("/history/{parent}"),
            json!(leaf),
            &format!("history: `{leaf}` is not inside `{parent}`"),
        );
    }
}

#[test]
fn a_request_has_one_leaf() {
    assert_request_refused(json!({}), "a request needs a leaf");
    assert_request_refused(
        json!({ "Chase": {}, "Idle": {} }),
        "one leaf and nothing else",
    );
}

#[test]
fn keys_are_neither_repeated_nor_unknown_nor_missing() {
    let saves = [
        VERSION_2.to_owned(),
        serde_json::to_string_pretty(&hero::busy()).unwrap(),
    ];
    for (old, new, cause) in [
        (
            "\"raised\"",
            "\"time\":\"f32\",\"raised\"",
            "duplicate field `time`",
        ),
        (
            "\"clock\"",
            "\"fields\":{},\"clock\"",
            "Menu: duplicate field `fields`",
        ),
        (
            "\"page\"",
            "\"page\":\"\",\"page\"",
            "Menu: fields: duplicate field `page`",
        ),
        (
            "\"Melee\"",
            "\"Combat\"",
            "suspended: `Combat` is named twice",
        ),
        (
            "\"history\": {",
            "\"history\":{\"Combat\":\"Strike\",",
            "history: `Combat` is named twice",
        ),
        ("\"clock\"", "\"clokc\"", "Menu: unknown field `clokc`"),
        ("\"request\"", "\"wish\"", "unknown field `wish`"),
    ] {
        for save in &saves {
            assert_error::<Hero>(Format::Json, &save.replacen(old, new, 1), cause);
        }
    }
    for key in [
        "/active",
        "/deferred/0/event",
        "/request/Fled/fields/to",
        "/suspended/0/Combat/rows/0/row",
    ] {
        let cause = format!("missing field `{}`", key.rsplit('/').next().unwrap());
        assert_refused(without(saved(&hero::busy()), key), &cause);
    }
}

#[test]
fn version_2_has_every_key_and_no_other_field() {
    for key in [
        "/suspended",
        "/since_left",
        "/active/Menu/finished",
        "/active/Menu/none",
        "/deferred/0/retry",
        "/request/state/Fled/to",
    ] {
        let cause = format!("missing field `{}`", key.rsplit('/').next().unwrap());
        assert_refused(without(old_busy(), key), &cause);
    }
    assert_refused(
        with(old_busy(), "/active/Menu/fields/mood", json!(1)),
        "Menu: fields: unknown field `mood`",
    );
}

#[test]
fn marks_are_listed_by_trigger() {
    assert_refused(
        with(old_busy(), "/active/Menu/fired", json!(["aftr 1.0"])),
        "Menu: fired: `aftr 1.0` is no `after` or `done` trigger",
    );
    assert_refused(
        with(
            saved(&hero::busy()),
            "/active/Menu/rows",
            json!([{ "row": "after 1.0" }]),
        ),
        "Menu: rows: row: `after 1.0` is no trigger with a hash",
    );
}

#[test]
fn times_are_finite_and_not_negative() {
    for (pointer, place) in [
        ("/active/Menu/clock", "active: Menu: clock"),
        ("/suspended/0/Combat/clock", "suspended: Combat: clock"),
        ("/deferred/1/age", "deferred: age"),
        ("/deferred/1/limit", "deferred: limit"),
    ] {
        let cause = format!("{place}: a time must be finite and not negative, but this is -0.5");
        for (save, time) in busy().into_iter().zip([json!(-0.5), json!("-0.5")]) {
            assert_refused(with(save, pointer, time), &cause);
        }
    }
    for time in ["NaN", "inf", "-inf"] {
        let (clock, cause) = (format!("\"clock\":\"{time}\""), format!("this is {time}"));
        assert_edit_refused(Format::Ron, "\"clock\":\"0.25\"", &clock, &cause);
    }
}

#[test]
fn queues_and_the_stack_hold_no_more_than_their_options_allow() {
    for (key, room, cause) in [
        (
            "/raised",
            3,
            "too many raised events: the machine's `queue` option makes room for 3",
        ),
        (
            "/deferred",
            3,
            "too many deferred events: the machine's `queue` option makes room for 3",
        ),
        (
            "/suspended",
            2,
            "too many suspended paths: the machine's `stack` option makes room for 2",
        ),
    ] {
        for busy in busy() {
            let filled = |count| with(busy.clone(), key, json!(vec![&part(&busy, key)[0]; count]));
            assert!(serde_json::from_value::<Hero>(filled(room)).is_ok());
            assert_refused(filled(room + 1), cause);
        }
    }
}

#[test]
fn a_machine_refuses_parts_that_it_has_no_place_for() {
    for (key, cause) in [
        (
            "/raised",
            "has raised events, but this machine has no queue",
        ),
        (
            "/deferred",
            "has deferred events, but this machine has no queue",
        ),
        (
            "/suspended",
            "has suspended paths, but this machine has no stack",
        ),
        (
            "/request",
            "has a request, but this machine lacks the `requests` option",
        ),
    ] {
        let save = with(saved(&Plain::new()), key, part(&saved(&hero::busy()), key));
        assert_refused_by::<Plain>(save, cause);
    }
}

#[test]
fn a_deferred_event_belongs_to_a_path() {
    assert_refused_with("/deferred/1/depth", json!(2), "the stack is only 1 deep");
    assert_refused_with(
        "/deferred/0/released",
        json!(true),
        "released while its path is suspended",
    );
    for save in busy() {
        let swapped = with(
            with(save, "/deferred/0/depth", json!(1)),
            "/deferred/1/depth",
            json!(0),
        );
        assert_refused(swapped, "depth 0 can't follow one of depth 1");
    }
    assert_refused_with("/deferred/0/event", json!("Sing"), "unknown variant `Sing`");
}

#[test]
fn nothing_has_happened_to_a_machine_that_has_not_started() {
    let busy = |pointer| part(&saved(&hero::busy()), pointer);
    for (pointer, value, sign) in [
        ("/suspended", busy("/suspended"), "suspended paths"),
        ("/history", busy("/history"), "history"),
        ("/raised", busy("/raised"), "raised events"),
        ("/deferred", json!([busy("/deferred/0")]), "deferred events"),
        ("/active/Idle/clock", json!("1.0"), "a clock running"),
        ("/active/Idle/finished", json!(true), "marks"),
    ] {
        let cause = format!("the save has {sign}, though it says that the machine has not started");
        assert_refused(with(saved(&Hero::new()), pointer, value), &cause);
    }
}

#[test]
fn a_misspelt_region_or_row_is_not_taken_for_one_that_is_gone() {
    for (pointer, value, cause) in [
        ("/deferred/0/region", "FEET", "region: unknown state `FEET`"),
        (
            "/suspended/0/Out/rows/0/row",
            "<b>after 0.2:07461c0</b>",
            "is no trigger with a hash",
        ),
    ] {
        assert_refused_by::<Ranger>(with(saved(&ranger::busy()), pointer, json!(value)), cause);
    }
}

#[test]
fn its_own_whole_numbers_may_have_a_point() {
    let mut save = with(
        saved(&ranger::busy()),
        "/suspended/0/Out/children",
        json!(2.0),
    );
    save["version"] = json!(3.0);
    assert_eq!(Format::Json.carry::<Ranger>(&save), ranger::busy());
}

#[test]
fn no_truncated_save_loads() {
    for format in [Format::Json, Format::Ron, Format::Postcard] {
        let save = format.save(&hero::busy());
        for length in 0..save.len() {
            assert!(
                format.load::<Hero>(&save[..length]).is_err(),
                "{format:?} at {length}"
            );
        }
    }
}

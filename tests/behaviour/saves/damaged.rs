//! A save that doesn't fit is an error that names the cause.

use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::formats::Format;
use super::hero::{self, Hero};

fsm! {
    #[fsm(serde)]
    machine Plain;
    states { Idle }
    transitions {}
}

fn saved(hero: &Hero) -> Value {
    serde_json::to_value(hero).unwrap()
}

fn visit(fields: Value) -> Value {
    json!({ "fields": fields, "clock": 0.0, "finished": false, "fired": [], "held": [] })
}

/// The save with a value set or added at a JSON pointer.
fn with(mut save: Value, pointer: &str, value: Value) -> Value {
    let (outer, key) = pointer.rsplit_once('/').unwrap();
    save.pointer_mut(outer).unwrap()[key] = value;
    save
}

fn without(mut save: Value, pointer: &str) -> Value {
    let (outer, key) = pointer.rsplit_once('/').unwrap();
    let object = save.pointer_mut(outer).unwrap().as_object_mut().unwrap();
    object.remove(key).unwrap();
    save
}

fn busy_with(pointer: &str, value: Value) -> Value {
    with(saved(&hero::busy()), pointer, value)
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

/// For what a `Value` can't hold.
#[track_caller]
fn assert_edit_refused(format: Format, old: &str, new: &str, cause: &str) {
    let save = String::from_utf8(format.save(&hero::busy())).unwrap();
    assert_error::<Hero>(format, &save.replacen(old, new, 1), cause);
}

#[test]
fn a_newer_version_is_named_even_after_keys_that_it_added_or_renamed() {
    let cause = "the save has version 3, which is newer";
    let newer = busy_with("/version", json!(3));
    assert_refused(newer.clone(), cause);
    let newer = with(
        without(newer, "/active"),
        "/regions",
        json!([{ "version": 1 }]),
    );
    assert_refused(newer, cause);
    assert_edit_refused(Format::Ron, "version:2", "regions:[(a:1)],version:3", cause);

    let mut binary = Format::Postcard.save(&hero::busy());
    binary[0] = 3;
    assert!(Format::Postcard.load::<Hero>(&binary).is_err());
}

#[test]
fn the_version_is_a_whole_number_from_1() {
    assert_refused(busy_with("/version", json!(0)), "there is no version 0");
    assert_refused(busy_with("/version", json!("1")), "version: invalid type");
    assert_refused(json!({}), "missing field `version`");
    assert_refused(json!("Idle"), "expected a saved state machine");
}

#[test]
fn an_unknown_state_is_named_wherever_it_stands() {
    let cause = "unknown state `Swim` for `Hero`";
    assert_refused(
        busy_with("/active", json!({ "Swim": visit(json!({})) })),
        cause,
    );
    assert_refused(busy_with("/suspended/0/Swim", visit(json!({}))), cause);
    assert_refused(busy_with("/history/Combat", json!("Swim")), cause);
    assert_refused(busy_with("/request/state", json!({ "Swim": {} })), cause);
    assert_edit_refused(Format::Ron, "\"Menu\"", "\"Swim\"", cause);
}

#[test]
fn a_parent_is_no_leaf() {
    let cause = "`Melee` is a parent, not a leaf";
    assert_refused(without(saved(&hero::busy()), "/suspended/0/Strike"), cause);
    assert_refused(busy_with("/history/Combat", json!("Melee")), cause);
    assert_refused(busy_with("/request/state", json!({ "Melee": {} })), cause);
}

#[test]
fn a_path_has_one_leaf_and_only_its_parents() {
    assert_refused(
        busy_with("/active", json!({})),
        "active: a path needs a leaf",
    );
    assert_refused(
        busy_with("/active/Idle", visit(json!({}))),
        "`Idle` and `Menu` can't be active together",
    );
    assert_refused(
        busy_with("/active/Combat", visit(json!({}))),
        "`Menu` is not inside `Combat`",
    );
}

#[test]
fn history_lies_inside_its_parent() {
    for (parent, leaf) in [("Melee", "Chase"), ("Idle", "Idle")] {
        assert_refused(
            busy_with(&format!("/history/{parent}"), json!(leaf)),
            &format!("history: `{leaf}` is not inside `{parent}`"),
        );
    }
}

#[test]
fn a_request_has_one_leaf() {
    assert_refused(
        busy_with("/request/state", json!({})),
        "a request needs a leaf",
    );
    assert_refused(
        busy_with("/request/state/Idle", json!({})),
        "one leaf and nothing else",
    );
}

#[test]
fn keys_are_neither_repeated_nor_unknown_nor_missing() {
    for (old, new, cause) in [
        (
            "\"raised\"",
            "\"started\":true,\"raised\"",
            "duplicate field `started`",
        ),
        (
            "\"held\"",
            "\"fired\":[],\"held\"",
            "Menu: duplicate field `fired`",
        ),
        (
            "\"Melee\"",
            "\"Combat\"",
            "suspended: `Combat` is named twice",
        ),
        (
            "\"history\":{",
            "\"history\":{\"Combat\":\"Strike\",",
            "history: `Combat` is named twice",
        ),
        ("\"clock\"", "\"clokc\"", "Menu: unknown field `clokc`"),
        ("\"request\"", "\"wish\"", "unknown field `wish`"),
        ("\"page\"", "\"leaf\"", "Menu: fields: unknown field `leaf`"),
        ("\"finished\":false,", "", "Menu: missing field `finished`"),
        ("\"to\":[-4,2]", "", "request: state: missing field `to`"),
    ] {
        assert_edit_refused(Format::Json, old, new, cause);
    }
    assert_refused(
        without(saved(&hero::busy()), "/suspended"),
        "missing field `suspended`",
    );
    for key in ["/since_left", "/active/Menu/none", "/deferred/0/retry"] {
        let cause = format!("missing field `{}`", key.rsplit('/').next().unwrap());
        assert_refused(without(saved(&hero::busy()), key), &cause);
    }
    let fresh = saved(&Hero::new());
    assert_refused(
        with(fresh, "/active/Idle/fields/mood", json!(1)),
        "unknown field `mood`",
    );
}

#[test]
fn marks_are_listed_by_trigger() {
    assert_refused(
        busy_with("/active/Menu/fired", json!(["aftr 1.0"])),
        "Menu: fired: `aftr 1.0` is no `after` or `done` trigger",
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
        assert_refused(busy_with(pointer, json!(-0.5)), &cause);
    }
    for time in ["NaN", "inf", "-inf"] {
        let (clock, cause) = (format!("clock:Some({time})"), format!("this is {time}"));
        assert_edit_refused(Format::Ron, "clock:Some(0.25)", &clock, &cause);
    }
}

#[test]
fn queues_and_the_stack_hold_no_more_than_their_options_allow() {
    let busy = saved(&hero::busy());
    for (key, room, cause) in [
        (
            "raised",
            3,
            "too many raised events: the machine's `queue` option makes room for 3",
        ),
        (
            "deferred",
            3,
            "too many deferred events: the machine's `queue` option makes room for 3",
        ),
        (
            "suspended",
            2,
            "too many suspended paths: the machine's `stack` option makes room for 2",
        ),
    ] {
        let filled = |count| busy_with(&format!("/{key}"), json!(vec![&busy[key][0]; count]));
        assert!(serde_json::from_value::<Hero>(filled(room)).is_ok());
        assert_refused(filled(room + 1), cause);
    }
}

#[test]
fn a_machine_refuses_parts_that_it_has_no_place_for() {
    let (busy, plain) = (
        saved(&hero::busy()),
        serde_json::to_value(Plain::new()).unwrap(),
    );
    for (key, cause) in [
        ("raised", "has raised events, but this machine has no queue"),
        (
            "deferred",
            "has deferred events, but this machine has no queue",
        ),
        (
            "suspended",
            "has suspended paths, but this machine has no stack",
        ),
        (
            "request",
            "has a request, but this machine lacks the `requests` option",
        ),
    ] {
        let save = with(plain.clone(), &format!("/{key}"), busy[key].clone());
        assert_refused_by::<Plain>(save, cause);
    }
}

#[test]
fn a_deferred_event_belongs_to_a_path() {
    assert_refused(
        busy_with("/deferred/1/depth", json!(2)),
        "the stack is only 1 deep",
    );
    assert_refused(
        busy_with("/deferred/0/released", json!(true)),
        "released while its path is suspended",
    );
    let swapped = with(
        busy_with("/deferred/0/depth", json!(1)),
        "/deferred/1/depth",
        json!(0),
    );
    assert_refused(swapped, "depth 0 can't follow one of depth 1");
    assert_refused(
        busy_with("/deferred/0/event", json!("Sing")),
        "unknown variant `Sing`",
    );
}

#[test]
fn nothing_has_happened_to_a_machine_that_has_not_started() {
    let busy = saved(&hero::busy());
    for (pointer, value, sign) in [
        ("/suspended", busy["suspended"].clone(), "suspended paths"),
        ("/history", busy["history"].clone(), "history"),
        ("/raised", busy["raised"].clone(), "raised events"),
        ("/deferred", json!([busy["deferred"][0]]), "deferred events"),
        ("/active/Idle/clock", json!(1.0), "a clock running"),
        ("/active/Idle/finished", json!(true), "marks"),
    ] {
        let cause = format!("the save has {sign}, though it says that the machine has not started");
        assert_refused(with(saved(&Hero::new()), pointer, value), &cause);
    }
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

//! A save finds its place in a script by label, or by the text up to there.

use fsm_runtime::fsm;
use serde_json::{Value, json, to_value};

use super::formats::Format;
use crate::trace::Trace;

/// A machine of one state, with this script.
macro_rules! scripted {
    ($name:ident, $t:ident, $($script:tt)*) => {
        fsm! {
            #[fsm(serde, time = u32)]
            machine $name;
            context $t: Trace;
            states { Act { script { $($script)* } }, Over }
            transitions { Act done => { $t.log("done"); Over } }
        }
    };
}

scripted!(Volley, t,
    wait 1;
    t.log("aim");
    for shot in 0..3 {
        'reload: wait 2;
        t.log(shot);
    }
    wait 2;
);

fn after(ticks: u32) -> Volley {
    let mut volley = Volley::new();
    for _ in 0..ticks {
        volley.tick(1, &mut Trace::default());
    }
    volley
}

/// Ticks a loaded machine, and expects this trace with a dot after each tick.
macro_rules! assert_goes_on {
    ($machine:ty, $saved:expr, $expected:literal) => {
        for format in Format::ALL {
            let (mut loaded, mut t) = (format.carry::<$machine>(&$saved), Trace::default());
            for _ in $expected.matches('.') {
                loaded.tick(1, &mut t);
                t.log(".");
            }
            t.expect($expected);
        }
    };
}

#[track_caller]
fn assert_refused<M: serde::de::DeserializeOwned>(save: impl serde::Serialize, cause: &str) {
    let error = Format::Json.load::<M>(&Format::Json.save(&save)).err();
    assert!(
        error.as_ref().is_some_and(|error| error.contains(cause)),
        "{error:?}"
    );
}

fn script(volley: &Volley) -> Value {
    to_value(volley).unwrap()["fsm"]["active"]["Act"]["script"].take()
}

#[test]
fn a_wait_is_named_by_its_label_or_else_by_its_position() {
    let places = [0, 1, 4, 8].map(|ticks| script(&after(ticks))["at"].take());
    let places = places.map(|place| Some(place.as_str()?.split_once(':')?.0.to_owned()));
    assert_eq!(
        places.each_ref().map(Option::as_deref),
        [None, Some("wait 1"), Some("'reload"), Some("wait 3")]
    );
    assert_eq!(
        script(&after(4))["counters"],
        json!([{ "value": "1", "left": 1 }])
    );
}

#[test]
fn a_script_goes_on_in_the_middle_of_a_loop() {
    assert_goes_on!(Volley, after(4), ". 1 . . 2 . . done .");
}

scripted!(Longer, t,
    wait 1;
    wait 1;
    for shot in 0..3 {
        'reload: wait 2;
        t.log(shot);
    }
    wait 1;
);

#[test]
fn a_label_is_found_though_the_script_has_gained_waits() {
    assert_goes_on!(Longer, after(4), ". 1 . . 2 . done .");
}

scripted!(Shorter, t, wait 1;);

#[test]
fn a_wait_is_refused_if_the_script_has_changed_up_to_there() {
    let cause = "Act: script: at: the save is at wait 3, but the script has changed up to there";
    assert_refused::<Longer>(after(8), cause);
    assert_refused::<Shorter>(after(8), cause);
    assert_refused::<Shorter>(
        after(4),
        "Act: script: at: the script has no wait with the label `'reload`",
    );
}

/// A `Volley` as version 2 saved it.
fn version_2(at: &str, counters: Value) -> Value {
    let script = json!({
        "at": at, "timer": 1, "length": null, "endless": false, "updated": false, "counters": counters,
    });
    let visit = json!({
        "fields": {}, "clock": 1, "finished": false, "fired": [], "held": [], "none": [],
        "timers": {}, "script": script,
    });
    json!({
        "version": 2, "time": "u32", "started": true, "active": { "Act": visit }, "suspended": [],
        "history": {}, "raised": [], "deferred": [], "request": null, "since_left": {},
    })
}

#[test]
fn version_2_finds_a_wait_by_its_label_or_else_by_its_position() {
    let first = || version_2("wait 1 of 3", json!([]));
    let labelled = || version_2("'reload", json!([{ "value": "1", "left": 1 }]));
    assert_eq!(Format::Json.carry::<Volley>(&first()), after(1));
    assert_eq!(script(&Format::Json.carry(&labelled())), script(&after(4)));
    let cause = "Act: script: at: the save is at wait 1 of 3, but the script now has";
    assert_refused::<Longer>(first(), &format!("{cause} 4"));
    assert_refused::<Shorter>(first(), &format!("{cause} 1"));
    assert_refused::<Shorter>(labelled(), "no wait with the label `'reload`");
    assert_refused::<Volley>(
        version_2("'reload", json!([])),
        "counts 0 `for` loops around the wait, but the script has 1",
    );
    for place in ["wait 0 of 3", "wait 4 of 3"] {
        let cause = format!("`{place}` is no place in a script");
        assert_refused::<Volley>(version_2(place, json!([])), &cause);
    }
}

#[test]
fn reload_as_rescues_a_script_of_version_2() {
    fsm! {
        #[fsm(serde, time = u32)]
        machine Rescued;
        states { #[fsm(reload_as = Over)] Act { script { wait 1; } }, Over }
        transitions { Act done => Over }
    }
    let rescued: Rescued = Format::Json.carry(&version_2("wait 1 of 3", json!([])));
    assert_eq!(rescued, Rescued::starting_in(RescuedState::Over));
}

#[test]
fn a_wait_may_gain_a_label() {
    scripted!(Labelled, t, 'first: wait 1; t.log("on"); wait 5; wait 5;);
    assert_goes_on!(Labelled, after(1), "on .");
}

#[test]
fn a_wait_is_refused_if_it_needs_what_the_save_lacks() {
    scripted!(Unlooped, t, 'reload: wait 2;);
    assert_refused::<Unlooped>(
        after(4),
        "the wait `'reload` is now of another kind, or in other loops",
    );
    scripted!(Computed, t, for shot in 0..3 { 'reload: wait u32::from(t.has("slow")); t.log(shot); });
    assert_refused::<Computed>(
        after(4),
        "the wait has a computed length, but the save has none",
    );
}

fsm! {
    #[fsm(serde, time = u32, requests)]
    machine Scriptless;
    states { Act, Over }
    transitions {}
}

#[test]
fn a_gained_script_begins_in_the_first_poll() {
    assert_goes_on!(Volley, Scriptless::new(), ". aim .");
}

#[test]
fn a_lost_script_is_refused_only_at_a_wait() {
    assert_eq!(
        Format::Json.carry::<Scriptless>(&after(0)),
        Scriptless::new()
    );
    assert_refused::<Scriptless>(after(1), "the script has changed up to there");
}

#[test]
fn a_damaged_script_is_refused() {
    for (key, value, cause) in [
        (
            "at",
            json!("wait 0:1"),
            "`wait 0:1` is no place in a script",
        ),
        ("at", json!("wait 2"), "`wait 2` is no place in a script"),
        ("at", json!("end"), "counts 1 `for` loops"),
        ("counters", json!([]), "counts 0 `for` loops"),
        (
            "counters",
            json!([{ "value": "one", "left": 1 }]),
            "`one` is no whole number",
        ),
        (
            "counters",
            json!([{ "value": "1", "left": -1 }]),
            "left: -1 is out of range",
        ),
        (
            "counters",
            json!([{ "value": "1", "left": u64::MAX }]),
            "is out of range",
        ),
    ] {
        let mut save = to_value(after(4)).unwrap();
        save["fsm"]["active"]["Act"]["script"][key] = value;
        assert_refused::<Volley>(save, cause);
    }
}

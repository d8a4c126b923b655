//! A save finds its place in a script by label or by position.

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
    to_value(volley).unwrap()["active"]["Act"]["script"].take()
}

#[test]
fn a_wait_is_named_by_its_label_or_else_by_its_position() {
    let places = [0, 1, 4, 8].map(|ticks| script(&after(ticks))["at"].take());
    assert_eq!(places, ["start", "wait 1 of 3", "'reload", "wait 3 of 3"]);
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

#[test]
fn a_position_is_refused_if_the_script_has_gained_or_lost_waits() {
    scripted!(Shorter, t, wait 1;);
    let cause = "Act: script: at: the save is at wait 1 of 3, but the script now has";
    assert_refused::<Longer>(after(1), &format!("{cause} 4"));
    assert_refused::<Shorter>(after(1), &format!("{cause} 1"));
    assert_refused::<Shorter>(
        after(4),
        "Act: script: at: the script has no wait with the label `'reload`",
    );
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
        "counts 1 `for` loops around the wait, but the script has 0",
    );
    scripted!(Computed, t, for _ in 0..3 { 'reload: wait u32::from(t.has("slow")); });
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
    assert_refused::<Scriptless>(after(1), "the script now has 0");
}

#[test]
fn a_damaged_script_is_refused() {
    for (key, value, cause) in [
        (
            "at",
            json!("wait 0 of 3"),
            "`wait 0 of 3` is no place in a script",
        ),
        (
            "at",
            json!("wait 4 of 3"),
            "`wait 4 of 3` is no place in a script",
        ),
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
        save["active"]["Act"]["script"][key] = value;
        assert_refused::<Volley>(save, cause);
    }
}

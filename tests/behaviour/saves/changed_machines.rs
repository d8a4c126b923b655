//! Saves made by an earlier form of a machine.

use std::time::Duration;

use fsm_runtime::fsm;

use super::formats::Format;
use crate::trace::Trace;

fsm! {
    #[fsm(serde)]
    machine Bare;
    states { Shut, Open { width: u8 = 0 } }
    events { Pull }
    transitions { Shut + Pull => Open { width: 3 } }
}

fn open() -> Bare {
    Bare::starting_in(BareState::Open { width: 3 })
}

#[test]
fn states_may_be_added_and_reordered() {
    fsm! {
        #[fsm(serde, requests)]
        machine Grown;
        states { Locked, Broken, Open { width: u8 }, Shut }
        transitions {}
    }
    for format in Format::ALL {
        assert_eq!(
            format.carry::<Grown>(&open()).state(),
            &GrownState::Open { width: 3 }
        );
        assert_eq!(
            format.carry::<Grown>(&Bare::new()).state(),
            &GrownState::Shut
        );
    }
}

#[test]
fn gained_hooks_do_not_run_and_gained_timers_start_anew() {
    fsm! {
        #[fsm(serde, time = Duration)]
        machine Grown;
        context t: Trace;
        states { Shut { enter { t.log("+Shut") } }, Open { width: u8, enter { t.log("+Open") } } }
        events { Pull }
        transitions {
            #[fsm(allow(stack_leak))]
            Open after Duration::from_secs(2) => Shut,
            Open + Pull => defer(Duration::ZERO),
            Shut + Pull => push(Open { width: 1 }),
        }
    }
    for format in Format::ALL {
        let (mut door, mut t) = (format.carry::<Grown>(&open()), Trace::default());
        door.tick(Duration::from_secs(2), &mut t);
        t.expect("");
        door.settle(&mut t);
        t.expect("+Shut");
    }
}

#[test]
fn a_new_parent_starts_from_its_defaults() {
    fsm! {
        #[fsm(serde)]
        machine Grown;
        context t: Trace;
        states {
            Shut,
            Ajar { draught: u8 = 5, exit { t.log(draught) } states { Open { width: u8 = 0 } } },
        }
        transitions { Ajar after 1.0 => Shut, Shut after 1.0 => Ajar }
    }
    for format in Format::ALL {
        let (mut door, mut t) = (format.carry::<Grown>(&open()), Trace::default());
        assert_eq!(door, Grown::starting_in(GrownState::Open { width: 3 }));
        door.tick(1.0, &mut t);
        door.settle(&mut t);
        t.expect("5");
    }
}

#[test]
fn a_gained_field_takes_its_default() {
    fsm! {
        #[fsm(serde, requests)]
        machine Grown;
        states { Shut { bolts: u8 = 2 }, Open { creak: Option<u8> = Some(9), width: u8 } }
        transitions {}
    }
    for format in Format::ALL {
        let (open, shut): (Grown, Grown) = (format.carry(&open()), format.carry(&Bare::new()));
        assert_eq!(
            open.state(),
            &GrownState::Open {
                creak: Some(9),
                width: 3
            }
        );
        assert_eq!(shut.state(), &GrownState::Shut { bolts: 2 });
    }
}

#[test]
fn a_renamed_state_loads_by_its_alias() {
    fsm! {
        #[fsm(serde, requests)]
        machine Grown;
        states { Closed, #[serde(alias = "Wide", alias = "Open")] Gaping { width: u8 } }
        transitions {}
    }
    for format in Format::ALL {
        assert_eq!(
            format.carry::<Grown>(&open()).state(),
            &GrownState::Gaping { width: 3 }
        );
    }
}

fsm! {
    #[fsm(serde)]
    machine Early;
    context t: Trace;
    states { Fight { states { Guard, Swing } }, Rest }
    events { Go }
    transitions {
        Fight after 1.0 => t.log("first"),
        Fight after 1.0 if t.has("late") => t.log("second"),
        Swing after 0.5 * 2.0 => t.log("swing"),
        _ after 1.0 => t.log("any"),
        Guard + Go => Swing,
        Swing + Go => Rest,
        Rest + Go => history(Fight),
    }
}

fsm! {
    #[fsm(serde)]
    machine Late;
    context t: Trace;
    states {
        Rest { states { Sit, Lie } },
        Alive { states { #[serde(alias = "Fight")] Battle { states { Guard, Dodge, Swing } } } },
    }
    events { Go }
    transitions {
        Alive | Dodge after 1.0 => t.log("new state"),
        _ after 0.25 => t.log("new any"),
        _ after 1.0 => t.log("any"),
        Swing after 0.5*2.0 => t.log("swing"),
        Battle after 0.75 => t.log("new row"),
        Battle after 1.0 => t.log("first"),
        Battle after 1.0 if t.has("late") => t.log("second"),
        Guard + Go => Dodge,
        Dodge + Go => Swing,
        Swing + Go => history(Rest),
        Sit + Go => Lie,
        Lie + Go => history(Battle),
    }
}

#[test]
fn marks_and_clocks_stay_with_their_states_and_rows() {
    let (mut early, mut t) = (Early::new(), Trace::default());
    early.send(EarlyEvent::Go, &mut t);
    early.tick(1.0, &mut t);
    early.settle(&mut t);
    t.expect("first swing any");
    t.set("late");
    for format in Format::ALL {
        format.carry::<Late>(&early).settle(&mut t);
        t.expect("new any new row second");
    }
}

#[test]
fn spacing_in_a_trigger_does_not_count() {
    let (mut early, mut t) = (Early::new(), Trace::default());
    early.tick(1.0, &mut t);
    early.settle(&mut t);
    t.expect("first any");
    let respaced = serde_json::to_string(&early)
        .unwrap()
        .replace("after 1.0", " after1.0 ");
    assert_eq!(Format::Json.load(respaced.as_bytes()), Ok(early));
}

#[test]
fn history_stays_with_its_parent() {
    let (mut early, t) = (Early::new(), &mut Trace::default());
    early.send(EarlyEvent::Go, t);
    early.force(EarlyState::Rest, t);
    early.force(EarlyState::Guard, t);
    for format in Format::ALL {
        let late: Late = format.carry(&early);
        let history = &serde_json::to_value(&late).unwrap()["fsm"]["history"];
        assert_eq!(history, &serde_json::json!({ "Battle": "Swing" }));
    }
}

#[test]
fn bookkeeping_that_the_machine_has_lost_is_dropped() {
    fsm! {
        #[fsm(serde, requests)]
        machine Shrunk;
        states { Fight { states { Guard, Swing } }, Rest }
        transitions {}
    }
    let (mut early, t) = (Early::new(), &mut Trace::default());
    for _ in 0..3 {
        early.send(EarlyEvent::Go, t);
    }
    early.tick(1.0, t);
    early.settle(t);
    for format in Format::ALL {
        assert_eq!(
            format.carry::<Shrunk>(&early),
            Shrunk::starting_in(ShrunkState::Swing)
        );
    }
}

#[test]
fn a_leaf_that_has_become_a_parent_is_at_its_first_child() {
    for format in Format::ALL {
        let late: Late = format.carry(&Early::starting_in(EarlyState::Rest));
        assert_eq!(late, Late::starting_in(LateState::Sit));
    }
}

#[test]
fn time_may_change_its_width_in_text_but_never_its_unit() {
    fsm! { #[fsm(serde, time = u32)] machine Frames; states { A } transitions {} }
    fsm! { #[fsm(serde, time = f32)] machine Seconds; states { A } transitions {} }
    fsm! { #[fsm(serde, time = f64)] machine Wider; states { A } transitions {} }
    let mut seconds = Seconds::new();
    seconds.tick(1.5);
    for format in Format::ALL.into_iter().filter(|it| *it != Format::Postcard) {
        assert_eq!(format.carry::<Wider>(&seconds).elapsed(), 1.5);
    }
    assert!(
        Format::Postcard
            .load::<Wider>(&Format::Postcard.save(&seconds))
            .is_err()
    );

    let error = Format::Json
        .load::<Seconds>(&Format::Json.save(&Frames::new()))
        .unwrap_err();
    assert!(
        error.contains("counts time in `u32`, but this machine in `f32`"),
        "{error}"
    );
}

fsm! {
    #[fsm(serde)]
    machine Nested;
    states { Rest, Fight { states { Guard, Combo { states { Jab, Hook } } } } }
    events { Go, Back }
    transitions {
        Rest + Go => Hook,
        Fight + Go => Rest,
        Rest + Back => deep_history(Fight),
        Guard + Back => history(Combo),
        Combo + Back => Guard,
    }
}

/// In `Rest`, with `Hook` remembered for both parents.
fn rested() -> Nested {
    let mut nested = Nested::new();
    nested.send(NestedEvent::Go);
    nested.send(NestedEvent::Go);
    nested
}

#[test]
fn history_that_is_no_longer_used_may_name_removed_states() {
    fsm! {
        #[fsm(serde, requests)]
        machine Shrunk;
        states { Rest, Fight { states { Guard } } }
        transitions {}
    }
    for format in Format::ALL {
        assert_eq!(format.carry::<Shrunk>(&rested()), Shrunk::new());
    }
}

#[test]
fn the_history_of_a_removed_parent_is_dropped() {
    fsm! {
        #[fsm(serde, requests)]
        machine Flatter;
        states { Rest, Fight { states { Guard, Jab, Hook } } }
        events { Back }
        transitions { Rest + Back => history(Fight) }
    }
    for format in Format::ALL {
        let mut flatter: Flatter = format.carry(&rested());
        flatter.send(FlatterEvent::Back);
        assert_eq!(flatter.id(), FlatterStateId::Hook);
    }
}

#[test]
fn the_history_of_a_parent_renamed_without_an_alias_is_refused() {
    fsm! {
        #[fsm(serde, requests)]
        machine Renamed;
        states { Rest, Battle { states { Guard, Combo { states { Jab, Hook } } } } }
        events { Back }
        transitions { Rest + Back => deep_history(Battle) }
    }
    let error = Format::Json.load::<Renamed>(&Format::Json.save(&rested()));
    let cause = "unknown state for `Renamed`; if it is now `Battle`";
    assert!(error.as_ref().unwrap_err().contains(cause), "{error:?}");
}

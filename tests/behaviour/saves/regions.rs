//! Saves of machines with regions, and of machines that have gained some.

use fsm_runtime::fsm;
use fsm_runtime::prelude::*;
use serde_json::{json, to_value};

use super::formats::{Format, assert_round_trips};
use crate::trace::Trace;

fn active<M: StateMachine>(machine: &M) -> String {
    let names: Vec<_> = machine.active().map(|id| id.to_string()).collect();
    names.join(" ")
}

fsm! {
    #[fsm(serde)]
    machine Walker;
    states { Alive { hp: u8 = 9, states { Stand, Run { pace: u8 = 0 } } }, Dead }
    events { Go, Die, Revive, Wait }
    transitions {
        Stand + Go => Run { pace: 3 },
        Run after 2.0 => Stand,
        Run + Wait => defer,
        Alive + Die => Dead,
        Dead + Revive => deep_history(Alive),
    }
}

fn running() -> Walker {
    let mut walker = Walker::new();
    walker.send(WalkerEvent::Go);
    walker.tick(1.5);
    walker
}

fsm! {
    #[fsm(serde)]
    machine Soldier;
    context t: Trace;
    states {
        Alive {
            hp: u8 = 9,
            regions {
                Arms {
                    ammo: u8 = 6,
                    enter { t.log("+Arms") }
                    states { Lowered { enter { t.log("+Lowered") } }, Aim }
                },
                Legs { enter { t.log("+Legs") } states { Stand, Run { pace: u8 = 0 } } },
            }
        },
        Dead,
    }
    events { Go, Die, Revive, Wait }
    transitions {
        Stand + Go => Run { pace: 3 },
        Lowered + Go => Aim,
        Run after 2.0 => Stand,
        Lowered { ammo } after 1.0 => t.log(format!("{ammo} left")),
        Run + Wait => defer,
        Legs + Wait => t.log("waited"),
        Alive + Die => Dead,
        Dead + Revive => deep_history(Alive),
    }
}

#[test]
fn a_gained_region_is_at_its_first_child_and_no_hook_runs() {
    let mut walker = running();
    walker.send(WalkerEvent::Wait);
    for format in Format::ALL {
        let (mut soldier, mut t) = (format.carry::<Soldier>(&walker), Trace::default());
        assert_eq!(active(&soldier), "Alive Arms Lowered Legs Run");
        assert_eq!(
            soldier.leaf_in(SoldierStateId::Legs),
            Some(&SoldierState::Run { pace: 3 })
        );
        soldier.tick(0.5, &mut t);
        t.expect("");
        soldier.tick(0.5, &mut t);
        t.expect("waited");
        soldier.settle(&mut t);
        t.expect("6 left");
    }
}

#[test]
fn history_from_before_a_region_restores_it_at_its_first_child() {
    let mut walker = running();
    walker.send(WalkerEvent::Die);
    for format in Format::ALL {
        let mut soldier: Soldier = format.carry(&walker);
        soldier.send(SoldierEvent::Revive, &mut Trace::default());
        assert_eq!(active(&soldier), "Alive Arms Lowered Legs Run");
    }
}

#[test]
fn the_top_level_and_a_leaf_may_gain_regions() {
    fsm! {
        #[fsm(serde, requests)]
        machine Grown;
        regions {
            Body { states { Alive { states { Stand, Run } }, Dead { regions { Rot, Haunt } } } },
            Weather { states { Dry, Wet } },
        }
        transitions {}
    }
    for format in Format::ALL {
        let grown: Grown = format.carry(&Walker::starting_in(WalkerState::Dead));
        assert_eq!(active(&grown), "Body Dead Rot Haunt Weather Dry");
        assert_eq!(grown, Grown::starting_in(GrownState::Rot));
    }
}

#[test]
fn history_and_deferred_events_name_their_regions() {
    let (mut soldier, t) = (Soldier::new(), &mut Trace::default());
    soldier.send(SoldierEvent::Go, t);
    soldier.send(SoldierEvent::Wait, t);
    assert_eq!(
        to_value(&soldier).unwrap()["fsm"]["deferred"][0]["region"],
        "Legs"
    );
    assert_round_trips(&soldier);
    soldier.send(SoldierEvent::Die, t);
    assert_eq!(
        to_value(&soldier).unwrap()["fsm"]["history"],
        json!({ "Alive": "Aim, Run" })
    );
    assert_round_trips(&soldier);
}

#[test]
fn each_region_has_one_leaf() {
    let save = serde_json::to_string(&Soldier::new()).unwrap();
    let error = |save: String| Format::Json.load::<Soldier>(save.as_bytes()).unwrap_err();
    for (old, new, cause) in [
        (
            "\"Stand\"",
            "\"Aim\"",
            "`Lowered` and `Aim` can't be active together",
        ),
        ("\"Stand\"", "\"Dead\"", "`Dead` is not inside `Alive`"),
        (
            "\"active\"",
            r#""history":{"Alive":"Run, Stand"},"active""#,
            "`Run` and `Stand` can't be",
        ),
    ] {
        let error = error(save.replace(old, new));
        assert!(error.contains(cause), "{error}");
    }
    let mut childless = to_value(Soldier::new()).unwrap();
    childless["fsm"]["active"]
        .as_object_mut()
        .unwrap()
        .remove("Stand");
    assert!(error(childless.to_string()).contains("`Legs` is a parent, not a leaf"));
}

#[test]
fn a_save_with_a_region_that_has_gone_is_refused() {
    let error = Format::Json.load::<Walker>(&Format::Json.save(&Soldier::new()));
    assert!(error.unwrap_err().contains("unknown state `Arms`"));
}

#[test]
fn history_restores_a_leaf_beside_which_there_was_no_region() {
    fsm! {
        #[fsm(serde, requests)]
        machine Radio;
        states { Off, On { states { Playing { regions { Sound, Light } }, Standby } } }
        events { Power }
        transitions { Off + Power => deep_history(On), On + Power => Off }
    }
    let mut radio = Radio::starting_in(RadioState::Standby);
    radio.send(RadioEvent::Power);
    assert_round_trips(&radio);
    let mut loaded: Radio = Format::Json.carry(&radio);
    loaded.send(RadioEvent::Power);
    assert_eq!(active(&loaded), "On Standby");
}

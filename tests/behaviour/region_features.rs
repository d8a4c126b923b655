//! Regions with history, the stack, deferral, interrupts and requests.

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves};

fsm! {
    machine Stereo;
    context t: Trace;
    states {
        Off,
        On {
            enter { t.log("+On") } pause { t.log("pause-On") } resume { t.log("resume-On") }
            regions {
                Source {
                    pause { t.log("pause-Source") } resume { t.log("resume-Source") }
                    states { Radio, Disc }
                },
                Volume {
                    pause { t.log("pause-Volume") } resume { t.log("resume-Volume") }
                    states { Quiet, Loud }
                },
            }
        },
    }
    events { Deep, Shallow, Power, Change, Call, Alarm, HangUp, Party }
    transitions {
        Off + Deep => deep_history(On),
        Off + Shallow => history(On),
        Off + Party => (history(Source), Quiet),
        On + Power => Off,
        Radio + Change => Disc,
        Quiet + Change => Loud,
        On + Call => push(Off),
        On + Alarm => push((Radio, Loud)),
        _ + HangUp => pop,
        On + Party => reset((Disc, Loud)),
    }
}

fn stereo_after(events: &[StereoEvent]) -> (Stereo, Trace) {
    let (mut m, mut t) = (Stereo::new(), Trace::default());
    for &event in events {
        t.take();
        m.send(event, &mut t);
    }
    (m, t)
}

#[test]
fn deep_history_restores_every_region() {
    use StereoEvent::*;
    assert_eq!(leaves(&stereo_after(&[Deep]).0), "Radio Quiet");
    let (m, mut t) = stereo_after(&[Deep, Change, Power, Deep]);
    t.expect("+On");
    assert_eq!(leaves(&m), "Disc Loud");
}

#[test]
fn shallow_history_enters_regions_plainly_but_a_region_has_its_own() {
    use StereoEvent::*;
    assert_eq!(
        leaves(&stereo_after(&[Deep, Change, Power, Shallow]).0),
        "Radio Quiet"
    );
    assert_eq!(
        leaves(&stereo_after(&[Deep, Change, Power, Party]).0),
        "Disc Quiet"
    );
}

#[test]
fn a_save_keeps_the_history_of_a_parent_that_was_left_outside_its_regions() {
    fsm! {
        #[fsm(serde)]
        machine Console;
        states { On { states { Playing { regions { Picture, Sound } }, Paused } }, Off }
        events { Next }
        transitions { Playing + Next => Paused, Paused + Next => Off, Off + Next => deep_history(On) }
    }
    let mut m = Console::starting_in(ConsoleState::Paused);
    m.send(ConsoleEvent::Next);
    let mut loaded: Console = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
    assert_eq!(loaded, m);
    loaded.send(ConsoleEvent::Next);
    assert_eq!(leaves(&loaded), "Paused");
}

#[test]
fn push_suspends_all_the_regions() {
    use StereoEvent::*;
    let (mut m, mut t) = stereo_after(&[Deep, Change, Call]);
    t.expect("pause-Volume pause-Source pause-On");
    assert!(m.suspended().eq([&StereoState::Disc]));
    assert_eq!(m.send(HangUp, &mut t), Outcome::Goto(StereoStateId::Disc));
    t.expect("resume-On resume-Source resume-Volume");
    assert_eq!(leaves(&m), "Disc Loud");
}

#[test]
fn a_tuple_may_stand_in_push_and_reset() {
    use StereoEvent::*;
    let (mut m, mut t) = stereo_after(&[Deep, Alarm]);
    assert_eq!(
        (leaves(&m), m.suspended().count()),
        ("Radio Loud".into(), 1)
    );
    m.send(Party, &mut t);
    assert_eq!((leaves(&m), m.suspended().count()), ("Disc Loud".into(), 0));
}

fsm! {
    machine Kitchen;
    context t: Trace;
    regions {
        Cook { states { Busy, Free } },
        Waiter { states { Listening, Away } },
    }
    events { Order(u8), Bell, Done, Wander }
    transitions {
        Busy + Order => defer,
        Free + Order(dish) => t.log(format!("cook-{dish}")),
        Listening + Order(dish) => t.log(format!("note-{dish}")),
        Away + Order => defer,
        Busy + Bell => defer,
        Free + Bell => t.log("bell"),
        Listening + Bell => Away,
        Busy + Done => Free,
        Listening + Wander => Away,
        Away + Wander => Listening,
    }
}

#[test]
fn a_deferred_event_comes_back_only_to_the_region_that_deferred_it() {
    let (mut m, t) = (Kitchen::new(), &mut Trace::default());
    assert_eq!(m.send(KitchenEvent::Order(1), t), Outcome::Deferred);
    t.expect("note-1");
    m.send(KitchenEvent::Done, t);
    t.expect("cook-1");
}

#[test]
fn each_region_that_defers_keeps_a_copy() {
    let (mut m, t) = (
        Kitchen::starting_in(KitchenState::Away),
        &mut Trace::default(),
    );
    m.send(KitchenEvent::Order(1), t);
    m.send(KitchenEvent::Wander, t);
    t.expect("note-1");
    m.send(KitchenEvent::Done, t);
    t.expect("cook-1");
}

#[test]
fn an_event_may_be_deferred_in_one_region_and_move_another() {
    let (mut m, t) = (Kitchen::new(), &mut Trace::default());
    assert_eq!(
        m.send(KitchenEvent::Bell, t),
        Outcome::Goto(KitchenStateId::Away)
    );
    m.send(KitchenEvent::Wander, t);
    m.send(KitchenEvent::Done, t);
    t.expect("bell");
    assert_eq!(leaves(&m), "Free Listening");
}

fsm! {
    #[fsm(requests, allow(holds_back))]
    machine Diver;
    context t: Trace;
    regions {
        Legs { states { Swimming, Walking } },
        Arms { states { Aiming, Lowered, Waving } },
        Lungs { states { Breathing, Holding } },
    }
    transitions {
        Swimming if t.ask("deep") => Lowered,
        Swimming if t.ask("seen") => Waving,
        Swimming if t.ask("under") => Holding,
    }
}

#[test]
fn a_row_into_another_region_is_an_interrupt_that_holds_back_only_that_region() {
    let (mut m, t) = (Diver::new(), &mut Trace::default());
    ["deep", "seen", "under"]
        .into_iter()
        .for_each(|flag| t.set(flag));
    assert_eq!(m.settle(t).transitions(), 2);
    t.expect("deep? deep? under? deep? under?");
    assert_eq!(leaves(&m), "Swimming Lowered Holding");
}

#[test]
fn a_row_whose_condition_names_its_target_is_no_interrupt() {
    fsm! {
        context restarts: u32;
        regions { Legs, Arms { states { Waving, Lowered } } }
        transitions { Legs & Waving if *restarts > 0 => { *restarts -= 1; Waving }, Waving after 1.0 => Lowered }
    }
    assert_eq!(Machine::new().settle(&mut 2).transitions(), 2);
}

#[test]
fn an_interrupt_drops_only_the_requests_for_its_region() {
    let (mut m, t) = (
        Diver::starting_in(DiverState::Lowered),
        &mut Trace::default(),
    );
    t.set("deep");
    m.request(DiverState::Aiming, -1);
    assert_eq!(m.settle(t).transitions(), 0);
    m.request(DiverState::Walking, -1);
    assert_eq!(m.settle(t).transitions(), 1);
    assert_eq!(leaves(&m), "Walking Lowered Breathing");
}

//! Attributes and derives.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use fsm_runtime::{Outcome, fsm};

fn assert_plain_enum<T: Debug + Copy + Eq + Hash>(first: T, second: T) {
    assert_eq!(HashSet::from([first, second, first]).len(), 2);
}

fn assert_data<T: Debug + Clone + PartialEq>(value: &T) {
    assert_eq!(&value.clone(), value);
}

#[test]
fn enums_without_data_are_copy_eq_and_hash() {
    fsm! {
        states { Off, On }
        events { Flip, Kick }
        transitions { Off + Flip | Kick => On }
    }
    assert_plain_enum(State::Off, State::On);
    assert_plain_enum(Event::Flip, Event::Kick);
    assert_data(&Machine::new());
}

#[test]
fn types_with_data_are_debug_clone_and_partial_eq() {
    fsm! {
        states { Quiet, Saying { text: String, volume: f32 = 0.5 } }
        events { Say(String) }
        transitions { Quiet + Say(text) => Saying { text } }
    }
    let event = Event::Say("hello".into());
    assert_data(&event);
    let mut machine = Machine::new();
    machine.send(event);
    assert_data(machine.state());
    assert_data(&machine);
    assert!(format!("{machine:?}").contains(r#"Saying { text: "hello", volume: 0.5 }"#));
    assert_plain_enum(StateId::Quiet, StateId::Saying);
}

#[test]
fn derives_are_added_and_repeats_are_harmless() {
    fsm! {
        #[derive(Debug, Clone, Default)]
        machine Gear;
        #[derive(Clone, Copy, PartialOrd, Ord, std::fmt::Debug)]
        states { Low, High }
        #[derive(PartialEq, PartialOrd)]
        #[derive(core::hash::Hash)]
        events { Up, Down }
        transitions {
            Low + Up => High,
            High + Down => Low,
        }
    }
    assert!(GearState::Low < GearState::High);
    assert!(GearEvent::Up < GearEvent::Down);
    assert_eq!(Gear::default(), Gear::new());
}

#[test]
fn derives_on_the_machine_reach_everything_that_it_stores() {
    fsm! {
        #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
        #[fsm(time = u32, requests)]
        machine Fighter;
        states {
            Ground { combo: u8 = 0, states { Stand, Punch { power: u8 = 1 } } },
            Stunned,
        }
        events { Press(u8), Hit }
        transitions {
            Stand + Press(power) => Punch { power },
            Punch + Press => defer(3),
            Punch after 4 => fsm.raise(Hit),
            Ground + Hit => push(Stunned),
            #[fsm(allow(stack_leak))]
            Stunned + Hit => history(Ground),
            Stunned after 2 => pop,
        }
    }
    let before = Fighter::new();
    let mut after = before;
    after.send(FighterEvent::Press(2));
    assert_plain_enum(before, after);
    assert_plain_enum(*before.state(), *after.state());
    assert_plain_enum(FighterEvent::Press(1), FighterEvent::Press(2));
    assert_eq!(before.cmp(&after), after.cmp(&before).reverse());
    assert!(before.cmp(&after).is_ne());
}

#[test]
fn derives_on_the_machine_leave_events_alone_if_none_is_queued() {
    fsm! {
        #[derive(Copy, Eq, Hash)]
        machine Ear;
        states { Waiting, Heard }
        events { Word(String, f32) }
        transitions { Waiting + Word => Heard }
    }
    let before = Ear::new();
    let mut after = before;
    after.send(EarEvent::Word("hello".into(), 0.5));
    assert_plain_enum(before, after);
}

#[test]
fn skip_derive_admits_data_that_lacks_the_traits() {
    struct Handle(u32);
    fsm! {
        #[fsm(skip_derive(Debug, Clone, PartialEq))]
        states { Empty, Holding { handle: Handle } }
        #[fsm(skip_derive(Debug, Clone, PartialEq))]
        events { Give(Handle) }
        transitions {
            Empty + Give(handle) => Holding { handle },
            Holding + Give => defer,
        }
    }
    let mut machine = Machine::new();
    machine.send(Event::Give(Handle(7)));
    assert!(matches!(
        machine.send(Event::Give(Handle(8))),
        Outcome::Deferred
    ));
    assert!(matches!(
        machine.state(),
        State::Holding { handle: Handle(7) }
    ));
    assert_plain_enum(StateId::Empty, machine.id());
}

#[test]
fn skip_derive_leaves_room_for_a_written_impl() {
    fsm! {
        #[fsm(skip_derive(Debug))]
        states { Secret { code: u32 = 1234 } }
        transitions {}
    }
    impl Debug for Machine {
        fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(formatter, "{} (hidden)", self.id())
        }
    }
    assert_eq!(format!("{:?}", Machine::new().clone()), "Secret (hidden)");
}

#[test]
fn other_attributes_reach_the_type_variant_or_field() {
    fsm! {
        /// A machine with a comment.
        #[repr(align(16))]
        machine Radio;
        #[derive(serde::Serialize)]
        #[serde(tag = "state")]
        states {
            /// A state with a comment.
            #[serde(rename = "tuned")]
            Tuned {
                /// A field with a comment.
                #[serde(rename = "kHz")]
                frequency: u32 = 198,
            },
        }
        #[derive(serde::Serialize)]
        #[serde(tag = "event")]
        events {
            #[serde(rename = "tune")]
            Tune { #[serde(rename = "kHz")] frequency: u32 },
        }
        transitions { Tuned + Tune { frequency } => Tuned { frequency } }
    }
    assert_eq!(align_of::<Radio>(), 16);
    let state = serde_json::to_string(Radio::new().state()).unwrap();
    assert_eq!(state, r#"{"state":"tuned","kHz":198}"#);
    let event = serde_json::to_string(&RadioEvent::Tune { frequency: 909 }).unwrap();
    assert_eq!(event, r#"{"event":"tune","kHz":909}"#);
}

/// An expectation that isn't met is a lint too, so this builds only if each finds its `unused`.
#[test]
#[deny(unused_variables, unfulfilled_lint_expectations)]
fn expect_on_a_state_reaches_its_hooks_and_its_script() {
    fsm! {
        context count: u32;
        states {
            #[expect(unused_variables)]
            A { n: u8 = 0, enter { let unused = 0; } exit { *count += 1 } },
            #[expect(unused_variables, reason = "it is in the script")]
            final B { update { *count += 10 } script { wait; let unused = 0; } },
        }
        transitions { A => B }
    }
    let mut count = 0;
    Machine::new().tick(1.0, &mut count);
    assert_eq!(count, 11);
}

#[test]
fn the_id_enum_takes_attributes_of_its_own() {
    fsm! {
        #[fsm(id(derive(PartialOrd, Ord), repr(u16)))]
        states { Low { level: f32 = 0.0 }, High }
        transitions { Low after 1.0 => High }
    }
    assert_eq!(size_of::<StateId>(), 2);
    assert_eq!(StateId::Low.max(StateId::High), StateId::High);
}

#[test]
fn cfg_leaves_out_a_state_or_an_event() {
    fsm! {
        states {
            #[cfg(any())]
            Splash { logo: NoSuchType },
            Play,
            #[cfg(any())]
            Editor { states { Painting } },
            #[cfg(test)]
            Console,
        }
        events { #[cfg(any())] Edit(NoSuchType), #[cfg(test)] Tilde }
        transitions {
            #[cfg(any())]
            Play + Edit => Painting,
            #[cfg(test)]
            Play + Tilde => Console,
        }
    }
    assert_eq!(StateId::ALL, [StateId::Play, StateId::Console]);
    assert_eq!(
        Machine::new().send(Event::Tilde),
        Outcome::Goto(StateId::Console)
    );
}

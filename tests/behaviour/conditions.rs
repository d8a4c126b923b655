//! `#[cfg]` and `#[cfg_attr]`. In these tests `test` holds and `not(test)` doesn't.

use fsm_runtime::{Outcome, fsm};
use serde_json::{json, to_value};

#[test]
fn cfg_keeps_or_removes_any_kind_of_row() {
    fsm! {
        states { Start, Middle, End, Wrong }
        events { Go }
        transitions {
            #[cfg(not(test))]
            Start + Go => no_such_function(),
            #[cfg(test)]
            Start + Go => Middle,
            #[cfg(not(test))]
            _ if no_such_function() => Wrong,
            #[cfg(not(test))]
            Middle after NO_SUCH_CONSTANT => Wrong,
            #[cfg(test)]
            Middle after 1.0 => End,
        }
    }
    let mut machine = Machine::new();
    assert_eq!(machine.send(Event::Go), Outcome::Goto(State::Middle));
    machine.tick(1.0);
    machine.settle();
    assert_eq!(machine.id(), State::End);
}

#[test]
fn options_apply_only_where_their_condition_holds() {
    fsm! {
        #[cfg_attr(test, fsm(time = u32), fsm(requests))]
        #[cfg_attr(not(test), fsm(time = f64))]
        #[fsm(allow(never_due))]
        machine Fuse;
        states { Lit, Dud, Bang }
        transitions {
            #[cfg_attr(not(test), fsm(priority = 2))]
            Lit after 3 => Dud,
            #[cfg_attr(test, cfg_attr(test, fsm(priority = 1)))]
            Lit after 3 => Bang,
        }
    }
    let mut fuse = Fuse::new();
    fuse.tick(3_u32);
    fuse.settle();
    assert_eq!(fuse.id(), FuseState::Bang);
    fuse.request(FuseState::Lit, 0);
    fuse.settle();
    assert_eq!(fuse.id(), FuseState::Lit);
}

#[test]
fn a_conditional_derive_reaches_what_the_machine_stores() {
    #[derive(Debug, Clone, PartialEq)]
    struct NotCopy;

    fsm! {
        #[cfg_attr(test, derive(Copy, Clone))]
        machine Counter;
        states { Counting { count: u8 = 0 } }
        #[cfg_attr(not(test), derive(Copy))]
        events { Add(NotCopy) }
        transitions { Counting { count } + Add(NotCopy) => *count += 1 }
    }
    let before = Counter::new();
    let mut after = before;
    after.send(CounterEvent::Add(NotCopy));
    assert_eq!(*before.state(), CounterState::Counting { count: 0 });
    assert_eq!(*after.state(), CounterState::Counting { count: 1 });
}

#[test]
fn saves_can_be_conditional() {
    #[derive(Debug, Clone, PartialEq)]
    struct Unsavable;

    fsm! {
        #[cfg_attr(test, fsm(serde))]
        machine Saved;
        states {
            Held {
                #[cfg_attr(test, serde(skip))]
                grip: Unsavable = Unsavable,
                #[cfg_attr(not(test), serde(skip))]
                weight: u8 = 7,
            },
        }
        transitions {}
    }
    fsm! {
        #[cfg_attr(not(test), fsm(serde))]
        machine Unsaved;
        states { Held { grip: Unsavable = Unsavable } }
        transitions {}
    }
    let save = to_value(Saved::new()).unwrap();
    assert_eq!(
        save["fsm"]["active"]["Held"]["fields"],
        json!({ "weight": 7 })
    );
    assert_eq!(serde_json::from_value::<Saved>(save).unwrap(), Saved::new());
    assert_eq!(Unsaved::new().id(), UnsavedStateId::Held);
}

#[test]
fn a_conditional_machine_hides_its_locals_too() {
    const fn state() -> u32 {
        5
    }
    fsm! {
        #[cfg_attr(all(test, any(not(target_os = "none"), unix,)), fsm(limit = 4))]
        machine Meter;
        context total: u32;
        states { Running }
        events { Add(u32) }
        transitions { Running + Add(event) => *total += event + state() }
    }
    let mut total = 0;
    Meter::new().send(MeterEvent::Add(2), &mut total);
    assert_eq!(total, 7);
}

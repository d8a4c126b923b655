//! The types that a declaration makes, and where it may stand.

use fsm_runtime::{Outcome, fsm};

mod named {
    fsm_runtime::fsm! {
        pub machine Door;
        states { Shut { locked: bool = true }, Frame { states { Ajar, Wide } } }
        events { Open, Swing }
        transitions {
            Shut + Open => Frame,
            Ajar + Swing => Wide,
        }
    }

    fsm_runtime::fsm! {
        pub(super) machine Lamp;
        states { Shut, Lit }
        events { Open }
        transitions { Shut + Open => Lit }
    }
}

use named::{Door, DoorEvent, DoorState, DoorStateId, Lamp, LampEvent, LampState, LampStateId};

#[test]
fn without_a_name_the_types_have_plain_ones() {
    fsm! {
        states { Resting, Rolling }
        events { Push, Stop }
        transitions {
            Resting + Push => Rolling,
            Rolling + Stop => Resting,
        }
    }
    let mut ball = Machine::new();
    assert_eq!(ball.send(Event::Push), Outcome::Goto(State::Rolling));
    assert_eq!(ball.send(Event::Stop), Outcome::Goto(StateId::Resting));
}

#[test]
fn named_machines_are_visible_as_declared_and_can_share_a_module() {
    let mut door = Door::new();
    assert_eq!(door.state(), &DoorState::Shut { locked: true });
    assert_eq!(door.send(DoorEvent::Open), Outcome::Goto(DoorStateId::Ajar));
    assert_eq!(
        door.send(DoorEvent::Swing),
        Outcome::Goto(DoorStateId::Wide)
    );
    assert_eq!(
        Lamp::new().send(LampEvent::Open),
        Outcome::Goto(LampState::Lit)
    );
}

#[test]
fn ids_list_every_state_in_declaration_order() {
    use DoorStateId::*;
    assert_eq!(DoorStateId::ALL, [Shut, Frame, Ajar, Wide]);
    assert_eq!(
        DoorStateId::ALL.map(|id| id.name()),
        ["Shut", "Frame", "Ajar", "Wide"]
    );
    assert_eq!(
        DoorStateId::ALL.map(|id| id.parent()),
        [None, None, Some(Frame), Some(Frame)]
    );
}

#[test]
fn ids_print_and_parse_by_name() {
    for id in DoorStateId::ALL {
        assert_eq!(id.to_string(), id.name());
        assert_eq!(id.name().parse::<DoorStateId>().ok(), Some(id));
    }
    for wrong in ["", "shut", "Shut ", "Open"] {
        assert!(wrong.parse::<DoorStateId>().is_err(), "{wrong:?}");
    }
}

#[test]
fn the_id_is_the_state_itself_where_they_would_be_the_same() {
    let id: LampStateId = LampState::Lit;
    assert_eq!((id.name(), id.parent()), ("Lit", None));
}

#[test]
fn only_states_and_transitions_are_required() {
    fsm! {
        states { First, Second }
        transitions { First => Second }
    }
    let mut machine = Machine::default();
    assert_eq!(machine.id(), State::First);
    machine.tick(0.1);
    assert_eq!(machine.id(), State::Second);
}

#[test]
fn one_state_and_no_rows_make_a_machine() {
    fsm! {
        states { Only { frames: u32 = 0, update { *frames += 1 } } }
        transitions {}
    }
    let mut machine = Machine::new();
    machine.tick(0.1);
    machine.tick(0.1);
    assert_eq!(machine.state(), &State::Only { frames: 2 });
}

#[test]
fn an_event_may_share_a_name_with_a_state() {
    fsm! {
        states { Stand, Jump }
        events { Jump, Stand }
        transitions {
            Stand + Jump => Jump,
            Jump + Stand => Stand,
        }
    }
    let mut machine = Machine::new();
    assert_eq!(machine.send(Event::Jump), Outcome::Goto(State::Jump));
    assert_eq!(machine.send(Event::Jump), Outcome::Unhandled(Event::Jump));
    assert_eq!(machine.send(Event::Stand), Outcome::Goto(State::Stand));
}

#[test]
fn a_default_is_evaluated_on_each_entry_that_needs_it() {
    use std::sync::atomic::{AtomicU32, Ordering};
    static TICKETS: AtomicU32 = AtomicU32::new(0);
    fsm! {
        states { Queueing { ticket: u32 = TICKETS.fetch_add(1, Ordering::Relaxed) } }
        events { Rejoin, Jump }
        transitions {
            Queueing + Rejoin => Queueing,
            Queueing + Jump => Queueing { ticket: 99 },
        }
    }
    let mut machine = Machine::new();
    machine.send(Event::Jump);
    assert_eq!(machine.state(), &State::Queueing { ticket: 99 });
    machine.send(Event::Rejoin);
    assert_eq!(machine.state(), &State::Queueing { ticket: 1 });
}

#[test]
fn a_field_is_dropped_when_its_state_is_left() {
    use std::rc::Rc;
    fsm! {
        context shared: Rc<()>;
        states {
            Idle,
            Outer { held: Option<Rc<()>> = None, states { Inner, Holding { held_too: Rc<()> } } },
        }
        events { Next }
        transitions {
            Idle + Next => Outer { held: Some(Rc::clone(shared)) },
            Inner + Next => Holding { held_too: Rc::clone(shared) },
            Holding + Next => Idle,
        }
    }
    let (mut machine, mut shared) = (Machine::new(), Rc::new(()));
    let owners = [(); 3].map(|()| {
        machine.send(Event::Next, &mut shared);
        Rc::strong_count(&shared)
    });
    assert_eq!(owners, [2, 3, 1]);
}

#[test]
fn types_may_be_pieced_together_by_a_macro() {
    macro_rules! holder {
        ($visibility:vis, $life:lifetime, $item:ty, $list:ident, $bound:path, $length:expr, #[$attr:meta]) => {
            fsm! {
                #[$attr]
                $visibility machine Holder;
                context sink: dyn $bound + Send;
                states { Holding { items: &$life [$item; $length * 2] = &[Some(7); 4] } }
                events { Show($list<$item>) }
                transitions { Holding { items } + Show(more) => write!(sink, "{}", items.len() + more.len()).unwrap() }
            }
        };
    }
    holder!(pub(crate), 'static, Option<u8>, Vec, std::fmt::Write, 1 + 1, #[doc = concat!("A", " holder.")]);
    let mut text = String::new();
    Holder::new().send(HolderEvent::Show(vec![None]), &mut text);
    assert_eq!(text, "5");
}

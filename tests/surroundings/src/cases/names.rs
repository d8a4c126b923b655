//! States, events, fields and contexts with awkward names, and two machines in a module.

use machines::fsm;

fsm! {
    machine Odd;
    context state: u32;
    states {
        None,
        Some { event: u8 = 1, next: u8 = 2, update(dt) { *event += *next; *state += u32::from(dt > 0.0) } },
        Default { states { Error, Err, Ok } },
        r#type { r#in: u8 = 0, enter { *r#in += 1 } },
        待機 { enter { *state += 10 } },
        Погоня { enter { *state += 100 } },
        AB { enter {} },
        Ab { enter {} },
        #[allow(non_camel_case_types)]
        A_B { enter {} },
    }
    events { None, r#match, 攻撃(u8), Id }
    transitions {
        None + None => Some,
        Some { event } + None if *event > 1 => Default,
        Error + None => Err,
        Err + None => Ok,
        Default + r#match => r#type,
        r#type { r#in } + 攻撃(n) if n == *r#in => 待機,
        待機 + None => Погоня,
        Погоня + Id => AB,
        AB + Id => Ab,
        Ab + Id => A_B,
    }
}

fsm! {
    states { Error, Time, Next, Id }
    events { Go }
    transitions { Error + Go => Time, Time + Go => Next, Next + Go => Id }
}

// Parameters, fields and counters with the names that generated code might pick.
fsm! {
    #[fsm(serde, accepts)]
    machine Clash<'de, C, E, M, S, D, const N: usize>;
    context context: (C, &'de E);
    error D;
    regions {
        Regions { pub r#type: Option<M> = None, pub frame: Option<S> = None },
        Script {
            at: usize = 0,
            timer: usize = 0,
            script { for counter in 0..N { for r#in in 0..counter { wait; *at += r#in; *timer += counter; } } }
        },
        State { states { Next { error: u8 = 0 }, Time { result: u8 } } },
    }
    events { Event(u8) }
    transitions {
        Next + Event(next) if next > 0 => Time { result: move error },
        Script { at } + Event(taken) => *at += usize::from(taken),
    }
}

#[test]
fn parameters_may_have_any_name() {
    let mut clash = Clash::<'_, (), (), (), (), (), 3>::new();
    assert!(clash.tick(1.0, &mut ((), &())).is_ok());
    assert!(clash.send(ClashEvent::Event(1), &mut ((), &())).is_ok());
    assert!(clash.is(ClashStateId::Time));
    assert_eq!(clash.r#type(), Some(&None));
    assert_eq!(clash.type_mut(), Some(&mut None));
}

/// A method of the user's own never meets one of the generated private ones.
#[allow(dead_code, clippy::unused_self)]
impl Odd {
    fn enter(&self) {}
    fn update(&self) {}
    fn transition(&self) {}
    fn poll(&self) {}
}

#[test]
fn awkward_names_work() {
    let (mut odd, mut count) = (Odd::new(), 0);
    odd.send(OddEvent::None, &mut count);
    odd.tick(0.5, &mut count);
    for event in [
        OddEvent::None,
        OddEvent::r#match,
        OddEvent::攻撃(1),
        OddEvent::None,
    ] {
        odd.send(event, &mut count);
    }
    assert_eq!((odd.id().name(), count), ("Погоня", 111));
    assert_eq!("type".parse(), Ok(OddStateId::r#type));
}

#[test]
fn a_machine_in_a_function_hides_the_one_in_the_module() {
    const STEP: u32 = 2;
    fsm! {
        context count: u32;
        states { Only }
        events { Go }
        transitions { Only + Go => *count += STEP }
    }
    let mut count = 0;
    Machine::new().send(Event::Go, &mut count);
    assert_eq!(count, 2);
    assert_eq!(self::Machine::new().id(), self::State::Error);
}

#[test]
fn a_shared_enum_may_have_the_name_of_the_event_type() {
    #[derive(Debug, PartialEq)]
    enum DoorEvent {
        Open,
    }
    fsm! {
        machine Door;
        states { Shut, Ajar }
        events DoorEvent;
        transitions { Shut + Open => Ajar }
    }
    assert_eq!(
        Door::new().send(DoorEvent::Open).next(),
        Some(DoorState::Ajar)
    );
}

//! The calls that the prelude gives every machine.

use fsm_runtime::prelude::*;
use fsm_runtime::{Next, Outcome};

use crate::trace::Trace;

fsm! {
    #[fsm(requests)]
    machine Guard;
    context t: Trace;
    states {
        Patrol { enter { t.log("+Patrol") } exit(to) { t.log(format!("-Patrol>{to}")) } },
        #[fsm(clock)]
        Fight {
            exit(to) { t.log(format!("-Fight>{to}")) }
            states { Chase { steps: u8 = 3 }, Swing { exit { t.log("-Swing"); fsm.raise(See) } } }
        },
        Menu { exit { t.log("-Menu") } },
    }
    events { See, Open, Close }
    transitions {
        Patrol + See => history(Fight),
        Chase after 1.0 => Swing,
        Fight + Open => push(Menu),
        Menu + Close => pop,
        Menu + See => defer,
    }
    on transition(from, to) { t.moved(from, to) }
}

fsm! {
    machine Lamp;
    states { Off, On }
    events { Flip }
    transitions { Off + Flip => On }
}

#[test]
fn the_queries_work_without_regions() {
    use GuardStateId::*;
    let (mut m, t) = (Guard::new(), &mut Trace::default());
    m.send(GuardEvent::See, t);
    m.tick(0.75, t);
    assert!(m.active().eq([Fight, Chase]));
    assert_eq!(m.leaf_in(Fight), Some(&GuardState::Chase { steps: 3 }));
    assert_eq!(m.leaf_in(Swing), None);
    m.tick(0.5, t);
    m.settle(t);
    assert_eq!(
        [Fight, Chase, Swing].map(|id| m.elapsed_in(id)),
        [Some(1.25), None, Some(0.25)]
    );
    assert_eq!(Lamp::new().elapsed_in(LampStateId::Off), None);
}

#[test]
fn the_queries_work_with_regions() {
    fsm! {
        states {
            Alive { regions { #[fsm(clock)] Legs { states { Standing } }, Arms { states { Aiming { at: u8 = 7 } } } } },
        }
        transitions {}
    }
    use StateId::*;
    let mut m = Machine::new();
    m.tick(0.5);
    assert!(m.active().eq([Alive, Legs, Standing, Arms, Aiming]));
    assert_eq!(m.leaf_in(Alive), Some(&State::Standing));
    assert_eq!(m.leaf_in(Arms), Some(&State::Aiming { at: 7 }));
    assert_eq!(
        [Legs, Standing].map(|id| m.elapsed_in(id)),
        [Some(0.5), None]
    );
}

#[test]
fn code_can_be_generic_over_machines() {
    fn run<M: Drive<C, E, Time = f32>, C, E>(mut m: M, event: E, context: &mut C) -> String {
        assert!(m.send(event, context).next().is_some());
        m.tick(1.0, context);
        m.settle(context);
        let names: Vec<_> = m.active().map(|id| id.to_string()).collect();
        assert!(
            names
                .iter()
                .all(|name| name.parse().is_ok_and(|id| m.is(id)))
        );
        format!("{} of {}", names.join(" "), M::GRAPH.states().len())
    }
    assert_eq!(
        run(Guard::new(), GuardEvent::See, &mut Trace::default()),
        "Fight Swing of 5"
    );
    assert_eq!(run(Lamp::new(), LampEvent::Flip, &mut ()), "On of 2");
}

#[test]
fn code_can_be_generic_over_machines_that_fail() {
    fn settle<M: TryDrive<(), E, X>, E, X>(m: &mut M) -> Option<X> {
        m.settle(&mut ()).err()
    }
    fsm! {
        error u8;
        states { A, B }
        transitions { A if Err::<bool, u8>(7)? => B }
    }
    assert_eq!(settle(&mut Machine::new()), Some(7));
}

#[test]
fn what_handle_event_returns_has_a_name_and_names_its_states() {
    fn named(outcome: Outcome<Next<Guard>, GuardEvent>) -> Vec<GuardStateId> {
        outcome.next().unwrap().states().collect()
    }
    let t = &mut Trace::default();
    let handle = |state, event, t: &mut _| Guard::starting_in(state).handle_event(event, t);
    assert_eq!(
        named(handle(GuardState::Patrol, GuardEvent::See, t)),
        [GuardStateId::Fight]
    );
    assert_eq!(
        named(handle(GuardState::Swing, GuardEvent::Open, t)),
        [GuardStateId::Menu]
    );

    let next: Next<Lamp> = Lamp::new().handle_event(LampEvent::Flip).next().unwrap();
    assert!(next.states().eq([LampStateId::On]));
}

#[test]
fn stop_exits_the_active_and_then_the_suspended_states_and_forgets_everything() {
    let (mut m, t) = (Guard::starting_in(GuardState::Swing), &mut Trace::default());
    m.tick(0.5, t);
    m.send(GuardEvent::Open, t);
    m.send(GuardEvent::See, t);
    m.request(GuardState::Swing, 1);
    t.take();
    m.stop(t);
    t.expect("-Menu -Swing -Fight>Patrol");
    assert_eq!(m, Guard::new());
}

#[test]
fn stop_runs_no_hook_before_the_start() {
    let (mut m, t) = (Guard::new(), &mut Trace::default());
    m.stop(t);
    m.start(t);
    m.stop(t);
    m.stop(t);
    t.expect("+Patrol -Patrol>Patrol");

    let mut lamp = Lamp::starting_in(LampState::On);
    lamp.stop();
    assert_eq!(lamp, Lamp::new());
}

#[test]
fn a_machine_in_a_field_is_shut_down_with_its_state() {
    fsm! {
        machine Swing;
        context hitbox: bool;
        states { Windup, Strike { enter { *hitbox = true } exit { *hitbox = false } } }
        transitions { Windup after 0.25 => Strike }
    }
    fsm! {
        machine Knight;
        context hitbox: bool;
        states {
            Attack { swing: Swing = Swing::new(), update(dt) { swing.tick(dt, hitbox); } exit { swing.stop(hitbox) } },
            Stunned,
        }
        events { Hit }
        transitions { Attack + Hit => Stunned }
    }
    let (mut knight, mut hitbox) = (Knight::new(), false);
    knight.tick(0.25, &mut hitbox);
    knight.tick(0.25, &mut hitbox);
    assert!(hitbox);
    knight.send(KnightEvent::Hit, &mut hitbox);
    assert!(!hitbox);
}

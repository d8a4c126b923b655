//! Which states a row applies to.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn each_form_of_source_stands_for_its_leaves() {
    fsm! {
        #[fsm(allow(unreachable_state))]
        machine Probe;
        states { A, P { states { B, C, Q { states { D, E } } } }, F }
        events { One, Either, Any, But, ButParent, ButEither, Parent, Within, WithinEither }
        transitions {
            A + One => {}
            A | Q | F + Either => {}
            _ + Any => {}
            !B + But => {}
            !P + ButParent => {}
            !(A | Q) + ButEither => {}
            P + Parent => {}
            P & !C + Within => {}
            P & !(B | Q) + WithinEither => {}
        }
    }
    use {ProbeEvent as Event, ProbeState as State};
    let takers = |event| {
        let leaves = [State::A, State::B, State::C, State::D, State::E, State::F];
        let machines = leaves.into_iter().map(Probe::starting_in);
        let names =
            machines.filter_map(|mut m| (m.send(event) == Outcome::Stay).then(|| m.id().name()));
        names.collect::<String>()
    };
    assert_eq!(takers(Event::One), "A");
    assert_eq!(takers(Event::Either), "ADEF");
    assert_eq!(takers(Event::Any), "ABCDEF");
    assert_eq!(takers(Event::But), "ACDEF");
    assert_eq!(takers(Event::ButParent), "AF");
    assert_eq!(takers(Event::ButEither), "BCF");
    assert_eq!(takers(Event::Parent), "BCDE");
    assert_eq!(takers(Event::Within), "BDE");
    assert_eq!(takers(Event::WithinEither), "C");
}

#[test]
fn a_source_matches_and_binds_some_of_its_fields() {
    fsm! {
        context t: Trace;
        states { Gun { ammo: u8 = 2, heat: u8 = 0, name: &'static str = "gun" } }
        events { Fire }
        transitions {
            Gun { ammo: 0, name } + Fire => t.log(format!("empty-{name}")),
            Gun { ammo: left, heat, .. } + Fire => { *left -= 1; *heat += 5; t.log(left) }
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..3 {
        m.send(Event::Fire, t);
    }
    t.expect("1 0 empty-gun");
    assert_eq!(
        m.state(),
        &State::Gun {
            ammo: 0,
            heat: 10,
            name: "gun"
        }
    );
}

#[test]
fn alternatives_may_bind_the_same_name() {
    fsm! {
        states { Walk { speed: u8 = 1 }, Run { pace: u8 }, Stopped { last: u8 } }
        events { Hurry, Stop }
        transitions {
            Walk + Hurry => Run { pace: 5 },
            Walk { speed } | Run { pace: speed } + Stop => Stopped { last: *speed },
        }
    }
    let (mut walker, mut runner) = (Machine::new(), Machine::new());
    runner.send(Event::Hurry);
    walker.send(Event::Stop);
    runner.send(Event::Stop);
    assert_eq!(walker.state(), &State::Stopped { last: 1 });
    assert_eq!(runner.state(), &State::Stopped { last: 5 });
}

#[test]
fn a_source_sees_the_fields_of_its_parents() {
    fsm! {
        context t: Trace;
        states { P { total: u8 = 0, states { A { step: u8 = 2 }, B } } }
        events { Add }
        transitions {
            A { total: 4 } + Add => B,
            A { total, step } + Add => { *total += *step; t.log(total) }
            P { total } + Add => t.log(format!("final-{total}")),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..4 {
        m.send(Event::Add, t);
    }
    t.expect("2 4 final-4");
}

#[test]
fn a_polled_row_may_match_a_nested_pattern() {
    fsm! {
        context seen: Option<u32>;
        states { Looking { found: Option<u32> = None, update { *found = *seen } }, Chasing { id: u32 } }
        transitions { Looking { found: Some(id) } => Chasing { id: *id } }
    }
    let mut m = Machine::new();
    m.tick(0.5, &mut None);
    m.tick(0.5, &mut Some(4));
    assert_eq!(m.id(), StateId::Looking);
    m.tick(0.5, &mut None);
    assert_eq!(m.state(), &State::Chasing { id: 4 });
}

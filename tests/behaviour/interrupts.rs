//! Rows without a trigger whose source includes their target.

use fsm_runtime::fsm;

use crate::trace::Trace;

mod flat {
    use super::*;

    fsm! {
        context t: Trace;
        states { Idle, Dead, Flee }
        transitions {
            _ if t.ask("dead") => Dead,
            _ if t.ask("scared") => Flee,
            Dead if t.ask("revive") => { t.unset("dead"); Idle }
        }
        on transition(from, to) { t.moved(from, to) }
    }

    #[test]
    fn an_interrupt_does_not_fire_in_its_target_but_its_guard_runs() {
        let (mut m, t) = (Machine::new(), &mut Trace::default());
        t.set("scared");
        m.settle(t);
        t.expect("dead? scared? Idle>Flee dead? scared?");
    }

    #[test]
    fn an_earlier_interrupt_overrides_a_later_one_and_then_holds_it_back() {
        let (mut m, t) = (Machine::starting_in(State::Flee), &mut Trace::default());
        t.set("scared");
        t.set("dead");
        m.settle(t);
        t.expect("dead? Flee>Dead dead? revive?");
        t.unset("dead");
        m.settle(t);
        t.expect("dead? scared? Dead>Flee dead? scared?");
    }

    #[test]
    fn an_interrupt_holds_back_no_ordinary_row() {
        let (mut m, t) = (Machine::starting_in(State::Dead), &mut Trace::default());
        t.set("dead");
        t.set("revive");
        m.settle(t);
        t.expect("dead? revive? Dead>Idle dead? scared?");
    }
}

#[test]
fn a_row_that_excludes_its_target_holds_nothing_back() {
    fsm! {
        #[fsm(limit = 3)]
        machine Ghost;
        context t: Trace;
        states { Idle, Dead, Flee }
        transitions {
            !Dead if t.has("dead") => Dead,
            _ if t.has("scared") => Flee,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let t = &mut Trace::default();
    t.set("dead");
    t.set("scared");
    Ghost::new().settle(t);
    t.expect("Idle>Dead Dead>Flee Flee>Dead");
}

#[test]
fn a_row_that_names_its_target_or_has_a_trigger_is_no_interrupt() {
    fsm! {
        #[fsm(limit = 2)]
        machine Spinner;
        context t: Trace;
        states { P { states { A, B } } }
        events { Go }
        transitions {
            A | B if t.has("leaves") => B,
            P if t.has("parent") => P,
            _ after 0.0 if t.has("timer") => A,
            _ + Go => A,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    for (flag, expected) in [
        ("leaves", "A>B B>B"),
        ("parent", "A>A A>A"),
        ("timer", "A>A A>A"),
    ] {
        let t = &mut Trace::default();
        t.set(flag);
        Spinner::new().settle(t);
        t.expect(expected);
    }
    let t = &mut Trace::default();
    Spinner::new().send(SpinnerEvent::Go, t);
    t.expect("A>A");
}

#[test]
fn a_parent_or_a_negated_source_makes_an_interrupt() {
    fsm! {
        #[fsm(allow(unreachable_state, holds_back))]
        machine Guard;
        context t: Trace;
        states { P { states { A, B, C } }, Q { states { D, E } } }
        transitions {
            P if t.has("parent") => B,
            P & !C if t.has("within") => B,
            !C if t.has("but") => Q,
            _ if t.has("history") => history(Q),
            _ if t.has("reset") => reset(B),
            _ if t.ask("later") => C,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    for (flag, expected) in [
        ("parent", "A>B"),
        ("within", "A>B"),
        ("but", "A>D"),
        ("history", "A>D"),
        ("reset", "A>B"),
    ] {
        let t = &mut Trace::default();
        t.set(flag);
        Guard::new().settle(t);
        assert_eq!(t.take(), expected, "{flag}");
    }

    let t = &mut Trace::default();
    t.set("but");
    Guard::starting_in(GuardState::E).settle(t);
    t.expect("");
}

#[test]
fn an_interrupt_with_several_targets_rests_in_any_of_them() {
    fsm! {
        context t: Trace;
        states { Idle, Left, Right }
        transitions { _ if t.has("dodge") => if t.ask("left") { Left } else { Right } }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("dodge");
    m.settle(t);
    t.set("left");
    m.settle(t);
    t.expect("left?");
    assert_eq!(m.id(), State::Right);
}

#[test]
fn priority_decides_which_interrupt_is_the_earlier() {
    fsm! {
        context t: Trace;
        states { Idle, Flee, Dead }
        transitions {
            _ if t.has("scared") => Flee,
            #[fsm(priority = 1)]
            _ if t.has("dead") => Dead,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let t = &mut Trace::default();
    t.set("scared");
    t.set("dead");
    Machine::new().settle(t);
    t.expect("Idle>Dead");
}

#[test]
fn an_unguarded_interrupt_is_a_fallback() {
    fsm! {
        context t: Trace;
        states { Idle, Walk }
        transitions {
            _ if t.has("moving") => Walk,
            _ => Idle,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.settle(t);
    t.set("moving");
    m.settle(t);
    t.unset("moving");
    m.settle(t);
    t.expect("Idle>Walk Walk>Idle");
}

#[test]
fn a_pushing_interrupt_rests_while_its_target_is_suspended() {
    fsm! {
        context t: Trace;
        states { Play, Paused, Options, Alarm }
        events { Open }
        transitions {
            _ if t.has("pause") => push(Paused),
            #[fsm(allow(stack_leak))]
            _ if t.ask("alarm") => Alarm,
            Paused + Open => push(Options),
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("pause");
    m.settle(t);
    m.send(Event::Open, t);
    m.settle(t);
    t.expect("Play>Paused Paused>Options");
}

mod inside_a_parent {
    use super::*;

    fsm! {
        #[fsm(requests)]
        machine Soldier;
        context t: Trace;
        states { Aiming { states { Firing, Steady } }, Dead }
        transitions {
            Aiming if t.has("empty") => Steady,
            _ if t.has("dead") => Dead,
            _ if t.has("angry") => Firing,
        }
    }

    fn with_an_empty_gun() -> (Soldier, Trace) {
        let (mut m, mut t) = (Soldier::new(), Trace::default());
        t.set("empty");
        m.settle(&mut t);
        assert_eq!(m.id(), SoldierStateId::Steady);
        (m, t)
    }

    #[test]
    fn it_holds_back_only_the_interrupts_that_stay_inside() {
        let (mut m, mut t) = with_an_empty_gun();
        t.set("angry");
        assert_eq!(m.settle(&mut t).transitions(), 0);
        t.set("dead");
        assert_eq!(m.settle(&mut t).transitions(), 1);
        assert_eq!(m.id(), SoldierStateId::Dead);
    }

    #[test]
    fn it_drops_only_the_requests_that_stay_inside() {
        let (mut m, mut t) = with_an_empty_gun();
        m.request(SoldierState::Firing, -1);
        assert_eq!(m.settle(&mut t).transitions(), 0);
        m.request(SoldierState::Dead, -1);
        m.settle(&mut t);
        assert_eq!(m.id(), SoldierStateId::Dead);
    }
}

#[test]
fn an_interrupt_of_several_states_holds_back_what_leads_to_any_of_them() {
    fsm! {
        states { Air, Ground { states { Walking, Stunned } } }
        transitions {
            Air | Ground if true => Stunned,
            _ if true => Air,
            Air after 1.0 => Walking,
        }
    }
    assert_eq!(Machine::new().settle().transitions(), 1);
}

#[test]
fn an_interrupt_into_another_region_lets_by_one_that_leaves_both() {
    fsm! {
        context hp: u32;
        states {
            Alive { regions { Swimming, Arms { states { Aiming, Lowered } } } },
            Dead,
        }
        transitions { Swimming => Lowered, _ if *hp == 0 => Dead }
    }
    let mut m = Machine::new();
    m.settle(&mut 1);
    assert!(m.is(StateId::Lowered));
    m.settle(&mut 0);
    assert!(m.is(StateId::Dead));
}

#[test]
fn a_row_from_a_parent_to_one_around_it_fires_unless_it_would_enter_that_parent_again() {
    fsm! {
        #[fsm(allow(never_fires))]
        machine Fencer;
        context t: Trace;
        states {
            Combat {
                enter { t.log("+Combat") }
                states { Circling { states { Left } }, Combo { states { Swing } } }
            },
        }
        transitions {
            Combo if t.has("recall") => history(Combat),
            Combo if t.has("parried") => Combat,
            Circling if t.has("parried") => Combat,
            Left after 1.0 => Combo,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (
        Fencer::starting_in(FencerState::Swing),
        &mut Trace::default(),
    );
    t.set("recall");
    m.settle(t);
    t.expect("+Combat");
    t.set("parried");
    m.settle(t);
    t.expect("+Combat Swing>Left");
}

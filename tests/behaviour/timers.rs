//! `after` rows and clocks.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn after_three_frames_means_exactly_three_updates() {
    fsm! {
        #[fsm(time = u32)]
        machine Frames;
        context t: Trace;
        states { A { update { t.log(fsm.elapsed()) } }, B { update { t.log("~B") } } }
        transitions { A after 3 => B }
    }
    let (mut m, t) = (Frames::new(), &mut Trace::default());
    for _ in 0..4 {
        m.tick(1, t);
    }
    t.expect("1 2 3 ~B");
}

#[test]
fn a_state_whose_time_is_just_up_gets_no_input() {
    fsm! {
        states { Parry, Open, Riposte }
        events { Hit }
        transitions {
            Parry + Hit => Riposte,
            Parry after 1.0 => Open,
        }
    }
    let mut late = Machine::new();
    late.tick(1.0);
    let mut settled = late.clone();
    settled.settle();
    assert_eq!(late.send(Event::Hit), Outcome::Unhandled(Event::Hit));
    assert_eq!(settled.send(Event::Hit), Outcome::Unhandled(Event::Hit));
}

#[test]
fn staying_keeps_the_clock_and_entering_again_restarts_it() {
    fsm! {
        context t: Trace;
        states { A { exit { t.log(fsm.elapsed()) } enter { t.log(fsm.elapsed()) } } }
        events { Stay, Again }
        transitions {
            A + Stay => t.log(fsm.elapsed()),
            A + Again if fsm.elapsed() >= 1.0 => A,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..2 {
        m.tick(0.5, t);
        m.send(Event::Stay, t);
        m.send(Event::Again, t);
    }
    t.expect("0 0.5 1 1 0");
    assert_eq!(m.elapsed(), 0.0);
}

#[test]
fn the_delay_sees_the_context_and_the_bindings_anew_in_each_poll() {
    fsm! {
        context factor: f32;
        states { Wait { base: f32 = 2.0 }, Over }
        transitions { Wait { base } after *base * *factor => Over }
    }
    let mut m = Machine::new();
    m.tick(3.0, &mut 2.0);
    m.settle(&mut 2.0);
    assert_eq!(m.id(), StateId::Wait);
    m.settle(&mut 1.5);
    assert_eq!(m.id(), StateId::Over);
}

#[test]
fn timers_that_run_out_in_one_frame_go_in_order_of_time() {
    fsm! {
        context t: Trace;
        states { A, Long, Short }
        transitions {
            A after 3.0 => t.log("three"),
            A after 0.5 => t.log("half"),
            A after 2.0 => Long,
            A after 1.0 => Short,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(5.0, t);
    m.settle(t);
    t.expect("half A>Short");
}

#[test]
fn a_timer_without_a_target_fires_once_per_visit() {
    fsm! {
        context t: Trace;
        states { Windup }
        events { Again }
        transitions {
            Windup after 1.0 if t.ask("ready") => t.log("hitbox"),
            Windup + Again => Windup,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(1.0, t);
    m.tick(1.0, t);
    t.expect("ready?");
    t.set("ready");
    for _ in 0..2 {
        for _ in 0..4 {
            m.tick(1.0, t);
        }
        t.expect("ready? hitbox");
        m.send(Event::Again, t);
    }
}

#[test]
fn a_timer_on_several_states_fires_once_in_each() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Next }
        transitions {
            _ after 1.0 => t.log("any"),
            A | B after 1.0 => t.log("either"),
            !A after 1.0 => t.log("not-A"),
            A + Next => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(1.0, t);
    m.tick(1.0, t);
    m.send(Event::Next, t);
    m.tick(1.0, t);
    t.expect("any either");
    m.tick(1.0, t);
    m.tick(1.0, t);
    t.expect("any either not-A");
}

#[test]
fn a_state_may_have_more_one_shot_timers_than_a_word_has_bits() {
    macro_rules! machine_with_timers {
        ($($tens:literal)*) => { machine_with_timers!(@ $($tens 0 $tens 1 $tens 2 $tens 3 $tens 4 $tens 5 $tens 6 $tens 7 $tens 8 $tens 9)*); };
        (@ $($tens:literal $ones:literal)*) => {
            fsm! {
                #[fsm(time = u32)]
                machine Script;
                context fired: Vec<u32>;
                states { Playing }
                transitions { $(Playing after $tens + $ones => fired.push($tens + $ones),)* }
            }
        };
    }
    machine_with_timers!(10 20 30 40 50 60 70);
    let (mut script, mut fired) = (Script::new(), Vec::new());
    for _visit in 0..2 {
        for _ in 0..30 {
            script.tick(3, &mut fired);
        }
        assert_eq!(std::mem::take(&mut fired), Vec::from_iter(10..80));
        script.force(ScriptState::Playing, &mut fired);
    }
}

#[test]
fn a_timer_that_names_a_target_but_stays_runs_again() {
    fsm! {
        context t: Trace;
        states { A, B }
        transitions { A after 1.0 => if t.ask("go") { B } }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..3 {
        m.tick(1.0, t);
    }
    t.expect("go? go?");
}

#[test]
fn a_repeating_timer_catches_up_after_a_long_frame() {
    fsm! {
        context t: Trace;
        states { Firing { enter { t.log(fsm.elapsed()) } } }
        transitions { Firing after 0.25 => Firing }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.875, t);
    assert_eq!(m.settle(t).transitions(), 3);
    t.expect("0 0 0 0");
    assert_eq!(m.elapsed(), 0.125);
}

#[test]
fn a_repeating_timer_keeps_its_rate_at_any_frame_rate() {
    fsm! {
        context shots: u32;
        states { Firing }
        transitions { Firing after 0.07 => { *shots += 1; Firing } }
    }
    for rate in [7_u16, 30, 60, 144] {
        let (mut m, mut shots) = (Machine::new(), 0);
        for _ in 0..10 * rate {
            m.tick(1.0 / f32::from(rate), &mut shots);
        }
        m.settle(&mut shots);
        assert_eq!(shots, 142, "at {rate} Hz");
    }
}

#[test]
fn a_row_without_a_guard_hands_time_on() {
    fsm! {
        states { A, B, C }
        transitions {
            A after 1.0 => B,
            B => C,
        }
    }
    let mut m = Machine::new();
    m.tick(1.5);
    m.settle();
    assert_eq!((m.id(), m.elapsed()), (State::C, 0.5));
}

mod held_back {
    use super::*;

    fsm! {
        context t: Trace;
        states { P { states { A, Busy } }, B }
        events { Toggle, Back }
        transitions {
            P & !Busy after 1.0 if !t.has("guard fails") => if !t.has("body stays") { B },
            A + Toggle => Busy,
            Busy + Toggle => A,
            B + Back => P,
        }
    }

    /// The time that `B` starts with, when `hinder` and `free` surround a poll after `first_dt`.
    fn handed_on(
        m: &mut Machine,
        first_dt: f32,
        hinder: impl Fn(&mut Machine, &mut Trace),
        free: impl Fn(&mut Machine, &mut Trace),
    ) -> f32 {
        let t = &mut Trace::default();
        m.tick(first_dt, t);
        hinder(m, t);
        m.tick(1.5 - first_dt, t);
        free(m, t);
        m.settle(t);
        assert_eq!(m.id(), StateId::B);
        let elapsed = m.elapsed();
        m.send(Event::Back, t);
        elapsed
    }

    #[test]
    fn by_its_guard_or_body_a_timer_hands_on_nothing_in_that_visit() {
        for flag in ["guard fails", "body stays"] {
            let m = &mut Machine::new();
            let mut run = |dt| handed_on(m, dt, |_, t| t.set(flag), |_, t| t.unset(flag));
            assert_eq!(run(1.25), 0.0, "{flag} when due");
            assert_eq!(run(0.75), 0.5, "{flag} before it is due");
        }
    }

    #[test]
    fn by_an_excluded_child_a_timer_hands_on_nothing_in_that_visit() {
        let to = |state| move |m: &mut Machine, t: &mut Trace| _ = m.force(state, t);
        let m = &mut Machine::new();
        assert_eq!(handed_on(m, 1.25, to(State::Busy), to(State::A)), 0.0);
        assert_eq!(handed_on(m, 0.75, to(State::Busy), to(State::A)), 0.5);
        // An event comes after the moment, so it frees the timer too late.
        let toggle = |m: &mut Machine, t: &mut Trace| _ = m.send(Event::Toggle, t);
        assert_eq!(handed_on(m, 0.75, toggle, toggle), 0.0);
    }

    #[test]
    fn one_timer_does_not_affect_another() {
        fsm! {
            context t: Trace;
            states { A, B }
            transitions {
                A after 1.0 if t.has("never") => B,
                A after 2.0 => B,
            }
        }
        let (mut m, t) = (Machine::new(), &mut Trace::default());
        m.tick(1.25, t);
        m.tick(1.25, t);
        m.settle(t);
        assert_eq!((m.id(), m.elapsed()), (State::B, 0.5));
    }
}

#[test]
fn a_new_child_rearms_all_its_timers_and_none_of_its_parents() {
    fsm! {
        context t: Trace;
        states { P { states { A } } }
        events { Again }
        transitions {
            P after 0.0 => t.log("P"),
            // More than one byte of marks.
            A after 0.0 => t.log(1),
            A after 0.0 => t.log(2),
            A after 0.0 => t.log(3),
            A after 0.0 => t.log(4),
            A after 0.0 => t.log(5),
            A after 0.0 => t.log(6),
            A after 0.0 => t.log(7),
            A after 0.0 => t.log(8),
            A + Again => A,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.settle(t);
    t.expect("P 1 2 3 4 5 6 7 8");
    m.send(Event::Again, t);
    m.settle(t);
    t.expect("1 2 3 4 5 6 7 8");
}

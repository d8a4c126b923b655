//! A script does what the same Rust would do in a straight line.

use fsm_runtime::prelude::*;

use crate::trace::Trace;

/// The trace of a script, with `|` after each tick until it has ended.
macro_rules! played {
    ($t:ident; $($script:tt)*) => {{
        fsm! {
            #[fsm(time = u32)]
            machine Play;
            context $t: Trace;
            states { Playing { script { $($script)* } }, Over }
            transitions { Playing done => Over }
        }
        let (mut m, mut t) = (Play::new(), Trace::default());
        for _ in 0..20 {
            m.tick(1, &mut t);
            if m.is(PlayState::Playing) {
                t.log("|");
            }
        }
        t
    }};
}

#[test]
fn a_condition_may_jump() {
    played! { t;
        for i in 0..4 { wait until match i { 1 => continue, 3 => break, _ => true }; t.log(i); }
    }
    .expect("0 2");
}

#[test]
fn a_condition_that_jumps_after_waiting_hands_on_no_time() {
    played! { t;
        loop { wait until if fsm.elapsed() == 2 { break } else { false }; }
        t.log("out");
        wait 2;
    }
    .expect("| | out | |");
}

#[test]
fn every_kind_of_return_ends_it() {
    macro_rules! give_up {
        () => {
            return
        };
    }
    played! { t; wait; if !t.has("x") { return t.log("bye"); } wait; }.expect("| bye");
    played! { t; wait; if !t.has("x") { give_up!(); } wait; }.expect("|");
    played! { t; loop { wait; if !t.has("x") { break t.log("out"); } } }.expect("| out");
}

#[test]
fn return_ok_ends_a_script_that_can_fail() {
    fsm! {
        error ();
        states { A { script { if fsm.is(A) { return Ok(()); } wait; } }, B }
        transitions { A done => B }
    }
    let mut m = Machine::new();
    m.settle().unwrap();
    assert_eq!(m.id(), State::B);
}

#[test]
fn an_arm_that_waits_may_be_conditional() {
    played! { t;
        match 1 {
            #[cfg(any())]
            1 => { for i in 0..absent() { wait ABSENT; absent(i); } }
            #[cfg(all())]
            1 => { wait 1; t.log("kept"); }
            _ => {}
        }
    }
    .expect("| kept");
}

#[test]
fn a_lost_local_hides_no_type() {
    played! { t; let char = 1; t.log(char); wait; t.log(65_u8 as char); }.expect("1 | A");
}

#[test]
#[allow(non_snake_case)]
fn a_variable_in_capitals_is_no_constant() {
    played! { t; let T = 2; wait T; for N in 1..3 { t.log(N); wait N; } }.expect("| | 1 | 2 | |");
}

#[test]
fn a_macro_may_read_what_lasts_and_declare_what_does_not_have_to() {
    const SIZE: u32 = 1;
    macro_rules! show {
        ($t:ident, $value:expr) => {
            $t.log($value)
        };
    }
    macro_rules! declare {
        ($($item:tt)*) => { $($item)* };
    }
    played! { t;
        for i in 0..1 { show!(t, i); show!(t, SIZE); wait; show!(t, i); }
        declare!(const OWN: u32 = 7; let five = 5;);
        t.log(OWN + five);
        wait SIZE;
    }
    .expect("0 1 | 0 12 |");
}

#[test]
fn data_may_be_dropped_early_and_a_guard_at_a_wait() {
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {}
    }
    struct Parcel(String);
    played! { t;
        let _guard = Guard;
        wait;
        let (text, mut list, parcel, _count) = (t.take(), Vec::new(), Parcel("p".into()), 3);
        list.push(Guard);
        let moved = Guard;
        drop(moved);
        if text.len() + list.len() == parcel.0.len() { wait; }
        t.log("on");
    }
    .expect("on");
}

#[test]
fn the_users_code_may_import_types_with_the_names_of_the_machines() {
    mod anim {
        pub enum State {
            Idle = 1,
        }
        pub enum StateId {
            Idle = 2,
        }
        pub enum Event {
            Idle = 3,
        }
    }
    fsm! {
        context t: Trace;
        states {
            A {
                n: u8 = 10,
                enter { use anim::State; t.log(*n + State::Idle as u8) }
                script {
                    use anim::*;
                    if fsm.is(A) { t.log(*n + StateId::Idle as u8); fsm.raise(Go); }
                }
            },
            B,
        }
        events { Go }
        transitions { A + Go => { use anim::{Event, State}; t.log(Event::Idle as u8 + State::Idle as u8); B } }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.settle(t);
    t.expect("11 12 4");
    assert_eq!(m.id(), StateId::B);
}

#[test]
#[allow(non_local_definitions)]
fn a_length_may_come_from_the_scripts_own_items() {
    struct Outer;
    played! { t;
        struct Own;
        impl Own { const PAUSE: u32 = 2; }
        impl Outer { fn name() -> &'static str { "outer" } }
        wait Own::PAUSE;
        t.log(Outer::name());
    }
    .expect("| | outer");
}

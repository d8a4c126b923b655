//! A loaded machine goes on exactly as the saved one would.

use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::fsm;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::formats::{Format, assert_round_trips};
use super::hero::{self, Hero};
use super::{knight, ranger};
use crate::trace::Trace;

/// Plays two machines alike, and saves and loads one of them before each call.
fn assert_reloading_changes_nothing<M>(play: fn(&mut M, &mut Rng, &mut Trace))
where
    M: Default + Serialize + DeserializeOwned + PartialEq + Debug,
{
    for (seed, format) in (0..).zip(Format::ALL) {
        let (mut kept, mut kept_trace) = (M::default(), Trace::default());
        let (mut reloaded, mut trace) = (M::default(), Trace::default());
        let mut dice = Rng::with_seed(seed);
        for _ in 0..600 {
            reloaded = format.carry(&reloaded);
            assert_eq!(reloaded, kept, "{format:?}");
            play(&mut kept, &mut dice.clone(), &mut kept_trace);
            play(&mut reloaded, &mut dice, &mut trace);
            trace.expect(&kept_trace.take());
        }
    }
}

#[test]
fn saving_and_loading_at_every_call_changes_nothing() {
    assert_reloading_changes_nothing(hero::play);
}

#[test]
fn nor_does_it_with_regions_scripts_and_the_other_timers() {
    assert_reloading_changes_nothing(knight::play);
    assert_reloading_changes_nothing(ranger::play);
}

#[test]
fn a_machine_with_every_part_in_use_loads_equal() {
    assert_round_trips(&hero::busy());
    assert_round_trips(&knight::busy());
    assert_round_trips(&ranger::busy());
}

#[test]
fn a_timer_goes_on_after_loading_and_no_hook_runs_again() {
    fsm! {
        #[fsm(serde)]
        machine Fuse;
        context t: Trace;
        states { A { enter { t.log("+A") } exit { t.log("-A") } }, B { enter { t.log("+B") } } }
        transitions { A after 10.0 => B }
    }
    for format in Format::ALL {
        let (mut fuse, mut t) = (Fuse::new(), Trace::default());
        fuse.tick(6.0, &mut t);
        t.expect("+A");
        let mut fuse: Fuse = format.carry(&fuse);
        fuse.tick(3.0, &mut t);
        fuse.tick(1.0, &mut t);
        t.expect("");
        fuse.tick(1.0, &mut t);
        t.expect("-A +B");
    }
}

#[test]
fn a_machine_saved_before_its_start_starts_after_loading() {
    for format in Format::ALL {
        let mut t = Trace::default();
        format.carry::<Hero>(&Hero::new()).start(&mut t);
        t.expect("+Idle");
    }
}

#[test]
fn the_smallest_machine_writes_only_its_state() {
    fsm! {
        #[fsm(serde)]
        machine Ball;
        states { Resting, Rolling }
        events { Push }
        transitions { Resting + Push => Rolling }
    }
    let ball = Ball::starting_in(BallState::Rolling);
    assert_eq!(
        serde_json::to_value(&ball).unwrap(),
        json!({ "version": 3, "fsm": { "active": { "Rolling": {} } } })
    );
    assert_round_trips(&ball);
    crate::sizes::assert_size::<Ball>(1);
}

macro_rules! time_type_test {
    ($name:ident, $time:ident, $unit:expr) => {
        #[test]
        fn $name() {
            fsm! {
                #[fsm(serde, time = $time)]
                machine Timed;
                states { Outer { states { First, Second } }, Apart }
                events { Wait }
                transitions {
                    First after $unit + $unit => Second,
                    Outer after $time::MAX => Apart,
                    _ + Wait => defer($unit),
                }
            }
            let mut machine = Timed::new();
            for dt in [$unit, $unit, $unit, $time::MAX, $unit, $time::MAX] {
                machine.send(TimedEvent::Wait);
                assert_round_trips(&machine);
                machine.tick(dt);
                assert_round_trips(&machine);
            }
            assert_eq!(machine.id(), TimedStateId::Apart);
            assert_eq!(machine.elapsed(), $time::MAX);
        }
    };
}
time_type_test!(f32_clocks_load_exactly, f32, 1.0_f32 / 144.0);
time_type_test!(f64_clocks_load_exactly, f64, 1.0_f64 / 144.0);
time_type_test!(u32_clocks_load_exactly, u32, 1_u32);
time_type_test!(u64_clocks_load_exactly, u64, (1_u64 << 60) + 1);
time_type_test!(duration_clocks_load_exactly, Duration, Duration::new(1, 7));

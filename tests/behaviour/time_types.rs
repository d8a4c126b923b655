//! The five types of time: overshoot, rounding, bad `dt` and saturation.

const RATES: [u32; 4] = [30, 60, 120, 144];

/// A machine on the given type of time, and the tests that hold for all of them.
macro_rules! timed_machine {
    ($time:ident, $units:expr) => {
        pub struct Clockwork {
            delay: $time,
            updates: Vec<$time>,
        }

        fsm_runtime::fsm! {
            #[fsm(time = $time)]
            machine Timer;
            context work: Clockwork;
            states { Waiting { update(dt) { work.updates.push(dt) } }, Over }
            events { Buffered }
            transitions {
                Waiting after work.delay => Over,
                Waiting + Buffered => defer(work.delay),
            }
        }

        fn timer(delay: $time) -> (Timer, Clockwork) {
            let updates = Vec::new();
            (Timer::new(), Clockwork { delay, updates })
        }

        #[test]
        fn a_timer_hands_on_its_overshoot() {
            let units: fn(u8) -> $time = $units;
            let (mut m, mut work) = timer(units(5));
            for _ in 0..3 {
                assert!(!m.tick(units(3), &mut work).bad_dt());
            }
            assert_eq!(work.updates, [units(3); 2]);
            assert_eq!((m.id(), m.elapsed()), (TimerState::Over, units(4)));
        }
    };
}

/// The tests for types that measure seconds, given a conversion from `f64` and a division.
macro_rules! seconds_tests {
    ($time:ident, $seconds:expr, $frames:expr) => {
        const SECONDS: fn(f64) -> $time = $seconds;
        const FRAMES: fn(u32, u32) -> $time = $frames;

        #[test]
        fn rounding_never_costs_or_gains_a_frame() {
            for rate in super::RATES {
                for frames in 1..=600 {
                    let (mut m, mut work) = timer(FRAMES(frames, rate));
                    for _ in 0..frames + 2 {
                        m.tick(FRAMES(1, rate), &mut work);
                    }
                    assert_eq!(work.updates.len(), frames as usize, "at {rate} Hz");
                }
            }
        }

        #[test]
        fn rounding_never_keeps_a_deferred_event_for_a_frame_too_many_or_too_few() {
            fsm_runtime::fsm! {
                #[fsm(time = $time, queue = 1)]
                machine Buffer;
                context lifetime: $time;
                states { Busy }
                events { Jump }
                transitions { Busy + Jump => defer(*lifetime) }
            }
            for rate in super::RATES {
                for frames in 1..=600 {
                    let (mut m, lifetime) = (Buffer::new(), &mut FRAMES(frames, rate));
                    m.send(BufferEvent::Jump, lifetime);
                    let queue_has_room = (1..=frames + 1).find(|_| {
                        m.tick(FRAMES(1, rate), lifetime);
                        m.send(BufferEvent::Jump, lifetime) == fsm_runtime::Outcome::Deferred
                    });
                    assert_eq!(queue_has_room, Some(frames), "at {rate} Hz");
                }
            }
        }

        #[test]
        fn a_timer_is_early_by_no_more_than_its_tolerance() {
            for (delay, early_by) in [(1.0, 0.000_032), (0.01, 0.000_000_32), (100.0, 0.001_1)] {
                let (mut m, mut work) = timer(SECONDS(delay));
                m.tick(SECONDS(delay - early_by), &mut work);
                m.settle(&mut work);
                assert_eq!(m.id(), TimerState::Waiting, "after {delay}");
            }
        }

        #[test]
        fn an_early_timer_hands_on_zero() {
            let (mut m, mut work) = timer(SECONDS(1.0));
            m.tick(SECONDS(0.999_99), &mut work);
            m.settle(&mut work);
            assert_eq!((m.id(), m.elapsed()), (TimerState::Over, SECONDS(0.0)));
        }
    };
}

macro_rules! float_tests {
    ($time:ident) => {
        timed_machine!($time, $time::from);
        seconds_tests!($time, |s| s as $time, |n, rate| n as $time / rate as $time);

        #[test]
        fn a_bad_dt_counts_as_zero_and_is_reported() {
            let (mut m, mut work) = timer(10.0);
            m.tick(1.0, &mut work);
            for bad in [-0.5, $time::NAN, $time::INFINITY, $time::NEG_INFINITY] {
                assert!(m.tick(bad, &mut work).bad_dt(), "{bad}");
            }
            for zero in [0.0, -0.0] {
                assert!(!m.tick(zero, &mut work).bad_dt(), "{zero}");
            }
            assert_eq!(work.updates, [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
            assert_eq!(m.elapsed(), 1.0);
        }

        #[test]
        fn no_dt_takes_a_stopped_clock_past_the_largest_value() {
            let (m, work) = timer($time::INFINITY);
            let (mut crowd, mut works) = ([m], [work]);
            crowd[0].tick($time::MAX, &mut works[0]);
            let mut dt: $time = 1.0;
            while dt.is_finite() {
                for dt in [dt * (1.0 - $time::EPSILON / 2.0), dt] {
                    assert!(!crowd[0].tick(dt, &mut works[0]).bad_dt());
                    assert!(!Timer::tick_all(&mut crowd, dt, &mut works).bad_dt());
                    assert_eq!(crowd[0].elapsed(), $time::MAX, "after {dt}");
                }
                dt *= 2.0;
            }
        }

        #[test]
        fn any_negative_delay_is_due_at_once() {
            for delay in [
                -0.0,
                -$time::MIN_POSITIVE,
                -1.0,
                $time::MIN,
                $time::NEG_INFINITY,
            ] {
                let (mut m, mut work) = timer(delay);
                m.settle(&mut work);
                assert_eq!(m.id(), TimerState::Over, "{delay}");
            }
        }

        #[test]
        fn an_endless_or_undefined_delay_is_never_reached() {
            for delay in [$time::INFINITY, $time::NAN] {
                let (mut m, mut work) = timer(delay);
                m.tick(1e30, &mut work);
                m.settle(&mut work);
                assert_eq!(m.id(), TimerState::Waiting, "{delay}");
            }
        }
    };
}

macro_rules! saturation_test {
    ($time:ident) => {
        #[test]
        fn the_clock_saturates() {
            let (mut m, mut work) = timer($time::MAX);
            for _ in 0..4 {
                m.tick($time::MAX / 3 * 2, &mut work);
            }
            assert_eq!((m.id(), m.elapsed()), (TimerState::Over, $time::MAX));
        }
    };
}

macro_rules! frame_tests {
    ($time:ident) => {
        timed_machine!($time, $time::from);
        saturation_test!($time);

        #[test]
        fn a_count_of_frames_is_never_early() {
            let (mut m, mut work) = timer(1_000_000);
            m.tick(999_999, &mut work);
            m.tick(1, &mut work);
            assert_eq!(m.id(), TimerState::Waiting);
            m.settle(&mut work);
            assert_eq!(m.id(), TimerState::Over);
        }
    };
}

mod in_f32 {
    float_tests!(f32);
}

mod in_f64 {
    float_tests!(f64);
}

mod in_u32 {
    frame_tests!(u32);
}

mod in_u64 {
    frame_tests!(u64);
}

mod in_duration {
    use std::time::Duration;

    timed_machine!(Duration, |n| Duration::from_secs(n.into()));
    seconds_tests!(
        Duration,
        Duration::from_secs_f64,
        |n, rate| Duration::from_secs(n.into()) / rate
    );
    saturation_test!(Duration);
}

#[test]
fn a_machine_without_a_clock_also_cleans_a_bad_dt() {
    fsm_runtime::fsm! {
        context total: f32;
        states { A { update(dt) { *total += dt } } }
        transitions {}
    }
    let (mut m, mut total) = (Machine::new(), 0.0);
    assert!(m.tick(f32::NAN, &mut total).bad_dt());
    assert!(!m.tick(0.5, &mut total).bad_dt());
    assert_eq!(total, 0.5);
}

#[test]
fn the_time_option_alone_gives_a_clock() {
    fsm_runtime::fsm! {
        #[fsm(time = f32)]
        machine Stopwatch;
        states { Running }
        transitions {}
    }
    let mut m = Stopwatch::new();
    m.tick(0.5);
    m.tick(0.25);
    assert_eq!(m.elapsed(), 0.75);
}

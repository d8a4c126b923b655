//! What time alone causes is the same however it is cut into frames.

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::Trace;

const RATES: [u32; 5] = [1, 20, 30, 60, 144];

/// Ticks for whole seconds at this rate, and settles.
fn play<M: Drive<C, E, Time = f32>, C, E>(mut m: M, context: &mut C, seconds: u32, rate: u32) -> M {
    for _ in 0..seconds * rate {
        assert!(!m.tick(1.0 / rate as f32, context).hit_limit());
    }
    m.settle(context);
    m
}

/// Checks the trace of so many frames, ticked at once, in threes and one by one.
#[track_caller]
fn expect<M: Drive<Trace, E, Time = u32> + Default, E>(frames: u32, trace: &str) {
    for dt in [frames, 3, 1] {
        let (mut m, t, mut left) = (M::default(), &mut Trace::default(), frames);
        while left > 0 {
            m.tick(dt.min(left), t);
            left -= dt.min(left);
        }
        m.settle(t);
        assert_eq!(t.take(), trace, "with ticks of {dt}");
    }
}

#[test]
fn a_script_acts_before_a_longer_timer_leaves_its_state() {
    fsm! {
        context hits: u32;
        states { Swing { script { wait 0.14; *hits += 1; } }, Rest }
        transitions { Swing after 0.15 => Rest, Rest after 0.37 => Swing }
    }
    for rate in RATES {
        let mut hits = 0;
        play(Machine::new(), &mut hits, 52, rate);
        assert_eq!(hits, 100, "at {rate} Hz");
    }
}

#[test]
fn a_child_fires_its_last_shot_before_its_parent_ends() {
    fsm! {
        context shots: u32;
        states { Volley { states { Shot } }, Rest }
        transitions { Volley after 1.0 => Rest, Shot after 0.11 => { *shots += 1; Shot } }
    }
    for rate in RATES {
        let mut shots = 0;
        play(Machine::new(), &mut shots, 2, rate);
        assert_eq!(shots, 9, "at {rate} Hz");
    }
}

#[test]
fn a_choice_costs_no_time_whichever_row_it_takes() {
    fsm! {
        context laps: u32;
        states { Wait, Pick }
        transitions {
            Wait after 0.21 => Pick,
            Pick if laps.is_multiple_of(2) => { *laps += 1; Wait }
            Pick => { *laps += 1; Wait }
        }
    }
    for rate in RATES {
        let mut laps = 0;
        play(Machine::new(), &mut laps, 60, rate);
        assert_eq!(laps, 285, "at {rate} Hz");
    }
}

#[test]
fn input_never_goes_to_a_state_whose_time_is_up() {
    fsm! {
        states { Roll, Stand, Jump }
        events { Press }
        transitions { Roll after 0.2 => Stand, Stand + Press => Jump }
    }
    let mut m = Machine::new();
    m.tick(0.25);
    assert_eq!(
        m.clone().handle_event(Event::Press),
        Outcome::Unhandled(Event::Press)
    );
    assert_eq!(m.send(Event::Press), Outcome::Goto(State::Jump));
    assert_eq!(m.elapsed(), 0.0);
}

#[test]
fn send_polls_only_if_a_moment_waits() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { A, B }
        events { Ping }
        transitions {
            A after 2 if t.ask("armed") => B,
            A + Ping => t.log("ping"),
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    for _ in 0..2 {
        m.tick(1, t);
        m.send(RigEvent::Ping, t);
        m.send(RigEvent::Ping, t);
    }
    t.expect("ping ping armed? ping ping");
}

#[test]
fn a_state_that_lasts_less_than_a_frame_plays_its_script() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { A, B { script { t.log("begins"); wait 1; t.log(fsm.elapsed()); wait 5; } }, C }
        transitions { A after 4 => B, B after 2 => C }
    }
    expect::<Rig, _>(9, "begins 1");
}

#[test]
fn what_a_shorter_timer_raises_or_finishes_comes_before_a_longer_one() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { A, B, C, Late }
        events { Ping }
        transitions {
            A | B after 2 => Late,
            A after 1 => fsm.raise(Ping),
            A + Ping => B,
            B done => C,
            B after 1 => fsm.finish(),
            C after 5 => t.log("five"),
        }
        on transition(from, to) { t.moved(from, to) }
    }
    expect::<Rig, _>(6, "A>B B>C");
    expect::<Rig, _>(7, "A>B B>C five");
}

#[test]
fn regions_act_in_order_of_time_and_a_join_begins_with_the_last() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states {
            Both {
                regions {
                    Slow { script { wait 5; t.log("slow"); } },
                    Fast { script { wait 2; t.log("fast"); } },
                }
            },
            Over,
        }
        transitions { Fast & Slow done => Over, Over after 2 => t.log("over") }
    }
    expect::<Rig, _>(6, "fast slow");
    expect::<Rig, _>(7, "fast slow over");
}

#[test]
fn clocks_read_as_they_did_at_the_moment() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states {
            P { exit { t.log(fsm.elapsed()) } states { A, B { enter { t.log(fsm.elapsed()) } } } },
            C,
        }
        transitions {
            A after 2 => B,
            B after 3 => { t.log(fsm.since(A)); t.log(fsm.since(C) == u32::MAX); C }
        }
    }
    expect::<Rig, _>(20, "0 3 true 5");
}

#[test]
fn a_buffered_press_is_taken_only_if_its_state_ends_in_time() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context buffer: u32;
        states { Swing, Stand, Jump }
        events { Press }
        transitions {
            Swing + Press => defer(*buffer),
            Swing after 4 => Stand,
            Stand + Press => Jump,
        }
    }
    for (mut buffer, end) in [
        (5, RigState::Jump),
        (4, RigState::Stand),
        (3, RigState::Stand),
    ] {
        let mut m = Rig::new();
        m.send(RigEvent::Press, &mut buffer);
        m.tick(10, &mut buffer);
        m.settle(&mut buffer);
        assert_eq!((m.id(), m.elapsed()), (end, 6), "with a buffer of {buffer}");
    }
}

#[test]
fn an_event_ages_from_the_moment_when_it_was_deferred_without_a_limit() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig<const BUFFER: u32>;
        context t: Trace;
        states { Idle, Busy { enter { fsm.raise(Press) } }, Swing, Stand }
        events { Press }
        transitions {
            Idle after 1 => Busy,
            Busy + Press => defer,
            Busy after 1 => Swing,
            Swing + Press => defer(BUFFER),
            Swing after 2 => Stand,
            Stand + Press => t.log("jump"),
        }
    }
    expect::<Rig<3>, _>(12, "");
    expect::<Rig<4>, _>(12, "jump");
}

#[test]
fn a_stretch_sees_a_break_shorter_than_a_frame() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        regions { Lamp { states { On, Off } }, Watch }
        transitions {
            On after 4 => Off,
            Off after 1 => On,
            Watch if fsm.is(On) for 6 => t.log("steady"),
        }
    }
    expect::<Rig, _>(12, "");
}

#[test]
fn what_the_world_sets_off_begins_in_the_present() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { Rest, Idle, Windup { script { t.log("winds"); } }, Strike }
        transitions {
            Rest after 1 => Idle,
            Idle if t.has("seen") => Windup,
            Windup after 3 => Strike,
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    m.tick(50, t);
    t.set("seen");
    m.settle(t);
    assert_eq!((m.id(), m.elapsed()), (RigState::Windup, 0));
    t.expect("winds");
}

#[test]
fn a_state_entered_in_the_present_sits_out_the_moments_of_others() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        regions {
            Drum { states { Beat } },
            Task { states { Busy { update { fsm.finish() } }, Pick, #[fsm(clock)] Next } },
        }
        transitions {
            Beat after 3 => { t.log("beat"); Beat }
            Busy done => Pick,
            Pick => { t.log("picked"); Next }
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    m.tick(10, t);
    m.settle(t);
    t.expect("beat beat beat picked");
    assert_eq!(m.elapsed_in(RigStateId::Next), Some(0));
}

#[test]
fn push_and_pop_stop_and_start_clocks_at_their_moments() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { Play { resume { t.log(fsm.elapsed()) } }, Frozen }
        transitions {
            Play after 2 => push(Frozen),
            Frozen after 4 => pop,
            Play after 3 => t.log("three"),
        }
    }
    expect::<Rig, _>(6, "2");
    expect::<Rig, _>(7, "2 three");
}

#[test]
fn moments_that_a_push_suspends_come_at_the_pop() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { Play, Menu, Short, Long }
        transitions {
            Play if t.has("menu") => push(Menu),
            Menu if !t.has("menu") => pop,
            Play after 4 => Long,
            Play after 2 => Short,
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    m.tick(5, t);
    t.set("menu");
    m.tick(100, t);
    t.unset("menu");
    m.settle(t);
    assert_eq!((m.id(), m.elapsed()), (RigState::Short, 3));
}

#[test]
fn a_fast_timer_starves_no_other_region_and_keeps_no_death_waiting() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context counts: [u32; 2];
        states { Alive { regions { Gun { states { Fast } }, Legs { states { Slow } } } }, Dead }
        transitions {
            Fast after 1 => { counts[0] += 1; Fast }
            Slow after 100 => { counts[1] += 1; Slow }
            Alive if counts[1] == 5 => Dead,
        }
    }
    let (mut m, mut counts) = (Rig::new(), [0, 0]);
    m.tick(3600, &mut counts);
    assert!(!m.settle(&mut counts).hit_limit());
    assert_eq!((m.is(RigStateId::Dead), counts), (true, [500, 5]));
}

#[test]
fn the_default_limit_grows_with_the_regions() {
    macro_rules! crowd {
        ($($region:ident)*) => {
            fsm! {
                context count: u32;
                regions { $($region { script { *count += 1; } }),* }
                transitions {}
            }
        };
    }
    crowd!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Ab Ac Ad Ae Af Ag);
    let mut count = 0;
    assert!(!Machine::new().settle(&mut count).hit_limit());
    assert_eq!(count, 33);
}

#[test]
fn too_many_moments_leave_no_backlog() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        states { Firing }
        transitions { Firing after 1 => Firing }
    }
    let mut m = Rig::new();
    m.tick(1_000_000);
    let report = m.settle();
    assert_eq!(
        (report.hit_limit(), report.transitions(), m.elapsed()),
        (true, 65_537, 0)
    );
    assert_eq!(m.settle().transitions(), 0);
}

#[test]
fn a_timer_that_the_limit_starved_hands_on_nothing() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        states { Noisy, Over }
        events { Echo }
        transitions {
            Noisy + Echo => if t.has("spin") { fsm.raise(Echo) },
            Noisy after 2 => Over,
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    t.set("spin");
    m.send(RigEvent::Echo, t);
    assert!(m.tick(5, t).hit_limit() && m.tick(5, t).hit_limit());
    t.unset("spin");
    m.settle(t);
    assert_eq!((m.id(), m.elapsed()), (RigStateId::Over, 0));
}

#[test]
fn an_error_uses_up_the_moments_but_not_the_events() {
    fsm! {
        #[fsm(time = u32)]
        machine Rig;
        context t: Trace;
        error &'static str;
        states { A, B }
        events { Sent, Raised }
        transitions {
            A after 1 => { fsm.raise(Raised); if t.has("broken") { Err("broken")? } }
            A after 2 => B,
            _ + Sent => t.log("sent"),
            _ + Raised => t.log("raised"),
        }
    }
    let (mut m, t) = (Rig::new(), &mut Trace::default());
    t.set("broken");
    m.tick(5, t).unwrap();
    assert_eq!(m.send(RigEvent::Sent, t), Err("broken"));
    t.expect("raised sent");
    t.unset("broken");
    assert_eq!(m.send(RigEvent::Sent, t), Ok(Outcome::Stay));
    m.settle(t).unwrap();
    assert_eq!((m.id(), m.elapsed()), (RigState::B, 0));
}

#[test]
fn an_f32_clock_does_not_drift() {
    fsm! {
        states { Day, Night }
        transitions { Day after 3_600.0 => Night }
    }
    for rate in [30, 144, 1_000] {
        let (mut m, dt, mut frames) = (Machine::new(), 1.0 / rate as f32, 0_u32);
        while m.tick(dt).transitions() == 0 {
            frames += 1;
        }
        let error = f64::from(frames) * f64::from(dt) - 3_600.0;
        assert!(error.abs() <= f64::from(dt), "{error} s off at {rate} Hz");
    }
    // An `f32` would lose all of each `dt` here.
    fsm! { machine Long; states { A, B } transitions { A after 86_400.0 => B } }
    let mut m = Long::new();
    m.tick(86_399.0);
    let frames = (0..2_000).position(|_| m.tick(0.001).transitions() == 1);
    assert!(matches!(frames, Some(999..=1_000)), "{frames:?}");
}

#[test]
fn an_alternative_that_a_staying_body_comes_before_has_one_moment() {
    fsm! {
        #[fsm(time = u32)]
        machine Pair;
        context tries: u32;
        states { Both { regions { Left, Right } }, Gone }
        transitions { Left | Right after 1 => { *tries += 1; if *tries == 9 { Gone } } }
    }
    let (mut m, mut tries) = (Pair::new(), 0);
    m.tick(1, &mut tries);
    assert!(!m.settle(&mut tries).hit_limit());
    assert_eq!(tries, 1);
}

#[test]
fn an_event_deferred_for_no_time_lasts_through_its_moment() {
    fsm! {
        #[fsm(time = u32)]
        machine Door;
        context knocks: u32;
        states { Shut, Ajar { enter { fsm.raise(Knock) } }, Open }
        events { Knock }
        transitions {
            Shut after 1 => Ajar,
            Ajar + Knock => defer(0),
            Ajar => Open,
            Open + Knock => *knocks += 1,
        }
    }
    for dt in [1, 5] {
        let (mut m, mut knocks) = (Door::new(), 0);
        m.tick(dt, &mut knocks);
        m.settle(&mut knocks);
        assert_eq!(knocks, 1, "{dt}");
    }
}

#[test]
fn an_event_deferred_for_no_time_lasts_however_the_frames_round() {
    fsm! {
        machine Door;
        context knocks: u32;
        states { Shut, Ajar { enter { fsm.raise(Knock) } }, Open }
        events { Knock, Push }
        transitions {
            Shut after 1.0 => Ajar,
            Ajar + Knock => defer(0.0),
            Ajar + Push => Open,
            Open + Knock => *knocks += 1,
        }
    }
    for rate in RATES.into_iter().chain([1000]) {
        for (extra_frames, expected) in [(0, 1), (1, 0)] {
            let mut knocks = 0;
            let mut m = play(Door::new(), &mut knocks, 1, rate);
            for _ in 0..extra_frames {
                m.tick(1.0 / rate as f32, &mut knocks);
            }
            m.send(DoorEvent::Push, &mut knocks);
            assert_eq!(knocks, expected, "{rate} Hz, {extra_frames} frames late");
        }
    }
}

#[test]
fn done_begins_in_the_present_if_only_a_state_that_it_does_not_await_finished_at_the_moment() {
    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        context gives_up: bool;
        states {
            Quest {
                states { Task { states { Walk, final Arrive } }, final Reward }
            },
            Rest,
        }
        events { Claim }
        transitions {
            Walk after 1 => Arrive,
            Arrive + Claim => Reward,
            Quest & Arrive if *gives_up => { fsm.finish(); if fsm.elapsed() > 9 { return Walk; } },
            Quest done => Rest,
            Rest after 3 => Quest,
        }
    }
    let mut m = Hero::new();
    m.tick(3, &mut true);
    m.settle(&mut true);
    assert_eq!((m.id(), m.elapsed()), (HeroStateId::Rest, 0));
}

#[test]
fn a_timer_that_a_cut_call_never_polled_hands_on_nothing_when_it_changes_later() {
    #[derive(Default)]
    struct World {
        is_broken: bool,
        patience: u32,
    }
    fn probe(world: &World) -> Result<bool, ()> {
        if world.is_broken { Err(()) } else { Ok(false) }
    }
    fsm! {
        #[fsm(time = u32)]
        machine Guard;
        context world: World;
        error ();
        states { Watch { is_bored: bool = false }, Stroll, Fight }
        events { Yawn }
        transitions {
            Watch if probe(world)? => Fight,
            Watch after world.patience => Stroll,
            Watch { is_bored: true } after 2 => Stroll,
            Watch { is_bored } + Yawn => *is_bored = true,
            Stroll after 50 => Watch,
        }
    }
    for is_by_pattern in [false, true] {
        let (mut m, world) = (Guard::new(), &mut World::default());
        world.patience = 100;
        m.tick(10, world).unwrap();
        world.is_broken = true;
        assert_eq!(m.settle(world), Err(()));
        world.is_broken = false;
        match is_by_pattern {
            true => _ = m.send(GuardEvent::Yawn, world).unwrap(),
            false => world.patience = 2,
        }
        m.settle(world).unwrap();
        assert_eq!((m.id(), m.elapsed()), (GuardStateId::Stroll, 0));
    }
}

#[test]
fn a_stretch_whose_time_failed_still_ends_with_its_condition() {
    struct World {
        is_near: bool,
        patience: Result<u32, ()>,
    }
    fn patience(world: &World) -> Result<u32, ()> {
        world.patience
    }
    fsm! {
        #[fsm(time = u32)]
        machine Dog;
        context world: World;
        error ();
        states { Doze, Bark }
        transitions {
            Doze if world.is_near for patience(world)? => Bark,
            Doze failed => world.is_near = false,
        }
    }
    let (is_near, patience) = (true, Err(()));
    let (mut m, world) = (Dog::new(), &mut World { is_near, patience });
    m.tick(10, world).unwrap();
    (world.is_near, world.patience) = (true, Ok(3));
    m.tick(2, world).unwrap();
    m.tick(1, world).unwrap();
    assert_eq!(m.id(), DogState::Doze);
    m.settle(world).unwrap();
    assert_eq!(m.id(), DogState::Bark);
}

#[test]
fn a_row_fires_for_each_region_that_one_step_has_finished() {
    fsm! {
        context cheers: u32;
        regions { Left { enter { fsm.finish() } }, Right { enter { fsm.finish() } } }
        transitions { Left | Right done => *cheers += 1 }
    }
    let mut cheers = 0;
    Machine::new().settle(&mut cheers);
    assert_eq!(cheers, 2);
}

#[test]
fn send_goes_through_the_moments_that_a_deferred_events_pop_brings_back() {
    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        context may_close: bool;
        states { Roll { update { fsm.raise(Open) } }, Stand, Jump, Menu }
        events { Open, Close, Press }
        transitions {
            Roll after 2 => Stand,
            Roll + Open => push(Menu),
            Menu + Close if *may_close => pop,
            Menu + Close => defer,
            Stand + Press => Jump,
        }
    }
    let mut m = Hero::new();
    m.tick(5, &mut false);
    m.send(HeroEvent::Close, &mut false);
    assert_eq!(m.id(), HeroState::Menu);
    m.send(HeroEvent::Press, &mut true);
    assert_eq!(m.id(), HeroState::Jump);
}

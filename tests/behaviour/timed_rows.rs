//! `after once`, `if C for T`, `defer(T)` and `fsm.since`.

use fastrand::Rng;
use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

#[test]
fn a_time_that_calls_is_drawn_once_a_visit_so_the_mean_is_right_at_any_frame_rate() {
    struct Frog {
        dice: Rng,
        draws: u16,
        hops: u16,
    }
    impl Frog {
        fn range(&mut self, least: f32, most: f32) -> f32 {
            self.draws += 1;
            least + self.dice.f32() * (most - least)
        }
    }
    fsm! {
        context frog: Frog;
        states { Resting, Hop { enter { frog.hops += 1 } } }
        transitions {
            Resting after frog.range(1.0, 5.0) => Hop,
            Hop => Resting,
        }
    }
    for rate in [60.0, 144.0] {
        let (dice, mut m, mut seconds) = (Rng::with_seed(1), Machine::new(), 0.0);
        let frog = &mut Frog {
            dice,
            draws: 0,
            hops: 0,
        };
        while frog.hops < 500 {
            m.tick(1.0 / rate, frog);
            seconds += 1.0 / f64::from(rate);
        }
        let mean = seconds / f64::from(frog.hops);
        assert!((2.85..3.15).contains(&mean), "{mean} s at {rate} Hz");
        assert_eq!(frog.draws, frog.hops + 1);
    }
}

#[test]
fn after_once_keeps_its_length_under_a_push() {
    fsm! {
        #[fsm(time = u32)]
        machine Fuse;
        context length: u32;
        states { Lit, Paused, Blown }
        events { Toggle }
        transitions {
            Lit after once *length => Blown,
            Lit + Toggle => push(Paused),
            Paused + Toggle => pop,
        }
    }
    let mut m = Fuse::new();
    m.tick(1, &mut 3);
    m.send(FuseEvent::Toggle, &mut 0);
    m.send(FuseEvent::Toggle, &mut 0);
    assert_eq!(m.tick(3, &mut 0).transitions(), 0);
    m.settle(&mut 100);
    assert_eq!((m.id(), m.elapsed()), (FuseStateId::Blown, 1));
}

#[test]
fn after_once_may_read_a_field() {
    fsm! {
        #[fsm(time = u32)]
        machine Fuse;
        states { Lit { length: u32 = 1, update { *length = 100 } }, Blown }
        transitions { Lit { length } after once *length * 2 => Blown }
    }
    let mut m = Fuse::new();
    m.tick(2);
    assert_eq!(m.settle().transitions(), 1);
}

#[test]
fn a_time_that_only_reads_values_follows_them() {
    macro_rules! frames {
        ($stun:ident, $($time:tt)*) => {{
            fsm! {
                #[fsm(time = u32)]
                machine Orc;
                context $stun: u32;
                states { Stunned { update { *$stun = 6 } }, Up }
                transitions { Stunned after $($time)* => Up }
            }
            let (mut m, mut stun) = (Orc::new(), 2);
            (0..20).find(|_| m.tick(1, &mut stun).transitions() > 0)
        }};
    }
    assert_eq!(frames!(stun, *stun + 1), Some(7));
    assert_eq!(frames!(stun, (*stun).clamp(1, 5)), Some(5));
    assert_eq!(frames!(stun, stun.saturating_add(1)), Some(3));
    assert_eq!(frames!(stun, once(*stun + 1)), Some(3));
}

#[test]
fn a_time_that_calls_is_drawn_once_in_each_stretch() {
    fn draw(t: &mut Trace) -> u32 {
        t.log("draw");
        if t.has("slow") { 3 } else { 1 }
    }
    fsm! {
        #[fsm(time = u32)]
        machine Button;
        context t: Trace;
        states { Ready }
        transitions { Ready if t.has("down") for draw(t) => t.log("long") }
    }
    let (mut m, t) = (Button::new(), &mut Trace::default());
    t.set("slow");
    for key in "####.##".chars() {
        if key == '#' {
            t.set("down")
        } else {
            t.unset("down")
        }
        m.tick(1, t);
        t.unset("slow");
        t.log(key);
    }
    t.expect("draw # # # long # . draw # long #");
}

#[test]
fn if_for_counts_from_when_the_guard_began_to_hold() {
    macro_rules! watch {
        ($seen:ident, $($row:tt)*) => {{
            fsm! {
                #[fsm(time = u32)]
                machine Guard;
                context $seen: bool;
                states { Watching, Idle }
                transitions { Watching $($row)* => Idle, Idle if *$seen => Watching }
            }
            let mut m = Guard::new();
            String::from_iter("#####..##.....".chars().map(|sight| {
                m.tick(1, &mut (sight == '#'));
                if m.is(GuardStateId::Idle) { 'i' } else { 'W' }
            }))
        }};
    }
    assert_eq!(watch!(seen, after 3 if !*seen), "WWWWWiiWWWiiii");
    assert_eq!(watch!(seen, if !*seen for 3), "WWWWWWWWWWWWii");
}

#[test]
fn if_for_fires_once_for_each_stretch() {
    fsm! {
        #[fsm(time = u32)]
        machine Button;
        context t: Trace;
        states { Ready }
        transitions { Ready if t.has("down") for 2 => t.log("long") }
    }
    let (mut m, t) = (Button::new(), &mut Trace::default());
    for key in "#####.#.###".chars() {
        if key == '#' {
            t.set("down")
        } else {
            t.unset("down")
        }
        m.tick(1, t);
        t.log(key);
    }
    t.expect("# # long # # # . # . # # long #");
}

#[test]
fn if_for_hands_on_no_overshoot() {
    fsm! {
        states { A, B }
        transitions { A if true for 1.0 => B, B after 1.0 => A }
    }
    let mut m = Machine::new();
    m.tick(60.0);
    m.settle();
    assert_eq!((m.id(), m.elapsed()), (StateId::B, 0.0));
}

#[test]
fn defer_buffers_a_jump_until_the_guard_holds() {
    macro_rules! jumps_on_landing {
        ($frames_in_the_air:expr, $($deferral:tt)*) => {{
            fsm! {
                context t: Trace;
                states { Normal }
                events { Jump }
                transitions {
                    Normal + Jump if t.has("grounded") => t.log("jump"),
                    _ + Jump => $($deferral)*,
                }
            }
            let (mut m, t) = (Machine::new(), &mut Trace::default());
            assert_eq!(m.send(Event::Jump, t), Outcome::Deferred);
            for frame in 0..20 {
                if frame == $frames_in_the_air {
                    t.set("grounded");
                }
                m.tick(1.0 / 60.0, t);
            }
            t.take()
        }};
    }
    assert_eq!(jumps_on_landing!(19, defer), "jump");
    assert_eq!(jumps_on_landing!(2, defer(0.1)), "jump");
    assert_eq!(jumps_on_landing!(5, defer(0.1)), "jump");
    assert_eq!(jumps_on_landing!(6, defer(0.1)), "");
}

#[test]
fn a_deferred_event_is_offered_once_in_each_tick_settle_and_send() {
    fsm! {
        context t: Trace;
        states { Normal }
        events { Jump, Wave }
        transitions {
            Normal + Jump if t.ask("grounded") => {}
            _ + Jump => defer(1.0),
            _ + Wave => t.log("wave"),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.send(Event::Jump, t);
    m.send(Event::Wave, t);
    t.expect("grounded? grounded? wave");
    m.settle(t);
    m.tick(0.25, t);
    t.expect("grounded? grounded?");
}

#[test]
fn since_is_largest_at_first_zero_while_active_or_suspended_and_then_counts() {
    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        context since: u32;
        states { Normal, Dash, Menu }
        events { Ask, Go, Open }
        transitions {
            _ + Ask => *since = fsm.since(Dash),
            Normal + Go if fsm.since(HeroStateId::Dash) >= 5 => Dash,
            Dash after 2 => Normal,
            Dash + Open => push(Menu),
            Menu + Go => pop,
        }
    }
    let since_after = |m: &mut Hero, frames| {
        let mut since = 0;
        m.tick(frames, &mut since);
        m.send(HeroEvent::Ask, &mut since);
        since
    };
    let m = &mut Hero::new();
    assert_eq!(since_after(m, 1), u32::MAX);
    m.send(HeroEvent::Go, &mut 0);
    assert_eq!(since_after(m, 1), 0);
    m.send(HeroEvent::Open, &mut 0);
    assert_eq!(since_after(m, 9), 0);
    m.send(HeroEvent::Go, &mut 0);
    assert_eq!(since_after(m, 1), 0);
    assert_eq!(since_after(m, 4), 4);
    assert_eq!(
        m.send(HeroEvent::Go, &mut 0),
        Outcome::Unhandled(HeroEvent::Go)
    );
    assert_eq!(since_after(m, 1), 5);
    assert_eq!(
        m.send(HeroEvent::Go, &mut 0),
        Outcome::Goto(HeroStateId::Dash)
    );
}

#[test]
fn a_time_is_read_before_the_conditions_whether_or_not_its_row_has_a_target() {
    fsm! {
        context t: Trace;
        states { P { states { A, B } } }
        transitions {
            P & !A after { t.log("stays"); 1.0 } => t.log("fired"),
            P & !A after { t.log("moves"); 1.0 } => A,
            A if t.has("go") => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(2.0, t);
    m.settle(t);
    t.expect("stays moves");
}

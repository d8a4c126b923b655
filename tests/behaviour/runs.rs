//! `run`: a machine in a field of another.

use fsm_runtime::prelude::*;

use crate::awaiting::{pause, wait_for, wait_on_threads};
use crate::trace::Trace;

mod moves {
    use super::*;

    fsm! {
        #[fsm(time = u32, serde)]
        pub machine Combo;
        context t: Trace;
        states {
            Swing {
                enter { t.log("+swing") }
                exit { t.log(format!("-swing:{}", fsm.elapsed())) }
                pause { t.log("pause swing") }
                resume { t.log("resume swing") }
                script { wait 2; t.log("hit"); }
            },
            final Recover { exit { t.log("-recover") } script { wait 3; } },
        }
        transitions { Swing after 4 => Recover }
    }
}
use moves::Combo;

fsm! {
    #[fsm(time = u32, serde)]
    machine Boss;
    context t: Trace;
    states {
        Slash {
            combo: Combo = Combo::new(),
            exit { t.log("-slash") }
            pause { t.log("pause slash") }
            resume { t.log("resume slash") }
            script { wait 1; run combo; t.log(combo.id()); }
        },
        Idle,
        Menu,
    }
    events { Hit, Open }
    transitions {
        Slash done => Idle,
        Slash + Hit => Idle,
        Slash after 4 => t.log("roar"),
        Idle after 2 => t.log("rested"),
        Menu after 10 => pop,
        _ + Open => push(Menu),
    }
}

fn play(boss: &mut Boss, t: &mut Trace, frames: u32, dt: u32) {
    for first in (0..frames).step_by(dt as usize) {
        boss.tick(dt.min(frames - first), t);
    }
    boss.settle(t);
}

#[test]
fn its_moments_fall_among_its_parents_at_any_frame_rate() {
    for dt in [1, 3, 10] {
        let (mut boss, t) = (Boss::new(), &mut Trace::default());
        play(&mut boss, t, 10, dt);
        t.expect("+swing hit roar -swing:4 -recover Recover -slash rested");
    }
}

#[test]
fn its_exit_hooks_run_before_those_of_a_state_that_is_left() {
    let (mut boss, t) = (Boss::new(), &mut Trace::default());
    boss.tick(2, t);
    boss.send(BossEvent::Hit, t);
    t.expect("+swing -swing:1 -slash");
}

#[test]
fn it_is_paused_cloned_and_saved_with_its_parent() {
    for dt in [1, 13] {
        let (mut boss, t) = (Boss::new(), &mut Trace::default());
        boss.tick(2, t);
        boss.send(BossEvent::Open, t);
        t.expect("+swing pause swing pause slash");
        let loaded: Boss = serde_json::from_str(&serde_json::to_string(&boss).unwrap()).unwrap();
        assert_eq!(loaded, boss);
        play(&mut loaded.clone(), t, 13, dt);
        t.expect("resume slash resume swing hit roar -swing:4");
    }
}

#[test]
fn due_in_counts_its_timers() {
    let (mut boss, t, mut naps) = (Boss::new(), &mut Trace::default(), Vec::new());
    while let Some(nap) = boss.due_in(t) {
        naps.push(nap);
        boss.tick(nap, t);
        boss.settle(t);
    }
    assert_eq!(naps, [0, 1, 2, 1, 1, 3, 2]);
}

fsm! {
    #[fsm(time = u32)]
    machine Dialogue;
    states { Asking, final Accepted, final Refused }
    events { Yes, No }
    transitions { Asking + Yes => Accepted, Asking + No => Refused }
}

#[test]
fn it_gets_events_from_a_row_and_can_be_asked_how_it_ended() {
    fsm! {
        #[fsm(time = u32)]
        machine Quest;
        context t: Trace;
        states {
            Talk {
                say: Dialogue = Dialogue::new(),
                script {
                    loop {
                        run say;
                        if say.is(DialogueStateId::Accepted) { break; }
                        t.log("again");
                        *say = Dialogue::new();
                    }
                }
            },
            Off,
        }
        events { Press(DialogueEvent) }
        transitions {
            Talk { say } + Press(answer) => { say.send(answer); }
            Talk done => Off,
        }
    }
    let (mut quest, t) = (Quest::new(), &mut Trace::default());
    for answer in [DialogueEvent::No, DialogueEvent::Yes] {
        quest.tick(1, t);
        quest.send(QuestEvent::Press(answer), t);
        assert_eq!(quest.due_in(t), Some(0));
    }
    quest.settle(t);
    assert_eq!(quest.id(), QuestStateId::Off);
    t.expect("again");
}

#[test]
fn one_that_has_ended_is_not_exited_again() {
    fsm! {
        #[fsm(time = u32)]
        machine Twice;
        context t: Trace;
        states { A { combo: Combo = Combo::new(), script { run combo; run combo; t.log("over"); } } }
        transitions {}
    }
    let (mut m, t) = (Twice::new(), &mut Trace::default());
    m.tick(7, t);
    m.settle(t);
    t.expect("+swing hit -swing:4 -recover over");
}

#[test]
fn with_gives_another_context_and_updates_go_outermost_first_two_levels_deep() {
    struct Lent<'a>(&'a mut Trace);
    struct World {
        t: Trace,
    }
    fsm! {
        machine Patrol<const N: u8>;
        context lent: Lent<'_>;
        states { Walk { update(dt) { lent.0.log(format!("walk{N}:{dt}")) } exit { lent.0.log("halt") } } }
        transitions {}
    }
    fsm! {
        machine Guard;
        context t: Trace;
        states {
            Duty {
                patrol: Patrol<7> = Patrol::new(),
                update { t.log("duty") }
                script { run patrol with &mut Lent(t); }
            },
        }
        transitions {}
    }
    fsm! {
        machine Town;
        context world: World;
        states {
            Day {
                guard: Guard = Guard::new(),
                update { world.t.log("day") }
                script { run guard with &mut world.t; }
            },
        }
        transitions {}
    }
    let (mut town, mut world) = (
        Town::new(),
        World {
            t: Trace::default(),
        },
    );
    town.tick(0.5, &mut world);
    town.stop(&mut world);
    world.t.expect("day duty walk7:0.5 halt");
}

#[test]
fn its_queues_stack_and_limit_are_its_own() {
    fsm! {
        #[fsm(time = u32, limit = 100)]
        machine Counter;
        context count: u32;
        states { Counting { enter { fsm.raise(Next) } }, Aside, final Over }
        events { Next }
        transitions {
            Counting + Next if *count < 60 => { *count += 1; Counting }
            Counting + Next => push(Aside),
            Aside after 2 => pop,
            Counting after 1 => Over,
        }
    }
    fsm! {
        #[fsm(time = u32, limit = 4)]
        machine Outer;
        context count: u32;
        states { A { counter: Counter = Counter::new(), script { run counter; } }, B }
        transitions { A done => B }
    }
    let (mut m, mut count) = (Outer::new(), 0);
    let report = m.tick(10, &mut count);
    assert_eq!(
        (count, report.hit_limit(), report.transitions()),
        (60, false, 61)
    );
    m.settle(&mut count);
    assert_eq!((m.id(), m.elapsed()), (OuterStateId::B, 7));
}

#[test]
fn rows_of_its_own_that_undo_each_other_hit_its_limit() {
    fsm! {
        #[fsm(limit = 3)]
        machine Spin;
        states { A, B }
        transitions { A if true => B, B if true => A }
    }
    fsm! {
        states { Only { spin: Spin = Spin::new(), script { run spin; } } }
        transitions {}
    }
    let mut m = Machine::new();
    for _ in 0..2 {
        let report = m.tick(0.1);
        assert_eq!((report.hit_limit(), report.transitions()), (true, 3));
    }
}

#[test]
fn its_deferred_events_are_offered_again_in_its_parents_ticks() {
    fsm! {
        machine Hero;
        context is_grounded: bool;
        states { Air, final Jumped }
        events { Jump }
        transitions { Air + Jump if *is_grounded => Jumped, Air + Jump => defer }
    }
    fsm! {
        context is_grounded: bool;
        states { Play { hero: Hero = Hero::new(), script { run hero; } }, Won }
        events { Jump }
        transitions {
            Play { hero } + Jump => { hero.send(HeroEvent::Jump, is_grounded); }
            Play done => Won,
        }
    }
    let mut m = Machine::new();
    m.tick(0.1, &mut false);
    m.send(Event::Jump, &mut false);
    m.tick(0.1, &mut true);
    assert_eq!(m.id(), StateId::Won);
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

fsm! {
    #[fsm(time = u32)]
    machine Parser;
    error std::num::ParseIntError;
    states { Reading, final Read }
    transitions { Reading after 1 => { "x".parse::<u8>()?; Read } }
}

#[test]
fn its_errors_convert() {
    fsm! {
        #[fsm(time = u32)]
        machine Loader;
        error Failure;
        states { Loading { parser: Parser = Parser::new(), script { run parser; } } }
        transitions {}
    }
    let mut m = Loader::new();
    m.tick(1).unwrap();
    assert!(m.settle().unwrap_err().is::<std::num::ParseIntError>());
}

#[test]
fn an_async_machine_runs_either_kind() {
    fsm! {
        #[fsm(time = u32)]
        async machine Greeting;
        context t: Trace;
        error Failure;
        states { final Hello { exit { pause().await; t.log("bye") } script { pause().await; t.log("hello"); } } }
        transitions {}
    }
    fsm! {
        #[fsm(time = u32)]
        async machine Host;
        context t: Trace;
        error Failure;
        states {
            Busy {
                greeting: Greeting = Greeting::new(),
                combo: Combo = Combo::new(),
                script { run greeting; run combo; }
            },
        }
        transitions {}
    }
    let (mut host, t) = (Host::new(), &mut Trace::default());
    wait_on_threads(host.tick(2, t)).unwrap();
    wait_for(host.settle(t)).unwrap();
    t.expect("hello bye +swing hit");
}

#[test]
fn a_context_coerces_to_the_one_that_the_machine_wants() {
    fsm! {
        machine Greet;
        context out: dyn std::fmt::Write;
        states { final Hello { enter { out.write_str("hi").unwrap() } } }
        transitions {}
    }
    fsm! {
        context text: String;
        states { A { greet: Greet = Greet::new(), script { run greet; } } }
        transitions {}
    }
    let mut text = String::new();
    Machine::new().settle(&mut text);
    assert_eq!(text, "hi");
}

//! No step begins before what caused it, though a long frame has earlier moments to go through.

use fsm_runtime::prelude::*;

/// Ten frames pass, cut in several ways, and only then does the world change.
macro_rules! assert_next_began {
    ($machine:ident, $next:expr, $ago:expr) => {
        for dt in [1, 2, 5, 10] {
            let mut m = $machine::new();
            for _ in 0..10 / dt {
                m.tick(dt, &mut false);
            }
            m.settle(&mut true);
            assert_eq!(m.elapsed_in($next), Some($ago), "with ticks of {dt}");
        }
    };
}

#[test]
fn a_row_whose_condition_a_guard_has_brought_about_begins_in_the_present() {
    macro_rules! check {
        ($($row:tt)*) => {{
            fsm! {
                #[fsm(time = u32)]
                machine Duel;
                context sees: bool;
                states {
                    Standoff {
                        regions {
                            Hand { states { Draw, final Drawn } },
                            Eye { states { Look, final Seen } },
                            Wind { states { Calm } },
                        }
                    },
                    #[fsm(clock)]
                    Windup,
                }
                transitions { Draw after 1 => Drawn, Look if *sees => Seen, $($row)* => Windup }
            }
            assert_next_began!(Duel, DuelStateId::Windup, 0);
        }};
    }
    check!(Drawn & Seen);
    check!(Seen & Drawn);
    check!(Drawn & !Look);
    check!(Calm & Seen);
    check!(Calm & Seen after 1);
    check!(Hand & Eye done);
    check!(Eye & Hand done);
    check!(Hand & !Look done);
}

fsm! {
    #[fsm(time = u32)]
    machine Scene;
    context sees: bool;
    regions { Camera { script { wait 3; } }, Hero { script { wait until *sees; } } }
    transitions {}
}

#[test]
fn a_join_that_a_wait_until_completes_begins_in_the_present() {
    fsm! {
        #[fsm(time = u32)]
        machine InPlace;
        context sees: bool;
        states {
            Both { regions { Camera { script { wait 3; } }, Hero { script { wait until *sees; } } } },
            #[fsm(clock)]
            Talk,
        }
        transitions { Both done => Talk }
    }
    fsm! {
        #[fsm(time = u32)]
        machine Running;
        context sees: bool;
        states { Both { scene: Scene = Scene::new(), script { run scene; } }, #[fsm(clock)] Talk }
        transitions { Both done => Talk }
    }
    assert_next_began!(InPlace, InPlaceStateId::Talk, 0);
    assert_next_began!(Running, RunningStateId::Talk, 0);
}

#[test]
fn a_machine_without_timers_takes_no_head_start_from_those_of_the_one_that_runs_it() {
    fsm! {
        #[fsm(time = u32)]
        machine Lookout;
        context sees: bool;
        states { Look, Shout, final Done }
        transitions { Look if *sees => Shout, Shout => Done }
    }
    fsm! {
        #[fsm(time = u32)]
        machine Guard;
        context sees: bool;
        states { Watch { lookout: Lookout = Lookout::new(), script { run lookout; } }, Windup }
        transitions { Watch after 1 => {}, Watch done => Windup }
    }
    assert_next_began!(Guard, GuardStateId::Windup, 0);
}

fsm! {
    #[fsm(time = u32, serde)]
    machine Arrival;
    context metres_left: u32;
    states {
        Both {
            regions {
                Camera { script { wait 3; } },
                Hero {
                    update(dt) {
                        *metres_left = metres_left.saturating_sub(dt);
                        if *metres_left == 0 { fsm.finish() }
                    }
                },
            }
        },
        #[fsm(clock)]
        Talk,
    }
    transitions { Both done => Talk }
}

#[test]
fn a_join_that_an_update_completes_begins_in_the_present_even_after_a_load() {
    for dt in [1, 2, 5, 10] {
        let (mut m, mut metres_left) = (Arrival::new(), 10);
        for _ in 0..10 / dt {
            m.tick(dt, &mut metres_left);
        }
        let from_json: Arrival = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
        let from_bytes = postcard::from_bytes(&postcard::to_allocvec(&m).unwrap()).unwrap();
        for mut m in [m, from_json, from_bytes] {
            m.settle(&mut metres_left);
            assert_eq!(m.elapsed_in(ArrivalStateId::Talk), Some(0), "{dt}");
        }
    }
}

#[test]
fn a_join_begins_at_its_timers_moment_if_the_rest_was_done_in_an_earlier_frame() {
    let (mut m, mut metres_left) = (Arrival::new(), 1);
    m.tick(1, &mut metres_left);
    m.tick(9, &mut metres_left);
    m.settle(&mut metres_left);
    assert_eq!(m.elapsed_in(ArrivalStateId::Talk), Some(7));
}

#[test]
fn a_timer_that_an_event_cuts_short_runs_out_with_that_event() {
    fsm! {
        #[fsm(time = u32)]
        machine Hero;
        states { Stunned { length: u32 = 50, is_dazed: bool = true }, Up }
        events { Cure, Slap }
        transitions {
            Stunned { length } after *length => Up,
            Stunned { is_dazed: false } after 3 => Up,
            Stunned { length } + Cure => *length = 3,
            Stunned { is_dazed } + Slap => *is_dazed = false,
        }
    }
    for event in [HeroEvent::Cure, HeroEvent::Slap] {
        for dt in [1, 2, 5, 10] {
            let mut m = Hero::new();
            for _ in 0..10 / dt {
                m.tick(dt);
            }
            m.send(event);
            m.settle();
            let seen = (m.id(), m.elapsed());
            assert_eq!(seen, (HeroStateId::Up, 0), "{event:?}, with ticks of {dt}");
        }
    }
}

//! Clocks count as equal just when nothing can tell them apart.

use fsm_explore::Explorer;
use fsm_runtime::prelude::*;

use crate::{assert_fails, assert_proven};

/// A machine that reaches `Bad` only after resting for a while with no timer running.
macro_rules! finds_bad_in {
    ($moves:expr, { $($hooks:tt)* }, { $($rows:tt)* }) => {{
        fsm! {
            #[fsm(time = u32)]
            machine Toy;
            context limit: u32;
            states { Outer { states { Resting { $($hooks)* }, Away } }, Bad }
            events { Go, Poke }
            transitions { Resting + Go => Away, Away + Go => Resting, $($rows)* }
        }
        let explorer = Explorer::new(Toy::new(), 9).always("good", |it, _| !it.is(ToyStateId::Bad));
        assert_fails(&explorer.run(), $moves, "good");
    }};
}

#[test]
fn whatever_reads_a_clock_tells_its_readings_apart() {
    macro_rules! late {
        ($fsm:expr) => {
            $fsm.elapsed() == 9
        };
    }
    finds_bad_in!(10, {}, { Resting + Poke if fsm.elapsed() == 9 => Bad });
    finds_bad_in!(10, {}, { Resting + Poke if 9 == fsm.elapsed() => Bad });
    finds_bad_in!(10, {}, { Resting + Poke if 10 - fsm.elapsed().min(10) < 2 => Bad });
    finds_bad_in!(10, {}, { Resting + Poke if 18 / (1 + fsm.elapsed()) < 2 => Bad });
    finds_bad_in!(10, {}, { Resting + Poke => if fsm.elapsed() > 8 { Bad } else { Away } });
    finds_bad_in!(10, {}, { Outer + Poke if fsm.elapsed() >= 9 => Bad });
    finds_bad_in!(11, {}, { Resting + Poke if fsm.since(Away) == 8 => Bad });
    finds_bad_in!(10, {}, { Resting + Poke if late!(fsm) => Bad, Away after 1 => Resting });
    finds_bad_in!(9, { script { wait until fsm.elapsed() > 8; } }, { Resting done => Bad, Bad + Poke => Away });
}

#[test]
fn so_does_a_hook_for_every_state_and_a_rule() {
    fsm! {
        #[fsm(time = u32)]
        machine Toy;
        context stay: u32;
        states { Here, There }
        events { Go }
        transitions { Here + Go => There }
        on exit(_state) { *stay = fsm.elapsed() }
    }
    let explorer = || Explorer::new(Toy::new(), 0).budget(500);
    assert_fails(
        &explorer().always("stay", |_, stay| *stay != 6).run(),
        7,
        "stay",
    );

    let explorer = || explorer().without("Go");
    assert_proven(&explorer().run());
    assert_fails(
        &explorer().always("own", |it, _| it.elapsed() != 6).run(),
        6,
        "own",
    );
    let found = explorer()
        .always("any", |it, _| it.elapsed_in(ToyState::Here) != Some(6))
        .run();
    assert_fails(&found, 6, "any");
}

#[test]
fn a_time_that_grows_later_tells_them_apart_too() {
    fsm! {
        #[fsm(time = u32)]
        machine Toy;
        context stun: u32;
        states { Stunned, Free }
        transitions { Stunned after *stun if *stun > 1 => Free }
    }
    let found = Explorer::new(Toy::new(), 1)
        .action("extend", |stun| *stun = 8)
        .without("next moment")
        .always("held", |it, _| it.is(ToyState::Stunned))
        .run();
    assert_fails(&found, 9, "held");

    // Only a clock of 8 or more lets the very move that extends the stun end it.
    let found = Explorer::new(Toy::new(), 1)
        .call("extend, and end it", |it, stun| {
            it.settle(&mut 8);
            *stun = 1;
        })
        .always("held", |it, _| it.is(ToyState::Stunned))
        .run();
    assert_fails(&found, 9, "held");
}

#[test]
fn an_event_that_is_given_a_limit_later_keeps_its_age() {
    fsm! {
        #[fsm(time = u32)]
        machine Toy;
        states { Asleep, Waking, Awake, Rung, Missed }
        events { Ring, Wake }
        transitions {
            Asleep + Ring => defer,
            Asleep + Wake => Waking,
            Waking + Ring => defer(6),
            Waking after 1 => Awake,
            Awake + Ring => Rung,
            Awake => Missed,
        }
    }
    let mut machine = Toy::new();
    machine.send(ToyEvent::Ring);
    let explorer = Explorer::new(machine, ()).without("Ring");
    assert_fails(
        &explorer
            .always("heard", |it, ()| !it.is(ToyState::Missed))
            .run(),
        7,
        "heard",
    );
}

#[test]
fn clocks_that_run_for_ever_unseen_end_no_search() {
    fsm! {
        context is_near: bool;
        states {
            Alive {
                regions {
                    Legs { states { Running, Dashing } },
                    Mind { script { loop { wait until *is_near; wait + Dash; } } },
                }
            },
        }
        events { Dash }
        transitions {
            Running + Dash if fsm.since(Dashing) >= 0.25 => Dashing,
            Dashing after 0.1 => Running,
            Alive after 0.1 => {}
            Mind if *is_near for 0.05 => {}
        }
    }
    let explorer = Explorer::new(Machine::new(), false).action("turn", |it| *it = !*it);
    assert_proven(
        &explorer
            .can_reach("a dash", |it, _| it.is(StateId::Dashing))
            .run(),
    );
}

#[test]
fn rounding_makes_no_new_situations() {
    fsm! {
        states { Red, Green, Amber }
        transitions { Red after 0.7 => Green, Green after 1.1 => Amber, Amber after 0.3 => Red }
    }
    let found = Explorer::new(Machine::new(), ()).run();
    assert_proven(&found);
    assert_eq!(found.situations(), 42 + 66 + 18);
}

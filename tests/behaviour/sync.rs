//! `sync`

use fsm_runtime::prelude::*;

use crate::trace::{Trace, panic_message};
use GameEvent::*;

fsm! {
    #[fsm(queue = 1)]
    machine Game;
    context t: Trace;
    states {
        World {
            regions {
                Zone { states { Town, Cave { depth: u8 = 0, enter(from) { t.log(format!("{from:?}>{depth}")) } } } },
                Sky { states { Day { exit(to) { t.log(format!(">{to}")) } }, Night } },
            }
        },
        Menu { visits: u8 = 0, enter { *visits += 1 } },
        Shop,
    }
    events { Dig, Dusk, Open, Buy, Swap, Quit, Noise }
    transitions {
        Cave { depth } + Dig => *depth += 1,
        Town + Dig => Cave,
        Day + Dusk => Night,
        _ + Open => push(Menu),
        _ + Buy => push(Shop),
        #[fsm(allow(stack_leak))]
        Menu + Swap => Shop,
        _ + Quit => reset(Shop),
        _ + Noise => {}
    }
    on enter(state) { t.log(format!("+{state}")); if t.has("noisy") { fsm.raise(Noise) } }
    on exit(state) { t.log(format!("-{state}")) }
    on pause(state) { t.log(format!("({state}")) }
    on resume(state) { t.log(format!("{state})")) }
}

fn after(events: &[GameEvent]) -> Game {
    let (mut m, t) = (Game::new(), &mut Trace::default());
    m.start(t);
    events.iter().for_each(|event| _ = m.send(*event, t));
    m
}

#[track_caller]
fn assert_hooks(mut m: Game, other: Game, expected: &str) {
    let t = &mut Trace::default();
    t.set("noisy");
    m.sync(&other, t);
    t.expect(expected);
    assert_eq!(m, other);
}

#[test]
fn only_the_states_that_differ_run_their_hooks() {
    assert_hooks(after(&[Dig]), after(&[Dig, Dig]), "");
    assert_hooks(after(&[]), after(&[Dig, Dig]), "-Town Some(Town)>1 +Cave");
    assert_hooks(
        after(&[Dig]),
        after(&[Dusk]),
        ">Night -Day -Cave +Town +Night",
    );
    assert_hooks(
        after(&[]),
        after(&[Quit]),
        ">Shop -Day -Sky -Town -Zone -World +Shop",
    );
}

#[test]
fn the_stack_is_paused_and_resumed() {
    let pauses = "(Day (Sky (Town (Zone (World";
    assert_hooks(
        after(&[]),
        after(&[Open, Buy]),
        &format!("{pauses} +Menu (Menu +Shop"),
    );
    assert_hooks(
        after(&[Open, Buy]),
        after(&[]),
        "-Shop -Menu World) Zone) Town) Sky) Day)",
    );
    assert_hooks(after(&[Open]), after(&[Open, Swap]), "-Menu +Shop");
    assert_hooks(
        after(&[Dig, Open]),
        after(&[]),
        "-Menu -Cave World) Zone) +Town Sky) Day)",
    );
    assert_hooks(
        after(&[Dig, Open]),
        after(&[Open]),
        "-Menu -Cave +Town (Town +Menu",
    );
}

#[test]
fn a_machine_that_has_not_started_has_no_states() {
    assert_hooks(
        Game::new(),
        after(&[Dig]),
        "+World +Zone None>0 +Cave +Sky +Day",
    );
    assert_hooks(Game::new(), after(&[Quit, Open]), "+Shop (Shop +Menu");
    assert_hooks(after(&[Quit, Open]), Game::new(), "-Menu -Shop");
    assert_hooks(Game::new(), Game::new(), "");
}

#[test]
fn the_machine_is_equal_even_if_a_hook_panics_or_fails() {
    let (mut m, other, t) = (after(&[]), after(&[Dig]), &mut Trace::default());
    t.panic_at("-Town");
    assert_eq!(panic_message(|| m.sync(&other, t)), "-Town");
    assert_eq!(m, other);

    fsm! {
        machine Lamp;
        context t: Trace;
        error u8;
        states { Off { exit { return Err(1); } }, On { enter { t.log("on"); return Err(2); } } }
        transitions { Off if false => On }
    }
    let (mut m, mut other, t) = (
        Lamp::new(),
        Lamp::starting_in(LampState::On),
        &mut Trace::default(),
    );
    assert_eq!((m.start(t), other.start(t)), (Ok(()), Err(2)));
    assert_eq!(m.sync(&other, t).unwrap_err(), 1);
    t.expect("on on");
    assert_eq!(m, other);
}

#[test]
fn without_a_context_it_takes_none() {
    fsm! { machine Plain; states { A, B } transitions { A if false => B } }
    fsm! { machine Risky; error u8; states { A { exit { return Err(7); } }, B } transitions { A if false => B } }
    let mut plain = Plain::new();
    plain.sync(&Plain::starting_in(PlainState::B));
    assert_eq!(plain.id(), PlainState::B);
    assert_eq!(
        Risky::new().sync(&Risky::starting_in(RiskyState::B)),
        Err(7)
    );
}

mod with_a_run {
    use super::*;

    fsm! {
        #[fsm(time = u32)]
        machine Combo;
        context t: Trace;
        states { Jab, Kick, final Over }
        transitions { Jab after 1 => Kick, Kick after 1 => Over }
        on enter(state) { t.log(format!("+{state}")) }
        on exit(state) { t.log(format!("-{state}")) }
        on pause(state) { t.log(format!("({state}")) }
        on resume(state) { t.log(format!("{state})")) }
    }

    fsm! {
        #[fsm(time = u32)]
        machine Boss;
        context t: Trace;
        states {
            final Fight { combo: Combo = Combo::new(), enter { *combo = Combo::new() } script { run combo; wait 9; } },
            Menu,
        }
        events { Open }
        transitions { Fight + Open => push(Menu) }
        on enter(state) { t.log(format!("+{state}")) }
        on exit(state) { t.log(format!("-{state}")) }
        on pause(state) { t.log(format!("({state}")) }
        on resume(state) { t.log(format!("{state})")) }
    }

    fn at(time: u32, is_paused: bool) -> Boss {
        let (mut m, t) = (Boss::new(), &mut Trace::default());
        m.tick(time, t);
        m.settle(t);
        if is_paused {
            m.send(BossEvent::Open, t);
        }
        m
    }

    #[test]
    fn its_states_are_left_and_gained_as_if_written_in_place() {
        for (mut m, other, expected) in [
            (Boss::new(), at(1, false), "+Fight +Kick"),
            (Boss::new(), at(1, true), "+Fight +Kick (Kick (Fight +Menu"),
            (at(0, false), at(1, false), "-Jab +Kick"),
            (at(0, false), at(2, false), "-Jab"),
            (at(2, false), at(0, false), "+Jab"),
            (at(0, false), at(0, true), "(Jab (Fight +Menu"),
            (at(0, true), at(0, false), "-Menu Fight) Jab)"),
            (at(0, true), at(1, false), "-Menu -Jab Fight) +Kick"),
            (at(0, true), at(1, true), "-Jab +Kick (Kick"),
            (at(0, true), Boss::new(), "-Menu -Jab -Fight"),
        ] {
            let t = &mut Trace::default();
            m.sync(&other, t);
            t.expect(expected);
            assert_eq!(m, other);
        }
    }
}

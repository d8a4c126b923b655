//! What a failure says.

use std::process::Command;

use fsm_explore::Explorer;
use fsm_runtime::fsm;

use crate::{assert_fails, assert_proven, assert_says};

#[derive(Clone, Debug, Default)]
struct Arena {
    is_seen: bool,
    is_sharp: bool,
}

const FIRST_LINE: u32 = line!();
fsm! {
    machine Knight;
    context arena: Arena;
    states {
        Idle,
        Swinging { script { wait 0.5; arena.is_sharp = true; wait 0.25; arena.is_sharp = false; } },
        Dead,
        Dancing,
    }
    events { Hit(u32) }
    transitions {
        Idle if arena.is_seen => Swinging,
        Swinging done => Idle,
        _ + Hit(damage) if damage > 99 => Dancing,
        _ + Hit(damage) if damage > 30 => Dead,
        #[cfg(any())]
        Idle + Hit(_) => Dead,
    }
}

fn knight() -> Explorer<'static, Knight, Arena, KnightEvent> {
    Explorer::new(Knight::new(), Arena::default())
        .event(KnightEvent::Hit(40))
        .action("the \"hero\" shows", |arena| arena.is_seen = true)
}

fn careful_knight() -> Explorer<'static, Knight, Arena, KnightEvent> {
    knight().always("only a swing cuts", |knight, arena| {
        !arena.is_sharp || knight.is(KnightState::Swinging)
    })
}

macro_rules! pasted {
    ($explorer:expr, $($call:tt)*) => {{
        let found = $explorer.run();
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        assert!(squeezed(&found.to_string()).contains(&squeezed(stringify!($($call)*))), "{found}");
        let again = $explorer $($call)* .run();
        assert_eq!(again.moves(), found.moves(), "{again}");
        assert_eq!(again.to_string().lines().next(), found.to_string().lines().next());
        assert!(!again.is_ok() && !again.is_exhaustive());
    }};
}

#[test]
fn a_failure_names_the_rule_and_shows_each_move() {
    let text = careful_knight().run().to_string();
    let expected = r#"The rule "only a swing cuts" is broken.
The shortest play has 3 moves:
       start                 Idle      Arena { is_seen: false, is_sharp: false }
    1. the "hero" shows      Swinging  Arena { is_seen: true, is_sharp: false }
    2. next moment (in 0.5)  Swinging  Arena { is_seen: true, is_sharp: true }
    3. Hit(40)               Dead
The machine is then Knight { state: Dead,"#;
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn the_replay_can_be_pasted() {
    pasted!(careful_knight(), .replay(["the \"hero\" shows", "next moment", "Hit(40)"]));
}

#[test]
fn so_can_that_of_a_lost_goal_and_that_of_no_moves() {
    pasted!(knight().can_reach("a swing", |it, _| it.is(KnightState::Swinging)), .replay(["Hit(40)"]));
    pasted!(knight().always("never", |_, _| false), .replay([]));
}

#[test]
fn a_replay_plays_nothing_else() {
    let explorer = careful_knight().can_reach("a swing", |it, _| it.is(KnightState::Swinging));
    let found = explorer.replay(["next moment", "frame"]).run();
    assert!(found.is_ok() && !found.is_exhaustive(), "{found}");
    assert_says(&found, "next moment (there is none)");
}

#[test]
#[should_panic(
    expected = "there is no move \"Hit(4)\"; the moves are [\"next moment\", \"frame\", \"Hit(40)\""
)]
fn a_replay_of_an_unknown_move_is_refused() {
    let _ = knight().replay(["Hit(4)"]).run();
}

#[test]
#[should_panic(expected = "a frame must be finite and more than zero")]
fn a_frame_of_no_time_is_refused() {
    let _ = knight().frame(0.0);
}

#[test]
fn moves_of_one_name_are_kept_apart() {
    let explorer = || {
        let explorer = knight().action("frame", |arena| arena.is_sharp = true);
        explorer.always("blunt", |_, arena| !arena.is_sharp)
    };
    pasted!(explorer(), .replay(["frame #2"]));
}

#[test]
fn it_lists_just_the_rows_and_states_never_reached() {
    let found = knight().run();
    assert_proven(&found);
    let expected = format!(
        "Never reached:\n  {file}:{}: the state `Dancing` of Knight\n  {file}:{}: the row `_ + Hit(damage) if damage > 99` of Knight",
        FIRST_LINE + 8,
        FIRST_LINE + 14,
        file = file!(),
    );
    assert!(found.to_string().ends_with(&expected), "{found}");
}

#[test]
fn a_state_that_is_only_passed_through_is_reached() {
    fsm! {
        states { Choosing, Here, Between, There }
        events { Go }
        transitions { Choosing => Here, Here + Go => Between, Between => There }
    }
    let found = Explorer::new(Machine::new(), ()).run();
    assert!(
        found
            .to_string()
            .ends_with("exhaustive, with 2 situations."),
        "{found}"
    );
}

#[test]
fn a_lost_goal_is_reported_if_its_play_is_the_shorter() {
    let found = careful_knight()
        .can_reach("a swing", |it, _| it.is(KnightState::Swinging))
        .run();
    assert_fails(&found, 1, "The goal \"a swing\" can no longer be reached.");
}

#[test]
fn a_panic_is_a_finding() {
    let found = knight()
        .action("sneeze", |arena| assert!(!arena.is_sharp, "bless you"))
        .can_reach("death", |it, _| it.is(KnightState::Dead))
        .run();
    assert_fails(
        &found,
        3,
        concat!("The code panicked: bless you (at ", file!()),
    );
    println!("{found}");
    let _ = std::panic::catch_unwind(|| panic!("an unrelated panic"));
}

#[test]
fn a_panic_is_printed_once_and_others_as_ever() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test
        .args(["--exact", "reports::a_panic_is_a_finding", "--nocapture"])
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    for words in ["bless you", "an unrelated panic"] {
        assert_eq!(text.matches(words).count(), 1, "{text}");
    }
}

//! Steps on stderr and in `tracing`.

use fsm_runtime::{fsm, inspect};

use crate::support::{game, run};

const LINE: u32 = line!() + 2;
fsm! {
    machine Door;
    states { Shut, Open }
    events { Push(u8) }
    transitions {
        Shut + Push => Open,
        Open after 1.0 => Shut,
    }
}

fn play() {
    let mut door = Door::new();
    inspect::label(&mut door, "front\ndoor");
    door.send(DoorEvent::Push(1));
    door.send(DoorEvent::Push(2));
    door.tick(1.0);
    door.tick(1.0);
}

#[test]
fn the_log_has_a_line_for_each_step() {
    let log = run(game(play).env("FSM_LOG", "1"));
    let line = |what, below| {
        format!(
            "fsm: Door #1 (front\\ndoor): {what} at {}:{}",
            file!(),
            LINE + below
        )
    };
    assert_eq!(
        log.lines().collect::<Vec<_>>(),
        [
            line("Push(1): Shut -> Open, by `Shut + Push => Open`", 4),
            line("Push(2): unhandled in Open", 0),
            line("poll: Open -> Shut, by `Open after 1.0 => Shut`", 5),
        ]
    );
}

#[test]
fn tracing_gets_the_same_steps() {
    let log = run(&mut game(|| {
        let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
        subscriber
            .without_time()
            .with_writer(std::io::stderr)
            .init();
        inspect::trace();
        play();
    }));
    assert_eq!(log.lines().count(), 3);
    assert_eq!(
        log.lines().nth(1).unwrap(),
        format!(
            r#"DEBUG fsm: Push(2): unhandled in Open machine="Door" instance=1 label="front\ndoor" file={:?} line={LINE}"#,
            file!(),
        )
    );
}

#[test]
fn each_line_of_the_log_points_at_its_cause() {
    let line = line!();
    macro_rules! oven {
        ($cold:ident, $($event:ident)*) => {
            fsm! {
                machine Oven;
                context fault: u8;
                error u8;
                states {
                    $cold,
                    Hot {
                        update { if *fault == 1 { return Err(1) } }
                        script { wait 9.0; }
                    },
                }
                events { Light, Open, $($event),* }
                transitions {
                    Hot if { assert_ne!(*fault, 2); false } => $cold,
                    $cold + Light => Hot,
                    Hot + Open => defer(0.5),
                    Hot + Light => { Err(3)? }
                    $(_ + $event => {})*
                }
            }
        };
    }
    oven!(Cold, Knock);
    let log = run(game(|| {
        let mut oven = Oven::new();
        let _ = oven.send(OvenEvent::Light, &mut 0);
        let _ = oven.send(OvenEvent::Open, &mut 0);
        let _ = oven.tick(1.0, &mut 0);
        let _ = oven.tick(0.0, &mut 1);
        let _ = oven.send(OvenEvent::Light, &mut 0);
        let _ = oven.send(OvenEvent::Knock, &mut 0);
        let _ = std::panic::catch_unwind(move || oven.settle(&mut 2));
    })
    .env("FSM_LOG", "1"));
    for (what, below) in [
        ("Cold -> Hot", 17),
        ("the script of Hot", 11),
        ("deferred Open expired", 18),
        ("returned an error", 10),
        ("returned an error", 19),
        ("Knock", 20),
        ("panicked", 16),
    ] {
        let place = format!(" at {}:{}", file!(), line + below);
        let says_so =
            |said: &str| said.starts_with("fsm:") && said.contains(what) && said.ends_with(&place);
        assert!(log.lines().any(says_so), "{what}{place}\n{log}");
    }
}

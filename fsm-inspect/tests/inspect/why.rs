//! Each verdict, and what is shown of a moment.

use fsm_runtime::fsm;
use serde_json::json;

use crate::support::replay;

#[test]
fn an_interrupt_is_held_back() {
    fsm! {
        context body: (u32, u32);
        states { Aiming { states { Steady, Firing } }, Dead }
        transitions {
            #[fsm(allow(holds_back))]
            !Dead if body.0 == 0 => Steady,
            _ if body.1 == 0 => Dead,
            Steady after 0.5 => Firing,
        }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.tick(0.3, &mut (1, 1));
        machine.tick(0.1, &mut (0, 0));
        machine.tick(0.1, &mut (1, 0));
    });
    assert_eq!(
        page.why(1),
        [
            "poll: nothing fired",
            "  !Dead if body.0 == 0: guard false",
            "  _ if body.1 == 0: guard false",
            "  Steady after 0.5: not due (0 of 0.5)",
        ]
    );
    assert_eq!(
        page.why(2),
        [
            "poll: nothing fired",
            "  !Dead if body.0 == 0: already at its target, so it holds back later interrupts",
            "  _ if body.1 == 0: held back by !Dead if body.0 == 0",
            "  Steady after 0.5: not due (0.3 of 0.5)",
        ]
    );
    assert_eq!(
        page.why(3),
        [
            "poll: Steady -> Dead",
            "  !Dead if body.0 == 0: guard false",
            "  _ if body.1 == 0: taken",
            "  Steady after 0.5: below the row that won, _ if body.1 == 0",
            "poll: nothing fired",
            "  _ if body.1 == 0: already at its target",
        ]
    );
}

#[test]
fn events_are_taken_or_not() {
    fsm! {
        states { Idle, Hurt }
        events { Hit(u32), Heal }
        transitions {
            Idle + Hit(0) => {}
            Idle + Hit(n) if n > 9 => Idle,
            Idle + Hit => Hurt,
            _ + Hit(_) => {}
            Hurt + Heal => Idle,
        }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.send(Event::Heal);
        let _ = machine.handle_event(Event::Hit(10));
        machine.send(Event::Hit(3));
    });
    assert_eq!(page.why(1), ["Heal: unhandled in Idle"]);
    assert_eq!(page.moment(2)["cause"], "handle_event");
    assert_eq!(
        page.why(2)[..3],
        [
            "Hit(10): no transition",
            "  Idle + Hit(0): its pattern doesn't fit",
            "  Idle + Hit(n) if n > 9: taken",
        ]
    );
    assert_eq!(
        page.why(3),
        [
            "Hit(3): Idle -> Hurt",
            "  Idle + Hit(0): its pattern doesn't fit",
            "  Idle + Hit(n) if n > 9: guard false",
            "  Idle + Hit: taken",
            "  _ + Hit(_): below the row that won, Idle + Hit",
        ]
    );
}

#[test]
fn rows_of_regions_share_an_event_or_lose() {
    fsm! {
        states {
            On { regions { Legs { states { Still, Rolling } }, Arms { states { Low, High } } } },
            Off,
        }
        events { Go, Quit }
        transitions {
            Low & Rolling + Go => Low,
            Still + Go => Rolling,
            Low + Go => High,
            On + Go => {}
            Rolling + Quit => Still,
            #[fsm(allow(region_conflict))]
            High + Quit => Off,
        }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.send(Event::Go);
        machine.send(Event::Quit);
    });
    assert_eq!(
        page.why(1),
        [
            "Go: Still & Low -> Rolling & High",
            "  Low & Rolling + Go: Rolling isn't active",
            "  Still + Go: taken",
            "  Low + Go: taken",
            "  On + Go: below the row that won, Still + Go",
        ]
    );
    assert_eq!(
        page.why(2),
        [
            "Quit: Rolling -> Still",
            "  Rolling + Quit: taken",
            "  High + Quit: lost to Rolling + Quit",
        ]
    );
}

#[test]
fn timers_scripts_and_done_rows_wait() {
    fsm! {
        #[fsm(time = u32)]
        machine Boss;
        context seen: bool;
        states { Volley { shots: u8 = 0, script { *shots += 1; wait 4; } }, Rest }
        transitions {
            Volley after 1 => {}
            Volley if *seen for 9 => Rest,
            Volley done => Rest,
        }
    }
    let page = replay(|| {
        let mut boss = Boss::new();
        for _ in 0..3 {
            boss.tick(1, &mut true);
        }
    });
    assert!(page.why(1).contains(&"the script of Volley: ran".into()));
    assert_eq!(
        page.why(3),
        [
            "poll: nothing fired",
            "  Volley after 1: has already fired",
            "  Volley if *seen for 9: not due (2 of 9)",
            "  Volley done: its state hasn't finished",
        ]
    );
    let moment = page.moment(3);
    assert_eq!(
        moment["fields"],
        json!([{ "state": 0, "name": "shots", "text": "1" }])
    );
    assert_eq!(moment["clocks"], json!([{ "state": 0, "time": "3" }]));
    assert_eq!(
        moment["scripts"],
        json!([{ "state": 0, "wait": 0, "time": "3 of 4", "progress": 0.75 }])
    );
    assert_eq!(
        page.get("chart?machine=0")["machine"]["states"][0]["waits"][0]["text"],
        "wait 4"
    );
}

#[test]
fn queues_and_the_stack_show_and_their_events_are_followed() {
    fsm! {
        #[fsm(stack = 1, requests)]
        machine Menus;
        states { Game { level: u8 = 3 }, Menu { update { fsm.raise(Open) } } }
        events { Open, Jump }
        transitions {
            _ + Open => push(Menu),
            _ + Jump => defer(1.0),
        }
    }
    let page = replay(|| {
        let mut menus = Menus::new();
        menus.send(MenusEvent::Open);
        menus.send(MenusEvent::Jump);
        menus.tick(0.5);
        menus.tick(0.5);
        menus.request(MenusState::Menu, 0);
        menus.settle();
    });
    assert_eq!(page.why(2)[0], "Jump: deferred");
    assert_eq!(
        page.moment(3)["waiting"],
        json!([
            { "queue": "suspended", "text": "Game { level: 3 }" },
            { "queue": "raised", "text": "Open" },
            { "queue": "deferred", "text": "Jump" },
        ])
    );
    assert_eq!(page.why(4)[0], "raised Open: refused");
    assert_eq!(page.why(5).last().unwrap(), "deferred Jump expired");
    assert!(
        page.why(5)
            .contains(&"poll: Menu again, took the request".into())
    );
}

#[test]
fn the_step_limit_names_the_rows_that_loop() {
    let line = line!();
    fsm! {
        #[fsm(limit = 5)]
        machine Spinner;
        context spin: bool;
        states { Start, Left, Right }
        transitions {
            Start => Left,
            Left if *spin => Right,
            Right => Left,
        }
    }
    let page = replay(|| _ = Spinner::new().settle(&mut true));
    let (left, right) = (line + 8, line + 9);
    assert_eq!(
        *page.why(1).last().unwrap(),
        format!(
            "hit the step limit, looping through `Left if *spin => Right` (line {left}, 2 times), \
         `Right => Left` (line {right}, 2 times)"
        )
    );
}

#[test]
fn an_error_or_a_panic_is_no_verdict() {
    fsm! {
        context answer: Option<Result<bool, u8>>;
        error u8;
        states { Asking, Done }
        transitions { Asking if answer.unwrap()? => Done }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        assert_eq!(machine.settle(&mut Some(Err(7))), Err(7));
        let mut settle = std::panic::AssertUnwindSafe(|| machine.settle(&mut None));
        assert!(std::panic::catch_unwind(move || (*settle)()).is_err());
        assert!(machine.settle(&mut Some(Ok(true))).is_ok());
    });
    let row = "  Asking if answer.unwrap()?: no verdict before the call ended";
    assert_eq!(page.why(1)[1..], [row, "returned an error"]);
    assert_eq!(page.why(2)[1..], [row, "panicked"]);
    assert_eq!(page.why(3)[0], "poll: Asking -> Done");
}

#[test]
fn a_machine_inside_another_keeps_its_own_notes() {
    fsm! {
        machine Inner;
        states { Up, Down }
        transitions { Up => Down }
    }
    fsm! {
        machine Outer;
        context inner: Inner;
        states { Waiting, Over }
        transitions {
            Waiting if inner.settle().transitions() == 0 => Over,
            Waiting after 1.0 => Over,
        }
    }
    let page = replay(|| _ = Outer::new().settle(&mut Inner::new()));
    assert_eq!(
        page.why(1),
        [
            "poll: nothing fired",
            "  Waiting if inner.settle().transitions() == 0: guard false",
            "  Waiting after 1.0: not due (0 of 1)",
        ]
    );
    assert_eq!(page.get("view?machine=1")["crowd"]["taken"], json!([1]));
}

#[test]
fn scrubbing_back_shows_the_fields_of_that_call() {
    struct Opaque;
    fsm! {
        #[fsm(skip_derive(Debug, Clone, PartialEq))]
        states {
            Round {
                ticks: u32 = 0,
                update { *ticks += 1 }
                states { Play { secret: Opaque = Opaque, long: String = "é".repeat(9999) } }
            },
        }
        transitions {}
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        (0..5).for_each(|_| _ = machine.tick(0.1));
    });
    let field = |call, at: usize| page.moment(call)["fields"][at]["text"].clone();
    assert_eq!([field(2, 0), field(4, 0), field(4, 1)], ["2", "4", "_"]);
    assert_eq!(field(4, 2), format!("\"{} […]", "é".repeat(199)));
}

#[test]
fn a_generic_machine_with_a_shared_enum_and_a_let_guard() {
    enum Input {
        Key(Option<u8>),
        Quit,
    }
    fsm! {
        machine Menu<T: Default>;
        states { Open { choice: T = T::default() }, Shut }
        events Input;
        transitions { Open + Key(key) if let Some(1) = key => Shut }
    }
    let page = replay(|| {
        let mut menu = Menu::<u8>::new();
        for input in [Input::Quit, Input::Key(None), Input::Key(Some(1))] {
            menu.send(input);
        }
    });
    let row = |verdict| format!("  Open + Key(key) if let Some(1) = key: {verdict}");
    assert_eq!(page.why(1), ["_: unhandled in Open"]);
    assert_eq!(
        page.why(2),
        ["Key: unhandled in Open".into(), row("guard false")]
    );
    assert_eq!(page.why(3), ["Key: Open -> Shut".into(), row("taken")]);
}

#[test]
fn each_step_says_how_long_ago_its_moment_was() {
    fsm! {
        states { Swing, Rest }
        events { Press }
        transitions { Swing after 0.25 => Rest, Rest after 0.5 => Swing, Swing + Press => defer(0.125) }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.send(Event::Press);
        machine.tick(0.875);
        machine.settle();
    });
    let moment = page.moment(3);
    let steps = moment["steps"].as_array().unwrap();
    let moves = steps
        .iter()
        .filter(|step| step["result"].as_str().unwrap().contains("->"));
    assert_eq!(
        moves
            .map(|step| json!([step["ago"], step["result"]]))
            .collect::<Vec<_>>(),
        [
            json!(["0.625", "Swing -> Rest"]),
            json!(["0.125", "Rest -> Swing"])
        ]
    );
    assert_eq!(steps.last().unwrap()["ago"], json!(null));
    assert_eq!(
        moment["notices"],
        json!(["deferred Press expired, 0.75 ago"])
    );
}

#[test]
fn a_script_takes_an_event_and_a_sync_keeps_the_instance() {
    use fsm_runtime::prelude::*;
    fsm! {
        states { Talk { script { wait + Press; } }, Over }
        events { Press }
        transitions { Talk done => Over }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.settle();
        let saved = machine.clone();
        machine.send(Event::Press);
        machine.settle();
        machine.sync(&saved);
        machine.settle();
    });
    assert_eq!(page.why(2), ["Press: taken by the script of Talk"]);
    assert_eq!(page.why(4), ["sync: Over -> Talk"]);
    assert_eq!(page.moment(5)["cause"], "settle");
}

#[test]
fn an_error_is_offered_to_the_failed_rows() {
    fsm! {
        error u8;
        states { Loading, Retrying }
        events { Fail(u8) }
        transitions {
            _ + Fail(code) => { Err(code)? }
            Loading failed(1) => Retrying,
        }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        assert!(machine.send(Event::Fail(2)).is_err() && machine.send(Event::Fail(1)).is_ok());
    });
    assert_eq!(
        page.why(1)[1..],
        [
            "  _ + Fail(code): taken",
            "an error: no row took it",
            "  Loading failed(1): it isn't for this error",
            "returned an error"
        ]
    );
    assert_eq!(
        page.why(2)[2..],
        [
            "an error: Loading -> Retrying",
            "  Loading failed(1): taken"
        ]
    );
}

//! `SOURCE failed(PATTERN)`

use fsm_runtime::Outcome::{Goto, Stay};
use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves};

/// Fails with `name` if that flag is set.
fn risk(t: &Trace, name: &'static str) -> Result<bool, &'static str> {
    if t.has(name) { Err(name) } else { Ok(true) }
}

fn with(flags: &[&'static str]) -> Trace {
    let mut t = Trace::default();
    flags.iter().for_each(|flag| t.set(flag));
    t
}

fsm! {
    #[fsm(time = u32)]
    machine Download;
    context t: Trace;
    error &'static str;
    states {
        Online {
            tries: u8 = 0,
            states {
                Fetching {
                    enter { risk(t, "enter")?; }
                    exit { risk(t, "exit")?; }
                    update { risk(t, "update")?; }
                    script { t.log("get"); wait 1; risk(t, "script")?; }
                },
                Waiting,
            }
        },
        final Done,
        Offline,
    }
    events { Pause, Check }
    transitions {
        Fetching done => Done,
        Fetching + Pause => Waiting,
        Fetching + Check if risk(t, "guard")? => {}
        _ + Check => { risk(t, "any")?; }
        Waiting after 2 => Fetching,

        Fetching { tries } failed(why @ ("script" | "update" | "guard" | "enter" | "exit")) if *tries < 2 => {
            *tries += 1;
            t.log(why);
            risk(t, "own")?;
            Waiting
        }
        Waiting failed("any") => t.log("leaf"),
        Online failed(why) if why != "any" => { t.log(format!("parent:{why}")); Offline }
    }
    on transition { risk(t, "announce")?; }
    on unhandled { risk(t, "unhandled")?; }
}

fn fetching() -> Download {
    let mut m = Download::new();
    m.tick(0, &mut Trace::default()).unwrap();
    m
}

#[test]
fn a_script_that_fails_backs_off_and_tries_again_until_its_parent_gives_up() {
    let (mut m, t) = (Download::new(), &mut with(&["script"]));
    for _ in 0..9 {
        m.tick(1, t).unwrap();
    }
    t.expect("get script get script get parent:script");
    assert_eq!(m.id(), DownloadStateId::Offline);
}

#[test]
fn a_long_frame_does_not_use_up_the_back_off() {
    let (mut m, t) = (fetching(), &mut with(&["script"]));
    m.tick(100, t).unwrap();
    assert_eq!(m.settle(t).unwrap().transitions(), 1);
    assert_eq!((m.id(), m.due_in(t)), (DownloadStateId::Waiting, Some(2)));
}

#[test]
fn an_error_of_update_is_taken_before_tick_returns() {
    for mut m in [fetching(), Download::new()] {
        let report = m.tick(0, &mut with(&["update"])).unwrap();
        assert_eq!(
            (m.id(), report.transitions()),
            (DownloadStateId::Waiting, 1)
        );
    }
}

#[test]
fn start_send_and_force_offer_their_errors_too() {
    let mut m = Download::new();
    assert_eq!(m.start(&mut with(&["enter"])), Ok(()));
    assert_eq!(m.id(), DownloadStateId::Waiting);

    let report = m.force(DownloadState::Fetching, &mut with(&["enter"]));
    assert_eq!(
        (report.unwrap().transitions(), m.id()),
        (2, DownloadStateId::Waiting)
    );

    let outcome = fetching().send(DownloadEvent::Check, &mut with(&["guard"]));
    assert_eq!(outcome, Ok(Goto(DownloadStateId::Waiting)));
}

#[test]
fn a_state_that_has_been_left_is_not_offered_its_error_but_its_parent_is() {
    let t = &mut with(&["exit"]);
    let outcome = fetching().send(DownloadEvent::Pause, t);
    assert_eq!(outcome, Ok(Goto(DownloadStateId::Offline)));
    t.expect("parent:exit");
}

#[test]
fn the_error_of_a_row_from_any_state_is_the_leafs() {
    let (mut m, t) = (
        Download::starting_in(DownloadState::Waiting),
        &mut with(&["any"]),
    );
    assert_eq!(m.send(DownloadEvent::Check, t), Ok(Stay));
    t.expect("leaf");
    assert_eq!(
        Download::starting_in(DownloadState::Offline).send(DownloadEvent::Check, t),
        Err("any")
    );
}

#[test]
fn the_errors_of_a_failed_row_and_of_the_machines_own_hooks_are_returned() {
    let mut m = fetching();
    assert_eq!(
        m.send(DownloadEvent::Check, &mut with(&["guard", "own"])),
        Err("own")
    );
    assert_eq!(
        m.send(DownloadEvent::Pause, &mut with(&["announce"])),
        Err("announce")
    );
    assert_eq!(
        m.send(DownloadEvent::Pause, &mut with(&["unhandled"])),
        Err("unhandled")
    );
    assert_eq!(m.id(), DownloadStateId::Waiting);
}

#[test]
fn handle_event_stop_and_sync_take_no_row() {
    let t = &mut with(&["guard", "exit"]);
    assert_eq!(
        fetching().handle_event(DownloadEvent::Check, t).err(),
        Some("guard")
    );
    assert_eq!(fetching().stop(t), Err("exit"));
    assert_eq!(fetching().sync(&Download::new(), t), Err("exit"));
    t.expect("");
}

#[test]
fn a_call_takes_one_row_for_each_state() {
    fsm! {
        context tries: u8;
        error u8;
        states { Trying { enter { *tries += 1; return Err(*tries); } } }
        transitions { Trying failed => Trying }
    }
    let (mut m, mut tries) = (Machine::new(), 0);
    assert_eq!(m.start(&mut tries), Err(2));
    assert_eq!(m.force(State::Trying, &mut tries), Err(4));
}

#[test]
fn every_region_that_fails_in_one_update_is_offered_its_own_error() {
    fsm! {
        context t: Trace;
        error Box<dyn std::error::Error>;
        regions {
            A { states { A1 { update { Err("a")? } }, A2 } },
            B { states { B1 { update { Err("b")? } }, B2 } },
            C { update { Err("c")? } },
            D { update { Err("d")? } },
            E { update { Err("e")? } },
            F { update { Err("f")? } },
        }
        transitions {
            B1 failed(error) => { t.log(error); B2 }
            A failed => A2,
            _ failed(error) if error.to_string() != "e" || !t.has("strict") => t.log(error),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    assert_eq!(TryDrive::tick(&mut m, 1.0, t).unwrap().transitions(), 2);
    t.expect("b c d e f");
    assert_eq!(leaves(&m), "A2 B2 C D E F");
    t.set("strict");
    assert_eq!(m.tick(1.0, t).unwrap_err().to_string(), "e");
    t.expect("c d f");
}

#[test]
fn each_state_of_a_row_is_offered_only_its_own_errors() {
    fsm! {
        error u8;
        states {
            Outer { update { Err(1)? } states { A { exit { Err(2)? } }, B } },
            Caught,
        }
        events { Go }
        transitions { A + Go => B, A | B failed(2) => Caught, A | Outer failed(1) => push(Caught) }
    }
    assert_eq!(Machine::new().send(Event::Go), Err(2));
    let mut m = Machine::new();
    m.tick(1.0).unwrap();
    assert_eq!(m.id(), StateId::Caught);
}

#[test]
fn an_async_machine_recovers_too() {
    use std::task::{Context, Poll, Waker};
    fsm! {
        async machine Link;
        error Box<dyn std::error::Error + Send + Sync>;
        states { Dialling { script { async { Err::<(), _>("busy") }.await?; } }, Idle }
        transitions { Dialling failed(error) if async { error.to_string() == "busy" }.await => Idle }
    }
    fn run<T>(future: impl Future<Output = T> + Send) -> Poll<T> {
        std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop()))
    }
    let mut m = Link::new();
    assert!(matches!(run(m.settle()), Poll::Ready(Ok(_))));
    assert_eq!(m.id(), LinkState::Idle);
}

#[test]
fn the_graph_has_the_trigger() {
    let diagram = Download::GRAPH.mermaid().to_string();
    assert!(
        diagram.contains("Online --> Offline: failed(why) if why != #34;any#34;"),
        "{diagram}"
    );
}

mod in_a_run {
    use super::*;

    fsm! {
        machine Part;
        context t: Trace;
        error &'static str;
        states {
            Trying { update { risk(t, "update")?; } script { t.log("try"); risk(t, "script")?; wait 9.0; } },
            final Spare,
        }
        transitions { Trying failed("script") => Trying, Trying failed if t.has("own") => Spare }
    }

    fsm! {
        machine Whole;
        context t: Trace;
        error String;
        states { Working { part: Part = Part::new(), script { run part; } }, Done, Broken }
        transitions { Working done => Done, Working failed(why) => { t.log(why); Broken } }
    }

    #[test]
    fn its_own_rows_come_first_and_then_those_of_the_state_that_runs_it() {
        for (flags, trace, end) in [
            (&["update", "own"][..], "try", WholeStateId::Done),
            (&["update"], "try update", WholeStateId::Broken),
            (&["script"], "try try script", WholeStateId::Broken),
        ] {
            let (mut m, t) = (Whole::new(), &mut with(flags));
            m.tick(1.0, t).unwrap();
            m.settle(t).unwrap();
            t.expect(trace);
            assert_eq!(m.id(), end);
        }
    }
}

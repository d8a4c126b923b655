//! Breakpoints, stepping and orders, against a game on another thread.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use fsm_runtime::fsm;
use serde_json::Value;

use crate::support::{Page, eventually, live};

fsm! {
    machine Lamp;
    states { Off, On, Broken { cause: u8 }, Stored { shelf: u8 = 4 } }
    events { Flip, Drop(u8), Store }
    transitions {
        Off + Flip => On,
        On + Flip => Off,
        _ + Drop(cause) => Broken { cause },
        On + Store => Stored,
    }
}

/// How many ticks have returned.
static TICKS: AtomicU32 = AtomicU32::new(0);

fn with_game(test: impl FnOnce(&Page)) {
    live(|page| {
        thread::spawn(|| {
            let mut lamp = Lamp::new();
            loop {
                lamp.tick(0.1);
                TICKS.fetch_add(1, SeqCst);
                thread::sleep(Duration::from_millis(1));
            }
        });
        view_when(page, |view| !view["moment"].is_null());
        test(page);
    });
}

fn view_when(page: &Page, is_ready: impl Fn(&Value) -> bool) -> Value {
    eventually(|| Some(page.get("view?machine=0&instance=1")).filter(&is_ready))
}

/// The view once the game has halted after a later call than `after`, and that call has been stored.
fn halt(page: &Page, after: u64) -> (u64, Value) {
    let call = |view: &Value| view["controls"]["halt"]["call"].as_u64();
    let view = view_when(page, |view| {
        call(view) > Some(after) && call(view) == view["moment"]["call"].as_u64()
    });
    (call(&view).unwrap(), view)
}

fn assert_runs() {
    let ticks = TICKS.load(SeqCst);
    eventually(|| (TICKS.load(SeqCst) > ticks + 5).then_some(()));
}

#[test]
fn the_game_waits_at_each_kind_of_breakpoint() {
    with_game(|page| {
        let mut last = 0;
        for (point, event, reason) in [
            (
                "on=Unhandled&index=0",
                2,
                "didn't handle Store from the page",
            ),
            ("on=State&index=1", 0, "entered On"),
            ("on=Row&index=1&instance=1", 0, "took On + Flip => Off"),
        ] {
            page.post(&format!("break?machine=0&{point}&set=true"));
            page.post(&format!("send?machine=0&instance=1&index={event}"));
            let (call, view) = halt(page, last);
            assert_eq!(view["controls"]["halt"]["reason"], reason);
            let ticks = TICKS.load(SeqCst);
            thread::sleep(Duration::from_millis(50));
            assert_eq!(TICKS.load(SeqCst), ticks);
            page.post("go");
            assert_runs();
            last = call;
        }
    });
}

#[test]
fn a_breakpoint_for_another_instance_or_a_cleared_one_is_passed() {
    with_game(|page| {
        page.post("break?machine=0&on=State&index=1&instance=2&set=true");
        page.post("break?machine=0&on=Row&index=0&set=true");
        page.post("break?machine=0&on=Row&index=0&set=false");
        page.post("send?machine=0&instance=1&index=0");
        let view = view_when(page, |view| {
            view["moment"]["leaves"][0] == 1 && view["moment"]["cause"] == "tick(0.1)"
        });
        assert!(view["controls"]["halt"].is_null());
    });
}

#[test]
fn a_step_is_one_call_and_an_order_comes_first() {
    with_game(|page| {
        page.post("step?instance=1");
        let (first, _) = halt(page, 0);
        page.post("step?instance=1");
        assert_eq!(halt(page, first).0, first + 1);

        page.post("force?machine=0&instance=1&index=3");
        page.post("step?instance=1");
        let (call, view) = halt(page, first + 1);
        assert_eq!(call, first + 2);
        assert_eq!(view["moment"]["cause"], "force, from the page");
        assert_eq!(view["moment"]["fields"][0]["text"], "4");
    });
}

#[test]
fn a_closed_page_lets_the_game_go() {
    with_game(|page| {
        page.post("break?machine=0&on=Unhandled&index=0&set=true");
        page.post("step?instance=1");
        halt(page, 0);
        assert_runs();
        assert_eq!(
            page.get("view")["controls"]["breaks"],
            serde_json::json!([])
        );
    });
}

#[test]
fn orders_that_cant_be_carried_out_are_refused() {
    with_game(|page| {
        for route in [
            "send?machine=0&instance=1&index=1",
            "send?machine=0&instance=1&index=9",
            "send?machine=0&instance=2&index=0",
            "send?machine=1&instance=1&index=0",
            "force?machine=0&instance=1&index=2",
            "break?machine=0&on=Row&index=4&set=true",
            "step",
        ] {
            assert_eq!(page.ask("POST", route).0, 400, "{route}");
        }
        assert_eq!(page.ask("GET", "send?machine=0&instance=1&index=0").0, 404);
    });
}

#[test]
fn orders_can_be_cancelled_and_lapse_with_the_page() {
    live(|page| {
        let mut lamp = Lamp::new();
        lamp.settle();
        view_when(page, |view| !view["moment"].is_null());
        let cancel = || page.post("cancel?instance=1");
        let close = || thread::sleep(Duration::from_millis(3100));
        for withdraw in [&cancel as &dyn Fn(), &close] {
            page.post("send?machine=0&instance=1&index=0");
            assert_eq!(view_when(page, |_| true)["controls"]["orders"], 1);
            withdraw();
            lamp.settle();
            assert_eq!(lamp.id(), LampStateId::Off);
        }
    });
}

#[test]
fn a_first_state_breaks_for_new_instances_and_a_step_stays_with_one() {
    live(|page| {
        let mut first = Lamp::new();
        first.settle();
        view_when(page, |view| !view["moment"].is_null());
        page.post("break?machine=0&on=State&index=0&set=true");
        thread::spawn(move || {
            loop {
                Lamp::new().tick(0.1);
                first.tick(0.1);
            }
        });
        let halt = |view: &Value| view["controls"]["halt"].clone();
        let began = halt(&view_when(page, |view| !halt(view).is_null()));
        assert_eq!(
            (&began["instance"], &began["reason"]),
            (&2.into(), &"began in Off".into())
        );
        for call in [2, 3] {
            page.post("step?instance=1");
            let stepped = halt(&view_when(page, |view| !halt(view).is_null()));
            assert_eq!([&stepped["instance"], &stepped["call"]], [1, call]);
        }
    });
}

#[test]
fn a_force_that_would_be_refused_is_barred_with_the_reason() {
    fsm! {
        states { Idle, Hunt { prey: u8, states { Stalk, Pounce } } }
        events { See }
        transitions { Idle + See => Hunt { prey: 1 }, Stalk + See => Pounce }
    }
    live(|page| {
        let mut machine = Machine::new();
        let bar = |call: u32| {
            view_when(page, |view| view["moment"]["call"] == call);
            page.get("view?machine=0&instance=1&state=3")["controls"]["bars_force"].take()
        };
        machine.settle();
        let reason = "Pounce is inside Hunt, which isn't active and has a field without a default.";
        assert_eq!(bar(1), reason);
        assert_eq!(
            page.ask("POST", "force?machine=0&instance=1&index=3"),
            (400, reason.into())
        );
        machine.send(Event::See);
        assert_eq!(bar(2), Value::Null);
        page.post("force?machine=0&instance=1&index=3");
        machine.settle();
        assert_eq!(machine.id(), StateId::Pounce);
    });
}

#[test]
fn a_halt_is_taken_off_a_dt_that_contains_it() {
    fsm! {
        machine Seconds;
        context got: f32;
        states { Counting { update(dt) { *got = dt } } }
        transitions {}
    }
    fsm! {
        #[fsm(time = Duration)]
        machine Exact;
        context got: Duration;
        states { Counting { update(dt) { *got = dt } } }
        transitions {}
    }
    const HALT: Duration = Duration::from_secs(2);
    live(|page| {
        let game = thread::spawn(|| {
            let (mut timed, mut constant, mut exact) =
                (Seconds::new(), Seconds::new(), Exact::new());
            let mut last = std::time::Instant::now();
            loop {
                thread::sleep(Duration::from_millis(5));
                let dt = std::mem::replace(&mut last, std::time::Instant::now()).elapsed();
                let (mut got, mut got_exactly) = ([0.0; 2], Duration::ZERO);
                timed.tick(dt.as_secs_f32(), &mut got[0]);
                constant.tick(2.25, &mut got[1]);
                exact.tick(dt, &mut got_exactly);
                assert_eq!(got[1], 2.25);
                if dt > HALT {
                    let most = dt - HALT;
                    assert!(
                        got[0] <= most.as_secs_f32() && got_exactly <= most,
                        "{got:?} of {dt:?}"
                    );
                    assert!(got[0] >= 0.004 && got_exactly >= Duration::from_millis(4));
                    return;
                }
            }
        });
        view_when(page, |view| !view["moment"].is_null());
        page.post("step?instance=1");
        let (call, _) = halt(page, 0);
        for _ in 0..4 {
            thread::sleep(HALT / 4);
            page.get("view");
        }
        page.post("go");
        game.join().unwrap();
        let view = view_when(page, |view| view["moment"]["call"] == call + 1);
        let seconds = view["controls"]["taken_off"].as_str().unwrap();
        assert_eq!(
            view["moment"]["notices"][0],
            format!("had a halt of {seconds} s taken off its dt")
        );
    });
}

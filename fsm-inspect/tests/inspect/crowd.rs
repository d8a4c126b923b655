//! Instances: their identity, their counts, and what is dropped.

use std::thread;

use fsm_runtime::inspect;
use fsm_runtime::prelude::*;
use serde_json::json;

use crate::support::{eventually, list, live, replay, text};

fsm! {
    #[derive(Copy)]
    machine Walker;
    states { Moving { states { Walking, Running } }, Resting }
    events { Faster, Rest }
    transitions { Walking + Faster => Running, Moving + Rest => Resting }
}

#[test]
fn an_instance_keeps_its_identity_across_moves_and_threads() {
    let page = replay(|| {
        let mut walkers = Vec::new();
        for _ in 0..100 {
            walkers.insert(0, Walker::new());
            Walker::tick_all(&mut walkers, 0.1);
        }
        inspect::label(&mut walkers[99], "eldest");
        walkers.reverse();
        thread::scope(|scope| {
            for squad in walkers[..30].chunks_mut(10) {
                scope.spawn(|| {
                    squad
                        .iter_mut()
                        .for_each(|one| _ = one.send(WalkerEvent::Faster))
                });
            }
        });
    });
    let view = page.get("view?machine=0&instance=1&state=2&search=ELD");
    assert_eq!(view["crowd"]["counts"], json!([100, 70, 30, 0]));
    assert_eq!(view["crowd"]["members"], json!([view["member"]]));
    assert_eq!(view["timeline"]["last"], 101);
}

#[test]
#[allow(clippy::clone_on_copy)]
fn a_copy_is_a_new_instance_that_keeps_the_label() {
    let page = replay(|| {
        let mut first = Walker::new();
        inspect::label(&mut first, "scout");
        first.settle();
        let mut second = first;
        first.send(WalkerEvent::Faster);
        second.send(WalkerEvent::Rest);
    });
    let members = page.get("view?machine=0")["crowd"]["members"].take();
    let facts = |one: &serde_json::Value| json!([one["label"], one["clone_of"], one["leaves"]]);
    let facts: Vec<_> = list(&members).iter().map(facts).collect();
    assert_eq!(
        facts,
        [json!(["scout", null, [2]]), json!(["scout", 1, [3]])]
    );
}

#[test]
fn a_clone_that_is_called_first_doesnt_take_the_identity() {
    fsm! {
        states { Here, There }
        transitions { Here after 1.0 => There }
    }
    let page = replay(|| {
        let mut machine = Machine::new();
        machine.tick(2.0);
        machine.clone().settle();
        machine.force(State::Here);
    });
    assert_eq!(page.why(2), ["apply or force: Here again"]);
}

#[test]
fn instances_that_are_dropped_or_stopped_leave_the_counts() {
    live(|page| {
        let mut walkers = [Walker::new(); 4];
        walkers[3].send(WalkerEvent::Rest);
        Walker::tick_all(&mut walkers[..3], 0.1);
        walkers[1].stop();
        eventually(|| {
            walkers[0].tick(0.1);
            let view = page.get("view?machine=0");
            let is_settled = view["overview"]["machines"][0]["gone"] == 2;
            is_settled.then(|| assert_eq!(view["crowd"]["counts"], json!([1, 1, 0, 1])))
        });
    });
}

#[test]
fn the_counts_empty_when_every_instance_is_dropped() {
    live(|page| {
        Walker::tick_all(&mut [Walker::new(); 3], 0.1);
        let gone = || page.get("view")["overview"]["machines"][0]["gone"] == 3;
        eventually(|| gone().then_some(()));
        assert_eq!(
            page.get("view?machine=0")["crowd"]["counts"],
            json!([0, 0, 0, 0])
        );
    });
}

#[test]
fn old_calls_are_dropped_but_a_recording_gives_them_back() {
    let page = replay(|| {
        let mut walker = Walker::new();
        walker.tick(0.1);
        walker.send(WalkerEvent::Faster);
        (0..50_000).for_each(|_| _ = walker.tick(0.1));
    });
    assert!(text(&page.get("view")["overview"]["notices"][0]).contains("old calls were dropped"));
    assert_eq!(page.why(2)[0], "Faster: Walking -> Running");
    assert_eq!(page.moment(2)["next"], 3);
    assert_eq!(page.moment(50_002)["previous"], 50_001);
}

#[test]
fn only_the_open_instance_of_a_running_game_keeps_every_call() {
    live(|page| {
        let mut pair = [Walker::new(); 2];
        let calls = |instance, since| {
            let timeline =
                page.get(&format!("view?machine=0&instance={instance}&since={since}"))["timeline"]
                    .take();
            timeline["calls"].as_array().map_or(0, Vec::len)
        };
        Walker::tick_all(&mut pair, 0.1);
        eventually(|| (calls(1, 0) == 1).then_some(()));
        for _ in 0..30_000 {
            pair[0].send(WalkerEvent::Rest);
            pair[1].send(WalkerEvent::Rest);
            pair[0].tick(0.1);
            pair[1].tick(0.1);
        }
        eventually(|| {
            (page.get("view?machine=0&instance=1&since=60001")["timeline"]["last"] == 60_001)
                .then_some(())
        });
        assert_eq!(calls(1, 0), 60_001);
        assert!(calls(2, 0) < 50_000);
    });
}

#[test]
fn instances_in_trouble_are_listed_first() {
    #[derive(Clone, Copy, PartialEq)]
    enum Fault {
        None,
        Loop,
        Fail,
        Flip(u32),
    }
    fsm! {
        machine Turret;
        context fault: Fault;
        error ();
        states {
            Idle { ticks: u32 = 0, update { *ticks += 1; if *fault == Fault::Fail { return Err(()) } } },
            Alert { ticks: u32 = 0, update { *ticks += 1 } },
        }
        transitions {
            Idle { ticks } if *fault == Fault::Loop || *fault == Fault::Flip(*ticks) => Alert,
            Alert { ticks } if *fault == Fault::Loop || *fault == Fault::Flip(*ticks) => Idle,
        }
    }
    let page = replay(|| {
        for mut fault in [
            Fault::None,
            Fault::Flip(2),
            Fault::Flip(1),
            Fault::Fail,
            Fault::Loop,
        ] {
            let mut turret = Turret::new();
            (0..30).for_each(|_| _ = turret.tick(0.1, &mut fault));
        }
    });
    let listed = |route| {
        let members = page.get(route)["crowd"]["members"].take();
        json!(
            list(&members)
                .iter()
                .map(|one| json!([one["number"], one["trouble"]["words"]]))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        listed("view?machine=0"),
        json!([
            [3, "flipped between Idle and Alert in every frame"],
            [4, "returned an error"],
            [5, "hit the step limit"],
            [1, null],
            [2, null]
        ])
    );
    assert_eq!(
        listed("view?machine=0&held=2,1&search=none"),
        json!([[2, null], [1, null]])
    );
}

#[test]
fn the_number_of_instances_is_capped() {
    let page = replay(|| (0..100_001).for_each(|_| _ = Walker::new().settle()));
    let overview = page.get("view")["overview"].take();
    assert_eq!(
        overview["machines"][0]["live"].as_u64().unwrap()
            + overview["machines"][0]["gone"].as_u64().unwrap(),
        75_000
    );
    assert!(text(&overview["notices"][0]).starts_with("25001 instances"));
}

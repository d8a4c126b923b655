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
fn old_quiet_calls_are_dropped_first_and_the_page_says_so() {
    let page = replay(|| {
        let mut walker = Walker::new();
        walker.tick(0.1);
        walker.send(WalkerEvent::Faster);
        (0..50_000).for_each(|_| _ = walker.tick(0.1));
    });
    assert_eq!(page.why(2)[0], "Faster: Walking -> Running");
    assert!(page.moment(2)["next"].as_u64().unwrap() > 10_000);
    assert_eq!(page.moment(50_002)["previous"], 50_001);
    assert!(text(&page.get("view")["overview"]["notices"][0]).contains("old calls were dropped"));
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

//! Clones, and when two machines are equal.

use std::hash::{BuildHasher, RandomState};

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    #[derive(Eq, Hash)]
    #[fsm(time = u32, requests)]
    machine Rig;
    context t: Trace;
    states { P { n: u8 = 0, states { A, B } }, Menu { page: u8 } }
    events { Raise(u8), Say(u8), Keep(u8), Count, Finish, Next, Open(u8), Close, Leave, Back }
    transitions {
        _ + Raise(n) => fsm.raise(Say(n)),
        _ + Say(n) => t.log(n),
        A + Keep => defer(3),
        _ + Keep(n) => t.log(n),
        P { n } + Count => *n += 1,
        A + Finish => fsm.finish(),
        A + Next => B,
        B + Next => A,
        _ + Open(page) => push(Menu { page }),
        Menu + Close => pop,
        P + Leave => Menu { page: 0 },
        Menu + Back => history(P),
        A done => B,
        P after 2 => t.log("timer"),
    }
    on transition(from, to) { t.moved(from, to) }
}

use RigEvent::*;

fn after(events: &[RigEvent]) -> Rig {
    let mut m = Rig::new();
    for event in events {
        m.send(event.clone(), &mut Trace::default());
    }
    m
}

#[track_caller]
fn assert_same(left: &Rig, right: &Rig) {
    assert_eq!(left, right);
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(left), hasher.hash_one(right));
}

#[test]
fn a_clone_carries_on_as_its_original_does() {
    let mut original = after(&[Keep(1), Open(2)]);
    let _ = original.handle_event(Raise(3), &mut Trace::default());
    original.request(RigState::Menu { page: 4 }, 0);
    let mut clone = original.clone();
    for m in [&mut original, &mut clone] {
        let t = &mut Trace::default();
        m.tick(1, t);
        m.send(Close, t);
        m.tick(2, t);
        m.send(Next, t);
        m.settle(t);
        t.expect("3 Menu>Menu Menu>A timer A>B 1");
    }
    assert_same(&original, &clone);
}

#[test]
fn what_has_passed_through_the_queues_and_the_stack_leaves_no_mark() {
    let fresh = after(&[Say(0)]);
    assert_same(&fresh, &after(&[Raise(1), Raise(2), Raise(3)]));
    assert_same(&fresh, &after(&[Keep(1), Keep(2), Next, Next]));
    assert_same(&fresh, &after(&[Open(1), Open(2), Close, Close]));
    assert_same(&fresh, &after(&[Finish, Next, Next]));
    assert_same(&after(&[Keep(9)]), &after(&[Keep(1), Next, Next, Keep(9)]));
}

#[test]
fn whatever_changes_the_future_makes_machines_unequal() {
    assert_ne!(after(&[Count]), after(&[Say(0)]));
    assert_ne!(after(&[Finish]), after(&[Say(0)]));
    assert_ne!(after(&[Keep(1)]), after(&[Keep(2)]));
    assert_ne!(after(&[Open(1), Open(3)]), after(&[Open(2), Open(3)]));
    assert_ne!(after(&[Leave]), after(&[Next, Leave]));

    let changes: [fn(&mut Rig, &mut Trace); 4] = [
        |m, t| _ = m.tick(1, t),
        |m, t| _ = m.settle(t),
        |m, t| _ = m.handle_event(Raise(1), t),
        |m, _| m.request(RigState::B, 0),
    ];
    let mut due = Rig::new();
    due.tick(2, &mut Trace::default());
    for change in changes {
        let mut changed = due.clone();
        change(&mut changed, &mut Trace::default());
        assert_ne!(changed, due);
    }
}

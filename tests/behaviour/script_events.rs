//! `wait + PATTERN;`

use fsm_runtime::Outcome::{Deferred, Stay, Unhandled};
use fsm_runtime::prelude::*;

use crate::trace::Trace;

fsm! {
    #[fsm(time = u32, serde, accepts)]
    machine Talk;
    context t: Trace;
    states {
        Speaking {
            script {
                for line in &["a", "b"] { t.log(line); 'read: wait + Press | Key(1..=3); }
                wait 2;
            }
        },
        Menu,
        Over,
    }
    events { Press, Key(u8), Open, Close }
    transitions {
        Speaking + Key(2) => t.log("row"),
        Speaking + Open => push(Menu),
        Menu + Close => pop,
        Speaking done => Over,
    }
    on unhandled { t.log("?") }
}

fn at_first_line() -> (Talk, Trace) {
    let (mut m, mut t) = (Talk::new(), Trace::default());
    m.tick(9, &mut t);
    t.expect("a");
    (m, t)
}

#[test]
fn it_takes_one_event_that_fits_and_goes_on_in_the_next_poll() {
    let (mut m, mut t) = at_first_line();
    assert_eq!(m.due_in(&mut t), None);
    for (event, is_taken) in [
        (TalkEvent::Key(4), false),
        (TalkEvent::Key(3), true),
        (TalkEvent::Press, false),
    ] {
        assert_eq!(m.accepts(event.clone(), &t), is_taken);
        let expected = if is_taken {
            Stay
        } else {
            Unhandled(event.clone())
        };
        assert_eq!(m.send(event, &mut t), expected);
    }
    t.expect("? ?");
    assert_eq!(m.due_in(&mut t), Some(0));
    m.settle(&mut t);
    t.expect("b");
}

#[test]
fn rows_come_first_and_a_suspended_script_takes_nothing() {
    let (mut m, mut t) = at_first_line();
    for event in [
        TalkEvent::Key(2),
        TalkEvent::Open,
        TalkEvent::Press,
        TalkEvent::Close,
    ] {
        m.send(event, &mut t);
        m.tick(1, &mut t);
    }
    t.expect("row ?");
}

#[test]
fn the_time_before_the_event_is_not_handed_on() {
    let (mut m, mut t) = at_first_line();
    for _ in 0..2 {
        m.send(TalkEvent::Press, &mut t);
        m.tick(1, &mut t);
    }
    assert_eq!(m.due_in(&mut t), Some(1));
}

#[test]
fn a_save_knows_whether_the_event_has_come() {
    let (mut m, mut t) = at_first_line();
    for expected in ["", "b"] {
        let json: Talk = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
        let binary: Talk = postcard::from_bytes(&postcard::to_allocvec(&m).unwrap()).unwrap();
        for mut loaded in [json, binary] {
            loaded.settle(&mut t);
            t.expect(expected);
        }
        m.send(TalkEvent::Press, &mut t);
    }
}

#[test]
fn an_event_raised_at_a_moment_lets_the_script_go_on_from_there() {
    fsm! {
        #[fsm(time = u32)]
        machine Duet;
        states {
            Both { regions { Cue { script { wait 2; fsm.raise(Go); } }, Answer { script { wait + Go; wait 3; } } } },
            #[fsm(clock)]
            Over,
        }
        events { Go }
        transitions { Both done => Over }
    }
    for dt in [1, 2, 3, 4, 12] {
        let mut m = Duet::new();
        (0..12 / dt).for_each(|_| _ = m.tick(dt));
        m.settle();
        assert_eq!(
            m.elapsed_in(DuetStateId::Over),
            Some(7),
            "in frames of {dt}"
        );
    }
}

#[test]
fn a_row_keeps_the_event_only_from_the_scripts_of_its_own_leaves() {
    fsm! {
        #[fsm(accepts)]
        machine Stage;
        context t: Trace;
        states {
            Play {
                script { loop { wait + _; t.log("play"); } }
                regions {
                    Left { script { loop { wait + _; t.log("left"); } } states { Busy, Free } },
                    Right { script { loop { wait + Say | Nod | Later; t.log("right"); } } },
                }
            },
        }
        events { Say(String), Nod, Later, Rest }
        transitions { Left + Say(text) => t.log(text), Busy + Later => defer, Busy + Rest => Free }
    }
    let (mut m, t) = (Stage::new(), &mut Trace::default());
    m.settle(t);
    let mut send = |event, expected| {
        assert!(m.accepts(StageEvent::clone(&event), t));
        let outcome = m.send(event, t);
        m.settle(t);
        t.expect(expected);
        outcome
    };
    assert_eq!(send(StageEvent::Say("hi".into()), "hi right"), Stay);
    assert_eq!(send(StageEvent::Nod, "play left right"), Stay);
    assert_eq!(send(StageEvent::Later, "right"), Deferred);
    send(StageEvent::Rest, "play left");
}

#[test]
fn accepts_leaves_the_event_to_the_second_source_of_a_row_that_defers() {
    fsm! {
        #[fsm(accepts)]
        machine Stage;
        context t: Trace;
        regions { Left, Right { script { wait + Nod; t.log("right"); } } }
        events { Nod }
        transitions { Left | Right + Nod => defer }
    }
    let (mut m, t) = (Stage::new(), &mut Trace::default());
    m.settle(t);
    assert!(m.accepts(StageEvent::Nod, t));
    m.send(StageEvent::Nod, t);
    m.settle(t);
    t.expect("right");
}

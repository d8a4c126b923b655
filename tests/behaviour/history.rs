//! `history` and `deep_history`.

use fsm_runtime::fsm;

use crate::trace::Trace;

fsm! {
    context t: Trace;
    states {
        Out,
        P {
            visits: u8 = 0,
            enter { *visits += 1; t.log(format!("+P{visits}")) }
            exit(to) { t.log(format!("-P({to})")) }
            states { A, Q { states { B, C { n: u8 = 0 } } } }
        },
    }
    events { Leave, ToA, ToC, Plain, Shallow, Deep, Inner, Push, PushDeep, Pop, ResetDeep }
    transitions {
        _ + Leave => Out,
        _ + ToA => A,
        _ + ToC => C { n: 7 },
        _ + Plain => P,
        _ + Shallow => history(P),
        _ + Deep => deep_history(P),
        _ + Inner => history(Q),
        _ + Push => push(Out),
        _ + PushDeep => push(deep_history(P)),
        _ + Pop => pop,
        _ + ResetDeep => reset(deep_history(P)),
    }
}

use Event::*;

const FRESH_C: State = State::C { n: 0 };

/// The state after all the events, and the trace of the last.
fn run(events: &[Event]) -> (State, String) {
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for &event in events {
        t.take();
        m.send(event, t);
    }
    (m.state().clone(), t.take())
}

#[test]
fn a_parent_that_was_never_left_gives_its_initial_child() {
    assert_eq!(run(&[Shallow]).0, State::A);
    assert_eq!(run(&[Deep]).0, State::A);
    assert_eq!(run(&[Inner]).0, State::B);
}

#[test]
fn shallow_history_restores_one_level() {
    assert_eq!(run(&[ToC, Leave, Shallow]).0, State::B);
}

#[test]
fn deep_history_restores_the_leaf_and_fields_start_anew() {
    assert_eq!(run(&[ToC, Leave, Deep]), (FRESH_C, "+P1".into()));
}

#[test]
fn a_plain_target_ignores_history_and_the_latest_exit_counts() {
    assert_eq!(run(&[ToC, Leave, Plain]).0, State::A);
    assert_eq!(run(&[ToC, Leave, Plain, Leave, Deep]).0, State::A);
}

#[test]
fn each_parent_has_its_own_history() {
    assert_eq!(run(&[ToC, ToA, Inner]), (FRESH_C, String::new()));
    assert_eq!(run(&[ToC, ToA, Leave, Inner]).0, FRESH_C);
    assert_eq!(run(&[ToC, ToA, Leave, Shallow]).0, State::A);
}

#[test]
fn from_inside_it_leaves_the_parent_first() {
    assert_eq!(run(&[ToA, Leave, ToC, Deep]), (FRESH_C, "-P(C) +P1".into()));
    assert_eq!(
        run(&[ToA, Leave, ToC, Shallow]),
        (State::B, "-P(B) +P1".into())
    );
}

#[test]
fn being_suspended_is_not_being_left() {
    assert_eq!(run(&[ToC, Push, Deep]).0, State::A);
    assert_eq!(run(&[ToC, Leave, ToA, PushDeep]), (FRESH_C, "+P1".into()));
}

#[test]
fn a_pop_leaves_the_parent() {
    assert_eq!(run(&[Push, ToC, Pop, Deep]).0, FRESH_C);
}

#[test]
fn a_reset_restores_what_its_own_exits_recorded_last() {
    assert_eq!(
        run(&[ToC, Push, ToA, ResetDeep]),
        (FRESH_C, "-P(C) -P(C) +P1".into())
    );
}

#[test]
fn a_reset_leaves_the_oldest_suspended_path_last() {
    assert_eq!(run(&[ToC, Push, ToA, Push, ResetDeep]).0, FRESH_C);
}

#[test]
fn force_records_history() {
    let (mut m, t) = (
        Machine::starting_in(State::C { n: 1 }),
        &mut Trace::default(),
    );
    m.force(State::Out, t);
    m.send(Deep, t);
    assert_eq!(m.state(), &FRESH_C);
}

//! `fsm.finish()` and `done` rows.

use fsm_runtime::fsm;

use crate::trace::Trace;

#[test]
fn finishing_in_update_takes_effect_in_the_next_call() {
    fsm! {
        context t: Trace;
        states { A { update { t.log("~A"); fsm.finish() } }, B { update { t.log("~B") } } }
        transitions { A done => B }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.5, t);
    assert_eq!(m.id(), State::A);
    m.tick(0.5, t);
    t.expect("~A ~B");
}

#[test]
fn finishing_in_enter_is_seen_and_leaks_to_no_later_state_or_visit() {
    fsm! {
        context t: Trace;
        states {
            A { enter { if t.has("quick") { fsm.finish() } } exit { fsm.finish() } },
            B { enter { if t.has("never") { fsm.finish() } } },
        }
        events { Back }
        transitions {
            A done => B,
            B done => A,
            B + Back => { fsm.finish(); A }
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("quick");
    m.tick(0.5, t);
    m.tick(0.5, t);
    t.expect("A>B");
    t.unset("quick");
    m.send(Event::Back, t);
    m.tick(0.5, t);
    t.expect("B>A");
}

#[test]
fn the_mark_lasts_until_the_state_is_left() {
    fsm! {
        context t: Trace;
        states { A, B }
        events { Finish }
        transitions {
            A + Finish => fsm.finish(),
            A done if t.ask("free") => B,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(0.5, t);
    m.send(Event::Finish, t);
    t.expect("");
    m.tick(0.5, t);
    t.set("free");
    m.tick(0.5, t);
    t.expect("free? free?");
    assert_eq!(m.id(), State::B);
}

#[test]
fn a_done_row_without_a_target_fires_once_per_visit() {
    fsm! {
        context t: Trace;
        states { A { update { fsm.finish() } } }
        events { Again }
        transitions {
            A done => t.log("cheer"),
            A + Again => A,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..2 {
        for _ in 0..4 {
            m.tick(0.5, t);
        }
        t.expect("cheer");
        m.send(Event::Again, t);
    }
}

#[test]
fn finish_marks_the_rows_source_or_else_the_leaf() {
    fsm! {
        context t: Trace;
        states { P { states { A, B } } }
        events { Leaf, Parent, Within, ParentFirst, LeafFirst, Any, But, Unknown, Next }
        transitions {
            A + Leaf => fsm.finish(),
            P + Parent => fsm.finish(),
            P & !B + Within => fsm.finish(),
            B | P | A + ParentFirst => fsm.finish(),
            A | P + LeafFirst => fsm.finish(),
            _ + Any => fsm.finish(),
            !B + But => fsm.finish(),
            B + Unknown => {}
            A + Next => B,
            P done => t.log("P"),
            A done => t.log("A"),
            B done => t.log("B"),
        }
        on transition(_from, _to) { fsm.finish() }
        on unhandled(_event) { fsm.finish() }
    }
    for (event, finished) in [
        (Event::Leaf, "A"),
        (Event::Parent, "P"),
        (Event::Within, "P"),
        (Event::ParentFirst, "P"),
        (Event::LeafFirst, "A"),
        (Event::Any, "A"),
        (Event::But, "A"),
        (Event::Unknown, "A"),
        (Event::Next, "B"),
    ] {
        let (mut m, t) = (Machine::new(), &mut Trace::default());
        m.send(event, t);
        m.settle(t);
        assert_eq!(t.take(), finished, "{event:?}");
    }
}

#[test]
fn a_parents_mark_outlives_its_children_and_its_row_fires_once() {
    fsm! {
        context t: Trace;
        states { P { enter { fsm.finish() } states { A, B } } }
        events { Back }
        transitions {
            P done if t.has("go") => B,
            B + Back => A,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::starting_in(State::B), &mut Trace::default());
    m.send(Event::Back, t);
    t.set("go");
    m.settle(t);
    m.send(Event::Back, t);
    m.settle(t);
    t.expect("B>A A>B B>A");
}

#[test]
fn a_join_waits_for_each_state_that_can_finish() {
    macro_rules! launch {
        ($engine:literal, $hatch:literal, $($source:tt)*) => {{
            fsm! {
                #[fsm(time = u32)]
                machine Ship;
                states {
                    Launching {
                        regions {
                            Engine { script { wait $engine; } },
                            Hatch { update { if fsm.elapsed() >= $hatch { fsm.finish() } } },
                            Lights,
                        }
                    },
                    Flying,
                }
                transitions { $($source)* done => Flying }
            }
            let mut m = Ship::new();
            (0..9).find(|_| m.tick(1).transitions() > 0)
        }};
    }
    assert_eq!(launch!(2, 5, Engine & Hatch), Some(5));
    assert_eq!(launch!(5, 2, Engine & Hatch), Some(5));
    assert_eq!(launch!(5, 2, Hatch & Engine), Some(5));
    assert_eq!(launch!(2, 5, Engine & Lights), Some(2));
    assert_eq!(launch!(2, 5, Lights & Engine), Some(2));
    assert_eq!(launch!(2, 5, Launching & Engine & Hatch), Some(5));
    assert_eq!(launch!(2, 5, Lights & Hatch | Lights & Engine), Some(2));
}

#[test]
fn a_join_may_be_of_a_parent_and_its_children() {
    fsm! {
        #[fsm(time = u32)]
        machine Scene;
        states {
            Playing { script { wait 3; } states { Long { script { wait 5; } }, Still } },
            Over,
        }
        events { Skip }
        transitions { Playing & Long | Playing & Still done => Over, Long + Skip => Still }
    }
    for (first, frames) in [(SceneState::Long, 5), (SceneState::Still, 3)] {
        let mut m = Scene::starting_in(first);
        assert_eq!((0..9).find(|_| m.tick(1).transitions() > 0), Some(frames));
    }
}

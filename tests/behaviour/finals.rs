//! `final`, and parents that finish with their regions.

use fsm_runtime::prelude::*;

use crate::trace::leaves;

fsm! {
    #[fsm(time = u32, serde)]
    machine Scene;
    context is_open: bool;
    states {
        Intro {
            regions {
                Hero { states { Walking, final Arrived } },
                Camera { script { wait 5; } },
            }
        },
        Talk { states { Asking, final Waving { script { wait 2; } } } },
        final Over,
        #[fsm(allow(dead_end))]
        Menu { states { final Shown } },
    }
    events { Back, Answer, Open, Close }
    transitions {
        Walking after 3 => Arrived,
        Arrived + Back => Walking,
        Intro done if *is_open => Talk,
        Asking + Answer => Waving,
        Talk done => Over,
        Over + Open => push(Over),
        Over + Back => Menu,
        _ + Close => pop,
    }
}

fn after(m: &mut Scene, dt: u32, mut is_open: bool) -> String {
    m.tick(dt, &mut is_open);
    m.settle(&mut is_open);
    leaves(m)
}

#[test]
fn a_parent_finishes_when_all_its_regions_have() {
    let m = &mut Scene::new();
    assert_eq!(after(m, 3, true), "Arrived Camera");
    assert_eq!(after(m, 2, true), "Asking");
}

#[test]
fn a_parent_is_unfinished_again_once_its_final_child_is_left() {
    let m = &mut Scene::new();
    assert_eq!(after(m, 5, false), "Arrived Camera");
    m.send(SceneEvent::Back, &mut false);
    assert_eq!(after(m, 2, true), "Walking Camera");
    assert_eq!(after(m, 1, true), "Asking");
}

#[test]
fn a_final_state_with_a_script_finishes_its_parent_at_its_end() {
    let m = &mut Scene::starting_in(SceneState::Asking);
    m.send(SceneEvent::Answer, &mut true);
    assert_eq!(after(m, 1, true), "Waving");
    assert!(!m.is_finished());
    assert_eq!(after(m, 1, true), "Over");
    assert!(m.is_finished());
}

#[test]
fn the_top_level_is_finished_only_in_its_own_final_state_with_an_empty_stack() {
    let mut m = Scene::starting_in(SceneState::Over);
    let mut finished_after = |event| {
        m.send(event, &mut true);
        let saved: Scene = serde_json::from_str(&serde_json::to_string(&m).unwrap()).unwrap();
        assert_eq!(saved.is_finished(), m.is_finished());
        m.is_finished()
    };
    let events = [SceneEvent::Open, SceneEvent::Close, SceneEvent::Back];
    assert_eq!(events.map(&mut finished_after), [false, true, false]);
}

#[test]
fn a_machine_has_not_finished_before_its_first_enter_hooks() {
    fsm! {
        states { final Only { enter {} } }
        transitions {}
    }
    let mut m = Machine::new();
    assert!(!m.is_finished());
    m.start();
    assert!(m.is_finished());
}

#[test]
fn finishing_passes_up_through_each_final_parent() {
    fsm! {
        regions {
            Left { states { final Outer { states { Busy, final Inner } } } },
            Right { states { final Asked } },
        }
        events { Go, Finish }
        transitions { Busy + Go => Inner, Asked + Finish => fsm.finish() }
    }
    for events in [[Event::Go, Event::Finish], [Event::Finish, Event::Go]] {
        let mut m = Machine::new();
        let finished = events.map(|event| {
            m.send(event);
            m.is_finished()
        });
        assert_eq!(finished, [false, true]);
    }
}

#[test]
fn a_parent_with_its_own_script_ends_with_that_or_with_a_final_region() {
    fsm! {
        #[fsm(time = u32)]
        machine Race;
        states {
            Own { script { wait 3; } regions { A { script {} }, B { script {} } } },
            First { regions { final Quick { script { wait 1; } }, Slow { script { wait 9; } } } },
            Over,
        }
        transitions { Own done => First, First done => Over }
    }
    let mut m = Race::new();
    let seen = [(); 4].map(|()| {
        m.tick(1);
        m.settle();
        leaves(&m)
    });
    assert_eq!(seen, ["A B", "A B", "Quick Slow", "Over"]);
}

#[test]
fn a_final_leaf_sets_off_its_own_done_row_and_counts_in_a_join() {
    fsm! {
        regions {
            Left { states { final A, B, C } },
            Right { states { Busy, final Idle } },
        }
        events { Go }
        transitions { A done => B, Busy + Go => Idle, B & Right done => C }
    }
    let mut m = Machine::new();
    m.settle();
    assert_eq!(leaves(&m), "B Busy");
    m.send(Event::Go);
    m.settle();
    assert_eq!(leaves(&m), "C Idle");
}

#[test]
fn diagrams_draw_it_as_an_end() {
    let (mermaid, dot) = (
        Scene::GRAPH.mermaid().to_string(),
        Scene::GRAPH.dot().to_string(),
    );
    let ends: Vec<_> = mermaid
        .lines()
        .filter_map(|line| line.strip_suffix(" --> [*]"))
        .collect();
    assert_eq!(
        ends,
        [
            "            Arrived",
            "        Waving",
            "    Over",
            "        Shown"
        ]
    );
    assert!(dot.contains("\"Over\" [peripheries=2]"), "{dot}");
    assert!(!Scene::GRAPH.is_final(SceneStateId::Menu));
}

#[test]
fn what_follows_begins_when_the_last_region_finished_at_any_frame_rate() {
    fsm! {
        #[fsm(time = u32)]
        machine Relay;
        states {
            Both { regions { Left { states { Walk, final There } }, Right { script { wait 3; } } } },
            Next { states { Pause, final End } },
            #[fsm(clock)]
            Over,
        }
        transitions { Walk after 5 => There, Both done => Next, Pause after 2 => End, Next done => Over }
    }
    for dt in [1, 2, 3, 4, 6, 12] {
        let mut m = Relay::new();
        (0..12 / dt).for_each(|_| _ = m.tick(dt));
        m.settle();
        assert_eq!(
            m.elapsed_in(RelayStateId::Over),
            Some(5),
            "in frames of {dt}"
        );
    }
}

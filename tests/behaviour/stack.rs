//! `push`, `pop` and `reset`.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

mod menus {
    use super::*;

    fsm! {
        context t: Trace;
        states {
            Game {
                score: u8 = 0,
                enter { t.log("+Game") }
                exit(to) { t.log(format!("-Game{score}({to})")) }
                update { *score += 1 }
                pause { t.log("pause-Game") }
                resume { t.log(format!("resume-Game{score}")) }
                states {
                    Play {
                        enter { t.log("+Play") } exit { t.log("-Play") }
                        pause { t.log("pause-Play") } resume { t.log("resume-Play") }
                    },
                    Map { enter { t.log("+Map") } exit { t.log("-Map") } },
                }
            },
            Menu {
                page: u8,
                enter(from) { t.log(format!("+Menu{page}({from:?})")) }
                exit(to) { t.log(format!("-Menu{page}({to})")) }
            },
        }
        events { Open(u8), Turn(u8), OpenMap, Back, Quit }
        transitions {
            _ + Open(page) => { t.log("open"); push(Menu { page }) }
            Menu + Turn(page) => Menu { page },
            Play + OpenMap => push(Map),
            _ + Back => { t.log("back"); pop }
            _ + Quit => reset(Game),
        }
        on transition(from, to) { t.moved(from, to) }
    }

    /// A game with a score of one, under this many menus.
    fn under_menus(count: u8) -> (Machine, Trace) {
        let (mut m, mut t) = (Machine::new(), Trace::default());
        m.tick(0.5, &mut t);
        for page in 1..=count {
            m.send(Event::Open(page), &mut t);
        }
        t.take();
        (m, t)
    }

    #[test]
    fn push_pauses_outwards_and_pop_resumes_inwards() {
        let (mut m, mut t) = under_menus(0);
        assert_eq!(m.send(Event::Open(1), &mut t), Outcome::Goto(StateId::Menu));
        t.expect("open pause-Play pause-Game +Menu1(Some(Play)) Play>Menu");
        assert!(!m.is(StateId::Game));
        m.tick(0.5, &mut t);
        assert_eq!(m.send(Event::Back, &mut t), Outcome::Goto(StateId::Play));
        t.expect("back -Menu1(Play) resume-Game1 resume-Play Menu>Play");
    }

    #[test]
    fn push_enters_from_the_top_level_even_within_one_parent() {
        let (mut m, mut t) = under_menus(0);
        m.send(Event::OpenMap, &mut t);
        t.expect("pause-Play pause-Game +Game +Map Play>Map");
        m.send(Event::Back, &mut t);
        t.expect("back -Map -Game0(Play) resume-Game1 resume-Play Map>Play");
    }

    #[test]
    fn an_ordinary_or_forced_transition_replaces_the_top() {
        let (mut m, mut t) = under_menus(2);
        m.send(Event::Turn(3), &mut t);
        m.force(State::Menu { page: 4 }, &mut t);
        assert_eq!(m.state(), &State::Menu { page: 4 });
        assert_eq!(
            Vec::from_iter(m.suspended()),
            [&State::Play, &State::Menu { page: 1 }]
        );
    }

    #[test]
    fn reset_exits_everything_newest_first_in_one_transition() {
        let (mut m, mut t) = under_menus(2);
        let next = m.handle_event(Event::Quit, &mut t).next().unwrap();
        assert_eq!(m.apply(next, &mut t).transitions(), 1);
        t.expect("-Menu2(Play) -Menu1(Play) -Play -Game1(Play) +Game +Play Menu>Play");
        assert_eq!(m.suspended().count(), 0);
    }

    #[test]
    fn a_fifth_push_is_refused_after_its_body_has_run() {
        let (mut m, mut t) = under_menus(4);
        let before = m.clone();
        assert_eq!(m.send(Event::Open(5), &mut t), Outcome::Refused);
        assert!(matches!(
            m.handle_event(Event::Open(5), &mut t),
            Outcome::Refused
        ));
        t.expect("open open");
        assert_eq!(m, before);
        m.send(Event::Back, &mut t);
        t.expect("back -Menu4(Menu) Menu>Menu");
        assert_eq!(m.state(), &State::Menu { page: 3 });
    }

    #[test]
    fn a_pop_on_an_empty_stack_is_refused_after_its_body_has_run() {
        let (mut m, mut t) = under_menus(0);
        let before = m.clone();
        assert_eq!(m.send(Event::Back, &mut t), Outcome::Refused);
        assert!(matches!(
            m.handle_event(Event::Back, &mut t),
            Outcome::Refused
        ));
        t.expect("back back");
        assert_eq!(m, before);
    }

    #[test]
    fn apply_refuses_a_push_or_pop_that_no_longer_fits() {
        for (menus, event) in [(3, Event::Open(9)), (1, Event::Back)] {
            let (mut m, mut t) = under_menus(menus);
            let stale = m.handle_event(event.clone(), &mut t).next().unwrap();
            m.send(event, &mut t);
            t.take();
            let report = m.apply(stale, &mut t);
            assert_eq!((report.refused(), report.transitions()), (true, 0));
            t.expect("");
        }
    }
}

#[test]
fn a_suspended_state_keeps_its_clocks_and_marks() {
    fsm! {
        context t: Trace;
        states {
            Boss {
                resume { t.log(fsm.elapsed()) }
                states { Attack { enter { fsm.finish() } resume { t.log(fsm.elapsed()) } }, Rest }
            },
            Stagger,
        }
        events { Hit }
        transitions {
            Attack after 0.5 => t.log("swing"),
            Attack done if t.has("tired") => Rest,
            Attack + Hit => push(Stagger),
            Stagger after 8.0 => pop,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(1.0, t);
    m.settle(t);
    m.send(Event::Hit, t);
    m.tick(10.0, t);
    m.settle(t);
    t.expect("swing 1 1");
    t.set("tired");
    m.settle(t);
    assert_eq!(m.id(), StateId::Rest);
}

#[test]
fn a_timer_that_pushes_fires_once_per_visit_and_hands_on_its_overshoot() {
    fsm! {
        states { Play, Hint }
        events { Close }
        transitions {
            Play after 1.0 => push(Hint),
            Hint + Close => pop,
        }
    }
    let mut m = Machine::new();
    m.tick(1.5);
    m.settle();
    assert_eq!((m.id(), m.elapsed()), (State::Hint, 0.5));
    m.send(Event::Close);
    assert_eq!(m.settle().transitions(), 0);
}

#[test]
fn a_refused_polled_row_is_reported_counts_as_staying_and_is_not_used_up() {
    fsm! {
        #[fsm(stack = 1)]
        machine Shallow;
        context t: Trace;
        states { A, B, C }
        transitions {
            A => push(B),
            B after 0.0 => { t.log("push"); push(C) }
            B if t.ask("next") => C,
        }
    }
    let (mut m, t) = (Shallow::new(), &mut Trace::default());
    let reports = [m.settle(t), m.tick(0.5, t)];
    assert_eq!(
        reports.map(|it| (it.transitions(), it.refused())),
        [(1, true), (0, true)]
    );
    t.expect("push next? push next?");
    t.set("next");
    m.settle(t);
    assert!(!m.settle(t).refused());
}

#[test]
fn the_refusal_of_a_raised_event_is_in_the_report_but_not_the_outcome() {
    fsm! {
        states { A { update { fsm.raise(Back) } }, B }
        events { Go, Back, Open }
        transitions {
            A + Go => fsm.raise(Back),
            A + Open => push(B),
            _ + Back => pop,
        }
    }
    let mut m = Machine::new();
    assert_eq!(m.send(Event::Go), Outcome::Stay);
    assert!(!m.tick(0.5).refused());
    assert!(m.tick(0.5).refused());
}

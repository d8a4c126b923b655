//! Parents: their hooks, fields, clocks and rows.

use fsm_runtime::{Outcome, fsm};

use crate::trace::Trace;

mod paths {
    use super::*;

    fsm! {
        #[fsm(requests)]
        machine Tree;
        context t: Trace;
        states {
            P {
                enter(from) { t.log(format!("+P({from:?})")) }
                exit(to) { t.log(format!("-P({to})")) }
                update { t.log("~P") }
                states {
                    Q {
                        enter { t.log("+Q") } exit { t.log("-Q") } update { t.log("~Q") }
                        states {
                            A { enter { t.log("+A") } exit { t.log("-A") } update { t.log("~A") } },
                            B { enter { t.log("+B") } exit { t.log("-B") } },
                        }
                    },
                    C { enter { t.log("+C") } exit { t.log("-C") } },
                }
            },
            D { enter { t.log("+D") } exit { t.log("-D") } },
        }
        events { ToP, ToQ, ToA, ToB, ToC, ToD }
        transitions {
            _ + ToP => P,
            P + ToQ => Q,
            P + ToA => A,
            _ + ToB => B,
            Q + ToC => C,
            A + ToD => D,
        }
        on transition(from, to) { t.moved(from, to) }
    }

    fn started_in(state: TreeState) -> (Tree, Trace) {
        let (mut m, mut t) = (Tree::starting_in(state), Trace::default());
        m.start(&mut t);
        t.take();
        (m, t)
    }

    #[test]
    fn the_start_and_updates_go_outermost_first() {
        let t = &mut Trace::default();
        Tree::new().tick(0.5, t);
        t.expect("+P(None) +Q +A ~P ~Q ~A");
        Tree::starting_in(TreeState::B).tick(0.5, t);
        t.expect("+P(None) +Q +B ~P ~Q");
    }

    #[test]
    fn a_transition_touches_only_the_target_and_what_changes() {
        use {TreeEvent::*, TreeState::*};
        for (from, event, expected) in [
            (A, ToA, "-A +A A>A"),
            (A, ToB, "-A +B A>B"),
            (A, ToC, "-A -Q +C A>C"),
            (A, ToD, "-A -Q -P(D) +D A>D"),
            (B, ToQ, "-B -Q +Q +A B>A"),
            (B, ToP, "-B -Q -P(A) +P(Some(B)) +Q +A B>A"),
            (C, ToQ, "-C +Q +A C>A"),
            (C, ToB, "-C +Q +B C>B"),
            (D, ToB, "-D +P(Some(D)) +Q +B D>B"),
            (D, ToP, "-D +P(Some(D)) +Q +A D>A"),
        ] {
            let (mut m, mut t) = started_in(from);
            m.send(event, &mut t);
            t.expect(expected);
        }
    }

    #[test]
    fn force_request_and_apply_keep_the_shared_parents() {
        let (mut m, mut t) = started_in(TreeState::A);
        m.force(TreeState::B, &mut t);
        t.expect("-A +B A>B");
        m.request(TreeState::C, 0);
        m.settle(&mut t);
        t.expect("-B -Q +C B>C");
        let next = m.handle_event(TreeEvent::ToQ, &mut t).next().unwrap();
        t.expect("");
        m.apply(next, &mut t);
        t.expect("-C +Q +A C>A");
    }

    #[test]
    fn is_holds_for_the_leaf_and_its_parents() {
        use TreeStateId::*;
        let m = Tree::starting_in(TreeState::B);
        let active: Vec<_> = TreeStateId::ALL
            .into_iter()
            .filter(|&id| m.is(id))
            .collect();
        assert_eq!((m.id(), active), (B, vec![P, Q, B]));
    }
}

#[test]
fn written_order_decides_between_a_parents_row_and_a_childs() {
    fsm! {
        context t: Trace;
        states { P { states { A, B } } }
        events { Go }
        transitions {
            P + Go if t.has("first") => t.log("early-parent"),
            A + Go => { t.log("child"); B }
            P + Go => t.log("late-parent"),
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    t.set("first");
    m.send(Event::Go, t);
    t.unset("first");
    m.send(Event::Go, t);
    m.send(Event::Go, t);
    t.expect("early-parent child late-parent");
}

#[test]
fn a_parents_fields_last_for_its_visit_and_inner_ones_shadow_them() {
    fsm! {
        context t: Trace;
        states {
            P {
                n: u8 = 10,
                exit { t.log(format!("P{n}")) }
                states {
                    A { enter { *n += 1; t.log(format!("A{n}")) } },
                    B { n: &'static str = "own", enter { t.log(format!("B-{n}")) } },
                }
            },
            Out,
        }
        events { Next, Set(u8), Leave }
        transitions {
            A + Next => B,
            B { n } + Next => { t.log(n); A }
            _ + Set(n) => P { n },
            P + Leave => Out,
            Out + Next => A,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for event in [
        Event::Next,
        Event::Next,
        Event::Set(50),
        Event::Leave,
        Event::Next,
    ] {
        m.send(event, t);
    }
    t.expect("A11 B-own own A12 P12 A51 P51 A11");
}

#[test]
fn a_parents_timer_keeps_running_while_its_children_change() {
    fsm! {
        #[fsm(time = u32)]
        machine Guard;
        context t: Trace;
        states { Combat { states { Chase, Attack } }, Patrol }
        transitions {
            Combat after 5 => Patrol,
            Chase after 2 => Attack,
            Attack after 2 => Chase,
        }
    }
    let (mut m, t) = (Guard::new(), &mut Trace::default());
    for _ in 0..6 {
        m.tick(1, t);
        t.log(m.id());
    }
    t.expect("Chase Chase Attack Attack Chase Patrol");
}

#[test]
fn overshoot_goes_to_every_entered_state_and_to_no_other() {
    fsm! {
        context t: Trace;
        states {
            Top {
                update { t.log(fsm.elapsed()) }
                states {
                    A,
                    P { update { t.log(fsm.elapsed()) } states { B { update { t.log(fsm.elapsed()) } } } },
                }
            },
        }
        transitions { A after 1.0 => P }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(1.25, t);
    m.tick(2.0, t);
    t.expect("1.25 3.25 2.25 2.25");
}

#[test]
fn elapsed_is_the_time_in_the_rows_source() {
    fsm! {
        context t: Trace;
        states { P { states { A, B } } }
        events { Next, Parent, Within, ParentFirst, LeafFirst, Any, But }
        transitions {
            A + Next => B,
            P + Parent => t.log(fsm.elapsed()),
            P & !A + Within => t.log(fsm.elapsed()),
            A | P | B + ParentFirst => t.log(fsm.elapsed()),
            B | P + LeafFirst => t.log(fsm.elapsed()),
            _ + Any => t.log(fsm.elapsed()),
            !A + But => t.log(fsm.elapsed()),
        }
        on unhandled(_event) { t.log(fsm.elapsed()) }
    }
    use Event::*;
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.tick(2.0, t);
    m.send(Next, t);
    m.tick(1.0, t);
    for event in [Parent, Within, ParentFirst, LeafFirst, Any, But, Next] {
        m.send(event, t);
    }
    t.expect("3 3 3 1 1 1 1");
    assert_eq!(m.elapsed(), 1.0);
}

#[test]
fn a_parents_timer_that_leads_to_its_child_fires_once_per_visit() {
    fsm! {
        context t: Trace;
        states { Boss { states { Calm, Enraged } } }
        events { Soothe, Restart }
        transitions {
            Boss after 60.0 => Enraged,
            Enraged + Soothe => Calm,
            Boss + Restart => Boss,
        }
        on transition(from, to) { t.moved(from, to) }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    for _ in 0..2 {
        m.tick(60.0, t);
        m.tick(60.0, t);
        m.send(Event::Soothe, t);
        m.tick(60.0, t);
        m.send(Event::Restart, t);
        t.expect("Calm>Enraged Enraged>Calm Calm>Calm");
    }
}

#[test]
fn leaving_a_parent_and_coming_straight_back_runs_all_its_hooks() {
    fsm! {
        context t: Trace;
        states {
            Window {
                enter { t.log("+Window") } exit { t.log("-Window") }
                states { On { enter { t.log("+On") } exit { t.log("-On") } } }
            },
            Off { enter { t.log("+Off") } exit { t.log("-Off") } },
        }
        events { Close }
        transitions {
            On + Close => Off,
            Off => On,
        }
    }
    let (mut m, t) = (Machine::new(), &mut Trace::default());
    m.start(t);
    t.take();
    m.send(Event::Close, t);
    m.tick(0.5, t);
    t.expect("-On -Window +Off -Off +Window +On");
}

#[test]
fn an_event_raised_in_a_parents_enter_is_handled_after_its_child_is_entered() {
    fsm! {
        context t: Trace;
        states {
            Out,
            P { enter { t.log("+P"); fsm.raise(Ready) } states { A { enter { t.log("+A") } }, B } },
        }
        events { Go, Ready }
        transitions {
            Out + Go => P,
            A + Ready => { t.log("ready"); B }
        }
    }
    let t = &mut Trace::default();
    assert_eq!(Machine::new().send(Event::Go, t), Outcome::Goto(StateId::B));
    t.expect("+P +A ready");
}

//! `GRAPH`: the edges that rows make, the lookups, and the text of the diagrams.

use fsm_runtime::fsm;
use fsm_runtime::graph::{Edge, Effect, Entry, Trigger};

use GuardStateId::{Attack, Chase, Combat, Dead, Menu, Patrol, Swing, Windup};

struct Body {
    hp: u32,
}

fsm! {
    machine Guard;
    context body: Body;

    states {
        Patrol,
        Combat {
            states {
                Chase,
                Attack { states { Windup, Swing } },
            }
        },
        Menu,
        Dead,
    }
    events { Noise, Hit(u32), Lost, Open, Back, Revive }
    transitions {
        Patrol + Noise => Combat,
        Chase | Swing after 0.5 => if body.hp > 5 { Attack } else if body.hp > 1 { Patrol } else { Attack },
        Windup + Noise => Swing,
        Combat & !Chase + Lost => Chase,
        Menu + Hit => defer(0.25),
        !(Dead | Attack) + Hit(n) if n > 0 => body.hp -= n,
        Patrol + Back => history(Combat),
        Combat + Open => push(Menu),
        Menu + Back => pop,
        Dead + Revive => reset(deep_history(Combat)),
        #[fsm(priority = 2)]
        _ if body.hp == 0 => Dead,
    }
}

fn triggers(edges: impl Iterator<Item = &'static Edge<GuardStateId>>) -> Vec<String> {
    edges.map(|edge| edge.trigger().to_string()).collect()
}

#[test]
fn states_are_in_declaration_order() {
    const STATES: &[GuardStateId] = Guard::GRAPH.states();
    assert_eq!(
        STATES,
        [Patrol, Combat, Chase, Attack, Windup, Swing, Menu, Dead]
    );
    assert_eq!(Guard::GRAPH.parent(Swing), Some(Attack));
}

#[test]
fn a_row_has_an_edge_for_each_source_and_distinct_target_in_the_order_tried() {
    let goto = |id| Effect::Goto(Entry::State(id));
    let edges = Guard::GRAPH.edges().iter();
    let edges: Vec<_> = edges
        .map(|e| (e.source(), e.except(), e.effect()))
        .collect();
    let expected: [(_, &[_], _); 14] = [
        (None, &[], goto(Dead)),
        (Some(Patrol), &[], goto(Combat)),
        (Some(Chase), &[], goto(Attack)),
        (Some(Chase), &[], goto(Patrol)),
        (Some(Swing), &[], goto(Attack)),
        (Some(Swing), &[], goto(Patrol)),
        (Some(Windup), &[], goto(Swing)),
        (Some(Combat), &[Chase], goto(Chase)),
        (Some(Menu), &[], Effect::Defer(Some("0.25"))),
        (None, &[Dead, Attack], Effect::Stay),
        (Some(Patrol), &[], Effect::Goto(Entry::History(Combat))),
        (Some(Combat), &[], Effect::Push(Entry::State(Menu))),
        (Some(Menu), &[], Effect::Pop),
        (Some(Dead), &[], Effect::Reset(Entry::DeepHistory(Combat))),
    ];
    assert_eq!(edges, expected);
}

#[test]
fn an_edge_has_its_rows_trigger_guard_and_priority() {
    let details = |index: usize| {
        let edge = Guard::GRAPH.edges()[index];
        (edge.trigger(), edge.guard(), edge.priority())
    };
    assert_eq!(details(0), (Trigger::Poll, Some("body.hp == 0"), 2));
    assert_eq!(details(2), (Trigger::After("0.5"), None, 0));
    assert_eq!(details(9), (Trigger::Event("Hit(n)"), Some("n > 0"), 0));
}

#[test]
fn a_leaf_inherits_edges_unless_it_or_its_parent_is_left_out() {
    let from = |id| triggers(Guard::GRAPH.edges_from(id));
    assert_eq!(
        from(Chase),
        ["", "after 0.5", "after 0.5", "Hit(n)", "Open"]
    );
    assert_eq!(from(Windup), ["", "Noise", "Lost", "Open"]);
    assert_eq!(from(Dead), ["", "Revive"]);
}

#[test]
fn a_parent_does_not_get_its_childrens_edges() {
    let from_combat = triggers(Guard::GRAPH.edges_from(Combat));
    assert_eq!(from_combat, ["", "Lost", "Hit(n)", "Open"]);
}

#[test]
fn edge_finds_the_first_that_can_enter_a_state() {
    let between = |from, to| triggers(Guard::GRAPH.edge(from, to).into_iter()).pop();
    let cases = [
        (Patrol, Combat, Some("Noise")),
        (Patrol, Chase, Some("Noise")),
        (Patrol, Windup, Some("Back")),
        (Patrol, Swing, None),
        (Dead, Swing, Some("Revive")),
        (Swing, Menu, Some("Open")),
        (Swing, Attack, Some("after 0.5")),
        (Windup, Attack, None),
        (Menu, Dead, Some("")),
        (Menu, Menu, None),
        (Menu, Chase, None),
    ];
    for (from, to, trigger) in cases {
        assert_eq!(between(from, to).as_deref(), trigger, "{from} to {to}");
    }
}

#[test]
fn edge_counts_the_parents_that_are_entered_on_the_way() {
    fsm! {
        states { Outside, House { states { Hall, Attic } } }
        events { Climb, Dream }
        transitions {
            Outside | Hall + Climb => Attic,
            Attic + Climb => Hall,
            Attic + Dream => reset(Hall),
        }
    }
    let into_house = |from| Machine::GRAPH.edge(from, StateId::House).map(Edge::trigger);
    assert_eq!(into_house(StateId::Outside), Some(Trigger::Event("Climb")));
    assert_eq!(into_house(StateId::Hall), None);
    assert_eq!(into_house(StateId::Attic), Some(Trigger::Event("Dream")));
}

#[test]
fn every_transition_that_the_machine_takes_has_an_edge() {
    use GuardEvent::{Back, Hit, Lost, Noise, Open, Revive};
    let mut random = fastrand::Rng::with_seed(3);
    let (mut guard, mut checked) = (Guard::new(), 0);
    for _ in 0..2_000 {
        let hp = random.u32(0..10);
        let body = &mut Body { hp };
        let (from, is_due) = (guard.id(), guard.due_in(body) == Some(0.0));
        let transitions = match random.choice([Noise, Hit(0), Lost, Open, Back, Revive]) {
            Some(event) if random.bool() && !is_due => {
                guard.send(event, body).next().map_or(0, |_| 1)
            }
            _ => guard.tick(0.3, body).transitions(),
        };
        // Where a `pop` leads isn't in the graph.
        if transitions == 1 && from != Menu {
            let to = guard.id();
            assert!(Guard::GRAPH.edge(from, to).is_some(), "{from} to {to}");
            checked += 1;
        }
    }
    assert!(checked > 200, "only {checked} transitions were checked");
}

#[test]
fn cfg_takes_a_rows_edges_away_with_it() {
    fsm! {
        states { A, B }
        events { Go }
        transitions {
            #[cfg(not(test))]
            A | B + Go => A,
            #[cfg(test)]
            A + Go => B,
        }
    }
    let targets: Vec<_> = Machine::GRAPH.edges().iter().map(Edge::target).collect();
    assert_eq!(targets, [Some(StateId::B)]);
}

#[test]
fn a_machine_without_rows_still_draws() {
    fsm! {
        states { Only }
        transitions {}
    }
    assert_eq!(Machine::GRAPH.edges(), []);
    assert!(
        Machine::GRAPH
            .mermaid()
            .to_string()
            .contains("[*] --> Only\n")
    );
    assert!(Machine::GRAPH.dot().to_string().contains("-> \"Only\"\n"));
}

/// Before accepting a changed snapshot, draw it with Mermaid or Graphviz and look at the picture.
pub fn assert_diagram(name: &str, diagram: impl std::fmt::Display) {
    insta::with_settings!({ snapshot_path => "../diagrams", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, diagram);
    });
}

#[test]
fn mermaid_draws_boxes_and_the_highlight() {
    assert_diagram("guard-mermaid", Guard::GRAPH.mermaid().highlight(Chase));
}

#[test]
fn dot_draws_boxes_and_the_highlight() {
    assert_diagram("guard-dot", Guard::GRAPH.dot().highlight(Chase));
}

/// Names and guards that are syntax in Mermaid, DOT, Markdown or HTML.
#[allow(non_camel_case_types)]
#[rustfmt::skip]
mod awkward {
    fsm_runtime::fsm! {
        pub machine Awkward;
        context text: String;

        states { Note, Default, state { states { end, r#type } }, 待機, Защита, Direction, TBone }
        transitions {
            Note if text == "\"quoted\" \\ \\l \\N" => Default,
            Default if text.parse::<u8>().is_ok_and(|n| { let m = n; m > 1 }) => state,
            end if text == "<b>bold</b> &amp; #35; <br>" => r#type,
            r#type if text == "%% %%{init: {}}%%" => 待機,
            待機 if text == "*a* _b_ `c` [d](e) $$f$$ www.g.h" => Защита,
            Защита if text == "direction LR --> <<fork>> [*]" => Direction,
            Direction if text == "two
lines" => TBone,
            TBone if text == "攻撃 direction" => Note,
        }
    }
}

#[test]
fn awkward_names_and_guards_stay_text() {
    assert_diagram("awkward-mermaid", awkward::Awkward::GRAPH.mermaid());
    assert_diagram("awkward-dot", awkward::Awkward::GRAPH.dot());
}

#[test]
fn a_large_machine_has_the_same_edges_as_a_small_one() {
    macro_rules! edges_after {
        ($($number:literal)*) => {{
            fsm! {
                context hp: u32;
                states { A, B }
                events { Hit(u32), Go }
                transitions {
                    $(A + Hit($number) if *hp > $number => B,)*
                    #[cfg(not(test))]
                    _ + Go => push(B),
                    #[fsm(allow(stack_leak))]
                    A | B + Go if *hp == 1 => if *hp > 0 { A } else { B },
                    #[cfg(not(test))]
                    A + Go => A,
                    B + Hit(_) => *hp -= 1,
                    #[fsm(priority = -1)]
                    #[fsm(allow(stack_leak))]
                    B after 2.0 => A,
                    !B + Go => B,
                }
            }
            const EDGES: &[Edge<StateId>] = Machine::GRAPH.edges();
            assert_eq!(EDGES, <Machine as fsm_runtime::prelude::StateMachine>::GRAPH.edges());
            Vec::from_iter(EDGES.iter().map(|edge| format!("{edge:?}")))
        }};
    }
    let small = edges_after!(0 69);
    let large = edges_after!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34
        35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66
        67 68 69
    );
    assert_eq!((small.len(), large.len()), (9, 77));
    assert_eq!([&large[..1], &large[69..]].concat(), small);
}

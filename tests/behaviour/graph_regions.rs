//! `GRAPH` for machines with regions, tuples, scripts and the later kinds of timer.

use fsm_runtime::graph::{Edge, Effect, Entry, Trigger};
use fsm_runtime::prelude::*;

use crate::graph::assert_diagram;
use SoldierStateId::*;

#[derive(Default)]
struct Body {
    is_bored: bool,
    transitions: Vec<(SoldierStateId, SoldierStateId)>,
}

fsm! {
    machine Soldier;
    context body: Body;
    states {
        Alive {
            regions {
                Legs { states { Standing, Rolling, Swimming { depth: u8 = 0 } } },
                Arms { states { Lowered, Aiming, Reloading { script { wait 1.0; } } } },
            }
        },
        Asleep,
        Dead,
    }
    events { Roll, Dive, Land, Aim, Reload, Shot, Noise, Respawn }
    transitions {
        Standing + Roll => Rolling,
        Rolling after once 0.4 => Standing,
        Standing + Dive => Swimming,
        Swimming + Land => (Standing, history(Arms)),
        Lowered & !Swimming + Aim => Aiming,
        Reloading + Aim => defer(0.5),
        Aiming & Swimming => Lowered,
        Aiming & !Swimming { depth: 1.. } + Reload => Reloading,
        Reloading done => Lowered,
        Aiming + Shot => Dead,
        Standing & Lowered if body.is_bored for 0.5 => Asleep,
        Asleep + Noise => deep_history(Alive),
        Dead + Respawn => (Rolling, Aiming),
    }
    on transition(from, to) { body.transitions.push((from, to)) }
}

fn edge_on(trigger: Trigger) -> &'static Edge<SoldierStateId> {
    let mut edges = Soldier::GRAPH.edges().iter();
    edges.find(|edge| edge.trigger() == trigger).unwrap()
}

#[test]
fn the_graph_knows_regions_and_scripts() {
    let graph = Soldier::GRAPH;
    let states = graph.states().iter().copied();
    let with_regions = states.clone().filter(|&id| graph.has_regions(Some(id)));
    assert!(with_regions.eq([Alive]) && !graph.has_regions(None));
    assert!(states.filter(|&id| graph.has_script(id)).eq([Reloading]));
}

#[test]
fn an_edge_has_its_conditions_and_all_its_entries() {
    let nap = edge_on(Trigger::For("0.5"));
    assert_eq!(
        (nap.source(), nap.conditions()),
        (Some(Standing), &[Lowered][..])
    );
    assert_eq!(nap.guard(), Some("body.is_bored"));
    assert_eq!(edge_on(Trigger::Event("Aim")).except(), [Swimming]);
    assert_eq!(edge_on(Trigger::Event("Reload")).except(), []);
    assert_eq!(edge_on(Trigger::AfterOnce("0.4")).source(), Some(Rolling));

    let land = edge_on(Trigger::Event("Land"));
    assert_eq!(land.target(), Some(Standing));
    assert!(
        land.entries()
            .eq([Entry::State(Standing), Entry::History(Arms)])
    );

    let effects = Soldier::GRAPH.edges_from(Reloading).map(Edge::effect);
    assert!(effects.eq([
        Effect::Defer(Some("0.5")),
        Effect::Goto(Entry::State(Lowered))
    ]));
}

#[test]
fn a_condition_inside_the_source_rules_out_the_other_children() {
    fsm! {
        states { Fight { states { Chase, Swing } }, Rest }
        events { Close, Tire }
        transitions {
            Chase + Close => Swing,
            Fight & Swing + Tire => Rest,
        }
    }
    let count = |id| Machine::GRAPH.edges_from(id).count();
    assert_eq!(
        [StateId::Fight, StateId::Chase, StateId::Swing].map(count),
        [1, 1, 1]
    );
}

#[test]
fn edge_finds_what_is_entered_in_every_region() {
    let cases = [
        (Dead, Rolling, Some("Respawn")),
        (Dead, Aiming, Some("Respawn")),
        (Dead, Arms, Some("Respawn")),
        // The tuple names a sibling of the first child.
        (Dead, Lowered, None),
        (Asleep, Reloading, Some("Noise")),
        // A region that is active already is not entered.
        (Standing, Legs, None),
        (Standing, Lowered, None),
        (Swimming, Aiming, Some("Land")),
        // Rows in the other region.
        (Reloading, Aiming, Some("Land")),
        (Rolling, Dead, Some("Shot")),
        (Lowered, Asleep, Some("for 0.5")),
        (Aiming, Asleep, None),
        (Aiming, Rolling, None),
    ];
    for (from, to, trigger) in cases {
        let found = Soldier::GRAPH
            .edge(from, to)
            .map(|it| it.trigger().to_string());
        assert_eq!(found.as_deref(), trigger, "{from} to {to}");
    }
}

#[test]
fn every_transition_that_the_machine_announces_has_an_edge() {
    use SoldierEvent::*;
    let mut random = fastrand::Rng::with_seed(5);
    let (mut soldier, mut body) = (Soldier::new(), Body::default());
    for _ in 0..2_000 {
        let events = [Roll, Dive, Land, Aim, Reload, Shot, Noise, Respawn];
        body.is_bored = random.bool();
        soldier.send(random.choice(events).unwrap(), &mut body);
        soldier.tick(0.3, &mut body);
    }
    assert!(body.transitions.len() > 200);
    for (from, to) in body.transitions {
        assert!(Soldier::GRAPH.edge(from, to).is_some(), "{from} to {to}");
    }
}

#[test]
fn diagrams_draw_regions_joins_and_forks() {
    let soldier = Soldier::starting_in(SoldierState::Aiming);
    assert_diagram(
        "soldier-mermaid",
        Soldier::GRAPH.mermaid().highlight_active(&soldier),
    );
    assert_diagram(
        "soldier-dot",
        Soldier::GRAPH.dot().highlight_active(&soldier),
    );
}

#[test]
fn diagrams_draw_regions_at_the_top_level() {
    fsm! {
        regions {
            Music { states { Quiet, Loud } },
            Sky { states { Day, Night } },
            Wind,
        }
        events { Up, Gust, Dawn, Reset }
        transitions {
            Quiet + Up => Loud,
            Day after 5.0 => Night,
            Night after 1.0 => Quiet,
            Night + Dawn => (Sky, Day),
            Wind + Gust => (),
            _ + Reset => (Quiet, Day),
        }
    }
    assert_diagram("world-mermaid", Machine::GRAPH.mermaid());
    assert_diagram("world-dot", Machine::GRAPH.dot());
}

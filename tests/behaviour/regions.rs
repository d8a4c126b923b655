//! Regions: their sources and targets, and one event that several rows take.

use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

use crate::trace::{Trace, leaves};

fsm! {
    machine Soldier;
    context t: Trace;
    states {
        Alive {
            enter { t.log("+Alive") } exit { t.log("-Alive") } update { t.log("~Alive") }
            regions {
                Legs {
                    enter { t.log("+Legs") } exit { t.log("-Legs") } update { t.log("~Legs") }
                    states {
                        Standing { enter { t.log("+Standing") } exit { t.log("-Standing") } update { t.log("~Standing") } },
                        Running { enter { t.log("+Running") } },
                        Rolling { enter { t.log("+Rolling") } },
                        Swimming,
                    }
                },
                Arms {
                    enter { t.log("+Arms") } exit { t.log("-Arms") } update { t.log("~Arms") }
                    states {
                        Lowered { enter { t.log("+Lowered") } exit { t.log("-Lowered") } update { t.log("~Lowered") } },
                        Aiming { enter { t.log("+Aiming") } },
                        Reloading { exit { t.log("-Reloading") } },
                    }
                },
            }
        },
        Dead,
    }
    events { Roll, Aim, Reload, Dive, Stumble, Respawn }
    transitions {
        Alive if t.has("hit") => Dead,
        Standing | Running + Roll => Rolling,
        Reloading + Roll => Lowered,
        Lowered & !Swimming + Aim => Aiming,
        Lowered + Reload => Reloading,
        Legs + Dive => Swimming,
        Aiming & Swimming => Lowered,
        Rolling after 0.5 => Standing,
        Aiming + Stumble => Legs,
        Dead + Respawn => (Running, Aiming),
    }
    on transition(from, to) { t.moved(from, to) }
}

use SoldierEvent::*;

fn soldier_after(events: &[SoldierEvent]) -> (Soldier, Trace) {
    let (mut m, mut t) = (Soldier::new(), Trace::default());
    m.start(&mut t);
    for &event in events {
        m.send(event, &mut t);
    }
    t.take();
    (m, t)
}

#[test]
fn regions_are_entered_and_updated_in_order_and_left_in_reverse() {
    let (mut m, t) = (Soldier::new(), &mut Trace::default());
    m.start(t);
    t.expect("+Alive +Legs +Standing +Arms +Lowered");
    m.tick(0.25, t);
    t.expect("~Alive ~Legs ~Standing ~Arms ~Lowered");
    t.set("hit");
    m.settle(t);
    t.expect("-Lowered -Arms -Standing -Legs -Alive Standing>Dead");
}

#[test]
fn a_transition_in_one_region_leaves_the_other_alone() {
    let (mut m, mut t) = soldier_after(&[]);
    assert_eq!(m.send(Aim, &mut t), Outcome::Goto(SoldierStateId::Aiming));
    t.expect("-Lowered +Aiming Lowered>Aiming");
    assert_eq!(leaves(&m), "Standing Aiming");
}

#[test]
fn one_event_moves_two_regions_with_every_exit_before_any_entry() {
    let (mut m, mut t) = soldier_after(&[Reload]);
    assert_eq!(m.send(Roll, &mut t), Outcome::Goto(SoldierStateId::Lowered));
    t.expect("-Reloading -Standing +Rolling +Lowered Standing>Rolling Reloading>Lowered");
}

#[test]
fn the_cursor_that_an_entry_sets_outlasts_another_regions_exit() {
    fsm! {
        context cursor: &'static str;
        regions {
            Bag { states { Shut, Open { enter { *cursor = "hand" } } } },
            Gun { states { Aiming { exit { *cursor = "arrow" } }, Lowered } },
        }
        events { Inventory }
        transitions {
            Shut + Inventory => Open,
            Aiming + Inventory => Lowered,
        }
    }
    let mut cursor = "crosshair";
    Machine::new().send(Event::Inventory, &mut cursor);
    assert_eq!(cursor, "hand");
}

#[test]
fn conditions_see_the_other_region() {
    let (mut m, mut t) = soldier_after(&[Dive]);
    assert_eq!(m.send(Aim, &mut t), Outcome::Unhandled(Aim));

    let (mut m, mut t) = soldier_after(&[Aim, Dive]);
    assert_eq!(leaves(&m), "Swimming Aiming");
    assert_eq!(m.settle(&mut t).transitions(), 1);
    assert_eq!(leaves(&m), "Swimming Lowered");
}

#[test]
fn a_target_in_another_region_moves_only_that_region() {
    let (mut m, mut t) = soldier_after(&[Aim, Roll]);
    m.send(Stumble, &mut t);
    t.expect("-Legs +Legs +Standing Rolling>Standing");
    assert_eq!(leaves(&m), "Standing Aiming");
}

#[test]
fn a_tuple_that_enters_the_parent_is_one_transition() {
    let (mut m, mut t) = soldier_after(&[]);
    m.force(SoldierState::Dead, &mut t);
    t.take();
    assert_eq!(
        m.send(Respawn, &mut t),
        Outcome::Goto(SoldierStateId::Running)
    );
    t.expect("+Alive +Legs +Running +Arms +Aiming Dead>Running");
}

#[test]
fn a_clock_runs_on_while_another_region_moves() {
    let (mut m, mut t) = soldier_after(&[Roll]);
    m.tick(0.25, &mut t);
    m.send(Aim, &mut t);
    assert_eq!(m.elapsed_in(SoldierStateId::Rolling), Some(0.25));
    m.tick(0.25, &mut t);
    m.settle(&mut t);
    assert_eq!(leaves(&m), "Standing Aiming");
}

#[test]
fn handle_event_returns_all_the_targets_and_enters_none() {
    let (mut m, mut t) = soldier_after(&[Reload]);
    let next = m.handle_event(Roll, &mut t).next().unwrap();
    assert!(
        next.states()
            .eq([SoldierStateId::Rolling, SoldierStateId::Lowered])
    );
    assert_eq!(leaves(&m), "Standing Reloading");
    assert_eq!(m.apply(next, &mut t).transitions(), 2);
    assert_eq!(leaves(&m), "Rolling Lowered");
}

#[test]
fn targets_that_have_come_to_collide_are_refused() {
    let (mut m, mut t) = soldier_after(&[Reload]);
    let next = m.handle_event(Roll, &mut t).next().unwrap();
    m.force(SoldierState::Dead, &mut t);
    assert!(m.apply(next, &mut t).refused());
    assert_eq!(leaves(&m), "Dead");
}

#[test]
fn force_and_starting_in_treat_their_leaf_as_a_target() {
    assert_eq!(
        leaves(&Soldier::starting_in(SoldierState::Aiming)),
        "Standing Aiming"
    );
    let (mut m, mut t) = soldier_after(&[Dive]);
    m.force(SoldierState::Reloading, &mut t);
    t.expect("-Lowered Lowered>Reloading");
    assert_eq!(leaves(&m), "Swimming Reloading");
}

fsm! {
    #[fsm(allow(region_conflict))]
    machine Pair;
    context t: Trace;
    states {
        Both { regions { Left { states { A, B } }, Right { states { X, Y } } } },
        Out,
    }
    events { Go, Leave, Late, Look, Either }
    transitions {
        A + Go if t.ask("a") => { t.log("A"); B }
        X + Go if t.ask("x") => t.log("X"),
        Both + Go => t.log("Both"),
        A + Leave => Out,
        X + Leave if t.ask("x") => { t.log("X"); Y }
        A + Late => B,
        X + Late => { t.log("X"); if t.has("out") { Out } else { Y } }
        A + Look => B,
        X + Look if fsm.is(A) && !fsm.is(PairStateId::B) => Y,
        A | X + Either => t.log("once"),
    }
    on unhandled(_event) { t.log("unhandled") }
}

/// The trace of one event, and the leaves after it.
fn offer(event: PairEvent, flags: &[&'static str]) -> String {
    let (mut m, t) = (Pair::new(), &mut Trace::default());
    flags.iter().for_each(|flag| t.set(flag));
    m.send(event, t);
    format!("{}: {}", t.take(), leaves(&m))
}

#[test]
fn a_parents_row_is_the_fallback_of_all_its_regions() {
    assert_eq!(offer(PairEvent::Go, &["a", "x"]), "a? A x? X: B X");
    assert_eq!(offer(PairEvent::Go, &["a"]), "a? A x?: B X");
    assert_eq!(offer(PairEvent::Go, &["x"]), "a? x? X: A X");
    assert_eq!(offer(PairEvent::Go, &[]), "a? x? Both: A X");
}

#[test]
fn a_row_that_would_exit_what_an_earlier_row_exits_runs_only_its_guard() {
    assert_eq!(offer(PairEvent::Leave, &["x"]), "x?: Out");
}

#[test]
fn a_row_loses_by_any_target_that_it_names() {
    assert_eq!(offer(PairEvent::Late, &[]), ": B X");
}

#[test]
fn no_state_changes_until_the_last_row_has_been_tried() {
    assert_eq!(offer(PairEvent::Look, &[]), ": B Y");
}

#[test]
fn a_row_fires_once_though_two_of_its_alternatives_match() {
    assert_eq!(offer(PairEvent::Either, &[]), "once: A X");
}

#[test]
fn hooks_get_the_leaves_of_their_own_part_and_see_the_states_change_together() {
    fsm! {
        context t: Trace;
        regions {
            Left { states {
                A { exit(to) { t.log(format!("-A>{to}:{}", fsm.is(X))) } },
                B { enter(from) { t.log(format!("+B<{}:{}", from.unwrap(), fsm.is(Y))) } },
            } },
            Right { states {
                X { exit(to) { t.log(format!("-X>{to}")) } },
                Y { enter(from) { t.log(format!("+Y<{}", from.unwrap())) } },
            } },
        }
        events { Go }
        transitions { A + Go => (Y, B) }
    }
    let t = &mut Trace::default();
    assert_eq!(Machine::new().send(Event::Go, t), Outcome::Goto(StateId::Y));
    t.expect("-X>Y -A>B:true +B<A:true +Y<X");
}

#[test]
fn conditions_may_have_patterns_and_bind() {
    fsm! {
        regions {
            Gun { ammo: u8 = 2, pub fired: u8 = 0 },
            Hand { states { Steady { shots: u8 = 0 }, Shaking } },
        }
        events { Fire, Rest }
        transitions {
            Steady { shots } & Gun { ammo: ammo @ 1.., fired } + Fire => { *shots += 1; *ammo -= 1; *fired = *shots }
            Steady & !Gun { ammo: 1.. } + Fire => Shaking,
            Shaking + Rest => Steady,
        }
    }
    let mut m = Machine::new();
    assert_eq!(
        [m.send(Event::Fire), m.send(Event::Fire)],
        [Outcome::Stay; 2]
    );
    assert_eq!(m.send(Event::Fire), Outcome::Goto(StateId::Shaking));
    assert_eq!(m.fired(), Some(&2));
}

#[test]
fn an_event_is_cloned_only_if_another_region_could_take_it_too() {
    #[derive(Debug, PartialEq)]
    struct Generation(u8);
    impl Clone for Generation {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }
    fsm! {
        context seen: Vec<u8>;
        regions { Left, Right }
        events { Mine(Generation), Ours(Generation) }
        transitions {
            Left + Mine(it) => seen.push(it.0),
            Left + Ours(it) => seen.push(it.0),
            Right + Ours(it) => seen.push(it.0),
        }
    }
    let mut seen = Vec::new();
    Machine::new().send(Event::Mine(Generation(0)), &mut seen);
    Machine::new().send(Event::Ours(Generation(0)), &mut seen);
    assert_eq!(seen, [0, 0, 1]);
}

#[test]
fn events_that_each_go_to_one_region_need_not_be_clone() {
    #[derive(Debug, PartialEq)]
    struct Key(u8);
    fsm! {
        context seen: Vec<Key>;
        regions { Left, Right }
        #[fsm(skip_derive(Clone))]
        events { ToLeft(Key), ToRight(Key) }
        transitions {
            Left + ToLeft(key) => seen.push(key),
            Right + ToRight(key) => seen.push(key),
        }
    }
    let mut seen = Vec::new();
    Machine::new().send(Event::ToRight(Key(7)), &mut seen);
    assert_eq!(seen, [Key(7)]);
}

#[test]
fn a_region_may_have_regions() {
    fsm! {
        regions {
            Body { regions { Head { states { Up, Down } }, Tail { states { Still, Wagging } } } },
            Mood { states { Calm, Glad } },
        }
        events { Treat, Scold }
        transitions {
            Up + Treat => Down,
            Still + Treat => Wagging,
            Calm + Treat => Glad,
            Glad + Scold => Body,
        }
    }
    let mut m = Machine::new();
    m.send(Event::Treat);
    assert_eq!(leaves(&m), "Down Wagging Glad");
    m.send(Event::Scold);
    assert_eq!(leaves(&m), "Up Still Glad");
}

#[test]
fn a_tuple_sets_a_parent_and_its_child_without_regions() {
    fsm! {
        states { Offline, Online { pub socket: u8, states { Browsing, InRoom { room: u8 } } } }
        events { Invite(u8, u8) }
        transitions { _ + Invite(socket, room) => (Online { socket }, InRoom { room }), InRoom { room: 0 } => Browsing }
    }
    let mut m = Machine::new();
    m.send(Event::Invite(3, 7));
    assert_eq!(
        (m.socket(), m.state()),
        (Some(&3), &State::InRoom { room: 7 })
    );
}

//! The search against a player who tries every play, and merges nothing that isn't equal to the last bit.
//!
//! A machine's rows take their guards, times and targets from a random table, so one build serves hundreds.

use std::collections::HashSet;
use std::fmt::Debug;

use fastrand::Rng;
use fsm_explore::Explorer;
use fsm_runtime::Outcome;
use fsm_runtime::prelude::*;

#[derive(Clone, Debug)]
struct World {
    table: u128,
    is_lit: bool,
    score: u8,
}

impl World {
    /// From 0 to 3.
    fn pick(&self, cell: u32) -> u32 {
        (self.table >> (2 * cell)) as u32 % 4
    }

    fn allows(&self, cell: u32) -> bool {
        [true, false, self.is_lit, self.score == 1][self.pick(cell) as usize]
    }

    fn score(&mut self) {
        self.score = (self.score + 1) % 3;
    }
}

fsm! {
    #[fsm(time = u32, stack = 2)]
    machine Flat;
    context w: World;
    states { A, B { exit { w.score() } }, C, D }
    events { X, Y }
    transitions {
        A + X if w.allows(0) => match w.pick(1) { 0 => A, 1 => B, 2 => C, _ => push(D) },
        A + Y if fsm.elapsed() > 2 * w.pick(2) => match w.pick(3) { 0 | 1 => B, _ => C },
        B + X if fsm.since(C) <= w.pick(4) + 1 => match w.pick(5) { 0 => A, 1 => B, _ => D },
        B + Y if w.allows(6) => match w.pick(7) { 0 => A, _ => C },
        C + X if w.allows(8) => defer(3),
        C + Y if w.allows(9) => match w.pick(10) { 0 => A, 1 => push(B), _ => B },
        D + Y if w.pick(11) == 0 => pop,
        A after 1 + w.pick(12) + 3 * u32::from(w.score) if w.allows(13) => B,
        B after 1 + w.pick(14) * w.score as u32 if w.allows(15) => match w.pick(16) { 0 => A, 1 => B, _ => C },
        C if w.allows(17) for 1 + w.pick(18) => match w.pick(19) { 0 => A, 1 => D, _ => B },
        D after 2 if w.allows(20) => reset(A),
    }
}

fsm! {
    machine Split;
    context w: World;
    states {
        On {
            regions {
                Left { states { A, B { script { wait 1.0; w.score(); wait until w.allows(0); wait + Y; } } } },
                Right { states { C, D } },
            }
        },
        Off,
    }
    events { X, Y }
    transitions {
        A + X if w.allows(1) => B,
        B done if w.allows(2) => A,
        A after 1.0 + w.pick(3) as f32 if w.allows(4) => B,
        C + Y if fsm.since(B) < w.pick(5) as f32 => D,
        C & B after 1.5 if w.allows(6) => D,
        D if w.allows(7) for 2.0 => { w.score(); C }
        On after 3.0 + w.score as f32 if w.allows(8) && w.allows(9) => Off,
        On + X if w.allows(10) && fsm.elapsed() == 4.0 => Off,
        Off + Y if w.allows(11) => On,
    }
}

const DEPTH: usize = 8;

type Test<'a, M> = &'a dyn Fn(&M, &World) -> bool;

struct Brute<M: StateMachine, E> {
    events: [E; 2],
    frame: M::Time,
}

impl<M: Drive<World, E> + Clone + Debug, E: Copy> Brute<M, E> {
    /// Where each move leads, or `None` if it is refused or hits the limit.
    fn after(&self, (machine, world): &(M, World)) -> Vec<Option<(M, World)>> {
        let due_in = machine.clone().due_in(&mut world.clone());
        let make = |choice: usize| {
            let (mut machine, mut world) = (machine.clone(), world.clone());
            match choice {
                0 | 1 => {
                    let outcome = machine.send(self.events[choice], &mut world);
                    if matches!(outcome, Outcome::Refused) {
                        return None;
                    }
                }
                2 => world.is_lit = !world.is_lit,
                3 => _ = machine.tick(self.frame, &mut world),
                _ => _ = machine.tick(due_in?, &mut world),
            }
            let report = machine.settle(&mut world);
            (!report.refused() && !report.hit_limit()).then_some((machine, world))
        };
        (0..4 + usize::from(due_in.is_some())).map(make).collect()
    }

    /// The length of the shortest play that fails, or ends where `is_end` holds.
    fn shortest(&self, start: (M, World), most: usize, is_end: Test<M>) -> Option<usize> {
        let (mut seen, mut level) = (HashSet::new(), vec![Some(start)]);
        for depth in 0..=most {
            if level.iter().any(|it| {
                it.as_ref()
                    .is_none_or(|(machine, world)| is_end(machine, world))
            }) {
                return Some(depth);
            }
            let new = level
                .iter()
                .flatten()
                .filter(|it| depth < most && seen.insert(format!("{it:?}")));
            level = new.flat_map(|it| self.after(it)).collect();
        }
        None
    }
}

macro_rules! agrees {
    ($test:ident, $machine:ident, $event:ident, $frame:expr) => {
        #[test]
        fn $test() {
            let brute = Brute::<$machine, _> {
                events: [$event::X, $event::Y],
                frame: $frame,
            };
            let (mut lengths, mut lost_goals) = (HashSet::new(), 0);
            for seed in 0..60 {
                let rng = &mut Rng::with_seed(seed);
                let world = World {
                    table: rng.u128(..),
                    is_lit: false,
                    score: 0,
                };
                let states = $machine::GRAPH.states();
                let (state, score) = (states[rng.usize(..states.len())], rng.u8(..3));
                let is_there = |it: &$machine, world: &World| it.is(state) && world.score == score;
                let explorer = || {
                    let explorer = Explorer::new($machine::new(), world.clone()).frame($frame);
                    explorer.action("switch", |world| world.is_lit = !world.is_lit)
                };
                let mut start = ($machine::new(), world.clone());
                start.0.settle(&mut start.1);

                let found = explorer()
                    .always("rule", |it, world| !is_there(it, world))
                    .run();
                let expected = brute.shortest(start.clone(), DEPTH, &is_there);
                assert_eq!(
                    found.moves().filter(|it| *it <= DEPTH),
                    expected,
                    "seed {seed}: {found}"
                );
                assert_eq!(found.is_exhaustive(), found.is_ok(), "seed {seed}: {found}");
                lengths.insert(expected);

                if seed % 3 == 0 {
                    let is_there = |it: &$machine, _: &World| it.is(state);
                    let is_lost = |it: &$machine, world: &World| {
                        brute
                            .shortest((it.clone(), world.clone()), 12, &is_there)
                            .is_none()
                    };
                    let found = explorer().can_reach("goal", is_there).run();
                    let expected = brute.shortest(start, 2, &is_lost);
                    assert_eq!(
                        found.moves().filter(|it| *it <= 2),
                        expected,
                        "seed {seed}: {found}"
                    );
                    lost_goals += usize::from(expected.is_some());
                }
            }
            assert!(lengths.len() >= 6 && lengths.contains(&None), "{lengths:?}");
            assert!((1..20).contains(&lost_goals));
        }
    };
}

agrees!(with_a_stack_and_deferral, Flat, FlatEvent, 1);
agrees!(with_regions_and_scripts, Split, SplitEvent, 1.0);

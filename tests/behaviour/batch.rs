//! The batch calls do what the plain loops would.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use fsm_runtime::{Report, fsm};

/// Every length around the first blocks and vectors, and a few long ones.
fn lengths() -> impl Iterator<Item = usize> {
    (0..=70).chain([127, 128, 129, 191, 200, 1000])
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// The count of transitions and the three flags.
fn total(reports: impl IntoIterator<Item = Report>) -> (u32, [bool; 3]) {
    let reports: Vec<_> = reports.into_iter().collect();
    let flags = [Report::hit_limit, Report::refused, Report::bad_dt];
    (
        reports.iter().map(Report::transitions).sum(),
        flags.map(|flag| reports.iter().any(flag)),
    )
}

fn panic_message(work: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).unwrap_err();
    *payload.downcast().unwrap()
}

/// Dice for the guards, and a record of all the code that ran.
#[derive(Debug, Clone, PartialEq)]
struct Agent {
    dice: Rng,
    log: Vec<&'static str>,
    time: f32,
}

impl Agent {
    fn new(seed: usize) -> Self {
        Self {
            dice: Rng::with_seed(seed as u64),
            log: Vec::new(),
            time: 0.0,
        }
    }

    fn one_in(&mut self, sides: u8) -> bool {
        self.dice.u8(..sides) == 0
    }

    fn spend(&mut self, activity: &'static str, dt: f32) {
        self.log.push(activity);
        self.time += dt;
    }
}

fsm! {
    machine Sheep;
    context agent: Agent;
    states {
        Graze { enter { agent.log.push("+graze") } update(dt) { agent.spend("graze", dt) } },
        Walk { steps: u8 = 0, update(dt) { *steps += 1; agent.spend("walk", dt) } },
        Bolt { exit { agent.log.push("-bolt") } update(dt) { agent.spend("bolt", dt) } },
    }
    transitions {
        Graze if agent.one_in(3) => Walk,
        Walk { steps } if *steps > 1 || agent.one_in(4) => Bolt,
        Bolt after 0.3 => Graze,
    }
}

// Parents, and every kind of bookkeeping.
fsm! {
    #[fsm(limit = 3, stack = 1, queue = 8)]
    machine Wolf;
    context agent: Agent;
    states {
        Calm {
            naps: u32 = 0,
            update(dt) { agent.spend("calm", dt) }
            states { Sniff, Nap { enter { *naps += 1 } }, Howl { enter { fsm.raise(WolfEvent::Prey) } } }
        },
        Hunt {
            exit { agent.log.push("-hunt") }
            states { Stalk, Run { update(dt) { agent.spend("run", dt); fsm.finish() } }, Bite }
        },
        Hide { pause { agent.log.push("pause") } },
        Limp,
    }
    events { Prey }
    transitions {
        Howl + Prey => defer(0.5),
        #[fsm(allow(stack_leak))]
        _ + Prey => history(Hunt),
        Hide if agent.one_in(2) => pop,
        Hide if agent.one_in(4) => push(Limp),
        Sniff if agent.one_in(2) => Nap,
        Nap after 0.2 => Howl,
        #[fsm(allow(stack_leak))]
        Howl | Limp if agent.one_in(2) => Sniff,
        Stalk if agent.one_in(2) => Run,
        Run done => Bite,
        Bite if agent.one_in(2) => Stalk,
        Hunt after 0.6 => Calm,
        Calm | Hunt if agent.one_in(9) => push(Hide),
    }
}

/// Runs fresh crowds, of one state and of many, until they are well mixed. Returns all the flags seen.
fn check_ticks<M: Clone + PartialEq + Debug>(
    spawn: &[M],
    tick: fn(&mut M, f32, &mut Agent) -> Report,
    batch: fn(&mut [M], f32, &mut [Agent]) -> Report,
) -> [bool; 3] {
    let mut random = Rng::with_seed(1);
    let mut seen = Vec::new();
    for length in lengths() {
        for kinds in [&spawn[..1], spawn] {
            let mut machines: Vec<_> = (0..length).map(|_| pick(&mut random, kinds)).collect();
            let mut agents: Vec<_> = (0..length).map(Agent::new).collect();
            let (mut plain_machines, mut plain_agents) = (machines.clone(), agents.clone());
            for _ in 0..12 {
                let dt = pick(&mut random, &[0.0, 0.1, 0.1, 0.25, 1.0, -1.0, f32::NAN]);
                let pairs = plain_machines.iter_mut().zip(&mut plain_agents);
                let expected = total(pairs.map(|(machine, agent)| tick(machine, dt, agent)));
                let report = batch(&mut machines, dt, &mut agents);
                assert_eq!(total([report]), expected, "{length} machines");
                assert_eq!(machines, plain_machines);
                seen.push(report);
            }
            assert_eq!(agents, plain_agents);
        }
    }
    total(seen).1
}

fn sheep() -> [Sheep; 3] {
    use SheepState::*;
    [Graze, Walk { steps: 0 }, Bolt].map(Sheep::starting_in)
}

fn wolves() -> [Wolf; 6] {
    use WolfState::*;
    [Sniff, Howl, Stalk, Bite, Hide, Limp].map(Wolf::starting_in)
}

#[test]
fn tick_all_equals_a_loop_of_tick() {
    check_ticks(&sheep(), Sheep::tick, Sheep::tick_all);
    let flags = check_ticks(&wolves(), Wolf::tick, Wolf::tick_all);
    assert_eq!(flags, [true; 3], "the run should raise every flag");
}

#[test]
fn tick_each_equals_a_loop_of_tick() {
    check_ticks(&sheep(), Sheep::tick, |machines, dt, agents| {
        Sheep::tick_each(machines, dt, agents)
    });
    check_ticks(&wolves(), Wolf::tick, |machines, dt, agents| {
        let of_unknown_length = agents.iter_mut().filter(|_| true);
        Wolf::tick_each(machines, dt, of_unknown_length)
    });
}

#[test]
fn batches_of_machines_with_regions_and_scripts_equal_a_loop_of_tick() {
    fsm! {
        #[fsm(limit = 6)]
        machine Goat;
        context agent: Agent;
        regions {
            Legs {
                states {
                    Stand { update(dt) { agent.spend("stand", dt) } },
                    Climb {
                        script {
                            for _ in 0..3 { wait 0.1; agent.log.push("step"); }
                            wait until agent.one_in(2);
                        }
                    },
                }
            },
            Jaw { states { Chew { update(dt) { agent.spend("chew", dt) } }, Bleat { script { wait; } } } },
        }
        transitions {
            Stand if agent.one_in(3) => Climb,
            Climb done => Stand,
            Chew & Stand if !agent.one_in(4) for 0.2 => Bleat,
            Chew after once agent.dice.f32() if fsm.since(Bleat) > 0.3 => Bleat,
            Bleat done => Chew,
        }
    }
    let goats = [GoatState::Stand, GoatState::Climb, GoatState::Bleat].map(Goat::starting_in);
    check_ticks(&goats, Goat::tick, Goat::tick_all);
    check_ticks(&goats, Goat::tick, |machines, dt, agents| {
        Goat::tick_each(machines, dt, agents)
    });
}

#[test]
fn a_batch_of_flat_machines_runs_their_scripts() {
    fsm! {
        context agent: Agent;
        states { Peck { script { loop { wait 0.2; agent.log.push("peck"); } } }, Flap { script { wait; } } }
        transitions { Peck if agent.one_in(5) => Flap, Flap done => Peck }
    }
    check_ticks(
        &State::ALL.map(Machine::starting_in),
        Machine::tick,
        Machine::tick_all,
    );
}

#[test]
fn send_each_reaches_every_region() {
    fsm! {
        regions { Left { states { A, B } }, Right { states { X, Y } } }
        events { Both, One }
        transitions {
            A + Both | One => B,
            B + Both => A,
            X + Both => Y,
            Y & B + One => X,
        }
    }
    let mut random = Rng::with_seed(3);
    let mut machines = vec![Machine::new(); 100];
    let mut plain = machines.clone();
    for _ in 0..6 {
        let events = [(); 100].map(|()| pick(&mut random, &[Event::Both, Event::One]));
        Machine::send_each(&mut machines, &events);
        for (machine, event) in plain.iter_mut().zip(events) {
            machine.send(event);
        }
        assert_eq!(machines, plain);
    }
}

/// Past 16 states the groups share one loop, which is skipped where the states are many.
#[test]
fn tick_all_equals_a_loop_of_tick_in_a_large_machine() {
    macro_rules! ring {
        ($($state:ident => $next:ident),*) => {
            fsm! {
                context agent: Agent;
                states { $($state { update(dt) { agent.spend(stringify!($state), dt) } }),* }
                transitions { $($state if agent.one_in(4) => $next),* }
            }
        };
    }
    ring!(
        A => B, B => C, C => D, D => E, E => F, F => G, G => H, H => I, I => J, J => K, K => L,
        L => M, M => N, N => O, O => P, P => Q, Q => R, R => S, S => T, T => A
    );
    let spawn = State::ALL.map(Machine::starting_in);
    for kinds in [&spawn[..], &spawn[14..]] {
        check_ticks(kinds, Machine::tick, Machine::tick_all);
    }
}

#[test]
fn tick_all_needs_no_contexts_in_a_machine_without_one() {
    fsm! {
        #[fsm(time = u32)]
        machine Light;
        states { Red, Green, Amber }
        transitions { Red after 3 => Green, Green after 2 => Amber, Amber after 1 => Red }
    }
    let mut random = Rng::with_seed(2);
    for length in lengths() {
        let spawn = |_| Light::starting_in(pick(&mut random, &LightState::ALL));
        let mut lights: Vec<_> = (0..length).map(spawn).collect();
        let mut plain = lights.clone();
        for dt in [1, 1, 2, 7, 1] {
            let expected = total(plain.iter_mut().map(|light| light.tick(dt)));
            assert_eq!(total([Light::tick_all(&mut lights, dt)]), expected);
            assert_eq!(lights, plain);
        }
    }
}

/// A machine whose two states add 1 and 10 to something, and a mixed crowd of 100 of them.
macro_rules! counters {
    ($name:ident: [$($context:tt)*], $total:expr) => {
        fsm! {
            context $name: $($context)*;
            states { One { update { $total += 1 } }, Ten { update { $total += 10 } } }
            transitions { One if false => Ten }
        }

        fn crowd() -> Vec<Machine> {
            (0..100).map(|at| Machine::starting_in(State::ALL[at % 2])).collect()
        }
    };
}

#[test]
fn a_context_may_borrow_its_agent_and_a_shared_world() {
    struct View<'a, 'w> {
        score: &'a mut u32,
        visits: &'w Cell<u32>,
    }
    impl View<'_, '_> {
        fn visit(&mut self) -> &mut u32 {
            self.visits.set(self.visits.get() + 1);
            self.score
        }
    }
    counters!(view: [View<'_, '_>], *view.visit());

    let (mut scores, visits) = ([0; 100], &Cell::new(0));
    let views = scores.iter_mut().map(|score| View { score, visits });
    Machine::tick_each(&mut crowd(), 0.1, views);
    assert_eq!(scores[..], [1, 10].repeat(50));
    assert_eq!(visits.get(), 100);
}

#[test]
fn contexts_that_hold_a_lock_are_taken_one_at_a_time() {
    counters!(world: [std::cell::RefMut<'_, u32>], **world);
    let world = RefCell::new(0);
    Machine::tick_each(&mut crowd(), 0.1, (0..100).map(|_| world.borrow_mut()));
    assert_eq!(world.into_inner(), 550);
}

trait Score {
    fn points(&mut self) -> &mut u32;
}

impl Score for u32 {
    fn points(&mut self) -> &mut u32 {
        self
    }
}

#[test]
fn dyn_contexts_come_in_boxes_or_references() {
    counters!(score: [dyn Score], *score.points());
    let mut boxes: Vec<_> = (0..100)
        .map(|_| Box::new(0_u32) as Box<dyn Score>)
        .collect();
    Machine::tick_all(&mut crowd(), 0.1, &mut boxes);
    let mut scores: Vec<u32> = boxes.iter_mut().map(|score| *score.points()).collect();

    let references = scores.iter_mut().map(|score| score as &mut dyn Score);
    Machine::tick_each(&mut crowd(), 0.1, references);
    assert_eq!(scores, [2, 20].repeat(50));
}

#[test]
fn impl_contexts_are_named_only_when_they_come_by_reference() {
    counters!(score: [impl Score], *score.points());
    let mut scores = vec![0_u32; 100];
    Machine::tick_all(&mut crowd(), 0.1, &mut scores);
    Machine::tick_each::<u32>(&mut crowd(), 0.1, &mut scores);
    assert_eq!(scores, [2, 20].repeat(50));
}

#[test]
fn a_context_may_be_a_slice() {
    counters!(row: [[u32]], row[1]);
    let mut cells = [0; 200];
    Machine::tick_each(&mut crowd(), 0.1, cells.chunks_mut(2));
    assert_eq!(cells[..], [0, 1, 0, 10].repeat(50));
}

#[test]
fn lengths_that_are_known_to_differ_panic_before_any_work() {
    counters!(score: [u32], *score);
    for length in [0, 99, 101] {
        let mut scores = vec![0; length];
        let expected = format!("there are 100 machines, but {length} contexts");
        let message = panic_message(|| _ = Machine::tick_all(&mut crowd(), 0.1, &mut scores));
        assert_eq!(message, expected);
        let message = panic_message(|| _ = Machine::tick_each(&mut crowd(), 0.1, &mut scores));
        assert_eq!(message, expected);
        assert_eq!(scores, vec![0; length]);
    }

    let mut cannons = [Small::new(); 3];
    let message = panic_message(|| Small::send_each(&mut cannons, &[SmallEvent::Go; 2]));
    assert_eq!(message, "there are 3 machines, but 2 events");
    assert_eq!(cannons, [Small::new(); 3]);
}

#[test]
fn an_iterator_of_the_wrong_length_panics_as_soon_as_that_shows() {
    counters!(score: [u32], *score);
    let message = |contexts: &mut dyn Iterator<Item = u32>| {
        let message = panic_message(|| _ = Machine::tick_each(&mut crowd(), 0.1, contexts));
        message.replace("there are 100 machines, but ", "")
    };
    assert_eq!(
        message(&mut (0..).take_while(|n| *n < 30)),
        "fewer than 100 contexts"
    );
    assert_eq!(
        message(&mut (0..).take_while(|n| *n < 99)),
        "fewer than 100 contexts"
    );
    assert_eq!(
        message(&mut (0..).take_while(|n| *n < 101)),
        "more than 100 contexts"
    );
    assert_eq!(
        message(&mut (0..50).filter(|_| true)),
        "at most 50 contexts"
    );
    assert_eq!(
        message(&mut (0..101).chain((0..1).filter(|_| true))),
        "at least 101 contexts"
    );
}

fn check_sends<M: Clone + PartialEq + Debug, E: Clone>(
    spawn: &[M],
    events: &[E],
    send: fn(&mut M, E),
    batch: fn(&mut [M], &[E]),
) {
    let mut random = Rng::with_seed(3);
    for length in lengths() {
        let mut machines: Vec<_> = (0..length).map(|_| pick(&mut random, spawn)).collect();
        let mut plain = machines.clone();
        for _ in 0..8 {
            let events: Vec<_> = (0..length).map(|_| pick(&mut random, events)).collect();
            batch(&mut machines, &events);
            for (machine, event) in plain.iter_mut().zip(events) {
                send(machine, event);
            }
            assert_eq!(machines, plain);
        }
    }
}

/// Checks `send_each` on a machine that starts in any of these states.
macro_rules! check_sends {
    ($machine:ident, $states:expr, $events:expr) => {
        check_sends(
            &$states.map($machine::starting_in),
            &$events,
            |machine, event| _ = machine.send(event),
            $machine::send_each,
        )
    };
}

fsm! {
    #[derive(Copy)]
    machine Small;
    states { A, B, C }
    events { Go, Back, Wait }
    transitions {
        A + Go => B,
        B + Wait => {}
        B + Go | Wait => C,
        !A + _ => A,
        #[fsm(priority = 1)]
        C + Go => B,
    }
}

#[test]
fn send_each_equals_a_loop_of_send_with_few_moves() {
    use SmallEvent::*;
    check_sends!(Small, SmallState::ALL, [Go, Back, Wait]);
}

#[test]
fn send_each_equals_a_loop_of_send_with_many_moves() {
    fsm! {
        states { A, P { states { B, Q { states { C, D } }, E } }, F }
        events { In, Deep, Out, Next, Last }
        transitions {
            P & !D + Out => A,
            C + Next => D,
            Q + Next => E,
            A | F + In => P,
            _ + Deep => Q,
            !F + Last | Next => F,
            P + _ => P,
        }
    }
    use {Event::*, State::*};
    check_sends!(Machine, [A, B, C, D, E, F], [In, Deep, Out, Next, Last]);
}

#[test]
fn send_each_equals_a_loop_of_send_with_data_and_bookkeeping() {
    fsm! {
        states { Shut, Open { uses: u8 = 0, enter { *uses += 1 } }, Jammed }
        events { Turn, Kick }
        transitions {
            Shut + Kick => defer,
            Shut + Turn => Open,
            Open { uses } + Kick if *uses < 3 => *uses += 1,
            Open + Kick => { fsm.raise(Event::Turn); Jammed }
            _ + Turn => Shut,
        }
    }
    check_sends!(
        Machine,
        [State::Shut, State::Jammed],
        [Event::Turn, Event::Kick]
    );
}

/// One machine for each thing that rules out the branchless paths.
#[test]
fn send_each_skips_no_code() {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    fn call() -> bool {
        CALLS.set(CALLS.get() + 1);
        true
    }
    macro_rules! calls_in {
        ($($machine:tt)*) => {{
            fsm! { $($machine)* }
            let mut machines = vec![Machine::new(); 40];
            Machine::send_each(&mut machines, &[Event::Go; 40]);
            Machine::send_each(&mut machines, &[Event::Go; 40]);
            assert!(machines.iter().all(|machine| machine.is(StateId::B)));
            CALLS.take()
        }};
    }
    let calls = [
        calls_in!(states { A, B } events { Go } transitions { A + Go if call() => B }),
        calls_in!(states { A, B } events { Go } transitions { A + Go => { call(); B } }),
        calls_in!(states { A, B } events { Go } transitions { A + Go => B, B + Go => { call(); } }),
        calls_in!(states { A { exit { call(); } }, B } events { Go } transitions { A + Go => B }),
        calls_in!(states { A, B { enter { call(); } } } events { Go } transitions { A + Go => B }),
        calls_in!(states { A, B { on: bool = call() } } events { Go } transitions { A + Go => B }),
        calls_in!(states { A, B } events { Go } transitions { A + Go => B } on transition { call(); }),
        calls_in!(states { A, B } events { Go } transitions { A + Go => B } on unhandled { call(); }),
    ];
    assert_eq!(calls, [40; 8]);
}

#[test]
fn send_each_heeds_cfg_on_rows() {
    fsm! {
        states { A, B, C }
        events { Go }
        transitions { #[cfg(any())] A + Go => B, A + Go => C, C + Go => B }
    }
    check_sends!(Machine, State::ALL, [Event::Go]);
}

#[test]
fn send_each_takes_events_with_discriminants() {
    fsm! {
        states { A, B }
        events { On = 300, Off = 2 }
        transitions { A + On => B, B + Off => A }
    }
    check_sends!(Machine, State::ALL, [Event::On, Event::Off]);
}

#[test]
fn send_each_takes_shared_events() {
    fsm! {
        states { A, B }
        events SmallEvent;
        transitions { A + Go => B, B + Back => A }
    }
    use SmallEvent::*;
    check_sends!(Machine, State::ALL, [Go, Back, Wait]);
}

#[test]
fn send_each_takes_events_that_are_not_clone() {
    fsm! {
        states { A, B, C }
        #[fsm(skip_derive(Clone))]
        events { Left, Right }
        transitions { A + Left => B, A + Right => C }
    }
    let mut machines = [Machine::new(), Machine::new()];
    Machine::send_each(&mut machines, &[Event::Right, Event::Left]);
    assert_eq!(machines.map(|machine| machine.id()), [State::C, State::B]);
}

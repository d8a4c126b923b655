//! Too many situations, and situations that hide their state.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use fsm_explore::Explorer;
use fsm_runtime::fsm;

use crate::{assert_fails, assert_proven, assert_says, replay_of};

#[derive(Clone, Debug, Default)]
struct Tally {
    frames: u64,
    hits: u32,
    log: Vec<u8>,
}

fsm! {
    machine Counter;
    context tally: Tally;
    states { Up { update { tally.frames += 1 } }, Down }
    events { Hit, Duck }
    transitions { Up + Hit => tally.hits += 1, Up + Duck => Down, Down after 1.0 => Up }
}

fn counter() -> Explorer<'static, Counter, Tally, CounterEvent> {
    Explorer::new(Counter::new(), Tally::default())
}

#[test]
fn a_counter_that_only_grows_passes_to_random_play() {
    let found = counter()
        .budget(1000)
        .can_reach("up", |it, _| it.is(CounterState::Up))
        .run();
    assert!(found.is_ok() && !found.is_exhaustive(), "{found}");
    assert_says(&found, "used up its `.budget(..)`");
    assert_says(&found, "passed to random play, with `.seed(0)`");
    assert_proven(&counter().key(|_| ()).run());
}

#[test]
fn a_log_that_only_grows_uses_up_the_memory() {
    let explorer = counter().without("Hit").without("Duck").without("frame");
    let found = explorer
        .action("log", |it| it.log.push(0))
        .memory(1 << 20)
        .run();
    assert!(found.is_ok() && found.situations() < 1000, "{found}");
    assert_says(&found, "used up its `.memory(..)`");
}

#[test]
fn random_play_is_shrunk_and_follows_its_seed() {
    let explorer = |seed| {
        let is_fine = |it: &Counter, tally: &Tally| tally.hits < 25 || it.is(CounterState::Up);
        counter().budget(100).seed(seed).always("fine", is_fine)
    };
    let found = explorer(1).run();
    assert_fails(&found, 26, "A random play, shrunk, has 26 moves");
    assert_eq!(found, explorer(1).run());
    assert_ne!(found.moves_tried(), explorer(2).run().moves_tried());

    let names = replay_of(&found);
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    assert_fails(
        &explorer(3).replay(names).run(),
        26,
        "the same, 23 more times",
    );
}

#[test]
fn a_trap_is_found_even_among_endless_situations() {
    fsm! {
        context steps: u64;
        states { Walking { update { *steps += 1 } }, Stuck, Home }
        events { Slip, Arrive }
        transitions { Walking + Slip => Stuck, Walking + Arrive => Home }
    }
    let explorer = Explorer::new(Machine::new(), 0).budget(100);
    let found = explorer.can_reach("home", |it, _| it.is(State::Home)).run();
    assert_fails(&found, 1, "Slip");
    assert!(!found.is_exhaustive());
}

#[derive(Clone)]
struct Dice(u8);

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Dice")
    }
}

fsm! {
    machine Gambler;
    context dice: Dice;
    states { Outside, Playing, Broke }
    events { Enter, Roll, Wave, Cough }
    transitions {
        _ + Wave | Cough => {}
        Outside + Enter => Playing,
        Playing + Roll if dice.0 == 20 => Broke,
        Playing + Roll => dice.0 += 1,
    }
}

#[test]
fn hidden_state_is_named_and_nothing_is_claimed() {
    let explorer = || {
        Explorer::new(Gambler::new(), Dice(0)).can_reach("ruin", |it, _| it.is(GamblerState::Broke))
    };
    let found = explorer().run();
    assert!(found.is_ok() && !found.is_exhaustive(), "{found}");
    assert_says(&found, "the `Debug` of `exploring::limits::Dice`");

    assert_proven(&explorer().key(|dice| dice.0).run());
    assert_says(
        &explorer().key(|dice| dice.0.min(3)).run(),
        "the `.key(..)` of",
    );

    let found = explorer()
        .always("solvent", |it, _| !it.is(GamblerState::Broke))
        .run();
    assert_fails(&found, 22, "solvent");
}

#[test]
fn a_clone_that_shares_its_state_proves_nothing() {
    fsm! {
        context count: Rc<Cell<u8>>;
        states { Counting }
        events { Add }
        transitions { Counting + Add => count.set(count.get().saturating_add(1).min(3)) }
    }
    let found = Explorer::new(Machine::new(), Rc::default()).run();
    assert!(!found.is_exhaustive(), "{found}");
    assert_says(&found, "shares something");
}

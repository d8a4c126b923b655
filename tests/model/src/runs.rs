//! Runs of random calls on a compiled machine.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;

use crate::call::{Call, Leaf, Reply};
use crate::compiled::Compiled;
use crate::interpreter::{Interpreter, Reached};
use crate::sabotage::{Sabotage, set_fuse};
use crate::spec::Spec;
use crate::world::World;
use crate::{cuts, generate, syncs, token};

const COMPARED_RUNS: u64 = 5;
const SABOTAGED_RUNS: u64 = 2;
const CALLS_PER_RUN: usize = 100;

/// A generated machine, and the seed that it came from.
pub struct Case {
    pub seed: u64,
    compare: fn(&Spec, Rng, &mut Reached),
    sabotage: fn(&Spec, Rng) -> usize,
    cut: fn(&Spec, Rng) -> usize,
    sync: fn(&Spec, Rng) -> usize,
}

impl Case {
    pub const fn of<M: Compiled>(seed: u64) -> Self {
        Self {
            seed,
            compare: compare::<M>,
            sabotage: sabotage::<M>,
            cut: cuts::compare::<M>,
            sync: syncs::check::<M>,
        }
    }

    pub fn compare(&self, reached: &mut Reached) {
        let spec = generate::machine(self.seed);
        for run in 0..COMPARED_RUNS {
            (self.compare)(&spec, self.rng(run), reached);
        }
    }

    /// Returns how many calls panicked.
    pub fn sabotage(&self) -> usize {
        let spec = generate::machine(self.seed);
        (0..SABOTAGED_RUNS)
            .map(|run| (self.sabotage)(&spec, self.rng(run)))
            .sum()
    }

    /// Returns how many entries of traces it compared.
    pub fn cut(&self) -> usize {
        let spec = generate::machine(self.seed);
        match spec.by_time_alone {
            true => (self.cut)(&spec, self.rng(0)),
            false => 0,
        }
    }

    /// Returns how many hooks `sync` ran.
    pub fn sync(&self) -> usize {
        (self.sync)(&generate::machine(self.seed), self.rng(0))
    }

    fn rng(&self, run: u64) -> Rng {
        Rng::with_seed(self.seed << 16 | run).fork()
    }
}

fn compare<M: Compiled>(spec: &Spec, mut rng: Rng, reached: &mut Reached) {
    let can_start_in = |leaf: &Leaf| {
        let mut entered = spec.descendants_towards(None, &[leaf.state]).into_iter();
        entered.all(|state| state == leaf.state || !spec.lacks_default(state))
    };
    let first = (rng.bool().then(|| Leaf::random(&mut rng, spec))).filter(can_start_in);
    let mut run = Run::<M>::new(first, World::new(rng.u64(..)));
    let mut interpreter = Interpreter::new(spec, first, run.world.clone(), reached);
    for _ in 0..CALLS_PER_RUN {
        let call = Call::random(&mut rng, spec);
        let (actual, expected) = (run.call(call, None), interpreter.call(call));
        assert_same_trace(
            &actual.1,
            &expected.1,
            "machine (left) and interpreter differ",
        );
        assert_eq!(
            actual.0, expected.0,
            "machine (left) and interpreter differ"
        );
        if actual.0 == Reply::QueueOverflow {
            break;
        }
        assert_eq!(run.machine.view(), interpreter.view());
        assert_eq!(run.tokens(), interpreter.tokens(), "tokens alive");
        if let Call::Stop = call {
            assert_eq!(run.machine, M::create(None));
        }
    }
}

/// Shows only where they part, as a trace can be long.
pub fn assert_same_trace(actual: &[String], expected: &[String], message: &str) {
    let shared = actual
        .iter()
        .zip(expected)
        .take_while(|(a, b)| a == b)
        .count();
    let [actual, expected] = [actual, expected]
        .map(|trace| &trace[shared.saturating_sub(4)..trace.len().min(shared + 4)]);
    assert_eq!(actual, expected, "{message}");
}

/// The language leaves open where a panic stops a transition, so there is no interpreter here.
fn sabotage<M: Compiled>(spec: &Spec, mut rng: Rng) -> usize {
    let mut run = Run::<M>::new(None, World::new(rng.u64(..)));
    let mut panics = 0;
    for _ in 0..CALLS_PER_RUN {
        let fuse = rng.bool().then(|| rng.u32(..10));
        let (reply, _) = run.call(Call::random(&mut rng, spec), fuse);
        panics += usize::from(reply == Reply::Sabotaged);

        let view = run.machine.view();
        assert_eq!(view.active, spec.descendants_towards(None, &view.active));
        assert!(view.suspended.len() <= spec.stack, "{view:?}");
    }
    panics
}

/// A machine and its past, which is printed if the test fails.
struct Run<M> {
    machine: M,
    world: World,
    calls: usize,
    earlier_tokens: usize,
    story: Vec<String>,
}

impl<M: Compiled> Run<M> {
    fn new(first: Option<Leaf>, world: World) -> Self {
        Self {
            earlier_tokens: token::alive(),
            machine: M::create(first),
            world,
            calls: 0,
            story: vec![format!("{}, starting in {first:?}", M::FILE)],
        }
    }

    fn tokens(&self) -> usize {
        token::alive() - self.earlier_tokens
    }

    /// Also makes the call on a copy, which must do the same.
    fn call(&mut self, call: Call, fuse: Option<u32>) -> (Reply, Vec<String>) {
        let mut copy = self.copy();
        let mut copys_world = self.world.clone();
        let active = self.machine.view().active;
        self.story.push(format!("{call:?} in {active:?}"));
        let seen = observe(&mut self.machine, call, &mut self.world, fuse);
        self.story
            .push(format!("    {:?}: {}", seen.0, seen.1.join(", ")));
        assert_eq!(observe(&mut copy, call, &mut copys_world, fuse), seen);
        assert_eq!(copy, self.machine);

        let with_copy = self.tokens();
        drop(copy);
        assert_eq!(2 * self.tokens(), with_copy, "a token has leaked");
        seen
    }

    /// Makes a clone and loads the saves, and returns each of them in turn.
    fn copy(&mut self) -> M {
        let mut copies = vec![self.machine.clone()];
        copies.extend(self.machine.reloaded().into_iter().flatten());
        for copy in &copies {
            assert_eq!(copy, &self.machine, "the copy (left) lost something");
        }
        self.calls += 1;
        copies.swap_remove(self.calls % copies.len())
    }
}

impl<M> Drop for Run<M> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.story.join("\n"));
        }
    }
}

/// The call's reply, and the trace of the user code that it ran.
pub fn observe(
    machine: &mut impl Compiled,
    call: Call,
    world: &mut World,
    fuse: Option<u32>,
) -> (Reply, Vec<String>) {
    set_fuse(fuse);
    let result = catch_unwind(AssertUnwindSafe(|| machine.call(call, world)));
    set_fuse(None);
    let reply = match result {
        Ok(reply) => reply.unwrap_or_else(Reply::Failed),
        Err(panic) => match panic.downcast_ref::<String>() {
            Some(message) if message.contains("`queue`") => Reply::QueueOverflow,
            _ if panic.is::<Sabotage>() => Reply::Sabotaged,
            _ => resume_unwind(panic),
        },
    };
    (reply, world.take_trace())
}

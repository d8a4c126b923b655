//! Runs of random calls on a compiled machine.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;

use crate::call::{Call, Leaf, Reply};
use crate::compiled::Compiled;
use crate::generate;
use crate::interpreter::{Interpreter, Reached};
use crate::spec::Spec;
use crate::world::{Sabotage, World};

const COMPARED_RUNS: u64 = 6;
const SABOTAGED_RUNS: u64 = 2;
const CALLS_PER_RUN: usize = 100;

/// A generated machine, and the seed that it came from.
pub struct Case {
    seed: u64,
    compare: fn(&Spec, Rng, &mut Reached),
    sabotage: fn(&Spec, Rng) -> usize,
}

impl Case {
    pub const fn of<M: Compiled>(seed: u64) -> Self {
        Self {
            seed,
            compare: compare::<M>,
            sabotage: sabotage::<M>,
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

    fn rng(&self, run: u64) -> Rng {
        Rng::with_seed(self.seed << 16 | run).fork()
    }
}

fn compare<M: Compiled>(spec: &Spec, mut rng: Rng, reached: &mut Reached) {
    let first = rng.bool().then(|| Leaf::random(&mut rng, spec));
    let mut run = Run::<M>::new(first, World::new(rng.u64(..)));
    let mut interpreter = Interpreter::new(spec, first, run.world.clone(), reached);
    for _ in 0..CALLS_PER_RUN {
        let call = Call::random(&mut rng, spec);
        let (actual, expected) = (run.call(call), interpreter.call(call));
        assert_eq!(actual, expected, "machine (left) and interpreter differ");
        if actual.0 == Reply::QueueOverflow {
            break;
        }
        assert_eq!(run.machine.view(), interpreter.view());
    }
}

/// The language leaves open where a panic stops a transition, so there is no interpreter here.
fn sabotage<M: Compiled>(spec: &Spec, mut rng: Rng) -> usize {
    let mut run = Run::<M>::new(None, World::new(rng.u64(..)));
    let mut panics = 0;
    for _ in 0..CALLS_PER_RUN {
        run.world.fuse = rng.bool().then(|| rng.u32(..6));
        let (reply, _) = run.call(Call::random(&mut rng, spec));
        panics += usize::from(reply == Reply::Sabotaged);

        let view = run.machine.view();
        let leaf = *view.active.last().expect("some state is active");
        assert!(spec.is_leaf(leaf), "{view:?}");
        assert_eq!(view.active, spec.path(leaf));
        assert!(view.suspended.len() <= spec.stack, "{view:?}");
    }
    panics
}

/// A machine and its past, which is printed if the test fails.
struct Run<M> {
    machine: M,
    world: World,
    story: String,
}

impl<M: Compiled> Run<M> {
    fn new(first: Option<Leaf>, world: World) -> Self {
        Self {
            machine: M::create(first),
            world,
            story: format!("{}, starting in {first:?}\n", M::FILE),
        }
    }

    /// Also makes the call on a copy that was saved and loaded, which must do the same.
    fn call(&mut self, call: Call) -> (Reply, Vec<String>) {
        let mut copy = self.machine.copy();
        assert_eq!(copy, self.machine, "the copy (left) lost something");
        let mut copys_world = self.world.clone();
        self.story += &format!("{call:?} in {}", self.machine.view().state);
        let seen = observe(&mut self.machine, call, &mut self.world);
        self.story += &format!(": {seen:?}\n");
        assert_eq!(observe(&mut copy, call, &mut copys_world), seen);
        assert_eq!(copy, self.machine);
        seen
    }
}

impl<M> Drop for Run<M> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.story);
        }
    }
}

/// The call's reply, and the trace of the user code that it ran.
fn observe(machine: &mut impl Compiled, call: Call, world: &mut World) -> (Reply, Vec<String>) {
    let reply = catch_unwind(AssertUnwindSafe(|| machine.call(call, world)));
    let reply = reply.unwrap_or_else(|panic| match panic.downcast_ref::<String>() {
        Some(message) if message.contains("`queue`") => Reply::QueueOverflow,
        _ if panic.is::<Sabotage>() => Reply::Sabotaged,
        _ => resume_unwind(panic),
    });
    (reply, std::mem::take(&mut world.trace))
}

//! After `sync`, whatever the hooks look after must be as it was for the other machine.

use fastrand::Rng;

use crate::call::{Call, Reply};
use crate::compiled::Compiled;
use crate::runs::observe;
use crate::spec::{HookKind, Spec};
use crate::world::World;

const CALLS: usize = 150;

/// What the `on` hooks have been told: for each state, whether each of its visits is paused, oldest first.
#[derive(Clone, Debug, PartialEq)]
struct Stage(Vec<Vec<bool>>);

impl Stage {
    fn follow(&mut self, trace: &[String]) {
        let notes = trace
            .iter()
            .filter_map(|it| it.strip_prefix("on ")?.split_once(" S"));
        for (hook, state) in notes {
            let visits = &mut self.0[state.parse::<usize>().unwrap()];
            match (hook, visits.last_mut()) {
                ("Enter", _) => visits.push(false),
                ("Exit", Some(_)) => _ = visits.pop(),
                ("Pause", Some(is_paused @ false)) => *is_paused = true,
                ("Resume", Some(is_paused @ true)) => *is_paused = false,
                _ => panic!("{hook} makes no sense for S{state}, in {trace:?}"),
            }
        }
    }
}

/// Returns how many hooks `sync` ran.
pub fn check<M: Compiled>(spec: &Spec, mut rng: Rng) -> usize {
    use HookKind::*;
    let kinds = if spec.pushes() {
        &[Enter, Exit, Pause, Resume][..]
    } else {
        &[Enter, Exit]
    };
    if kinds.iter().any(|&kind| spec.on_every(kind).is_none()) {
        return 0;
    }
    let (mut machine, mut world) = (M::create(None), World::new(rng.u64(..)));
    let mut stage = Stage(vec![Vec::new(); spec.states.len()]);
    let (mut past, mut hooks) = (vec![(machine.clone(), stage.clone())], 0);
    for _ in 0..CALLS {
        let (reply, trace) = observe(&mut machine, Call::random(&mut rng, spec), &mut world, None);
        stage.follow(&trace);
        if reply == Reply::QueueOverflow {
            (machine, stage) = past[0].clone();
        }
        past.push((machine.clone(), stage.clone()));
        if rng.u8(..3) == 0 {
            let (other, expected) = &past[rng.usize(..past.len())];
            // An error ends only its hook.
            _ = machine.become_like(other, &mut world);
            let trace = world.take_trace();
            stage.follow(&trace);
            assert_eq!((&machine, &stage), (other, expected), "{trace:?}");
            hooks += trace.iter().filter(|it| it.starts_with("on ")).count();
        }
    }
    hooks
}

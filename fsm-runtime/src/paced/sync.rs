//! Making one machine equal to another, with the hooks that lie between the two.
//!
//! Both are stacks of paths. They are the same below some depth, the *fork*, where they may still share
//! some states. Above it, all of the old machine is exited and all of the new one is entered.

use core::mem::replace;

use super::paced;
use super::rules::Rules;
use crate::engine::hook::{Gain, Hook, Sweep};
use crate::engine::moment::Moment;
use crate::engine::tree::StateId;

/// The hooks run on copies, so the machine is right even if one of them panics.
#[paced]
pub async fn sync<M: Rules<C, E> + Clone, C: ?Sized, E>(
    machine: &mut M,
    other: &M,
    context: &mut C,
) {
    let mut old = replace(machine, other.clone());
    leave(&mut old, Some(&mut other.clone()), context).await;
    // Each hook gets a fresh copy, as an `enter` may replace the very machine that its state runs.
    for wanted in 0..usize::MAX {
        let mut pass = Gain {
            wanted,
            ..Gain::default()
        };
        gain(&mut other.clone(), Some(&mut old), &mut pass, context).await;
        if pass.seen <= wanted {
            break;
        }
    }
}

/// For a machine that another runs.
#[paced]
pub async fn sweep<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    sweep: &mut Sweep,
    twin: Option<&mut M>,
    context: &mut C,
) {
    match sweep {
        Sweep::Leave => leave(machine, twin, context).await,
        Sweep::Gain(gain) => self::gain(machine, twin, gain, context).await,
    }
}

#[paced]
async fn leave<M: Rules<C, E>, C: ?Sized, E>(
    old: &mut M,
    mut new: Option<&mut M>,
    context: &mut C,
) {
    let fork = Fork::of(old, new.as_deref());
    let leaf = new
        .as_deref()
        .map_or(M::Id::initial_leaf(), |new| leaf_at(new, fork.depth, 0));
    for depth in (0..fork.own).rev() {
        let mut twin = new.as_deref_mut().filter(|_| fork.is_shared(depth));
        swap_paths(old, &mut twin, depth);
        for id in M::Id::IDS.iter().copied().rev() {
            match twin.as_deref_mut() {
                _ if !old.is_active(id) => {}
                Some(twin) if twin.is_active(id) => {
                    old.sweep_run(id, &mut Sweep::Leave, Some(twin), context)
                        .await
                }
                twin => {
                    let to = twin.map_or(leaf, |twin| leaf_in_place_of(id, twin));
                    run(old, Hook::Exit(to), id, context).await;
                }
            }
        }
        swap_paths(old, &mut twin, depth);
    }
}

#[paced]
async fn gain<M: Rules<C, E>, C: ?Sized, E>(
    new: &mut M,
    mut old: Option<&mut M>,
    gain: &mut Gain,
    context: &mut C,
) {
    let fork = Fork::of(new, old.as_deref());
    let (was_below, stays_below) = (gain.was_suspended, gain.stays_suspended);
    for depth in 0..fork.own {
        let was_suspended = was_below || depth + 1 < fork.twins;
        let is_suspended = stays_below || depth + 1 < fork.own;
        let below = depth.checked_sub(1).map(|below| leaf_at(new, below, 0));
        let mut twin = old.as_deref_mut().filter(|_| fork.is_shared(depth));
        swap_paths(new, &mut twin, depth);
        for id in M::Id::IDS.iter().copied() {
            if !new.is_active(id) {
                continue;
            }
            let is_kept = twin.as_deref().is_some_and(|twin| twin.is_active(id));
            let from = twin
                .as_deref()
                .map(|twin| leaf_in_place_of(id, twin))
                .or(below);
            if !is_kept && gain.is_next() {
                run(new, Hook::Enter(from), id, context).await;
            } else if is_kept && was_suspended && !is_suspended && gain.is_next() {
                run(new, Hook::ResumeAlone, id, context).await;
            }
            let was_suspended = was_suspended && is_kept;
            let mut inner = Sweep::Gain(Gain {
                was_suspended,
                stays_suspended: was_suspended && is_suspended,
                ..*gain
            });
            let twin = twin.as_deref_mut().filter(|_| is_kept);
            new.sweep_run(id, &mut inner, twin, context).await;
            if let Sweep::Gain(inner) = inner {
                gain.seen = inner.seen;
            }
        }
        for id in M::Id::IDS.iter().copied().rev() {
            let is_paused = was_suspended && twin.as_deref().is_some_and(|twin| twin.is_active(id));
            if new.is_active(id) && is_suspended && !is_paused && gain.is_next() {
                run(new, Hook::Pause, id, context).await;
            }
        }
        swap_paths(new, &mut twin, depth);
    }
}

#[paced]
async fn run<M: Rules<C, E>, C: ?Sized, E>(
    copy: &mut M,
    hook: Hook<M::Id>,
    id: M::Id,
    context: &mut C,
) {
    // Nothing will handle these, and they mustn't fill the queue.
    while copy.take_raised().is_some() {}
    copy.run_hook(hook, id, &mut Moment::present(), context)
        .await;
}

fn swap_paths<M: Rules<C, E>, C: ?Sized, E>(
    machine: &mut M,
    twin: &mut Option<&mut M>,
    depth: usize,
) {
    machine.swap_path(depth);
    if let Some(twin) = twin {
        twin.swap_path(depth);
    }
}

/// Of a suspended path, or past those of the active one.
fn leaf_at<M: Rules<C, E>, C: ?Sized, E>(machine: &M, depth: usize, lane: usize) -> M::Id {
    (machine.suspended_leaf(depth, lane)).unwrap_or_else(|| machine.leaf(lane))
}

/// The twin's first leaf in the part that moves with this state.
fn leaf_in_place_of<M: Rules<C, E>, C: ?Sized, E>(mut id: M::Id, twin: &M) -> M::Id {
    while let Some(parent) = M::Id::PARENT(id).filter(|parent| !twin.is_active(*parent)) {
        id = parent;
    }
    twin.leaf(id.lane())
}

struct Fork {
    depth: usize,
    /// How many paths the machine and its twin have: none, if it hasn't started.
    own: usize,
    twins: usize,
}

impl Fork {
    fn of<M: Rules<C, E>, C: ?Sized, E>(machine: &M, twin: Option<&M>) -> Self {
        let paths = |machine: &M| {
            let suspended = (0..usize::MAX).map_while(|depth| machine.suspended_leaf(depth, 0));
            if machine.has_started() {
                suspended.count() + 1
            } else {
                0
            }
        };
        let (own, twins) = (paths(machine), twin.map_or(0, paths));
        let differs = |depth: &usize| {
            let mut lanes = M::Id::IDS.iter().map(|id| id.lane());
            twin.is_some_and(|twin| {
                lanes.any(|lane| leaf_at(machine, *depth, lane) != leaf_at(twin, *depth, lane))
            })
        };
        let last = own.min(twins).saturating_sub(1);
        let depth = (0..last).find(differs).unwrap_or(last);
        Self { depth, own, twins }
    }

    /// Whether the paths at this depth keep the states that they have in common.
    fn is_shared(&self, depth: usize) -> bool {
        depth <= self.depth && self.twins > 0
    }
}

//! Making one machine equal to another, with the hooks that lie between the two.
//!
//! Both are stacks of paths. They are the same below some depth, the *fork*, where they may still share
//! some states. Above it, all of the old machine is exited and all of the new one is entered.

use core::marker::PhantomData;
use core::mem::replace;

use super::paced;
use super::rules::Rules;
use crate::engine::hook::Hook;
use crate::engine::moment::Moment;
use crate::engine::tree::{StateId, holds};

/// The hooks run on copies, so the machine is right even if one of them panics.
#[paced]
pub async fn sync<M: Rules<C, E> + Clone, C: ?Sized, E>(
    machine: &mut M,
    other: &M,
    context: &mut C,
) {
    let mut old = replace(machine, other.clone());
    let (before, after) = (Paths::of(&old), Paths::of(other));
    let (old_count, common) = (before.count, before.count.min(after.count));
    let differs =
        |depth: &usize| ids::<M::Id>().any(|id| before.has(*depth, id) != after.has(*depth, id));
    let fork = match (0..common).find(differs) {
        Some(depth) => depth,
        None if before.count == after.count => return,
        None => common.saturating_sub(1),
    };

    for depth in (fork..old_count).rev() {
        for id in ids().rev() {
            let is_kept = depth == fork && after.has(fork, id);
            if Paths::of(&old).has(depth, id) && !is_kept {
                let lane = if depth == fork {
                    moved_lane(id, |id| after.has(fork, id))
                } else {
                    0
                };
                run(&mut old, Hook::Exit(after.leaf(fork, lane)), id, context).await;
            }
        }
        if depth > fork {
            old.restore();
        }
    }

    let (before, was_suspended) = (Paths::of(&old), fork + 1 < old_count);
    for depth in fork..after.count {
        let (mut new, is_suspended) = (other.clone(), depth + 1 < after.count);
        (depth + 1..after.count).for_each(|_| new.restore());
        let is_kept = |id| depth == fork && before.has(fork, id);
        let states = ids().filter(|id| after.has(depth, *id));
        for id in states.clone() {
            if !is_kept(id) {
                let from = match depth == fork {
                    true => (old_count > 0).then(|| before.leaf(fork, moved_lane(id, is_kept))),
                    false => Some(after.leaf(depth - 1, 0)),
                };
                run(&mut new, Hook::Enter(from), id, context).await;
            } else if was_suspended && !is_suspended {
                run(&mut new, Hook::Resume, id, context).await;
            }
        }
        for id in states
            .rev()
            .filter(|id| is_suspended && !(was_suspended && is_kept(*id)))
        {
            run(&mut new, Hook::Pause, id, context).await;
        }
    }
}

/// In declaration order.
fn ids<Id: StateId>() -> impl DoubleEndedIterator<Item = Id> + Clone {
    Id::IDS.iter().copied()
}

/// The first lane of the part that moves with this state, which is occupied in both machines.
fn moved_lane<Id: StateId>(mut id: Id, is_kept: impl Fn(Id) -> bool) -> usize {
    while let Some(parent) = Id::PARENT(id).filter(|parent| !is_kept(*parent)) {
        id = parent;
    }
    id.lane()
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

/// The suspended paths of a machine, oldest first, and then the active one.
struct Paths<'a, M, C: ?Sized, E> {
    machine: &'a M,
    /// Zero if it hasn't started.
    count: usize,
    rules: PhantomData<fn(&C, E)>,
}

impl<'a, M: Rules<C, E>, C: ?Sized, E> Paths<'a, M, C, E> {
    fn of(machine: &'a M) -> Self {
        let suspended =
            (0..usize::MAX).take_while(|depth| machine.suspended_leaf(*depth, 0).is_some());
        let count = if machine.has_started() {
            suspended.count() + 1
        } else {
            0
        };
        Self {
            machine,
            count,
            rules: PhantomData,
        }
    }

    fn leaf(&self, depth: usize, lane: usize) -> M::Id {
        (self.machine.suspended_leaf(depth, lane)).unwrap_or_else(|| self.machine.leaf(lane))
    }

    fn has(&self, depth: usize, id: M::Id) -> bool {
        depth < self.count && holds(id, self.leaf(depth, id.lane()))
    }
}

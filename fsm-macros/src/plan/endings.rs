//! What a poll does when no row fires: the scripts, and then in a tick the update.
//!
//! Each is an arm of the earliest `match` that it can be in. So most ticks look at the leaf once,
//! as a person's would.

use super::arm::Pass;
use super::polls::{PollStep, Polls};
use super::script::Script;
use super::steps::Step;
use super::walks::Walker;
use crate::model::{Lane, Leaves, StateId, Tree};
use crate::syntax::HookKind;

/// An arm that follows those of the rows.
pub struct Ending {
    pub leaves: Leaves,
    /// Ends the poll if it can go on.
    pub script: Option<StateId>,
    pub update: Option<Vec<Step>>,
}

impl Ending {
    fn does_the_same_as(&self, other: &Self) -> bool {
        self.script == other.script && self.update == other.update
    }
}

impl Polls<'_> {
    /// `update` is the machine's, for any leaf.
    pub(super) fn add_endings(&mut self, scripts: &[Script], update: &[Step], walker: &Walker) {
        let tree = walker.tree;
        let polls = !self.steps.is_empty() || !scripts.is_empty();
        let differs_by_leaf = update.iter().any(|step| matches!(step, Step::Walk(_)));
        // With regions all are polled before any is updated, and hooks that can fail need the loop's context.
        let must_be_apart = tree.has_regions || walker.machine.can_fail();
        self.updates = polls && differs_by_leaf && !must_be_apart;

        let mut earliest = self.earliest_steps(tree);
        let mut own_scripts = vec![None; tree.leaves.len()];
        for Script { state, .. } in scripts {
            let lane = tree[*state].lane();
            let leaves = tree[*state].leaves.and(&tree.lanes[lane]);
            if self.updates && tree[*state].is_leaf() {
                leaves.iter().for_each(|at| own_scripts[at] = Some(*state));
                continue;
            }
            let at = self.step_for(&leaves, lane, &earliest);
            leaves.set_in(&mut earliest, at + 1);
            self.add_ending(
                at,
                lane,
                Ending {
                    leaves,
                    script: Some(*state),
                    update: None,
                },
            );
        }
        if !self.updates {
            return;
        }
        for (at, leaf) in tree.leaves.iter().enumerate() {
            let steps = update.iter().flat_map(|step| match step {
                Step::Walk(_) => walker.path_steps(HookKind::Update, *leaf),
                other => vec![other.clone()],
            });
            let ending = Ending {
                leaves: tree[*leaf].leaves.clone(),
                script: own_scripts[at],
                update: Some(steps.collect()),
            };
            self.add_ending(earliest[at], 0, ending);
        }
    }

    /// For each leaf, the first step in which an arm is reached only if no row has fired.
    fn earliest_steps(&self, tree: &Tree) -> Vec<usize> {
        if tree.has_regions {
            return vec![self.steps.len(); tree.leaves.len()];
        }
        let mut earliest = vec![0; tree.leaves.len()];
        for (at, step) in self.steps.iter().enumerate() {
            match step {
                PollStep::Request { .. } => earliest.fill(at + 1),
                PollStep::Pass(pass) => {
                    for arm in &pass.arms {
                        let next = at + usize::from(arm.lets_poll_go_on());
                        arm.leaves().set_in(&mut earliest, next);
                    }
                }
            }
        }
        earliest
    }

    /// Scripts run in declaration order, so none may come before one of an earlier lane.
    fn step_for(&self, leaves: &Leaves, lane: Lane, earliest: &[usize]) -> usize {
        let is_of_other_lane =
            |step: &PollStep| matches!(step, PollStep::Pass(pass) if pass.lanes != [lane]);
        let after_others = (self.steps.iter().rposition(is_of_other_lane)).map_or(0, |at| at + 1);
        leaves.highest_in(earliest).unwrap_or(0).max(after_others)
    }

    /// Puts it in the first `match` from this step on, which is added if there is none.
    fn add_ending(&mut self, at: usize, lane: Lane, ending: Ending) {
        for step in &mut self.steps[at..] {
            if let PollStep::Pass(Pass { endings, .. }) = step {
                match endings.last_mut() {
                    Some(last) if last.does_the_same_as(&ending) => last.leaves.add(&ending.leaves),
                    _ => endings.push(ending),
                }
                return;
            }
        }
        self.steps.push(PollStep::Pass(Pass {
            endings: vec![ending],
            ..Pass::new(vec![lane], Vec::new())
        }));
    }
}

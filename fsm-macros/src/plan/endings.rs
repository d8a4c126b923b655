//! What a poll does when no row fires: the scripts.
//!
//! Each is an arm of the earliest `match` that it can be in. So most polls look at the leaf once,
//! as a person's would.

use super::arm::Pass;
use super::polls::{PollStep, Polls};
use super::script::Script;
use crate::model::{Lane, Leaves, StateId, Tree};

/// An arm that follows those of the rows, and ends the poll if the state's script can go on.
pub struct Ending {
    pub leaves: Leaves,
    pub script: StateId,
}

impl Polls<'_> {
    pub(super) fn add_endings(&mut self, scripts: &[Script], tree: &Tree) {
        let mut earliest = self.earliest_steps(tree);
        for script in scripts.iter().map(|script| script.state) {
            let lane = tree[script].lane();
            let leaves = tree[script].leaves.and(&tree.lanes[lane]);
            let at = self.step_for(&leaves, lane, &earliest);
            leaves.set_in(&mut earliest, at + 1);
            self.add_ending(at, lane, Ending { leaves, script });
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
                endings.push(ending);
                return;
            }
        }
        self.steps.push(PollStep::Pass(Pass {
            endings: vec![ending],
            ..Pass::new(vec![lane], Vec::new())
        }));
    }
}

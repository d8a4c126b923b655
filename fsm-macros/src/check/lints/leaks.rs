//! Rows that leave a pushed state for good, so that the stack fills up.

use super::Warner;
use super::ways::Way;
use crate::check::{hidden, quoted};
use crate::model::{Leaves, Tree};
use crate::syntax::Op;

/// A way, with the leaves in which it can be taken and those in which it may end.
struct Step<'w> {
    way: &'w Way<'w>,
    from: Leaves,
    to: Leaves,
}

impl Step<'_> {
    fn op(&self) -> Op {
        self.way.target.op
    }

    /// Whether it can be taken while only some of these leaves are active.
    fn is_open_in(&self, leaves: &Leaves, tree: &Tree) -> bool {
        self.from.intersects(leaves)
            && tree.can_be_filled_from(self.way.source.state, &self.from.and(leaves))
            && (self.way.required()).all(|state| tree[state].leaves.intersects(leaves))
    }
}

pub fn check(ways: &[Way], warner: &mut Warner) {
    let (machine, tree) = (warner.machine, &warner.machine.tree);
    if !ways.iter().any(|way| way.target.op == Op::Push) {
        return;
    }
    let visible = hidden::visible_leaves(machine);
    let steps = ways.iter().map(|way| {
        let mut from = visible[way.row.id][way.nth].clone();
        if !tree.has_regions {
            from = from.without(&way.row.resting_leaves(tree));
        }
        let to = way.ends(tree);
        Step { way, from, to }
    });
    let steps: Vec<_> = steps.filter(|step| !step.from.is_empty()).collect();
    let with = |op| steps.iter().filter(move |step| step.op() == op);
    let can_pop = leading_to(Op::Pop, &[Op::Goto, Op::Reset], &steps, tree);
    let can_push = leading_to(Op::Push, &[Op::Goto], &steps, tree);

    let mut pushed: Leaves = with(Op::Push).map(|step| &step.to).collect();
    let (mut untaken, mut leaks): (Vec<_>, _) = (with(Op::Goto).collect(), Vec::new());
    loop {
        let before = untaken.len();
        untaken.retain(|step| {
            if !step.is_open_in(&pushed, tree) {
                return true;
            }
            let mut active = Leaves::default();
            (tree.states_of(&step.to)).for_each(|leaf| active.add(&tree.leaves_beside(leaf)));
            if active.intersects(&can_pop) {
                pushed.add(&step.to);
            } else if active.intersects(&can_push) {
                leaks.push((*step, step.from.and(&pushed)));
            }
            false
        });
        if untaken.len() == before {
            break;
        }
    }
    for (Step { way, .. }, from) in leaks {
        let (Some(from), Some(to)) = (tree.states_of(&from).next(), way.target.states().next())
        else {
            continue;
        };
        if !warner.state_allows(from) {
            let (from, to) = (tree[from].name, tree[to].name);
            let wrong = format!(
                "`{}` can leave `{from}` while states are suspended below it, and no `pop` follows `{to}`, so the stack fills up",
                quoted(way.row)
            );
            let help = format!("write `reset({to})` to empty the stack");
            warner.warn_of_row(way.row, wrong, &help);
        }
    }
}

/// The leaves from which steps of the kinds `by` lead to one of the kind `goal`.
fn leading_to(goal: Op, by: &[Op], steps: &[Step], tree: &Tree) -> Leaves {
    let mut steps_into = vec![Vec::new(); tree.leaves.len()];
    for step in steps.iter().filter(|step| by.contains(&step.op())) {
        step.to.iter().for_each(|leaf| steps_into[leaf].push(step));
    }
    let mut pending: Vec<_> = steps.iter().filter(|step| step.op() == goal).collect();
    let mut leaves = Leaves::default();
    while let Some(step) = pending.pop() {
        for leaf in step.from.without(&leaves).iter() {
            pending.append(&mut steps_into[leaf]);
        }
        leaves.add(&step.from);
    }
    leaves
}

//! Interrupts that never fire, and those that hold back one that they have nothing to do with.

use super::Warner;
use super::together::Known;
use crate::check::quoted;
use crate::model::{Alternative, Leaves, Row, Target, Tree};
use crate::plan::Hold;
use crate::rust::text;
use crate::syntax::Op;

/// An interrupt rests while its target is active, and an outer parent always is.
pub fn never_firing(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    for row in rows.iter().filter(|row| row.is_interrupt()) {
        let always_rests = match tree.has_regions {
            true => row
                .alternatives
                .iter()
                .all(|source| rests(row, &Known::of(&[source]), tree)),
            false => row.leaves.without(&row.resting_leaves(tree)).is_empty(),
        };
        if always_rests {
            let source = text::line(row.source);
            let wrong =
                format!("this interrupt never fires: its target is active wherever `{source}` is");
            let help = match tree.has_regions {
                true => "name a state inside the target",
                false => "list the leaves as its source",
            };
            warner.warn_of_row(row, wrong, help);
        }
    }
}

fn rests(row: &Row, known: &Known, tree: &Tree) -> bool {
    row.interrupting
        .iter()
        .any(|target| known.rests_in(target, tree))
}

pub fn holding_back(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let interrupts: Vec<_> = rows.iter().filter(|row| row.is_interrupt()).collect();
    for (at, holder) in interrupts.iter().enumerate() {
        if holder.leaves.len() == tree.leaves.len() {
            continue;
        }
        let beside = holder.alternatives.iter().filter_map(|it| it.state);
        let mut near: Leaves = holder.leaves.clone();
        beside.for_each(|own| near.add(&tree.leaves_parallel_to(own)));
        let is_held = |row: &&&&Row| {
            row.leaves.intersects(&near)
                && leads_outside(row, holder, tree)
                && can_hold(holder, row, tree)
                && !warner.row_allows(row)
        };
        let Some(held) = interrupts[at + 1..].iter().find(is_held) else {
            continue;
        };
        let wrong = format!(
            "`{}` can hold back `{}`: while its target is active and it still matches, later interrupts are skipped",
            quoted(holder),
            quoted(held),
        );
        let cure = match holder.priority() > held.priority() {
            true => "give that row a higher `priority`",
            false => "move that row above this one",
        };
        let help = match &holder.interrupting[..] {
            [
                Target {
                    op: Op::Goto,
                    places,
                },
            ] if places.len() == 1 && !tree.has_regions => {
                format!(
                    "{cure}, or add `& !{}` to this source",
                    tree[places[0].state].name
                )
            }
            _ => cure.to_owned(),
        };
        warner.warn_of_row(holder, wrong, &help);
    }
}

fn leads_outside(row: &Row, holder: &Row, tree: &Tree) -> bool {
    let mut states = row.known_targets().flat_map(Target::states);
    states.any(|state| !tree[state].leaves.intersects(&holder.leaves))
}

/// Whether `holder` can rest at a time when `row` would fire.
fn can_hold(holder: &Row, row: &Row, tree: &Tree) -> bool {
    let can_meet = |ours: &Alternative, theirs: &Alternative, target: &Target| {
        // The target of a `push` may be suspended instead.
        let resting_in = target.states().filter(|_| target.op != Op::Push);
        let known = Known::of(&[ours, theirs]).with(resting_in);
        known.is_possible(tree) && !rests(row, &known, tree)
    };
    Hold::between(holder, row, tree)
        && holder.alternatives.iter().any(|ours| {
            row.alternatives.iter().any(|theirs| {
                holder
                    .interrupting
                    .iter()
                    .any(|target| can_meet(ours, theirs, target))
            })
        })
}

//! Timers whose state an earlier one always leaves first.

use super::Warner;
use crate::check::quoted;
use crate::model::Row;
use crate::rust::literal_time;

/// A timer that surely fires, and exits its own state.
#[derive(Clone, Copy)]
struct Deadline<'m> {
    row: &'m Row<'m>,
    length: f64,
    /// That of its own state. An outer state's clock is never behind an inner one's.
    depth: usize,
}

impl Deadline<'_> {
    fn comes_by(&self, length: f64, depth: usize) -> bool {
        self.length <= length && self.depth <= depth
    }
}

pub fn check(rows: &[&Row], warner: &mut Warner) {
    let tree = &warner.machine.tree;
    let mut deadlines_of_leaf: Vec<Vec<Deadline>> = vec![Vec::new(); tree.leaves.len()];
    for row in rows.iter().filter(|row| row.is_timer()) {
        let Some(length) = row.trigger.time().and_then(literal_time) else {
            continue;
        };
        let deadline = |(leaf, depth): (usize, usize)| {
            deadlines_of_leaf[leaf]
                .iter()
                .find(|it| it.comes_by(length, depth))
                .map(|it| it.row)
        };
        let earlier = row.alternatives.iter().flat_map(|source| {
            let depth = source.level(tree).depth;
            source.leaves.iter().map(move |leaf| (leaf, depth))
        });
        if let Some([first, ..]) = earlier.map(deadline).collect::<Option<Vec<_>>>().as_deref() {
            let wrong = format!(
                "this timer is never due: `{}` always leaves the state first",
                quoted(first)
            );
            let help = "both count from the start of the visit; make this one shorter, or move it to the next state";
            warner.warn_of_row(row, wrong, help);
        } else if row.is_unconditional() && !row.can_stay() {
            let sources = row
                .alternatives
                .iter()
                .filter(|it| it.is_certain(tree) && !row.can_keep(it, tree));
            for source in sources {
                let depth = source.level(tree).depth;
                for leaf in source.leaves.iter() {
                    let deadlines = &mut deadlines_of_leaf[leaf];
                    let new = Deadline { row, length, depth };
                    deadlines.retain(|old| !new.comes_by(old.length, old.depth));
                    deadlines.push(new);
                }
            }
        }
    }
}

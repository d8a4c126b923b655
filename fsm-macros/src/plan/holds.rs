//! Which later interrupts and requests a resting interrupt holds back.

use crate::model::{Alternative, Leaves, Row, Scope, StateId, Target, Tree};
use crate::syntax::Op;

/// What a resting interrupt holds back: that which it would only undo.
#[derive(PartialEq)]
pub struct Hold {
    /// Whatever leads out of these states gets by. `None` is the whole machine.
    within: Option<Vec<StateId>>,
    /// So does whatever stays beside these regions. `None` if some target is in no region.
    regions: Option<Vec<StateId>>,
}

impl Hold {
    pub fn of(row: &Row, tree: &Tree) -> Self {
        let regions = row.interrupting.iter().flat_map(|target| {
            let is_plain = target.op == Op::Goto;
            (target.states()).map(move |state| tree[state].region.filter(|_| is_plain))
        });
        let within = (row.alternatives.iter()).map(|source| reach(row, source, tree));
        Self {
            within: distinct(within),
            regions: distinct(regions),
        }
    }

    /// Whether `holder`, while it rests, holds back the later interrupt `row`.
    pub fn between(holder: &Row, row: &Row, tree: &Tree) -> bool {
        Self::of(holder, tree).stops(row, tree)
    }

    /// Whether it holds back this later interrupt.
    pub fn stops(&self, row: &Row, tree: &Tree) -> bool {
        !self.is_left_by(row, tree) && !row.known_targets().all(|it| self.is_beside(it, tree))
    }

    /// The leaves for which it drops a request.
    pub fn dropped_requests(&self, tree: &Tree) -> Leaves {
        let is_dropped = |leaf: &&StateId| {
            let target = Target::leaf(**leaf);
            self.encloses(&target, tree) && !self.is_beside(&target, tree)
        };
        let dropped = tree.leaves.iter().filter(is_dropped);
        dropped.map(|leaf| &tree[*leaf].leaves).collect()
    }

    /// Whether some target of this row lies outside the interrupt's reach.
    pub fn is_left_by(&self, row: &Row, tree: &Tree) -> bool {
        !row.known_targets().all(|it| self.encloses(it, tree))
    }

    fn encloses(&self, target: &Target, tree: &Tree) -> bool {
        self.within.as_ref().is_none_or(|within| {
            let is_inside = |state| within.iter().any(|outer| tree.holds(*outer, state));
            target.op != Op::Pop && target.states().all(is_inside)
        })
    }

    fn is_beside(&self, target: &Target, tree: &Tree) -> bool {
        self.regions.as_ref().is_some_and(|regions| {
            let is_apart = |state| regions.iter().all(|it| tree.are_parallel(*it, state));
            target.op == Op::Goto && target.states().all(is_apart)
        })
    }
}

/// The source's own state or, if the interrupt moves another region, the parent of both regions.
fn reach(row: &Row, source: &Alternative, tree: &Tree) -> Scope {
    let targets = || row.interrupting.iter().flat_map(Target::states);
    tree.outwards(source.state?)
        .find(|outer| !targets().any(|target| tree.are_parallel(*outer, target)))
}

fn distinct(scopes: impl Iterator<Item = Scope>) -> Option<Vec<StateId>> {
    let mut states = scopes.collect::<Option<Vec<_>>>()?;
    states.sort_unstable();
    states.dedup();
    Some(states)
}

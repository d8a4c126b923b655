//! Where the rows lead.

use crate::model::{Alternative, Leaves, Machine, Place, Row, StateId, Target, Tree};
use crate::plan::{Part, Shift, To};
use crate::syntax::Entry;

/// One alternative of a row's source, with one of its targets.
pub struct Way<'m> {
    pub row: &'m Row<'m>,
    pub source: &'m Alternative<'m>,
    /// The place of `source` among the row's alternatives.
    pub nth: usize,
    pub target: &'m Target,
    /// The states that it may enter, taking history for the first child.
    pub entered: Vec<StateId>,
}

impl<'m> Way<'m> {
    pub fn all(machine: &'m Machine<'m>) -> Vec<Self> {
        let (tree, mut ways) = (&machine.tree, Vec::new());
        for row in &machine.rows {
            for (nth, source) in row.alternatives.iter().enumerate() {
                ways.extend(row.known_targets().map(|target| {
                    let shift =
                        (!target.places.is_empty()).then(|| Shift::new(target, source.state, tree));
                    let parts = shift.into_iter().flat_map(Shift::into_parts);
                    let entered = parts.flat_map(|part| entered_by(part, tree)).collect();
                    Self {
                        row,
                        source,
                        nth,
                        target,
                        entered,
                    }
                }));
            }
        }
        ways
    }

    /// The leaves that it may enter, whatever history recalls.
    pub fn ends(&self, tree: &Tree) -> Leaves {
        let recalled = (self.target.places.iter()).filter(|it| it.entry != Entry::Initial);
        let leaves = self
            .entered
            .iter()
            .copied()
            .filter(|it| tree[*it].is_leaf());
        let states = leaves.chain(recalled.map(|place| place.state));
        states.map(|state| &tree[state].leaves).collect()
    }

    /// The states of its conditions that must be active.
    pub fn required(&self) -> impl Iterator<Item = StateId> + '_ {
        let required = self.source.conditions.iter().filter(|it| !it.is_negated);
        required.map(|it| it.state)
    }
}

/// The states that a machine starts in, if it starts in this one.
pub fn starting_in(state: StateId, tree: &Tree) -> Vec<StateId> {
    let entry = Entry::Initial;
    Part::whole(None, &[Place { state, entry }], tree).entered
}

fn entered_by(
    Part {
        mut entered, to, ..
    }: Part,
    tree: &Tree,
) -> Vec<StateId> {
    for to in to {
        if let To::Recalled(parent) = to {
            entered.extend(Part::whole(Some(parent), &[], tree).entered);
        }
    }
    entered
}

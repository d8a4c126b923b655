//! Which states can finish, and so which of them a `done` row waits for.

use super::{Alternative, Leaves, Machine, State, StateId, Tree};
use crate::calls::Calls;
use crate::rust::token;
use crate::syntax::{LoopKind, Statement, Trigger};

/// The states that some code may finish.
pub struct Finishing {
    /// By state.
    parents: Vec<bool>,
    leaves: Leaves,
}

/// What a `done` row such as `A & B done` waits for.
#[derive(Default, PartialEq)]
pub struct Join {
    /// The states of its conditions that can finish.
    pub others: Vec<StateId>,
    /// There are some, and its own state can't.
    pub skips_own: bool,
}

impl Finishing {
    pub fn new(machine: &Machine) -> Self {
        let tree = &machine.tree;
        let may_finish = |calls: Calls| calls.finish || calls.unknown;
        let (mut parents, mut leaves) = (vec![false; tree.states.len()], Leaves::default());
        let mut add = |state: Option<StateId>, own: &Leaves| match state {
            Some(state) if !tree[state].is_leaf() => parents[state] = true,
            _ => leaves.add(own),
        };
        for (id, state) in tree.states.iter().enumerate() {
            if script_may_end(state) || state.all_code().any(|hook| may_finish(hook.calls)) {
                add(Some(id), &state.leaves);
            }
        }
        for row in machine.rows.iter().filter(|row| may_finish(row.calls)) {
            for source in &row.alternatives {
                add(source.state, &source.leaves);
            }
        }
        if machine.on_hooks().any(|hook| may_finish(hook.calls)) {
            add(None, &tree.leaves_in(None));
        }
        Self { parents, leaves }
    }

    pub fn includes(&self, state: StateId, tree: &Tree) -> bool {
        self.parents[state] || tree[state].is_leaf() && tree[state].leaves.intersects(&self.leaves)
    }

    /// Whether the source's own state can finish. That of `_` or `!A` is any of its leaves.
    pub fn includes_own(&self, source: &Alternative, tree: &Tree) -> bool {
        match source.state {
            Some(state) => self.includes(state, tree),
            None => source.leaves.intersects(&self.leaves),
        }
    }
}

pub(super) fn find_joins(machine: &mut Machine) {
    let (finishing, tree) = (Finishing::new(machine), &machine.tree);
    let rows = (machine.rows.iter_mut()).filter(|row| matches!(row.trigger, Trigger::Done(_)));
    for source in rows.flat_map(|row| &mut row.alternatives) {
        let named = source.conditions.iter().filter(|it| !it.is_negated);
        let named = named.map(|it| it.state);
        let others: Vec<_> = named.filter(|it| finishing.includes(*it, tree)).collect();
        let skips_own = !others.is_empty() && !finishing.includes_own(source, tree);
        source.join = Join { others, skips_own };
    }
}

fn script_may_end(state: &State) -> bool {
    let is_endless = |statement: &Statement| {
        matches!(
            statement,
            Statement::Loop {
                kind: LoopKind::Always,
                ..
            }
        )
    };
    state.script.as_ref().is_some_and(|(script, body)| {
        !body.iter().any(is_endless)
            || token::any_deep(script.code(), &|word| word.is("break") || word.is("return"))
    })
}

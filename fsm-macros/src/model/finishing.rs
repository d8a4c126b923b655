//! Which states can finish, and so which of them a `done` row waits for.

use super::join::{Finish, Join};
use super::{Alternative, Leaves, Level, Machine, Scope, State, StateId, Tree};
use crate::calls::Calls;
use crate::rust::token;
use crate::syntax::{LoopKind, Statement, Trigger};

/// The states that can finish.
#[derive(Default)]
pub struct Finishing {
    /// By state, whether some code may finish it.
    parents: Vec<bool>,
    leaves: Leaves,
    /// By state, whether it has a script or an `fsm.finish()` of its own.
    decides: Vec<bool>,
}

impl Finishing {
    pub(super) fn new(machine: &Machine) -> Self {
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
        let has_own = |it: &State| it.script.is_some() || it.all_code().any(|it| it.calls.finish);
        let mut decides: Vec<_> = tree.states.iter().map(has_own).collect();
        let rows = machine.rows.iter().filter(|row| row.calls.finish);
        for state in rows
            .flat_map(|row| &row.alternatives)
            .filter_map(|it| it.state)
        {
            decides[state] = true;
        }
        Self {
            parents,
            leaves,
            decides,
        }
    }

    pub fn includes(&self, state: StateId, tree: &Tree) -> bool {
        self.whole(state, tree).is_some()
    }

    /// As [`Self::includes`], less what only an `on` hook, a row from `_` or a macro may finish.
    pub fn has_own_end(&self, state: StateId, tree: &Tree) -> bool {
        self.decides[state] && self.by_code(state, tree)
            || self.derived(Some(state), tree).is_some()
    }

    fn by_code(&self, state: StateId, tree: &Tree) -> bool {
        self.parents[state] || tree[state].is_leaf() && tree[state].leaves.intersects(&self.leaves)
    }

    pub fn is_on_entry(&self, state: StateId, tree: &Tree) -> bool {
        tree[state].is_final && tree[state].is_leaf() && !self.decides[state]
    }

    /// How a state, or the top level, finishes without code of its own.
    pub fn derived(&self, scope: Scope, tree: &Tree) -> Option<Finish> {
        if let Some(leaf) = scope.filter(|state| self.is_on_entry(*state, tree)) {
            return Some(Finish::Entered(leaf));
        }
        let children = tree.children_in(scope).iter().copied();
        let joins = tree.has_regions_in(scope) && scope.is_none_or(|state| !self.decides[state]);
        let (mut finals, mut all) = (Vec::new(), joins.then(Vec::new));
        for child in children.filter(|child| joins || tree[*child].is_final) {
            match (self.whole(child, tree), &mut all) {
                // Once it has finished, the other regions don't matter.
                (Some(finish), _) if tree[child].is_final => {
                    finals.push(finish);
                    all = None;
                }
                (Some(finish), Some(all)) => all.push(finish),
                _ => all = None,
            }
        }
        Finish::any(finals.into_iter().chain(all.map(Finish::All)))
    }

    /// As [`Alternative::causes_of_done`], for the top level, which a machine that runs this one waits
    /// for. Without regions there are none to tell apart.
    pub fn causes_of_end(&self, tree: &Tree) -> Vec<(Level, Scope)> {
        let end = self.derived(None, tree).filter(|_| tree.has_regions);
        let states = end.iter().flat_map(Finish::states);
        states.map(|it| (tree.level(it), Some(it))).collect()
    }

    /// Every way in which a state finishes.
    fn whole(&self, state: StateId, tree: &Tree) -> Option<Finish> {
        let is_marked = self.by_code(state, tree) && !self.is_on_entry(state, tree);
        let marked = is_marked.then_some(Finish::Marked(state));
        Finish::any(marked.into_iter().chain(self.derived(Some(state), tree)))
    }

    fn derived_for_own(&self, source: &Alternative, tree: &Tree) -> Option<Finish> {
        match source.state {
            Some(_) => self.derived(source.state, tree),
            None => Finish::any(
                (tree.states_of(&source.leaves)).filter_map(|it| self.derived(Some(it), tree)),
            ),
        }
    }

    /// Whether the source's own state can finish. That of `_` or `!A` is any of its leaves.
    pub fn includes_own(&self, source: &Alternative, tree: &Tree) -> bool {
        match source.state {
            Some(state) => self.includes(state, tree),
            None => (tree.states_of(&source.leaves)).any(|leaf| self.includes(leaf, tree)),
        }
    }
}

pub(super) fn find_joins(machine: &mut Machine) {
    let (finishing, tree) = (&machine.finishing, &machine.tree);
    let rows = (machine.rows.iter_mut()).filter(|row| matches!(row.trigger, Trigger::Done(_)));
    for source in rows.flat_map(|row| &mut row.alternatives) {
        let named = source.conditions.iter().filter(|it| !it.is_negated);
        let named = named.map(|it| it.state);
        let others: Vec<_> = named.filter(|it| finishing.includes(*it, tree)).collect();
        let skips_own = !others.is_empty() && !finishing.includes_own(source, tree);
        let of_others =
            (others.iter().map(|it| Some(*it))).map(|it| (it, finishing.derived(it, tree)));
        let derived = of_others.chain([(source.state, finishing.derived_for_own(source, tree))]);
        let derived = derived
            .filter_map(|(state, finish)| Some((state, finish?)))
            .collect();
        source.join = Join {
            others,
            skips_own,
            derived,
        };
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

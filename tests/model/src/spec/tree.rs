//! How states stand to each other.

use super::{CargoName, Spec, StateIndex};

impl Spec {
    /// The state and its parents, outermost first.
    pub fn path(&self, state: StateIndex) -> Vec<StateIndex> {
        let mut path: Vec<_> =
            std::iter::successors(Some(state), |&inner| self.states[inner].parent).collect();
        path.reverse();
        path
    }

    /// Those of `None` are the top level.
    pub fn children(&self, parent: Option<StateIndex>) -> impl Iterator<Item = StateIndex> {
        (0..self.states.len()).filter(move |&state| self.states[state].parent == parent)
    }

    /// A state contains itself.
    pub fn contains(&self, outer: StateIndex, inner: StateIndex) -> bool {
        outer == inner || (self.states[inner].parent).is_some_and(|up| self.contains(outer, up))
    }

    pub fn is_leaf(&self, state: StateIndex) -> bool {
        (self.states.get(state + 1)).is_none_or(|next| next.parent != Some(state))
    }

    pub fn leaves(&self) -> impl Iterator<Item = StateIndex> {
        (0..self.states.len()).filter(|&state| self.is_leaf(state))
    }

    pub fn has_regions(&self) -> bool {
        self.top_regions || self.states.iter().any(|state| state.has_regions)
    }

    pub fn children_are_regions(&self, parent: Option<StateIndex>) -> bool {
        parent.map_or(self.top_regions, |parent| self.states[parent].has_regions)
    }

    pub fn is_region(&self, state: StateIndex) -> bool {
        self.children_are_regions(self.states[state].parent)
    }

    /// Whether one contains the other.
    pub fn nested(&self, first: StateIndex, second: StateIndex) -> bool {
        self.contains(first, second) || self.contains(second, first)
    }

    pub fn parallel(&self, first: StateIndex, second: StateIndex) -> bool {
        let mut parents = self.path(first).into_iter();
        let common = parents.rfind(|&parent| self.contains(parent, second));
        !self.nested(first, second) && self.children_are_regions(common)
    }

    /// Whether they are never active together.
    pub fn exclusive(&self, first: StateIndex, second: StateIndex) -> bool {
        !self.nested(first, second) && !self.parallel(first, second)
    }

    /// The state whose cargo has this name in the code of `state`.
    pub fn cargo_owner(&self, state: StateIndex, name: CargoName) -> Option<StateIndex> {
        let has_it =
            |&owner: &StateIndex| (self.states[owner].cargo).is_some_and(|it| it.name == name);
        self.path(state).into_iter().rfind(has_it)
    }

    /// What is active in `outer` once it has been entered on the way to the `named` states.
    pub fn descendants_towards(
        &self,
        outer: Option<StateIndex>,
        named: &[StateIndex],
    ) -> Vec<StateIndex> {
        let mut children: Vec<_> = self.children(outer).collect();
        if !self.children_are_regions(outer) {
            let leads_there =
                |&child: &StateIndex| named.iter().any(|&it| self.contains(child, it));
            let chosen = children.iter().copied().find(leads_there);
            children = Vec::from_iter(chosen.or(children.first().copied()));
        }
        let with_descendants =
            |child| std::iter::once(child).chain(self.descendants_towards(Some(child), named));
        children.into_iter().flat_map(with_descendants).collect()
    }

    pub fn lacks_default(&self, state: StateIndex) -> bool {
        (self.states[state].cargo).is_some_and(|cargo| cargo.default.is_none())
    }
}

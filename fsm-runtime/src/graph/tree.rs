//! How a graph's states stand to each other. `None` as a parent is the top level.

use core::iter::successors;

use super::Graph;

impl<Id: Copy + PartialEq> Graph<Id> {
    /// `id`, then its parents.
    pub(super) fn outwards(&self, id: Id) -> impl Iterator<Item = Id> + use<Id> {
        let parent = self.parent;
        successors(Some(id), move |&id| parent(id))
    }

    /// Whether `id` is `outer` or is inside it.
    pub(super) fn is_within(&self, id: Id, outer: Id) -> bool {
        self.outwards(id).any(|id| id == outer)
    }

    pub(super) fn is_inside(&self, id: Id, parent: Option<Id>) -> bool {
        parent.is_none_or(|parent| id != parent && self.is_within(id, parent))
    }

    /// The states inside `parent` at any depth. In declaration order they follow it in one run.
    pub(super) fn descendants(&self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        let first = parent.map_or(0, |id| self.index(id) + 1);
        let later = self.states[first..].iter().copied();
        later.take_while(move |&id| self.is_inside(id, parent))
    }

    pub(super) fn children(&self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        let descendants = self.descendants(parent);
        descendants.filter(move |&id| self.parent(id) == parent)
    }

    /// The child that `parent` starts in, unless it has regions and so starts in all.
    pub(super) fn initial_child(&self, parent: Option<Id>) -> Option<Id> {
        let first = self.descendants(parent).next();
        first.filter(|_| !self.has_regions(parent))
    }

    pub(super) fn is_parent(&self, id: Id) -> bool {
        self.descendants(Some(id)).next().is_some()
    }

    pub(super) fn is_region(&self, id: Id) -> bool {
        self.has_regions(self.parent(id))
    }

    /// The innermost state that both are within.
    pub(super) fn common_state(&self, a: Id, b: Id) -> Option<Id> {
        self.outwards(a).find(|&outer| self.is_within(b, outer))
    }

    /// Whether the two are in different regions of one parent.
    pub(super) fn are_parallel(&self, a: Id, b: Id) -> bool {
        let common = self.common_state(a, b);
        common != Some(a) && common != Some(b) && self.has_regions(common)
    }

    pub(super) fn can_be_active_together(&self, a: Id, b: Id) -> bool {
        self.is_within(a, b) || self.is_within(b, a) || self.are_parallel(a, b)
    }
}

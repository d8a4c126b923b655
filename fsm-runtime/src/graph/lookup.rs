//! Which edges apply in a state, and which states an edge exits and enters.

use super::{Edge, Effect, Entry, Graph};

impl<Id: Copy + PartialEq> Graph<Id> {
    /// The edges that apply in `id`, in the order in which they are tried.
    ///
    /// These are its own, its parents' and those from any state, less the ones that leave it out with `!`
    /// or whose `&` names a state that can't be active with it. A parent doesn't get its children's edges,
    /// and a state doesn't get those of the regions beside it.
    pub fn edges_from(self, id: Id) -> impl Iterator<Item = &'static Edge<Id>> + Clone {
        self.edges.iter().filter(move |edge| {
            let covers = |source| self.is_within(id, source);
            edge.source().is_none_or(covers) && self.allows(edge, id)
        })
    }

    /// The first of [`edges_from(from)`](Self::edges_from) that can enter `to`. Failing that, the first
    /// edge from a region beside `from` that exits `from` and can enter `to`.
    ///
    /// An edge enters its targets, the parents above them that aren't active already, and the regions and
    /// initial children of all those (with history, any child that could be restored). Staying, deferring
    /// and `pop` enter nothing.
    #[must_use]
    pub fn edge(self, from: Id, to: Id) -> Option<&'static Edge<Id>> {
        let from_beside = self.edges.iter().filter(|edge| {
            let is_beside = |source| self.are_parallel(source, from);
            edge.source().is_some_and(is_beside)
                && self.allows(edge, from)
                && self.exits(edge, from)
        });
        let mut edges = self.edges_from(from).chain(from_beside);
        edges.find(|edge| self.can_enter(edge, from, to))
    }

    /// Whether the edge's `&` and `!` parts can hold while `id` is active.
    fn allows(&self, edge: &Edge<Id>, id: Id) -> bool {
        let fits = |&other: &Id| self.can_be_active_together(id, other);
        let covers = |&outer: &Id| self.is_within(id, outer);
        edge.conditions().iter().all(fits) && !edge.except().iter().any(covers)
    }

    /// Whether taking the edge exits or suspends `id`, if that is active.
    pub(super) fn exits(&self, edge: &Edge<Id>, id: Id) -> bool {
        match edge.effect() {
            Effect::Goto(_) => edge.targets().any(|target| {
                self.is_within(id, target) || !self.can_be_active_together(id, target)
            }),
            Effect::Push(_) | Effect::Reset(_) | Effect::Pop => true,
            Effect::Stay | Effect::Defer(_) => false,
        }
    }

    fn can_enter(&self, edge: &Edge<Id>, from: Id, to: Id) -> bool {
        let follows = |id| self.can_follow_parent(edge, id);
        edge.targets().any(|target| match edge.effect() {
            Effect::Goto(_) => {
                let outer = self.outwards(target).skip(1);
                let entered = outer.take_while(|&id| !self.is_surely_active(edge, from, id));
                let outermost = entered.last().unwrap_or(target);
                let mut below = self.outwards(to).take_while(|&id| id != outermost);
                self.is_within(to, outermost) && below.all(follows)
            }
            _ => self.outwards(to).all(follows),
        })
    }

    /// Whether `id` must be active when the edge is taken in `from`.
    fn is_surely_active(&self, edge: &Edge<Id>, from: Id, id: Id) -> bool {
        // A region is active whenever its parent is.
        let Some(outer) = self.outwards(id).find(|&id| !self.is_region(id)) else {
            return true;
        };
        let named = edge.conditions().iter().copied().chain(edge.source());
        let mut active = named.chain([from]);
        active.any(|active| self.is_within(active, outer))
    }

    /// Whether the edge can enter `id`, given that it enters the parent.
    fn can_follow_parent(&self, edge: &Edge<Id>, id: Id) -> bool {
        let parent = self.parent(id);
        if self.is_region(id) {
            return true;
        }
        if let Some(named) = edge.targets().find(|&it| self.is_inside(it, parent)) {
            return self.is_within(named, id);
        }
        self.initial_child(parent) == Some(id)
            || edge.entries().any(|entry| match entry {
                Entry::State(_) => false,
                Entry::History(outer) => parent == Some(outer),
                Entry::DeepHistory(outer) => self.is_within(id, outer),
            })
    }
}

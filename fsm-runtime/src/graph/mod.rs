//! A machine's states and rows as constant data, and diagrams of them.
//!
//! Every machine has a constant `GRAPH`, which is a [`Graph`]. A program that doesn't use it holds none of it.

mod dot;
mod drawing;
mod edge;
mod mermaid;

use core::iter::successors;

pub use dot::Dot;
pub use edge::{Edge, Effect, Entry, Trigger};
pub use mermaid::Mermaid;

/// The states and edges of a machine. `Id` is the machine's `StateId`.
#[derive(Clone, Copy, Debug)]
pub struct Graph<Id: 'static> {
    states: &'static [Id],
    name: fn(Id) -> &'static str,
    parent: fn(Id) -> Option<Id>,
    edges: &'static [Edge<Id>],
}

impl<Id: Copy + PartialEq> Graph<Id> {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        states: &'static [Id],
        name: fn(Id) -> &'static str,
        parent: fn(Id) -> Option<Id>,
        edges: &'static [Edge<Id>],
    ) -> Self {
        Self {
            states,
            name,
            parent,
            edges,
        }
    }

    /// Every state, parents included, in declaration order.
    #[must_use]
    pub const fn states(self) -> &'static [Id] {
        self.states
    }

    /// Every edge, in the order in which the machine tries the rows: by priority, then as written.
    #[must_use]
    pub const fn edges(self) -> &'static [Edge<Id>] {
        self.edges
    }

    /// The same as `id.parent()`, for code that works with the graph of any machine.
    #[must_use]
    pub fn parent(self, id: Id) -> Option<Id> {
        (self.parent)(id)
    }

    /// The edges that apply in `id`, in the order in which they are tried.
    ///
    /// These are its own, its parents' and those from any state, less the ones that leave it out with `!`.
    /// A parent doesn't get its children's edges.
    pub fn edges_from(self, id: Id) -> impl Iterator<Item = &'static Edge<Id>> + Clone {
        let covers = move |&outer: &Id| self.is_within(id, outer);
        self.edges.iter().filter(move |edge| {
            edge.source().as_ref().is_none_or(covers) && !edge.except().iter().any(covers)
        })
    }

    /// The first of [`edges_from(from)`](Self::edges_from) that can enter `to`.
    ///
    /// An edge enters its target, the initial children below it (with history, any that could be restored),
    /// and the parents above it that aren't active already. Staying, deferring and `pop` enter nothing.
    #[must_use]
    pub fn edge(self, from: Id, to: Id) -> Option<&'static Edge<Id>> {
        self.edges_from(from).find(|edge| match edge.effect() {
            Effect::Goto(entry) => {
                self.descends_to(entry, to)
                    || self.is_within(entry.state(), to) && !self.is_within(from, to)
            }
            Effect::Push(entry) | Effect::Reset(entry) => {
                self.descends_to(entry, to) || self.is_within(entry.state(), to)
            }
            Effect::Pop | Effect::Stay | Effect::Defer(_) => false,
        })
    }

    /// The graph as a [Mermaid](https://mermaid.js.org) state diagram, which GitHub draws in Markdown.
    pub const fn mermaid(self) -> Mermaid<Id> {
        Mermaid::new(self)
    }

    /// The graph in the DOT language of [Graphviz](https://graphviz.org).
    pub const fn dot(self) -> Dot<Id> {
        Dot::new(self)
    }

    /// Whether `to` is the state that `entry` names, or one below it that may be entered with it.
    fn descends_to(self, entry: Entry<Id>, to: Id) -> bool {
        let target = entry.state();
        let can_follow_parent = |id| match entry {
            Entry::DeepHistory(_) => true,
            Entry::History(_) if self.parent(id) == Some(target) => true,
            Entry::History(_) | Entry::State(_) => {
                self.children(self.parent(id)).next() == Some(id)
            }
        };
        self.is_within(to, target)
            && self
                .outwards(to)
                .take_while(|&id| id != target)
                .all(can_follow_parent)
    }

    /// `id`, then its parents.
    fn outwards(self, id: Id) -> impl Iterator<Item = Id> {
        successors(Some(id), move |&id| self.parent(id))
    }

    fn is_within(self, id: Id, outer: Id) -> bool {
        self.outwards(id).any(|id| id == outer)
    }

    /// The children of `parent`, or the top-level states for `None`. The first is the initial one.
    fn children(self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        let states = self.states.iter().copied();
        states.filter(move |&id| self.parent(id) == parent)
    }

    fn is_parent(self, id: Id) -> bool {
        self.children(Some(id)).next().is_some()
    }

    fn name(self, id: Id) -> &'static str {
        (self.name)(id)
    }
}

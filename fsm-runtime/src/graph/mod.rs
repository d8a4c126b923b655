//! A machine's states and rows as constant data, and diagrams of them.
//!
//! Every machine has a constant `GRAPH`, which is a [`Graph`]. A program that doesn't use it holds none of it.

pub(crate) mod construct;
mod dot;
mod drawing;
mod edge;
mod label;
mod lookup;
mod mermaid;
mod shape;
#[cfg(test)]
mod tests;
mod tree;

pub use dot::Dot;
pub use edge::{Edge, Effect, Entry, Trigger};
pub use mermaid::Mermaid;

/// The states and edges of a machine. `Id` is the machine's `StateId`.
#[derive(Clone, Copy, Debug)]
pub struct Graph<Id: 'static> {
    states: &'static [Id],
    name: fn(Id) -> &'static str,
    parent: fn(Id) -> Option<Id>,
    /// A state's place in `states`.
    index: fn(Id) -> usize,
    /// The parents with regions, in declaration order, after `None` if the top level has them.
    with_regions: &'static [Option<Id>],
    /// In declaration order.
    with_scripts: &'static [Id],
    /// In declaration order.
    finals: &'static [Id],
    edges: &'static [Edge<Id>],
    lend_room: drawing::LendRoom,
}

impl<Id: Copy + PartialEq> Graph<Id> {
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

    /// Whether the children of `parent` are regions, and so all active together. `None` is the top level.
    #[must_use]
    pub fn has_regions(self, parent: Option<Id>) -> bool {
        let index = |parent: &Option<Id>| parent.map(self.index);
        let found = self
            .with_regions
            .binary_search_by_key(&index(&parent), index);
        found.is_ok()
    }

    /// Whether the state has a `script`.
    #[must_use]
    pub fn has_script(self, id: Id) -> bool {
        self.lists(self.with_scripts, id)
    }

    /// Whether the state is `final`.
    #[must_use]
    pub fn is_final(self, id: Id) -> bool {
        self.lists(self.finals, id)
    }

    /// The graph as a [Mermaid](https://mermaid.js.org) state diagram, which GitHub draws in Markdown.
    pub const fn mermaid(self) -> Mermaid<Id> {
        Mermaid::new(self)
    }

    /// The graph in the DOT language of [Graphviz](https://graphviz.org).
    pub const fn dot(self) -> Dot<Id> {
        Dot::new(self)
    }

    /// Whether it is among these, which are in declaration order.
    fn lists(&self, states: &[Id], id: Id) -> bool {
        let index = |id: &Id| self.index(*id);
        states.binary_search_by_key(&index(&id), index).is_ok()
    }

    fn name(&self, id: Id) -> &'static str {
        (self.name)(id)
    }

    fn index(&self, id: Id) -> usize {
        (self.index)(id)
    }
}

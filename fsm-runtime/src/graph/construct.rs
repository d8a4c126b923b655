//! How generated code writes a graph: `edge(A, "+ Push", "guard", B)` for the usual edge, and a
//! method for each way in which one differs from that.
//!
//! Type-checking the edges is much of the cost of a large machine, and that cost goes by the number
//! of expressions. So the usual edge is one call of a free function, and its trigger is text.

use super::{Edge, Effect, Entry, Graph, drawing};

/// A graph without regions, scripts or `final` states.
#[must_use]
pub const fn graph<Id, const STATES: usize, const EDGES: usize>(
    states: &'static [Id; STATES],
    name: fn(Id) -> &'static str,
    parent: fn(Id) -> Option<Id>,
    index: fn(Id) -> usize,
    edges: &'static [Edge<Id>; EDGES],
) -> Graph<Id> {
    Graph {
        states,
        name,
        parent,
        index,
        with_regions: &[],
        with_scripts: &[],
        finals: &[],
        edges,
        lend_room: drawing::lend_room::<STATES, EDGES>,
    }
}

#[doc(hidden)]
impl<Id> Graph<Id> {
    #[must_use]
    pub const fn with_regions(mut self, parents: &'static [Option<Id>]) -> Self {
        self.with_regions = parents;
        self
    }

    #[must_use]
    pub const fn with_scripts(mut self, states: &'static [Id]) -> Self {
        self.with_scripts = states;
        self
    }

    #[must_use]
    pub const fn with_finals(mut self, states: &'static [Id]) -> Self {
        self.finals = states;
        self
    }
}

/// An ordinary transition between two states.
#[must_use]
pub const fn edge<Id: Copy>(
    source: Id,
    trigger: &'static str,
    guard: &'static str,
    target: Id,
) -> Edge<Id> {
    let mut edge = row(trigger, guard);
    edge.source = Some(source);
    edge.effect = Effect::Goto(Entry::State(target));
    edge
}

/// The edges of a large machine, as the arguments of [`edge`] in columns, which check in a quarter
/// of the time. Where the trigger is `*`, the edge is instead the next of the `others`.
#[must_use]
pub const fn columns<Id: Copy, const EDGES: usize>(
    sources: &[Id; EDGES],
    triggers: &[&'static str; EDGES],
    guards: &[&'static str; EDGES],
    targets: &[Id; EDGES],
    others: &[Edge<Id>],
) -> [Edge<Id>; EDGES] {
    let mut edges = [row("", ""); EDGES];
    let (mut at, mut other) = (0, 0);
    while at < EDGES {
        if let b"*" = triggers[at].as_bytes() {
            edges[at] = others[other];
            other += 1;
        } else {
            edges[at] = edge(sources[at], triggers[at], guards[at], targets[at]);
        }
        at += 1;
    }
    edges
}

/// An edge that applies in any state and stays there, until its methods say otherwise.
#[must_use]
pub const fn row<Id>(trigger: &'static str, guard: &'static str) -> Edge<Id> {
    Edge {
        source: None,
        conditions: &[],
        except: &[],
        except_some: &[],
        trigger,
        guard,
        priority: 0,
        effect: Effect::Stay,
        later_entries: &[],
    }
}

#[doc(hidden)]
impl<Id: Copy> Edge<Id> {
    #[must_use]
    pub const fn within(mut self, source: Id) -> Self {
        self.source = Some(source);
        self
    }

    #[must_use]
    pub const fn and(mut self, conditions: &'static [Id]) -> Self {
        self.conditions = conditions;
        self
    }

    #[must_use]
    pub const fn and_not(mut self, states: &'static [Id]) -> Self {
        self.except = states;
        self
    }

    #[must_use]
    pub const fn and_not_some(mut self, states: &'static [Id]) -> Self {
        self.except_some = states;
        self
    }

    #[must_use]
    pub const fn with_priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    #[must_use]
    pub const fn then(mut self, effect: Effect<Id>) -> Self {
        self.effect = effect;
        self
    }

    #[must_use]
    pub const fn also(mut self, entries: &'static [Entry<Id>]) -> Self {
        self.later_entries = entries;
        self
    }
}

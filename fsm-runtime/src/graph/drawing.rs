//! What a diagram shows, whichever language it is written in.
//!
//! One pass over the edges notes what each state needs, so drawing takes time in proportion to the
//! machine. The notes are on the stack, in arrays of the machine's own size.

use core::fmt;
use core::iter::successors;

use super::label::{LabelWriter, history};
use super::shape::{Node, Shape};
use super::{Edge, Graph};

pub(super) const ACTIVE_FILL: &str = "#ffd54f";

/// An edge's index in a linked list, or `None` at the list's end.
type Link = Option<u32>;

/// Calls a function with blank notes for each state, and a link for each edge.
pub(super) type LendRoom = fn(&mut UseRoom) -> fmt::Result;
type UseRoom<'a> = dyn FnMut(&mut [Notes], &mut [Link]) -> fmt::Result + 'a;

pub(super) fn lend_room<const STATES: usize, const EDGES: usize>(
    use_room: &mut UseRoom,
) -> fmt::Result {
    use_room(&mut [Notes::default(); STATES], &mut [None; EDGES])
}

/// What a state needs. The top level has notes too, and "any state" is its stand-in.
#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    loops: Link,
    bars: Link,
    has_stand_in: bool,
    has_arrow: bool,
    has_arrow_out: bool,
}

pub(super) struct Drawing<'a, Id: 'static> {
    pub graph: Graph<Id>,
    pub is_highlighted: &'a dyn Fn(Id) -> bool,
    states: &'a mut [Notes],
    top_level: Notes,
    /// For each loop or bar, the next of the same state.
    links: &'a mut [Link],
    has_pop: bool,
}

pub(super) struct Arrow<Id> {
    pub tail: Node<Id>,
    pub head: Node<Id>,
    pub label: Option<Label>,
}

#[derive(Clone, Copy)]
pub(super) enum Label {
    Edge(usize),
    /// This edge and the later loops on its node. They share an arrow, as Mermaid would draw only the last.
    Loops(usize),
    Text(&'static str),
}

impl<Id: Copy + PartialEq> Graph<Id> {
    pub(super) fn draw(
        self,
        is_highlighted: &dyn Fn(Id) -> bool,
        mut write: impl FnMut(&Drawing<Id>) -> fmt::Result,
    ) -> fmt::Result {
        (self.lend_room)(&mut |states, links| {
            let mut drawing = Drawing {
                graph: self,
                is_highlighted,
                states,
                top_level: Notes::default(),
                links,
                has_pop: false,
            };
            // Backwards, so that the lists come out in order.
            for (index, edge) in self.edges.iter().enumerate().rev() {
                drawing.note(index, edge);
            }
            write(&drawing)
        })
    }
}

impl<Id: Copy + PartialEq> Drawing<'_, Id> {
    fn note(&mut self, index: usize, edge: &Edge<Id>) {
        let graph = self.graph;
        let link = u32::try_from(index).ok();
        for end in graph.ends(edge) {
            match end {
                Node::State(id) => self.notes_mut(Some(id)).has_arrow = true,
                Node::StandIn(id) => self.notes_mut(Some(id)).has_stand_in = true,
                Node::AnyState => self.top_level.has_stand_in = true,
                Node::Suspended => self.has_pop = true,
                Node::Bar(_) => {}
            }
        }
        let joined = graph.joined(edge).map(|id| graph.node(edge, id));
        for tail in joined.chain([graph.tail(edge)]) {
            if let Node::State(id) = tail {
                self.notes_mut(Some(id)).has_arrow_out = true;
            }
        }
        let list = match graph.shape(edge) {
            Shape::Arrow { .. } => return,
            Shape::Loop(_) => &mut self.notes_mut(edge.source()).loops,
            Shape::Bar { parent } => &mut self.notes_mut(parent).bars,
        };
        self.links[index] = core::mem::replace(list, link);
    }

    fn notes_mut(&mut self, state: Option<Id>) -> &mut Notes {
        let index = state.map(self.graph.index);
        index.map_or(&mut self.top_level, |index| &mut self.states[index])
    }

    fn notes(&self, state: Option<Id>) -> Notes {
        state.map_or(self.top_level, |id| self.states[self.graph.index(id)])
    }

    fn list(&self, first: Link) -> impl Iterator<Item = usize> {
        let list = successors(first, |&index| self.links[index as usize]);
        list.map(|index| index as usize)
    }

    pub fn has_arrow(&self, id: Id) -> bool {
        self.notes(Some(id)).has_arrow
    }

    pub fn has_arrow_out(&self, id: Id) -> bool {
        self.notes(Some(id)).has_arrow_out
    }

    /// The dashed nodes that are needed inside `parent`, or at the top level.
    pub fn stand_ins(&self, parent: Option<Id>) -> impl Iterator<Item = Node<Id>> {
        let own = parent.map_or(Node::AnyState, Node::StandIn);
        let own = self.notes(parent).has_stand_in.then_some(own);
        let suspended = (self.has_pop && parent.is_none()).then_some(Node::Suspended);
        own.into_iter().chain(suspended)
    }

    pub fn bars(&self, parent: Option<Id>) -> impl Iterator<Item = Node<Id>> {
        self.list(self.notes(parent).bars).map(Node::Bar)
    }

    pub fn write_arrows(&self, mut write: impl FnMut(Arrow<Id>) -> fmt::Result) -> fmt::Result {
        let graph = &self.graph;
        let mut arrow = |tail, head, label| write(Arrow { tail, head, label });
        for (index, edge) in graph.edges.iter().enumerate() {
            match graph.shape(edge) {
                Shape::Arrow { tail, head } => arrow(tail, head, Some(Label::Edge(index)))?,
                Shape::Loop(node) => {
                    if self.list(self.notes(edge.source()).loops).next() == Some(index) {
                        arrow(node, node, Some(Label::Loops(index)))?;
                    }
                }
                Shape::Bar { .. } => {
                    let bar = Node::Bar(index);
                    arrow(graph.tail(edge), bar, Some(Label::Edge(index)))?;
                    for id in graph.joined(edge) {
                        arrow(graph.node(edge, id), bar, None)?;
                    }
                    let forks = graph.heads(edge).nth(1).is_some();
                    for (head, entry) in graph.heads(edge) {
                        let history = entry.filter(|_| forks).and_then(history);
                        arrow(bar, head, history.map(Label::Text))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn write_label(&self, label: Label, out: &mut impl LabelWriter) -> fmt::Result {
        let edges = self.graph.edges;
        match label {
            Label::Text(text) => out.write_str(text),
            Label::Edge(index) => self.graph.write_edge(&edges[index], out),
            Label::Loops(first) => {
                self.graph.write_edge(&edges[first], out)?;
                self.list(self.links[first]).try_for_each(|index| {
                    out.break_line()?;
                    self.graph.write_edge(&edges[index], out)
                })
            }
        }
    }
}

/// The spaces before a line that is this many levels deep.
pub(super) struct Indent(pub usize);

impl fmt::Display for Indent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.0).try_for_each(|_| out.write_str("    "))
    }
}

/// Displays as whatever its function writes.
pub(super) struct Written<F>(pub F);

impl<F: Fn(&mut fmt::Formatter) -> fmt::Result> fmt::Display for Written<F> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0(out)
    }
}

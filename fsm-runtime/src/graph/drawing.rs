//! What a diagram shows, whichever language it is written in.

use core::fmt::{self, Write};

use super::{Edge, Effect, Entry, Graph, Trigger};

pub(super) const ACTIVE_FILL: &str = "#ffd54f";

/// Something that an arrow starts or ends at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node<Id> {
    State(Id),
    /// Stands for a parent inside its own box: neither tool draws a good arrow between a box and its contents.
    StandIn(Id),
    AnyState,
    /// Where `pop` leads.
    Suspended,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Arrow<Id> {
    pub tail: Node<Id>,
    pub head: Node<Id>,
}

/// Takes a label's text and escapes it.
pub(super) trait Label: Write {
    fn break_line(&mut self) -> fmt::Result;
}

impl<Id: Copy + PartialEq> Graph<Id> {
    /// The nodes other than states that are needed inside `parent`, or at the top level.
    pub(super) fn extra_nodes(self, parent: Option<Id>) -> impl Iterator<Item = Node<Id>> {
        let candidates = match parent {
            Some(id) => [Some(Node::StandIn(id)), None],
            None => [Some(Node::AnyState), Some(Node::Suspended)],
        };
        candidates.into_iter().flatten().filter(move |&node| {
            let mut arrows = self.edges.iter().map(|edge| self.arrow(edge));
            arrows.any(|arrow| arrow.tail == node || arrow.head == node)
        })
    }

    pub(super) fn caption(self, node: Node<Id>) -> &'static str {
        match node {
            Node::State(id) | Node::StandIn(id) => self.name(id),
            Node::AnyState => "any state",
            Node::Suspended => "suspended state",
        }
    }

    /// Each arrow with the edges that it shows. The loops on a node share one, as Mermaid would draw only the last.
    pub(super) fn arrows(
        self,
    ) -> impl Iterator<Item = (Arrow<Id>, impl Iterator<Item = &'static Edge<Id>>)> {
        let edges = self.edges.iter().enumerate();
        edges.filter_map(move |(index, edge)| {
            let arrow = self.arrow(edge);
            let shares = move |other: &&Edge<Id>| {
                other.source() == edge.source() && self.arrow(other) == arrow
            };
            let (earlier, rest) = self.edges.split_at(index);
            if arrow.tail != arrow.head {
                Some((arrow, rest[..1].iter().filter(shares)))
            } else if earlier.iter().any(|other| shares(&other)) {
                None
            } else {
                Some((arrow, rest.iter().filter(shares)))
            }
        })
    }

    fn arrow(self, edge: &Edge<Id>) -> Arrow<Id> {
        let end = |id: Id, other: Id| {
            if self.is_within(other, id) && (other != id || self.is_parent(id)) {
                Node::StandIn(id)
            } else {
                Node::State(id)
            }
        };
        let source = edge.source();
        let (tail, head) = match (source, edge.target()) {
            _ if edge.effect() == Effect::Pop => {
                (source.map_or(Node::AnyState, Node::State), Node::Suspended)
            }
            (Some(from), Some(to)) => (end(from, to), end(to, from)),
            (Some(from), None) => (end(from, from), end(from, from)),
            (None, to) => (Node::AnyState, to.map_or(Node::AnyState, Node::State)),
        };
        Arrow { tail, head }
    }

    /// Writes a line for each edge, such as `(except Dead) Hit(n) if n > 3 / push (priority 2)`.
    pub(super) fn write_label(
        self,
        edges: impl Iterator<Item = &'static Edge<Id>>,
        out: &mut impl Label,
    ) -> fmt::Result {
        for (index, edge) in edges.enumerate() {
            if index > 0 {
                out.break_line()?;
            }
            if let [first, others @ ..] = edge.except() {
                write!(out, "(except {}", self.name(*first))?;
                for &id in others {
                    write!(out, ", {}", self.name(id))?;
                }
                out.write_str(") ")?;
            }
            write_condition(edge, out)?;
            write_effect(edge.effect(), out)?;
            if edge.priority() != 0 {
                write!(out, " (priority {})", edge.priority())?;
            }
        }
        Ok(())
    }
}

fn write_condition<Id: Copy>(edge: &Edge<Id>, out: &mut impl Write) -> fmt::Result {
    match (edge.trigger(), edge.guard()) {
        (Trigger::Poll, None) => out.write_str("always"),
        (Trigger::Poll, Some(guard)) => write!(out, "if {guard}"),
        (trigger, None) => write!(out, "{trigger}"),
        (trigger, Some(guard)) => write!(out, "{trigger} if {guard}"),
    }
}

/// Writes what the arrow alone doesn't show.
fn write_effect<Id>(effect: Effect<Id>, out: &mut impl Write) -> fmt::Result {
    let (verb, entry) = match effect {
        Effect::Goto(entry) => ("", entry),
        Effect::Push(entry) => (" / push", entry),
        Effect::Reset(entry) => (" / reset", entry),
        Effect::Pop => return out.write_str(" / pop"),
        Effect::Stay => return out.write_str(" / stay"),
        Effect::Defer(None) => return out.write_str(" / defer"),
        Effect::Defer(Some(time)) => return write!(out, " / defer({time})"),
    };
    out.write_str(verb)?;
    match entry {
        Entry::State(_) => Ok(()),
        Entry::History(_) => out.write_str(" / history"),
        Entry::DeepHistory(_) => out.write_str(" / deep history"),
    }
}

/// The spaces before a line that is this many levels deep.
pub(super) struct Indent(pub usize);

impl fmt::Display for Indent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.0).try_for_each(|_| out.write_str("    "))
    }
}

//! The text on a diagram's nodes and arrows, before it is escaped.

use core::fmt::{self, Write};

use super::shape::Node;
use super::{Edge, Effect, Entry, Graph, Trigger};

/// Takes a label's text and escapes it.
pub(super) trait LabelWriter: Write {
    fn break_line(&mut self) -> fmt::Result;
}

impl<Id: Copy + PartialEq> Graph<Id> {
    pub(super) fn write_caption(&self, node: Node<Id>, out: &mut impl Write) -> fmt::Result {
        match node {
            Node::State(id) if self.has_script(id) => write!(out, "{} (script)", self.name(id)),
            Node::State(id) | Node::StandIn(id) => out.write_str(self.name(id)),
            Node::AnyState => out.write_str("any state"),
            Node::Suspended => out.write_str("suspended state"),
            Node::Bar(_) => Ok(()),
        }
    }

    /// Writes a line such as `(except Dead) Hit(n) if n > 3 / push (priority 2)`.
    pub(super) fn write_edge(&self, edge: &Edge<Id>, out: &mut impl Write) -> fmt::Result {
        let conditions = edge.conditions().iter().copied();
        let conditions = conditions.filter(|&id| !self.is_joined(edge, id));
        self.write_states("(in ", conditions, ") ", out)?;
        self.write_states("(except ", edge.except().iter().copied(), ") ", out)?;
        self.write_states("(except some ", edge.except_some.iter().copied(), ") ", out)?;
        write_trigger_and_guard(edge, out)?;
        write_effect(edge.effect(), out)?;

        let parents = edge.targets().filter(|&id| self.holds_a_target(edge, id));
        self.write_states(" / enter ", parents, "", out)?;
        // A fork says this on each of its arrows.
        let mut entries = self.innermost_entries(edge);
        if let (Some(history), None) = (entries.next().and_then(history), entries.next()) {
            write!(out, " / {history}")?;
        }
        if edge.priority() != 0 {
            write!(out, " (priority {})", edge.priority())?;
        }
        Ok(())
    }

    /// Writes nothing if there are no states.
    fn write_states(
        &self,
        opening: &str,
        mut states: impl Iterator<Item = Id>,
        closing: &str,
        out: &mut impl Write,
    ) -> fmt::Result {
        let Some(first) = states.next() else {
            return Ok(());
        };
        write!(out, "{opening}{}", self.name(first))?;
        states.try_for_each(|id| write!(out, ", {}", self.name(id)))?;
        out.write_str(closing)
    }
}

pub(super) fn history<Id>(entry: Entry<Id>) -> Option<&'static str> {
    match entry {
        Entry::State(_) => None,
        Entry::History(_) => Some("history"),
        Entry::DeepHistory(_) => Some("deep history"),
    }
}

fn write_trigger_and_guard<Id: Copy>(edge: &Edge<Id>, out: &mut impl Write) -> fmt::Result {
    match (edge.trigger(), edge.guard()) {
        (Trigger::Poll, None) => out.write_str("always"),
        (Trigger::Poll, Some(guard)) => write!(out, "if {guard}"),
        (Trigger::For(time), Some(guard)) => write!(out, "if {guard} for {time}"),
        (trigger, None) => write!(out, "{trigger}"),
        (trigger, Some(guard)) => write!(out, "{trigger} if {guard}"),
    }
}

/// Writes what the arrow alone doesn't show.
fn write_effect<Id>(effect: Effect<Id>, out: &mut impl Write) -> fmt::Result {
    match effect {
        Effect::Goto(_) => Ok(()),
        Effect::Push(_) => out.write_str(" / push"),
        Effect::Reset(_) => out.write_str(" / reset"),
        Effect::Pop => out.write_str(" / pop"),
        Effect::Stay => out.write_str(" / stay"),
        Effect::Defer(None) => out.write_str(" / defer"),
        Effect::Defer(Some(time)) => write!(out, " / defer({time})"),
    }
}

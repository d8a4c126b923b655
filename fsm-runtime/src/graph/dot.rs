//! A graph in Graphviz's DOT language.

use core::fmt::{self, Display, Formatter, Write};

use super::Graph;
use super::drawing::{ACTIVE_FILL, Arrow, Indent, Label, Node};

const OPENING: &str = r##"digraph {
    graph [compound=true, newrank=true, fontname=Helvetica, labeljust=l, nodesep=0.4]
    node [shape=box, style="rounded,filled", fillcolor="#eef1f8", fontname=Helvetica]
    edge [fontname=Helvetica, fontsize=11]
"##;

/// Displays a [`Graph`] in Graphviz's DOT language.
#[derive(Clone, Copy, Debug)]
#[must_use = "a diagram does nothing until it is displayed"]
pub struct Dot<Id: 'static> {
    graph: Graph<Id>,
    active: Option<Id>,
}

impl<Id: Copy + PartialEq> Dot<Id> {
    pub(super) const fn new(graph: Graph<Id>) -> Self {
        let active = None;
        Self { graph, active }
    }

    /// Fills one state with colour, usually `machine.id()`.
    pub const fn highlight(mut self, id: Id) -> Self {
        self.active = Some(id);
        self
    }

    /// An arrow can't end at a box, so one to a parent aims at the start point inside and is clipped.
    fn key(&self, node: Node<Id>) -> Key {
        let caption = self.graph.caption(node);
        match node {
            Node::State(id) if self.graph.is_parent(id) => Key("start of ", caption),
            Node::StandIn(_) => Key("inside ", caption),
            Node::State(_) | Node::AnyState | Node::Suspended => Key("", caption),
        }
    }

    fn cluster(&self, node: Node<Id>) -> Option<Key> {
        match node {
            Node::State(id) if self.graph.is_parent(id) => {
                Some(Key("cluster ", self.graph.name(id)))
            }
            _ => None,
        }
    }

    /// Declares what is inside `parent`, or at the top level.
    fn write_level(&self, parent: Option<Id>, depth: usize, out: &mut Formatter) -> fmt::Result {
        let indent = Indent(depth);
        let start = parent.map_or(Key("start of ", "the machine"), |id| {
            self.key(Node::State(id))
        });
        let point = "shape=point, width=0.15, fillcolor=black";
        writeln!(out, "{indent}{start} [{point}]")?;
        for id in self.graph.children(parent) {
            self.write_state(id, depth, out)?;
        }
        for node in self.graph.extra_nodes(parent) {
            let (key, caption) = (self.key(node), self.graph.caption(node));
            let dashed = r#"style="rounded,dashed""#;
            writeln!(out, "{indent}{key} [label=\"{caption}\", {dashed}]")?;
        }
        if let Some(initial) = self.graph.children(parent).next().map(Node::State) {
            write!(out, "{indent}{start} -> {}", self.key(initial))?;
            if let Some(cluster) = self.cluster(initial) {
                write!(out, " [lhead={cluster}, minlen=2]")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_state(&self, id: Id, depth: usize, out: &mut Formatter) -> fmt::Result {
        let (indent, name) = (Indent(depth), self.graph.name(id));
        let is_active = self.active == Some(id);
        match self.cluster(Node::State(id)) {
            Some(cluster) => {
                // Always given, as a box would otherwise inherit its parent's highlight.
                let fill = if is_active { ACTIVE_FILL } else { "white" };
                let style = r#"style="rounded,filled""#;
                writeln!(out, "{indent}subgraph {cluster} {{")?;
                writeln!(
                    out,
                    "{indent}    graph [label=\"{name}\", {style}, fillcolor=\"{fill}\"]"
                )?;
                self.write_level(Some(id), depth + 1, out)?;
                writeln!(out, "{indent}}}")
            }
            None if is_active => writeln!(out, "{indent}\"{name}\" [fillcolor=\"{ACTIVE_FILL}\"]"),
            None => writeln!(out, "{indent}\"{name}\""),
        }
    }
}

impl<Id: Copy + PartialEq> Display for Dot<Id> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(OPENING)?;
        self.write_level(None, 1, out)?;
        for (Arrow { tail, head }, edges) in self.graph.arrows() {
            write!(out, "    {} -> {} [", self.key(tail), self.key(head))?;
            for (attribute, node) in [("ltail", tail), ("lhead", head)] {
                if let Some(cluster) = self.cluster(node) {
                    write!(out, "{attribute}={cluster}, ")?;
                }
            }
            // The space keeps the text off the arrow.
            out.write_str("label=\" ")?;
            let mut label = Escaped { out, column: 0 };
            self.graph.write_label(edges, &mut label)?;
            writeln!(out, "\\l\"]")?;
        }
        writeln!(out, "}}")
    }
}

/// A prefix and a name, in quotes. Names are identifiers, so they need no escaping and a space keeps keys apart.
struct Key(&'static str, &'static str);

impl Display for Key {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "\"{}{}\"", self.0, self.1)
    }
}

/// Escapes a label, and wraps it, which Graphviz doesn't do.
struct Escaped<'a, 'b> {
    out: &'a mut Formatter<'b>,
    column: usize,
}

const WRAP_AT_SPACE: usize = 28;
const WRAP_ANYWHERE: usize = 60;

impl Write for Escaped<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            if self.column
                >= if c == ' ' {
                    WRAP_AT_SPACE
                } else {
                    WRAP_ANYWHERE
                }
            {
                self.break_line()?;
                if c == ' ' {
                    continue;
                }
            }
            self.column += 1;
            match c {
                '"' | '\\' => write!(self.out, "\\{c}")?,
                '&' => self.out.write_str("&amp;")?,
                _ if c.is_control() => self.out.write_char(' ')?,
                _ => self.out.write_char(c)?,
            }
        }
        Ok(())
    }
}

impl Label for Escaped<'_, '_> {
    fn break_line(&mut self) -> fmt::Result {
        self.column = 0;
        self.out.write_str("\\l ")
    }
}

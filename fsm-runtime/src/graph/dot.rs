//! A graph in Graphviz's DOT language.

use core::fmt::{self, Display, Formatter, Write};

use super::Graph;
use super::drawing::{ACTIVE_FILL, Arrow, Drawing, Indent, Written};
use super::label::LabelWriter;
use super::shape::Node;
use crate::prelude::StateMachine;

const OPENING: &str = r##"digraph {
    graph [compound=true, newrank=true, fontname=Helvetica, labeljust=l, nodesep=0.4]
    node [shape=box, style="rounded,filled", fillcolor="#eef1f8", fontname=Helvetica]
    edge [fontname=Helvetica, fontsize=11]
"##;
const POINT: &str = "shape=point, width=0.15, fillcolor=black";
const HIDDEN_POINT: &str = "shape=point, width=0, style=invis";
const BAR: &str = r#"label="", style=filled, fillcolor=black, width=0.8, height=0.06"#;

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

    /// Fills each of a machine's active leaves with colour: one for each region.
    pub fn highlight_active(self, machine: &impl StateMachine<Id = Id>) -> impl Display {
        let is_active_leaf = move |id| machine.is(id) && !self.graph.is_parent(id);
        Written(move |out: &mut Formatter| self.graph.draw(&is_active_leaf, |it| write(it, out)))
    }
}

impl<Id: Copy + PartialEq> Display for Dot<Id> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let is_highlighted = |id| self.active == Some(id);
        self.graph.draw(&is_highlighted, |it| write(it, out))
    }
}

fn write<Id: Copy + PartialEq>(drawing: &Drawing<Id>, out: &mut Formatter) -> fmt::Result {
    out.write_str(OPENING)?;
    let writer = Writer {
        drawing,
        graph: &drawing.graph,
    };
    writer.write_level(None, 1, out)?;
    drawing.write_arrows(|arrow| writer.write_arrow(&arrow, out))?;
    writeln!(out, "}}")
}

struct Writer<'a, Id: 'static> {
    drawing: &'a Drawing<'a, Id>,
    graph: &'a Graph<Id>,
}

impl<Id: Copy + PartialEq> Writer<'_, Id> {
    /// An arrow can't end at a box, so one to a parent aims at the start point inside and is clipped.
    fn head(&self, node: Node<Id>) -> Key {
        match node {
            Node::State(id) if self.graph.is_parent(id) => self.start(Some(id)),
            Node::State(id) => Key::Named("", self.graph.name(id)),
            Node::StandIn(id) => Key::Named("inside ", self.graph.name(id)),
            Node::AnyState => Key::Named("", "any state"),
            Node::Suspended => Key::Named("", "suspended state"),
            Node::Bar(edge) => Key::Bar(edge),
        }
    }

    /// An arrow from a parent starts at the bottom of its box. From the top it would end beside the
    /// box, and be clipped to almost nothing.
    fn tail(&self, node: Node<Id>) -> Key {
        match node {
            Node::State(id) if self.graph.is_parent(id) => {
                Key::Named("end of ", self.graph.name(id))
            }
            _ => self.head(node),
        }
    }

    fn start(&self, parent: Option<Id>) -> Key {
        let name = parent.map_or("the machine", |id| self.graph.name(id));
        Key::Named("start of ", name)
    }

    fn cluster(&self, node: Node<Id>) -> Option<Key> {
        match node {
            Node::State(id) if self.graph.is_parent(id) => {
                Some(Key::Named("cluster ", self.graph.name(id)))
            }
            _ => None,
        }
    }

    /// Declares what is inside `parent`, or at the top level.
    fn write_level(&self, parent: Option<Id>, depth: usize, out: &mut Formatter) -> fmt::Result {
        let (indent, start) = (Indent(depth), self.start(parent));
        let has_regions = self.graph.has_regions(parent);
        let point = if has_regions { HIDDEN_POINT } else { POINT };
        writeln!(out, "{indent}{start} [{point}]")?;
        for id in self.graph.children(parent) {
            self.write_state(id, depth, out)?;
        }
        for node in self.drawing.stand_ins(parent) {
            write!(out, "{indent}{} [label=\"", self.head(node))?;
            self.graph.write_caption(node, out)?;
            writeln!(out, r#"", style="rounded,dashed"]"#)?;
        }
        for bar in self.drawing.bars(parent) {
            writeln!(out, "{indent}{} [{BAR}]", self.head(bar))?;
        }

        if let Some(initial) = self.graph.initial_child(parent).map(Node::State) {
            write!(out, "{indent}{start} -> {}", self.head(initial))?;
            if let Some(cluster) = self.cluster(initial) {
                write!(out, " [lhead={cluster}, minlen=2]")?;
            }
            return writeln!(out);
        }
        // Unseen arrows line up the tops of the regions.
        self.graph.children(parent).try_for_each(|region| {
            let region = self.head(Node::State(region));
            writeln!(out, "{indent}{start} -> {region} [style=invis, weight=100]")
        })
    }

    fn write_state(&self, id: Id, depth: usize, out: &mut Formatter) -> fmt::Result {
        let (indent, node) = (Indent(depth), Node::State(id));
        let is_highlighted = (self.drawing.is_highlighted)(id);
        let is_region = self.graph.is_region(id);
        let dashed = if is_region { ",dashed" } else { "" };
        let Some(cluster) = self.cluster(node) else {
            write!(out, "{indent}{}", self.head(node))?;
            if self.graph.has_script(id) {
                out.write_str(" [label=\"")?;
                self.graph.write_caption(node, out)?;
                out.write_str("\"]")?;
            }
            if is_region {
                write!(out, " [style=\"rounded,filled{dashed}\"]")?;
            }
            if self.graph.is_final(id) {
                out.write_str(" [peripheries=2]")?;
            }
            if is_highlighted {
                write!(out, " [fillcolor=\"{ACTIVE_FILL}\"]")?;
            }
            return writeln!(out);
        };

        // Always given, as a box would otherwise inherit its parent's highlight.
        let fill = if is_highlighted { ACTIVE_FILL } else { "white" };
        writeln!(out, "{indent}subgraph {cluster} {{")?;
        write!(out, "{indent}    graph [label=\"")?;
        self.graph.write_caption(node, out)?;
        write!(
            out,
            r#"", style="rounded,filled{dashed}", fillcolor="{fill}""#
        )?;
        // A box can't have a double outline, and would inherit a thick one.
        if self.graph.outwards(id).any(|id| self.graph.is_final(id)) {
            write!(
                out,
                ", penwidth={}",
                if self.graph.is_final(id) { 3 } else { 1 }
            )?;
        }
        writeln!(out, "]")?;
        self.write_level(Some(id), depth + 1, out)?;
        if self.drawing.has_arrow_out(id) {
            self.write_end(id, &Indent(depth + 1), out)?;
        }
        writeln!(out, "{indent}}}")
    }

    /// Declares the point that arrows leave a parent from. Unseen arrows hold it below the leaves.
    fn write_end(&self, parent: Id, indent: &Indent, out: &mut Formatter) -> fmt::Result {
        let end = self.tail(Node::State(parent));
        writeln!(out, "{indent}{end} [{HIDDEN_POINT}]")?;
        let inside = self.graph.descendants(Some(parent));
        for leaf in inside.filter(|&id| !self.graph.is_parent(id)) {
            let leaf = self.tail(Node::State(leaf));
            writeln!(out, "{indent}{leaf} -> {end} [style=invis, weight=0]")?;
        }
        Ok(())
    }

    /// Whether the arrow enters a region from beside it or from a later state. Graphviz puts a head
    /// below its tail, which would pull the regions apart, so such an arrow is written backwards.
    fn goes_back_into_a_region(&self, arrow: &Arrow<Id>) -> bool {
        let graph = self.graph;
        let (Node::State(head) | Node::StandIn(head)) = arrow.head else {
            return false;
        };
        let place = graph.place(arrow.tail);
        let source = match arrow.tail {
            Node::Bar(edge) => graph.edges[edge].source(),
            _ => place,
        };
        graph.outwards(head).any(|region| {
            graph.is_region(region)
                && !place.is_some_and(|place| graph.is_within(place, region))
                && source.map(graph.index) > graph.parent(region).map(graph.index)
        })
    }

    fn write_arrow(&self, arrow: &Arrow<Id>, out: &mut Formatter) -> fmt::Result {
        let mut ends = [
            (self.tail(arrow.tail), arrow.tail),
            (self.head(arrow.head), arrow.head),
        ];
        let is_backwards = self.goes_back_into_a_region(arrow);
        if is_backwards {
            ends.reverse();
        }
        let [(tail_key, tail), (head_key, head)] = ends;
        write!(out, "    {tail_key} -> {head_key} [")?;
        for (attribute, node) in [("ltail", tail), ("lhead", head)] {
            if let Some(cluster) = self.cluster(node) {
                write!(out, "{attribute}={cluster}, ")?;
            }
        }
        if is_backwards {
            out.write_str("dir=back, ")?;
        }
        if let Some(label) = arrow.label {
            // The space keeps the text off the arrow.
            out.write_str("label=\" ")?;
            self.drawing
                .write_label(label, &mut Escaped { out, column: 0 })?;
            out.write_str("\\l\"")?;
        }
        writeln!(out, "]")
    }
}

/// What the diagram's text calls a node. Names are identifiers, so they need no escaping, and a space keeps keys apart.
enum Key {
    /// A prefix and a name.
    Named(&'static str, &'static str),
    Bar(usize),
}

impl Display for Key {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Named(prefix, name) => write!(out, "\"{prefix}{name}\""),
            Self::Bar(edge) => write!(out, "\"bar {edge}\""),
        }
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

impl LabelWriter for Escaped<'_, '_> {
    fn break_line(&mut self) -> fmt::Result {
        self.column = 0;
        self.out.write_str("\\l ")
    }
}

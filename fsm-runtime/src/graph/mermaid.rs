//! A graph as a Mermaid state diagram.

use core::fmt::{self, Display, Formatter, Write};

use super::Graph;
use super::drawing::{ACTIVE_FILL, Arrow, Drawing, Indent, Written};
use super::label::LabelWriter;
use super::shape::Node;
use crate::prelude::StateMachine;

/// Displays a [`Graph`] as a Mermaid state diagram.
#[derive(Clone, Copy, Debug)]
#[must_use = "a diagram does nothing until it is displayed"]
pub struct Mermaid<Id: 'static> {
    graph: Graph<Id>,
    active: Option<Id>,
}

impl<Id: Copy + PartialEq> Mermaid<Id> {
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

impl<Id: Copy + PartialEq> Display for Mermaid<Id> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let is_highlighted = |id| self.active == Some(id);
        self.graph.draw(&is_highlighted, |it| write(it, out))
    }
}

fn write<Id: Copy + PartialEq>(drawing: &Drawing<Id>, out: &mut Formatter) -> fmt::Result {
    writeln!(out, "stateDiagram-v2")?;
    let writer = Writer {
        drawing,
        graph: &drawing.graph,
    };
    writer.write_top_level(out)?;
    drawing.write_arrows(|arrow| writer.write_arrow(&arrow, out))?;
    writer.write_styles(out)
}

struct Writer<'a, Id: 'static> {
    drawing: &'a Drawing<'a, Id>,
    graph: &'a Graph<Id>,
}

impl<Id: Copy + PartialEq> Writer<'_, Id> {
    fn key(&self, node: Node<Id>) -> Key {
        match node {
            Node::State(id) if is_plain(self.graph.name(id)) => Key::Word(self.graph.name(id)),
            Node::State(id) => Key::Numbered("s", self.graph.index(id)),
            Node::StandIn(id) => Key::Numbered("inside", self.graph.index(id)),
            Node::AnyState => Key::Word("any"),
            Node::Suspended => Key::Word("suspended"),
            Node::Bar(edge) => Key::Numbered("bar", edge),
        }
    }

    fn write_top_level(&self, out: &mut Formatter) -> fmt::Result {
        if self.graph.has_regions(None) {
            // Mermaid has regions only inside a box.
            writeln!(out, "    [*] --> machine\n    state machine {{")?;
            self.write_children(None, 2, out)?;
            writeln!(out, "    }}")?;
        } else {
            self.write_children(None, 1, out)?;
        }
        self.write_extra_nodes(None, &Indent(1), out)
    }

    fn write_children(&self, parent: Option<Id>, depth: usize, out: &mut Formatter) -> fmt::Result {
        let indent = Indent(depth);
        // First, so that the layout starts from it.
        if let Some(initial) = self.graph.initial_child(parent) {
            writeln!(out, "{indent}[*] --> {}", self.key(Node::State(initial)))?;
        }
        let has_regions = self.graph.has_regions(parent);
        let is_in_box = parent.is_some() || has_regions;
        for (position, id) in self.graph.children(parent).enumerate() {
            if has_regions && position > 0 {
                writeln!(out, "{indent}--")?;
            }
            let (node, is_parent) = (Node::State(id), self.graph.is_parent(id));
            let key = self.key(node);
            if !is_plain(self.graph.name(id)) || self.graph.has_script(id) {
                self.write_caption(node, &indent, out)?;
            } else if !is_parent && (is_in_box || !self.drawing.has_arrow(id)) {
                // An arrow declares the states at its ends, but doesn't put them in a box.
                writeln!(out, "{indent}{key}")?;
            }
            if is_parent {
                writeln!(out, "{indent}state {key} {{")?;
                self.write_children(Some(id), depth + 1, out)?;
                self.write_extra_nodes(Some(id), &Indent(depth + 1), out)?;
                writeln!(out, "{indent}}}")?;
            }
            if self.graph.is_final(id) {
                writeln!(out, "{indent}{key} --> [*]")?;
            }
        }
        Ok(())
    }

    fn write_extra_nodes(
        &self,
        parent: Option<Id>,
        indent: &Indent,
        out: &mut Formatter,
    ) -> fmt::Result {
        for node in self.drawing.stand_ins(parent) {
            self.write_caption(node, indent, out)?;
        }
        let mut bars = self.drawing.bars(parent);
        bars.try_for_each(|bar| writeln!(out, "{indent}state {} <<fork>>", self.key(bar)))
    }

    fn write_caption(&self, node: Node<Id>, indent: &Indent, out: &mut Formatter) -> fmt::Result {
        write!(out, "{indent}state \"")?;
        self.graph.write_caption(node, &mut Escaped(out))?;
        writeln!(out, "\" as {}", self.key(node))
    }

    fn write_arrow(&self, arrow: &Arrow<Id>, out: &mut Formatter) -> fmt::Result {
        let (tail, head) = (self.key(arrow.tail), self.key(arrow.head));
        write!(out, "    {tail} --> {head}")?;
        if let Some(label) = arrow.label {
            out.write_str(": ")?;
            self.drawing.write_label(label, &mut Escaped(out))?;
        }
        writeln!(out)
    }

    fn write_styles(&self, out: &mut Formatter) -> fmt::Result {
        let states = self.graph.states.iter().copied();
        for level in states.clone().map(Some).chain([None]) {
            for node in self.drawing.stand_ins(level) {
                let key = self.key(node);
                writeln!(out, "    style {key} fill:none,stroke-dasharray:4")?;
            }
        }
        for id in states {
            let key = self.key(Node::State(id));
            if (self.drawing.is_highlighted)(id) {
                writeln!(out, "    style {key} fill:{ACTIVE_FILL},color:#000")?;
            }
        }
        Ok(())
    }
}

/// What the diagram's text calls a node. Only a state's own name starts with a capital, so no two collide.
enum Key {
    Word(&'static str),
    Numbered(&'static str, usize),
}

impl Display for Key {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Numbered(prefix, number) => write!(out, "{prefix}{number}"),
        }
    }
}

/// Whether Mermaid reads a name as just a name. It ignores case in its keywords.
fn is_plain(name: &str) -> bool {
    const KEYWORDS: &str = "accDescr accTitle as class classDef click default direction end hide \
                            href mermaid note scale state stateDiagram style";
    // After a line that ends in "direction", a line that starts like this would set the direction.
    const DIRECTIONS: &str = "TB BT LR RL";
    let is_among = |words: &str, word| words.split(' ').any(|w| w.eq_ignore_ascii_case(word));
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
        && !is_among(KEYWORDS, name)
        && !is_among(DIRECTIONS, name.get(..2).unwrap_or(name))
}

/// Writes as a character code whatever Mermaid might read as its own syntax, Markdown or HTML.
struct Escaped<'a, 'b>(&'a mut Formatter<'b>);

impl Write for Escaped<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (at, c) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
            let is_safe = match c {
                '_' => {
                    before.ends_with(char::is_alphanumeric)
                        && after.starts_with(char::is_alphanumeric)
                }
                // "direction LR" is a command anywhere in a line, and "www." starts a link.
                ' ' => !ends_with_word(before, "direction"),
                '.' => !ends_with_word(before, "www"),
                _ => c.is_alphanumeric() || "(),!?=+-/|'".contains(c),
            };
            match c {
                _ if is_safe => self.0.write_char(c)?,
                _ if c.is_control() => self.0.write_str("#32;")?,
                _ => write!(self.0, "#{};", u32::from(c))?,
            }
        }
        Ok(())
    }
}

impl LabelWriter for Escaped<'_, '_> {
    fn break_line(&mut self) -> fmt::Result {
        self.0.write_str("<br>")
    }
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let end = text.get(text.len().saturating_sub(word.len())..);
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}

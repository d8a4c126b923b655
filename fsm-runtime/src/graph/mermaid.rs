//! A graph as a Mermaid state diagram.

use core::fmt::{self, Display, Formatter, Write};

use super::Graph;
use super::drawing::{ACTIVE_FILL, Indent, Label, Node};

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

    fn key(&self, node: Node<Id>) -> Key {
        let index = |id| self.graph.states.iter().take_while(|&&s| s != id).count();
        match node {
            Node::State(id) if is_plain(self.graph.name(id)) => Key::Word(self.graph.name(id)),
            Node::State(id) => Key::Numbered("s", index(id)),
            Node::StandIn(id) => Key::Numbered("inside", index(id)),
            Node::AnyState => Key::Word("any"),
            Node::Suspended => Key::Word("suspended"),
        }
    }

    /// Declares what is inside `parent`, or at the top level.
    fn write_level(&self, parent: Option<Id>, depth: usize, out: &mut Formatter) -> fmt::Result {
        let indent = Indent(depth);
        // First, so that the layout starts from it.
        if let Some(initial) = self.graph.children(parent).next() {
            writeln!(out, "{indent}[*] --> {}", self.key(Node::State(initial)))?;
        }
        for id in self.graph.children(parent) {
            let (node, is_parent) = (Node::State(id), self.graph.is_parent(id));
            let key = self.key(node);
            if !is_plain(self.graph.name(id)) {
                self.write_caption(node, &indent, out)?;
            } else if !is_parent && self.needs_declaring(id) {
                writeln!(out, "{indent}{key}")?;
            }
            if is_parent {
                writeln!(out, "{indent}state {key} {{")?;
                self.write_level(Some(id), depth + 1, out)?;
                writeln!(out, "{indent}}}")?;
            }
        }
        for node in self.graph.extra_nodes(parent) {
            self.write_caption(node, &indent, out)?;
        }
        Ok(())
    }

    /// An arrow declares the states at its ends, but doesn't put them in a box.
    fn needs_declaring(&self, leaf: Id) -> bool {
        let mut edges = self.graph.edges.iter();
        self.graph.parent(leaf).is_some()
            || !edges.any(|edge| [edge.source(), edge.target()].contains(&Some(leaf)))
    }

    fn write_caption(&self, node: Node<Id>, indent: &Indent, out: &mut Formatter) -> fmt::Result {
        write!(out, "{indent}state \"")?;
        Escaped(out).write_str(self.graph.caption(node))?;
        writeln!(out, "\" as {}", self.key(node))
    }

    fn write_styles(&self, out: &mut Formatter) -> fmt::Result {
        let states = self.graph.states.iter().copied();
        let parents = states.filter(|&id| self.graph.is_parent(id)).map(Some);
        for level in parents.chain([None]) {
            for node in self.graph.extra_nodes(level) {
                let key = self.key(node);
                writeln!(out, "    style {key} fill:none,stroke-dasharray:4")?;
            }
        }
        match self.active.map(|id| self.key(Node::State(id))) {
            Some(key) => writeln!(out, "    style {key} fill:{ACTIVE_FILL},color:#000"),
            None => Ok(()),
        }
    }
}

impl<Id: Copy + PartialEq> Display for Mermaid<Id> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "stateDiagram-v2")?;
        self.write_level(None, 1, out)?;
        for (arrow, edges) in self.graph.arrows() {
            let (tail, head) = (self.key(arrow.tail), self.key(arrow.head));
            write!(out, "    {tail} --> {head}: ")?;
            self.graph.write_label(edges, &mut Escaped(out))?;
            writeln!(out)?;
        }
        self.write_styles(out)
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

impl Label for Escaped<'_, '_> {
    fn break_line(&mut self) -> fmt::Result {
        self.0.write_str("<br>")
    }
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let end = text.get(text.len().saturating_sub(word.len())..);
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}

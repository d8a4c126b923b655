//! What is to be drawn: a tree of boxes with their text, and the edges between them.

use std::collections::HashMap;
use std::iter::successors;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{CHARACTER_WIDTH, LINE_HEIGHT, Line, TITLE_CHARACTER_WIDTH, TITLE_HEIGHT, Way};
use crate::description::{Machine, Row};

const LINE_COLUMNS: usize = 36;
const MOST_LINES_OF_A_TEXT: usize = 5;
/// Rows with many sources and targets multiply. The page lists every row, drawn or not.
const MOST_EDGES: usize = 20_000;
/// For the mark of an initial state, and the count of instances.
const TITLE_ROOM: f64 = 62.0;
const ANY_ROOM: f64 = 20.0;
const FOLD_BUTTON_ROOM: f64 = 20.0;
const FOLDED_WIDTH: f64 = 170.0;

/// The nodes are the states, then the root, then the box for any state if there is one.
pub struct Content {
    pub nodes: Vec<Node>,
    pub root: usize,
    pub edges: Vec<Edge>,
    /// For each state, the box that it is drawn as: its own, or that of a folded parent.
    shown_as: Vec<usize>,
    label_columns: Option<usize>,
    /// Without labels, the one edge from a node to another.
    shared_edges: HashMap<(usize, usize), usize>,
}

#[derive(Default)]
pub struct Node {
    /// `None` for the root, and inside a folded parent.
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub has_regions: bool,
    /// It has a line for the names of the active leaves inside it.
    is_folded: bool,
    title_length: usize,
    pub lines: Vec<Line>,
}

pub struct Edge {
    pub ways: Vec<Way>,
    pub from: usize,
    pub to: usize,
    pub label: Vec<String>,
}

impl Content {
    pub fn new(machine: &Machine, folded: &[u16], label_columns: Option<usize>) -> Self {
        let root = machine.states.len();
        let outermost_folded = |state| {
            machine
                .outwards(state)
                .filter(|at| folded.contains(at))
                .last()
        };
        let shown_as: Vec<_> = (0..root as u16)
            .map(|state| usize::from(outermost_folded(state).unwrap_or(state)))
            .collect();
        let mut nodes: Vec<_> = (machine.states.iter().enumerate())
            .map(|(at, state)| Node {
                parent: (shown_as[at] == at).then(|| state.parent.map_or(root, usize::from)),
                has_regions: state.regions,
                is_folded: folded.contains(&(at as u16)),
                title_length: state.name.width(),
                ..Node::default()
            })
            .collect();
        nodes.push(Node {
            has_regions: machine.regions,
            ..Node::default()
        });
        let rows = || (0..).zip(&machine.rows).filter(|(_, row)| row.compiled);
        if rows().any(|(_, row)| row.sources.iter().any(|source| source.state.is_none())) {
            nodes.push(Node {
                parent: Some(root),
                title_length: "any".len(),
                ..Node::default()
            });
        }
        for node in 0..nodes.len() {
            if let Some(parent) = nodes[node].parent {
                nodes[parent].children.push(node);
            }
        }

        let mut content = Self {
            nodes,
            root,
            edges: Vec::new(),
            shown_as,
            label_columns,
            shared_edges: HashMap::new(),
        };
        rows().for_each(|(at, row)| content.add_row(machine, at, row));
        content
    }

    fn add_row(&mut self, machine: &Machine, at: u16, row: &Row) {
        for source in &row.sources {
            let from = source
                .state
                .map_or(self.root + 1, |state| self.shown_as[usize::from(state)]);
            let is_hidden = source.state.is_some_and(|state| usize::from(state) != from);
            let with = source
                .with
                .iter()
                .map(|&state| format!("& {}", machine.state(state).name));
            let without = source
                .without
                .iter()
                .map(|&state| format!("& !{}", machine.state(state).name));
            let conditions = with.chain(without).collect::<Vec<_>>().join(" ");
            let conditions = match source.state {
                Some(_) => &conditions,
                None => conditions.trim_start_matches("& "),
            };
            let mut label: Vec<_> = [conditions, &row.trigger, &row.guard]
                .map(String::from)
                .into();
            label.retain(|part| !part.is_empty());
            if label.is_empty() {
                label.push("always".into());
            }

            let again = source
                .state
                .is_some_and(|state| row.targets.contains(&state));
            let line = match (row.targets.is_empty(), again) {
                _ if is_hidden || self.label_columns.is_none() => None,
                (true, _) => Some(format!("{} → {}", label.join(" "), row.effect)),
                (_, true) => Some(format!("↻ {}", label.join(" "))),
                _ => None,
            };
            let lines = line
                .iter()
                .flat_map(|text| wrap(text, LINE_COLUMNS, row.line));
            self.nodes[from].lines.extend(lines.map(|text| Line {
                row: at,
                again,
                text,
            }));
            // An arrow alone would hide that the row uses the stack or history.
            if row.effect.contains("push(")
                || row.effect.contains("reset(")
                || row.effect.contains("history(")
            {
                label.push(format!("→ {}", row.effect));
            }
            let wrapped = |columns| {
                label
                    .iter()
                    .flat_map(move |part| wrap(part, columns, row.line))
            };
            let label: Vec<_> = self.label_columns.into_iter().flat_map(wrapped).collect();
            for &to in &row.targets {
                self.add_edge(
                    from,
                    Way {
                        row: at,
                        from: source.state,
                        to,
                    },
                    &label,
                );
            }
        }
    }

    fn add_edge(&mut self, from: usize, way: Way, label: &[String]) {
        let (to, new) = (self.shown_as[usize::from(way.to)], self.edges.len());
        if to == from || new == MOST_EDGES {
            return;
        }
        let at = match self.label_columns.is_some() {
            true => new,
            false => *self.shared_edges.entry((from, to)).or_insert(new),
        };
        if at == new {
            self.edges.push(Edge {
                ways: Vec::new(),
                from,
                to,
                label: label.into(),
            });
        }
        self.edges[at].ways.push(way);
    }

    /// `node`, then its parents, up to the root.
    pub fn outwards(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The child of `parent` that is or holds `node`.
    pub fn child_towards(&self, parent: usize, node: usize) -> Option<usize> {
        self.outwards(node)
            .find(|&node| self.nodes[node].parent == Some(parent))
    }

    pub fn is_initial(&self, node: usize) -> bool {
        let parent = self.nodes[node].parent.map(|parent| &self.nodes[parent]);
        parent.is_some_and(|parent| !parent.has_regions && parent.children[0] == node)
    }

    /// The room that a box needs for its own text.
    pub fn heading_size(&self, node: usize) -> (f64, f64) {
        if node == self.root {
            return (0.0, 0.0);
        }
        let Node {
            title_length,
            children,
            is_folded,
            lines,
            ..
        } = &self.nodes[node];
        let title = *title_length as f64 * TITLE_CHARACTER_WIDTH
            + if node > self.root {
                ANY_ROOM
            } else {
                TITLE_ROOM
            };
        let title = title
            + if *is_folded || !children.is_empty() {
                FOLD_BUTTON_ROOM
            } else {
                0.0
            };
        let width = text_width(lines.iter().map(|line| &line.text)) + 20.0;
        let count = lines.len() + usize::from(*is_folded);
        let margin = if count == 0 { 1.0 } else { 6.0 };
        (
            title
                .max(width)
                .max(if *is_folded { FOLDED_WIDTH } else { 0.0 }),
            TITLE_HEIGHT + count as f64 * LINE_HEIGHT + margin,
        )
    }
}

impl Edge {
    pub fn label_size(&self) -> (f64, f64) {
        if self.label.is_empty() {
            return (0.0, 0.0);
        }
        (
            text_width(self.label.iter()) + 10.0,
            self.label.len() as f64 * LINE_HEIGHT + 4.0,
        )
    }
}

fn text_width<'a>(lines: impl Iterator<Item = &'a String>) -> f64 {
    lines.map(|line| line.width()).max().unwrap_or(0) as f64 * CHARACTER_WIDTH
}

/// Breaks after a space or a dot where it can. What is too long even so ends with the number of
/// its line in the source, so that no two texts look alike.
fn wrap(text: &str, columns: usize, source_line: u32) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while rest.width() > columns {
        if lines.len() + 1 == MOST_LINES_OF_A_TEXT {
            lines.push(format!("… line {source_line}"));
            return lines;
        }
        let mut width = 0;
        let mut characters = rest.char_indices();
        let overflow = characters.find(|(_, character)| {
            width += character.width().unwrap_or(0);
            width > columns
        });
        let Some((end, _)) = overflow else { break };
        let after_space = rest[..end]
            .rfind(' ')
            .or_else(|| rest[..end].rfind(['.', '(']));
        let end = after_space
            .map(|at| at + 1)
            .filter(|&at| at > columns / 3)
            .unwrap_or(end);
        lines.push(rest[..end].trim_end().into());
        rest = rest[end..].trim_start();
    }
    lines.push(rest.into());
    lines
}

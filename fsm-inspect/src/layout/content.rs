//! What is to be drawn: a tree of boxes with their text, and the edges between them.

use std::iter::successors;

use super::{CHARACTER_WIDTH, LINE_HEIGHT, Line, TITLE_CHARACTER_WIDTH, TITLE_HEIGHT};
use crate::description::{Machine, Row};

const MOST_LABEL_CHARACTERS: usize = 30;
const MOST_LINE_CHARACTERS: usize = 40;
/// Rows with many sources and targets multiply. The page lists every row, drawn or not.
const MOST_EDGES: usize = 20_000;
/// For the mark of an initial state, and the count of instances.
const TITLE_ROOM: f64 = 72.0;

/// The nodes are the states, then the root, then the box for any state if there is one.
pub struct Content {
    pub nodes: Vec<Node>,
    pub root: usize,
    pub edges: Vec<Edge>,
}

#[derive(Default)]
pub struct Node {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub has_regions: bool,
    title_length: usize,
    pub lines: Vec<Line>,
}

pub struct Edge {
    pub row: u16,
    pub from: usize,
    pub to: usize,
    pub label: Vec<String>,
}

impl Content {
    pub fn new(machine: &Machine) -> Self {
        let root = machine.states.len();
        let mut nodes: Vec<_> = (machine.states.iter())
            .map(|state| Node {
                parent: Some(state.parent.map_or(root, usize::from)),
                has_regions: state.regions,
                title_length: state.name.chars().count(),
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
        };
        rows().for_each(|(at, row)| content.add_row(machine, at, row));
        content
    }

    fn add_row(&mut self, machine: &Machine, at: u16, row: &Row) {
        for source in &row.sources {
            let from = source.state.map_or(self.root + 1, usize::from);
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

            let mut line = |text: String| {
                let text = shorten(&text, MOST_LINE_CHARACTERS);
                self.nodes[from].lines.push(Line { row: at, text });
            };
            if row.targets.is_empty() {
                line(format!("{} → {}", label.join(" "), row.effect));
            } else if row.targets.iter().any(|&to| usize::from(to) == from) {
                line(format!("↻ {}", label.join(" ")));
            }
            // An arrow alone would hide that the row uses the stack or history.
            if row.effect.contains("push(")
                || row.effect.contains("reset(")
                || row.effect.contains("history(")
            {
                label.push(format!("→ {}", row.effect));
            }
            let label: Vec<_> = label
                .iter()
                .map(|part| shorten(part, MOST_LABEL_CHARACTERS))
                .collect();
            for to in row.targets.iter().map(|&to| usize::from(to)) {
                if to != from && self.edges.len() < MOST_EDGES {
                    self.edges.push(Edge {
                        row: at,
                        from,
                        to,
                        label: label.clone(),
                    });
                }
            }
        }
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
            lines,
            ..
        } = &self.nodes[node];
        let title = *title_length as f64 * TITLE_CHARACTER_WIDTH + TITLE_ROOM;
        let width = text_width(lines.iter().map(|line| &line.text)) + 20.0;
        let margin = if lines.is_empty() { 2.0 } else { 8.0 };
        (
            title.max(width),
            TITLE_HEIGHT + lines.len() as f64 * LINE_HEIGHT + margin,
        )
    }
}

impl Edge {
    pub fn label_size(&self) -> (f64, f64) {
        (
            text_width(self.label.iter()) + 10.0,
            self.label.len() as f64 * LINE_HEIGHT + 4.0,
        )
    }
}

fn text_width<'a>(lines: impl Iterator<Item = &'a String>) -> f64 {
    lines.map(|line| line.chars().count()).max().unwrap_or(0) as f64 * CHARACTER_WIDTH
}

fn shorten(text: &str, most: usize) -> String {
    match text.chars().count() > most {
        true => text.chars().take(most - 1).chain(['…']).collect(),
        false => text.into(),
    }
}

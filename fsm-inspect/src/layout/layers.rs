//! Items in layers, linked to items in the next layer. `dagre` orders and spaces them.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

const SPACE_BETWEEN_ITEMS: f64 = 12.0;
const LEAST_GAP: f64 = 11.0;
const MOST_GAP: f64 = 36.0;

#[derive(Default)]
pub struct Layers {
    pub items: Vec<Item>,
    /// From an item to one in the layer below.
    links: Vec<(usize, usize)>,
}

pub struct Item {
    pub layer: usize,
    pub width: f64,
    pub height: f64,
    /// Its middle, once it has been placed.
    pub x: f64,
}

impl Layers {
    pub fn add(&mut self, layer: usize, width: f64, height: f64) -> usize {
        self.items.push(Item {
            layer,
            width,
            height,
            x: 0.0,
        });
        self.items.len() - 1
    }

    /// Links two items through a thin one in each layer between. Gives them all, from the top.
    pub fn link(&mut self, upper: usize, lower: usize) -> Vec<usize> {
        let between = self.items[upper].layer + 1..self.items[lower].layer;
        let mut chain = vec![upper];
        chain.extend(between.map(|layer| self.add(layer, 0.0, 0.0)));
        chain.push(lower);
        self.links
            .extend(chain.windows(2).map(|pair| (pair[0], pair[1])));
        chain
    }

    /// Gives each item its `x`, from zero. Returns the width of it all.
    pub fn place(&mut self) -> f64 {
        let options = GraphOptions {
            directed: true,
            multigraph: true,
            compound: false,
        };
        let mut graph = Graph::with_options(options);
        let name = |item: usize| format!("n{item}");
        let mut has_link_above = vec![false; self.items.len()];
        graph.set_node("top".to_owned(), Some(NodeLabel::default()));
        for (at, item) in self.items.iter().enumerate() {
            let size = NodeLabel {
                width: item.width,
                height: 1.0,
                ..NodeLabel::default()
            };
            graph.set_node(name(at), Some(size));
        }
        for &(upper, lower) in &self.links {
            has_link_above[lower] = true;
            graph.set_edge(name(upper), name(lower), Some(EdgeLabel::default()), None);
        }
        // Hanging every loose item from one node makes dagre's ranks the same as our layers.
        for (at, item) in self
            .items
            .iter()
            .enumerate()
            .filter(|&(at, _)| !has_link_above[at])
        {
            let link = EdgeLabel {
                minlen: item.layer as i32 + 1,
                ..EdgeLabel::default()
            };
            graph.set_edge("top", name(at), Some(link), None);
        }
        let spacing = LayoutOptions {
            nodesep: SPACE_BETWEEN_ITEMS,
            edgesep: 2.0,
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(spacing));

        for (at, item) in self.items.iter_mut().enumerate() {
            item.x = graph.node(&name(at)).and_then(|node| node.x).unwrap_or(0.0);
        }
        let sides = |sign: f64| {
            self.items
                .iter()
                .map(move |item| item.x + sign * item.width / 2.0)
        };
        let left = sides(-1.0).fold(f64::MAX, f64::min);
        let right = sides(1.0).fold(f64::MIN, f64::max);
        self.items.iter_mut().for_each(|item| item.x -= left);
        right - left
    }

    /// The top and bottom of each layer. `sideways` gives, for each link, the layer that it starts
    /// in and how far it runs across: the further, the more room its curve gets.
    pub fn heights(&self, sideways: impl Iterator<Item = (usize, f64)>) -> Vec<(f64, f64)> {
        let count = self
            .items
            .iter()
            .map(|item| item.layer + 1)
            .max()
            .unwrap_or(0);
        let (mut heights, mut gaps) = (vec![0.0_f64; count], vec![0.0_f64; count]);
        for item in &self.items {
            heights[item.layer] = heights[item.layer].max(item.height);
        }
        for (layer, distance) in sideways {
            gaps[layer] = gaps[layer].max((LEAST_GAP + distance * 0.1).min(MOST_GAP));
        }
        // What goes straight down from the last box to the border needs no room to curve in.
        let last = heights
            .iter()
            .rposition(|&height| height > 0.0)
            .unwrap_or(0);
        for gap in gaps
            .iter_mut()
            .skip(last + 1)
            .filter(|gap| **gap < LEAST_GAP + 0.1)
        {
            *gap = 0.0;
        }
        let mut top = 0.0;
        let span = |(height, gap): (f64, f64)| {
            let span = (top, top + height);
            top += height
                + if height > 0.0 {
                    gap.max(LEAST_GAP)
                } else {
                    gap
                };
            span
        };
        heights.into_iter().zip(gaps).map(span).collect()
    }
}

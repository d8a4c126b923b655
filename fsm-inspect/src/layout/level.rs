//! Places the children of each parent, and routes the edges among them.
//!
//! A parent's layers are: the ports on its top border; then labels and children in turns; then the
//! ports on its bottom border.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::content::Content;
use super::layers::Layers;
use super::{Point, Style};

const PADDING: f64 = 9.0;
/// `dagre` takes seconds beyond this many items in a build without optimisation, and its picture
/// would be a thicket. Such a parent has its children in a grid.
const MOST_ITEMS: usize = 400;
const GRID_GAP: f64 = 44.0;
const SPACE_BETWEEN_ENDS: f64 = 14.0;

pub struct Drawing {
    /// By node.
    pub boxes: Vec<Placed>,
    /// By edge.
    pub routes: Vec<Route>,
}

#[derive(Clone, Default)]
pub struct Placed {
    pub corner: Point,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Default)]
pub struct Route {
    pub points: Vec<Point>,
    pub label: Point,
    pub is_loose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Top,
    Bottom,
}

/// The part of an edge that lies in one parent.
#[derive(Clone, Copy)]
struct Piece {
    edge: usize,
    from: End,
    to: End,
    has_label: bool,
}

#[derive(Clone, Copy)]
enum End {
    /// A child. The edge goes on into it if `inner`, where the edge really ends, is another node.
    Child {
        child: usize,
        inner: usize,
    },
    Border(Side),
}

/// A finished piece, in the coordinates of `parent`.
struct Stretch {
    parent: usize,
    /// Pieces join up in this order.
    order: isize,
    points: Vec<Point>,
    label: Option<Point>,
}

struct Drawer<'a> {
    content: &'a Content,
    style: Style,
    /// By parent. Those that cross its border are added when its own parent is planned.
    pieces: Vec<Vec<Piece>>,
    /// Each corner is in its parent's coordinates until the end.
    boxes: Vec<Placed>,
    /// Where an edge crosses the border of a node, from the node's left.
    ports: BTreeMap<(usize, usize), f64>,
    stretches: Vec<Vec<Stretch>>,
    loose: BTreeSet<usize>,
}

pub fn draw(content: &Content, style: Style) -> Drawing {
    let mut drawer = Drawer {
        content,
        style,
        pieces: vec![Vec::new(); content.nodes.len()],
        boxes: vec![Placed::default(); content.nodes.len()],
        ports: BTreeMap::new(),
        stretches: content.edges.iter().map(|_| Vec::new()).collect(),
        loose: BTreeSet::new(),
    };
    for (at, edge) in content.edges.iter().enumerate() {
        let holds_both = |&node: &usize| content.outwards(edge.to).any(|other| other == node);
        let parent = content
            .outwards(edge.from)
            .find(holds_both)
            .unwrap_or(content.root);
        let end = |inner, side| match content.child_towards(parent, inner) {
            Some(child) => End::Child { child, inner },
            None => End::Border(side),
        };
        let (from, to) = (end(edge.from, Side::Top), end(edge.to, Side::Bottom));
        drawer.pieces[parent].push(Piece {
            edge: at,
            from,
            to,
            has_label: true,
        });
    }
    drawer.draw(content.root);
    drawer.finish()
}

impl Drawer<'_> {
    fn draw(&mut self, parent: usize) {
        let children = &self.content.nodes[parent].children;
        let (width, height) = self.content.heading_size(parent);
        self.boxes[parent] = Placed {
            corner: Point::default(),
            width,
            height,
        };
        if children.is_empty() {
            return;
        }
        let pieces = std::mem::take(&mut self.pieces[parent]);
        let level = Level::new(self.content, parent, &pieces, self.style.region_rows);
        let spans = pieces
            .iter()
            .map(|piece| level.layer(piece.from).abs_diff(level.layer(piece.to)) + 1);
        let is_grid = !self.style.in_layers || children.len() + spans.sum::<usize>() > MOST_ITEMS;

        if is_grid {
            self.loose.extend(pieces.iter().map(|piece| piece.edge));
        } else {
            pieces
                .iter()
                .for_each(|piece| self.continue_inwards(piece, &level));
        }
        children.iter().for_each(|&child| self.draw(child));
        match is_grid {
            true => self.place_in_grid(parent),
            false => self.place_in_layers(parent, &pieces, &level),
        }
    }

    /// Gives each child that a piece ends inside the next piece of that edge.
    fn continue_inwards(&mut self, piece: &Piece, level: &Level) {
        let (from_side, to_side) = level.sides(piece);
        for (end, side, is_source) in [(piece.from, from_side, true), (piece.to, to_side, false)] {
            let End::Child { child, inner } = end else {
                continue;
            };
            if let Some(next) = self.content.child_towards(child, inner) {
                let (inside, border) = (End::Child { child: next, inner }, End::Border(side));
                let (from, to) = if is_source {
                    (inside, border)
                } else {
                    (border, inside)
                };
                self.pieces[child].push(Piece {
                    edge: piece.edge,
                    from,
                    to,
                    has_label: false,
                });
            }
        }
    }

    fn place_in_grid(&mut self, parent: usize) {
        let children = &self.content.nodes[parent].children;
        let area = |&child: &usize| {
            (self.boxes[child].width + GRID_GAP) * (self.boxes[child].height + GRID_GAP)
        };
        let row_width = (children.iter().map(area).sum::<f64>() * 1.6).sqrt();
        let mut corner = Point {
            x: PADDING,
            y: self.boxes[parent].height + PADDING,
        };
        let (mut right, mut bottom) = (0.0_f64, corner.y);
        for &child in children {
            if corner.x > row_width {
                corner = Point {
                    x: PADDING,
                    y: bottom + GRID_GAP,
                };
            }
            let placed = &mut self.boxes[child];
            placed.corner = corner;
            right = right.max(corner.x + placed.width);
            bottom = bottom.max(corner.y + placed.height);
            corner.x += placed.width + GRID_GAP;
        }
        let placed = &mut self.boxes[parent];
        (placed.width, placed.height) = (placed.width.max(right + PADDING), bottom + PADDING);
    }

    fn place_in_layers(&mut self, parent: usize, pieces: &[Piece], level: &Level) {
        let mut layers = Layers::default();
        let add = |(&child, &layer): (&usize, &usize)| {
            (
                child,
                layers.add(layer, self.boxes[child].width, self.boxes[child].height),
            )
        };
        let items: BTreeMap<_, _> = level.layers.iter().map(add).collect();
        if let Some(per_row) = level.regions_per_row {
            // A link that is never drawn keeps each region under the one above.
            let regions = &self.content.nodes[parent].children;
            for (upper, lower) in regions.iter().zip(&regions[per_row..]) {
                layers.link(items[upper], items[lower]);
            }
        }
        let chains: Vec<_> = pieces
            .iter()
            .map(|piece| self.chain(piece, level, &items, &mut layers))
            .collect();
        let inner_width = layers.place();

        let heading = self.boxes[parent].clone();
        let width = heading.width.max(inner_width + 2.0 * PADDING);
        layers
            .items
            .iter_mut()
            .for_each(|item| item.x += (width - inner_width) / 2.0);
        for (&child, &item) in &items {
            self.boxes[child].corner.x = layers.items[item].x - self.boxes[child].width / 2.0;
        }
        let mut columns = self.columns(pieces, &chains, level, &layers);
        let is_one_row = level.regions_per_row == Some(items.len());
        if is_one_row && pieces.iter().all(|piece| !piece.has_label) {
            // Nothing is in the way, so each goes straight from its region to the border.
            for (piece, xs) in pieces.iter().zip(&mut columns) {
                let at_region = if let End::Child { .. } = piece.from {
                    0
                } else {
                    xs.len() - 1
                };
                let x = xs[at_region];
                xs.fill(x);
            }
        }

        let links = chains.iter().zip(&columns).flat_map(|(chain, xs)| {
            let upper =
                |pair: &[usize]| layers.items[pair[0]].layer.min(layers.items[pair[1]].layer);
            chain
                .items
                .windows(2)
                .map(upper)
                .zip(xs.windows(2).map(|pair| (pair[0] - pair[1]).abs()))
        });
        let top = if parent == self.content.root {
            PADDING
        } else {
            heading.height
        };
        let spans: Vec<_> = layers
            .heights(links)
            .iter()
            .map(|span| (span.0 + top, span.1 + top))
            .collect();
        let height = spans.last().map_or(top, |span| span.1) + PADDING;
        (self.boxes[parent].width, self.boxes[parent].height) = (width, height);
        for (&child, &layer) in &level.layers {
            let (top, bottom) = spans[layer];
            let placed = &mut self.boxes[child];
            // Regions stand side by side from the top.
            let slack = if self.content.nodes[parent].has_regions {
                0.0
            } else {
                bottom - top - placed.height
            };
            placed.corner.y = top + slack / 2.0;
        }

        for ((piece, chain), xs) in pieces.iter().zip(&chains).zip(&columns) {
            let spans: Vec<_> = chain
                .items
                .iter()
                .map(|&item| spans[layers.items[item].layer])
                .collect();
            self.add_stretch(parent, piece, chain.label, xs, &spans, level.sides(piece));
        }
    }

    /// Adds the items that a piece passes through.
    fn chain(
        &self,
        piece: &Piece,
        level: &Level,
        items: &BTreeMap<usize, usize>,
        layers: &mut Layers,
    ) -> Chain {
        let [from, to] = [piece.from, piece.to].map(|end| match end {
            End::Child { child, .. } => items[&child],
            End::Border(_) => layers.add(level.layer(end), 0.0, 0.0),
        });
        let (from_layer, to_layer) = (level.layer(piece.from), level.layer(piece.to));
        let link = |layers: &mut Layers, from: usize, to: usize| {
            if layers.items[from].layer < layers.items[to].layer {
                return layers.link(from, to);
            }
            layers.link(to, from).into_iter().rev().collect()
        };
        if !piece.has_label {
            return Chain {
                items: link(layers, from, to),
                label: None,
            };
        }
        // Next to the child that the edge leaves, or else the one that it enters.
        let layer = match piece.from {
            End::Border(_) => to_layer - 1,
            End::Child { .. } if from_layer <= to_layer => from_layer + 1,
            End::Child { .. } => from_layer - 1,
        };
        let (width, height) = self.content.edges[piece.edge].label_size();
        let label = layers.add(layer, width, height);
        let mut items = link(layers, from, label);
        let place = items.len() - 1;
        items.extend(&link(layers, label, to)[1..]);
        Chain {
            items,
            label: Some(place),
        }
    }

    /// For each piece, the `x` at which it passes each of its items.
    fn columns(
        &self,
        pieces: &[Piece],
        chains: &[Chain],
        level: &Level,
        layers: &Layers,
    ) -> Vec<Vec<f64>> {
        let middles = |chain: &Chain| {
            chain
                .items
                .iter()
                .map(|&item| layers.items[item].x)
                .collect()
        };
        let mut columns: Vec<Vec<f64>> = chains.iter().map(middles).collect();
        let mut meeting = BTreeMap::<(usize, Side), Vec<(f64, usize, usize)>>::new();
        for (at, (piece, xs)) in pieces.iter().zip(&mut columns).enumerate() {
            let (sides, last) = (level.sides(piece), xs.len() - 1);
            for (end, side, place, beside) in [
                (piece.from, sides.0, 0, 1),
                (piece.to, sides.1, last, last - 1),
            ] {
                let End::Child { child, .. } = end else {
                    continue;
                };
                match self.ports.get(&(child, piece.edge)) {
                    Some(port) => xs[place] = self.boxes[child].corner.x + port,
                    None => meeting
                        .entry((child, side))
                        .or_default()
                        .push((xs[beside], at, place)),
                }
            }
        }
        // The ends on one side of a box keep their order and some room, as near as can be to where they lead.
        for ((child, _), mut ends) in meeting {
            ends.sort_by(|one, other| one.0.total_cmp(&other.0));
            let Placed { corner, width, .. } = self.boxes[child];
            let step = SPACE_BETWEEN_ENDS.min((width - 2.0 * PADDING) / ends.len() as f64);
            let mut least = corner.x + PADDING;
            for (index, &(wanted, at, place)) in ends.iter().enumerate() {
                let most = corner.x + width - PADDING - step * (ends.len() - 1 - index) as f64;
                columns[at][place] = wanted.max(least).min(most);
                least = columns[at][place] + step;
            }
        }
        columns
    }

    /// `spans` has the top and bottom of the layer of each of `xs`.
    fn add_stretch(
        &mut self,
        parent: usize,
        piece: &Piece,
        label: Option<usize>,
        xs: &[f64],
        spans: &[(f64, f64)],
        sides: (Side, Side),
    ) {
        let end_y = |end, side| match (end, side) {
            (End::Child { child, .. }, Side::Top) => self.boxes[child].corner.y,
            (End::Child { child, .. }, Side::Bottom) => {
                self.boxes[child].corner.y + self.boxes[child].height
            }
            (End::Border(Side::Top), _) => 0.0,
            (End::Border(Side::Bottom), _) => self.boxes[parent].height,
        };
        let mut points = vec![Point {
            x: xs[0],
            y: end_y(piece.from, sides.0),
        }];
        for (xs, spans) in xs.windows(2).zip(spans.windows(2)) {
            let is_downwards = spans[0] <= spans[1];
            let ys = if is_downwards {
                [spans[0].1, spans[1].0]
            } else {
                [spans[0].0, spans[1].1]
            };
            points.extend([0, 1].map(|end| Point {
                x: xs[end],
                y: ys[end],
            }));
        }
        points.push(Point {
            x: xs[xs.len() - 1],
            y: end_y(piece.to, sides.1),
        });

        let depth = self.content.outwards(parent).count() as isize;
        let order = match (piece.has_label, piece.from) {
            (true, _) => 0,
            (false, End::Child { .. }) => -depth,
            (false, End::Border(_)) => depth,
        };
        if !piece.has_label {
            let port = if order < 0 { xs[xs.len() - 1] } else { xs[0] };
            self.ports.insert((parent, piece.edge), port);
        }
        let label = label.map(|at| Point {
            x: xs[at],
            y: (spans[at].0 + spans[at].1) / 2.0,
        });
        self.stretches[piece.edge].push(Stretch {
            parent,
            order,
            points,
            label,
        });
    }

    /// Moves everything into the chart's own coordinates, and joins the pieces.
    fn finish(mut self) -> Drawing {
        // A parent's number is below its children's, but for the root, which is at the origin.
        for (node, content) in self.content.nodes.iter().enumerate() {
            if let Some(parent) = content.parent {
                self.boxes[node].corner = self.boxes[node].corner + self.boxes[parent].corner;
            }
        }
        let route = |(at, mut stretches): (usize, Vec<Stretch>)| {
            if self.loose.contains(&at) {
                let edge = &self.content.edges[at];
                return loose_route(&self.boxes[edge.from], &self.boxes[edge.to]);
            }
            stretches.sort_by_key(|stretch| stretch.order);
            let mut route = Route::default();
            for Stretch {
                parent,
                points,
                label,
                ..
            } in stretches
            {
                let corner = self.boxes[parent].corner;
                route
                    .points
                    .extend(points.into_iter().map(|point| point + corner));
                route.label = label.map_or(route.label, |label| label + corner);
            }
            route
                .points
                .dedup_by(|one, other| (one.x - other.x).abs() + (one.y - other.y).abs() < 0.01);
            route
        };
        let routes = self.stretches.into_iter().enumerate().map(route).collect();
        Drawing {
            boxes: self.boxes,
            routes,
        }
    }
}

/// Straight from one box to the other, over whatever is between.
fn loose_route(from: &Placed, to: &Placed) -> Route {
    let middle = |placed: &Placed, down: f64| {
        placed.corner
            + Point {
                x: placed.width / 2.0,
                y: placed.height * down,
            }
    };
    let (start, end) = if to.corner.y > from.corner.y + from.height {
        (middle(from, 1.0), middle(to, 0.0))
    } else if from.corner.y > to.corner.y + to.height {
        (middle(from, 0.0), middle(to, 1.0))
    } else {
        (middle(from, 0.0), middle(to, 0.0))
    };
    let mut label = Point {
        x: (start.x + end.x) / 2.0,
        y: (start.y + end.y) / 2.0,
    };
    if (start.y - end.y).abs() < GRID_GAP / 2.0 {
        label.y -= GRID_GAP / 2.0;
    }
    Route {
        points: vec![start, label, end],
        label,
        is_loose: true,
    }
}

/// The items that a piece passes through, from its source.
struct Chain {
    items: Vec<usize>,
    /// The place of the label among them.
    label: Option<usize>,
}

/// The layer of each child of one parent.
struct Level {
    layers: BTreeMap<usize, usize>,
    bottom: usize,
    regions_per_row: Option<usize>,
}

impl Level {
    /// A child goes below those that lead to it and are nearer to the initial child.
    fn new(content: &Content, parent: usize, pieces: &[Piece], region_rows: usize) -> Self {
        let node = &content.nodes[parent];
        let mut onward = BTreeMap::<usize, Vec<usize>>::new();
        let mut neighbours = onward.clone();
        for piece in pieces.iter().filter(|_| !node.has_regions) {
            if let (End::Child { child: from, .. }, End::Child { child: to, .. }) =
                (piece.from, piece.to)
            {
                onward.entry(from).or_default().push(to);
                neighbours.entry(from).or_default().push(to);
                neighbours.entry(to).or_default().push(from);
            }
        }

        let regions_per_row = node
            .has_regions
            .then(|| node.children.len().div_ceil(region_rows));
        let regions = node.children.iter().enumerate();
        let regions =
            regions.filter_map(|(at, &region)| Some((region, 2 + 2 * (at / regions_per_row?))));
        let mut layers: BTreeMap<_, _> = regions.collect();
        // A window has more width to spare than height, so the box for any state stands at the top.
        layers.extend(
            node.children
                .last()
                .filter(|&&last| last > content.root && !node.has_regions)
                .map(|&any| (any, 2)),
        );
        layers.entry(node.children[0]).or_insert(2);
        let first = onward.get(&node.children[0]).into_iter().flatten();
        let mut waiting: VecDeque<_> = first.copied().collect();
        for &start in &node.children {
            waiting.push_back(start);
            while let Some(child) = waiting.pop_front() {
                if !layers.contains_key(&child) {
                    let above = neighbours
                        .get(&child)
                        .into_iter()
                        .flatten()
                        .filter_map(|other| layers.get(other));
                    layers.insert(child, above.max().unwrap_or(&0) + 2);
                    waiting.extend(onward.get(&child).into_iter().flatten());
                }
            }
        }
        let bottom = layers.values().max().unwrap_or(&0) + 2;
        Self {
            layers,
            bottom,
            regions_per_row,
        }
    }

    fn layer(&self, end: End) -> usize {
        match end {
            End::Child { child, .. } => self.layers[&child],
            End::Border(Side::Top) => 0,
            End::Border(Side::Bottom) => self.bottom,
        }
    }

    /// The side by which a piece leaves its source, and that by which it enters its target.
    fn sides(&self, piece: &Piece) -> (Side, Side) {
        match self.layer(piece.from).cmp(&self.layer(piece.to)) {
            std::cmp::Ordering::Less => (Side::Bottom, Side::Top),
            std::cmp::Ordering::Equal => (Side::Bottom, Side::Bottom),
            std::cmp::Ordering::Greater => (Side::Top, Side::Bottom),
        }
    }
}

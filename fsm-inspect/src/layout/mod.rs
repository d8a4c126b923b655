//! A machine as a laid-out statechart.
//!
//! Each parent is laid out on its own, innermost first, and is then one box among its siblings. An
//! arrow that crosses a border is made of a piece for each level, joined at ports on the border.

mod content;
mod layers;
mod level;

use miniserde::Serialize;

use crate::description::Machine;
use content::Content;

/// The page draws its text in a fixed-width font of these sizes.
const CHARACTER_WIDTH: f64 = 6.7;
const TITLE_CHARACTER_WIDTH: f64 = 8.0;
const LINE_HEIGHT: f64 = 15.0;
const TITLE_HEIGHT: f64 = 30.0;
/// Some of the layout library's walks recurse once for each layer.
const STACK_BYTES: usize = 64 << 20;

#[derive(Serialize)]
pub struct Chart {
    machine: Machine,
    width: f64,
    height: f64,
    /// A parent comes before its children.
    boxes: Vec<StateBox>,
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct StateBox {
    /// `None` for the box that stands for any state.
    state: Option<u16>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    /// Whether its parent starts in it.
    initial: bool,
    lines: Vec<Line>,
}

/// A row that leads nowhere else, written inside its state's box.
#[derive(Clone, Serialize)]
struct Line {
    row: u16,
    text: String,
}

#[derive(Serialize)]
struct Arrow {
    row: u16,
    from: Option<u16>,
    to: u16,
    /// Each is joined to the next by a curve that leaves and arrives upright.
    points: Vec<Point>,
    label: Vec<String>,
    /// The middle of the label.
    at: Point,
    label_width: f64,
    /// It had no room of its own, so it should show only when it matters.
    loose: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Point {
    x: f64,
    y: f64,
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Chart {
    pub fn new(machine: &Machine) -> Self {
        let on_a_large_stack = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread
                .spawn_scoped(scope, || Self::lay_out(machine, true))
                .ok()?
                .join()
                .ok()
        });
        on_a_large_stack.unwrap_or_else(|| Self::lay_out(machine, false))
    }

    fn lay_out(machine: &Machine, in_layers: bool) -> Self {
        let content = Content::new(machine);
        let drawing = level::draw(&content, in_layers);
        let state = |node: usize| (node < machine.states.len()).then_some(node as u16);

        let state_box = |(node, placed): (usize, &level::Placed)| StateBox {
            state: state(node),
            x: placed.corner.x,
            y: placed.corner.y,
            width: placed.width,
            height: placed.height,
            initial: content.is_initial(node),
            lines: content.nodes[node].lines.clone(),
        };
        let arrow = |(edge, route): (&content::Edge, level::Route)| Arrow {
            row: edge.row,
            from: state(edge.from),
            to: edge.to as u16,
            points: route.points,
            label: edge.label.clone(),
            at: route.label,
            label_width: edge.label_size().0,
            loose: route.is_loose,
        };
        let root = &drawing.boxes[content.root];
        let boxes = drawing
            .boxes
            .iter()
            .enumerate()
            .filter(|&(node, _)| node != content.root);
        Self {
            machine: machine.clone(),
            width: root.width,
            height: root.height,
            boxes: boxes.map(state_box).collect(),
            arrows: content
                .edges
                .iter()
                .zip(drawing.routes)
                .map(arrow)
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests;

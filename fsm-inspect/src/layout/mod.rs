//! A machine as a laid-out statechart.
//!
//! It is laid out in several styles, of which the page takes the fullest that suits its window.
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
const LINE_HEIGHT: f64 = 13.0;
const TITLE_HEIGHT: f64 = 25.0;
/// Some of the layout library's walks recurse once for each layer.
const STACK_BYTES: usize = 64 << 20;

/// A larger machine fits a window in no style, so only the first is worth its time.
const MOST_STATES_FOR_STYLES: usize = 150;

#[derive(Serialize)]
pub struct Chart {
    machine: Machine,
    layouts: Vec<Layout>,
}

#[derive(Clone, Copy)]
struct Style {
    /// How wide a label may be. Without labels, the rows from one state to another share an arrow.
    label_columns: Option<usize>,
    /// The regions of a parent stand in this many rows.
    region_rows: usize,
    /// Without it, every parent is a grid.
    in_layers: bool,
}

#[derive(Serialize)]
struct Layout {
    labelled: bool,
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
    /// Whether the row leads back to the state.
    again: bool,
    text: String,
}

#[derive(Serialize)]
struct Arrow {
    /// What it stands for.
    ways: Vec<Way>,
    /// The states whose boxes it joins.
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

/// A row, from one of its sources to one of its targets.
#[derive(Clone, Copy, Serialize)]
struct Way {
    row: u16,
    from: Option<u16>,
    to: u16,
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
    /// The `folded` parents are drawn without their children.
    pub fn new(machine: &Machine, folded: &[u16]) -> Self {
        let regions_of = |parent| {
            machine
                .states
                .iter()
                .filter(|state| state.parent == parent)
                .count()
        };
        let parents = (0..)
            .zip(&machine.states)
            .filter(|(_, state)| state.regions)
            .map(|(at, _)| Some(at));
        let most_regions = parents
            .chain(machine.regions.then_some(None))
            .map(regions_of)
            .max();
        let styles = [Some(24), Some(16), None]
            .into_iter()
            .flat_map(|label_columns| {
                (1..=most_regions.unwrap_or(1).clamp(1, 3)).map(move |region_rows| Style {
                    label_columns,
                    region_rows,
                    in_layers: true,
                })
            });
        let styles = styles.take(if machine.states.len() > MOST_STATES_FOR_STYLES {
            1
        } else {
            usize::MAX
        });

        let lay_out = |style| {
            let on_a_large_stack = std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                thread
                    .spawn_scoped(scope, || Layout::new(machine, folded, style))
                    .ok()?
                    .join()
                    .ok()
            });
            on_a_large_stack.unwrap_or_else(|| {
                Layout::new(
                    machine,
                    folded,
                    Style {
                        in_layers: false,
                        ..style
                    },
                )
            })
        };
        Self {
            machine: machine.clone(),
            layouts: styles.map(lay_out).collect(),
        }
    }
}

impl Layout {
    fn new(machine: &Machine, folded: &[u16], style: Style) -> Self {
        let content = Content::new(machine, folded, style.label_columns);
        let drawing = level::draw(&content, style);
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
            ways: edge.ways.clone(),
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
            .filter(|&(node, _)| content.nodes[node].parent.is_some());
        Self {
            labelled: style.label_columns.is_some(),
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

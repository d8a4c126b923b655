//! Draws a graph as a column of states. Arrows down run on the right, and the others on the left.

use fsm_runtime::graph::{Edge, Graph};
use fsm_runtime::prelude::*;
use macroquad::prelude::*;

use super::inspector::Live;
use super::paint::*;

/// For how many seconds a transition stands out.
pub const GLOW_TIME: f32 = 0.8;

const WIDTH: f32 = 200.0;
/// The height of a state, and the most states that fit at that height. More are squeezed.
const ROW: f32 = 34.0;
const ROWS: f32 = 8.3;
/// As a part of a row's height.
const GAP: f32 = 0.3;
const INSET: f32 = 14.0;
const LANE: f32 = 16.0;

/// A state's box. A parent's name and arrows are on its first row.
struct Slot<Id> {
    id: Id,
    area: Rect,
    /// The height of the first row.
    row: f32,
}

/// All the edges from one slot to another, by index.
#[derive(Clone, Copy, PartialEq)]
struct Link {
    from: usize,
    to: usize,
}

impl Link {
    fn is_on_right(self) -> bool {
        self.to > self.from
    }

    fn first(self) -> usize {
        self.from.min(self.to)
    }

    fn last(self) -> usize {
        self.from.max(self.to)
    }
}

/// `top` is the middle of the column's top edge.
pub fn draw<M: StateMachine<Time = f32>>(painter: &Painter, live: &Live<M>, top: Vec2) {
    let graph = M::GRAPH;
    let squeeze = (ROWS / graph.states().len() as f32).min(1.0);
    let mut slots = Vec::new();
    let first_row = Rect::new(top.x - WIDTH / 2.0, top.y, WIDTH, (ROW * squeeze).round());
    stack(graph, None, first_row, &mut slots);
    for slot in &slots {
        draw_state(painter, live.machine, slot);
    }

    let index = |id| slots.iter().position(|slot| Some(slot.id) == id);
    let link = |edge: &Edge<M::Id>| {
        let (from, to) = (index(edge.source())?, index(edge.target())?);
        Some(Link { from, to })
    };
    let mut links: Vec<_> = graph.edges().iter().filter_map(link).collect();
    links.sort_by_key(|link| (link.last() - link.first(), link.from, link.to));
    links.dedup();

    let open: Vec<_> = live.open_edges().filter_map(link).collect();
    let taken = live.log.newest_first().next().and_then(|last| {
        let link = link(graph.edge(last.from, last.to)?)?;
        Some((link, live.clock - last.time))
    });
    for (&link, lane) in links.iter().zip(lanes(&links)) {
        let resting = if open.contains(&link) { AMBER } else { STEEL };
        let colour = match taken {
            Some((last, age)) if last == link => mix(AQUA, resting, (age / GLOW_TIME).powi(3)),
            _ => resting,
        };
        let side = if link.is_on_right() { 1.0 } else { -1.0 };
        let [start, end] = [false, true].map(|is_head| port(&slots, &links, link, is_head));
        let x = top.x + side * (WIDTH / 2.0 + LANE * (lane as f32 + 1.4));
        draw_arrow(start, x, end, colour);
    }
}

/// Places the children of `parent` from `row` downwards, and returns the height at which the next state may go.
fn stack<Id: Copy + PartialEq>(
    graph: Graph<Id>,
    parent: Option<Id>,
    mut row: Rect,
    slots: &mut Vec<Slot<Id>>,
) -> f32 {
    for &id in graph
        .states()
        .iter()
        .filter(|&&id| graph.parent(id) == parent)
    {
        let index = slots.len();
        slots.push(Slot {
            id,
            area: row,
            row: row.h,
        });
        let inset = (INSET * row.h / ROW).round();
        let inner = Rect::new(row.x + inset, row.bottom(), row.w - 2.0 * inset, row.h);
        let bottom = stack(graph, Some(id), inner, slots);
        slots[index].area.h = bottom - row.y;
        row.y = bottom + (row.h * GAP).round();
    }
    row.y
}

/// Gives each link the innermost lane in which it overlaps no earlier one.
fn lanes(links: &[Link]) -> Vec<usize> {
    let mut lanes = Vec::new();
    for link in links {
        let overlaps = |other: &Link| {
            other.is_on_right() == link.is_on_right()
                && other.first() < link.last()
                && link.first() < other.last()
        };
        let is_taken = |lane| {
            links
                .iter()
                .zip(&lanes)
                .any(|(l, &at)| at == lane && overlaps(l))
        };
        let free = (0..links.len()).find(|&lane| !is_taken(lane));
        lanes.push(free.unwrap_or_default());
    }
    lanes
}

/// Where one end of a link meets its state. The ends on one side are spread out in an order that avoids crossings.
fn port<Id>(slots: &[Slot<Id>], links: &[Link], link: Link, is_head: bool) -> Vec2 {
    let ends = |link: Link| [(link.from, link.to, false), (link.to, link.from, true)];
    let (here, ..) = ends(link)[usize::from(is_head)];
    let same_side = links
        .iter()
        .filter(|it| it.is_on_right() == link.is_on_right());
    let neighbours: Vec<_> = same_side
        .flat_map(|&it| ends(it))
        .filter(|end| end.0 == here)
        .collect();
    let order =
        |(_, there, is_head): (usize, usize, bool)| (there.cmp(&here), usize::MAX - there, is_head);
    let own = order(ends(link)[usize::from(is_head)]);
    let rank = neighbours.iter().filter(|&&end| order(end) < own).count();

    let Slot { area, row, .. } = slots[here];
    let x = if link.is_on_right() {
        area.right()
    } else {
        area.left()
    };
    let down = row * (rank as f32 + 0.75) / (neighbours.len() as f32 + 0.5);
    vec2(x, (area.y + down).round())
}

fn draw_state<M: StateMachine<Time = f32>>(painter: &Painter, machine: &M, slot: &Slot<M::Id>) {
    let Slot { id, area, row } = *slot;
    // Text shrinks less than its row does.
    let scale = (row / ROW).powf(0.3);
    let (name, left) = (id.to_string(), area.point() + vec2(INSET, row / 2.0));
    let write = |face, size: f32, colour| {
        painter.text(&name, left, Style(face, (size * scale).round(), colour));
    };
    let (is_leaf, corner) = (area.h <= row, row / 4.0);
    match (is_leaf, machine.is(id)) {
        (true, true) => {
            rounded(grow(area, 3.0), corner + 3.0, AMBER.with_alpha(0.22));
            rounded(area, corner, AMBER);
            write(Face::Bold, 15.0, NIGHT);
            if let Some(elapsed) = machine.elapsed_in(id) {
                let (time, right) = (format!("{elapsed:.2} s"), vec2(area.right() - 10.0, left.y));
                painter.right_aligned(&time, right, Style(Face::Plain, 13.0, NIGHT));
            }
        }
        (true, false) => {
            rounded(area, corner, SLATE);
            write(Face::Plain, 15.0, CHALK);
        }
        (false, true) => {
            bordered(
                area,
                corner + 2.0,
                mix(PANEL, AMBER, 0.07),
                mix(PANEL, AMBER, 0.65),
            );
            write(Face::Bold, 14.0, AMBER);
        }
        (false, false) => {
            bordered(area, corner + 2.0, PANEL, STEEL);
            write(Face::Bold, 14.0, MIST);
        }
    }
}

/// Draws from `start` out to the lane at `x`, along it, and back in to `end`.
fn draw_arrow(start: Vec2, x: f32, end: Vec2, colour: Color) {
    let radius = ((end.y - start.y).abs() / 2.0).min(8.0);
    let out = vec2((x - start.x).signum(), 0.0);
    let along = vec2(0.0, (end.y - start.y).signum());
    let bend = |corner: Vec2, before: Vec2, after: Vec2| {
        (0..=5u8).map(move |step| {
            let t = f32::from(step) / 5.0;
            corner + (after * t * t - before * (1.0 - t) * (1.0 - t)) * radius
        })
    };
    let neck = end + out * 9.0;
    let mut path = vec![start];
    path.extend(bend(vec2(x, start.y), out, along));
    path.extend(bend(vec2(x, end.y), along, -out));
    path.push(neck);
    for &[from, to] in path.array_windows() {
        line(from, to, 2.0, colour);
    }
    draw_triangle(
        end + out,
        neck + Vec2::Y * 4.5,
        neck - Vec2::Y * 4.5,
        colour,
    );
}

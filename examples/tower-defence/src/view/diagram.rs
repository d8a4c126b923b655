//! Draws a graph as a column of states. Arrows down run on the right, and the others on the left.

use std::fmt::Display;
use std::iter::successors;

use fsm_runtime::graph::{Edge, Graph};
use macroquad::prelude::*;

use super::inspector::Live;
use super::paint::*;

/// For how many seconds a transition stands out.
pub const GLOW_TIME: f32 = 0.8;

const WIDTH: f32 = 200.0;
const ROW: f32 = 34.0;
const GAP: f32 = 10.0;
const INSET: f32 = 14.0;
const LANE: f32 = 16.0;

/// A state's box. A parent's name and arrows are on its first row.
struct Slot<Id> {
    id: Id,
    area: Rect,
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
pub fn draw<Id: Copy + PartialEq + Display>(painter: &Painter, live: &Live<Id>, top: Vec2) {
    let mut slots = Vec::new();
    let first_row = Rect::new(top.x - WIDTH / 2.0, top.y, WIDTH, ROW);
    stack(live.graph, None, first_row, &mut slots);
    for slot in &slots {
        draw_state(painter, live, slot);
    }

    let index = |id| slots.iter().position(|slot| Some(slot.id) == id);
    let link = |edge: &Edge<Id>| {
        let (from, to) = (index(edge.source())?, index(edge.target())?);
        Some(Link { from, to })
    };
    let mut links: Vec<_> = live.graph.edges().iter().filter_map(link).collect();
    links.sort_by_key(|link| (link.last() - link.first(), link.from, link.to));
    links.dedup();

    let open: Vec<_> = live
        .graph
        .edges_from(live.active)
        .filter_map(link)
        .collect();
    let taken = live.log.newest_first().next().and_then(|last| {
        let link = link(live.graph.edge(last.from, last.to)?)?;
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
        slots.push(Slot { id, area: row });
        let inner = Rect::new(row.x + INSET, row.bottom(), row.w - 2.0 * INSET, ROW);
        let bottom = stack(graph, Some(id), inner, slots);
        slots[index].area.h = bottom - row.y;
        row.y = bottom + GAP;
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

    let area = slots[here].area;
    let x = if link.is_on_right() {
        area.right()
    } else {
        area.left()
    };
    let down = ROW * (rank as f32 + 0.75) / (neighbours.len() as f32 + 0.5);
    vec2(x, (area.y + down).round())
}

fn draw_state<Id: Copy + PartialEq + Display>(painter: &Painter, live: &Live<Id>, slot: &Slot<Id>) {
    let Slot { id, area } = *slot;
    let is_active = successors(Some(live.active), |&id| live.graph.parent(id)).any(|it| it == id);
    let (name, left) = (id.to_string(), area.point() + vec2(INSET, ROW / 2.0));
    if id == live.active {
        rounded(grow(area, 3.0), 11.0, AMBER.with_alpha(0.22));
        rounded(area, 8.0, AMBER);
        painter.text(&name, left, Style(Face::Bold, 15.0, NIGHT));
        let (time, right) = (
            format!("{:.2} s", live.elapsed),
            vec2(area.right() - 10.0, left.y),
        );
        painter.right_aligned(&time, right, Style(Face::Plain, 13.0, NIGHT));
    } else if is_active {
        bordered(area, 10.0, mix(PANEL, AMBER, 0.07), mix(PANEL, AMBER, 0.65));
        painter.text(&name, left, Style(Face::Bold, 14.0, AMBER));
    } else if area.h > ROW {
        bordered(area, 10.0, PANEL, STEEL);
        painter.text(&name, left, Style(Face::Bold, 14.0, MIST));
    } else {
        rounded(area, 8.0, SLATE);
        painter.text(&name, left, Style(Face::Plain, 15.0, CHALK));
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

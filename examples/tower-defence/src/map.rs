//! The field. Distances are in cells, and a cell's centre has whole coordinates.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};

pub const SIZE: IVec2 = ivec2(18, 13);

/// The road's corners, from beyond the edge of the field to the keep.
pub const ROAD: [IVec2; 10] = [
    ivec2(-1, 2),
    ivec2(4, 2),
    ivec2(4, 6),
    ivec2(2, 6),
    ivec2(2, 10),
    ivec2(8, 10),
    ivec2(8, 3),
    ivec2(13, 3),
    ivec2(13, 9),
    ivec2(16, 9),
];

/// The part of the road that is under water, as distances along one straight stretch.
pub const FORD: Range<f32> = 16.5..18.5;

pub const KEEP: IVec2 = ROAD[ROAD.len() - 1];

#[rustfmt::skip]
pub const TREES: [IVec2; 24] = [
    ivec2(0, 0), ivec2(1, 0), ivec2(7, 0), ivec2(8, 0), ivec2(15, 0), ivec2(16, 0), ivec2(17, 0), ivec2(6, 1),
    ivec2(16, 1), ivec2(17, 2), ivec2(0, 4), ivec2(16, 4), ivec2(0, 5), ivec2(17, 5), ivec2(10, 8), ivec2(0, 11),
    ivec2(11, 11), ivec2(0, 12), ivec2(1, 12), ivec2(5, 12), ivec2(10, 12), ivec2(12, 12), ivec2(13, 12), ivec2(17, 12),
];

/// The straight stretches of the road, from start to end.
pub fn stretches() -> impl Iterator<Item = (Vec2, Vec2)> {
    ROAD.array_windows()
        .map(|[start, end]| (start.as_vec2(), end.as_vec2()))
}

pub fn road_length() -> f32 {
    stretches().map(|(start, end)| start.distance(end)).sum()
}

/// The point that lies `distance` along the road.
pub fn along_road(mut distance: f32) -> Vec2 {
    for (start, end) in stretches() {
        let length = start.distance(end);
        if distance < length {
            return start.lerp(end, distance / length);
        }
        distance -= length;
    }
    KEEP.as_vec2()
}

pub fn cell_at(point: Vec2) -> IVec2 {
    point.round().as_ivec2()
}

pub fn contains(cell: IVec2) -> bool {
    cell.clamp(IVec2::ZERO, SIZE - 1) == cell
}

/// Whether a cell is on the field and clear of the road, the keep and the trees.
pub fn is_grass(cell: IVec2) -> bool {
    let point = cell.as_vec2();
    let is_road = stretches().any(|(a, b)| point.clamp(a.min(b), a.max(b)) == point);
    let is_keep = (cell - KEEP).abs().max_element() <= 1;
    contains(cell) && !is_road && !is_keep && !TREES.contains(&cell)
}

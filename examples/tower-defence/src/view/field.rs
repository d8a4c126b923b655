//! The ground and what stands on it for good.

use macroquad::prelude::*;
use tower_defence::cannon::RANGE;
use tower_defence::map::{self, FORD, KEEP, SIZE, TREES};
use tower_defence::world::{LIVES, Selection, World};

use super::paint::*;

pub const CELL: f32 = 48.0;
pub const AREA: Rect = Rect::new(0.0, 56.0, SIZE.x as f32 * CELL, SIZE.y as f32 * CELL);

const GRASS: [Color; 2] = [Color::from_hex(0x3f7d57), Color::from_hex(0x42825a)];
const VERGE: Color = Color::from_hex(0x346a4b);
const KERB: Color = Color::from_hex(0xb39a68);
const SAND: Color = Color::from_hex(0xd6bf8b);
const LEAVES: [Color; 3] = [
    Color::from_hex(0x1f5240),
    Color::from_hex(0x2a6a4c),
    Color::from_hex(0x4a9461),
];

pub fn to_screen(point: Vec2) -> Vec2 {
    AREA.point() + (point + 0.5) * CELL
}

pub fn to_world(pixel: Vec2) -> Vec2 {
    (pixel - AREA.point()) / CELL - 0.5
}

pub fn draw(world: &World) {
    for y in 0..SIZE.y {
        for x in 0..SIZE.x {
            draw_grass(ivec2(x, y));
        }
    }
    draw_road();
    draw_ford();
    TREES.into_iter().for_each(draw_tree);
    if let Some(Selection::Tower(cell)) = world.selection {
        draw_range(cell, CHALK);
    }
}

/// Shows where a click would build, and what that costs.
pub fn draw_site(painter: &Painter, world: &World, pointer: Vec2) {
    let cell = map::cell_at(pointer);
    if map::is_grass(cell) && world.unit_at(pointer).is_none() {
        let can_pay = world.gold >= world.price();
        let colour = if can_pay { AMBER } else { CORAL };
        let centre = to_screen(cell.as_vec2());
        draw_range(cell, colour);
        rounded(
            around(centre, Vec2::splat(40.0)),
            9.0,
            NIGHT.with_alpha(0.6),
        );
        painter.centred(
            &world.price().to_string(),
            centre,
            Style(Face::Bold, 14.0, colour),
        );
    }
}

pub fn draw_keep(world: &World) {
    let centre = to_screen(KEEP.as_vec2());
    let walls = around(centre, Vec2::splat(84.0));
    rounded(grow(walls, 8.0).offset(vec2(4.0, 7.0)), 14.0, SHADOW);
    rounded(walls, 6.0, MIST);
    rounded(grow(walls, -9.0), 4.0, STEEL);
    rounded(
        around(centre - vec2(39.0, 0.0), vec2(14.0, 30.0)),
        4.0,
        NIGHT,
    );
    for corner in [
        vec2(-1.0, -1.0),
        vec2(1.0, -1.0),
        vec2(-1.0, 1.0),
        Vec2::ONE,
    ] {
        let turret = centre + corner * 38.0;
        disc(turret, 15.0, mix(MIST, CHALK, 0.5));
        disc(turret, 10.0, Color::from_hex(0x4678c8));
        disc(turret - 2.0, 4.0, Color::from_hex(0x76a4ea));
    }
    disc(centre, 21.0, SLATE);
    ring(centre, 14.0, 4.0, world.lives as f32 / LIVES as f32, CORAL);
}

fn draw_range(cell: IVec2, colour: Color) {
    let centre = to_screen(cell.as_vec2());
    disc(centre, RANGE * CELL, colour.with_alpha(0.1));
    ring(centre, RANGE * CELL, 1.5, 1.0, colour.with_alpha(0.55));
}

/// A point within half a unit of the origin that looks random but is the same in every frame.
fn scatter(seed: Vec2) -> Vec2 {
    let hash = |weights| (seed.dot(weights).sin() * 437.585).rem_euclid(1.0);
    vec2(hash(vec2(12.99, 78.23)), hash(vec2(39.35, 11.14))) - 0.5
}

fn draw_grass(cell: IVec2) {
    let centre = to_screen(cell.as_vec2());
    fill(
        around(centre, Vec2::splat(CELL)),
        GRASS[(cell.x + cell.y) as usize % 2],
    );
    let spot = centre + scatter(cell.as_vec2()) * 32.0;
    match scatter(spot).x {
        ..-0.2 => {
            for lean in [-3.5, 0.0, 3.5] {
                line(
                    spot + vec2(lean / 2.0, 0.0),
                    spot + vec2(lean, -6.0),
                    1.5,
                    VERGE,
                );
            }
        }
        0.42.. => {
            disc(spot, 3.2, CHALK.with_alpha(0.7));
            disc(spot, 1.4, AMBER);
        }
        _ => {}
    }
}

fn draw_road() {
    for (width, colour) in [(48.0, VERGE), (42.0, KERB), (36.0, SAND)] {
        for (start, end) in map::stretches() {
            line(to_screen(start), to_screen(end), width, colour);
            disc(to_screen(end), width / 2.0, colour);
        }
    }
    for pebble in 2..(map::road_length() * 2.0) as u16 {
        let point = map::along_road(f32::from(pebble) / 2.0);
        let offset = scatter(point);
        disc(to_screen(point) + offset * 26.0, 1.8 + offset.x, KERB);
    }
}

fn draw_ford() {
    let [start, end] = [FORD.start, FORD.end].map(|it| to_screen(map::along_road(it)));
    let pool = around(
        start.midpoint(end),
        (end - start).abs().max(Vec2::splat(50.0)),
    );
    rounded(grow(pool, 3.0), 19.0, VERGE);
    rounded(pool, 16.0, WATER);
    for ripple in 1..6u8 {
        let point = start.lerp(end, f32::from(ripple) / 6.0);
        let at = point + scatter(point) * vec2(0.0, 36.0);
        line(
            at - Vec2::X * 6.0,
            at + Vec2::X * 6.0,
            1.5,
            mix(WATER, WHITE, 0.45),
        );
    }
}

fn draw_tree(cell: IVec2) {
    let jitter = scatter(cell.as_vec2());
    let centre = to_screen(cell.as_vec2()) + jitter * 8.0;
    let radius = 19.0 + jitter.y * 6.0;
    disc(centre + vec2(4.0, 6.0), radius, SHADOW);
    for (colour, size) in LEAVES.into_iter().zip([1.0, 0.74, 0.36]) {
        let top = centre - (1.0 - size) * 8.0;
        draw_poly(
            top.x,
            top.y,
            7,
            radius * size * 1.1,
            jitter.x * 90.0 + size * 99.0,
            colour,
        );
    }
}

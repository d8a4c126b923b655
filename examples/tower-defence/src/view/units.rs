//! Cannons, creeps and shells. A unit's looks follow from its machine's state and clock.

use std::f32::consts::TAU;

use fsm_runtime::prelude::*;
use macroquad::prelude::*;
use tower_defence::cannon::{CannonState, RELOAD_TIME, Shell, Tower};
use tower_defence::creep::{CreepStateId, DYING_TIME, Enemy};
use tower_defence::map;
use tower_defence::wave::Breed;
use tower_defence::world::{BLAST_RADIUS, IMPACT_TIME, Impact, Selection, World};

use super::field::{CELL, to_screen};
use super::paint::*;

pub fn draw(painter: &Painter, world: &World) {
    for tower in &world.towers {
        let is_selected = world.selection == Some(Selection::Tower(tower.gun.cell));
        draw_base(tower, is_selected);
    }
    for enemy in &world.enemies {
        match enemy.machine.elapsed_in(CreepStateId::Dying) {
            Some(elapsed) => draw_remains(painter, enemy, elapsed / DYING_TIME),
            None => draw_creep(enemy, world.selection == Some(Selection::Enemy(enemy.tag))),
        }
    }
    for tower in &world.towers {
        draw_gun(painter, tower, world.clock);
    }
    world.shells.iter().for_each(draw_shell);
    for impact in &world.impacts {
        draw_impact(impact, (world.clock - impact.time) / IMPACT_TIME);
    }
}

fn draw_base(tower: &Tower, is_selected: bool) {
    let base = around(to_screen(tower.gun.cell.as_vec2()), Vec2::splat(40.0));
    rounded(base.offset(vec2(3.0, 5.0)), 10.0, SHADOW);
    if is_selected {
        rounded(grow(base, 3.0), 13.0, AMBER);
    }
    bordered(base, 10.0, SLATE, NIGHT);
}

fn draw_gun(painter: &Painter, Tower { machine, gun }: &Tower, clock: f32) {
    let centre = to_screen(gun.cell.as_vec2());
    let kick = gun
        .last_shot
        .map_or(0.0, |time| (1.0 - (clock - time) / 0.15).max(0.0));
    let lamp = match machine.state() {
        CannonState::Asleep => STEEL,
        CannonState::Firing | CannonState::Aiming => CORAL,
        CannonState::Reloading => AMBER,
        _ => AQUA,
    };
    if *machine.state() == CannonState::Reloading {
        ring(centre, 14.5, 2.5, machine.elapsed() / RELOAD_TIME, AMBER);
    }
    let muzzle = centre + gun.heading * (18.0 + 12.0 * gun.height - 5.0 * kick);
    line(centre, muzzle + gun.heading, 12.0, NIGHT);
    line(centre, muzzle, 9.0, mix(STEEL, MIST, gun.height));
    line(
        muzzle - gun.heading * 4.0,
        muzzle,
        12.0,
        mix(STEEL, CHALK, gun.height),
    );
    disc(centre, 13.0, NIGHT);
    disc(centre, 11.5, mix(STEEL, CHALK, 0.15 + gun.height * 0.7));
    disc(centre, 6.5, NIGHT);
    disc(centre, 5.0, lamp);
    if kick > 0.0 {
        let (root, side) = (muzzle + gun.heading * 6.0, gun.heading.perp() * 7.0 * kick);
        disc(root, 15.0 * kick, AMBER.with_alpha(0.35));
        draw_triangle(
            root + side,
            root - side,
            root + gun.heading * 20.0 * kick,
            AMBER,
        );
        disc(root, 5.5 * kick, WHITE);
    }
    if *machine.state() == CannonState::Asleep {
        for phase in [0.0, 0.5] {
            let rise = (machine.elapsed() * 0.5 + phase).fract();
            let style = Style(Face::Bold, 13.0, CHALK.with_alpha(1.0 - rise * rise));
            painter.text(
                "z",
                centre + vec2(9.0, -12.0) + vec2(12.0, -20.0) * rise,
                style,
            );
        }
    }
}

/// The radius and colour of a breed.
fn looks(breed: Breed) -> (f32, Color) {
    match breed {
        Breed::Grunt => (12.0, Color::from_hex(0xe8555f)),
        Breed::Runner => (9.5, Color::from_hex(0x3f9bf0)),
        Breed::Brute => (17.0, Color::from_hex(0x9160d8)),
    }
}

fn draw_creep(Enemy { machine, body, .. }: &Enemy, is_selected: bool) {
    let (radius, colour) = looks(body.breed);
    let behind = |by: f32| to_screen(map::along_road(body.distance - by));
    let centre = behind(0.0);
    let forward = (behind(-0.3) - behind(0.3)).normalize_or_zero();
    let (side, dark) = (forward.perp(), mix(colour, NIGHT, 0.6));

    if machine.is(CreepStateId::Bolting) {
        for trail in [0.2, 0.4, 0.6] {
            disc(
                behind(trail),
                radius * (1.0 - trail),
                colour.with_alpha(0.6 - trail * 0.7),
            );
        }
    }
    if machine.is(CreepStateId::Slowed) {
        disc(centre, radius + 8.0, WATER.with_alpha(0.8));
        let spread = (body.clock * 1.5).fract();
        ring(
            centre,
            radius + 5.0 + 6.0 * spread,
            2.0,
            1.0,
            WHITE.with_alpha(1.0 - spread),
        );
    }
    if machine.is(CreepStateId::Burning) {
        draw_flames(centre, radius, body.clock);
    }
    if is_selected {
        ring(centre, radius + 6.0, 3.0, 1.0, WHITE);
    }
    disc(centre + vec2(2.0, 4.0), radius + 1.0, SHADOW);
    let stride = (body.distance * 9.0).sin() * 0.5;
    for hand in [-1.0, 1.0] {
        disc(
            centre + (side * 0.85 + forward * stride) * hand * radius,
            radius * 0.35,
            dark,
        );
    }
    disc(centre, radius + 1.5, dark);
    disc(centre, radius, colour);
    disc(
        centre - radius * 0.25,
        radius * 0.55,
        mix(colour, WHITE, 0.18),
    );
    for hand in [-1.0, 1.0] {
        let eye = centre + (forward * 0.42 + side * hand * 0.4) * radius;
        disc(eye, radius * 0.3, WHITE);
        disc(eye + forward * radius * 0.1, radius * 0.15, NIGHT);
    }
    if let Some(elapsed) = machine.elapsed_in(CreepStateId::Stunned) {
        for star in [0.0, 1.0, 2.0] {
            let orbit = Vec2::from_angle(elapsed * 9.0 + star * TAU / 3.0);
            let at = centre + orbit * (radius + 4.0);
            draw_poly(at.x, at.y, 4, 4.5, 0.0, WHITE);
        }
    }
    if body.health < body.full_health {
        let mut bar = around(centre - vec2(0.0, radius + 10.0), vec2(radius * 2.0, 3.0));
        rounded(grow(bar, 1.5), 2.0, NIGHT);
        let left = body.health as f32 / body.full_health as f32;
        bar.w *= left;
        fill(bar, mix(CORAL, Color::from_hex(0x8ef08a), left * 1.3));
    }
}

fn draw_flames(centre: Vec2, radius: f32, clock: f32) {
    for (colour, size) in [(FLAME, 1.0), (AMBER, 0.6)] {
        disc(centre, radius + 5.0 * size, colour);
        for tongue in [-1.0_f32, 0.0, 1.0] {
            let flicker = (clock * 17.0 + tongue * 2.0).sin() * 3.0;
            let root = centre + Vec2::X * tongue * radius * 0.8;
            let height = radius + (18.0 - 9.0 * tongue.abs() + flicker) * size;
            let side = Vec2::X * (radius * 0.2 + 5.0 * size);
            draw_triangle(
                root - side,
                root + side,
                root + vec2(tongue * 3.0, -height),
                colour,
            );
        }
    }
}

fn draw_remains(painter: &Painter, enemy: &Enemy, progress: f32) {
    let (radius, colour) = looks(enemy.body.breed);
    let centre = to_screen(enemy.body.position());
    let progress = progress.min(1.0);
    for piece in 0..7u8 {
        let direction = Vec2::from_angle(f32::from(piece) * TAU / 7.0 + enemy.body.distance);
        let at = centre + direction * radius * 2.2 * progress.sqrt();
        disc(at, radius * 0.5 * (1.0 - progress), colour);
    }
    let bounty = format!("+{}", enemy.body.breed.bounty());
    let at = centre - vec2(0.0, 14.0 + 22.0 * progress);
    painter.centred(&bounty, at + 1.0, Style(Face::Bold, 15.0, NIGHT));
    painter.centred(&bounty, at, Style(Face::Bold, 15.0, AMBER));
}

fn draw_shell(shell: &Shell) {
    let at = to_screen(shell.position);
    let forward = (shell.destination - shell.position).normalize_or_zero();
    let radius = if shell.is_explosive { 5.0 } else { 3.5 };
    let side = forward.perp() * radius;
    draw_triangle(
        at + side,
        at - side,
        at - forward * 22.0,
        AMBER.with_alpha(0.75),
    );
    disc(at, radius, NIGHT);
}

fn draw_impact(impact: &Impact, progress: f32) {
    let centre = to_screen(impact.position);
    let reach = if impact.is_blast {
        BLAST_RADIUS * CELL
    } else {
        14.0
    };
    let (radius, fade) = (reach * progress.sqrt(), 1.0 - progress);
    disc(centre, radius, FLAME.with_alpha(0.6 * fade));
    ring(centre, radius, 3.0 * fade, 1.0, WHITE.with_alpha(fade));
}

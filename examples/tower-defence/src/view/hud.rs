//! The bars above and below the field, and the cards of the scenes that cover it.

use macroquad::prelude::*;
use tower_defence::scene::{BUILDING_TIME, Game, SceneState};
use tower_defence::wave::WAVES;
use tower_defence::world::World;

use super::field::AREA;
use super::paint::*;

const NOTE: Style = Style(Face::Plain, 14.0, MIST);
const FIGURE: Style = Style(Face::Bold, 18.0, CHALK);

pub fn draw(painter: &Painter, game: &Game) {
    mask_overhang();
    let world = game.world();
    draw_figures(painter, world);
    let keys: &[_] = match *game.scene.state() {
        SceneState::Title => {
            let motto = "Every scene, cannon and creep is an fsm! machine.";
            draw_card(painter, "Tower defence", AMBER, [motto, "Click to start"]);
            &[("Space", "start")]
        }
        SceneState::Building => {
            let left = (BUILDING_TIME - game.scene.elapsed()).ceil();
            draw_banner(painter, &format!("Wave {} in {left} s", world.wave + 1));
            &[BUILD, INSPECT, PAUSE, ("Space", "call the wave")]
        }
        SceneState::Spawning | SceneState::Clearing => &[BUILD, INSPECT, PAUSE],
        SceneState::Paused => {
            fill(AREA, NIGHT.with_alpha(0.35));
            draw_banner(painter, "Paused");
            &[INSPECT, ("P", "resume"), QUIT]
        }
        SceneState::GameOver { won } => {
            let (verdict, colour, beaten) = match won {
                true => ("The keep stands", AMBER, world.wave),
                false => ("The keep has fallen", CORAL, world.wave - 1),
            };
            let score = format!("You held off {beaten} of {WAVES} waves.");
            draw_card(
                painter,
                verdict,
                colour,
                [&score, "Press Space to play again"],
            );
            &[("Space", "play again"), QUIT]
        }
    };
    draw_keys(painter, keys);
}

/// An input and what it does.
type Hint = (&'static str, &'static str);

const BUILD: Hint = ("Click grass", "build");
const INSPECT: Hint = ("Click a unit", "see its machine");
const PAUSE: Hint = ("P", "pause");
const QUIT: Hint = ("Q", "back to the title");

/// Covers the road, ranges and blasts where they reach past the field.
fn mask_overhang() {
    let frame = grow(AREA, 200.0);
    draw_rectangle_lines(frame.x, frame.y, frame.w, frame.h, 400.0, NIGHT);
}

fn draw_figures(painter: &Painter, world: &World) {
    let y = AREA.top() / 2.0;
    painter.text("♥", vec2(20.0, y - 1.0), Style(Face::Plain, 24.0, CORAL));
    painter.text(&world.lives.to_string(), vec2(48.0, y), FIGURE);
    disc(vec2(122.0, y), 9.5, AMBER);
    ring(vec2(122.0, y), 5.0, 1.5, 1.0, mix(AMBER, NIGHT, 0.35));
    painter.text(&world.gold.to_string(), vec2(140.0, y), FIGURE);
    painter.text(
        &format!("Next cannon: {}", world.price()),
        vec2(206.0, y),
        NOTE,
    );

    let left = AREA.right() - 14.0 - 22.0 * WAVES as f32;
    let wave = format!("Wave {} of {WAVES}", world.wave.max(1));
    painter.right_aligned(&wave, vec2(left - 14.0, y), NOTE);
    for index in 0..WAVES {
        let colour = if index < world.wave { AMBER } else { SLATE };
        rounded(
            Rect::new(left + 22.0 * index as f32, y - 4.0, 18.0, 8.0),
            3.0,
            colour,
        );
    }
}

fn draw_keys(painter: &Painter, hints: &[Hint]) {
    let style = Style(Face::Bold, 12.0, CHALK);
    let mut at = vec2(20.0, AREA.bottom().midpoint(SCREEN.y));
    for (input, action) in hints {
        let cap = Rect::new(at.x, at.y - 11.0, painter.width(input, style) + 16.0, 22.0);
        rounded(cap, 5.0, SLATE);
        painter.centred(input, cap.center(), style);
        at = painter.text(action, vec2(cap.right() + 8.0, at.y), NOTE) + vec2(26.0, 0.0);
    }
}

fn draw_banner(painter: &Painter, text: &str) {
    let centre = vec2(AREA.center().x, AREA.top() + 40.0);
    rounded(
        around(centre, vec2(210.0, 42.0)),
        21.0,
        NIGHT.with_alpha(0.85),
    );
    painter.centred(text, centre, FIGURE);
}

fn draw_card(painter: &Painter, heading: &str, colour: Color, [detail, prompt]: [&str; 2]) {
    let row = |y| AREA.center() + vec2(0.0, y);
    fill(AREA, NIGHT.with_alpha(0.55));
    bordered(around(row(0.0), vec2(560.0, 220.0)), 18.0, PANEL, SLATE);
    painter.centred(heading, row(-48.0), Style(Face::Bold, 42.0, colour));
    painter.centred(detail, row(6.0), Style(Face::Plain, 17.0, MIST));
    painter.centred(prompt, row(60.0), FIGURE);
}

//! Opens the window, turns input into events and draws the game.

mod screenshot;
mod view;

use std::path::PathBuf;
use std::process::{ExitCode, exit};

use macroquad::prelude::*;
use tower_defence::scene::{Game, SceneEvent};
use tower_defence::{STEP, map};

use view::Painter;

const KEYS: [(KeyCode, SceneEvent); 5] = [
    (KeyCode::Space, SceneEvent::Confirm),
    (KeyCode::Enter, SceneEvent::Confirm),
    (KeyCode::P, SceneEvent::Pause),
    (KeyCode::Escape, SceneEvent::Pause),
    (KeyCode::Q, SceneEvent::Quit),
];

/// After a longer stall than this, in seconds, the game doesn't try to catch up.
const LONGEST_FRAME: f32 = 0.25;

fn main() -> ExitCode {
    let window = Conf {
        window_title: "Tower defence".to_owned(),
        window_width: view::SCREEN.x as i32,
        window_height: view::SCREEN.y as i32,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    };
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => macroquad::Window::from_config(window, play()),
        [flag, path] if flag == "--screenshot" => {
            macroquad::Window::from_config(window, photograph(path.into()));
        }
        _ => {
            eprintln!("usage: tower-defence [--screenshot FILE.png]");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

async fn play() {
    let mut painter = Painter::new();
    let mut game = Game::default();
    let mut unplayed = 0.0;
    loop {
        painter.fit_window();
        let pointer = view::field::to_world(painter.pointer());
        if is_mouse_button_pressed(MouseButton::Left) && map::contains(map::cell_at(pointer)) {
            game.send(SceneEvent::Click(pointer));
        }
        for (key, event) in KEYS {
            if is_key_pressed(key) {
                game.send(event);
            }
        }
        unplayed += get_frame_time().min(LONGEST_FRAME);
        while unplayed >= STEP {
            unplayed -= STEP;
            game.step();
        }
        view::draw(&painter, &game, Some(pointer));
        next_frame().await;
    }
}

async fn photograph(path: PathBuf) {
    let mut painter = Painter::new();
    painter.fit_window();
    view::draw(&painter, &screenshot::scripted_game(), None);
    if let Err(error) = screenshot::save(&path) {
        eprintln!("cannot save {}: {error}", path.display());
        exit(1);
    }
}

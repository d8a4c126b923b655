//! The picture that `--screenshot` takes.

use std::path::Path;

use image::{ImageResult, Rgb, RgbImage};
use macroquad::texture::get_screen_data;
use tower_defence::creep::CreepStateId::{Burning, Marching};
use tower_defence::scene::{Game, SceneEvent};
use tower_defence::script::{self, SITES};

const STEPS: u32 = 4_536;

/// A game in the thick of a wave, with a burning creep selected.
pub fn scripted_game() -> Game {
    let mut game = Game::default();
    for _ in 0..STEPS {
        script::play(&mut game, &SITES);
    }
    let mut enemies = game.world().enemies.iter();
    if let Some(enemy) = enemies.find(|it| it.machine.is(Marching) && it.machine.is(Burning)) {
        game.send(SceneEvent::Click(enemy.body.position()));
    }
    game
}

/// Saves what has been drawn in this frame.
pub fn save(path: &Path) -> ImageResult<()> {
    let screen = get_screen_data();
    let (width, height) = (u32::from(screen.width), u32::from(screen.height));
    let pixels = screen.get_image_data();
    let picture = RgbImage::from_fn(width, height, |x, y| {
        // OpenGL's rows run upwards.
        let [red, green, blue, _] = pixels[((height - 1 - y) * width + x) as usize];
        Rgb([red, green, blue])
    });
    picture.save(path)
}

//! The picture that `--screenshot` takes.

use std::path::Path;

use image::{ImageResult, Rgb, RgbImage};
use macroquad::texture::get_screen_data;
use tower_defence::scene::{Game, SceneEvent};
use tower_defence::script::{self, SITES};

const STEPS: u32 = 9_234;

/// A game in the thick of a wave, with a cannon selected.
pub fn scripted_game() -> Game {
    let mut game = Game::default();
    for _ in 0..STEPS {
        script::play(&mut game, &SITES);
    }
    game.send(SceneEvent::Click(SITES[1].as_vec2()));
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

//! Drawing. It reads the game and changes nothing.

mod diagram;
pub mod field;
mod hud;
mod inspector;
mod paint;
mod units;

use macroquad::prelude::*;
use tower_defence::scene::{Game, SceneStateId};

pub use paint::{Painter, SCREEN};

/// `pointer` is where the mouse is, in the world's coordinates.
pub fn draw(painter: &Painter, game: &Game, pointer: Option<Vec2>) {
    clear_background(paint::NIGHT);
    field::draw(game.world());
    if let Some(pointer) = pointer.filter(|_| game.scene.is(SceneStateId::Play)) {
        field::draw_site(painter, game.world(), pointer);
    }
    units::draw(painter, game.world());
    field::draw_keep(game.world());
    hud::draw(painter, game);
    inspector::draw(painter, game);
}

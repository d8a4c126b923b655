//! A scripted player, for the screenshot and the tests. It uses the same events as a person.

use glam::{IVec2, ivec2};

use crate::scene::{Game, SceneEvent, SceneStateId};

/// Where it builds, in order.
#[rustfmt::skip]
pub const SITES: [IVec2; 14] = [
    ivec2(3, 8), ivec2(6, 5), ivec2(6, 8), ivec2(10, 5), ivec2(2, 4), ivec2(11, 7), ivec2(15, 6),
    ivec2(4, 8), ivec2(11, 5), ivec2(6, 4), ivec2(5, 8), ivec2(10, 4), ivec2(3, 4), ivec2(12, 4),
];

/// Plays one step: builds on the next of `sites` if there is gold, and never waits for a countdown.
pub fn play(game: &mut Game, sites: &[IVec2]) {
    let world = game.world();
    match sites.get(world.towers.len()) {
        Some(site) if game.scene.is(SceneStateId::Play) && world.gold >= world.price() => {
            game.send(SceneEvent::Click(site.as_vec2()));
        }
        _ if matches!(
            game.scene.id(),
            SceneStateId::Title | SceneStateId::Building
        ) =>
        {
            game.send(SceneEvent::Confirm);
        }
        _ => {}
    }
    game.step();
}

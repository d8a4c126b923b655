//! Saves of version 1, which every later release must load. Never write these files anew.

use super::formats::Format;
use super::hero::{self, Hero, HeroEvent};
use crate::trace::Trace;

const VERSION_1: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("../../fixtures/hero-v1.json")),
    (Format::Ron, include_bytes!("../../fixtures/hero-v1.ron")),
    (
        Format::Postcard,
        include_bytes!("../../fixtures/hero-v1.postcard"),
    ),
];

#[test]
fn saves_of_version_1_load() {
    for (format, save) in VERSION_1 {
        assert_eq!(format.load(save), Ok(hero::busy()), "{format:?}");
    }
}

#[test]
fn saves_of_version_1_go_on_where_they_stopped() {
    for (format, save) in VERSION_1 {
        let (mut hero, mut t) = (format.load::<Hero>(save).unwrap(), Trace::default());
        hero.send(HeroEvent::Back, &mut t);
        t.expect("Menu>Strike");
        hero.settle(&mut t);
        t.expect("-Combat(7) Strike>Fled \"Hold!\" hit 9 hit 1");
    }
}

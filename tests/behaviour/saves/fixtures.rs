//! Released saves, which every later release must load. Never write these files anew.

use super::formats::Format;
use super::hero::{self, Hero, HeroEvent};
use super::knight::{self, Knight, KnightEvent, KnightState};
use super::ranger::{self, Ranger, RangerEvent};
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

const VERSION_2: [(Format, &[u8]); 2] = [
    (
        Format::Json,
        include_bytes!("../../fixtures/knight-v2.json"),
    ),
    (
        Format::Postcard,
        include_bytes!("../../fixtures/knight-v2.postcard"),
    ),
];

#[test]
fn saves_of_version_2_go_on_where_they_stopped() {
    for (format, save) in VERSION_2 {
        let (mut knight, mut t) = (format.load::<Knight>(save).unwrap(), Trace::default());
        // The release that wrote it kept no length for a time that calls, so a poll reads that.
        let mut unsaved = knight::busy();
        knight.settle(&mut t);
        unsaved.settle(&mut t);
        assert_eq!(knight, unsaved, "{format:?}");
        knight.force(KnightState::Paused, &mut t);
        knight.send(KnightEvent::Pause, &mut t);
        t.expect("Dash>Paused Paused>Rest");
        knight.tick(0.375, &mut t);
        knight.settle(&mut t);
        t.expect("shot -1/0 quiet shot 0/2");
    }
}

const VERSION_3: [(Format, &[u8]); 2] = [
    (
        Format::Json,
        include_bytes!("../../fixtures/ranger-v3.json"),
    ),
    (
        Format::Postcard,
        include_bytes!("../../fixtures/ranger-v3.postcard"),
    ),
];

#[test]
fn saves_of_version_3_go_on_where_they_stopped() {
    for (format, save) in VERSION_3 {
        let (mut ranger, mut t) = (format.load::<Ranger>(save).unwrap(), Trace::default());
        assert_eq!(ranger, ranger::busy(), "{format:?}");
        t.set("ready");
        ranger.send(RangerEvent::Rest, &mut t);
        ranger.tick(0.25, &mut t);
        ranger.tick(0.25, &mut t);
        ranger.settle(&mut t);
        t.expect("Camp>Walk Track>Aim Walk>Creep seen 3 for 4 twang");
    }
}

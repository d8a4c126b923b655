//! The soldier, against his designer's rules.

use fsm_explore::Explorer;

use super::SoldierStateId::*;
use super::*;

#[test]
fn his_regions_agree_and_he_can_always_recover() {
    let body = Body {
        x: RIVER.start - 1.0,
        hp: FULL_HP,
        ammo: 1,
        stick: 0.0,
    };
    let found = Explorer::new(Soldier::new(), body)
        .frame(0.5)
        // He never walks back, so all of the far bank is the same.
        .key(|body| (body.x.min(RIVER.end), body.stick, body.hp, body.ammo))
        .event(SoldierEvent::Hit(3))
        .action("the stick moves", |body| body.stick = 1.0 - body.stick)
        .always("he is dead just without health", |it, body| {
            it.is(Dead) == (body.hp == 0)
        })
        .always("he is fit just at full health", |it, body| {
            it.is(Fit) == (body.hp == FULL_HP)
        })
        .always("rolling and swimming take both arms", |it, _| {
            it.is(Lowered) || !(it.is(Rolling) || it.is(Swimming))
        })
        .always("he swims just in the river", |it, body| {
            it.is(Dead) || it.is(Rolling) || it.is(Swimming) == body.is_in_river()
        })
        .always("his legs obey the stick", |it, body| {
            !it.is(if body.stick == 0.0 { Running } else { Standing })
        })
        .can_reach("a full recovery", |it, body| {
            it.is(Fit) && it.is(Aiming) && body.ammo == MAGAZINE
        })
        .can_reach("a rest", |it, _| it.is(Standing) && it.is(Lowered))
        .run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
}

//! The dragon, against its designer's rules.

use fsm_explore::Explorer;

use super::BossStateId::*;
use super::*;

/// A fight with a boss that has this much health, and a player whose light and heavy blows do this damage.
fn fight(boss_hp: u32, damage: u32) -> Explorer<'static, Boss, Arena, BossEvent> {
    let arena = Arena {
        boss_hp,
        is_quiet: true,
        ..Arena::default()
    };
    Explorer::new(Boss::new(), arena)
        .key(|arena| arena.boss_hp)
        .event(BossEvent::Hit {
            damage,
            heavy: false,
        })
        .event(BossEvent::Hit {
            damage,
            heavy: true,
        })
        .always("it dies just when its health is gone", |boss, arena| {
            boss.is(Dead) == (arena.boss_hp == 0)
        })
        .always("only a stagger holds an attack up", |boss, _| {
            boss.suspended().count() == usize::from(boss.is(Staggered))
        })
        .always("it flies just from half health on", |boss, arena| {
            !boss.is(Fighting) || boss.is(Flying) == (arena.boss_hp <= FULL_HP / 2)
        })
        .always("no blow does more than 20", |_, arena| {
            arena.wounds.iter().all(|wound| wound.1 <= 20)
        })
}

#[test]
fn it_can_always_be_beaten() {
    let found = fight(FULL_HP, 25)
        .frame(0.2)
        .can_reach("a win", |boss, _| boss.is(Dead))
        .run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
    assert!(!found.to_string().contains("Never reached"), "{found}");
}

#[test]
fn it_never_stops_attacking() {
    for (boss_hp, rest, attack) in [(FULL_HP, Stalking, Slamming), (1, Circling, Spitting)] {
        let found = fight(boss_hp, 0)
            .frame(0.2)
            .always("a stagger lasts a second at most", |boss, _| {
                !boss.is(Staggered) || boss.elapsed() <= 1.0
            })
            .can_reach("an attack", move |boss, _| boss.is(attack))
            .can_reach("an opening", move |boss, _| boss.is(rest))
            .run();
        assert!(found.is_ok() && found.is_exhaustive(), "{found}");
    }
}

/// For `benches/explore.rs`.
#[allow(dead_code)]
pub fn whole_fight() -> fsm_explore::Found {
    let explorer = fight(FULL_HP, 25)
        .frame(0.05)
        .budget(usize::MAX)
        .memory(usize::MAX);
    explorer.can_reach("a win", |boss, _| boss.is(Dead)).run()
}

//! `pub` fields, and `accepts`: what code outside a machine can ask of it.

use fsm_runtime::fsm;

use crate::trace::Trace;

mod game {
    use fsm_runtime::fsm;

    fsm! {
        pub machine Battle;
        states {
            Title,
            Fight { pub round: u32 = 1, states { Choosing, Replay { pub round: u32 } } },
            Menu { pub(crate) cursor: u8 = 0 },
        }
        events { Begin, Next, Rewind, Open }
        transitions {
            Title | Menu + Begin => push(Fight),
            Fight { round } + Next => *round += 1,
            #[fsm(allow(stack_leak))]
            Choosing + Rewind => Replay { round: 99 },
            Fight + Open => push(Menu),
        }
    }
}

use game::BattleEvent::*;
use game::{Battle, BattleEvent};

fn battle_after(events: &[BattleEvent]) -> Battle {
    let mut m = Battle::new();
    for &event in events {
        m.send(event);
    }
    m
}

#[test]
fn a_hud_reads_a_parents_field_even_under_a_menu() {
    assert_eq!(battle_after(&[]).round(), None);
    assert_eq!(battle_after(&[Begin, Next]).round(), Some(&2));
    let paused = battle_after(&[Begin, Next, Open]);
    assert_eq!((paused.round(), paused.cursor()), (Some(&2), Some(&0)));
}

#[test]
fn the_innermost_active_owner_answers_and_else_the_newest_suspended() {
    assert_eq!(battle_after(&[Begin, Rewind]).round(), Some(&99));
    assert_eq!(battle_after(&[Begin, Next, Open, Begin]).round(), Some(&1));
    assert_eq!(
        battle_after(&[Begin, Next, Open, Begin, Open]).round(),
        Some(&1)
    );
}

#[test]
fn the_mut_accessor_changes_what_rows_see() {
    let mut m = battle_after(&[Begin]);
    *m.round_mut().unwrap() = 10;
    m.send(Next);
    assert_eq!(m.round(), Some(&11));
}

#[test]
fn with_regions_the_deepest_owner_answers_and_of_those_the_first() {
    fsm! {
        regions {
            Left { pub speed: u8 = 1, states { A, B { pub speed: u8 = 2 } } },
            Right { states { X { pub speed: u8 = 3 } } },
        }
        events { Go }
        transitions { A + Go => B }
    }
    let mut m = Machine::new();
    assert_eq!(m.speed(), Some(&3));
    m.send(Event::Go);
    assert_eq!(m.speed(), Some(&2));
}

#[test]
fn a_button_asks_whether_a_purchase_would_be_taken() {
    fsm! {
        #[fsm(accepts)]
        machine Shop;
        context gold: u32;
        states { Open { stock: u8 = 1, enter { *gold += 100 } }, Closed }
        events { Buy(u32), Close }
        transitions {
            Open { stock } + Buy(price) if *stock > 0 && price <= *gold => { *stock -= 1; *gold -= price }
            Open + Close => Closed,
            Closed + Buy => defer,
        }
    }
    let (mut shop, mut gold) = (Shop::new(), 10);
    assert!(shop.accepts(ShopEvent::Buy(7), &gold));
    assert!(!shop.accepts(ShopEvent::Buy(11), &gold));
    assert_eq!((gold, &shop), (10, &Shop::new()));

    shop.send(ShopEvent::Buy(7), &mut gold);
    assert!(!shop.accepts(ShopEvent::Buy(7), &gold), "it is sold out");
    shop.send(ShopEvent::Close, &mut gold);
    assert!(
        !shop.accepts(ShopEvent::Buy(7), &gold),
        "to defer is not to take"
    );
}

#[test]
fn accepts_looks_past_a_region_that_defers_but_not_past_a_defer_for_the_same_leaf() {
    fsm! {
        #[fsm(accepts)]
        machine Desk;
        context t: Trace;
        regions { Clerk, Bell }
        events { Ring, Ask }
        transitions {
            Clerk + _ if t.has("busy") => defer,
            Bell + Ring => t.log("ding"),
            Clerk + Ask => t.log("answer"),
        }
    }
    let (desk, t) = (Desk::new(), &mut Trace::default());
    assert!(desk.accepts(DeskEvent::Ask, t));
    t.set("busy");
    assert!(desk.accepts(DeskEvent::Ring, t) && !desk.accepts(DeskEvent::Ask, t));
    t.expect("");
}

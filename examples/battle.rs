//! A turn-based battle with a shop on the stack. The menu greys out whatever `accepts` says no row
//! would take, so each rule is written once. The HUD reads `pub` fields, also from under the shop.

use fsm_runtime::fsm;

const FULL_HP: u32 = 20;
const FOE_HP: u32 = 30;
const SPELL_COST: u32 = 4;

fsm! {
    /// A fight with a troll, which a pedlar is watching.
    #[fsm(accepts)]
    machine Battle;
    context hero: Hero;

    states {
        Fight {
            pub round: u32 = 1,
            pub foe_hp: u32 = FOE_HP,
            states { HerosTurn, FoesTurn }
        },
        Shop,
        // States that share a field's name share its method, `round()`.
        Won { pub round: u32 },
        Lost,
        Fled,
    }

    #[derive(Copy)]
    events { Attack, Cast, Drink, Browse, Flee, Buy(Ware), Leave }

    transitions {
        Fight { foe_hp: 0 } => Won { move round },
        Fight if hero.hp == 0 => Lost,

        HerosTurn { foe_hp } + Attack => {
            *foe_hp = foe_hp.saturating_sub(hero.strength);
            FoesTurn
        }
        HerosTurn { foe_hp } + Cast if hero.mana >= SPELL_COST => {
            hero.mana -= SPELL_COST;
            *foe_hp = foe_hp.saturating_sub(10);
            FoesTurn
        }
        HerosTurn + Drink if hero.potions > 0 && hero.hp < FULL_HP => {
            (hero.potions, hero.hp) = (hero.potions - 1, FULL_HP);
            FoesTurn
        }
        HerosTurn { round: 3.. } + Flee => Fled,
        FoesTurn { round } after 1.0 => {
            hero.hp = hero.hp.saturating_sub(6);
            *round += 1;
            HerosTurn
        }

        HerosTurn + Browse => push(Shop),
        // `accepts` runs the guard and not the body, so asking costs no gold.
        Shop + Buy(ware) if hero.gold >= ware.price() => hero.buy(ware),
        Shop + Leave => pop,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ware {
    Potion,
    Whetstone,
}

impl Ware {
    fn price(self) -> u32 {
        match self {
            Self::Potion => 3,
            Self::Whetstone => 7,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
struct Hero {
    hp: u32,
    mana: u32,
    strength: u32,
    gold: u32,
    potions: u32,
}

impl Hero {
    fn new() -> Self {
        Self {
            hp: FULL_HP,
            mana: 6,
            strength: 4,
            gold: 10,
            potions: 0,
        }
    }

    fn buy(&mut self, ware: Ware) {
        self.gold -= ware.price();
        match ware {
            Ware::Potion => self.potions += 1,
            Ware::Whetstone => self.strength += 3,
        }
    }
}

fn hud(battle: &Battle, hero: &Hero) -> String {
    let Hero { hp, mana, gold, .. } = hero;
    match (battle.round(), battle.foe_hp()) {
        (Some(round), Some(foe_hp)) => {
            format!("Round {round}: troll {foe_hp} hp, hero {hp} hp, {mana} mana, {gold} gold")
        }
        (Some(round), None) => format!("Won in round {round}"),
        (None, _) => battle.id().to_string(),
    }
}

fn buttons(battle: &Battle) -> &'static [BattleEvent] {
    use BattleEvent::*;
    match battle.state() {
        BattleState::Shop => &[Buy(Ware::Potion), Buy(Ware::Whetstone), Leave],
        _ => &[Attack, Cast, Drink, Browse, Flee],
    }
}

/// Draws a live button as `[Attack]`, and a grey one as `-Attack-`.
fn menu(battle: &Battle, hero: &Hero) -> String {
    let draw = |&button| match battle.accepts(button, hero) {
        true => format!("[{button:?}]"),
        false => format!("-{button:?}-"),
    };
    Vec::from_iter(buttons(battle).iter().map(draw)).join(" ")
}

/// Presses each button in turn, and waits for the troll's answer.
fn press(battle: &mut Battle, hero: &mut Hero, presses: &[BattleEvent]) {
    for &button in presses {
        println!("{}\n  {}", hud(battle, hero), menu(battle, hero));
        println!("  > {button:?}");
        battle.send(button, hero);
        while battle.is(BattleStateId::FoesTurn) {
            battle.tick(1.0 / 60.0, hero);
        }
    }
}

fn beat_the_troll() -> (Battle, Hero) {
    use BattleEvent::*;
    let (mut battle, mut hero) = (Battle::new(), Hero::new());
    let shopping = [Browse, Buy(Ware::Whetstone), Buy(Ware::Potion), Leave];
    for presses in [&[Cast][..], &shopping, &[Attack, Attack, Drink, Attack]] {
        press(&mut battle, &mut hero, presses);
    }
    (battle, hero)
}

fn main() {
    let (battle, hero) = beat_the_troll();
    println!("{}", hud(&battle, &hero));
}

#[cfg(test)]
mod tests {
    use fsm_runtime::Outcome;

    use super::BattleEvent::*;
    use super::Ware::*;
    use super::*;

    fn after(presses: &[BattleEvent]) -> (Battle, Hero) {
        let (mut battle, mut hero) = (Battle::new(), Hero::new());
        press(&mut battle, &mut hero, presses);
        (battle, hero)
    }

    #[test]
    fn the_victory_keeps_the_round_and_not_the_troll() {
        let (battle, _) = beat_the_troll();
        assert_eq!((battle.round(), battle.foe_hp()), (Some(&5), None));
    }

    #[test]
    fn a_hero_who_only_attacks_loses() {
        let (battle, hero) = after(&[Attack; 4]);
        assert_eq!(hud(&battle, &hero), "Lost");
    }

    #[test]
    fn buttons_go_grey_and_come_alive_with_the_rules() {
        let (battle, hero) = after(&[]);
        assert_eq!(
            menu(&battle, &hero),
            "[Attack] [Cast] -Drink- [Browse] -Flee-"
        );
        let (battle, hero) = after(&[Cast, Browse, Buy(Potion), Leave, Attack]);
        assert_eq!(
            menu(&battle, &hero),
            "[Attack] -Cast- [Drink] [Browse] [Flee]"
        );
    }

    #[test]
    fn asking_costs_no_gold() {
        let (mut battle, mut hero) = after(&[Browse]);
        assert!(battle.accepts(Buy(Whetstone), &hero));
        assert_eq!(hero.gold, 10);
        press(&mut battle, &mut hero, &[Buy(Whetstone)]);
        assert_eq!(
            menu(&battle, &hero),
            "[Buy(Potion)] -Buy(Whetstone)- [Leave]"
        );
    }

    #[test]
    fn the_hud_reads_the_fight_from_under_the_shop() {
        let (mut battle, mut hero) = after(&[Attack, Browse]);
        assert_eq!(battle.id(), BattleStateId::Shop);
        assert_eq!(
            hud(&battle, &hero),
            "Round 2: troll 26 hp, hero 14 hp, 6 mana, 10 gold"
        );
        *battle.foe_hp_mut().unwrap() = 1;
        press(&mut battle, &mut hero, &[Leave, Attack]);
        assert_eq!(hud(&battle, &hero), "Won in round 2");
    }

    #[test]
    fn a_button_is_grey_exactly_when_pressing_it_would_do_nothing() {
        for seed in 0..50 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut battle, mut hero) = after(&[]);
            for _ in 0..30 {
                let button = *rng.choice(buttons(&battle)).unwrap();
                let is_live = battle.accepts(button, &hero);
                let outcome = battle.send(button, &mut hero);
                assert_eq!(
                    is_live,
                    outcome != Outcome::Unhandled(button),
                    "seed {seed}"
                );
                battle.tick(0.5, &mut hero);
                battle.settle(&mut hero);
            }
        }
    }
}

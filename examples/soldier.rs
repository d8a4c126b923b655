//! A soldier whose legs, arms and health are regions: they run at once, and each sees the others.
//! A roll cancels a reload, nobody aims while swimming, and the animation is picked from all three.

use std::ops::Range;

use fsm_runtime::prelude::*;

const DT: f32 = 1.0 / 60.0;
const FULL_HP: u32 = 5;
const MAGAZINE: u32 = 3;
/// Metres from the start.
const RIVER: Range<f32> = 10.0..12.0;

fsm! {
    /// What each part of the soldier is doing.
    machine Soldier;
    context body: Body;

    states {
        Alive {
            regions {
                Legs {
                    states {
                        Standing,
                        Running {
                            update(dt) { body.advance(if fsm.is(Hurt) { 2.0 } else { 4.0 }, dt) }
                        },
                        Rolling { update(dt) { body.x += 6.0 * dt } },
                        Swimming { update(dt) { body.advance(1.0, dt) } },
                    }
                },
                Arms {
                    states { Lowered, Aiming, Reloading }
                },
                Health {
                    states {
                        Fit,
                        Hurt {
                            script {
                                while body.hp < FULL_HP {
                                    wait 2.0;
                                    body.hp += 1;
                                }
                            }
                        },
                    }
                },
            }
        },
        Dead,
    }

    events { Roll, Aim, Fire, Reload, Hit(u32), Revive }

    transitions {
        Alive if body.hp == 0 => Dead,
        // A tuple names a state in several regions. The legs, left out, take their first.
        Dead + Revive => {
            body.hp = 1;
            (Reloading, Hurt)
        }

        Standing | Running + Roll => Rolling,
        Rolling after 0.5 => Standing,
        Standing | Running if body.is_in_river() => Swimming,
        Swimming if !body.is_in_river() => Standing,
        Standing if body.stick != 0.0 => Running,
        Running if body.stick == 0.0 => Standing,

        // The legs took this `Roll` too: each region gets its own turn at an event.
        Aiming | Reloading + Roll => Lowered,
        Lowered & Rolling + Aim | Reload => defer,
        Lowered & !Swimming + Aim => Aiming,
        Aiming + Fire if body.ammo > 0 => body.ammo -= 1,
        Arms & !Reloading & !Swimming + Reload if body.ammo < MAGAZINE => Reloading,
        Swimming => Lowered,
        Reloading after 1.0 => {
            body.ammo = MAGAZINE;
            Lowered
        }

        // Entering `Hurt` again starts its script again, so each hit puts off the healing.
        Health & !Rolling + Hit(damage) => {
            body.hp = body.hp.saturating_sub(damage);
            Hurt
        }
        Hurt done => Fit,
    }
}

fn animation(soldier: &Soldier) -> &'static str {
    use SoldierState::*;
    use SoldierStateId::{Arms, Health, Legs};
    let [Some(legs), Some(arms), Some(health)] =
        [Legs, Arms, Health].map(|region| soldier.leaf_in(region))
    else {
        return "lie still";
    };
    match (legs, arms, health) {
        (Rolling, ..) => "roll",
        (Swimming, _, Hurt) => "flounder",
        (Swimming, ..) => "swim",
        (Running, Aiming, _) => "strafe",
        (_, Aiming, _) => "aim",
        (_, Reloading, _) => "reload",
        (Running, _, Hurt) => "limp",
        (Running, ..) => "run",
        (.., Hurt) => "clutch wound",
        _ => "idle",
    }
}

#[derive(Debug, Clone, Default)]
struct Body {
    x: f32,
    /// From -1 (back) to 1 (forward).
    stick: f32,
    hp: u32,
    ammo: u32,
}

impl Body {
    fn advance(&mut self, speed: f32, dt: f32) {
        self.x += self.stick * speed * dt;
    }

    fn is_in_river(&self) -> bool {
        RIVER.contains(&self.x)
    }
}

struct Game {
    soldier: Soldier,
    body: Body,
    frame: u16,
    /// The animations so far.
    shown: Vec<&'static str>,
}

impl Game {
    fn new() -> Self {
        let body = Body {
            hp: FULL_HP,
            ammo: MAGAZINE,
            ..Body::default()
        };
        Self {
            soldier: Soldier::new(),
            body,
            frame: 0,
            shown: Vec::new(),
        }
    }

    /// Sends the events, then lets the frames pass.
    fn play(&mut self, events: &[SoldierEvent], frames: u16) {
        for event in events {
            self.say(&format!("[{event:?}]"));
            self.soldier.send(event.clone(), &mut self.body);
        }
        for _ in 0..frames {
            self.soldier.tick(DT, &mut self.body);
            let animation = animation(&self.soldier);
            if self.shown.last() != Some(&animation) {
                self.shown.push(animation);
                self.say(&format!("{animation:13} {:?}", self.leaves()));
            }
            self.frame += 1;
        }
    }

    fn leaves(&self) -> Vec<SoldierStateId> {
        let is_leaf = |id| SoldierStateId::ALL.iter().all(|it| it.parent() != Some(id));
        self.soldier.active().filter(|&id| is_leaf(id)).collect()
    }

    fn say(&self, text: &str) {
        let Body { x, hp, ammo, .. } = self.body;
        let now = f32::from(self.frame) * DT;
        println!("{now:5.2}s  {x:4.1} m  {hp} hp  {ammo} rounds  {text}");
    }
}

/// Fights a way over the river, and falls on the far bank.
fn cross_the_river() -> Game {
    use SoldierEvent::*;
    let mut game = Game::new();
    game.play(&[Aim, Fire, Fire], 30);
    game.body.stick = 1.0;
    game.play(&[], 30);
    game.play(&[Reload], 30);
    game.play(&[Roll, Hit(4), Aim], 90);
    game.play(&[Hit(2)], 120);
    game.body.stick = 0.0;
    game.play(&[Hit(4)], 60);
    game.play(&[Revive], 500);
    game
}

fn main() {
    cross_the_river();
}

#[cfg(all(test, feature = "explore"))]
#[path = "explored/soldier.rs"]
mod explored;

#[cfg(test)]
mod tests {
    use super::SoldierEvent::*;
    use super::SoldierStateId::*;
    use super::*;

    /// A soldier who has fired one round and begun to reload.
    fn reloading() -> Game {
        let mut game = Game::new();
        game.play(&[Aim, Fire, Reload], 30);
        game
    }

    #[test]
    fn the_animation_follows_all_three_regions() {
        let near_bank = ["aim", "strafe", "reload", "roll", "strafe"];
        let river = ["swim", "flounder", "limp"];
        let far_bank = ["lie still", "reload", "clutch wound", "idle"];
        let expected = [&near_bank[..], &river, &far_bank].concat();
        assert_eq!(cross_the_river().shown, expected);
    }

    #[test]
    fn a_roll_cancels_a_reload() {
        let mut game = reloading();
        game.play(&[Roll], 0);
        assert_eq!(game.leaves(), [Rolling, Lowered, Fit]);
        game.play(&[], 120);
        assert_eq!(game.body.ammo, MAGAZINE - 1);
    }

    #[test]
    fn a_reload_keeps_its_time_while_the_other_regions_move() {
        let mut game = reloading();
        game.body.stick = 1.0;
        game.play(&[Hit(1)], 30);
        assert_eq!(game.leaves(), [Running, Reloading, Hurt]);
        game.play(&[], 1);
        assert_eq!(game.leaves(), [Running, Lowered, Hurt]);
        assert_eq!(game.body.ammo, MAGAZINE);
    }

    #[test]
    fn a_roll_dodges_a_hit_and_puts_off_aiming() {
        let mut game = Game::new();
        game.play(&[Roll, Hit(FULL_HP), Aim], 30);
        assert_eq!(game.leaves(), [Rolling, Lowered, Fit]);
        game.play(&[], 1);
        assert_eq!(game.leaves(), [Standing, Aiming, Fit]);
    }

    #[test]
    fn nobody_aims_while_swimming() {
        let mut game = Game::new();
        game.play(&[Aim], 1);
        game.body.x = RIVER.start;
        game.play(&[], 1);
        assert_eq!(game.leaves(), [Swimming, Lowered, Fit]);
        game.play(&[Aim, Fire], 0);
        assert!(game.soldier.is(Lowered) && game.body.ammo == MAGAZINE);
    }

    #[test]
    fn a_hit_puts_off_the_healing() {
        let mut game = Game::new();
        game.play(&[Hit(1)], 100);
        game.play(&[Hit(1)], 120);
        assert_eq!(game.body.hp, FULL_HP - 2);
        game.play(&[], 121);
        assert!(game.soldier.is(Fit) && game.body.hp == FULL_HP);
    }

    #[test]
    fn death_ends_every_region_and_a_revival_names_two() {
        let mut game = reloading();
        game.play(&[Hit(FULL_HP)], 200);
        assert_eq!((game.leaves(), game.body.hp), (vec![Dead], 0));
        game.play(&[Revive], 0);
        assert_eq!(game.leaves(), [Standing, Reloading, Hurt]);
    }
}

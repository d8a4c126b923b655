//! A boss with two phases, whose attack patterns are scripts. A script is plain data: a stagger
//! freezes it, and a game that is saved in mid-volley goes on with the next fireball.

use fsm_runtime::prelude::*;
use serde::{Deserialize, Serialize};

const DT: f32 = 1.0 / 60.0;
const FULL_HP: u32 = 100;
const ENRAGE_AFTER: f32 = 8.0;
const VOLLEY: u32 = 3;

fsm! {
    /// The dragon's tactics.
    #[fsm(serde)]
    machine Boss;
    context arena: Arena;

    states {
        Fighting {
            // It makes every attack below worse.
            fury: u32 = 1,
            states {
                OnFoot {
                    states {
                        Stalking,
                        Slamming {
                            script {
                                // A save names a wait by its label, so it survives edits to the script.
                                'rear_up: wait 1.0;
                                arena.hurt_player("slam", 10 * *fury);
                                if *fury > 1 {
                                    'rumble: wait 0.25;
                                    arena.hurt_player("aftershock", 5);
                                }
                            }
                        },
                    }
                },
                Flying {
                    enter { arena.say("the dragon takes to the air") }
                    states {
                        Circling,
                        Spitting {
                            script {
                                for shot in 1..=VOLLEY {
                                    'inhale: wait 0.4;
                                    arena.hurt_player(&format!("fireball {shot}"), 3 * *fury);
                                }
                            }
                        },
                    }
                },
            }
        },
        Staggered,
        final Dead,
    }

    events { Hit { damage: u32, heavy: bool } }

    transitions {
        // `reset` also ends an attack that a stagger has suspended.
        _ if arena.boss_hp == 0 => reset(Dead),
        OnFoot if arena.boss_hp <= FULL_HP / 2 => Flying,

        // The parent's clock runs on while its children change. A row that stays fires once.
        Fighting { fury } after ENRAGE_AFTER => {
            *fury = 2;
            arena.say("the dragon is enraged");
        }

        Stalking after 1.0 => Slamming,
        Slamming done => Stalking,
        Circling after 1.0 => Spitting,
        Spitting done => Circling,

        Slamming | Spitting + Hit { damage, heavy: true } => {
            arena.hurt_boss(damage);
            push(Staggered)
        }
        Staggered + Hit { damage, .. } => arena.hurt_boss(2 * damage),
        Fighting + Hit { damage, .. } => arena.hurt_boss(damage),
        Staggered after 1.0 => pop,
    }

    on transition(from, to) { arena.say(&format!("{from} -> {to}")) }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Arena {
    frame: u16,
    boss_hp: u32,
    /// The frame and damage of each attack on the player.
    wounds: Vec<(u16, u32)>,
    #[serde(skip)]
    is_quiet: bool,
}

impl Arena {
    fn hurt_boss(&mut self, damage: u32) {
        self.boss_hp = self.boss_hp.saturating_sub(damage);
    }

    fn hurt_player(&mut self, attack: &str, damage: u32) {
        self.say(&format!("  {attack} for {damage}"));
        self.wounds.push((self.frame, damage));
    }

    fn say(&self, text: &str) {
        let now = f32::from(self.frame) * DT;
        if !self.is_quiet {
            println!("{now:5.2}s  {:3} hp  {text}", self.boss_hp);
        }
    }
}

/// Everything that a save holds. The machine is a field like any other.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Game {
    boss: Boss,
    arena: Arena,
    seed: u64,
}

impl Game {
    fn new(seed: u64) -> Self {
        let arena = Arena {
            boss_hp: FULL_HP,
            ..Arena::default()
        };
        Self {
            boss: Boss::new(),
            arena,
            seed,
        }
    }

    fn strike(&mut self, damage: u32, heavy: bool) {
        self.boss
            .send(BossEvent::Hit { damage, heavy }, &mut self.arena);
    }

    fn advance(&mut self) {
        self.boss.tick(DT, &mut self.arena);
        self.arena.frame += 1;
    }

    /// One frame, in which the player may strike.
    fn play_frame(&mut self) {
        if self.arena.frame % 40 == 39 {
            let mut rng = fastrand::Rng::with_seed(self.seed);
            self.strike(rng.u32(2..=6), rng.u8(..4) == 0);
            self.seed = rng.get_seed();
        }
        self.advance();
    }

    /// Plays until the first fireball has landed.
    fn play_into_a_volley(&mut self) {
        while !self.boss.is_finished() {
            let wounds = self.arena.wounds.len();
            self.play_frame();
            if self.boss.is(BossStateId::Spitting) && self.arena.wounds.len() > wounds {
                break;
            }
        }
    }
}

fn main() -> serde_json::Result<()> {
    let mut game = Game::new(1);
    game.play_into_a_volley();

    let save = serde_json::to_string(&game)?;
    println!("\nSaved in mid-volley, and loaded again: {save}\n");
    let mut game: Game = serde_json::from_str(&save)?;

    while !game.boss.is_finished() {
        game.play_frame();
    }
    Ok(())
}

#[cfg(all(test, feature = "explore"))]
#[path = "explored/boss.rs"]
pub mod explored;

#[cfg(test)]
mod tests {
    use super::BossStateId::*;
    use super::*;

    fn wait_until(game: &mut Game, frame: u16) {
        while game.arena.frame < frame {
            game.advance();
        }
    }

    #[test]
    fn the_second_phase_begins_at_half_health() {
        let mut game = Game::new(0);
        game.strike(49, false);
        game.advance();
        assert!(game.boss.is(OnFoot));
        game.strike(1, false);
        wait_until(&mut game, 180);
        assert!(game.boss.is(Flying));
        assert_eq!(game.arena.wounds, [(85, 3), (109, 3), (133, 3)]);
    }

    #[test]
    fn the_enrage_timer_runs_through_attacks_and_phases() {
        let mut game = Game::new(0);
        wait_until(&mut game, 380);
        game.strike(50, false);
        wait_until(&mut game, 500);
        let slams = [(120, 10), (240, 10), (360, 10)];
        assert_eq!(game.arena.wounds[..3], slams);
        // Eight seconds are 480 frames.
        assert_eq!(game.arena.wounds[3..], [(464, 3), (488, 6)]);
    }

    #[test]
    fn an_enraged_slam_has_an_aftershock() {
        let mut game = Game::new(0);
        wait_until(&mut game, 500);
        assert_eq!(game.arena.wounds[2..], [(360, 10), (480, 20), (495, 5)]);
    }

    #[test]
    fn a_game_loaded_in_mid_volley_fires_only_the_rest_of_it() {
        let mut game = Game::new(0);
        game.strike(50, false);
        wait_until(&mut game, 100);
        assert_eq!(game.arena.wounds, [(84, 3)]);

        let save = serde_json::to_string(&game).unwrap();
        let mut game: Game = serde_json::from_str(&save).unwrap();
        wait_until(&mut game, 180);
        assert_eq!(game.arena.wounds, [(84, 3), (108, 3), (132, 3)]);
        assert_eq!(game.boss.id(), Circling);
    }

    #[test]
    fn a_stagger_delays_the_rest_of_a_volley_by_its_own_length() {
        let mut game = Game::new(0);
        game.strike(50, false);
        wait_until(&mut game, 100);
        game.strike(1, true);
        assert!(game.boss.suspended().eq([&BossState::Spitting]));
        wait_until(&mut game, 240);
        assert_eq!(game.arena.wounds, [(84, 3), (108 + 60, 3), (132 + 60, 3)]);
    }

    #[test]
    fn death_comes_from_any_state_and_is_final() {
        // The damage and frame that lead to a state, and whether the boss is then staggered.
        for (damage, frame, heavy, state) in [
            (0, 30, false, Stalking),
            (0, 90, false, Slamming),
            (50, 30, false, Circling),
            (50, 90, false, Spitting),
            (50, 90, true, Staggered),
        ] {
            let mut game = Game::new(0);
            game.strike(damage, false);
            wait_until(&mut game, frame);
            game.strike(1, heavy);
            assert_eq!(game.boss.id(), state);

            game.strike(FULL_HP, false);
            wait_until(&mut game, 600);
            assert_eq!((game.boss.id(), game.boss.suspended().count()), (Dead, 0));
            assert!(game.arena.wounds.iter().all(|wound| wound.0 < frame));
        }
    }

    #[test]
    fn saving_and_loading_in_every_frame_changes_nothing() {
        let (mut straight, mut reloaded) = (Game::new(1), Game::new(1));
        let mut saved_in_a_stagger = false;
        while !straight.boss.is_finished() {
            saved_in_a_stagger |= reloaded.boss.is(Staggered);
            reloaded = serde_json::from_str(&serde_json::to_string(&reloaded).unwrap()).unwrap();
            straight.play_frame();
            reloaded.play_frame();
            assert_eq!(reloaded, straight);
        }
        assert!(saved_in_a_stagger);
    }
}

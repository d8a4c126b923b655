//! A cutscene that reads like a screenplay. The hero walks while the camera pans, one dialogue is
//! written once and run twice, a key skips it all, and a game saved in the middle of a line goes on from there.

use fsm_runtime::prelude::*;
use serde::{Deserialize, Serialize};

const DT: f32 = 1.0 / 60.0;
const SECONDS_PER_LETTER: f32 = 0.05;
const GATE: f32 = 6.0;
const TOWER: f32 = 9.0;

const TALKS: [&[&str]; 2] = [
    &["GUARD: Halt!", "GUARD: Will you pay the toll?"],
    &["GUARD: Then swim the moat.", "GUARD: Last chance. Pay?"],
];

fsm! {
    /// Types out some lines, and then asks for a yes or a no.
    #[fsm(serde)]
    machine Dialogue;
    context stage: Stage;

    states {
        Speaking {
            talk: usize = 0,
            script {
                for line in &TALKS[*talk] {
                    for letters in 1..=line.len() {
                        stage.caption = line[..letters].to_owned();
                        'typing: wait SECONDS_PER_LETTER;
                    }
                    'reading: wait + Press;
                }
            }
        },
        Choosing { enter { stage.has_buttons = true } exit { stage.has_buttons = false } },
        final Accepted,
        final Refused,
    }

    events { Press, Yes, No }

    transitions {
        Speaking done => Choosing,
        Choosing + Yes => Accepted,
        Choosing + No => Refused,
    }
}

fsm! {
    /// The hero comes to the castle.
    #[fsm(serde)]
    machine Cutscene;
    context stage: Stage;

    states {
        Playing {
            enter { stage.has_black_bars = true }
            exit { (stage.has_black_bars, stage.caption) = (false, String::new()) }
            states {
                Arriving {
                    regions {
                        Hero { states { Walking { update(dt) { stage.hero = GATE.min(stage.hero + 3.0 * dt) } }, final AtGate } },
                        Camera {
                            update { stage.camera = TOWER * f32::min(fsm.elapsed() / 3.0, 1.0) }
                            script { 'panning: wait 3.0; }
                        },
                    }
                },
                final Haggling {
                    say: Dialogue = Dialogue::new(),
                    script {
                        'first: run say;
                        if say.is(DialogueStateId::Refused) {
                            'glaring: wait 1.0;
                            *say = Dialogue::starting_in(DialogueState::Speaking { talk: 1 });
                            'second: run say;
                        }
                        stage.has_paid = say.is(DialogueStateId::Accepted);
                    }
                },
            }
        },
        // Skipped or not, everything ends up in its place.
        final Over { enter { (stage.hero, stage.camera) = (GATE, TOWER) } },
    }

    events { Key(DialogueEvent), Skip }

    transitions {
        Walking if stage.hero >= GATE => AtGate,
        Arriving done => Haggling,
        Haggling { say } + Key(key) => { say.send(key, stage); }
        Playing done => Over,
        Playing + Skip => Over,
    }
}

/// What the player sees.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Stage {
    hero: f32,
    camera: f32,
    caption: String,
    has_buttons: bool,
    has_black_bars: bool,
    has_paid: bool,
}

/// Everything that a save holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Game {
    cutscene: Cutscene,
    stage: Stage,
}

impl Game {
    fn send(&mut self, event: CutsceneEvent) {
        self.cutscene.send(event, &mut self.stage);
    }

    fn tick(&mut self) {
        self.cutscene.tick(DT, &mut self.stage);
    }

    /// Plays until the caption is this, or to the end. The player reads each line, and gives these answers.
    fn play(
        &mut self,
        answers: &mut impl Iterator<Item = DialogueEvent>,
        until: Option<&str>,
    ) -> Vec<String> {
        let mut read = Vec::new();
        while !self.cutscene.is_finished() && until != Some(&self.stage.caption) {
            self.tick();
            // With no timer running, the dialogue is waiting for the player.
            if self.cutscene.due_in(&mut self.stage).is_none() && !self.cutscene.is_finished() {
                let key = match self.stage.has_buttons {
                    true => answers.next().expect("the guard asks twice at most"),
                    false => DialogueEvent::Press,
                };
                read.push(match key {
                    DialogueEvent::Press => self.stage.caption.clone(),
                    answer => format!("HERO: {answer:?}."),
                });
                self.send(CutsceneEvent::Key(key));
            }
        }
        read
    }
}

fn main() -> serde_json::Result<()> {
    let answers = &mut [DialogueEvent::No, DialogueEvent::Yes].into_iter();
    let mut game = Game::default();
    println!("{}", game.play(answers, Some("GUARD: Then sw")).join("\n"));

    let save = serde_json::to_string(&game)?;
    println!("\nSaved in the middle of a line, and loaded again: {save}\n");
    let mut game: Game = serde_json::from_str(&save)?;

    println!("{}", game.play(answers, None).join("\n"));
    println!(
        "\nThe toll is {}.",
        if game.stage.has_paid {
            "paid"
        } else {
            "unpaid"
        }
    );
    Ok(())
}

#[cfg(all(test, feature = "explore"))]
#[path = "explored/cutscene.rs"]
mod explored;

#[cfg(test)]
mod tests {
    use super::CutsceneStateId::*;
    use super::DialogueEvent::{No, Press, Yes};
    use super::*;

    #[test]
    fn the_talk_begins_when_the_hero_and_the_camera_have_both_arrived() {
        let mut game = Game::default();
        (0..180).for_each(|_| game.tick());
        assert!(game.cutscene.is(AtGate) && game.stage.caption.is_empty());
        game.tick();
        assert_eq!(
            (game.cutscene.is(Haggling), &*game.stage.caption),
            (true, "G")
        );
    }

    #[test]
    fn the_guard_asks_again_only_after_a_refusal() {
        for (answers, lines, has_paid) in [
            (&[Yes][..], 3, true),
            (&[No, Yes], 6, true),
            (&[No, No], 6, false),
        ] {
            let mut game = Game::default();
            let read = game.play(&mut answers.iter().copied(), None);
            assert_eq!((read.len(), game.stage.has_paid), (lines, has_paid));
            assert_eq!(read[..2], *TALKS[0]);
        }
    }

    #[test]
    fn skipping_at_the_choice_takes_away_the_buttons_and_the_bars() {
        let mut game = Game::default();
        while !game.stage.has_buttons {
            game.send(CutsceneEvent::Key(Press));
            game.tick();
        }
        game.send(CutsceneEvent::Skip);
        let (hero, camera) = (GATE, TOWER);
        assert_eq!(
            game.stage,
            Stage {
                hero,
                camera,
                ..Stage::default()
            }
        );
        assert!(game.cutscene.is_finished());
    }

    #[test]
    fn a_game_saved_in_the_middle_of_a_line_goes_on_with_the_next_letter() {
        let mut game = Game::default();
        game.play(&mut [No].into_iter(), Some("GUARD: Then sw"));
        let mut loaded: Game =
            serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
        assert_eq!(loaded, game);
        (0..3).for_each(|_| loaded.tick());
        assert_eq!(loaded.stage.caption, "GUARD: Then swi");
        let rest = loaded.play(&mut [Yes].into_iter(), None);
        assert_eq!(rest, [TALKS[1][0], TALKS[1][1], "HERO: Yes."]);
    }
}

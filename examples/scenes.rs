//! The scenes of a game. Each tick runs one scene, whose own code decides what follows: it
//! calls `fsm.finish()` if it has one way out, and raises an event if it has several.

use fsm_runtime::fsm;

const DT: f32 = 1.0 / 60.0;

fsm! {
    /// The scene on the screen.
    machine Scene;
    context app: App;

    states {
        Title {
            update {
                app.draw("Press start");
                if app.start_pressed() {
                    fsm.finish();
                }
            }
        },
        Game {
            // A state's fields start anew on every visit, so there is nothing to reset.
            lives: u32 = 3,
            score: u32 = 0,
            update {
                app.draw(format!("Lives {lives}, score {score}"));
                match app.rng.u32(..120) {
                    0 => *lives -= 1,
                    1 => *score += 100,
                    _ => {}
                }
                if *lives == 0 {
                    fsm.raise(Lost { score: *score });
                } else if *score == 300 {
                    fsm.raise(Won);
                }
            }
        },
        GameOver {
            score: u32,
            update {
                app.draw(format!("Game over, with {score} points"));
                if app.start_pressed() {
                    fsm.finish();
                }
            }
        },
        Ending {
            update {
                app.draw("You win! The credits roll");
                if fsm.elapsed() >= 2.0 {
                    fsm.finish();
                }
            }
        },
    }

    events { Won, Lost { score: u32 } }

    transitions {
        Title done => Game,
        Game + Won => Ending,
        Game + Lost { score } => GameOver { score },
        GameOver | Ending done => Title,
    }

    on transition(_from, to) { app.visited.push(to) }
}

/// What outlives the scenes. Dice stand in for the player.
struct App {
    rng: fastrand::Rng,
    /// What has been drawn in this frame.
    screen: Vec<String>,
    visited: Vec<SceneStateId>,
}

impl App {
    fn new(seed: u64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed),
            screen: Vec::new(),
            visited: Vec::new(),
        }
    }

    fn draw(&mut self, text: impl Into<String>) {
        self.screen.push(text.into());
    }

    fn start_pressed(&mut self) -> bool {
        self.rng.u32(..45) == 0
    }

    fn games_played(&self) -> usize {
        let titles = self.visited.iter().filter(|&&id| id == SceneStateId::Title);
        titles.count()
    }
}

/// Plays that many games, and prints the screen whenever it changes.
fn play(app: &mut App, games: usize) {
    let mut scene = Scene::new();
    let mut shown = Vec::new();
    let mut now = 0.0;
    while app.games_played() < games {
        scene.tick(DT, app);
        let screen = std::mem::take(&mut app.screen);
        if screen != shown {
            println!("{now:5.2}s  {:8}  {}", scene.id().name(), screen.join(" "));
            shown = screen;
        }
        now += DT;
    }
}

fn main() {
    play(&mut App::new(1), 3);
}

#[cfg(test)]
mod tests {
    use super::SceneStateId::*;
    use super::*;

    #[test]
    fn every_game_ends_one_of_two_ways_and_returns_to_the_title() {
        let mut app = App::new(1);
        play(&mut app, 10);
        let mut games: Vec<_> = app.visited.chunks(3).collect();
        games.sort_by_key(|game| game[1].name());
        games.dedup();
        assert_eq!(games, [[Game, Ending, Title], [Game, GameOver, Title]]);
    }

    #[test]
    fn each_tick_draws_only_the_scene_that_it_ends_in() {
        let (mut scene, mut app) = (Scene::new(), App::new(2));
        while app.games_played() < 5 {
            scene.tick(DT, &mut app);
            let heading = match scene.id() {
                Title => "Press start",
                Game => "Lives",
                GameOver => "Game over",
                Ending => "You win",
            };
            let screen = std::mem::take(&mut app.screen);
            assert!(
                matches!(&screen[..], [text] if text.starts_with(heading)),
                "{screen:?}"
            );
        }
    }

    #[test]
    fn the_score_goes_on_to_game_over_but_not_to_the_next_game() {
        let mut scene = Scene::starting_in(SceneState::Game {
            lives: 1,
            score: 200,
        });
        let mut app = App::new(3);
        scene.send(SceneEvent::Lost { score: 200 }, &mut app);
        while !scene.is(Game) {
            scene.tick(DT, &mut app);
        }
        app.screen.dedup();
        assert_eq!(
            app.screen,
            [
                "Game over, with 200 points",
                "Press start",
                "Lives 3, score 0"
            ]
        );
    }
}

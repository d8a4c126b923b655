//! Menus on a stack. `push` suspends what is on the screen, with its data, and `pop` brings it
//! back, so the settings don't need to know whether the title or the pause menu opened them.

use fsm_runtime::fsm;

const PAUSE_ITEMS: [&str; 3] = ["Resume", "Settings", "Quit"];

fsm! {
    /// The screens, of which only the top one gets keys and time.
    machine Screens;
    context app: App;

    states {
        Title,
        Playing {
            score: u32 = 0,
            enter { app.music = true }
            update { *score += app.rng.u32(1..10) }
            pause { app.music = false }
            resume { app.music = true }
            exit { app.best = app.best.max(*score) }
        },
        Paused { cursor: usize = 0 },
        Settings,
    }

    events { Up, Down, Enter, Escape, Options }

    transitions {
        Title + Enter => Playing,
        Title + Options => push(Settings),
        Playing + Escape => push(Paused),

        Paused { cursor } + Up => *cursor = cursor.saturating_sub(1),
        Paused { cursor } + Down => *cursor = (*cursor + 1).min(PAUSE_ITEMS.len() - 1),
        Paused { cursor: 0 } + Enter => pop,
        Paused { cursor: 1 } + Enter => push(Settings),
        // `reset` empties the stack, so the suspended game gets its `exit`.
        Paused + Enter => reset(Title),

        Settings + Up => app.volume = (app.volume + 1).min(10),
        Settings + Down => app.volume = app.volume.saturating_sub(1),

        Paused | Settings + Escape => pop,
    }
}

#[derive(Debug, Clone)]
struct App {
    rng: fastrand::Rng,
    music: bool,
    volume: u8,
    best: u32,
}

impl App {
    fn new(seed: u64) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        Self {
            rng,
            music: false,
            volume: 5,
            best: 0,
        }
    }
}

/// Draws from the bottom of the stack up, so each menu lies over what opened it.
fn draw(screens: &Screens, app: &App) -> String {
    let layers = screens.suspended().chain([screens.state()]);
    layers
        .map(|layer| match layer {
            ScreensState::Title => format!("[Title: best {}]", app.best),
            ScreensState::Playing { score } => format!("[Game: score {score}]"),
            ScreensState::Paused { cursor } => format!("[Paused: {}]", PAUSE_ITEMS[*cursor]),
            ScreensState::Settings => format!("[Settings: volume {}]", app.volume),
        })
        .collect()
}

/// Presses each key in turn, and lets a few frames pass after it.
fn press(screens: &mut Screens, app: &mut App, keys: &[ScreensEvent]) {
    for &key in keys {
        screens.send(key, app);
        for _ in 0..10 {
            screens.tick(1.0 / 60.0, app);
        }
        let music = if app.music { "music" } else { "quiet" };
        println!("{:8} {music}  {}", format!("{key:?}"), draw(screens, app));
    }
}

fn main() {
    use ScreensEvent::{Down, Enter, Escape, Options, Up};
    let (mut screens, mut app) = (Screens::new(), App::new(1));
    let steps: [(&str, &[ScreensEvent]); 4] = [
        ("Change the volume from the title", &[Options, Up, Escape]),
        (
            "Play, pause, and change it again",
            &[Enter, Escape, Down, Enter, Down, Down],
        ),
        ("Go back to the game", &[Escape, Up, Enter]),
        ("Quit", &[Escape, Down, Down, Enter]),
    ];
    for (heading, keys) in steps {
        println!("-- {heading}");
        press(&mut screens, &mut app, keys);
    }
}

#[cfg(all(test, feature = "explore"))]
#[path = "explored/menus.rs"]
mod explored;

#[cfg(test)]
mod tests {
    use super::ScreensEvent::*;
    use super::*;

    /// A game that was paused at 70 points, after these further keys.
    fn paused_then(keys: &[ScreensEvent]) -> (Screens, App) {
        let mut screens = Screens::starting_in(ScreensState::Playing { score: 70 });
        let mut app = App::new(1);
        press(&mut screens, &mut app, &[&[Escape], keys].concat());
        (screens, app)
    }

    #[test]
    fn menus_are_drawn_over_a_game_that_stands_still() {
        let (screens, app) = paused_then(&[Down, Enter, Up]);
        assert_eq!(
            draw(&screens, &app),
            "[Game: score 70][Paused: Settings][Settings: volume 6]"
        );
        assert!(!app.music);
    }

    #[test]
    fn the_settings_return_to_whatever_opened_them() {
        let (mut screens, mut app) = paused_then(&[Down, Enter, Escape]);
        assert_eq!(draw(&screens, &app), "[Game: score 70][Paused: Settings]");
        press(&mut screens, &mut app, &[Down, Enter, Options, Escape]);
        assert_eq!(draw(&screens, &app), "[Title: best 70]");
    }

    #[test]
    fn resuming_goes_on_with_the_same_game() {
        let (screens, app) = paused_then(&[Enter]);
        assert!(matches!(
            screens.state(),
            ScreensState::Playing { score: 80.. }
        ));
        assert_eq!((app.music, app.best), (true, 0));
    }

    #[test]
    fn quitting_ends_the_suspended_game_without_resuming_it() {
        let (screens, app) = paused_then(&[Down, Down, Down, Enter]);
        assert_eq!(
            (screens.id(), screens.suspended().count()),
            (ScreensStateId::Title, 0)
        );
        assert_eq!((app.music, app.best), (false, 70));
    }
}

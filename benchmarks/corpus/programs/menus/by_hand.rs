#[derive(Clone, Copy)]
enum Screen {
    Title,
    Playing,
    Paused,
    Settings,
}

#[derive(Clone, Copy)]
enum Event {
    Up,
    Down,
    Enter,
    Escape,
    Options,
}

/// Only the settings can lie over more than one screen, so a field serves as the stack.
struct Subject {
    screen: Screen,
    under_settings: Screen,
    score: u32,
    cursor: usize,
}

impl Subject {
    #[inline]
    fn send(&mut self, event: Event, app: &mut App) {
        use {Event::*, Screen::*};
        match (self.screen, event, self.cursor) {
            (Title, Enter, _) => (self.screen, self.score, app.music) = (Playing, 0, true),
            (Title, Options, _) => (self.screen, self.under_settings) = (Settings, Title),
            (Playing, Escape, _) => (self.screen, self.cursor, app.music) = (Paused, 0, false),
            (Paused, Up, cursor) => self.cursor = cursor.saturating_sub(1),
            (Paused, Down, cursor) => self.cursor = (cursor + 1).min(PAUSE_ITEMS.len() - 1),
            (Paused, Enter, 0) | (Paused, Escape, _) => (self.screen, app.music) = (Playing, true),
            (Paused, Enter, 1) => (self.screen, self.under_settings) = (Settings, Paused),
            (Paused, Enter, _) => (self.screen, app.best) = (Title, app.best.max(self.score)),
            (Settings, Up, _) => app.volume = (app.volume + 1).min(10),
            (Settings, Down, _) => app.volume = app.volume.saturating_sub(1),
            (Settings, Escape, _) => self.screen = self.under_settings,
            _ => {}
        }
    }

    #[inline]
    fn tick(&mut self, _: f32, app: &mut App) {
        if let Screen::Playing = self.screen {
            self.score += app.rng.u32(1..10);
        }
    }
}

fn start(_: &mut World) -> Subject {
    Subject {
        screen: Screen::Title,
        under_settings: Screen::Title,
        score: 0,
        cursor: 0,
    }
}

fn leaves(machine: &Subject) -> [usize; 1] {
    [machine.screen as usize]
}

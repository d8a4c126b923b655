// The machine of `examples/menus.rs`.

fsm_runtime::fsm! {
    machine Screens;
    context app: App;

    states {
        Title,
        Playing {
            score: u32 = 0,
            enter { app.music = true }
            update { *score += 1 + app.rng.below(9) }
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
        Paused + Enter => reset(Title),

        Settings + Up => app.volume = (app.volume + 1).min(10),
        Settings + Down => app.volume = app.volume.saturating_sub(1),

        Paused | Settings + Escape => pop,
    }
}

type Subject = Screens;
use ScreensEvent as Event;

fn start(world: &mut World) -> Screens {
    let mut machine = Screens::new();
    machine.start(world);
    machine
}

fn leaves(machine: &Screens) -> [usize; 1] {
    [machine.id() as usize]
}

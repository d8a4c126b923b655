//! The menus, against their designer's rules.

use fsm_explore::Explorer;

use super::ScreensStateId::*;
use super::*;

fn menus() -> Explorer<'static, Screens, App, ScreensEvent> {
    Explorer::new(Screens::new(), App::new(1))
        .always("music plays just during the game", |it, app| {
            app.music == it.is(Playing)
        })
        .always("just the menus lie over something", |it, _| {
            (it.suspended().count() > 0) == (it.is(Paused) || it.is(Settings))
        })
        .always("the volume is at most 10", |_, app| app.volume <= 10)
        .always("the screen can be drawn", |it, app| {
            !draw(it, app).is_empty()
        })
}

#[test]
fn every_screen_can_be_reached_from_every_other() {
    let mut explorer = menus().without("frame");
    for screen in ScreensStateId::ALL {
        explorer = explorer.can_reach(screen.to_string(), move |it, _| it.is(screen));
    }
    let found = explorer.run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
}

/// The score grows without end, so most of this is random play.
#[test]
fn the_rules_hold_while_time_passes() {
    let found = menus().budget(2_000).run();
    assert!(found.is_ok(), "{found}");
}

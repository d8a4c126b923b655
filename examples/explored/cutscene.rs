//! The cutscene, against its director's rules.

use fsm_explore::Explorer;

use super::CutsceneStateId::*;
use super::DialogueEvent::{No, Press, Yes};
use super::*;

fn cutscene() -> Explorer<'static, Cutscene, Stage, CutsceneEvent> {
    let explorer = Explorer::new(Cutscene::new(), Stage::default()).frame(0.25);
    ([Press, Yes, No].into_iter().map(CutsceneEvent::Key))
        .fold(explorer, Explorer::event)
        .always("the bars show just while it plays", |it, stage| {
            stage.has_black_bars == it.is(Playing)
        })
        .always("it leaves nothing on the screen", |it, stage| {
            it.is(Playing) || stage.caption.is_empty() && !stage.has_buttons
        })
        .always("nobody talks until all is in place", |it, stage| {
            it.is(Arriving) || stage.hero == GATE && stage.camera == TOWER
        })
        .always("buttons come with a question", |_, stage| {
            !stage.has_buttons || stage.caption.ends_with('?')
        })
}

#[test]
fn it_can_always_be_skipped() {
    let found = cutscene()
        .always("a skip ends it at once", |it, stage| {
            let mut it = it.clone();
            it.send(CutsceneEvent::Skip, &mut stage.clone());
            it.is(Over)
        })
        .can_reach("the end", |it, _| it.is_finished())
        .run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
    assert!(!found.to_string().contains("Never reached"), "{found}");
}

#[test]
fn it_can_always_be_watched_to_the_end() {
    let found = cutscene()
        .without("Skip")
        .can_reach("the end", |it, _| it.is_finished())
        .run();
    assert!(found.is_ok() && found.is_exhaustive(), "{found}");
}

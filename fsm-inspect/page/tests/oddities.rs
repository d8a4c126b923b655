//! Machines that are hard to show, for the page's tests. It takes the number of frames to play.

use std::time::{Duration, Instant};

use fsm_runtime::{fsm, inspect};

fsm! {
    machine Quest;
    states {
        Town { states { TownEnter, TownLook, TownWalk, TownWait, TownTalk, TownFight, TownFlee, TownRest, TownLeave } },
        Wood { states { WoodEnter, WoodLook, WoodWalk, WoodWait, WoodTalk, WoodFight, WoodFlee, WoodRest, WoodLeave } },
        Cave { states { CaveEnter, CaveLook, CaveWalk, CaveWait, CaveTalk, CaveFight, CaveFlee, CaveRest, CaveLeave } },
        Lake { states { LakeEnter, LakeLook, LakeWalk, LakeWait, LakeTalk, LakeFight, LakeFlee, LakeRest, LakeLeave } },
        Keep { states { KeepEnter, KeepLook, KeepWalk, KeepWait, KeepTalk, KeepFight, KeepFlee, KeepRest, KeepLeave } },
        Peak { states { PeakEnter, PeakLook, PeakWalk, PeakWait, PeakTalk, PeakFight, PeakFlee, PeakRest, PeakLeave } },
    }
    events { Go }
    transitions {
        TownEnter + Go => TownLook, TownLook + Go => TownWalk, TownWalk + Go => TownWait,
        TownWait + Go => TownTalk, TownTalk + Go => TownFight, TownFight + Go => TownFlee,
        TownFlee + Go => TownRest, TownRest + Go => TownLeave, TownLeave + Go => Wood,
        WoodEnter + Go => WoodLook, WoodLook + Go => WoodWalk, WoodWalk + Go => WoodWait,
        WoodWait + Go => WoodTalk, WoodTalk + Go => WoodFight, WoodFight + Go => WoodFlee,
        WoodFlee + Go => WoodRest, WoodRest + Go => WoodLeave, WoodLeave + Go => Cave,
        CaveEnter + Go => CaveLook, CaveLook + Go => CaveWalk, CaveWalk + Go => CaveWait,
        CaveWait + Go => CaveTalk, CaveTalk + Go => CaveFight, CaveFight + Go => CaveFlee,
        CaveFlee + Go => CaveRest, CaveRest + Go => CaveLeave, CaveLeave + Go => Lake,
        LakeEnter + Go => LakeLook, LakeLook + Go => LakeWalk, LakeWalk + Go => LakeWait,
        LakeWait + Go => LakeTalk, LakeTalk + Go => LakeFight, LakeFight + Go => LakeFlee,
        LakeFlee + Go => LakeRest, LakeRest + Go => LakeLeave, LakeLeave + Go => Keep,
        KeepEnter + Go => KeepLook, KeepLook + Go => KeepWalk, KeepWalk + Go => KeepWait,
        KeepWait + Go => KeepTalk, KeepTalk + Go => KeepFight, KeepFight + Go => KeepFlee,
        KeepFlee + Go => KeepRest, KeepRest + Go => KeepLeave, KeepLeave + Go => Peak,
        PeakEnter + Go => PeakLook, PeakLook + Go => PeakWalk, PeakWalk + Go => PeakWait,
        PeakWait + Go => PeakTalk, PeakTalk + Go => PeakFight, PeakFight + Go => PeakFlee,
        PeakFlee + Go => PeakRest, PeakRest + Go => PeakLeave, PeakLeave + Go => Town,
    }
}

fsm! {
    machine Sentry;
    context distance_to_the_nearest_enemy: u32;
    states { 見張りをしている状態です, final Near, Far }
    events { Look(bool), Nap }
    transitions {
        見張りをしている状態です if *distance_to_the_nearest_enemy == 1 => Near,
        見張りをしている状態です if *distance_to_the_nearest_enemy == 2 => Far,
        見張りをしている状態です + Look(is_near) => if is_near { Near } else { Far },
        Far + Look(_) => 見張りをしている状態です,
        _ + Nap => defer(0.5),
    }
}

fsm! {
    machine Turret;
    context is_jammed: bool;
    states { Loading { frames: u32 = 0, update { *frames += 1 } }, Firing { frames: u32 = 0, update { *frames += 1 } } }
    transitions {
        Loading { frames: 1 } if *is_jammed => Firing,
        Firing { frames: 1 } if *is_jammed => Loading,
        Loading after 0.25 => Firing,
        Firing after 0.1 => Loading,
    }
}

fsm! {
    machine Swing;
    states { Windup, final Strike }
    transitions { Windup after 1e9 => Strike }
}

fsm! {
    machine Knight;
    states { Fighting { swing: Swing = Swing::new(), script { run swing; } } }
    transitions {}
}

fsm! {
    machine Spare;
    states { Unused }
    transitions {}
}

fn main() {
    let frames = std::env::args()
        .nth(1)
        .map_or(u32::MAX, |frames| frames.parse().unwrap());
    let (mut quest, mut sentry) = (Quest::new(), Sentry::starting_in(SentryState::Far));
    let mut turrets = [Turret::new(), Turret::new(), Turret::new()];
    (0..40).for_each(|_| _ = quest.send(QuestEvent::Go));
    for event in [
        SentryEvent::Look(true),
        SentryEvent::Look(true),
        SentryEvent::Nap,
    ] {
        sentry.send(event, &mut 0);
    }
    inspect::label(&mut turrets[0], "hitched");
    turrets[0].tick(0.4, &mut false);

    Knight::new().tick(0.5);

    let mut last = Instant::now();
    for _ in 0..frames {
        std::thread::sleep(Duration::from_millis(16));
        let dt = std::mem::replace(&mut last, Instant::now())
            .elapsed()
            .as_secs_f32();
        sentry.tick(0.016, &mut 0);
        Turret::tick_all(&mut turrets, dt, &mut [false, false, true]);
    }
}

//! A random machine gives the same trace whether parts of it are written in place or run, through
//! frames of any length, pauses, saves and `sync`.
#![allow(unused, clippy::all, reason = "random code has no style")]

use fsm_runtime::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Default)]
struct World {
    frame: u32,
    log: Vec<(&'static str, u32)>,
}

impl World {
    fn log(&mut self, text: &'static str, elapsed: u32) {
        self.log.push((text, elapsed));
    }
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Tick(u32),
    Send(usize),
    /// Back to the machine as it was after that call.
    Sync(usize),
    Save,
}

/// What each call logs.
fn play<M, E: Copy>(
    (mut machine, events): (M, [E; 2]),
    calls: &[Call],
) -> Vec<Vec<(&'static str, u32)>>
where
    M: Drive<World, E, Time = u32> + SyncWith<World, E> + Clone + Serialize + DeserializeOwned,
{
    let (mut world, mut past) = (World::default(), Vec::new());
    let logs = calls.iter().map(|call| {
        match *call {
            Call::Tick(dt) => {
                assert!(!machine.tick(dt, &mut world).hit_limit());
                world.frame += 1;
            }
            Call::Send(event) => {
                machine.settle(&mut world);
                machine.send(events[event], &mut world);
            }
            Call::Sync(call) => machine.sync(&past[call], &mut world),
            Call::Save => {
                machine = serde_json::from_str(&serde_json::to_string(&machine).unwrap()).unwrap()
            }
        }
        past.push(machine.clone());
        std::mem::take(&mut world.log)
    });
    logs.collect()
}

/// Unless `is_ordered`, only the order within a call may differ.
fn compare<A, B, E: Copy, F: Copy>(in_place: (A, [E; 2]), run: (B, [F; 2]), is_ordered: bool)
where
    A: Drive<World, E, Time = u32> + SyncWith<World, E> + Clone + Serialize + DeserializeOwned,
    B: Drive<World, F, Time = u32> + SyncWith<World, F> + Clone + Serialize + DeserializeOwned,
{
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let call = |at: usize| match rng.u8(..12) {
            0 if at > 0 => Call::Send(0),
            1..3 if at > 0 => Call::Send(1),
            3 if at > 0 => Call::Sync(rng.usize(..at)),
            4 => Call::Save,
            _ => Call::Tick(rng.u32(..=[1, 4, 20][seed as usize % 3])),
        };
        let calls: Vec<_> = (0..60).map(call).collect();
        let logs = play(in_place.clone(), &calls)
            .into_iter()
            .zip(play(run.clone(), &calls));
        for (at, (mut expected, mut found)) in logs.enumerate() {
            if !is_ordered {
                expected.sort_unstable();
                found.sort_unstable();
            }
            assert_eq!(found, expected, "seed {seed}, after {:?}", &calls[..=at]);
        }
    }
}

include!(concat!(env!("OUT_DIR"), "/runs.rs"));

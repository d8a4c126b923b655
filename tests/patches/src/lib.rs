//! Each save of a random machine goes on in a patched copy as the manual says, or is refused with
//! its state and the reason. `FSM_PATCHES_FIRST_SEED` chooses other machines.
#![cfg(test)]

mod expected;
mod generate;
mod spec;

use std::collections::BTreeMap;

use expected::Fate;

/// More than any script or row takes.
const FRAMES_TO_THE_END: u32 = 60;

struct Saves {
    json: String,
    postcard: Vec<u8>,
}

/// Plays the leaf at a position for some frames, with every event deferred.
type Save = fn(usize, u32) -> Saves;
/// Loads the JSON or else the postcard, and gives what the machine logs until it is at rest.
type Load = fn(&Saves, bool) -> Result<Vec<String>, String>;
type Case = (u64, usize, Save, Load);

macro_rules! saver {
    ($states:expr, $events:expr) => {
        pub fn save(leaf: usize, frames: u32) -> crate::Saves {
            let state = $states.into_iter().nth(leaf).unwrap();
            let (mut machine, log) = (Subject::starting_in(state), &mut Vec::new());
            for event in $events {
                machine.send(event, log);
            }
            for _ in 0..frames {
                machine.tick(1, log);
            }
            machine.settle(log);
            crate::Saves {
                json: serde_json::to_string(&machine).unwrap(),
                postcard: postcard::to_allocvec(&machine).unwrap(),
            }
        }
    };
}

macro_rules! loader {
    () => {
        pub fn load(saves: &crate::Saves, is_json: bool) -> Result<Vec<String>, String> {
            let mut machine: Subject = match is_json {
                true => serde_json::from_str(&saves.json).map_err(|error| error.to_string())?,
                false => {
                    postcard::from_bytes(&saves.postcard).map_err(|error| error.to_string())?
                }
            };
            let mut log = Vec::new();
            for _ in 0..crate::FRAMES_TO_THE_END {
                machine.tick(1, &mut log);
            }
            machine.send(SubjectEvent::Leave, &mut log);
            Ok(log)
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/machines.rs"));

/// The rows in any order, and the words of each other kind in theirs.
fn by_kind(mut words: Vec<String>) -> Vec<String> {
    words.sort_by_key(|word| match word.starts_with('r') {
        true => word.clone(),
        false => word[..1].to_owned(),
    });
    words
}

#[test]
fn an_old_save_goes_on_as_it_was_or_is_refused() {
    let mut fates = BTreeMap::<Fate, usize>::new();
    for &(seed, nth, save, load) in CASES {
        let (old, patches) = generate::releases(seed);
        let leaves = old.leaves.iter().enumerate();
        for ((at, leaf), frames) in
            leaves.flat_map(|leaf| (0..12).map(move |frames| (leaf, frames)))
        {
            let saves = save(at, frames);
            for is_json in [true, false] {
                let (fate, words) = expected::outcome([&old, &patches[nth]], leaf, frames, is_json);
                let case = format!(
                    "new_{seed}_{nth}, {fate:?}, JSON: {is_json}\n{}",
                    saves.json
                );
                match (fate, load(&saves, is_json)) {
                    (Fate::Refused(reason), Err(error)) => {
                        let names_state =
                            ["Leaf", "Renamed"].map(|name| format!("{name}{}", leaf.id));
                        let names_state = names_state.iter().any(|name| error.contains(name));
                        // Postcard has no room for a message.
                        assert!(
                            !is_json || names_state && error.contains(reason),
                            "{case}\n{error}"
                        );
                    }
                    (Fate::Refused(_), Ok(log)) => panic!("{case}\nloaded, and logged {log:?}"),
                    (_, log) => assert_eq!(log.map(by_kind), Ok(by_kind(words)), "{case}"),
                }
                *fates.entry(fate).or_default() += 1;
            }
        }
    }
    println!("{fates:?}");
    assert_eq!(fates.len(), 6, "some fate was never met: {fates:?}");
}

//! Recordings that are whole, cut, damaged and old.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use fsm_inspect::Recording;
use fsm_runtime::{fsm, inspect};
use serde_json::json;

use crate::support::{Page, eventually, folder, game, record, run, text};

fsm! {
    machine Guard;
    states { Patrol { laps: u8 = 2 }, Chase { script { wait 2.0; } } }
    events { Noise, Nap }
    transitions {
        Patrol + Noise => Chase,
        Chase after 0.5 => Patrol,
        Chase + Nap => defer(0.1),
    }
}

fn play() {
    let mut guard = Guard::new();
    inspect::label(&mut guard, "gate");
    guard.send(GuardEvent::Nap);
    guard.clone().settle();
    guard.send(GuardEvent::Noise);
    inspect::flush();
    guard.send(GuardEvent::Nap);
    (0..3).for_each(|_| _ = guard.tick(0.3));
}

/// What `play` recorded in version 1, less the full path of this file. Never write it again.
pub const VERSION_1: &[u8] = include_bytes!("../fixtures/guard-v1.fsmrec");

fn write(folder: &Path, bytes: &[u8]) -> PathBuf {
    let path = folder.join("guard.fsmrec");
    fs::write(&path, bytes).unwrap();
    path
}

fn refusal(path: &Path) -> String {
    Recording::open(path).err().unwrap().to_string()
}

fn assert_shows_the_game(page: &Page) {
    assert_eq!(page.why(1), ["Nap: unhandled in Patrol"]);
    assert_eq!(
        page.moment(1)["fields"],
        json!([{ "state": 0, "name": "laps", "text": "2" }])
    );
    assert_eq!(
        page.moment(3)["waiting"],
        json!([{ "queue": "deferred", "text": "Nap" }])
    );
    assert_eq!(page.moment(5)["scripts"][0]["time"], "0.6 of 2");
    assert_eq!(page.why(6)[0], "poll: Chase -> Patrol");
    let clone = page.get("view?machine=0&instance=2")["member"].take();
    assert_eq!(
        [&clone["label"], &clone["clone_of"]],
        [&json!("gate"), &json!(1)]
    );
}

#[test]
fn a_recording_is_whole_when_the_process_exits() {
    let page = Page::of(&record(play));
    assert_shows_the_game(&page);
    assert_eq!(
        page.why(5),
        [
            "poll: nothing fired",
            "  Chase after 0.5: not due (0.1 of 0.5)",
            "poll: nothing fired",
            "  Chase after 0.5: not due (0.3 of 0.5)",
            "deferred Nap expired, 0.2 ago",
        ]
    );
    assert_eq!(page.get("view")["overview"]["notices"], json!([]));
}

#[test]
fn version_1_still_opens() {
    let page = Page::of(&write(&folder(), VERSION_1));
    assert_shows_the_game(&page);
    assert_eq!(page.why(4).last().unwrap(), "deferred Nap expired");
    assert_eq!(
        page.why(5),
        [
            "poll: nothing fired",
            "  Chase after 0.5: not due (0.3 of 0.5)"
        ]
    );
    assert_eq!(page.get("view")["overview"]["notices"], json!([]));
}

#[test]
fn a_recording_opens_wherever_it_is_cut() {
    let folder = folder();
    let percent = |end| {
        Recording::open(write(&folder, &VERSION_1[..end]))
            .unwrap()
            .coverage()
            .percent()
    };
    let mut percents: Vec<_> = (0..=VERSION_1.len()).map(percent).collect();
    percents.dedup();
    assert_eq!(percents, [0.0, 60.0, 100.0]);
    let page = Page::of(&write(&folder, &VERSION_1[..VERSION_1.len() - 1]));
    assert!(text(&page.get("view")["overview"]["notices"][0]).contains("ended in a cut"));
}

#[test]
fn a_killed_game_leaves_a_recording() {
    let mut game = game(|| {
        play();
        eprintln!("played");
        loop {
            std::thread::park();
        }
    });
    let folder = folder();
    let mut child = game
        .env("FSM_RECORD", &folder)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stderr.take().unwrap()).lines().next();
    eventually(|| {
        Recording::open(&folder)
            .ok()
            .filter(|so_far| so_far.coverage().to_string().contains("3 of 3 rows"))
    });
    child.kill().unwrap();
    child.wait().unwrap();
    let page = Page::of(&folder);
    assert_shows_the_game(&page);
    assert!(text(&page.get("view")["overview"]["notices"][0]).contains("was killed"));
}

#[test]
#[cfg(unix)]
#[allow(unsafe_code)]
fn a_forked_child_neither_hangs_nor_records() {
    let page = Page::of(&record(|| {
        let mut guard = Guard::new();
        for _ in 0..300 {
            guard.send(GuardEvent::Noise);
            guard.force(GuardState::Patrol { laps: 0 });
            // SAFETY: the child takes no lock that another thread of this test could hold.
            unsafe {
                if libc::fork() == 0 {
                    guard.send(GuardEvent::Noise);
                    inspect::flush();
                    libc::exit(i32::from(inspect::serve(0).is_ok()));
                }
                let mut status = -1;
                libc::wait(&mut status);
                assert_eq!(status, 0);
            }
        }
    }));
    let view = page.get("view?machine=0");
    assert_eq!(view["crowd"]["taken"][0], 300);
    assert_eq!(view["overview"]["notices"], json!([]));
}

#[test]
fn any_damaged_byte_is_an_error_that_names_the_file() {
    let folder = folder();
    for at in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 0x10;
        let cause = match at {
            0..8 => "guard.fsmrec: it is not a recording",
            8..12 => "and this fsm-inspect reads up to version 2",
            _ => "guard.fsmrec: it is damaged in the block at byte",
        };
        let refusal = refusal(&write(&folder, &bytes));
        assert!(refusal.contains(cause), "byte {at}: {refusal}");
    }
}

#[test]
fn nonsense_with_good_checksums_is_refused_or_shown_without_a_panic() {
    let (folder, mut random) = (folder(), fastrand::Rng::with_seed(1));
    let length_at =
        |at: usize| u32::from_le_bytes(VERSION_1[at..at + 4].try_into().unwrap()) as usize;
    let starts = std::iter::successors(Some(12), |&at| {
        Some(at + 12 + length_at(at)).filter(|&at| at < VERSION_1.len())
    });
    let starts: Vec<_> = starts.collect();
    let mut opened = 0;
    for _ in 0..200 {
        let (mut bytes, start) = (VERSION_1.to_vec(), starts[random.usize(..starts.len())]);
        let frames = start + 12..start + 12 + length_at(start);
        bytes[random.usize(frames.clone())] = random.choice([0, 1, 2, 5, b'7', 0xff]).unwrap();
        let sum = crc32fast::hash(&bytes[frames]);
        bytes[start + 8..start + 12].copy_from_slice(&sum.to_le_bytes());
        if let Ok(recording) = Recording::open(write(&folder, &bytes)) {
            assert!(recording.to_html().is_ok() && !recording.coverage().to_string().is_empty());
            opened += 1;
        }
    }
    assert!((20..180).contains(&opened), "{opened}");
}

#[test]
fn a_huge_file_or_an_empty_folder_is_refused() {
    let folder = folder();
    assert!(refusal(&folder).contains("it holds no .fsmrec file"));
    let path = write(&folder, VERSION_1);
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(2 << 30)
        .unwrap();
    let refusal = refusal(&folder);
    fs::remove_file(path).unwrap();
    assert!(refusal.ends_with("it is 2048 MiB, and no recording is over 1024 MiB"));
}

#[test]
fn a_folder_that_cant_be_made_gets_one_message() {
    let mut game = game(play);
    let said = run(game.env("FSM_RECORD", write(&folder(), b"").join("inside")));
    assert!(
        said.starts_with("fsm-inspect: can't record in ") && said.lines().count() == 1,
        "{said}"
    );
}

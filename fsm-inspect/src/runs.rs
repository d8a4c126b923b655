//! Which of the recordings in a folder belong to the last run.
//!
//! A run is all that one Cargo command starts, or all with one `FSM_RUN`. Programs that are started
//! in any other way are one run until something is built again.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, iter, process};

use miniserde::{Deserialize, Serialize};

/// Times are in microseconds since 1970.
#[derive(Serialize, Deserialize)]
pub struct Provenance {
    run: Option<String>,
    program: String,
    built: u64,
    started: u64,
}

impl Provenance {
    /// `library` is the file that the machines are in, if that isn't the program.
    pub fn own(library: Option<PathBuf>) -> Self {
        let micros = |time: SystemTime| {
            time.duration_since(UNIX_EPOCH)
                .map_or(0, |since| since.as_micros() as u64)
        };
        let program = library
            .or_else(|| env::current_exe().ok())
            .unwrap_or_default();
        let built = fs::metadata(&program).and_then(|file| file.modified());
        let started = micros(SystemTime::now());
        Self {
            run: env::var("FSM_RUN")
                .ok()
                .filter(|name| !name.is_empty())
                .or_else(cargo_command),
            program: program.to_string_lossy().into(),
            built: built.map_or(0, micros).min(started),
            started,
        }
    }

    /// Cargo may build one program of a run, such as a doctest, after another has been started.
    fn outdates(&self, other: &Self) -> bool {
        other.started < self.built && (self.run.is_none() || self.program == other.program)
    }
}

/// For each recording, whether it is of the last run. Those of version 1 have no provenance, and
/// count only if none has.
pub fn are_current(all: &[Option<Provenance>]) -> Vec<bool> {
    let Some(last) = all.iter().flatten().max_by_key(|one| one.started) else {
        return vec![true; all.len()];
    };
    let run: Vec<_> = all
        .iter()
        .flatten()
        .filter(|one| one.run == last.run)
        .collect();
    let is_current =
        |one: &Provenance| one.run == last.run && !run.iter().any(|other| other.outdates(one));
    all.iter()
        .map(|one| one.as_ref().is_some_and(is_current))
        .collect()
}

struct Process {
    id: u32,
    name: String,
    parent: Option<u32>,
    /// Tells it from others that have had its id.
    started: u64,
}

/// The nearest Cargo, or Cargo subcommand, above this process.
fn cargo_command() -> Option<String> {
    // Windows keeps the id of a parent that has ended, so the line can be a loop.
    const MOST_ANCESTORS: usize = 64;
    let line = iter::successors(Process::find(process::id()), |child| {
        Process::find(child.parent?)
    });
    let cargo = line
        .skip(1)
        .take(MOST_ANCESTORS)
        .find(|one| one.name.starts_with("cargo"))?;
    Some(format!("cargo {} {}", cargo.id, cargo.started))
}

impl Process {
    #[cfg(target_os = "linux")]
    fn find(id: u32) -> Option<Self> {
        let status = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let (name, rest) = status.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<_> = rest.split_whitespace().collect();
        Some(Self {
            id,
            name: name.into(),
            parent: fields.get(1)?.parse().ok(),
            started: fields.get(19)?.parse().ok()?,
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn find(id: u32) -> Option<Self> {
        use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
        let (mut system, pid) = (System::new(), Pid::from_u32(id));
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid).map(|process| Self {
            id,
            name: process.name().to_string_lossy().into(),
            parent: process.parent().map(Pid::as_u32),
            started: process.start_time(),
        })
    }
}

#[test]
fn a_new_build_or_a_new_command_begins_a_run() {
    let current = |all: &[(Option<&str>, &str, u64, u64)]| {
        let provenance = |&(run, program, built, started): &(Option<&str>, &str, u64, u64)| {
            Some(Provenance {
                run: run.map(Into::into),
                program: program.into(),
                built,
                started,
            })
        };
        let version_1 = [None];
        are_current(
            &all.iter()
                .map(provenance)
                .chain(version_1)
                .collect::<Vec<_>>(),
        )
    };
    let (one, two) = (Some("one"), Some("two"));
    assert_eq!(current(&[]), [true]);
    assert_eq!(
        current(&[(two, "a", 1, 5), (one, "b", 1, 2)]),
        [true, false, false]
    );
    assert_eq!(
        current(&[(one, "a", 1, 2), (one, "doctest", 3, 4)]),
        [true, true, false]
    );
    assert_eq!(
        current(&[(one, "a", 1, 2), (one, "a", 3, 4)]),
        [false, true, false]
    );
    assert_eq!(
        current(&[(None, "a", 1, 3), (None, "b", 2, 4)]),
        [true, true, false]
    );
    assert_eq!(
        current(&[(None, "a", 1, 2), (None, "b", 3, 4)]),
        [false, true, false]
    );
}

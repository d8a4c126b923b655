//! Counts the instructions of some work by running this program again under callgrind.

use std::process::{self, Command};
use std::{env, fs, io};

use crate::contender::{Contenders, assert_agreement};
use crate::table::{Table, Target};

/// Tells the child which contender of which work to run.
const REQUEST: &str = "FSM_BENCH_COUNT";

/// A machine that several contenders implement, and what `fsm!` may cost on it.
pub struct CountedWork {
    pub title: &'static str,
    /// How many calls one run of a contender stands for.
    pub calls: usize,
    pub target: Option<Target>,
    pub contenders: fn() -> Contenders,
}

impl CountedWork {
    /// The instructions that each contender takes for a call.
    pub fn count(&self) -> io::Result<Table> {
        let mut contenders = (self.contenders)();
        assert_agreement(&mut contenders);
        let mut table = Table::new(self.title, "instructions per call");
        if let Some(target) = self.target {
            table = table.target(target);
        }
        for contender in &contenders {
            let total = count_in_child(&self.request(contender.name()))?;
            table.add(contender.name(), total / self.calls as f64);
        }
        Ok(table)
    }

    fn request(&self, contender: &str) -> String {
        format!("{}: {contender}", self.title)
    }
}

/// If this process is callgrind's child, runs what it was asked to and returns `true`.
pub fn serve(works: &[CountedWork]) -> bool {
    let Ok(request) = env::var(REQUEST) else {
        return false;
    };
    for work in works {
        for mut contender in (work.contenders)() {
            if work.request(contender.name()) == request {
                contender.run();
            }
        }
    }
    true
}

fn count_in_child(request: &str) -> io::Result<f64> {
    let program = env::current_exe()?;
    let profile = program.with_file_name(format!("callgrind.out.{}", process::id()));
    let child = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*counted_*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(&program)
        .env(REQUEST, request)
        .output()
        .map_err(|error| io::Error::new(error.kind(), format!("can't run valgrind: {error}")))?;
    if !child.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&child.stderr)));
    }

    let text = fs::read_to_string(&profile)?;
    fs::remove_file(&profile)?;
    text.lines()
        .find_map(|line| line.strip_prefix("totals: ")?.trim().parse().ok())
        .filter(|&total| total > 0.0)
        .ok_or_else(|| io::Error::other(format!("callgrind counted nothing for `{request}`")))
}

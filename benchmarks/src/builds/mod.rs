//! The measurements of the compiler's work, on generated crates.

mod flat;
mod nested;
mod project;

use std::fmt::Write;

use anyhow::Result;

use self::project::{Library, Project};
use crate::contender::OURS;
use crate::table::{Table, Target};
use crate::work::{RUST_FSM, STATIG};

/// The fastest of several tries, in seconds.
fn fastest(tries: usize, measure: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut times = (1..=tries).map(measure);
    times.try_fold(f64::INFINITY, |best, time| Ok(best.min(time?)))
}

pub fn check_after_edit(report: &mut String) -> Result<()> {
    for states in [100, 1000] {
        let title = format!("cargo check after editing a row: {states} states, three rows each");
        let mut table = Table::new(&title, "ms").target(Target {
            contender: OURS,
            ratio: 2.0,
            baselines: &[RUST_FSM],
        });
        for library in Library::ALL {
            let project = Project::new(library)?;
            let check = |edit| project.run(&["check"], &flat::program(library, states, edit));
            check(0)?;
            table.add(library.name(), 1e3 * fastest(5, check)?);
        }
        writeln!(report, "{table}")?;
    }
    Ok(())
}

pub fn cold_build(report: &mut String) -> Result<()> {
    let mut table = Table::new("A first cargo build of six states", "s").target(Target {
        contender: OURS,
        ratio: 1.0,
        baselines: &[STATIG],
    });
    for library in Library::ALL {
        let project = Project::new(library)?.not_incremental();
        let seconds = fastest(3, |_| {
            project.clean()?;
            project.run(&["build"], &flat::program(library, 6, 0))
        })?;
        table.add(library.name(), seconds);
    }
    writeln!(report, "{table}")?;
    Ok(())
}

pub fn growth(report: &mut String) -> Result<()> {
    const SMALL: usize = 50;
    const LARGE: usize = 500;
    /// Ten times the rows, and half as much again for "about in line".
    const IN_LINE: Target = Target {
        contender: "fsm!, 500 states",
        ratio: 15.0,
        baselines: &["fsm!, 50 states"],
    };
    let mut times = Table::new("A release build of a nested machine", "s").target(IN_LINE);
    let mut sizes = Table::new("The code of a nested machine", "kB").target(IN_LINE);

    for (name, library, states) in [
        (IN_LINE.baselines[0], Library::Ours, SMALL),
        (IN_LINE.contender, Library::Ours, LARGE),
        ("statig, 50 states", Library::Statig, SMALL),
        ("statig, 500 states", Library::Statig, LARGE),
    ] {
        let project = Project::new(library)?;
        let build = |program: &str| project.run(&["build", "--release"], program);
        build(nested::WITHOUT_A_MACHINE)?;
        let overhead = project.release_code_size()?;
        let program = nested::program(library, states);
        times.add(name, fastest(2, |_| build(&program))?);
        sizes.add(name, (project.release_code_size()? - overhead) as f64 / 1e3);
    }
    writeln!(report, "{times}\n{sizes}")?;
    Ok(())
}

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

/// Each project's fastest try. They take turns, so that a slow spell of the computer hits them all.
fn fastest_in_turns(
    tries: usize,
    projects: &[Project],
    mut measure: impl FnMut(&Project, usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; projects.len()];
    for turn in 1..=tries {
        for (project, seconds) in projects.iter().zip(&mut best) {
            *seconds = seconds.min(measure(project, turn)?);
        }
    }
    Ok(best)
}

pub fn check_after_edit(report: &mut String) -> Result<()> {
    for states in [100, 1000] {
        let title = format!("cargo check after editing a row: {states} states, three rows each");
        let mut table = Table::new(&title, "ms").target(Target {
            contender: OURS,
            ratio: 2.0,
            baselines: &[RUST_FSM],
        });
        let projects = Project::for_each_library()?;
        let check = |project: &Project, edit| {
            project.run(&["check"], &flat::program(project.library, states, edit))
        };
        for project in &projects {
            check(project, 0)?;
        }
        for (project, seconds) in projects.iter().zip(fastest_in_turns(10, &projects, check)?) {
            table.add(project.library.name(), 1e3 * seconds);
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
    let projects = Project::for_each_library()?.into_iter();
    let projects: Vec<_> = projects.map(Project::not_incremental).collect();
    let build = |project: &Project, _| {
        project.clean()?;
        project.run(&["build"], &flat::program(project.library, 6, 0))
    };
    for (project, seconds) in projects.iter().zip(fastest_in_turns(5, &projects, build)?) {
        table.add(project.library.name(), seconds);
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
        times.add(name, build(&program)?.min(build(&program)?));
        sizes.add(name, (project.release_code_size()? - overhead) as f64 / 1e3);
    }
    writeln!(report, "{times}\n{sizes}")?;
    Ok(())
}

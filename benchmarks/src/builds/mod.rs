//! The measurements of the compiler's work, on generated crates.

mod flat;
mod nested;
mod project;

use std::fmt::Write;

use anyhow::{Result, ensure};

use self::nested::Reach;
use self::project::{Library, Project, Usage};
use crate::contender::OURS;
use crate::table::{Table, Target};
use crate::work::{RUST_FSM, STATIG};

const CHECK: &[&str] = &["check"];
const RELEASE: &[&str] = &["build", "--release"];

/// Each one's best try. They take turns, so that a slow spell of the computer hits them all.
fn best_in_turns<T>(
    tries: usize,
    subjects: &[T],
    mut measure: impl FnMut(&T, usize) -> Result<Usage>,
) -> Result<Vec<Usage>> {
    let first = subjects.iter().map(|subject| measure(subject, 0));
    let mut best: Vec<_> = first.collect::<Result<_>>()?;
    for turn in 1..tries {
        for (subject, usage) in subjects.iter().zip(&mut best) {
            *usage = usage.least(measure(subject, turn)?);
        }
    }
    Ok(best)
}

pub fn check_after_edit(report: &mut String) -> Result<()> {
    const GUARDED: [(&str, usize); 2] = [("fsm!, a guard a state", 1), ("fsm!, a guard a row", 3)];
    // A project each, so that each edit finds its own last check.
    let plain = Project::for_each_library()?.into_iter();
    let mut subjects: Vec<_> = plain.map(|one| (one.library.name(), one, None)).collect();
    for (name, guards) in GUARDED {
        subjects.push((
            name,
            Project::ours_in(&format!("guards{guards}"))?,
            Some(guards),
        ));
    }

    for states in [100, 1000] {
        let title = format!("cargo check after editing a row: {states} states, three rows each");
        let mut table = Table::new(&title, "ms");
        for contender in [OURS, GUARDED[0].0, GUARDED[1].0] {
            table = table.target(Target {
                contender,
                ratio: 2.0,
                baselines: &[RUST_FSM],
            });
        }
        let best = best_in_turns(5, &subjects, |(_, project, guards), edit| {
            let program = match *guards {
                Some(guards) => flat::with_guards(states, guards, edit),
                None => flat::program(project.library, states, edit),
            };
            project.run(CHECK, &program)
        })?;
        for ((name, ..), usage) in subjects.iter().zip(best) {
            table.add(name, 1e3 * usage.seconds);
        }
        writeln!(report, "{table}")?;
    }
    Ok(())
}

pub fn cold_build(report: &mut String) -> Result<()> {
    let table = |unit| Table::new("A first cargo build of six states", unit);
    let mut processor = table("s of processor time");
    let mut clock = table("s on the clock").target(Target {
        contender: OURS,
        ratio: 1.5,
        baselines: &[STATIG],
    });
    let projects = Project::for_each_library()?.into_iter();
    let projects: Vec<_> = projects.map(Project::not_incremental).collect();
    let best = best_in_turns(2, &projects, |project, _| {
        project.clean()?;
        project.run(&["build"], &flat::program(project.library, 6, 0))
    })?;
    for (project, usage) in projects.iter().zip(best) {
        processor.add(project.library.name(), usage.seconds);
        clock.add(project.library.name(), usage.seconds_on_the_clock);
    }
    Ok(writeln!(report, "{processor}\n{clock}")?)
}

pub fn large_machines(report: &mut String) -> Result<()> {
    large_machine("half of whose rows lead far", Reach::OwnBlock, report)?;
    large_machine("all of whose rows lead far", Reach::Anywhere, report)
}

fn large_machine(rows: &str, reach: Reach, report: &mut String) -> Result<()> {
    let title = format!("A release build of 400 nested states, {rows}");
    let table = |unit, ratio| {
        Table::new(&title, unit).target(Target {
            contender: OURS,
            ratio,
            baselines: &[STATIG],
        })
    };
    let (mut time, mut code) = (table("s", 2.0), table("kB of code", 3.0));
    for library in [Library::Ours, Library::Statig] {
        let project = Project::new(library)?.not_incremental();
        project.run(RELEASE, nested::WITHOUT_A_MACHINE)?;
        let (overhead, program) = (
            project.release_code_size()?,
            nested::program(library, 400, reach),
        );
        let best = best_in_turns(2, &[()], |(), _| project.run(RELEASE, &program))?;
        time.add(library.name(), best[0].seconds);
        code.add(
            library.name(),
            (project.release_code_size()? - overhead) as f64 / 1e3,
        );
    }
    Ok(writeln!(report, "{time}\n{code}")?)
}

pub fn saves(report: &mut String) -> Result<()> {
    const SUBJECTS: [(&str, bool); 2] = [("without saves", false), ("with saves", true)];
    let mut table = Table::new("A release build of 30 states", "s").target(Target {
        contender: SUBJECTS[1].0,
        ratio: 2.5,
        baselines: &[SUBJECTS[0].0],
    });
    let project = Project::with_saves()?;
    let best = best_in_turns(5, &SUBJECTS, |&(_, saves), _| {
        project.run(RELEASE, &nested::with_data(30, saves))
    })?;
    for ((name, _), usage) in SUBJECTS.into_iter().zip(best) {
        table.add(name, usage.seconds);
    }
    Ok(writeln!(report, "{table}")?)
}

/// A program that can have any number of states, and the smaller of the two numbers to try.
type Family = (&'static str, fn(usize) -> String, usize);

pub fn growth(report: &mut String) -> Result<()> {
    let nested = |states| nested::program(Library::Ours, states, Reach::OwnBlock);
    let pushing = |states| flat::with_interrupts(states, true);
    let checked: [Family; 3] = [
        ("check, nested", nested, 300),
        ("check, timers", flat::with_timers, 300),
        ("check, `_` rows that push", pushing, 300),
    ];
    let built: [Family; 4] = [
        ("release, nested", nested, 50),
        ("release, timers", flat::with_timers, 50),
        (
            "release, `_` rows",
            |states| flat::with_interrupts(states, false),
            30,
        ),
        ("release, `_` rows that push", pushing, 30),
    ];
    let in_statig: Family = (
        "release, nested, in statig",
        |states| nested::program(Library::Statig, states, Reach::OwnBlock),
        50,
    );

    writeln!(report, "{GROWTH_HEADING}")?;
    let ours = Project::new(Library::Ours)?.not_incremental();
    for family in checked {
        writeln!(report, "{}", growth_of(family, &ours, CHECK)?)?;
    }
    for family in built {
        writeln!(report, "{}", growth_of(family, &ours, RELEASE)?)?;
    }
    let statig = Project::new(Library::Statig)?;
    Ok(writeln!(
        report,
        "{}",
        growth_of(in_statig, &statig, RELEASE)?
    )?)
}

const GROWTH_HEADING: &str = "
## Ten times the states; the target is at most 12 times each figure

| work | states | s | MB | kB of code |
|---|---|---|---|---|";

fn growth_of((name, program, states): Family, project: &Project, work: &[&str]) -> Result<String> {
    let code_size = || match work == RELEASE {
        true => project.release_code_size().map(Some),
        false => Ok(None),
    };
    project.run(work, nested::WITHOUT_A_MACHINE)?;
    let overhead = code_size()?.unwrap_or(0);
    let mut sizes = Vec::new();
    let best = best_in_turns(2, &[states, 10 * states], |&states, _| {
        let usage = project.run(work, &program(states))?;
        if let Some(size) = code_size()? {
            ensure!(size > overhead, "`{name}` is smaller than an empty program");
            sizes.push((size - overhead) as f64 / 1e3);
        }
        Ok(usage)
    })?;
    let code = match sizes[..] {
        [small, large, ..] => growth_cell(small, large),
        _ => String::new(),
    };
    Ok(growth_line(name, states, &best, &code))
}

pub fn diagrams(report: &mut String) -> Result<()> {
    const STATES: usize = 300;
    let project = Project::new(Library::Ours)?;
    let draw = |states| {
        project.run(&["build"], &nested::with_diagrams(states))?;
        Ok(best_in_turns(3, &[()], |(), _| project.run_debug_build())?[0])
    };
    let best = [STATES, 10 * STATES].map(draw).into_iter();
    let best: Vec<_> = best.collect::<Result<_>>()?;
    let line = growth_line("ten diagrams of each kind, unoptimised", STATES, &best, "");
    Ok(writeln!(report, "{GROWTH_HEADING}\n{line}")?)
}

fn growth_line(name: &str, states: usize, usages: &[Usage], code: &str) -> String {
    let seconds = growth_cell(usages[0].seconds, usages[1].seconds);
    let memory = growth_cell(usages[0].megabytes, usages[1].megabytes);
    let more = 10 * states;
    format!("| {name} | {states} to {more} | {seconds} | {memory} | {code} |")
}

fn growth_cell(small: f64, large: f64) -> String {
    let times = large / small;
    let verdict = if times <= 12.0 { "" } else { ", MISSED" };
    format!("{small:.2} to {large:.2} ({times:.1} times{verdict})")
}

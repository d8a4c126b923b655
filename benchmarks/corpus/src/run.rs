//! What a program says of its own run.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::cases::{Case, Contender};
use crate::workshop::Workshop;

#[derive(Clone, Copy)]
pub struct Run {
    /// Of the leaves and the world, before and after each event.
    pub checksum: u64,
    pub sends: u64,
    /// The events that changed a leaf or the world.
    pub effective: u64,
    pub ticks: u64,
    /// The size of the machine.
    pub bytes: u64,
    /// A checksum of what the calls returned, or zero if they return nothing.
    answers: u64,
}

impl Run {
    fn of(binary: &Path) -> Result<Self> {
        let output = Command::new(binary).output()?;
        let (name, errors) = (binary.display(), String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success(), "{name} failed:\n{errors}");
        let text = String::from_utf8(output.stdout)?;
        let numbers: Result<Vec<u64>, _> = text.split_whitespace().map(str::parse).collect();
        let Ok(&[checksum, sends, effective, ticks, bytes, answers]) = numbers.as_deref() else {
            bail!("{name} printed `{text}`");
        };
        Ok(Self {
            checksum,
            sends,
            effective,
            ticks,
            bytes,
            answers,
        })
    }
}

/// Runs each contender's program. It is an error if their checksums differ.
pub fn run_all(workshop: &Workshop, case: &Case) -> Result<Vec<(Contender, Run)>> {
    let run = |by| Ok((by, Run::of(&workshop.binary(case, by))?));
    let runs: Vec<_> = workshop.contenders(case).map(run).collect::<Result<_>>()?;
    let sums = runs.iter().map(|(by, run)| (by, run.checksum, run.answers));
    let sums: Vec<_> = sums.collect();
    let (_, checksum, answers) = sums[0];
    let agree = (sums.iter()).all(|its| its.1 == checksum && [answers, 0].contains(&its.2));
    ensure!(agree, "the contenders disagree on {}: {sums:x?}", case.name);
    Ok(runs)
}

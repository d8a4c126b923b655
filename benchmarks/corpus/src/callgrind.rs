//! Counts a program's instructions with callgrind.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const COUNTED: [&str; 3] = ["counted_send", "counted_tick", "counted_settle"];

/// One line of a profile.
struct Cost<'a> {
    object: &'a str,
    function: &'a str,
    address: u64,
    instructions: u64,
    /// These ran in a function that was called from the address.
    is_call: bool,
}

/// The instructions in all the calls of `send`, of `tick` and of `settle`.
pub fn count(binary: &Path) -> Result<[u64; 3]> {
    let profile = profile(binary)?;
    let totals = COUNTED.map(|function| {
        let costs = costs(&profile).filter(|cost| cost.function == function);
        costs.map(|cost| cost.instructions).sum()
    });
    ensure!(totals[0] > 0, "nothing counted in {}", binary.display());
    Ok(totals)
}

/// Writes the instructions that ran, each with how often it did, and returns the file.
pub fn write_listing(binary: &Path) -> Result<PathBuf> {
    let profile = profile(binary)?;
    let mut counts = HashMap::new();
    let is_own = |cost: &Cost| Path::new(cost.object).file_name() == binary.file_name();
    for cost in costs(&profile).filter(|cost| !cost.is_call && is_own(cost)) {
        *counts.entry(cost.address).or_insert(0) += cost.instructions;
    }
    let count_of = |line: &str| {
        let address = u64::from_str_radix(line.split_once(':')?.0.trim(), 16).ok()?;
        counts.get(&address).copied()
    };

    let options = ["-d", "-C", "-Mintel", "--no-show-raw-insn"];
    let assembly = output_of(Command::new("objdump").args(options).arg(binary))?;
    let mut listing = String::new();
    for function in assembly.split("\n\n") {
        let total: u64 = function.lines().filter_map(count_of).sum();
        if let Some(heading) = function.lines().next().filter(|_| total > 0) {
            writeln!(listing, "\n{total:8} in all: {heading}")?;
            for (count, line) in function.lines().filter_map(|at| Some((count_of(at)?, at))) {
                writeln!(listing, "{count:8} {line}")?;
            }
        }
    }
    let path = binary.with_extension("s");
    fs::write(&path, listing)?;
    Ok(path)
}

/// Runs the program, unless its last profile is newer than it.
fn profile(binary: &Path) -> Result<String> {
    let path = binary.with_extension("callgrind");
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&path) <= modified(binary) {
        let unfinished = binary.with_extension("unfinished");
        output_of(
            Command::new("valgrind")
                .args(["--tool=callgrind", "--dump-instr=yes", "--dump-line=no"])
                .args(["--compress-pos=no", "--compress-strings=no"])
                .args(COUNTED.map(|function| format!("--toggle-collect={function}")))
                .arg(format!("--callgrind-out-file={}", unfinished.display()))
                .arg(binary),
        )?;
        fs::rename(unfinished, &path)?;
    }
    Ok(fs::read_to_string(path)?)
}

fn costs(profile: &str) -> impl Iterator<Item = Cost<'_>> {
    let (mut object, mut function, mut follows_call) = ("", "", false);
    profile.lines().filter_map(move |line| {
        let is_call = std::mem::replace(&mut follows_call, line.starts_with("calls="));
        object = line.strip_prefix("ob=").unwrap_or(object);
        function = line.strip_prefix("fn=").unwrap_or(function);
        let (address, instructions) = line.strip_prefix("0x")?.split_once(' ')?;
        Some(Cost {
            object,
            function,
            address: u64::from_str_radix(address, 16).ok()?,
            instructions: instructions.parse().ok()?,
            is_call,
        })
    })
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = (command.output()).with_context(|| format!("can't run {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed:\n{errors}");
    Ok(String::from_utf8(output.stdout)?)
}

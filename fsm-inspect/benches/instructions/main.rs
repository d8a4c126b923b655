//! Counts what the inspector adds to a tick. It needs valgrind.
//!
//! The game is built outside the workspace, with the feature and without. A count covers every
//! thread, and is the difference between a long run and a short one.

#[expect(dead_code, reason = "it is built as a program of its own")]
mod game;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: [usize; 2] = [64, 384];
const MOST_IDLE: f64 = 20.0;
const MOST_RECORDING: f64 = 300.0;

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("instructions");
    create_game(&folder)?;
    build(&folder, "off", &[])?;
    build(&folder, "on", &["--features", "fsm-runtime/inspect"])?;

    println!(
        "| instructions in a tick | feature off | idle adds | recording adds |\n|---|--:|--:|--:|"
    );
    for work in game::WORKS {
        let off = per_tick(&folder, "off", work, false)?;
        let added = |records, most| -> Result<String> {
            let added = per_tick(&folder, "on", work, records)? - off;
            let verdict = if added <= most { "met" } else { "MISSED" };
            Ok(format!("{added:.1} (at most {most}: {verdict})"))
        };
        let (idle, recording) = (added(false, MOST_IDLE)?, added(true, MOST_RECORDING)?);
        println!("| {work} | {off:.1} | {idle} | {recording} |");
    }
    Ok(())
}

fn create_game(folder: &Path) -> Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (runtime, source) = (
        package.with_file_name("fsm-runtime"),
        package.join("benches/instructions/game.rs"),
    );
    let manifest = format!(
        "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n\
         [[bin]]\nname = \"game\"\npath = {source:?}\n\
         [dependencies]\nfsm-runtime = {{ path = {runtime:?} }}\n\
         [profile.release]\ncodegen-units = 1\n"
    );
    fs::create_dir_all(folder)?;
    fs::copy(
        package.with_file_name("Cargo.lock"),
        folder.join("Cargo.lock"),
    )?;
    Ok(fs::write(folder.join("Cargo.toml"), manifest)?)
}

fn build(folder: &Path, name: &str, features: &[&str]) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    run(cargo
        .args(["build", "--release", "--target-dir", "target"])
        .args(features)
        .current_dir(folder))?;
    fs::copy(folder.join("target/release/game"), folder.join(name))?;
    Ok(())
}

fn per_tick(folder: &Path, program: &str, work: &str, records: bool) -> Result<f64> {
    let count = |frames: usize| -> Result<f64> {
        let mut valgrind = Command::new("valgrind");
        // Without fair turns, the game's thread could keep the inspector's own from running.
        valgrind.args([
            "--tool=callgrind",
            "--fair-sched=yes",
            "--callgrind-out-file=callgrind.out",
        ]);
        valgrind
            .arg(folder.join(program))
            .args([work, &frames.to_string()]);
        run(valgrind
            .envs(records.then_some(("FSM_RECORD", "recordings")))
            .current_dir(folder))?;
        if records {
            fs::remove_dir_all(folder.join("recordings"))?;
        }
        let profile = fs::read_to_string(folder.join("callgrind.out"))?;
        let total = profile
            .lines()
            .find_map(|line| line.strip_prefix("totals: "));
        Ok(total.ok_or("callgrind gave no total")?.trim().parse()?)
    };
    let [short, long] = FRAMES;
    Ok((count(long)? - count(short)?) / ((long - short) * game::AGENTS) as f64)
}

fn run(command: &mut Command) -> Result<()> {
    let output = command
        .output()
        .map_err(|error| format!("can't run {command:?}: {error}"))?;
    match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

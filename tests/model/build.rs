//! Writes random machines and scripts for the seeds, as source for the tests to compile.

#[path = "src/generate/mod.rs"]
mod generate;
#[path = "tests/in_place_or_run/generate.rs"]
mod in_place_or_run;
#[path = "tests/plain_rust/generate.rs"]
mod plain_rust;
#[path = "src/render/mod.rs"]
mod render;
// Some of it is only for the interpreter.
#[allow(dead_code)]
#[path = "src/spec/mod.rs"]
mod spec;

use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs, io};

const DEFAULT_SEEDS: Range<u64> = 0..30;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=FSM_MODEL_SEEDS");
    let seeds = env::var("FSM_MODEL_SEEDS").map_or(DEFAULT_SEEDS, |text| {
        parse_range(&text).expect("FSM_MODEL_SEEDS should be a range such as `100..300`")
    });
    let directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));

    let scripts: String = seeds.clone().map(plain_rust::case).collect();
    fs::write(directory.join("scripts.rs"), scripts)?;

    // Each of these is several machines.
    let runs: String = seeds
        .clone()
        .step_by(2)
        .map(in_place_or_run::case)
        .collect();
    fs::write(directory.join("runs.rs"), runs)?;

    let mut modules = String::new();
    let mut cases = String::new();
    let timed = (seeds.clone().step_by(2)).map(|seed| generate::BY_TIME_ALONE + seed);
    let joining = (seeds.clone().step_by(10)).map(|seed| generate::WITH_JOINS + seed);
    for seed in seeds.chain(timed).chain(joining) {
        let module = format!("machine_{seed}");
        let source = render::module(&generate::machine(seed));
        fs::write(directory.join(format!("{module}.rs")), source)?;
        modules += &format!("mod {module};\n");
        cases += &format!("    Case::of::<{module}::Subject>({seed}),\n");
    }
    let index = format!("{modules}\npub const CASES: &[Case] = &[\n{cases}];\n");
    fs::write(directory.join("machines.rs"), index)
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

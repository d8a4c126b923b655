//! Writes a random machine and its patches for each seed, as source for the test to compile.

#[path = "src/generate.rs"]
mod generate;
#[path = "src/render.rs"]
mod render;
// Some of it is only for the test.
#[allow(dead_code)]
#[path = "src/spec.rs"]
mod spec;

use std::path::PathBuf;
use std::{env, fs, io};

const SEEDS: u64 = 6;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=FSM_PATCHES_FIRST_SEED");
    let first = env::var("FSM_PATCHES_FIRST_SEED").map_or(0, |text| {
        (text.parse()).expect("FSM_PATCHES_FIRST_SEED should be a number")
    });
    let (mut modules, mut cases) = (String::new(), String::new());
    for seed in first..first + SEEDS {
        let (old, patches) = generate::releases(seed);
        modules += &render::module(&format!("old_{seed}"), &old, &render::saver(&old));
        for (nth, new) in patches.iter().enumerate() {
            modules += &render::module(&format!("new_{seed}_{nth}"), new, "loader!();");
            cases += &format!("({seed}, {nth}, old_{seed}::save, new_{seed}_{nth}::load),\n");
        }
    }
    let directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let source = format!("{modules}\nconst CASES: &[Case] = &[\n{cases}];\n");
    fs::write(directory.join("machines.rs"), source)
}

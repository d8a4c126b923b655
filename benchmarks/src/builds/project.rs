//! A user's crate with one dependency, built with the versions that this package locks.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use object::{Object, ObjectSection, SectionKind};

use crate::contender::OURS;
use crate::work::{RUST_FSM, SMLANG, STATIG};

#[derive(Clone, Copy)]
pub enum Library {
    Ours,
    RustFsm,
    Statig,
    Smlang,
}

impl Library {
    pub const ALL: [Self; 4] = [Self::Ours, Self::RustFsm, Self::Statig, Self::Smlang];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => OURS,
            Self::RustFsm => RUST_FSM,
            Self::Statig => STATIG,
            Self::Smlang => SMLANG,
        }
    }
}

pub struct Project {
    pub library: Library,
    root: PathBuf,
    is_incremental: bool,
}

impl Project {
    pub fn new(library: Library) -> Result<Self> {
        let benchmarks = Path::new(env!("CARGO_MANIFEST_DIR"));
        let runtime = benchmarks.with_file_name("fsm-runtime");
        let (dependency, source) = match library {
            Library::Ours => ("fsm-runtime", format!("{{ path = {runtime:?} }}")),
            peer => (peer.name(), r#""*""#.to_owned()),
        };
        let manifest = format!(
            "[package]\nname = \"game\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [dependencies]\n{dependency} = {source}\n"
        );

        let root = env::current_exe()?.with_file_name("games").join(dependency);
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("Cargo.toml"), manifest)?;
        fs::copy(benchmarks.join("Cargo.lock"), root.join("Cargo.lock"))?;
        Ok(Self {
            library,
            root,
            is_incremental: true,
        })
    }

    pub fn for_each_library() -> Result<Vec<Self>> {
        Library::ALL.into_iter().map(Self::new).collect()
    }

    /// Cargo builds a path dependency incrementally, which is slower the first time. This builds
    /// ours as it does the peers, and any crate from a registry or from git.
    pub fn not_incremental(self) -> Self {
        Self {
            is_incremental: false,
            ..self
        }
    }

    /// Saves `program`, runs cargo, and returns the seconds that cargo took.
    pub fn run(&self, arguments: &[&str], program: &str) -> Result<f64> {
        fs::write(self.root.join("src/main.rs"), program)?;
        let start = Instant::now();
        self.cargo(arguments)?;
        Ok(start.elapsed().as_secs_f64())
    }

    pub fn clean(&self) -> Result<()> {
        self.cargo(&["clean"])
    }

    /// Bytes of instructions and constants in the last release build.
    pub fn release_code_size(&self) -> Result<u64> {
        let path = format!("target/release/game{}", env::consts::EXE_SUFFIX);
        let bytes = fs::read(self.root.join(path))?;
        let program = object::File::parse(bytes.as_slice())?;
        Ok(program
            .sections()
            .filter(|part| matches!(part.kind(), SectionKind::Text | SectionKind::ReadOnlyData))
            .map(|part| part.size())
            .sum())
    }

    fn cargo(&self, arguments: &[&str]) -> Result<()> {
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .args(["--offline", "--quiet", "--target-dir", "target"])
            .envs((!self.is_incremental).then_some(("CARGO_INCREMENTAL", "0")))
            .current_dir(&self.root)
            .output()?;
        ensure!(
            output.status.success(),
            "cargo failed in {}:\n{}",
            self.root.display(),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }
}

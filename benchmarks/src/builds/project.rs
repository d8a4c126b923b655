//! A user's crate that depends on one library, built with the versions that this package locks.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use object::{Object, ObjectSection, SectionKind};
use wait4::Wait4;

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

/// What a program took, with those that it started.
#[derive(Clone, Copy)]
pub struct Usage {
    /// Processor time, which other load disturbs less than it does the time on the clock.
    pub seconds: f64,
    pub seconds_on_the_clock: f64,
    /// The peak of the largest process.
    pub megabytes: f64,
}

impl Usage {
    fn of(command: &mut Command) -> Result<Self> {
        let start = Instant::now();
        let ended = command.stdout(Stdio::null()).spawn()?.wait4()?;
        ensure!(ended.status.success(), "failed: {command:?}");
        Ok(Self {
            seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            seconds_on_the_clock: start.elapsed().as_secs_f64(),
            megabytes: ended.rusage.maxrss as f64 / 1e6,
        })
    }

    pub fn least(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.min(other.seconds),
            seconds_on_the_clock: self.seconds_on_the_clock.min(other.seconds_on_the_clock),
            megabytes: self.megabytes.min(other.megabytes),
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
        match library {
            Library::Ours => Self::ours_in("fsm-runtime"),
            peer => Self::create(peer, peer.name(), &format!("{} = \"*\"", peer.name())),
        }
    }

    pub fn ours_in(folder: &str) -> Result<Self> {
        Self::create(Library::Ours, folder, &runtime(""))
    }

    pub fn with_saves() -> Result<Self> {
        let serde = "\nserde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"";
        Self::create(Library::Ours, "saves", &(runtime("\"serde\"") + serde))
    }

    fn create(library: Library, folder: &str, dependencies: &str) -> Result<Self> {
        let benchmarks = Path::new(env!("CARGO_MANIFEST_DIR"));
        let manifest = format!(
            "[package]\nname = \"game\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [dependencies]\n{dependencies}\n"
        );

        let root = env::current_exe()?.with_file_name("games").join(folder);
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

    /// Saves `program` and runs cargo.
    pub fn run(&self, arguments: &[&str], program: &str) -> Result<Usage> {
        let source = format!("#![allow(warnings)]\n{program}");
        fs::write(self.root.join("src/main.rs"), source)?;
        Usage::of(
            Command::new(env!("CARGO"))
                .args(arguments)
                .args(["--quiet", "--target-dir", "target"])
                .envs((!self.is_incremental).then_some(("CARGO_INCREMENTAL", "0")))
                .current_dir(&self.root),
        )
    }

    pub fn clean(&self) -> Result<()> {
        self.run(&["clean"], "").map(drop)
    }

    /// Runs the last build without optimisation.
    pub fn run_debug_build(&self) -> Result<Usage> {
        Usage::of(&mut Command::new(self.binary("debug")))
    }

    /// Bytes of instructions and constants in the last release build.
    pub fn release_code_size(&self) -> Result<u64> {
        let bytes = fs::read(self.binary("release"))?;
        let program = object::File::parse(bytes.as_slice())?;
        Ok(program
            .sections()
            .filter(|part| matches!(part.kind(), SectionKind::Text | SectionKind::ReadOnlyData))
            .map(|part| part.size())
            .sum())
    }

    fn binary(&self, profile: &str) -> PathBuf {
        let suffix = env::consts::EXE_SUFFIX;
        self.root.join(format!("target/{profile}/game{suffix}"))
    }
}

fn runtime(features: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fsm-runtime");
    format!("fsm-runtime = {{ path = {path:?}, features = [{features}] }}")
}

//! The cargo workspace in which the programs are built.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cases::{Case, Contender};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    Debug,
}

/// Ours is built with cargo's defaults, as a user's machine is. The baselines get one codegen
/// unit, which helps them inline, and a package of their own, which outlasts changes to `fsm!`.
const MANIFEST: &str = r#"[workspace]
members = ["ours", "baselines"]
resolver = "3"

[profile.dev]
incremental = false

[profile.release.package.baselines]
codegen-units = 1
"#;

pub struct Workshop {
    root: PathBuf,
    seed: u64,
    pub profile: Profile,
}

impl Workshop {
    pub fn new(seed: u64, profile: Profile) -> Result<Self> {
        let benchmarks = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
        let root = benchmarks.join("target/corpus");
        let runtime = benchmarks.with_file_name("fsm-runtime");
        write_if_changed(&root.join("Cargo.toml"), MANIFEST)?;
        for (package, dependency) in [
            ("ours", format!("fsm-runtime = {{ path = {runtime:?} }}")),
            ("baselines", r#"statig = "0.4""#.to_owned()),
        ] {
            let manifest = format!(
                "[package]\nname = \"{package}\"\nedition = \"2024\"\n\n\
                 [dependencies]\n{dependency}\n"
            );
            write_if_changed(&root.join(package).join("Cargo.toml"), &manifest)?;
            write_if_changed(&root.join(package).join("src/lib.rs"), "")?;
        }
        fs::copy(benchmarks.join("Cargo.lock"), root.join("Cargo.lock"))?;
        Ok(Self {
            root,
            seed,
            profile,
        })
    }

    /// statig is compared only in release.
    pub fn contenders<'a>(&self, case: &'a Case) -> impl Iterator<Item = Contender> + use<'a> {
        let is_release = self.profile == Profile::Release;
        let contenders = case.programs.iter().map(|(contender, _)| *contender);
        contenders.filter(move |&contender| is_release || contender != Contender::Statig)
    }

    pub fn build(&self, cases: &[Case]) -> Result<()> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--keep-going", "--target-dir", "target"]);
        cargo.args((self.profile == Profile::Release).then_some("--release"));
        for case in cases {
            for (contender, program) in &case.programs {
                write_if_changed(&self.source(case, *contender), program)?;
            }
            for contender in self.contenders(case) {
                cargo.args(["--bin", &self.name(case, contender)]);
            }
        }
        let status = cargo.current_dir(&self.root).status()?;
        ensure!(status.success(), "cargo failed in {}", self.root.display());
        Ok(())
    }

    pub fn source(&self, case: &Case, contender: Contender) -> PathBuf {
        let package = match contender {
            Contender::Fsm => "ours",
            _ => "baselines",
        };
        let name = self.name(case, contender);
        self.root.join(format!("{package}/src/bin/{name}.rs"))
    }

    pub fn binary(&self, case: &Case, contender: Contender) -> PathBuf {
        let folder = match self.profile {
            Profile::Release => "target/release",
            Profile::Debug => "target/debug",
        };
        self.root.join(folder).join(self.name(case, contender))
    }

    fn name(&self, case: &Case, contender: Contender) -> String {
        format!("{}-seed{}-{contender:?}", case.name, self.seed).to_lowercase()
    }
}

/// Cargo rebuilds whatever was written to.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, text)?)
}

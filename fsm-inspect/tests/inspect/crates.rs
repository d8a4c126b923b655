//! Whole packages, built and run by Cargo as a user's would be.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use fsm_inspect::Recording;

use crate::support::{Page, folder, list, text};

struct Package(PathBuf);

impl Package {
    fn new(name: &str, more_manifest: &str) -> Self {
        let (package, ours) = (Self(folder()), Path::new(env!("CARGO_MANIFEST_DIR")));
        let runtime = ours.with_file_name("fsm-runtime");
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n\
             [dependencies]\nfsm-runtime = {{ path = {runtime:?}, features = [\"inspect\"] }}\n\
             [profile.dev]\ndebug = \"line-tables-only\"\n{more_manifest}"
        );
        package.write("Cargo.toml", &manifest);
        fs::copy(
            ours.with_file_name("Cargo.lock"),
            package.0.join("Cargo.lock"),
        )
        .unwrap();
        package
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// It builds in our own target folder, which has the dependencies.
    fn cargo(&self, arguments: &str) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .arg("--offline")
            .args(arguments.split(' '))
            .current_dir(&self.0);
        cargo
            .env("CARGO_TARGET_DIR", target())
            .env_remove("FSM_RUN");
        succeed(cargo.env("FSM_RECORD", self.recordings()));
    }

    fn recordings(&self) -> PathBuf {
        self.0.join("recordings")
    }

    /// The status and the report of `coverage --fail-under 100`, after the tests.
    fn coverage(&self) -> (i32, String) {
        self.cargo("test --tests");
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-inspect"));
        let output = command
            .args(["coverage", "--fail-under", "100"])
            .arg(self.recordings())
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
        )
    }
}

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

fn succeed(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(
        status.success(),
        "{status}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap()
}

const DOOR: &str =
    "fsm_runtime::fsm! { pub machine Door; states { Shut, Open } events { Push, Pull }
    transitions { Shut + Push => Open,
        Open + Pull => Shut } }";

#[test]
fn coverage_is_of_the_crate_as_it_is() {
    let package = Package::new("covered", "");
    let test = |body| format!("mod common; use common::*; #[test] fn it() {{ {body}; }}");
    package.write("src/lib.rs", "#![no_std] #![forbid(unsafe_code)] fsm_runtime::fsm! { pub machine Bell; states { Still } transitions {} }");
    package.write("tests/common/mod.rs", DOOR);
    package.write("tests/push.rs", &test("Door::new().send(DoorEvent::Push)"));
    package.write(
        "tests/pull.rs",
        &test("Door::starting_in(DoorState::Open).send(DoorEvent::Pull)"),
    );
    let door = "Door (tests/common/mod.rs:1): 2 of 2 rows, 2 of 2 states\n";
    let report = format!(
        "Bell (src/lib.rs:1): 0 of 0 rows, 0 of 1 states, never called\n  \
         src/lib.rs:1: state never reached: Still\n{door}Coverage: 80.0%\n"
    );
    assert_eq!(package.coverage(), (1, report));

    package.write("src/lib.rs", "");
    let old = |count| format!("Left out {count} of the recordings, from before the last run.\n");
    assert_eq!(
        package.coverage(),
        (0, format!("{door}{}Coverage: 100.0%\n", old(3)))
    );

    fs::remove_file(package.0.join("tests/pull.rs")).unwrap();
    let report = format!(
        "Door (tests/common/mod.rs:1): 1 of 2 rows, 2 of 2 states\n  \
         tests/common/mod.rs:3: row never taken: Open + Pull => Shut\n{}Coverage: 75.0%\n",
        old(5)
    );
    assert_eq!(package.coverage(), (1, report));

    package.write("tests/common/mod.rs", &DOOR.replace("Open", "Ajar"));
    package.cargo("test --tests");
    let page = Page::of(&package.recordings());
    assert_eq!(list(&page.get("view")["overview"]["machines"]).len(), 1);
    assert_eq!(
        text(&page.get("chart?machine=0")["machine"]["states"][1]["name"]),
        "Ajar"
    );
    assert_eq!(fs::read_dir(package.recordings()).unwrap().count(), 7);
}

/// Loads the library again and again. Each time it must be new, and so have played only once.
#[cfg(target_os = "linux")]
const HOST: &str = r#"
use std::ffi::{CString, c_char, c_void};
unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> extern "C" fn(bool) -> u32;
    fn dlclose(library: *mut c_void) -> i32;
}
fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let (path, shuts_down) = (CString::new(&*arguments[1]).unwrap(), arguments[2] == "true");
    let round = || unsafe {
        let library = dlopen(path.as_ptr(), 2);
        print!("{} ", dlsym(library, c"play".as_ptr())(shuts_down));
        dlclose(library);
    };
    std::thread::scope(|scope| scope.spawn(round).join().unwrap());
    (0..3).for_each(|_| round());
}"#;

#[test]
#[cfg(target_os = "linux")]
fn a_library_can_be_reloaded() {
    let package = Package::new("reloaded", "[lib]\ncrate-type = [\"cdylib\"]");
    let play = r#"#[unsafe(no_mangle)] extern "C" fn play(shuts_down: bool) -> u32 {
        static PLAYS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(1);
        let mut door = Door::new();
        door.tick(0.1);
        door.send(DoorEvent::Push);
        if shuts_down { fsm_runtime::inspect::shut_down() }
        PLAYS.fetch_add(1, std::sync::atomic::Ordering::SeqCst)
    }"#;
    package.write("src/lib.rs", &format!("{DOOR}\n{play}"));
    package.write("src/bin/reloading-host.rs", HOST);
    package.cargo("build");
    let plays = |variable: &str, value: &Path, shuts_down: bool| {
        let mut host = Command::new(target().join("debug/reloading-host"));
        host.arg(target().join("debug/libreloaded.so"))
            .arg(shuts_down.to_string());
        succeed(host.env(variable, value))
    };

    let (recordings, on) = (package.recordings(), Path::new("1"));
    assert_eq!(plays("FSM_LOG", Path::new("0"), false), "1 1 1 1 ");
    for (variable, value) in [
        ("FSM_LOG", on),
        ("FSM_INSPECT", on),
        ("FSM_RECORD", &*recordings),
    ] {
        assert_eq!(plays(variable, value, true), "1 1 1 1 ", "{variable}");
    }
    let report = Recording::open(&recordings).unwrap().coverage().to_string();
    assert!(
        report.ends_with("Open + Pull => Shut\nCoverage: 75.0%\n"),
        "{report}"
    );
    for _ in 0..20 {
        assert_eq!(plays("FSM_INSPECT", on, false), "1 2 3 4 ");
        assert_eq!(plays("FSM_RECORD", &recordings, false), "1 2 3 4 ");
    }
}

#[test]
fn a_closed_stderr_doesnt_abort_a_game() {
    let package = Package::new("aborting", "");
    package.write(
        "src/main.rs",
        &format!("{DOOR} fn main() {{ Door::new().send(DoorEvent::Push); }}"),
    );
    package.cargo("rustc -- -C panic=abort");
    let (_, closed) = std::io::pipe().unwrap();
    succeed(
        Command::new(target().join("debug/aborting"))
            .env("FSM_LOG", "1")
            .stderr(closed),
    );
}

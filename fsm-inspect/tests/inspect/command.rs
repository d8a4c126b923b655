//! The `fsm-inspect` command.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use fsm_runtime::{fsm, inspect};

use crate::support::{Page, folder, game, record, run};

const LINE: u32 = line!() + 2;
fsm! {
    machine Valve;
    states { Shut, Open, Burst }
    events { Turn, Strain }
    transitions {
        Shut + Turn => Open,
        Shut + Strain => Burst,
        #[cfg(any())]
        Open + Turn => Shut,
    }
}

fn play() {
    let mut valve = Valve::new();
    inspect::label(&mut valve, "</script><b>{{nonce}}");
    let strain = std::env::var_os("STRAIN").is_some();
    valve.send(if strain {
        ValveEvent::Strain
    } else {
        ValveEvent::Turn
    });
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-inspect"));
    command
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command
}

/// The status, and all that was printed.
fn outcome(folder: &Path, arguments: &str) -> (i32, String) {
    let output = command(folder, arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn coverage_names_what_was_missed_and_adds_up_processes() {
    let mut game = game(play);
    let (folder, file) = (folder(), file!());
    run(game.env("FSM_RECORD", &folder));
    let report = format!(
        "Valve ({file}:{LINE}): 1 of 2 rows, 2 of 3 states\n  \
         {file}:{}: state never reached: Burst\n  \
         {file}:{}: row never taken: Shut + Strain => Burst\n\
         Coverage: 60.0%\n",
        LINE + 1,
        LINE + 5,
    );
    assert_eq!(outcome(&folder, "coverage . --fail-under 60"), (0, report));
    assert_eq!(outcome(&folder, "coverage . --fail-under 60.1").0, 1);

    run(game.env("STRAIN", "1"));
    let report = format!("Valve ({file}:{LINE}): 2 of 2 rows, 3 of 3 states\nCoverage: 100.0%\n");
    assert_eq!(outcome(&folder, "coverage --fail-under=100 ."), (0, report));
}

#[test]
fn an_export_keeps_text_as_text() {
    let folder = record(play);
    assert_eq!(outcome(&folder, "export . out.html"), (0, String::new()));
    let html = fs::read_to_string(folder.join("out.html")).unwrap();
    assert!(html.contains(r"\u003c/script>\u003cb>{{nonce}}") && !html.contains("<b>"));
}

#[test]
fn open_serves_the_recording() {
    let mut child = command(&record(play), "open .")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let line = line.unwrap().unwrap();
    let why = std::panic::catch_unwind(|| Page::at(&line).why(1));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(why.unwrap(), ["Turn: Shut -> Open", "  Shut + Turn: taken"]);
}

#[test]
fn mistakes_are_explained() {
    let folder = record(play);
    for (arguments, reason) in [
        ("", "a command is needed"),
        ("cover .", "there is no command `cover`"),
        ("export .", "`export` takes a folder and the file to write"),
        (
            "export . game.fsmrec",
            "the file to write must end in .html",
        ),
        ("export . nowhere/out.html", "can't write nowhere/out.html"),
        ("coverage . --fail-under NaN", "a percentage from 0 to 100"),
        ("open . --fail-under 5", "invalid option '--fail-under'"),
        ("coverage nowhere", "can't read nowhere"),
    ] {
        let (status, said) = outcome(&folder, arguments);
        assert!(status == 2 && said.contains(reason), "{arguments}: {said}");
    }
    assert_eq!(outcome(&folder, "--help").0, 0);
}

//! The `fsm-inspect` command.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use fsm_runtime::{fsm, inspect};

use crate::recordings::VERSION_1;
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

/// The part of the report that is about the machine of this name.
fn coverage_of(name: &str, folder: &Path) -> String {
    let (status, report) = outcome(folder, "coverage . --fail-under 0.1");
    assert_eq!(status, 0);
    let mut lines = report.lines().skip_while(|line| !line.starts_with(name));
    let first = lines.next().into_iter();
    let lines = first.chain(lines.take_while(|line| line.starts_with(' ')));
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn coverage_names_what_was_missed_and_adds_up_processes() {
    let mut game = game(play);
    let (folder, file) = (folder(), file!());
    run(game.env("FSM_RECORD", &folder));
    let report = format!(
        "Valve ({file}:{LINE}): 1 of 2 rows, 2 of 3 states\n  \
         {file}:{}: state never reached: Burst\n  \
         {file}:{}: row never taken: Shut + Strain => Burst\n",
        LINE + 1,
        LINE + 5,
    );
    assert_eq!(coverage_of("Valve", &folder), report);

    run(game.env("STRAIN", "1"));
    let report = format!("Valve ({file}:{LINE}): 2 of 2 rows, 3 of 3 states\n");
    assert_eq!(coverage_of("Valve", &folder), report);
    run(game.env("FSM_RUN", "another"));
    assert!(coverage_of("Valve", &folder).contains("1 of 2 rows"));
}

#[test]
fn the_limit_is_met_by_exactly_that_percentage() {
    let folder = folder();
    fs::write(folder.join("cut.fsmrec"), &VERSION_1[..VERSION_1.len() - 1]).unwrap();
    assert_eq!(outcome(&folder, "coverage . --fail-under 60").0, 0);
    assert_eq!(outcome(&folder, "coverage --fail-under=60.1 .").0, 1);
}

#[test]
fn each_way_through_a_row_is_covered_by_itself() {
    let line = line!() + 2;
    fsm! {
        machine Fork;
        states { A, B, C }
        events { Go(bool), Back }
        transitions {
            A + Go(left) => if left { B } else { C },
            B | C + Back => A,
            A => if false { C },
        }
    }
    let folder = record(|| {
        let mut fork = Fork::new();
        fork.settle();
        fork.send(ForkEvent::Go(true));
        fork.send(ForkEvent::Back);
        fork.force(ForkState::C);
    });
    let missed = |below, what| {
        format!(
            "  {}:{}: arrow never taken: {what}\n",
            file!(),
            line + below
        )
    };
    let report = [
        format!(
            "Fork ({}:{line}): 3 of 3 rows, 3 of 3 states, 2 of 5 arrows\n",
            file!()
        ),
        missed(4, "from A to C, of A + Go(left) => B or C"),
        missed(5, "from C, of B | C + Back => A"),
        missed(6, "from A to C, of A => C or stay"),
    ];
    assert_eq!(coverage_of("Fork", &folder), report.concat());
}

#[test]
fn an_export_keeps_the_labelled_and_the_latest() {
    let folder = record(|| {
        for number in 1..=300 {
            let mut valve = Valve::new();
            valve.settle();
            if number == 150 {
                inspect::label(&mut valve, "suspect");
            }
        }
    });
    assert_eq!(outcome(&folder, "export . out.html").0, 0);
    let html = fs::read_to_string(folder.join("out.html")).unwrap();
    let has = |number| html.contains(&format!("\"number\":{number},\"label\""));
    assert_eq!(
        [1, 150, 201, 202, 300].map(has),
        [false, true, false, true, true]
    );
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

//! The `fsm-inspect` command, which reads recordings.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use fsm_inspect::Recording;
use lexopt::prelude::*;

const USAGE: &str = "\
Reads what a game recorded with FSM_RECORD=DIR and `--features fsm-runtime/inspect`.

Usage:
  fsm-inspect open DIR [--port PORT]                 Serve the page, and print its address
  fsm-inspect export DIR OUT.html                    Write the page as one file
  fsm-inspect coverage DIR [--fail-under PERCENT]    List what was never reached

Only the last run in DIR counts, and DIR may also be one recording.
The status is 1 if coverage is under PERCENT, and 2 for an error.
";

enum Command {
    Print(&'static str),
    Open { from: PathBuf, port: u16 },
    Export { from: PathBuf, to: PathBuf },
    Coverage { from: PathBuf, least: f64 },
}

fn main() -> ExitCode {
    let command = parse().map_err(|error| format!("{error}\n\n{}", USAGE.trim_end()).into());
    command.and_then(run).unwrap_or_else(|error| {
        eprintln!("fsm-inspect: {error}");
        ExitCode::from(2)
    })
}

fn parse() -> Result<Command, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let (mut name, mut paths, mut port, mut least) = (None, Vec::<PathBuf>::new(), 0, 0.0);
    while let Some(argument) = parser.next()? {
        match (argument, name.as_deref()) {
            (Short('h') | Long("help"), _) => return Ok(Command::Print(USAGE)),
            (Short('V') | Long("version"), _) => {
                return Ok(Command::Print(concat!(
                    "fsm-inspect ",
                    env!("CARGO_PKG_VERSION"),
                    "\n"
                )));
            }
            (Long("port"), Some("open")) => port = parser.value()?.parse()?,
            (Long("fail-under"), Some("coverage")) => least = parser.value()?.parse()?,
            (Value(value), None) => name = Some(value.string()?),
            (Value(value), Some(_)) => paths.push(value.into()),
            (other, _) => return Err(other.unexpected()),
        }
    }
    if !(0.0..=100.0).contains(&least) {
        return Err("--fail-under takes a percentage from 0 to 100".into());
    }
    match (name.as_deref(), &paths[..]) {
        (Some("open"), [from]) => Ok(Command::Open {
            from: from.clone(),
            port,
        }),
        (Some("export"), [from, to]) => Ok(Command::Export {
            from: from.clone(),
            to: to.clone(),
        }),
        (Some("coverage"), [from]) => Ok(Command::Coverage {
            from: from.clone(),
            least,
        }),
        (Some(name @ ("open" | "coverage")), _) => Err(format!("`{name}` takes one folder").into()),
        (Some("export"), _) => Err("`export` takes a folder and the file to write".into()),
        (Some(name), _) => Err(format!("there is no command `{name}`").into()),
        (None, _) => Err("a command is needed".into()),
    }
}

fn run(command: Command) -> Result<ExitCode, Box<dyn Error>> {
    match command {
        Command::Print(text) => print(text)?,
        Command::Open { from, port } => {
            let served = Recording::open(from)?.serve(port);
            let address =
                served.map_err(|error| format!("can't listen on port {port}: {error}"))?;
            print(&format!("fsm-inspect: open {address}\n"))?;
            loop {
                std::thread::park();
            }
        }
        Command::Export { from, to } => {
            if to
                .extension()
                .is_none_or(|extension| extension != "html" && extension != "htm")
            {
                return Err(format!(
                    "the file to write must end in .html, unlike {}",
                    to.display()
                )
                .into());
            }
            let written = std::fs::write(&to, Recording::open(from)?.to_html()?);
            written.map_err(|error| format!("can't write {}: {error}", to.display()))?;
        }
        Command::Coverage { from, least } => {
            let recording = Recording::open(from)?;
            let coverage = recording.coverage();
            print(&coverage.to_string())?;
            if coverage.percent() < least {
                eprintln!("fsm-inspect: coverage is under {least}%");
                return Ok(ExitCode::FAILURE);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

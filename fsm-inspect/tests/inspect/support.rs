//! Games in processes of their own, and a client for the page's server.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use fsm_inspect::Recording;
use serde_json::Value;

const IS_GAME: &str = "FSM_TEST_IS_GAME";

fn test_name() -> String {
    thread::current().name().unwrap().into()
}

/// A command that runs `play` in a new process. That process runs the calling test up to here.
pub fn game(play: impl FnOnce()) -> Command {
    if env::var_os(IS_GAME).is_some() {
        play();
        std::process::exit(0);
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args([&test_name(), "--exact", "--nocapture", "--include-ignored"])
        .env(IS_GAME, "1");
    for variable in ["FSM_INSPECT", "FSM_LOG", "FSM_RECORD"] {
        command.env_remove(variable);
    }
    command
}

/// Runs a game that must succeed, and gives what it printed on stderr.
pub fn run(game: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = game.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert!(status.success(), "{stderr}");
    let has_played = !String::from_utf8_lossy(&stdout).contains("test result");
    assert!(has_played, "the new process never reached the game");
    stderr
}

/// An empty folder for the calling test.
pub fn folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test_name().replace("::", "-"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The folder in which `play` was recorded.
pub fn record(play: impl FnOnce()) -> PathBuf {
    let mut game = game(play);
    let folder = folder();
    run(game.env("FSM_RECORD", &folder));
    folder
}

/// The page of a recording of `play`.
pub fn replay(play: impl FnOnce()) -> Page {
    Page::of(&record(play))
}

/// Runs `play` in a process that serves its own page.
pub fn live(play: impl FnOnce(&Page)) {
    run(&mut game(|| {
        play(&Page::at(&fsm_runtime::inspect::serve(0).unwrap()))
    }));
}

/// Waits until `probe` gives a value.
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

pub struct Page {
    pub host: String,
    pub secret: String,
}

impl Page {
    pub fn at(address: &str) -> Self {
        let parts: Vec<_> = address.split('/').collect();
        Self {
            host: parts[2].into(),
            secret: parts[3].into(),
        }
    }

    pub fn of(recordings: &Path) -> Self {
        Self::at(&Recording::open(recordings).unwrap().serve(0).unwrap())
    }

    /// The status and body of the answer to these bytes.
    pub fn exchange(&self, request: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }

    pub fn ask(&self, method: &str, route: &str) -> (u16, String) {
        let Self { host, secret } = self;
        self.exchange(&format!(
            "{method} /{secret}/{route} HTTP/1.1\r\nHost: {host}\r\n\r\n"
        ))
    }

    pub fn get(&self, route: &str) -> Value {
        let (status, body) = self.ask("GET", route);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    pub fn post(&self, route: &str) {
        assert_eq!(self.ask("POST", route), (200, "null".into()));
    }

    /// A call of the first instance of the first machine.
    pub fn moment(&self, call: u32) -> Value {
        let moment = self.get(&format!("view?machine=0&instance=1&call={call}"))["moment"].take();
        assert_eq!(moment["call"], call);
        moment
    }

    /// What the page says of that call: a line for each step, verdict and notice.
    pub fn why(&self, call: u32) -> Vec<String> {
        let (moment, chart) = (self.moment(call), self.get("chart?machine=0"));
        let row = |index: &Value| {
            let row = &chart["machine"]["rows"][index.as_u64().unwrap() as usize];
            let parts = ["source", "trigger", "guard"].map(|part| text(&row[part]));
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let mut lines = Vec::new();
        for step in list(&moment["steps"]) {
            lines.push(format!(
                "{}: {}",
                text(&step["title"]),
                text(&step["result"])
            ));
            lines.extend(list(&step["rows"]).iter().map(|verdict| {
                let by = (!verdict["by"].is_null()).then(|| format!(" {}", row(&verdict["by"])));
                format!(
                    "  {}: {}{}",
                    row(&verdict["row"]),
                    text(&verdict["words"]),
                    by.unwrap_or_default()
                )
            }));
        }
        lines.extend(
            list(&moment["notices"])
                .iter()
                .map(|notice| text(notice).into()),
        );
        lines
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

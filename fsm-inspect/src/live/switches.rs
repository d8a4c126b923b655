//! Turning the inspector's parts on, by a call or by a variable.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::{env, io, thread};

use super::{control, native, say, sinks, steps};

const OFF: u8 = 0;
const ON: u8 = 1;
/// The variables have not been read.
const UNKNOWN: u8 = 2;

static MODE: AtomicU8 = AtomicU8::new(UNKNOWN);
static VARIABLES: Once = Once::new();
/// This process is a fork of one with an inspector. It has that one's locks, but not its threads.
static IS_FORKED: AtomicBool = AtomicBool::new(false);
/// The page outlasts `main`.
static STAYS: AtomicBool = AtomicBool::new(false);

/// False once it is known that nothing is on. This is all that an idle inspector costs.
#[inline(always)]
pub fn may_be_on() -> bool {
    MODE.load(Relaxed) != OFF
}

#[inline(always)]
pub fn is_on() -> bool {
    match MODE.load(Relaxed) {
        UNKNOWN => read_variables(),
        mode => mode == ON,
    }
}

/// Serves the page on this port of the loopback interface, or on any free one for 0, and gives the
/// address to open. A second call gives the first one's address. `FSM_INSPECT` does the same.
///
/// # Errors
/// If the port is taken.
pub fn serve(port: u16) -> io::Result<String> {
    read_variables();
    turn_on(|| sinks::add_page(port))
}

/// Records this process in a new file in `folder`, and gives the file's path. A second call gives
/// the first one's path. `FSM_RECORD` does the same.
///
/// # Errors
/// If the folder can't be made or written to.
pub fn record(folder: impl AsRef<Path>) -> io::Result<PathBuf> {
    read_variables();
    turn_on(|| sinks::add_recording(folder.as_ref()))
}

/// Prints a line on stderr for each step from now on. `FSM_LOG` does the same.
pub fn log() {
    read_variables();
    start_steps(steps::LOG);
}

/// Gives `tracing` a `DEBUG` event with the target `fsm` for each step from now on.
pub fn trace() {
    read_variables();
    start_steps(steps::TRACE);
}

/// Writes what has been recorded so far. That happens anyway 50 times a second, and at exit.
pub fn flush() {
    if may_be_on() {
        sinks::drain();
    }
}

/// Turns the inspector off: it finishes the recording, closes the page, and ends its threads.
///
/// A game in a library must call this before it is unloaded, while no other thread is in a machine.
/// Until then the inspector keeps the library loaded, and a reload would give the old code.
pub fn shut_down() {
    VARIABLES.call_once(|| ());
    if MODE.swap(OFF, Relaxed) == ON {
        steps::turn_off();
        sinks::finish();
        control::for_page(control::Control::let_go);
        sinks::close();
    }
}

/// A program or library with a machine in it is being loaded. Coverage needs a recording of it
/// even if no machine is ever called.
pub fn on_load() {
    static LOADED: Once = Once::new();
    LOADED.call_once(|| {
        if variable("FSM_RECORD").is_some() {
            watch_process();
        }
    });
}

fn watch_process() {
    extern "C" fn forked() {
        if VARIABLES.is_completed() {
            IS_FORKED.store(true, Relaxed);
            MODE.store(OFF, Relaxed);
        }
    }

    extern "C" fn exiting() {
        if !VARIABLES.is_completed() {
            record_as_asked(sinks::record_no_calls);
        } else if may_be_on() && sinks::finish() && STAYS.load(Relaxed) {
            say(format_args!(
                "the program has ended; its page stays until you press Ctrl+C"
            ));
            loop {
                thread::sleep(std::time::Duration::MAX);
            }
        }
    }

    static WATCHED: Once = Once::new();
    WATCHED.call_once(|| {
        native::in_forked_child(forked);
        native::atexit(exiting);
    });
}

fn turn_on<T>(start: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    if IS_FORKED.load(Relaxed) {
        return Err(io::Error::other(
            "the inspector can't run in a forked child",
        ));
    }
    watch_process();
    start().inspect(|_| MODE.store(ON, Relaxed))
}

fn start_steps(output: u8) {
    let _ = turn_on(|| {
        steps::turn_on(output);
        Ok(())
    });
}

/// Its value, unless that is a way of saying no.
fn variable(name: &str) -> Option<OsString> {
    let is_no = |value: &OsString| {
        ["", "0", "off", "false", "no"]
            .iter()
            .any(|no| value.eq_ignore_ascii_case(no))
    };
    env::var_os(name).filter(|value| !is_no(value))
}

/// Acts on the variables, once. Says whether anything is on.
#[cold]
fn read_variables() -> bool {
    VARIABLES.call_once(|| {
        record_as_asked(|folder| turn_on(|| sinks::add_recording(folder)).map(drop));
        if let Some(value) = variable("FSM_INSPECT") {
            serve_as_asked(&value.to_string_lossy());
        }
        if variable("FSM_LOG").is_some() {
            start_steps(steps::LOG);
        }
        let _ = MODE.compare_exchange(UNKNOWN, OFF, Relaxed, Relaxed);
    });
    MODE.load(Relaxed) == ON
}

fn record_as_asked(record: impl FnOnce(&Path) -> io::Result<()>) {
    if let Some(folder) = variable("FSM_RECORD").map(PathBuf::from) {
        if let Err(error) = record(&folder) {
            say(format_args!(
                "can't record in {}: {error}",
                folder.display()
            ));
        }
    }
}

fn serve_as_asked(value: &str) {
    STAYS.store(value == "stay", Relaxed);
    let port = match (value, value.parse()) {
        ("stay", _) | (_, Ok(1)) => 0,
        (_, Ok(port)) => port,
        _ => {
            return say(format_args!(
                "FSM_INSPECT must be 1, `stay` or a port, not `{value}`"
            ));
        }
    };
    match turn_on(|| sinks::add_page(port)) {
        Ok(address) => say(format_args!("open {address}")),
        Err(error) => say(format_args!("can't listen on port {port}: {error}")),
    }
}

//! Turning the inspector's parts on, by a call or by a variable.

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::{say, sinks, steps};
use crate::server::Server;

const OFF: u8 = 0;
const ON: u8 = 1;
/// The variables have not been read.
const UNKNOWN: u8 = 2;

static MODE: AtomicU8 = AtomicU8::new(UNKNOWN);

/// False once it is known that nothing is on. This is all that an idle inspector costs.
#[inline(always)]
pub fn may_be_on() -> bool {
    MODE.load(Relaxed) != OFF
}

#[inline(always)]
pub fn is_on() -> bool {
    MODE.load(Relaxed) == ON || read_variables()
}

/// Serves the page on this port of the loopback interface, or on any free one for 0, and gives the
/// address to open. A second call gives the first one's address. `FSM_INSPECT` does the same.
///
/// # Errors
/// If the port is taken.
pub fn serve(port: u16) -> io::Result<String> {
    read_variables();
    start_serving(port)
}

/// Records this process in a new file in `folder`, and gives the file's path. A second call gives
/// the first one's path. `FSM_RECORD` does the same.
///
/// # Errors
/// If the folder can't be made or written to.
pub fn record(folder: impl AsRef<Path>) -> io::Result<PathBuf> {
    read_variables();
    start_recording(folder.as_ref())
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
    sinks::drain();
}

fn start_serving(port: u16) -> io::Result<String> {
    let address = sinks::add_page(|store| Server::live(store, port)?.spawn())?;
    MODE.store(ON, Relaxed);
    Ok(address)
}

fn start_recording(folder: &Path) -> io::Result<PathBuf> {
    let path = sinks::add_recording(folder)?;
    MODE.store(ON, Relaxed);
    Ok(path)
}

fn start_steps(output: u8) {
    steps::turn_on(output);
    MODE.store(ON, Relaxed);
}

/// Acts on the variables, once. Says whether anything is on.
#[cold]
fn read_variables() -> bool {
    static READ: Once = Once::new();
    READ.call_once(|| {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty() && value != "0");
        if let Some(folder) = variable("FSM_RECORD").map(PathBuf::from) {
            if let Err(error) = start_recording(&folder) {
                say(format_args!(
                    "can't record in {}: {error}",
                    folder.display()
                ));
            }
        }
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

fn serve_as_asked(value: &str) {
    let port = match value.parse() {
        Ok(1) => 0,
        Ok(port) => port,
        Err(_) => {
            return say(format_args!(
                "FSM_INSPECT must be 1 or a port, not `{value}`"
            ));
        }
    };
    match start_serving(port) {
        Ok(address) => say(format_args!("open {address}")),
        Err(error) => say(format_args!("can't listen on port {port}: {error}")),
    }
}

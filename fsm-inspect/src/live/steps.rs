//! Steps as lines on stderr, and as `tracing` events.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, Write as _};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};

use super::switches;
use crate::description::{Machine, Place};
use crate::format::frame::{Flags, Header};
use crate::format::note::Incident;
use crate::probe::declared;
use crate::story::{Happening, Notice, Occasion, Story};
use crate::{lock, printable, why};

pub const LOG: u8 = 1;
pub const TRACE: u8 = 2;

const MOST_REMEMBERED: usize = 100_000;

static OUTPUTS: AtomicU8 = AtomicU8::new(0);
static LABELS: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());
/// By the instance and the event's text, the row that last deferred it.
static DEFERRALS: Mutex<BTreeMap<(u32, String), u16>> = Mutex::new(BTreeMap::new());

pub fn turn_on(output: u8) {
    OUTPUTS.fetch_or(output, Relaxed);
}

pub fn turn_off() {
    OUTPUTS.store(0, Relaxed);
}

pub fn remember_label(instance: u32, label: &str) {
    remember(&LABELS, instance, label.into());
}

fn remember<K: Ord, V>(map: &Mutex<BTreeMap<K, V>>, key: K, value: V) {
    let mut map = lock(map);
    map.insert(key, value);
    if map.len() > MOST_REMEMBERED {
        map.pop_first();
    }
}

/// Reports each step of a call that has just ended.
#[inline]
pub fn report(machine: &Machine, header: &Header, notes: &[u8]) {
    if OUTPUTS.load(Relaxed) != 0 && header.flags.any(Flags::EVENTFUL) && switches::may_be_on() {
        for (number, story) in Story::read(notes).with_runs(header.machine) {
            let own = (number == header.machine).then_some(machine);
            if let Some(teller) = own.or_else(|| declared::called(number)) {
                report_each(machine, teller, header, story);
            }
        }
    }
}

/// `machine` is that of the `instance`, or one that it runs.
fn report_each(instance: &Machine, machine: &Machine, header: &Header, story: &Story<'_>) {
    let label = lock(&LABELS).get(&header.instance).cloned();
    let report = |what: String, place: Option<Place<'_>>| {
        let Place { file, line } = place.unwrap_or(machine.place(machine.line, &None));
        let outputs = OUTPUTS.load(Relaxed);
        if outputs & LOG != 0 {
            let mut who = format!("{} #{}", instance.name, header.instance);
            if let Some(label) = &label {
                let _ = write!(who, " ({label})");
            }
            if !std::ptr::eq(instance, machine) {
                let _ = write!(who, " runs {}", machine.name);
            }
            print(&printable(&format!("{who}: {what} at {file}:{line}")));
        }
        if outputs & TRACE != 0 {
            tracing::debug!(
                target: "fsm",
                machine = machine.name,
                instance = header.instance,
                label,
                file,
                line,
                "{what}",
            );
        }
    };

    for step in story.steps.iter().filter(|step| step.is_eventful()) {
        let what = format!("{}: {}", step.heading(machine), step.result(machine));
        let mut taken = step.taken().peekable();
        if taken.peek().is_none() {
            let listener = step.heard_by.first().map(|&state| machine.state(state));
            let listener = listener.map(|state| machine.place(state.line, &state.elsewhere));
            report(what.clone(), step.place.or(listener));
        }
        for row in taken {
            let what = format!("{what}, by `{}`", machine.row(row).text());
            report(what, Some(machine.place_of_row(row)));
            if let (Occasion::Event { text, .. }, true) =
                (step.occasion, machine.row(row).effect.starts_with("defer"))
            {
                remember(&DEFERRALS, (header.instance, text.into()), row);
            }
        }
    }
    let place = |notice: &Notice<'_>| match notice.what {
        Happening::Expired(text) => lock(&DEFERRALS)
            .get(&(header.instance, text.into()))
            .copied(),
        Happening::Incident(Incident::StepLimit) => {
            story.steps.iter().flat_map(|step| step.taken()).last()
        }
        Happening::Incident(Incident::Failed | Incident::Panicked | Incident::Abandoned) => {
            why::failing_row(machine, story.steps[..notice.after_steps].last()?)
        }
        _ => None,
    };
    for notice in &story.notices {
        let row = || place(notice).map(|row| machine.place_of_row(row));
        report(story.word(notice, machine), notice.place.or_else(row));
    }
}

/// Only `eprintln!` keeps a test's lines with that test. But it panics if stderr is closed, which
/// must not happen to a game.
fn print(line: &str) {
    static IS_TEST: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        cfg!(panic = "unwind")
            && program
                .parent()
                .is_some_and(|folder| folder.ends_with("deps"))
    });
    if *IS_TEST {
        let _ = std::panic::catch_unwind(|| eprintln!("fsm: {line}"));
    } else {
        let _ = io::stderr().write_all(format!("fsm: {line}\n").as_bytes());
    }
}

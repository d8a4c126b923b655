//! Steps as lines on stderr, and as `tracing` events.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::description::Machine;
use crate::format::frame::{Flags, Header};
use crate::story::Story;
use crate::{lock, printable};

pub const LOG: u8 = 1;
pub const TRACE: u8 = 2;

const MOST_LABELS: usize = 100_000;

static OUTPUTS: AtomicU8 = AtomicU8::new(0);
static LABELS: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());

pub fn turn_on(output: u8) {
    OUTPUTS.fetch_or(output, Relaxed);
}

pub fn remember_label(instance: u32, label: &str) {
    let mut labels = lock(&LABELS);
    labels.insert(instance, label.into());
    if labels.len() > MOST_LABELS {
        labels.pop_first();
    }
}

/// Reports each step of a call that has just ended.
#[inline]
pub fn report(machine: &Machine, header: &Header, notes: &[u8]) {
    if OUTPUTS.load(Relaxed) != 0 && header.flags.any(Flags::EVENTFUL) {
        report_each(machine, header, &Story::read(notes));
    }
}

fn report_each(machine: &Machine, header: &Header, story: &Story<'_>) {
    let label = lock(&LABELS).get(&header.instance).cloned();
    let report = |what: String, row: Option<u16>| {
        let line = row.map_or(machine.line, |row| machine.row(row).line);
        let outputs = OUTPUTS.load(Relaxed);
        if outputs & LOG != 0 {
            let mut who = format!("{} #{}", machine.name, header.instance);
            if let Some(label) = &label {
                let _ = write!(who, " ({label})");
            }
            let text = printable(&format!("{who}: {what} at {}:{line}", machine.file));
            // `eprintln!`, so that a test's lines stay with that test. A closed stderr makes it panic.
            let _ = std::panic::catch_unwind(|| eprintln!("fsm: {text}"));
        }
        if outputs & TRACE != 0 {
            tracing::debug!(
                target: "fsm",
                machine = machine.name,
                instance = header.instance,
                label,
                file = machine.file,
                line,
                "{what}",
            );
        }
    };

    for step in story.steps.iter().filter(|step| step.is_eventful()) {
        let what = format!("{}: {}", step.heading(machine), step.result(machine));
        let mut taken = step.taken().peekable();
        if taken.peek().is_none() {
            report(what.clone(), None);
        }
        for row in taken {
            report(
                format!("{what}, by `{}`", machine.row(row).text()),
                Some(row),
            );
        }
    }
    for notice in story.notices(machine) {
        report(notice, None);
    }
}

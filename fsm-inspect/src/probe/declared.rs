//! A machine's description as constant data. The fields are explained in `description.rs`.
#![allow(missing_docs)]

use std::iter::successors;
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, OnceLock};

pub use crate::__enrol as enrol;
use crate::live::{outbox, switches};
use crate::{description, lock};

/// The head of a list of every machine in the program. It is linked through the machines, so
/// that a library which is unloaded leaves no allocation behind.
static LAST_ENROLLED: Mutex<Option<&Machine>> = Mutex::new(None);

pub struct Machine {
    pub name: &'static str,
    pub module: &'static str,
    pub file: &'static str,
    /// The folder of the package's manifest, from which the file is looked for.
    pub package: Option<&'static str>,
    pub line: u32,
    pub regions: bool,
    pub states: &'static [State],
    /// Each one's name, and whether the page can send it.
    pub events: &'static [(&'static str, bool)],
    pub rows: &'static [Row],
    pub registration: Registration,
}

pub struct Place {
    pub file: &'static str,
    pub line: u32,
}

pub struct State {
    pub name: &'static str,
    pub place: Place,
    pub parent: Option<u16>,
    pub regions: bool,
    pub can_force: bool,
    pub needs_data: bool,
    pub is_final: bool,
    /// Each with its text.
    pub waits: &'static [(&'static str, Place)],
}

pub struct Row {
    pub place: Place,
    pub source: &'static str,
    pub trigger: &'static str,
    pub guard: &'static str,
    pub effect: &'static str,
    pub polled: bool,
    pub events: &'static [u16],
    pub sources: &'static [Source],
    pub targets: &'static [u16],
    /// Each one's text and targets.
    pub branches: &'static [(&'static str, &'static [u16])],
    pub rivals: &'static [u16],
    pub compiled: bool,
}

pub struct Source {
    pub state: Option<u16>,
    pub with: &'static [u16],
    pub without: &'static [u16],
}

/// What the inspector keeps for a type of machine.
#[derive(Default)]
pub struct Registration {
    /// Its number in this process and its description, once an instance has been called.
    called: OnceLock<(u16, Box<description::Machine>)>,
    enrolled_before: OnceLock<Option<&'static Machine>>,
    /// The bits of the last `dt` of any instance, as an `f32`.
    pub(crate) last_dt: AtomicU32,
}

impl Registration {
    pub const fn new() -> Self {
        Self {
            called: OnceLock::new(),
            enrolled_before: OnceLock::new(),
            last_dt: AtomicU32::new(0),
        }
    }
}

fn enrolled() -> impl Iterator<Item = &'static Machine> {
    let last = *lock(&LAST_ENROLLED);
    successors(last, |machine| {
        *machine.registration.enrolled_before.get()?
    })
}

/// The machine of this number in this process.
pub(crate) fn called(number: u16) -> Option<&'static description::Machine> {
    let mut called = enrolled().filter_map(|machine| machine.registration.called.get());
    Some(&called.find(|(other, _)| *other == number)?.1)
}

/// The machines in the program, called or not, but for those of packages that Cargo downloaded.
pub(crate) fn linked() -> impl Iterator<Item = description::Machine> {
    let is_users = |machine: &&Machine| {
        let package = machine.package.unwrap_or_default().replace('\\', "/");
        !package.contains("/registry/src/") && !package.contains("/git/checkouts/")
    };
    enrolled().filter(is_users).map(Machine::describe)
}

impl Machine {
    /// Runs before `main`, through [`enrol`].
    pub fn enrol(&'static self) {
        let before = lock(&LAST_ENROLLED).replace(self);
        let _ = self.registration.enrolled_before.set(before);
        switches::on_load();
    }

    #[inline]
    pub(crate) fn registered(&self) -> (u16, &description::Machine) {
        let (number, description) = self.registration.called.get_or_init(|| {
            let description = self.describe();
            (outbox::announce(&description), Box::new(description))
        });
        (*number, description)
    }

    /// `file!()` starts from the workspace's root, which is at or above the package.
    fn path(&self, file: &str) -> Option<String> {
        let folders = Path::new(self.package.unwrap_or(".")).ancestors();
        let path = folders
            .map(|folder| folder.join(file))
            .find(|path| path.is_file())?;
        // Two crates may come to one file by different ways.
        let is_roundabout = path
            .components()
            .any(|part| part == std::path::Component::ParentDir);
        let path = if is_roundabout {
            path.canonicalize()
        } else {
            std::path::absolute(path)
        };
        Some(path.ok()?.to_str()?.to_owned())
    }

    fn elsewhere(&self, place: &Place) -> Option<description::Elsewhere> {
        (place.file != self.file).then(|| description::Elsewhere {
            file: place.file.into(),
            path: self.path(place.file),
        })
    }

    fn describe(&self) -> description::Machine {
        let event = |&(name, can_send): &(&str, bool)| description::Event {
            name: name.into(),
            can_send,
        };
        description::Machine {
            name: self.name.into(),
            module: self.module.into(),
            file: self.file.into(),
            path: self.path(self.file),
            line: self.line,
            regions: self.regions,
            states: self
                .states
                .iter()
                .map(|state| state.describe(self))
                .collect(),
            events: self.events.iter().map(event).collect(),
            rows: self.rows.iter().map(|row| row.describe(self)).collect(),
        }
    }
}

impl State {
    fn describe(&self, machine: &Machine) -> description::State {
        let wait = |(text, place): &(&str, Place)| description::Wait {
            text: (*text).into(),
            line: place.line,
            elsewhere: machine.elsewhere(place),
        };
        description::State {
            name: self.name.into(),
            line: self.place.line,
            elsewhere: machine.elsewhere(&self.place),
            is_final: Some(self.is_final),
            needs_data: Some(self.needs_data),
            parent: self.parent,
            regions: self.regions,
            can_force: self.can_force,
            waits: self.waits.iter().map(wait).collect(),
        }
    }
}

impl Row {
    fn describe(&self, machine: &Machine) -> description::Row {
        let branch = |&(text, targets): &(&str, &[u16])| description::Branch {
            text: text.into(),
            targets: targets.into(),
        };
        let source = |source: &Source| description::Source {
            state: source.state,
            with: source.with.into(),
            without: source.without.into(),
        };
        description::Row {
            line: self.place.line,
            elsewhere: machine.elsewhere(&self.place),
            source: self.source.into(),
            trigger: self.trigger.into(),
            guard: self.guard.into(),
            effect: self.effect.into(),
            polled: self.polled,
            events: self.events.into(),
            sources: self.sources.iter().map(source).collect(),
            targets: self.targets.into(),
            branches: Some(self.branches.iter().map(branch).collect()),
            rivals: self.rivals.into(),
            compiled: self.compiled,
        }
    }
}

//! A machine's description as constant data. The fields are explained in `description.rs`.
#![allow(missing_docs)]

use std::path::Path;
use std::sync::OnceLock;

use crate::description;
use crate::live::outbox;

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

pub struct State {
    pub name: &'static str,
    pub line: u32,
    pub parent: Option<u16>,
    pub regions: bool,
    pub can_force: bool,
    /// Each one's text and line.
    pub waits: &'static [(&'static str, u32)],
}

pub struct Row {
    pub line: u32,
    pub source: &'static str,
    pub trigger: &'static str,
    pub guard: &'static str,
    pub effect: &'static str,
    pub polled: bool,
    pub events: &'static [u16],
    pub sources: &'static [Source],
    pub targets: &'static [u16],
    pub rivals: &'static [u16],
    pub compiled: bool,
}

pub struct Source {
    pub state: Option<u16>,
    pub with: &'static [u16],
    pub without: &'static [u16],
}

/// The machine's number in this process and its description, once an instance has been called.
#[derive(Default)]
pub struct Registration(OnceLock<(u16, Box<description::Machine>)>);

impl Registration {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }
}

impl Machine {
    #[inline]
    pub(crate) fn registered(&self) -> (u16, &description::Machine) {
        let (number, description) = self.registration.0.get_or_init(|| {
            let description = self.describe();
            (outbox::announce(&description), Box::new(description))
        });
        (*number, description)
    }

    /// `file!()` starts from the workspace's root, which is at or above the package.
    fn path(&self) -> Option<String> {
        let folders = Path::new(self.package.unwrap_or(".")).ancestors();
        let path = folders
            .map(|folder| folder.join(self.file))
            .find(|path| path.is_file())?;
        Some(std::path::absolute(path).ok()?.to_str()?.to_owned())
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
            path: self.path(),
            line: self.line,
            regions: self.regions,
            states: self.states.iter().map(State::describe).collect(),
            events: self.events.iter().map(event).collect(),
            rows: self.rows.iter().map(Row::describe).collect(),
        }
    }
}

impl State {
    fn describe(&self) -> description::State {
        let wait = |&(text, line): &(&str, u32)| description::Wait {
            text: text.into(),
            line,
        };
        description::State {
            name: self.name.into(),
            line: self.line,
            parent: self.parent,
            regions: self.regions,
            can_force: self.can_force,
            waits: self.waits.iter().map(wait).collect(),
        }
    }
}

impl Row {
    fn describe(&self) -> description::Row {
        let source = |source: &Source| description::Source {
            state: source.state,
            with: source.with.into(),
            without: source.without.into(),
        };
        description::Row {
            line: self.line,
            source: self.source.into(),
            trigger: self.trigger.into(),
            guard: self.guard.into(),
            effect: self.effect.into(),
            polled: self.polled,
            events: self.events.into(),
            sources: self.sources.iter().map(source).collect(),
            targets: self.targets.into(),
            rivals: self.rivals.into(),
            compiled: self.compiled,
        }
    }
}

//! All that the inspector knows of a type of machine. States, events and rows go by their index.
//!
//! A field that recordings of version 1 lack must be an `Option`.

use std::iter::successors;

use miniserde::{Deserialize, Serialize};

/// The language's own limits, which bound the work that a recording can ask for.
const MOST_STATES: usize = 4096;
const MOST_ROWS: usize = 16_384;
const MOST_LEVELS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    pub module: String,
    /// As the compiler gave it, which is usually from the workspace's root.
    pub file: String,
    /// The same file in full, for an editor, if it was there when the game ran.
    pub path: Option<String>,
    pub line: u32,
    /// Whether the top-level states are regions.
    pub regions: bool,
    /// A parent comes before its children.
    pub states: Vec<State>,
    pub events: Vec<Event>,
    /// In the order in which they are tried.
    pub rows: Vec<Row>,
}

/// The file of something that isn't in its machine's own, as when a macro wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Elsewhere {
    pub file: String,
    pub path: Option<String>,
}

/// A file and a line.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub name: String,
    pub line: u32,
    pub elsewhere: Option<Elsewhere>,
    pub parent: Option<u16>,
    /// Whether its children are regions.
    pub regions: bool,
    pub can_force: bool,
    /// Whether it has a field without a default.
    pub needs_data: Option<bool>,
    pub is_final: Option<bool>,
    pub waits: Vec<Wait>,
}

/// A place at which a state's script can rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub text: String,
    pub line: u32,
    pub elsewhere: Option<Elsewhere>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: String,
    pub can_send: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub line: u32,
    pub elsewhere: Option<Elsewhere>,
    pub source: String,
    /// `+ Hit(n)`, `after 0.5`, `done`, `failed`, or nothing.
    pub trigger: String,
    /// `if hp == 0`, or nothing.
    pub guard: String,
    /// Its targets as they are written, or `defer` or `stay`.
    pub effect: String,
    pub polled: bool,
    /// The events that it names. A row that isn't polled and names none takes any.
    pub events: Vec<u16>,
    pub sources: Vec<Source>,
    pub targets: Vec<u16>,
    /// What its body chooses among. There are none if to take the row is to reach its targets.
    pub branches: Option<Vec<Branch>>,
    /// The earlier rows that can hold it back, or that it can lose to. If none is named, any can.
    pub rivals: Vec<u16>,
    /// False if `#[cfg]` left it out.
    pub compiled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub text: String,
    pub targets: Vec<u16>,
}

/// One alternative of a row's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The row's own state, or `None` for `_` and `!A`.
    pub state: Option<u16>,
    pub with: Vec<u16>,
    pub without: Vec<u16>,
}

impl Machine {
    pub fn state(&self, state: u16) -> &State {
        &self.states[usize::from(state)]
    }

    pub fn row(&self, row: u16) -> &Row {
        &self.rows[usize::from(row)]
    }

    pub fn place<'a>(&'a self, line: u32, elsewhere: &'a Option<Elsewhere>) -> Place<'a> {
        let file = elsewhere.as_ref().map_or(&self.file, |other| &other.file);
        Place { file, line }
    }

    pub fn place_of_row(&self, row: u16) -> Place<'_> {
        self.place(self.row(row).line, &self.row(row).elsewhere)
    }

    /// Whether both were made from one piece of source, which several crates may include, each
    /// by a path and with `cfg`s of its own.
    pub fn is_same_source(&self, other: &Self) -> bool {
        let bare = |machine: &Self| {
            let mut bare = machine.clone();
            bare.module.clear();
            bare.file = bare.path.take().unwrap_or(bare.file);
            bare.rows.iter_mut().for_each(|row| row.compiled = true);
            bare
        };
        (self.line, &self.name) == (other.line, &other.name) && bare(self) == bare(other)
    }

    /// Why the page can't force `state` while these leaves are active, if it can't.
    pub fn bars_force(&self, state: u16, leaves: &[u16]) -> Option<String> {
        let State {
            name,
            can_force,
            needs_data,
            ..
        } = self.state(state);
        if *needs_data == Some(true) {
            return Some(format!("{name} has a field without a default."));
        } else if !can_force {
            return Some(format!("{name} is not a leaf."));
        }
        let mut entered = self
            .outwards(state)
            .filter(|&at| !self.is_active(at, leaves));
        let parent = entered.find(|&at| self.state(at).needs_data == Some(true))?;
        let parent = &self.state(parent).name;
        Some(format!(
            "{name} is inside {parent}, which isn't active and has a field without a default."
        ))
    }

    /// `state`, then its parents.
    pub fn outwards(&self, state: u16) -> impl Iterator<Item = u16> {
        successors(Some(state), |&state| self.state(state).parent)
    }

    pub fn is_within(&self, state: u16, outer: u16) -> bool {
        self.outwards(state).any(|state| state == outer)
    }

    pub fn is_active(&self, state: u16, leaves: &[u16]) -> bool {
        leaves.iter().any(|&leaf| self.is_within(leaf, state))
    }

    /// The names of `states`, joined as in a source.
    pub fn names(&self, states: &[u16]) -> String {
        let names: Vec<_> = states.iter().map(|&at| &*self.state(at).name).collect();
        names.join(" & ")
    }

    /// Whether every index leads somewhere. That is assumed everywhere else.
    pub fn is_sound(&self) -> bool {
        let all_below = |indices: &[u16], end| indices.iter().all(|&at| usize::from(at) < end);
        let states = self.states.len();
        let is_sound_state = |(at, state): (u16, &State)| {
            state.parent.is_none_or(|parent| parent < at)
                && self.outwards(at).count() <= MOST_LEVELS
        };
        let is_sound_source = |source: &Source| {
            [source.state.as_slice(), &source.with, &source.without]
                .iter()
                .all(|named| all_below(named, states))
        };
        (1..=MOST_STATES).contains(&states)
            && self.rows.len() <= MOST_ROWS
            && (0..).zip(&self.states).all(is_sound_state)
            && self.rows.iter().all(|row| {
                all_below(&row.events, self.events.len())
                    && all_below(&row.targets, states)
                    && (row.branches().iter()).all(|branch| all_below(&branch.targets, states))
                    && all_below(&row.rivals, self.rows.len())
                    && row.sources.iter().all(is_sound_source)
            })
    }
}

impl Row {
    pub fn takes_error(&self) -> bool {
        self.trigger.starts_with("failed")
    }

    pub fn branches(&self) -> &[Branch] {
        self.branches.as_deref().unwrap_or_default()
    }

    /// The row on one line, with its targets in place of its body.
    pub fn text(&self) -> String {
        let parts = [&self.source, &self.trigger, &self.guard, "=>", &self.effect];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }
}

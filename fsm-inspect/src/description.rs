//! All that the inspector knows of a type of machine. States, events and rows go by their index.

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub name: String,
    pub line: u32,
    pub parent: Option<u16>,
    /// Whether its children are regions.
    pub regions: bool,
    pub can_force: bool,
    pub waits: Vec<Wait>,
}

/// A place at which a state's script can rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub text: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: String,
    pub can_send: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub line: u32,
    pub source: String,
    /// `+ Hit(n)`, `after 0.5`, `done`, or nothing.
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
    /// The earlier rows that can hold it back, or that it can lose to. If none is named, any can.
    pub rivals: Vec<u16>,
    /// False if `#[cfg]` left it out.
    pub compiled: bool,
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
                    && all_below(&row.rivals, self.rows.len())
                    && row.sources.iter().all(is_sound_source)
            })
    }
}

impl Row {
    /// The row on one line, with its targets in place of its body.
    pub fn text(&self) -> String {
        let parts = [&self.source, &self.trigger, &self.guard, "=>", &self.effect];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }
}

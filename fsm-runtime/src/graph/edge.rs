//! One edge of a graph, and its parts.

use core::fmt;

/// One way through a row, from one of its sources to one of its targets.
///
/// `A | B => if far { C } else { D }` makes four edges. A row from a parent or from any state has one source,
/// however many leaves that covers, and a tuple is one target. A row that names no target
/// has an edge with [`Effect::Stay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<Id: 'static> {
    pub(super) source: Option<Id>,
    pub(super) conditions: &'static [Id],
    pub(super) except: &'static [Id],
    /// The states that a `!` leaves out only while their fields fit its pattern.
    pub(super) except_some: &'static [Id],
    /// `+ PATTERN`, `after TIME`, `once TIME`, `for TIME`, `done`, `!PATTERN` for `failed`, or empty.
    pub(super) trigger: &'static str,
    /// Empty for none.
    pub(super) guard: &'static str,
    pub(super) priority: i32,
    pub(super) effect: Effect<Id>,
    /// A tuple's entries after the first, which is in `effect`.
    pub(super) later_entries: &'static [Entry<Id>],
}

impl<Id: Copy> Edge<Id> {
    /// The state that the row names as its source, or `None` for any state (`_` and `!A`).
    #[must_use]
    pub const fn source(&self) -> Option<Id> {
        self.source
    }

    /// The states that must be active beside the source: `B` and `C` in `A & B & C`.
    #[must_use]
    pub const fn conditions(&self) -> &'static [Id] {
        self.conditions
    }

    /// The states that the row leaves out with `!`. One with a field pattern isn't among them, as the
    /// row may still apply there.
    #[must_use]
    pub const fn except(&self) -> &'static [Id] {
        self.except
    }

    /// What sets the row off.
    #[must_use]
    pub const fn trigger(&self) -> Trigger {
        match self.trigger.as_bytes() {
            [] => Trigger::Poll,
            [b'+', ..] => Trigger::Event(without("+ ", self.trigger)),
            [b'a', ..] => Trigger::After(without("after ", self.trigger)),
            [b'o', ..] => Trigger::AfterOnce(without("once ", self.trigger)),
            [b'f', ..] => Trigger::For(without("for ", self.trigger)),
            [b'!', ..] => Trigger::Failed(without("!", self.trigger)),
            _ => Trigger::Done,
        }
    }

    /// The text of the row's guard, without `if`.
    #[must_use]
    pub const fn guard(&self) -> Option<&'static str> {
        if self.guard.is_empty() {
            None
        } else {
            Some(self.guard)
        }
    }

    /// The row's priority: 0 unless it has the `priority` option.
    #[must_use]
    pub const fn priority(&self) -> i32 {
        self.priority
    }

    /// What the machine does when it takes this edge. Of a tuple it holds the first entry.
    #[must_use]
    pub const fn effect(&self) -> Effect<Id> {
        self.effect
    }

    /// The state that the [`effect`](Self::effect) names, which may be a parent.
    #[must_use]
    pub const fn target(&self) -> Option<Id> {
        match self.effect.entry() {
            Some(entry) => Some(entry.state()),
            None => None,
        }
    }

    /// All that the target names, as written: one entry, or several for a tuple, or none.
    pub fn entries(&self) -> impl Iterator<Item = Entry<Id>> + Clone + use<Id> {
        let later = self.later_entries.iter().copied();
        self.effect.entry().into_iter().chain(later)
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = Id> + Clone + use<Id> {
        self.entries().map(Entry::state)
    }
}

/// What follows `prefix`. A `str` can't be sliced in a `const fn` on our oldest Rust.
const fn without(prefix: &str, text: &'static str) -> &'static str {
    match core::str::from_utf8(text.as_bytes().split_at(prefix.len()).1) {
        Ok(rest) => rest,
        Err(_) => text,
    }
}

/// What sets a row off. It displays as in the row, without the `+` of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trigger {
    /// `+ PATTERN`, with the pattern's text.
    Event(&'static str),
    /// `after TIME`, with the expression's text.
    After(&'static str),
    /// `done`.
    Done,
    /// No trigger: every poll tries the row.
    Poll,
    /// `after once TIME`, with the expression's text.
    AfterOnce(&'static str),
    /// `for TIME`, with the expression's text. The guard is what must hold for so long.
    For(&'static str),
    /// `failed(PATTERN)`, with the pattern's text, which is empty for a bare `failed`.
    Failed(&'static str),
}

impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(pattern) => out.write_str(pattern),
            Self::After(time) => write!(out, "after {time}"),
            Self::AfterOnce(time) => write!(out, "after once {time}"),
            Self::For(time) => write!(out, "for {time}"),
            Self::Done => out.write_str("done"),
            Self::Failed("") => out.write_str("failed"),
            Self::Failed(pattern) => write!(out, "failed({pattern})"),
            Self::Poll => Ok(()),
        }
    }
}

/// What the machine does when it takes an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect<Id> {
    /// An ordinary transition.
    Goto(Entry<Id>),
    /// `push(..)`.
    Push(Entry<Id>),
    /// `reset(..)`.
    Reset(Entry<Id>),
    /// `pop`.
    Pop,
    /// The row's body runs, and the state stays as it is.
    Stay,
    /// `defer`, or `defer(TIME)` with the expression's text.
    Defer(Option<&'static str>),
}

impl<Id: Copy> Effect<Id> {
    const fn entry(self) -> Option<Entry<Id>> {
        match self {
            Self::Goto(entry) | Self::Push(entry) | Self::Reset(entry) => Some(entry),
            Self::Pop | Self::Stay | Self::Defer(_) => None,
        }
    }
}

/// The state that an edge enters, and how its children are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry<Id> {
    /// A leaf, or a parent with its initial child or its regions.
    State(Id),
    /// `history(..)`.
    History(Id),
    /// `deep_history(..)`.
    DeepHistory(Id),
}

impl<Id: Copy> Entry<Id> {
    /// The state that is named.
    #[must_use]
    pub const fn state(self) -> Id {
        match self {
            Self::State(id) | Self::History(id) | Self::DeepHistory(id) => id,
        }
    }
}

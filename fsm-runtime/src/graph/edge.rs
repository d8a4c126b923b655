//! One edge of a graph, and its parts.

use core::fmt;

/// One way through a row, from one of its sources to one of its targets.
///
/// `A | B => if far { C } else { D }` makes four edges. A row from a parent or from any state has one source,
/// however many leaves that covers. A row that names no target has an edge with [`Effect::Stay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<Id: 'static> {
    source: Option<Id>,
    except: &'static [Id],
    trigger: Trigger,
    /// Empty for none, which is quicker to compile than an `Option`.
    guard: &'static str,
    priority: i32,
    effect: Effect<Id>,
}

impl<Id: Copy> Edge<Id> {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        source: Option<Id>,
        except: &'static [Id],
        trigger: Trigger,
        guard: &'static str,
        priority: i32,
        effect: Effect<Id>,
    ) -> Self {
        Self {
            source,
            except,
            trigger,
            guard,
            priority,
            effect,
        }
    }

    /// The usual edge, which is shorter to read and quicker to compile than `new`.
    #[doc(hidden)]
    #[must_use]
    pub const fn goto(source: Id, trigger: Trigger, guard: &'static str, target: Id) -> Self {
        let effect = Effect::Goto(Entry::State(target));
        Self::new(Some(source), &[], trigger, guard, 0, effect)
    }

    /// The edges for rows of the form `A + Event => B`, which is quicker still to compile.
    #[doc(hidden)]
    #[must_use]
    pub const fn table<const N: usize>(rows: [(Id, &'static str, Id); N]) -> [Self; N] {
        let mut edges = [Self::new(None, &[], Trigger::Poll, "", 0, Effect::Stay); N];
        let mut index = 0;
        while index < N {
            // In place, because even `cargo check` interprets this loop, and calls are slow there.
            edges[index].source = Some(rows[index].0);
            edges[index].trigger = Trigger::Event(rows[index].1);
            edges[index].effect = Effect::Goto(Entry::State(rows[index].2));
            index += 1;
        }
        edges
    }

    /// The state that the row names as its source, or `None` for any state (`_` and `!A`).
    #[must_use]
    pub const fn source(&self) -> Option<Id> {
        self.source
    }

    /// The states that the row leaves out with `!`.
    #[must_use]
    pub const fn except(&self) -> &'static [Id] {
        self.except
    }

    /// What sets the row off.
    #[must_use]
    pub const fn trigger(&self) -> Trigger {
        self.trigger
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

    /// What the machine does when it takes this edge.
    #[must_use]
    pub const fn effect(&self) -> Effect<Id> {
        self.effect
    }

    /// The state that the [`effect`](Self::effect) names, which may be a parent.
    #[must_use]
    pub const fn target(&self) -> Option<Id> {
        match self.effect {
            Effect::Goto(entry) | Effect::Push(entry) | Effect::Reset(entry) => Some(entry.state()),
            Effect::Pop | Effect::Stay | Effect::Defer(_) => None,
        }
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
}

impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(pattern) => out.write_str(pattern),
            Self::After(time) => write!(out, "after {time}"),
            Self::Done => out.write_str("done"),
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

/// The state that an edge enters, and how its children are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry<Id> {
    /// A leaf, or a parent with its initial child.
    State(Id),
    /// `history(..)`.
    History(Id),
    /// `deep_history(..)`.
    DeepHistory(Id),
}

impl<Id: Copy> Entry<Id> {
    pub(super) const fn state(self) -> Id {
        match self {
            Self::State(id) | Self::History(id) | Self::DeepHistory(id) => id,
        }
    }
}

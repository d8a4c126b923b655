//! The last transitions of a machine, kept for the inspector.

use std::collections::VecDeque;

const KEPT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition<Id> {
    pub from: Id,
    pub to: Id,
    /// Seconds on the clock of the machine's owner.
    pub time: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Log<Id>(VecDeque<Transition<Id>>);

impl<Id> Log<Id> {
    pub fn record(&mut self, from: Id, to: Id, time: f32) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(Transition { from, to, time });
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Transition<Id>> {
        self.0.iter()
    }
}

impl<Id> Default for Log<Id> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

//! What happens to a machine's storage when a transition changes its states.

use super::slots::{LevelSlots, ScriptSlots, Slot, Slots};

/// The fields of a machine that `push` suspends. All else belongs to the whole machine.
pub const SUSPENDED_FIELDS: [&str; 5] = ["state", "parents", "clocks", "marks", "scripts"];

/// Part of what a level does when a transition enters it.
pub enum Reset {
    /// The clock starts where the transition begins.
    Start(Slot),
    Zero(Slot),
    /// This many bits from this one on.
    Marks(Slot, usize),
    AllMarks,
    /// Sets this bit if the state is entered ahead of moments that are still to come.
    NoteEntry(Slot),
    /// The script goes back to its beginning, and out of its loops.
    Script(ScriptSlots),
}

impl Slots {
    /// Even a level that no new state is on restarts, so that nothing stale makes equal machines differ.
    pub fn resets(&self, level: &LevelSlots) -> Vec<Reset> {
        let clock = level.clock.map(if level.is_always_clocked {
            Reset::Start
        } else {
            Reset::Zero
        });
        let marks = level.first_mark.map(|first| match level.marks.len() {
            count if count == self.counts.marks => Reset::AllMarks,
            count => Reset::Marks(first, count),
        });
        (clock
            .into_iter()
            .chain(level.times.iter().copied().map(Reset::Zero)))
        .chain(marks)
        .chain(level.ahead.map(Reset::NoteEntry))
        .chain(level.script.map(Reset::Script))
        .collect()
    }
}

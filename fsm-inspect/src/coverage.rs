//! The rows and states that were never reached.

use std::fmt;

use crate::printable;
use crate::store::{MachineType, Store};

/// How much of its machines a recording exercised. It prints as a report with files and lines.
///
/// It knows only the machines that were called at least once.
pub struct Coverage<'a>(pub(crate) &'a Store);

/// A row or a state.
struct Item {
    line: u32,
    /// What to say if it was missed.
    miss: Option<String>,
}

fn rows(kind: &MachineType) -> Vec<Item> {
    let rows = kind
        .description
        .rows
        .iter()
        .zip(&kind.taken)
        .filter(|(row, _)| row.compiled);
    rows.map(|(row, &taken)| Item {
        line: row.line,
        miss: (taken == 0).then(|| format!("row never taken: {}", row.text())),
    })
    .collect()
}

fn states(kind: &MachineType) -> Vec<Item> {
    let states = kind.description.states.iter().zip(&kind.reached);
    states
        .map(|(state, &reached)| Item {
            line: state.line,
            miss: (!reached).then(|| format!("state never reached: {}", state.name)),
        })
        .collect()
}

fn reached(items: &[Item]) -> usize {
    items.iter().filter(|item| item.miss.is_none()).count()
}

impl Coverage<'_> {
    /// The rows taken and the states reached, as a percentage of all rows and states. It is rounded
    /// down to a tenth, so 100 means all.
    #[must_use]
    pub fn percent(&self) -> f64 {
        let all = self
            .0
            .types
            .iter()
            .flat_map(|kind| [rows(kind), states(kind)]);
        let all: Vec<_> = all.flatten().collect();
        (reached(&all) * 1000 / all.len().max(1)) as f64 / 10.0
    }
}

impl fmt::Display for Coverage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut types: Vec<_> = self.0.types.iter().collect();
        types.sort_by_key(|kind| (&kind.description.file, kind.description.line));
        for kind in types {
            let (name, file) = (
                printable(&kind.description.name),
                printable(&kind.description.file),
            );
            let (rows, states) = (rows(kind), states(kind));
            writeln!(
                f,
                "{name} ({file}:{}): {} of {} rows, {} of {} states",
                kind.description.line,
                reached(&rows),
                rows.len(),
                reached(&states),
                states.len(),
            )?;
            let items = states.iter().chain(&rows);
            let mut misses: Vec<_> = items
                .filter_map(|item| Some((item.line, item.miss.as_ref()?)))
                .collect();
            misses.sort_by_key(|&(line, _)| line);
            for (line, miss) in misses {
                writeln!(f, "  {file}:{line}: {}", printable(miss))?;
            }
        }
        let early = self.0.dropped.full_recordings + self.0.dropped.cut_recordings;
        if early > 0 {
            writeln!(
                f,
                "{early} of the recordings ended early, so more may have been reached."
            )?;
        }
        writeln!(f, "Coverage: {:.1}%", self.percent())
    }
}

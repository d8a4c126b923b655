//! The states, rows and arrows that were never reached.

use std::collections::BTreeSet;
use std::fmt;

use miniserde::Serialize;

use crate::description::{Machine, Place, Row};
use crate::printable;
use crate::store::{MachineType, Store};
use crate::story::Story;

/// How much of its machines a recording exercised. It prints as a report with files and lines.
///
/// It counts every machine in the recorded programs, called or not.
pub struct Coverage<'a>(pub(crate) &'a Store);

/// One way through a row that forks: it has several sources, or its body chooses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Arrow {
    row: u16,
    /// `None` for `_` and `!A`.
    from: Option<u16>,
    branch: Option<u16>,
}

impl Arrow {
    pub fn forks(row: &Row) -> bool {
        !row.branches().is_empty()
            || row
                .sources
                .windows(2)
                .any(|pair| pair[0].state != pair[1].state)
    }

    fn all(at: u16, row: &Row) -> BTreeSet<Self> {
        let branches = (0..row.branches().len() as u16).map(Some);
        let branches: Vec<_> = branches
            .chain(row.branches().is_empty().then_some(None))
            .collect();
        let sources = row.sources.iter().filter(|_| Self::forks(row));
        let arrows = sources.flat_map(|source| {
            branches.iter().map(move |&branch| Self {
                row: at,
                from: source.state,
                branch,
            })
        });
        arrows.collect()
    }

    /// Those of the call with these notes.
    pub fn travelled(machine: &Machine, notes: &[u8]) -> Vec<Self> {
        let mut arrows = Vec::new();
        for step in Story::read(notes).steps {
            let is_active = |&state: &u16| machine.is_active(state, &step.from);
            for row in step.taken() {
                let sources = machine.row(row).sources.iter().filter(|source| {
                    source.state.iter().chain(&source.with).all(is_active)
                        && !source.without.iter().any(is_active)
                });
                arrows.extend(sources.map(|source| Self {
                    row,
                    from: source.state,
                    branch: step.branch(row),
                }));
            }
        }
        arrows
    }

    fn words(self, machine: &Machine) -> String {
        let row = machine.row(self.row);
        let from = self
            .from
            .map_or("any state", |state| &machine.state(state).name);
        match self.branch {
            Some(branch) => format!(
                "from {from} to {}",
                row.branches()[usize::from(branch)].text
            ),
            None => format!("from {from}"),
        }
    }
}

/// How many of something were reached, and how many there are.
#[derive(Clone, Copy, Default)]
struct Share(usize, usize);

impl Share {
    /// Rounded down to a tenth, so 100 means all.
    fn percent(shares: impl IntoIterator<Item = Self>) -> f64 {
        let add = |sum: Self, one: Self| Self(sum.0 + one.0, sum.1 + one.1);
        let Self(reached, all) = shares.into_iter().fold(Self::default(), add);
        (reached * 1000 / all.max(1)) as f64 / 10.0
    }
}

/// The coverage of one machine.
struct Tally<'a> {
    kind: &'a MachineType,
    /// `None` if it was never called.
    number: Option<usize>,
    missed_arrows: Vec<Arrow>,
    /// Of its rows, states and arrows.
    shares: [Share; 3],
}

impl<'a> Tally<'a> {
    fn new(kind: &'a MachineType, number: Option<usize>) -> Self {
        let rows = || {
            (0..)
                .zip(&kind.description.rows)
                .filter(|(_, row)| row.compiled)
        };
        let taken = rows()
            .filter(|&(at, _)| kind.taken[usize::from(at)] > 0)
            .count();
        let reached = kind.reached.iter().filter(|&&reached| reached).count();
        let arrows = rows().flat_map(|(at, row)| Arrow::all(at, row));
        let (travelled, missed_arrows): (Vec<_>, Vec<_>) =
            arrows.partition(|arrow| kind.travelled.contains(arrow));
        let shares = [
            Share(taken, rows().count()),
            Share(reached, kind.reached.len()),
            Share(travelled.len(), travelled.len() + missed_arrows.len()),
        ];
        Self {
            kind,
            number,
            missed_arrows,
            shares,
        }
    }

    fn summary(&self) -> String {
        let named = self.shares.iter().zip(["rows", "states", "arrows"]);
        let named = named.filter(|(share, name)| share.1 > 0 || *name != "arrows");
        let parts = named.map(|(Share(reached, all), name)| format!("{reached} of {all} {name}"));
        let uncalled = self.number.is_none().then(|| "never called".to_owned());
        parts.chain(uncalled).collect::<Vec<_>>().join(", ")
    }

    /// An arrow is left unsaid if its whole row was missed.
    fn partly_missed(&self) -> impl Iterator<Item = Arrow> {
        self.missed_arrows
            .iter()
            .copied()
            .filter(|arrow| self.kind.taken[usize::from(arrow.row)] > 0)
    }

    fn misses(&self) -> Vec<(Place<'a>, String)> {
        let (kind, machine) = (self.kind, &*self.kind.description);
        let states = machine
            .states
            .iter()
            .zip(&kind.reached)
            .filter(|(_, reached)| !**reached);
        let states = states.map(|(state, _)| {
            (
                machine.place(state.line, &state.elsewhere),
                format!("state never reached: {}", state.name),
            )
        });
        let rows = (0..)
            .zip(&kind.taken)
            .filter(|&(at, &taken)| taken == 0 && machine.row(at).compiled);
        let rows = rows.map(|(at, _)| {
            (
                machine.place_of_row(at),
                format!("row never taken: {}", machine.row(at).text()),
            )
        });
        let arrows = self.partly_missed().map(|arrow| {
            let (way, row) = (arrow.words(machine), machine.row(arrow.row).text());
            (
                machine.place_of_row(arrow.row),
                format!("arrow never taken: {way}, of {row}"),
            )
        });
        let mut misses: Vec<_> = states.chain(rows).chain(arrows).collect();
        misses.sort_by_key(|(place, _)| (place.file, place.line));
        misses
    }
}

/// What the page is told.
#[derive(Serialize)]
pub struct Report {
    percent: f64,
    machines: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    number: Option<usize>,
    name: String,
    file: String,
    path: Option<String>,
    line: u32,
    percent: f64,
    summary: String,
    /// Of rows that were taken, each with its words.
    missed_arrows: Vec<(Arrow, String)>,
}

impl Coverage<'_> {
    /// What was reached, as a percentage of all states, rows, and arrows of rows that fork. It is
    /// rounded down to a tenth, so 100 means all.
    #[must_use]
    pub fn percent(&self) -> f64 {
        Share::percent(self.tallies().iter().flat_map(|tally| tally.shares))
    }

    fn tallies(&self) -> Vec<Tally<'_>> {
        let called = self
            .0
            .types
            .iter()
            .enumerate()
            .map(|(at, kind)| Tally::new(kind, Some(at)));
        let uncalled = self.0.uncalled.iter().map(|kind| Tally::new(kind, None));
        let mut tallies: Vec<_> = called.chain(uncalled).collect();
        tallies.sort_by_key(|tally| (&tally.kind.description.file, tally.kind.description.line));
        tallies
    }

    pub(crate) fn report(&self) -> Report {
        let entry = |tally: &Tally<'_>| {
            let machine = &*tally.kind.description;
            Entry {
                number: tally.number,
                name: machine.name.clone(),
                file: machine.file.clone(),
                path: machine.path.clone(),
                line: machine.line,
                percent: Share::percent(tally.shares),
                summary: tally.summary(),
                missed_arrows: tally
                    .partly_missed()
                    .map(|arrow| (arrow, arrow.words(machine)))
                    .collect(),
            }
        };
        Report {
            percent: self.percent(),
            machines: self.tallies().iter().map(entry).collect(),
        }
    }
}

impl fmt::Display for Coverage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for tally in self.tallies() {
            let Machine {
                name, file, line, ..
            } = &*tally.kind.description;
            writeln!(
                f,
                "{}",
                printable(&format!("{name} ({file}:{line}): {}", tally.summary()))
            )?;
            for (Place { file, line }, miss) in tally.misses() {
                writeln!(f, "  {}", printable(&format!("{file}:{line}: {miss}")))?;
            }
        }
        let dropped = &self.0.dropped;
        let (early, old) = (
            dropped.full_recordings + dropped.cut_recordings,
            dropped.old_recordings,
        );
        if early > 0 {
            writeln!(
                f,
                "{early} of the recordings ended early, so more may have been reached."
            )?;
        }
        if old > 0 {
            writeln!(
                f,
                "Left out {old} of the recordings, from before the last run."
            )?;
        }
        writeln!(f, "Coverage: {:.1}%", self.percent())
    }
}

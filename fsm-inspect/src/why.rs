//! The verdict on each row that applied in a step.
//!
//! A game reports only on the rows whose tests it ran. The reason why it didn't get to the others
//! is worked out here, from the description.

use miniserde::Serialize;

use crate::description::{Machine, Row, Source};
use crate::format::note::{Incident, Verdict};
use crate::story::{Finding, Occasion, Step};

const NO_VERDICT: &str = "no verdict before the call ended";

#[derive(Serialize)]
pub struct Judgement {
    pub row: u16,
    pub kind: Kind,
    pub words: String,
    /// The row that the words blame.
    pub by: Option<u16>,
    /// How far a timer has run, from 0 to 1.
    pub progress: Option<f64>,
    /// Which of its branches it chose.
    branch: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Kind {
    Taken,
    /// One of its own tests failed.
    Failed,
    Waiting,
    Holding,
    /// Its source and trigger fit, but another row stopped it.
    Blocked,
    NotTried,
}

/// `was_cut_short` says that an error or a panic ended the call in this step.
pub fn judge(machine: &Machine, step: &Step<'_>, was_cut_short: bool) -> Vec<Judgement> {
    let judge = Judge {
        machine,
        step,
        was_cut_short,
    };
    (0..)
        .zip(&machine.rows)
        .filter_map(|(at, row)| judge.row(at, row))
        .collect()
}

/// The row whose guard or body an error or a panic in this step came from.
pub fn failing_row(machine: &Machine, step: &Step<'_>) -> Option<u16> {
    let in_body = step
        .findings
        .last()
        .filter(|(_, finding)| *finding == Finding::Verdict(Verdict::Taken));
    let in_guard = || {
        judge(machine, step, true)
            .into_iter()
            .find(|one| one.words == NO_VERDICT)
    };
    in_body
        .map(|&(row, _)| row)
        .or_else(|| Some(in_guard()?.row))
}

/// A time without the noise in its last digits.
pub fn short(time: f64) -> String {
    let digits = if time.abs() < 0.01 { 6 } else { 3 };
    let text = format!("{time:.digits$}");
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// How far `clock` is towards `length`, if that ever ends.
pub fn progress(clock: f64, length: f64) -> Option<f64> {
    (length > 0.0 && length.is_finite()).then(|| (clock / length).clamp(0.0, 1.0))
}

struct Judge<'a> {
    machine: &'a Machine,
    step: &'a Step<'a>,
    was_cut_short: bool,
}

impl Judge<'_> {
    fn row(&self, at: u16, row: &Row) -> Option<Judgement> {
        let (kind, words, by, progress) = match self.finding(at) {
            Some(Finding::NotDue { clock, length }) => {
                let words = format!("not due ({} of {})", short(clock), short(length));
                (Kind::Waiting, words, None, progress(clock, length))
            }
            Some(Finding::Verdict(verdict)) => {
                let (kind, words, by) = self.reported(row, verdict);
                (kind, words.into(), by, None)
            }
            None => {
                let (kind, words, by) = self.unreported(at, row)?;
                (kind, words, by, None)
            }
        };
        Some(Judgement {
            row: at,
            kind,
            words,
            by,
            progress,
            branch: self.step.branch(at),
        })
    }

    /// A row may be tested for each alternative of its source. The last finding stands.
    fn finding(&self, row: u16) -> Option<Finding> {
        let mut findings = self.step.findings.iter();
        findings
            .rfind(|(other, _)| *other == row)
            .map(|&(_, finding)| finding)
    }

    fn reported(&self, row: &Row, verdict: Verdict) -> (Kind, &'static str, Option<u16>) {
        let rival = |wanted| {
            let found = self
                .step
                .findings
                .iter()
                .filter(|(_, finding)| *finding == Finding::Verdict(wanted));
            found
                .map(|&(other, _)| other)
                .find(|other| row.rivals.is_empty() || row.rivals.contains(other))
        };
        match verdict {
            Verdict::Taken => (Kind::Taken, "taken", None),
            Verdict::GuardFalse => (Kind::Failed, "guard false", None),
            Verdict::Spent => (Kind::Failed, "has already fired", None),
            Verdict::Unfinished => (Kind::Waiting, "its state hasn't finished", None),
            Verdict::Resting => (Kind::Failed, "already at its target", None),
            Verdict::Holding => (
                Kind::Holding,
                "already at its target, so it holds back later interrupts",
                None,
            ),
            Verdict::HeldBack => (Kind::Blocked, "held back by", rival(Verdict::Holding)),
            Verdict::NotOffered => (Kind::NotTried, "another region deferred this event", None),
            Verdict::Lost => (Kind::Blocked, "lost to", rival(Verdict::Taken)),
        }
    }

    /// `None` if the row doesn't apply.
    fn unreported(&self, at: u16, row: &Row) -> Option<(Kind, String, Option<u16>)> {
        let is_triggered = match self.step.occasion {
            Occasion::Poll => row.polled,
            Occasion::Event { event, .. } => {
                !row.polled
                    && !row.takes_error()
                    && (row.events.is_empty() || event.is_some_and(|e| row.events.contains(&e)))
            }
            Occasion::Error(_) => row.takes_error(),
            Occasion::Script(_) | Occasion::Direct | Occasion::Sync => false,
        };
        let sources: Vec<_> = row
            .sources
            .iter()
            .filter(|source| self.covers(source))
            .collect();
        if !row.compiled || !is_triggered || sources.is_empty() {
            return None;
        }

        if let Some(winner) = self.winner_above(at, &sources) {
            return Some((
                Kind::NotTried,
                "below the row that won,".into(),
                Some(winner),
            ));
        }
        let unmet: Option<Vec<_>> = sources.iter().map(|source| self.unmet(source)).collect();
        if let Some(unmet) = unmet {
            return Some((Kind::Failed, unmet.join("; "), None));
        }
        let was_passed = self.step.findings.iter().any(|&(other, _)| other > at);
        Some(
            if !was_passed && self.step.incidents.contains(&Incident::RequestTaken) {
                (Kind::NotTried, "below the request".into(), None)
            } else if !was_passed && self.was_cut_short && self.step.to.is_none() {
                (Kind::NotTried, NO_VERDICT.into(), None)
            } else if row.takes_error() {
                (Kind::Failed, "it isn't for this error".into(), None)
            } else {
                (Kind::Failed, "its pattern doesn't fit".into(), None)
            },
        )
    }

    fn is_active(&self, state: u16) -> bool {
        self.machine.is_active(state, &self.step.from)
    }

    fn covers(&self, source: &Source) -> bool {
        match source.state {
            Some(state) => self.is_active(state),
            None => !source.without.iter().any(|&state| self.is_active(state)),
        }
    }

    /// The first of a source's `&` conditions that fails, in words.
    fn unmet(&self, source: &Source) -> Option<String> {
        let name = |&state: &u16| &self.machine.state(state).name;
        let missing = source.with.iter().find(|&&state| !self.is_active(state));
        let present = source.without.iter().find(|&&state| self.is_active(state));
        let missing = missing.map(|state| format!("{} isn't active", name(state)));
        missing.or_else(|| present.map(|state| format!("{} is active", name(state))))
    }

    /// The earlier row that kept this one from being tried.
    fn winner_above(&self, at: u16, sources: &[&Source]) -> Option<u16> {
        if self.step.occasion == Occasion::Poll {
            // A poll goes on after a row that stays.
            let is_over =
                self.step.to.is_some() && !self.step.incidents.contains(&Incident::RequestTaken);
            return self
                .step
                .taken()
                .last()
                .filter(|&winner| is_over && winner < at);
        }
        let winner_over = |source: &&Source| {
            let findings = self.step.findings.iter().take_while(|&&(row, _)| row < at);
            let mut takers = findings.filter(|(_, finding)| {
                matches!(finding, Finding::Verdict(Verdict::Taken | Verdict::Lost))
            });
            takers
                .find(|&&(row, _)| self.shares_a_leaf(row, source))
                .map(|&(row, _)| row)
        };
        let winners: Option<Vec<_>> = sources.iter().map(winner_over).collect();
        winners?.first().copied()
    }

    fn shares_a_leaf(&self, row: u16, source: &Source) -> bool {
        let mut others = self.machine.row(row).sources.iter();
        let Some(other) = others.find(|other| self.covers(other) && self.unmet(other).is_none())
        else {
            return false;
        };
        source.state.zip(other.state).is_none_or(|(one, other)| {
            self.machine.is_within(one, other) || self.machine.is_within(other, one)
        })
    }
}

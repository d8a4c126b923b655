//! A call's notes as a list of steps, and what each came to in words.

use std::collections::BTreeMap;

use crate::description::{Machine, Place};
use crate::format::note::{Incident, MOST_RUN_DEPTH, Note, Notes, Origin, Run, Verdict};
use crate::why::short;

/// What happened in one call.
#[derive(Default)]
pub struct Story<'a> {
    pub steps: Vec<Step<'a>>,
    /// The active leaves at its end.
    pub leaves: Vec<u16>,
    /// What befell the call as a whole.
    pub notices: Vec<Notice<'a>>,
    /// What was done by the machines that it runs, and by those that they run, in order.
    pub runs: Vec<(Run<'a>, Story<'a>)>,
    /// Each error that the user's code gave, and how many have been offered to the `failed` rows.
    errors: Vec<Notice<'a>>,
    offered: usize,
    /// How many machines run this one, one through another.
    depth: usize,
    /// That of the moment which the notes have reached.
    lag: f64,
    /// That of the next script or failure.
    place: Option<Place<'a>>,
}

#[derive(Clone, Copy)]
pub struct Notice<'a> {
    pub what: Happening<'a>,
    /// The hook or script that failed.
    pub place: Option<Place<'a>>,
    /// How many steps came before it.
    pub after_steps: usize,
    lag: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Happening<'a> {
    Incident(Incident),
    Expired(&'a str),
    HaltTakenOff(f64),
}

/// One pass over the rows, one run of a script, or a transition that no row asked for.
pub struct Step<'a> {
    pub occasion: Occasion<'a>,
    /// How long before the call its moment was. It is 0 in the present.
    pub lag: f64,
    /// The active leaves before it.
    pub from: Vec<u16>,
    /// Those after it, if it took a transition.
    pub to: Option<Vec<u16>>,
    /// By row, in the order in which they were made.
    pub findings: Vec<(u16, Finding)>,
    /// Each row that chose among its branches, with the one that it chose.
    branches: Vec<(u16, u16)>,
    /// The states whose scripts took its event.
    pub heard_by: Vec<u16>,
    pub incidents: Vec<Incident>,
    /// Where its script is written.
    pub place: Option<Place<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion<'a> {
    Poll,
    Event {
        origin: Origin,
        event: Option<u16>,
        text: &'a str,
    },
    Script(u16),
    Direct,
    Sync,
    /// The error at this place among the call's is offered to the `failed` rows.
    Error(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Verdict(Verdict),
    NotDue { clock: f64, length: f64 },
}

impl<'a> Story<'a> {
    pub fn read(notes: &'a [u8]) -> Self {
        Self::read_from(notes, 0.0, 0)
    }

    fn read_from(notes: &'a [u8], lag: f64, depth: usize) -> Self {
        let mut story = Self {
            lag,
            depth,
            ..Self::default()
        };
        for note in Notes::new(notes) {
            story.add(note);
        }
        story
    }

    fn add(&mut self, note: Note<'a>) {
        match note {
            Note::Leaf(leaf) => {
                self.leaves.push(leaf);
                if let Some(Step { to: Some(to), .. }) = self.steps.last_mut() {
                    to.push(leaf);
                }
            }
            Note::Moment { lag } => self.lag = lag,
            Note::Place { file, line } => self.place = Some(Place { file, line }),
            Note::Branch { row, branch } => self.open_step().branches.push((row, branch)),
            Note::HaltTakenOff { seconds } => self.notice(Happening::HaltTakenOff(seconds)),
            Note::Heard { state } => self.open_step().heard_by.push(state),
            Note::Incident(Incident::Synced) => self.begin(Occasion::Sync),
            Note::Run(_) if self.depth == MOST_RUN_DEPTH => {}
            Note::Run(run) => {
                let mut story = Self::read_from(run.notes, self.lag, self.depth + 1);
                let deeper = std::mem::take(&mut story.runs);
                self.runs.push((run, story));
                self.runs.extend(deeper);
            }
            Note::Incident(Incident::Error) => {
                self.notice(Happening::Incident(Incident::Failed));
                self.errors.extend(self.notices.pop());
            }
            Note::Incident(Incident::Recovering) => {
                self.place = self.errors.get(self.offered).and_then(|error| error.place);
                self.begin(Occasion::Error(self.offered));
                self.offered += 1;
            }
            Note::Incident(Incident::Failed) if !self.errors.is_empty() => {
                let is_taken = |at: &usize| {
                    (self.steps.iter()).any(|step| {
                        step.occasion == Occasion::Error(*at) && step.taken().next().is_some()
                    })
                };
                let returned = (0..self.errors.len()).find(|at| !is_taken(at));
                self.notices.push(self.errors[returned.unwrap_or(0)]);
            }
            Note::Poll => self.begin(Occasion::Poll),
            Note::Event {
                origin,
                event,
                text,
            } => self.begin(Occasion::Event {
                origin,
                event,
                text,
            }),
            Note::Script { state } => self.begin(Occasion::Script(state)),
            Note::Row { row, verdict } => self
                .open_step()
                .findings
                .push((row, Finding::Verdict(verdict))),
            Note::NotDue { row, clock, length } => {
                self.open_step()
                    .findings
                    .push((row, Finding::NotDue { clock, length }));
            }
            Note::Moved => {
                self.open_step().to = Some(Vec::new());
                self.leaves.clear();
            }
            Note::Expired { text } => self.notice(Happening::Expired(text)),
            Note::Incident(
                incident @ (Incident::StepLimit
                | Incident::Failed
                | Incident::Panicked
                | Incident::Abandoned
                | Incident::Abridged),
            ) => self.notice(Happening::Incident(incident)),
            Note::Incident(incident) => self.open_step().incidents.push(incident),
            Note::Clock { .. } | Note::Wait { .. } | Note::Field { .. } | Note::Waiting { .. } => {}
        }
    }

    fn begin(&mut self, occasion: Occasion<'a>) {
        self.steps.push(Step {
            occasion,
            lag: self.lag,
            from: self.leaves.clone(),
            to: None,
            findings: Vec::new(),
            branches: Vec::new(),
            heard_by: Vec::new(),
            incidents: Vec::new(),
            place: self.place.take(),
        });
    }

    fn notice(&mut self, what: Happening<'a>) {
        // The loop comes upon the limit again at each of its later turns.
        if what == Happening::Incident(Incident::StepLimit) && self.has(Incident::StepLimit) {
            return;
        }
        self.notices.push(Notice {
            what,
            place: self.place.take(),
            after_steps: self.steps.len(),
            lag: self.lag,
        });
    }

    /// The active leaves at its start.
    pub fn first_leaves(&self) -> &[u16] {
        self.steps.first().map_or(&self.leaves, |step| &step.from)
    }

    /// This story, and those of the machines that it runs, each with its machine's number.
    pub fn with_runs(&self, own: u16) -> impl Iterator<Item = (u16, &Self)> {
        let runs = self.runs.iter().map(|(run, story)| (run.machine, story));
        [(own, self)].into_iter().chain(runs)
    }

    pub fn has(&self, incident: Incident) -> bool {
        self.notices
            .iter()
            .any(|notice| notice.what == Happening::Incident(incident))
    }

    /// The last step, unless a transition has ended it.
    fn open_step(&mut self) -> &mut Step<'a> {
        if self.steps.last().is_none_or(|step| step.to.is_some()) {
            self.begin(Occasion::Direct);
        }
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    /// Whether an error or a panic in a row ended the step at this place.
    pub fn was_cut_short(&self, step: usize) -> bool {
        self.notices.iter().chain(&self.errors).any(|notice| {
            notice.after_steps == step + 1 && notice.place.is_none()
                && matches!(notice.what, Happening::Incident(incident) if incident != Incident::StepLimit)
        })
    }

    pub fn word(&self, notice: &Notice<'_>, machine: &Machine) -> String {
        match notice.what {
            Happening::Incident(Incident::StepLimit) => {
                format!("hit the step limit{}", self.loops(machine))
            }
            Happening::Incident(Incident::Failed) => "returned an error".into(),
            Happening::Incident(Incident::Panicked) => "panicked".into(),
            Happening::Incident(Incident::Abandoned) => "was dropped half-way".into(),
            Happening::Incident(_) => "took too many steps to list them all".into(),
            Happening::Expired(text) => dated(format!("deferred {text} expired"), notice.lag),
            Happening::HaltTakenOff(seconds) => {
                format!("had a halt of {} s taken off its dt", short(seconds))
            }
        }
    }

    /// Names the rows and scripts that ran more than once: in the busiest moment, since the limit
    /// is for each, or else in the whole call.
    fn loops(&self, machine: &Machine) -> String {
        let moments = self.steps.chunk_by(|one, other| one.lag == other.lag);
        let busiest = moments.max_by_key(|steps| steps.len()).unwrap_or_default();
        let loops = [busiest, &self.steps].map(|steps| Self::repeats(machine, steps));
        loops
            .into_iter()
            .find(|words| !words.is_empty())
            .unwrap_or_default()
    }

    fn repeats(machine: &Machine, steps: &[Step<'_>]) -> String {
        let mut runs = BTreeMap::<(u32, String), u32>::new();
        for step in steps {
            let rows = step.taken().map(|row| machine.row(row));
            let rows = rows.map(|row| (row.line, format!("`{}`", row.text())));
            let script = match step.occasion {
                Occasion::Script(state) => Some((machine.state(state).line, step.title(machine))),
                _ => None,
            };
            rows.chain(script)
                .for_each(|what| *runs.entry(what).or_default() += 1);
        }
        let looping = runs.iter().filter(|(_, runs)| **runs > 1);
        let looping: Vec<_> = looping
            .map(|((line, what), runs)| format!("{what} (line {line}, {runs} times)"))
            .collect();
        match looping.is_empty() {
            true => String::new(),
            false => format!(", looping through {}", looping.join(", ")),
        }
    }
}

/// How long before its call a moment was, unless that is too little to print.
pub fn ago(lag: f64) -> Option<String> {
    Some(short(lag)).filter(|text| lag > 0.0 && text != "0")
}

fn dated(what: String, lag: f64) -> String {
    match ago(lag) {
        Some(ago) => format!("{what}, {ago} ago"),
        None => what,
    }
}

impl Step<'_> {
    /// The rows whose bodies ran.
    pub fn taken(&self) -> impl Iterator<Item = u16> {
        let is_taken =
            |(_, finding): &&(u16, Finding)| *finding == Finding::Verdict(Verdict::Taken);
        self.findings.iter().filter(is_taken).map(|&(row, _)| row)
    }

    /// The branch that this row chose.
    pub fn branch(&self, row: u16) -> Option<u16> {
        self.branches
            .iter()
            .find(|one| one.0 == row)
            .map(|one| one.1)
    }

    /// Whether it is more than a poll that found nothing to do.
    pub fn is_eventful(&self) -> bool {
        self.occasion != Occasion::Poll
            || self.to.is_some()
            || !self.incidents.is_empty()
            || self.taken().next().is_some()
    }

    /// Whether `state` became active, or was entered again: by force, or by a row that names it or a
    /// state around it.
    pub fn enters(&self, machine: &Machine, state: u16) -> bool {
        let is_named = || {
            let mut targets = self.taken().flat_map(|row| &machine.row(row).targets);
            let is_forced = self.taken().next().is_none() && self.to.as_deref() == Some(&[state]);
            is_forced || targets.any(|&target| machine.is_within(state, target))
        };
        self.to
            .as_ref()
            .is_some_and(|to| machine.is_active(state, to))
            && (!machine.is_active(state, &self.from) || is_named())
    }

    /// Its title, and when it happened if that was before the present.
    pub fn heading(&self, machine: &Machine) -> String {
        dated(self.title(machine), self.lag)
    }

    pub fn title(&self, machine: &Machine) -> String {
        match self.occasion {
            Occasion::Poll => "poll".into(),
            Occasion::Error(_) => "an error".into(),
            Occasion::Sync => "sync".into(),
            Occasion::Direct => "apply or force".into(),
            Occasion::Script(state) => format!("the script of {}", machine.state(state).name),
            Occasion::Event { origin, text, .. } => match origin {
                Origin::Sent => text.into(),
                Origin::Raised => format!("raised {text}"),
                Origin::Released => format!("released {text}"),
                Origin::Page => format!("{text} from the page"),
            },
        }
    }

    pub fn result(&self, machine: &Machine) -> String {
        let moved = self.to.iter().map(|to| {
            // With regions, those that didn't move would bury the news.
            let only = |these: &[u16], those: &[u16]| -> Vec<u16> {
                these
                    .iter()
                    .copied()
                    .filter(|leaf| !those.contains(leaf))
                    .collect()
            };
            let (left, entered) = (only(&self.from, to), only(to, &self.from));
            if left.is_empty() || entered.is_empty() {
                let again = to
                    .iter()
                    .copied()
                    .filter(|&leaf| self.enters(machine, leaf));
                let again: Vec<_> = again.collect();
                return format!(
                    "{} again",
                    machine.names(if again.is_empty() { to } else { &again })
                );
            }
            format!("{} -> {}", machine.names(&left), machine.names(&entered))
        });
        let incidents = self.incidents.iter().map(|incident| match incident {
            Incident::Unhandled => format!("unhandled in {}", machine.names(&self.from)),
            Incident::Deferred => "deferred".into(),
            Incident::RequestTaken => "took the request".into(),
            Incident::RequestDropped => "dropped the request".into(),
            _ => "refused".into(),
        });
        let heard = (self.heard_by.iter())
            .map(|&state| format!("taken by the script of {}", machine.state(state).name));
        let parts: Vec<_> = moved.chain(heard).chain(incidents).collect();
        match self.occasion {
            _ if !parts.is_empty() => parts.join(", "),
            Occasion::Script(_) => "ran".into(),
            Occasion::Error(_) if self.taken().next().is_none() => "no row took it".into(),
            _ if self.is_eventful() => "no transition".into(),
            _ => "nothing fired".into(),
        }
    }
}

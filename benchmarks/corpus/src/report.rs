//! The figures as Markdown, with the verdict on each target.

use crate::cases::{Case, Contender, Kind};
use crate::run::Run;
use crate::workshop::Profile;

pub struct Measured<'a> {
    pub case: &'a Case,
    /// With the instructions of all its calls of `send`, `tick` and `settle`.
    pub runs: Vec<(Contender, Run, [u64; 3])>,
}

#[derive(Clone, Copy, Debug)]
enum Figure {
    Send,
    Tick,
    Settle,
    Bytes,
}

const OURS: &[Contender] = &[Contender::Fsm];
const BY_HAND: &[Contender] = &[Contender::ByHand, Contender::ByHandToo];
const STATIG: &[Contender] = &[Contender::Statig];
const CORPUS: &[Kind] = &[
    Kind::Plain,
    Kind::Queues,
    Kind::Regions,
    Kind::Scripts,
    Kind::Runs,
    Kind::Errors,
    Kind::Example,
];

/// A figure of `fsm!` over that of a baseline, on the machines of some kinds.
struct Target {
    title: &'static str,
    kinds: &'static [Kind],
    figure: Figure,
    baseline: &'static [Contender],
    mean: Option<f64>,
    worst: Option<f64>,
}

fn targets(profile: Profile) -> Vec<Target> {
    use Figure::{Bytes, Send, Settle, Tick};
    let target = |title, kinds, figure, baseline, mean, worst| Target {
        title,
        kinds,
        figure,
        baseline,
        mean,
        worst,
    };
    let by_hand = |title, kinds, figure, mean| target(title, kinds, figure, BY_HAND, mean, None);
    let all = |figure, mean, worst| target("All", CORPUS, figure, BY_HAND, Some(mean), worst);
    let statig = |figure, worst| target("Over statig", CORPUS, figure, STATIG, None, worst);
    let plain = |figure, mean, worst| {
        target(
            "Flat or nested",
            &[Kind::Plain],
            figure,
            BY_HAND,
            mean,
            worst,
        )
    };
    match profile {
        Profile::Release => vec![
            all(Send, 1.3, Some(2.0)),
            all(Tick, 1.35, Some(2.0)),
            plain(Send, Some(1.1), Some(1.25)),
            plain(Tick, None, None),
            plain(Settle, None, None),
            statig(Send, Some(1.0)),
            statig(Tick, None),
            by_hand("Queue or stack", &[Kind::Queues], Send, None),
            by_hand("Queue or stack", &[Kind::Queues], Tick, None),
            by_hand("Regions", &[Kind::Regions], Send, Some(1.5)),
            by_hand("Regions", &[Kind::Regions], Tick, None),
            by_hand("Regions", &[Kind::Regions], Bytes, None),
            by_hand("Scripts", &[Kind::Scripts], Send, None),
            by_hand("Scripts", &[Kind::Scripts], Tick, Some(1.5)),
            by_hand("Run", &[Kind::Runs], Send, None),
            by_hand("Run", &[Kind::Runs], Tick, None),
            by_hand("Errors", &[Kind::Errors], Send, None),
            by_hand("Errors", &[Kind::Errors], Tick, None),
            by_hand("Examples", &[Kind::Example], Send, None),
            by_hand("Examples", &[Kind::Example], Tick, None),
            by_hand("Idle queue or stack", &[Kind::Idle], Send, None),
            by_hand("Idle queue or stack", &[Kind::Idle], Tick, None),
        ],
        Profile::Debug => vec![
            all(Send, 3.3, None),
            all(Tick, 3.3, None),
            plain(Send, None, None),
            plain(Tick, None, None),
        ],
    }
}

impl Measured<'_> {
    /// The least among `contenders`, for one call.
    fn best(&self, figure: Figure, contenders: &[Contender]) -> Option<f64> {
        let runs = self.runs.iter().filter(|(by, ..)| contenders.contains(by));
        let figures = runs.filter_map(|&(_, run, [sends, ticks, settles])| match figure {
            Figure::Send => Some(sends as f64 / run.sends as f64),
            Figure::Tick => (run.ticks > 0).then(|| ticks as f64 / run.ticks as f64),
            Figure::Settle => (settles > 0).then(|| settles as f64 / run.sends as f64),
            Figure::Bytes => Some(run.bytes as f64),
        });
        figures.min_by(f64::total_cmp)
    }

    fn ratio(&self, figure: Figure, baseline: &[Contender]) -> Option<f64> {
        Some(self.best(figure, OURS)? / self.best(figure, baseline)?)
    }

    fn line(&self) -> String {
        let cell = |value: Option<f64>, digits: usize| match value {
            Some(value) => format!(" {value:6.digits$} |"),
            None => format!(" {:>6} |", "-"),
        };
        let mut line = format!("| {:18} |", self.case.name);
        for figure in [Figure::Send, Figure::Tick] {
            line.extend([OURS, BY_HAND, STATIG].map(|by| cell(self.best(figure, by), 1)));
            line += &cell(self.ratio(figure, BY_HAND), 2);
        }
        line.extend([OURS, BY_HAND].map(|by| cell(self.best(Figure::Bytes, by), 0)));
        let (_, run, _) = self.runs[0];
        line + &cell(Some(100.0 * run.effective as f64 / run.sends as f64), 0) + "\n"
    }
}

impl Target {
    fn line(&self, all: &[Measured]) -> Option<String> {
        let covered = all.iter().filter(|one| self.kinds.contains(&one.case.kind));
        let ratios: Vec<_> = covered
            .filter_map(|one| Some((one.ratio(self.figure, self.baseline)?, &one.case.name)))
            .collect();
        let &(worst, name) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (count, logs) = (ratios.len(), ratios.iter().map(|(ratio, _)| ratio.ln()));
        let mean = (logs.sum::<f64>() / count as f64).exp();
        let verdict = |value: f64, limit: Option<f64>| match limit {
            Some(limit) if value <= limit => format!("{value:.3} (at most {limit}: met)"),
            Some(limit) => format!("{value:.3} (at most {limit}: MISSED)"),
            None => format!("{value:.3}"),
        };
        let (mean, worst) = (verdict(mean, self.mean), verdict(worst, self.worst));
        let (title, figure) = (self.title, self.figure);
        Some(format!(
            "| {title}: {figure:?} | {count} | {mean} | {worst}, {name} |\n"
        ))
    }
}

pub fn report(all: &[Measured], profile: Profile) -> String {
    let headings = [
        "send", "hand", "statig", "ratio", "tick", "hand", "statig", "ratio", "bytes", "hand",
        "% used",
    ];
    let mut text = format!("| {:18} |", "machine");
    text.extend(headings.map(|heading| format!(" {heading:>6} |")));
    text += &format!("\n|{:-<20}|{}\n", "", "-------:|".repeat(headings.len()));
    text.extend(all.iter().map(Measured::line));
    text += "\n| ratio | machines | geometric mean | worst |\n|---|--:|---|---|\n";
    text.extend(targets(profile).iter().filter_map(|each| each.line(all)));
    text
}

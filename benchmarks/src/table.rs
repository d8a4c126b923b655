//! The figures of one piece of work, printed as Markdown with the verdict on each target.

use std::fmt;

/// A contender's figure may be at most `ratio` times that of the best of `baselines`.
#[derive(Clone, Copy)]
pub struct Target {
    pub contender: &'static str,
    pub ratio: f64,
    pub baselines: &'static [&'static str],
}

pub struct Table {
    title: String,
    unit: &'static str,
    figures: Vec<(&'static str, f64)>,
    targets: Vec<Target>,
}

impl Table {
    pub fn new(title: &str, unit: &'static str) -> Self {
        Self {
            title: title.to_owned(),
            unit,
            figures: Vec::new(),
            targets: Vec::new(),
        }
    }

    pub fn target(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    pub fn add(&mut self, contender: &'static str, figure: f64) {
        self.figures.push((contender, figure));
    }

    fn best_of(&self, names: &[&str]) -> (&'static str, f64) {
        let figures = self.figures.iter().copied();
        figures
            .filter(|(name, _)| names.contains(name))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a target names contenders of its table")
    }

    fn verdict(&self, target: &Target) -> String {
        let (contender, figure) = self.best_of(&[target.contender]);
        let (baseline, baseline_figure) = self.best_of(target.baselines);
        let (ratio, limit) = (figure / baseline_figure, target.ratio);
        let verdict = if ratio <= limit { "met" } else { "MISSED" };
        format!("{contender} / {baseline} = {ratio:.3}; the target is at most {limit}: {verdict}")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n## {}\n", self.title)?;
        writeln!(out, "| {:24} | {:>24} |", "contender", self.unit)?;
        writeln!(out, "|{:-<26}|{:->26}|", "", ":")?;
        for (name, figure) in &self.figures {
            writeln!(out, "| {name:24} | {figure:24.2} |")?;
        }
        for target in &self.targets {
            write!(out, "\n{}", self.verdict(target))?;
        }
        Ok(())
    }
}

//! The result, and its text.

use std::fmt::{self, Debug, Display};

use fsm_runtime::__private::explore::Written;
use fsm_runtime::prelude::StateMachine;

use crate::player::{Failure, Fault, Play, Playable, Player, Situation, Step, shown};

/// What an [`Explorer`](crate::Explorer) found. Its text is a bug report, and lists the rows and states never reached.
#[derive(Clone, PartialEq, Eq)]
#[must_use = "a broken rule fails no test by itself: assert `is_ok()`"]
pub struct Found {
    moves: Option<usize>,
    is_exhaustive: bool,
    situations: usize,
    moves_tried: u64,
    text: String,
}

impl Found {
    /// Whether no play failed.
    #[must_use]
    pub fn is_ok(&self) -> bool {
        self.moves.is_none()
    }

    /// Whether it visited every situation that play can lead to. It stops short of that at a move that fails.
    #[must_use]
    pub fn is_exhaustive(&self) -> bool {
        self.is_exhaustive
    }

    /// The number of moves in the shortest failing play that it found.
    #[must_use]
    pub fn moves(&self) -> Option<usize> {
        self.moves
    }

    /// How many different situations the search met.
    #[must_use]
    pub fn situations(&self) -> usize {
        self.situations
    }

    /// How many moves it made in all.
    #[must_use]
    pub fn moves_tried(&self) -> u64 {
        self.moves_tried
    }
}

impl Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Debug for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Why the search ended.
pub enum End {
    Everywhere,
    Failure,
    OutOfSituations,
    OutOfMemory,
    /// With the cause.
    Parted(String),
    Replayed(Play),
}

/// One line of a play.
struct Line {
    name: String,
    states: String,
    world: String,
}

impl<M: Playable<E>, W: Clone + Debug, E> Player<'_, '_, M, W, E> {
    /// `is_random` if it went on to random play.
    pub fn found(
        mut self,
        failure: Option<Failure>,
        end: End,
        is_random: bool,
        situations: usize,
    ) -> Found {
        let (moves_tried, is_exhaustive) = (self.moves_tried, matches!(end, End::Everywhere));
        let mut parts = Vec::new();
        if let Some(Failure { fault, play }) = &failure {
            let kind = match end {
                End::Replayed(_) => "The play",
                _ if is_random => "A random play, shrunk,",
                End::Everywhere | End::Failure => "The shortest play",
                _ => "The shortest play found",
            };
            let (fault, moves) = (self.describe(fault), counted(play.len(), "move"));
            parts.push(format!(
                "{fault}\n{kind} has {moves}:\n{}",
                self.table(play)
            ));
            parts.push(format!(
                "To play just that, put this before `.run()`:\n    .replay({})",
                self.names(play)
            ));
        } else if let End::Replayed(play) = &end {
            parts.push(format!(
                "No rule was broken in this play:\n{}",
                self.table(play)
            ));
        } else {
            parts.push("No rule was broken.".to_owned());
        }
        if let Some(extent) = self.extent(&end, is_random, situations) {
            parts.push(extent);
            parts.extend(self.unreached(is_exhaustive));
        }
        Found {
            moves: failure.map(|it| it.play.len()),
            is_exhaustive,
            situations,
            moves_tried,
            text: parts.join("\n\n"),
        }
    }

    pub fn describe(&self, fault: &Fault) -> String {
        match fault {
            Fault::Rule(at) => format!("The rule \"{}\" is broken.", self.explorer.rules[*at].0),
            Fault::Doomed(at) => format!("The goal \"{}\" can no longer be reached.", self.explorer.goals[*at].0),
            Fault::Panic(message) => format!("The code panicked: {message}"),
            Fault::Limit => "The machine hit its step limit: its rows undo each other, or it had too many moments.".to_owned(),
            Fault::Refusal => "The machine refused a `push` on a full stack, a `pop` on an empty one, or a state that can't be entered.".to_owned(),
        }
    }

    /// As a Rust array.
    pub fn names(&self, play: &[usize]) -> String {
        let names: Vec<_> = play.iter().map(|&it| &self.explorer.moves[it].0).collect();
        format!("{names:?}")
    }

    fn extent(&self, end: &End, is_random: bool, situations: usize) -> Option<String> {
        let situations = counted(situations, "situation");
        let smaller = "A longer `.frame(..)`, or a `.key(..)` that leaves out what only counts or logs, makes fewer.";
        let mut text = match end {
            End::Replayed(_) => return None,
            End::Everywhere => {
                return Some(format!("The search was exhaustive, with {situations}."));
            }
            End::Failure => format!("The search stopped after {situations}."),
            End::OutOfSituations => {
                format!("The search used up its `.budget(..)` after {situations}. {smaller}")
            }
            End::OutOfMemory => {
                format!("The search used up its `.memory(..)` after {situations}. {smaller}")
            }
            End::Parted(cause) => format!("The search of {situations} proves nothing. {cause}"),
        };
        if is_random {
            let seed = self.explorer.seed;
            text += &format!(
                "\nIt passed to random play, with `.seed({seed})`, and is not exhaustive."
            );
            for ((name, _), has_met) in self.explorer.goals.iter().zip(&self.has_met_goal) {
                text += &match has_met {
                    true => format!(
                        "\nThe goal \"{name}\" was reached, but some play may still lose it."
                    ),
                    false => format!("\nThe goal \"{name}\" was never reached."),
                };
            }
        }
        Some(text)
    }

    fn unreached(&self, is_exhaustive: bool) -> Option<String> {
        let mut lines = Vec::new();
        for machine in self.heard.machines.iter().filter(|it| it.is_played) {
            let (outline, name) = (machine.outline, machine.outline.name);
            let line = |kind, Written { text, file, line }: &Written| {
                format!("  {file}:{line}: the {kind} `{text}` of {name}")
            };
            let states = outline.states.iter().zip(&machine.reached);
            lines.extend(states.filter(|it| !it.1).map(|it| line("state", it.0)));
            let rows = outline.rows.iter().zip(&machine.taken).filter(|it| !it.1);
            lines.extend(rows.filter_map(|it| Some(line("row", it.0.as_ref()?))));
        }
        let extent = if is_exhaustive {
            ""
        } else {
            " in the plays tried"
        };
        (!lines.is_empty()).then(|| format!("Never reached{extent}:\n{}", lines.join("\n")))
    }

    /// Each move, with the leaves after it, and the world if that has changed.
    fn table(&mut self, play: &[usize]) -> String {
        let (mut situation, step) = self.start();
        let mut lines = vec![line("start", Some(step), &situation)];
        for &next in play {
            let step = self.make(next, &mut situation, None);
            lines.push(line(&self.explorer.moves[next].0, step, &situation));
        }
        let width =
            |cell: fn(&Line) -> &String| lines.iter().map(|it| cell(it).chars().count()).max();
        let [names, states] =
            [width(|it| &it.name), width(|it| &it.states)].map(|it| it.unwrap_or(0));

        let (mut text, mut count, mut world) = (String::new(), 0, "()");
        for run in lines.chunk_by(|a, b| a.name == b.name && a.states == b.states) {
            for (at, line) in run.iter().enumerate() {
                if run.len() > 8 && (1..run.len() - 1).contains(&at) {
                    if at == 1 {
                        text += &format!("       the same, {} more times\n", run.len() - 2);
                    }
                    continue;
                }
                let number = Some(count + at)
                    .filter(|it| *it > 0)
                    .map(|it| format!("{it}."));
                let change = if line.world == world { "" } else { &line.world };
                let (number, change) = (number.unwrap_or_default(), cut(change, 200));
                let row = format!(
                    "{number:>6} {:names$}  {:states$}  {change}",
                    line.name, line.states
                );
                text += row.trim_end();
                text.push('\n');
                world = &line.world;
            }
            count += run.len();
        }
        text + "The machine is then " + &cut(&shown(&situation.machine), 1000)
    }
}

fn line<M: StateMachine, W: Debug, T: Debug>(
    name: &str,
    step: Option<Step<T>>,
    situation: &Situation<M, W>,
) -> Line {
    let mut name = name.to_owned();
    match step {
        None => name += " (there is none)",
        Some(step) => {
            name.extend(
                step.dt
                    .filter(|_| name != "frame")
                    .map(|dt| format!(" (in {dt:?})")),
            );
            name.extend(step.is_error.then_some(" (gave an error)"));
        }
    }
    let active: Vec<_> = situation.machine.active().collect();
    let is_leaf = |id: &&M::Id| active.iter().all(|it| M::GRAPH.parent(*it) != Some(**id));
    let leaves: Vec<_> = active
        .iter()
        .filter(is_leaf)
        .map(ToString::to_string)
        .collect();
    Line {
        name,
        states: leaves.join(", "),
        world: shown(&situation.world),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}

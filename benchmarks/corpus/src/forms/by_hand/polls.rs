//! `tick` and `settle` by hand, right at any frame rate.
//!
//! A poll takes a guard, or a lone timer that has only just run out, on the spot. Anything else
//! goes to a slower function that takes the moments in order. Like an expert who knows the game,
//! this relies on a region having at most one cause of a guard at a time, which its row uses up.

use super::{Style, Writer};
use crate::forms::{Begins, clock, clocks, each, earliest, is_late, update};
use crate::machine::{Row, SHORTEST, StateId, Step, Trigger};

const INLINE: &str = "#[cfg_attr(not(debug_assertions), inline(always))]";
const COLD: &str = "#[cold] #[inline(never)]";
/// Added to the number of a bare `wait` until an update has come.
const BEFORE_UPDATE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Tick,
    Settle,
}

/// Where a script's code stands.
struct Site<'a> {
    /// The time that the poll is at.
    at: &'a str,
    /// An update follows the poll.
    updates: bool,
    /// Comes first once a timed wait is over.
    when_due: &'a str,
    /// Follows the `done` row.
    again: &'a str,
}

impl Writer<'_> {
    /// A region is polled at the others' moments too. Only the earliest can change what it does.
    pub fn shares_moments(&self) -> bool {
        let machine = self.machine;
        machine.has_regions && machine.ids().any(|state| machine.has_clock(state))
    }

    pub fn call(&self, call: Call) -> String {
        let (name, parameters, arguments) = match call {
            Call::Tick => ("tick", "dt: f32, world: &mut World", "dt, world"),
            Call::Settle => ("settle", "world: &mut World", "world"),
        };
        let lanes = 0..self.machine.initial_leaves().len();
        let functions = each(lanes.clone(), |lane| {
            let name = match self.machine.has_regions {
                true => format!("{name}{lane}"),
                false => name.to_owned(),
            };
            self.lane(lane, call, [&name, parameters, arguments])
        });
        if !self.machine.has_regions {
            return functions;
        }
        let calls = each(lanes, |lane| format!(" | self.{name}{lane}({arguments})"));
        let reset = if self.shares_moments() {
            "self.earliest = 0.0;"
        } else {
            ""
        };
        format!(
            "#[inline] fn {name}(&mut self, {parameters}) -> Answer {{ {reset} false{calls} }}\n{functions}"
        )
    }

    fn lane(&self, lane: usize, call: Call, [name, parameters, arguments]: [&str; 3]) -> String {
        let again = match self.style {
            Style::StateFirst => "has_moved = true; continue;".to_owned(),
            Style::EventFirst => format!("return self.{name}_again({arguments});"),
        };
        let late = format!("return self.{name}_late(has_moved, {arguments});");
        let arms = each(self.leaves(lane), |leaf| {
            format!(
                "{} => {{\n{} }}\n",
                self.name(leaf),
                self.poll(leaf, call, &again, &late)
            )
        });
        let choice = format!("match self.state{lane} {{\n{arms}}}");
        let (inline, body) = match self.style {
            Style::StateFirst => ("#[inline]", format!("loop {{ {choice} break; }}")),
            Style::EventFirst => (INLINE, choice),
        };
        let rest = format!(
            "self.{name}({arguments}){}",
            if self.machine.can_fail { "?" } else { "" }
        );
        format!(
            "{inline} fn {name}(&mut self, {parameters}) -> Answer {{ let mut has_moved = false; {body} {} }}
            {COLD} fn {name}_again(&mut self, {parameters}) -> Answer {{ {rest}; {} }}
            {COLD} fn {name}_late(&mut self, has_moved: bool, {parameters}) -> Answer {{ {} }}\n",
            self.ok("has_moved"),
            self.ok("true"),
            self.ok(&format!("has_moved | self.go_through_moments{lane}(world) | {rest}")),
        )
    }

    /// The quick poll of a leaf, and its update.
    fn poll(&self, leaf: StateId, call: Call, again: &str, late: &str) -> String {
        let machine = self.machine;
        let (path, own) = (machine.path(leaf), clock(machine, leaf));
        let is_last = machine.lane(leaf) + 1 == machine.initial_leaves().len();
        let share = match self.shares_moments() && !is_last {
            true => format!(
                "self.earliest = {};",
                earliest("self.earliest", "self", &clocks(machine, path.clone()))
            ),
            false => String::new(),
        };
        let is_long_ago = format!("self.{own} <= -{SHORTEST:?}");
        let rows: Vec<_> = machine.polled_in(leaf).collect();
        let mut code = each(rows.iter().enumerate(), |(at, row)| {
            let take = self.take(leaf, row, Begins::AtStart);
            match (&row.guard, row.source) {
                (None, Some(timed)) if timed == leaf => {
                    let parents = clocks(machine, path[..path.len() - 1].iter().copied());
                    // Another region's moment may be earlier, and let a later row's guard go first.
                    let rivals = rows[at..].iter().filter(|_| machine.has_regions);
                    let rivals = each(rivals.flat_map(|row| &row.guard), |guard| {
                        format!(" || {guard}")
                    });
                    format!(
                        "if self.{own} < f32::MIN_POSITIVE {{
                        if {is_long_ago} || {}{rivals} {{ {late} }}
                        {share} let start = self.{own}; {take} {again} }}\n",
                        is_late("self", &parents),
                    )
                }
                (None, Some(timed)) => format!(
                    "if self.{} < f32::MIN_POSITIVE {{ {late} }}\n",
                    clock(machine, timed)
                ),
                (guard, _) => {
                    let guard = each(guard, String::clone);
                    format!("if {guard} {{ {share} let start = 0.0; {take} {again} }}\n")
                }
            }
        });
        let site = Site {
            at: "0.0",
            updates: call == Call::Tick,
            when_due: &format!("if {is_long_ago} {{ {late} }} {share}"),
            again,
        };
        code += &self.script(leaf, &site);
        if site.updates {
            code += &update(machine, leaf);
        }
        code
    }

    /// Leaves the present to the quick poll, and says whether there was a transition.
    pub fn go_through_moments(&self, lane: usize) -> String {
        let machine = self.machine;
        let again = "(has_moved, is_ahead) = (true, start > at); continue;";
        let arms = each(self.leaves(lane), |leaf| {
            let rows = each(machine.polled_in(leaf), |row: &Row| {
                let (condition, start) = match (&row.guard, row.source) {
                    (None, Some(timed)) => (format!("self.{} <= at", clock(machine, timed)), "at"),
                    (guard, _) => (
                        format!("!is_ahead && {}", each(guard, String::clone)),
                        "0.0",
                    ),
                };
                let take = self.take(leaf, row, Begins::AtStart);
                format!("if {condition} {{ let start = {start}; {take} {again} }}\n")
            });
            let site = Site {
                at: "at",
                updates: false,
                when_due: "",
                again,
            };
            format!(
                "{} => {{\n{rows}{} }}\n",
                self.name(leaf),
                self.script(leaf, &site)
            )
        });
        let clocks_in = |is_wanted: &dyn Fn(usize) -> bool| {
            clocks(
                machine,
                machine.ids().filter(|&id| is_wanted(machine.lane(id))),
            )
        };
        let (own, unpolled) = (clocks_in(&|it| it == lane), clocks_in(&|it| it >= lane));
        let (before, share) = match self.shares_moments() {
            true => ("self.earliest", "self.earliest = at;"),
            false => ("0.0", ""),
        };
        format!(
            "fn go_through_moments{lane}(&mut self, world: &mut World) -> bool {{
            let (mut has_moved, mut is_ahead, mut at) = (false, false, {}); {share}
            loop {{
                match self.state{lane} {{\n{arms}}}
                if !({}) {{ return has_moved; }}
                at = {};
                is_ahead &= at < 0.0;
            }} }}\n",
            earliest(before, "self", &unpolled),
            is_late("self", &own),
            earliest("0.0", "self", &own),
        )
    }

    /// A counter of steps: zero at the beginning, and then the number of the wait.
    fn script(&self, leaf: StateId, site: &Site) -> String {
        let machine = self.machine;
        let script = &machine.states[leaf].script;
        if script.is_empty() {
            return String::new();
        }
        let (lane, timer) = (machine.lane(leaf), clock(machine, leaf));
        let (is_due, has_begun) = match site.at {
            "0.0" => (
                format!("self.{timer} < f32::MIN_POSITIVE"),
                "true".to_owned(),
            ),
            at => (
                format!("self.{timer} <= {at}"),
                format!("self.began{lane} <= {at}"),
            ),
        };
        let after = |then: &str| {
            format!(
                "if {is_due} {{ {} let start = self.{timer}; {then} }}",
                site.when_due
            )
        };
        let arms = each(script.iter().enumerate(), |(at, step)| {
            let (rest, number) = (self.run_script(leaf, at + 1, site), wait_number(script, at));
            let resume = match step {
                Step::Work(_) => return String::new(),
                Step::WaitFrame => {
                    let note = each(site.updates.then_some(number), |number| format!("self.step{lane} = {number};"));
                    let early = number + BEFORE_UPDATE;
                    return format!("{number} => {{ let start = 0.0; {rest} }} {early} => {{ {note} }}\n");
                }
                Step::Wait(_) => after(&rest),
                Step::WaitUntil(condition) => format!("if {condition} {{ let start = 0.0; {rest} }}"),
                Step::Volley { rounds, work, pause } => after(&format!(
                    "self.round{lane} += 1; let round = self.round{lane};
                    if round < {rounds} {{ {work} self.{timer} = start + {pause:?}; }} else {{ {rest} }}"
                )),
            };
            format!("{number} => {{ {resume} }}\n")
        });
        let beginning = self.run_script(leaf, 0, site);
        format!(
            "match self.step{lane} {{\n{arms}_ => if {has_begun} {{ let start = self.began{lane}; {beginning} }}\n}}\n"
        )
    }

    /// From the step `at` to the next wait.
    fn run_script(&self, leaf: StateId, at: usize, site: &Site) -> String {
        let machine = self.machine;
        let (script, lane) = (&machine.states[leaf].script, machine.lane(leaf));
        let Some(step) = script.get(at) else {
            let done = machine
                .rows_in(leaf)
                .find(|row| row.trigger == Trigger::Done);
            let done = done.expect("a script has a `done` row");
            return self.take(leaf, done, Begins::AtStart) + site.again;
        };
        let (number, timer) = (wait_number(script, at), clock(machine, leaf));
        let wait =
            |number: usize, end: &str| format!("self.step{lane} = {number}; self.{timer} = {end};");
        let wait_for = |length: &f32| wait(number, &format!("start + {length:?}"));
        let rest = || self.run_script(leaf, at + 1, site);
        match step {
            Step::Work(work) => work.clone() + &rest(),
            Step::WaitFrame if site.updates => wait(number, "f32::INFINITY"),
            Step::WaitFrame => wait(number + BEFORE_UPDATE, "f32::INFINITY"),
            Step::Wait(length) => wait_for(length),
            Step::WaitUntil(condition) => {
                format!(
                    "if {condition} {{ {} }} else {{ {} }}",
                    rest(),
                    wait(number, "f32::INFINITY")
                )
            }
            Step::Volley { work, pause, .. } => {
                format!(
                    "let round = 0; self.round{lane} = round; {work} {}",
                    wait_for(pause)
                )
            }
        }
    }
}

fn wait_number(script: &[Step], at: usize) -> usize {
    let is_wait = |step: &&Step| !matches!(step, Step::Work(_));
    script[..=at].iter().filter(is_wait).count()
}

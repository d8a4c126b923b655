//! The machine as an expert would flatten it: an enum of leaves for each region, and an arm for
//! each leaf and event with its hooks spelt out.
//!
//! It does only what the behaviour needs. It trusts `dt`, counts no steps, reports nothing, and
//! advances only the clocks that are read. A raised event's rows are written out where it is
//! raised, so there is no queue.

use super::{
    clock, clocks, each, event_enum, event_pattern, event_variants, polled_condition, start_clocks,
    update,
};
use crate::machine::{DEFERRED, EventId, Machine, Row, StateId, Step, Target, Trigger};

/// Neither is always the faster, so both are measured and the better one counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `send` looks at the state first, and `tick` is a loop.
    StateFirst,
    /// `send` looks at the event first, and after a transition `tick` goes on out of line.
    EventFirst,
}

const INLINE: &str = "#[cfg_attr(not(debug_assertions), inline(always))]";
/// The default room of `fsm!` for deferred events and for suspended states.
const ROOM: usize = 4;

pub fn program(machine: &Machine, style: Style) -> String {
    let writer = Writer { machine, style };
    let lanes = 0..machine.initial_leaves().len();
    let enums = each(lanes.clone(), |lane| {
        let variants = each(writer.leaves(lane), |leaf| format!("S{leaf}, "));
        format!("#[derive(Clone, Copy, Default)]\nenum State{lane} {{ #[default] {variants}}}\n")
    });
    let start = each(machine.initial_leaves(), |leaf| {
        writer.hooks(&machine.path(leaf), |state| &state.enter)
    });
    let ticks = each(lanes.clone(), |lane| format!("self.tick{lane}(dt, world);"));
    let tick = match machine.has_regions {
        true => format!(
            "#[inline] fn tick(&mut self, dt: f32, world: &mut World) {{ {ticks} }}\n{}",
            each(lanes.clone(), |lane| writer
                .tick(lane, &format!("tick{lane}")))
        ),
        false => writer.tick(0, "tick"),
    };
    let leaves = each(lanes, |lane| {
        format!("{:?}[machine.state{lane} as usize],", writer.leaves(lane))
    });
    format!(
        "{}{enums}
#[derive(Default)]
pub struct Subject {{ {} }}

impl Subject {{
#[inline]
fn send(&mut self, event: Event, world: &mut World) {{\n{}}}
{tick}{}}}

fn start(world: &mut World) -> Subject {{ {start} Subject::default() }}
fn leaves(machine: &Subject) -> Vec<usize> {{ vec![{leaves}] }}\n",
        event_enum(&event_variants(machine)),
        writer.fields(),
        writer.send(),
        writer.release(),
    )
}

struct Writer<'a> {
    machine: &'a Machine,
    style: Style,
}

impl Writer<'_> {
    fn leaves(&self, lane: usize) -> Vec<StateId> {
        let mut leaves = self.machine.leaves();
        leaves.retain(|&leaf| self.machine.lane(leaf) == lane);
        leaves
    }

    fn name(&self, leaf: StateId) -> String {
        format!("State{}::S{leaf}", self.machine.lane(leaf))
    }

    fn fields(&self) -> String {
        let machine = self.machine;
        let mut fields: std::collections::BTreeSet<_> = clocks(machine)
            .iter()
            .map(|clock| format!("{clock}: f32, "))
            .collect();
        for (id, state) in machine.states.iter().enumerate() {
            let lane = machine.lane(id);
            fields.insert(format!("state{lane}: State{lane}, "));
            fields.extend(state.counts_hits.then(|| format!("hits{lane}: u32, ")));
            for step in &state.script {
                fields.insert(format!("step{lane}: u8, "));
                if let Step::Volley { .. } = step {
                    fields.insert(format!("round{lane}: u32, "));
                }
            }
        }
        if machine.has_target(Target::Pop) {
            fields.insert(format!("stack: [State0; {ROOM}], depth: u8, "));
        }
        if machine.has_target(Target::Defer) {
            fields.insert("deferred: u8, ".to_owned());
        }
        fields.into_iter().collect()
    }

    /// The user's code, with its state's field as one of ours.
    fn code(&self, state: StateId, code: &str) -> String {
        code.replace("*hits", &format!("self.hits{}", self.machine.lane(state)))
    }

    fn hooks(&self, states: &[StateId], hook: fn(&crate::machine::State) -> &String) -> String {
        each(states, |&id| self.code(id, hook(&self.machine.states[id])))
    }

    fn send(&self) -> String {
        let machine = self.machine;
        let lanes = 0..machine.initial_leaves().len();
        let pattern = |event| format!("Event::{}", event_pattern(machine, event));
        let arm = |pattern: String, body: String| match body.is_empty() {
            true => body,
            false => format!("{pattern} => {{ {body} }}\n"),
        };
        let choice = |subject: &str, arms: String| match arms.is_empty() {
            true => arms,
            false => format!("match {subject} {{\n{arms}_ => {{}}\n}}\n"),
        };
        match self.style {
            Style::StateFirst => each(lanes, |lane| {
                let arms = each(self.leaves(lane), |leaf| {
                    each(machine.events(), |event| {
                        let pair = format!("({}, {})", self.name(leaf), pattern(event));
                        arm(pair, self.answer(leaf, event))
                    })
                });
                choice(&format!("(self.state{lane}, event)"), arms)
            }),
            Style::EventFirst => {
                let arms = each(machine.events(), |event| {
                    let body = each(lanes.clone(), |lane| {
                        let arms = each(self.leaves(lane), |leaf| {
                            arm(self.name(leaf), self.answer(leaf, event))
                        });
                        choice(&format!("self.state{lane}"), arms)
                    });
                    arm(pattern(event), body)
                });
                choice("event", arms)
            }
        }
    }

    /// What `leaf` does with `event`: its rows, as a chain of `if` and `else`.
    fn answer(&self, leaf: StateId, event: EventId) -> String {
        let mut branches = Vec::new();
        let takes = |row: &&Row| row.event() == Some(event);
        for row in self.machine.rows_in(leaf).filter(takes) {
            let unless = row.unless.map(|other| {
                let lane = self.machine.lane(other);
                format!("!matches!(self.state{lane}, {})", self.name(other))
            });
            let guard = row.guard.iter().map(|guard| self.code(leaf, guard));
            let conditions: Vec<_> = unless.into_iter().chain(guard).collect();
            let body = self.take(leaf, row);
            if conditions.is_empty() {
                branches.push(format!("{{ {body} }}"));
                break;
            }
            branches.push(format!("if {} {{ {body} }}", conditions.join(" && ")));
        }
        branches.join(" else ")
    }

    fn take(&self, leaf: StateId, row: &Row) -> String {
        let machine = self.machine;
        let mut outwards = machine.path(leaf);
        outwards.reverse();
        let change = match row.target {
            Target::Stay => String::new(),
            Target::State(target) => self.go(leaf, row, target),
            Target::Defer => format!("if self.deferred < {ROOM} {{ self.deferred += 1; }}"),
            Target::Push(menu) => format!(
                "{} self.stack[usize::from(self.depth)] = {}; self.depth += 1; self.state0 = {}; {}",
                self.hooks(&outwards, |state| &state.pause),
                self.name(leaf),
                self.name(menu),
                machine.states[menu].enter,
            ),
            Target::Pop => format!(
                "{} self.depth -= 1; self.state0 = self.stack[usize::from(self.depth)];
                match self.state0 {{ {} }}",
                self.hooks(&outwards, |state| &state.exit),
                each(machine.leaves(), |leaf| {
                    let hooks = self.hooks(&machine.path(leaf), |state| &state.resume);
                    format!("{} => {{ {hooks} }}", self.name(leaf))
                }),
            ),
        };
        self.code(leaf, &row.work) + &change
    }

    fn go(&self, from: StateId, row: &Row, target: StateId) -> String {
        let machine = self.machine;
        let (route, lane) = (machine.route(from, target), machine.lane(from));
        let mut code = each(&row.raise, |(condition, _)| {
            format!("let raises = {condition};")
        });
        code += &self.hooks(&route.exits, |state| &state.exit);
        if route.leaf != from {
            code += &format!("self.state{lane} = {};", self.name(route.leaf));
        }
        code += &start_clocks(machine, row, &route.entries);
        if machine.states[route.leaf].counts_hits {
            code += &format!("self.hits{lane} = 0;");
        }
        if !machine.states[route.leaf].script.is_empty() {
            code += &format!("self.step{lane} = 0;");
        }
        code += &self.hooks(&route.entries, |state| &state.enter);
        if let Some((_, event)) = row.raise {
            code += &format!("if raises {{ {} }}", self.answer(route.leaf, event));
        }
        if self.defers(from) && !self.defers(route.leaf) {
            code += "if self.deferred > 0 { self.release(world); }";
        }
        code
    }

    fn defers(&self, leaf: StateId) -> bool {
        let mut rows = self.machine.rows_in(leaf);
        rows.any(|row| row.target == Target::Defer)
    }

    fn release(&self) -> String {
        if !self.machine.has_target(Target::Defer) {
            return String::new();
        }
        let arms = each(self.leaves(0), |leaf| match self.defers(leaf) {
            true => format!("{} => return,\n", self.name(leaf)),
            false => format!(
                "{} => {{ {} }}\n",
                self.name(leaf),
                self.answer(leaf, DEFERRED)
            ),
        });
        format!(
            "#[inline(never)] fn release(&mut self, world: &mut World) {{
            while self.deferred > 0 {{ match self.state0 {{\n{arms}}} self.deferred -= 1; }} }}\n"
        )
    }

    fn tick(&self, lane: usize, name: &str) -> String {
        let machine = self.machine;
        let again = match self.style {
            Style::StateFirst => "continue;".to_owned(),
            Style::EventFirst => format!("return self.{name}_again(dt, world);"),
        };
        let arms = each(self.leaves(lane), |leaf| {
            let rows = each(machine.polled_in(leaf), |row| {
                let condition = polled_condition(machine, row);
                format!("if {condition} {{ {} {again} }}\n", self.take(leaf, row))
            });
            let (script, update) = (self.script(leaf, &again), update(machine, leaf));
            format!("{} => {{\n{rows}{script}{update} }}\n", self.name(leaf))
        });
        let choice = format!("match self.state{lane} {{\n{arms}}}");
        let parameters = "(&mut self, dt: f32, world: &mut World)";
        match self.style {
            Style::StateFirst => {
                format!("#[inline] fn {name}{parameters} {{ loop {{ {choice} return; }} }}\n")
            }
            Style::EventFirst => format!(
                "{INLINE} fn {name}{parameters} {{ {choice} }}
                #[cold] #[inline(never)] fn {name}_again{parameters} {{ self.{name}(dt, world) }}\n"
            ),
        }
    }

    /// A counter of steps: zero at the beginning, and then the number of the wait.
    fn script(&self, leaf: StateId, again: &str) -> String {
        let machine = self.machine;
        let script = &machine.states[leaf].script;
        if script.is_empty() {
            return String::new();
        }
        let lane = machine.lane(leaf);
        let timer = format!("self.{}", clock(machine, leaf));
        let arms = each(script.iter().enumerate(), |(at, step)| {
            let rest = self.run_script(leaf, at + 1, again);
            let after = |length: f32, then: &str| {
                format!("if {timer} >= {length:?} {{ {timer} -= {length:?}; {then} }}")
            };
            let resume = match step {
                Step::Work(_) => return String::new(),
                Step::WaitFrame => format!("{timer} = 0.0; {rest}"),
                Step::Wait(length) => after(*length, &rest),
                Step::WaitUntil(condition) => format!("if {condition} {{ {timer} = 0.0; {rest} }}"),
                Step::Volley {
                    rounds,
                    work,
                    pause,
                } => after(
                    *pause,
                    &format!(
                        "self.round{lane} += 1; let round = self.round{lane};
                        if round < {rounds} {{ {work} }} else {{ {rest} }}"
                    ),
                ),
            };
            format!("{} => {{ {resume} }}\n", wait_number(script, at))
        });
        let beginning = self.run_script(leaf, 0, again);
        format!("match self.step{lane} {{\n{arms}_ => {{ {beginning} }}\n}}\n")
    }

    /// From the step `at` to the next wait. No timed wait is so short that it is due at once.
    fn run_script(&self, leaf: StateId, at: usize, again: &str) -> String {
        let (script, lane) = (&self.machine.states[leaf].script, self.machine.lane(leaf));
        let Some(step) = script.get(at) else {
            let mut rows = self.machine.rows_in(leaf);
            let done = rows.find(|row| row.trigger == Trigger::Done);
            return self.take(leaf, done.expect("a script has a `done` row")) + again;
        };
        let wait = format!("self.step{lane} = {};", wait_number(script, at));
        let rest = || self.run_script(leaf, at + 1, again);
        match step {
            Step::Work(work) => work.clone() + &rest(),
            Step::WaitFrame | Step::Wait(_) => wait,
            Step::WaitUntil(condition) => {
                format!("if {condition} {{ {} }} else {{ {wait} }}", rest())
            }
            Step::Volley { work, .. } => {
                format!("let round = 0; self.round{lane} = round; {work} {wait}")
            }
        }
    }
}

fn wait_number(script: &[Step], at: usize) -> usize {
    let is_wait = |step: &&Step| !matches!(step, Step::Work(_));
    script[..=at].iter().filter(is_wait).count()
}

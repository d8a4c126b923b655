//! The machine as an expert would flatten it: an enum of leaves for each region, and an arm for
//! each leaf and event with its hooks spelt out.
//!
//! It does only what the behaviour needs. It trusts `dt`, counts no steps, keeps `f32` clocks, and
//! advances only those that are read. A raised event's rows are written out where it is raised,
//! so there is no queue.

mod polls;

use self::polls::Call;
use super::{
    Begins, answer_type, clocks, each, event_enum, event_pattern, event_variants, first_clocks,
    is_late, move_clocks,
};
use crate::machine::{DEFERRED, EventId, Machine, Row, StateId, Step, Target};

/// Neither is always the faster, so both are measured and the better one counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `send` looks at the state first, and `tick` is a loop.
    StateFirst,
    /// `send` looks at the event first, and after a transition `tick` goes on out of line.
    EventFirst,
}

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
    let polls = writer.call(Call::Tick)
        + &writer.call(Call::Settle)
        + &each(lanes.clone(), |lane| writer.go_through_moments(lane));
    let leaves = each(lanes, |lane| {
        format!("{:?}[machine.state{lane} as usize],", writer.leaves(lane))
    });
    format!(
        "{}{enums}
#[derive(Default)]
pub struct Subject {{ {} }}
{}

impl Subject {{
#[inline]
fn send(&mut self, event: Event, world: &mut World) -> Answer {{ let mut is_taken = false;\n{}{} }}
#[cold] #[inline(never)]
fn send_late(&mut self, event: Event, world: &mut World) -> Answer {{ self.settle(world); self.send(event, world) }}
fn with_clocks(mut self) -> Self {{ {} self }}
{polls}{}}}

fn start(world: &mut World) -> Subject {{ {start} Subject::default().with_clocks() }}
fn leaves(machine: &Subject) -> Vec<usize> {{ vec![{leaves}] }}\n",
        event_enum(&event_variants(machine)),
        writer.fields(),
        answer_type(machine),
        writer.send(),
        writer.ok("is_taken"),
        first_clocks(machine),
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

    fn ok(&self, answer: &str) -> String {
        match self.machine.can_fail {
            true => format!("Ok({answer})"),
            false => answer.to_owned(),
        }
    }

    fn fields(&self) -> String {
        let machine = self.machine;
        let mut fields: std::collections::BTreeSet<_> = clocks(machine, machine.ids())
            .iter()
            .map(|clock| format!("{clock}: f32, "))
            .collect();
        for (id, state) in machine.states.iter().enumerate() {
            let lane = machine.lane(id);
            fields.insert(format!("state{lane}: State{lane}, "));
            fields.extend(state.counts_hits.then(|| format!("hits{lane}: u32, ")));
            for step in &state.script {
                fields.insert(format!("step{lane}: u8, began{lane}: f32, "));
                if let Step::Volley { .. } = step {
                    fields.insert(format!("round{lane}: u32, "));
                }
            }
        }
        if self.shares_moments() {
            fields.insert("earliest: f32, ".to_owned());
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
        let catch_up = |states: Vec<StateId>| match &clocks(machine, states)[..] {
            [] => String::new(),
            clocks => format!(
                "if {} {{ return self.send_late(event, world); }}\n",
                is_late("self", clocks)
            ),
        };
        let answer = |leaf, event| self.answer(leaf, event, "is_taken = true;", Begins::Sent);
        let any_late = catch_up(machine.ids().collect());
        match self.style {
            // The state tells which clocks to look at.
            Style::StateFirst if !any_late.is_empty() && !machine.has_regions => {
                let arms = each(self.leaves(0), |leaf| {
                    let arms = each(machine.events(), |event| {
                        arm(pattern(event), answer(leaf, event))
                    });
                    arm(
                        self.name(leaf),
                        catch_up(machine.path(leaf)) + &choice("event", arms),
                    )
                });
                choice("self.state0", arms)
            }
            Style::StateFirst => {
                any_late
                    + &each(lanes, |lane| {
                        let arms = each(self.leaves(lane), |leaf| {
                            each(machine.events(), |event| {
                                let pair = format!("({}, {})", self.name(leaf), pattern(event));
                                arm(pair, answer(leaf, event))
                            })
                        });
                        choice(&format!("(self.state{lane}, event)"), arms)
                    })
            }
            Style::EventFirst => {
                let arms = each(machine.events(), |event| {
                    let body = each(lanes.clone(), |lane| {
                        let arms = each(self.leaves(lane), |leaf| {
                            arm(self.name(leaf), answer(leaf, event))
                        });
                        choice(&format!("self.state{lane}"), arms)
                    });
                    arm(pattern(event), body)
                });
                any_late + &choice("event", arms)
            }
        }
    }

    /// What `leaf` does with `event`: its rows, as a chain of `if` and `else`. Each runs `note`.
    fn answer(&self, leaf: StateId, event: EventId, note: &str, begins: Begins) -> String {
        let mut branches = Vec::new();
        let takes = |row: &&Row| row.event() == Some(event);
        for row in self.machine.rows_in(leaf).filter(takes) {
            let unless = row.unless.map(|other| {
                let lane = self.machine.lane(other);
                format!("!matches!(self.state{lane}, {})", self.name(other))
            });
            let guard = row.guard.iter().map(|guard| self.code(leaf, guard));
            let conditions: Vec<_> = unless.into_iter().chain(guard).collect();
            let body = match row.target {
                Target::Defer => {
                    format!("if self.deferred < {ROOM} {{ self.deferred += 1; {note} }}")
                }
                _ => note.to_owned() + &self.take(leaf, row, begins),
            };
            if conditions.is_empty() {
                branches.push(format!("{{ {body} }}"));
                break;
            }
            branches.push(format!("if {} {{ {body} }}", conditions.join(" && ")));
        }
        branches.join(" else ")
    }

    fn take(&self, leaf: StateId, row: &Row, begins: Begins) -> String {
        let machine = self.machine;
        let mut outwards = machine.path(leaf);
        outwards.reverse();
        let change = match row.target {
            Target::Stay | Target::Defer => String::new(),
            Target::State(target) => self.go(leaf, row, target, begins),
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

    fn go(&self, from: StateId, row: &Row, target: StateId, begins: Begins) -> String {
        let machine = self.machine;
        let (route, lane) = (machine.route(from, target), machine.lane(from));
        let mut code = each(&row.raise, |(condition, _)| {
            format!("let raises = {condition};")
        });
        code += &self.hooks(&route.exits, |state| &state.exit);
        if route.leaf != from {
            code += &format!("self.state{lane} = {};", self.name(route.leaf));
        }
        code += &move_clocks(machine, &route, begins);
        if machine.states[route.leaf].counts_hits {
            code += &format!("self.hits{lane} = 0;");
        }
        code += &self.hooks(&route.entries, |state| &state.enter);
        if let Some((_, event)) = row.raise {
            code += &format!(
                "if raises {{ {} }}",
                self.answer(route.leaf, event, "", begins)
            );
        }
        if self.defers(from) && !self.defers(route.leaf) {
            code += match begins {
                Begins::Sent => "if self.deferred > 0 { self.release(0.0, world); }",
                Begins::AtStart => "if self.deferred > 0 { self.release(start, world); }",
            };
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
                self.answer(leaf, DEFERRED, "", Begins::AtStart)
            ),
        });
        format!(
            "#[inline(never)] fn release(&mut self, start: f32, world: &mut World) {{
            while self.deferred > 0 {{ match self.state0 {{\n{arms}}} self.deferred -= 1; }} }}\n"
        )
    }
}

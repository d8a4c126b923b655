//! The language's rules, written for plainness: it walks the tree at run time and stores
//! everything, used or not.

mod rows;
mod rule;
mod transition;
mod user_code;

use std::collections::{BTreeSet, VecDeque};

pub use rule::{Reached, Rule};

use crate::call::{Call, Leaf, Reply, View};
use crate::spec::*;
use crate::world::World;

pub struct Interpreter<'a> {
    spec: &'a Spec,
    world: World,
    reached: &'a mut Reached,
    started: bool,
    /// Outermost first.
    active: Vec<Visit>,
    /// Oldest first.
    suspended: Vec<Vec<Visit>>,
    /// For each state, the leaf that was active when it was last left.
    last_leaf: Vec<Option<StateIndex>>,
    raised: VecDeque<Event>,
    deferred: Vec<Kept>,
    request: Option<(Leaf, i32)>,
    tally: Tally,
}

/// One stay in one state.
struct Visit {
    state: StateIndex,
    field: u8,
    clock: Ticks,
    finished: bool,
    used_up_rows: BTreeSet<usize>,
    held_back_rows: BTreeSet<usize>,
    /// For each timer, the clock at the last poll that reached it.
    seen_clocks: std::collections::BTreeMap<usize, Ticks>,
}

/// A deferred event.
struct Kept {
    event: Event,
    age: Ticks,
    lifetime: Option<Ticks>,
    released: bool,
    /// It waits while more paths than this are suspended.
    stack_depth: usize,
}

/// What the current call has done so far.
#[derive(Default)]
struct Tally {
    steps: usize,
    transitions: u32,
    refused: bool,
}

/// What the rows made of an event or a poll.
#[derive(Clone, Copy)]
enum Verdict {
    Take(Target),
    Stay,
    Refused,
    Defer(Option<Ticks>),
    Unhandled,
}

/// Stands for the panic of `fsm.raise`.
struct QueueOverflow;

type Fallible<T = ()> = Result<T, QueueOverflow>;

impl<'a> Interpreter<'a> {
    pub fn new(
        spec: &'a Spec,
        first: Option<Leaf>,
        world: World,
        reached: &'a mut Reached,
    ) -> Self {
        let mut interpreter = Self {
            spec,
            world,
            reached,
            started: false,
            active: Vec::new(),
            suspended: Vec::new(),
            last_leaf: vec![None; spec.states.len()],
            raised: VecDeque::new(),
            deferred: Vec::new(),
            request: None,
            tally: Tally::default(),
        };
        let (state, entry) = (0, Entry::Defaults);
        let place = first.map_or(Place { state, entry }, Place::from);
        let leaf = interpreter.leaf_of(place);
        interpreter.activate(place, leaf, 0);
        interpreter
    }

    /// The call's reply, and the trace of the user code that it ran.
    pub fn call(&mut self, call: Call) -> (Reply, Vec<String>) {
        if self.spec.saves {
            self.reach(Rule::SavedAndLoaded);
        }
        self.tally = Tally::default();
        let reply = self.reply_to(call).unwrap_or(Reply::QueueOverflow);
        (reply, std::mem::take(&mut self.world.trace))
    }

    pub fn view(&self) -> View {
        let describe_leaf = |path: &Vec<Visit>| {
            let Visit { state, field, .. } = path[path.len() - 1];
            match self.spec.states[state].field {
                Some(_) => format!("S{state} {{ n{state}: {field} }}"),
                None => format!("S{state}"),
            }
        };
        View {
            state: describe_leaf(&self.active),
            active: self.spec.path(self.leaf()),
            elapsed: (self.spec.has_elapsed()).then(|| self.active[self.leaf_level()].clock),
            suspended: self.suspended.iter().map(describe_leaf).collect(),
        }
    }

    fn reply_to(&mut self, call: Call) -> Fallible<Reply> {
        if !self.started && !matches!(call, Call::Request(..)) {
            self.started = true;
            self.run_hooks(HookKind::Enter, 0..self.active.len(), "None")?;
        }
        match call {
            Call::Start => return Ok(Reply::Nothing),
            Call::Request(leaf, priority) => {
                if self.request.is_none_or(|(_, kept)| priority > kept) {
                    self.request = Some((leaf, priority));
                }
                return Ok(Reply::Nothing);
            }
            Call::Send(event) => return self.send(event),
            Call::Handle(event) => {
                return Ok(reply(
                    self.offer_new(event)?,
                    event,
                    Reply::DroppedTransition,
                ));
            }
            Call::HandleAndApply(event) => match self.offer_new(event)? {
                Verdict::Take(target) => self.apply(target)?,
                verdict => return Ok(reply(verdict, event, Reply::Nothing)),
            },
            Call::Force(leaf) => {
                self.reach(Rule::Force);
                self.apply(Target::Go(leaf.into()))?;
            }
            Call::Settle => self.settle()?,
            Call::Tick(dt) => {
                self.settle()?;
                self.advance(dt)?;
            }
        }
        Ok(Reply::Report {
            transitions: self.tally.transitions,
            hit_limit: self.tally.steps == self.spec.limit,
            refused: self.tally.refused,
        })
    }

    fn send(&mut self, event: Event) -> Fallible<Reply> {
        self.settle_events()?;
        let verdict = self.offer_new(event)?;
        self.follow(verdict)?;
        self.settle_events()?;
        let goto = Reply::Goto(format!("S{}", self.leaf()));
        Ok(match verdict {
            Verdict::Stay if self.tally.transitions > 0 => goto,
            _ => reply(verdict, event, goto),
        })
    }

    fn apply(&mut self, target: Target) -> Fallible {
        self.take(target, 0)?;
        self.settle_events()
    }

    fn settle(&mut self) -> Fallible {
        loop {
            self.settle_events()?;
            if self.tally.steps == self.spec.limit {
                self.reach(Rule::StepLimit);
                return Ok(());
            }
            if self.poll()? {
                self.tally.steps += 1;
            } else if self.raised.is_empty() {
                return Ok(());
            }
        }
    }

    fn settle_events(&mut self) -> Fallible {
        while self.tally.steps < self.spec.limit {
            let depth = self.suspended.len();
            let is_ready = |kept: &Kept| kept.released && kept.stack_depth == depth;
            let verdict = if let Some(event) = self.raised.pop_front() {
                self.reach(Rule::RaisedEvent);
                self.tally.steps += 1;
                self.offer_new(event)?
            } else if let Some(position) = self.deferred.iter().position(is_ready) {
                self.offer_again(position)?
            } else {
                break;
            };
            self.follow(verdict)?;
        }
        Ok(())
    }

    fn follow(&mut self, verdict: Verdict) -> Fallible {
        match verdict {
            Verdict::Take(target) => self.take(target, 0),
            _ => Ok(()),
        }
    }

    fn offer_new(&mut self, event: Event) -> Fallible<Verdict> {
        let mut verdict = self.dispatch(event)?;
        if let Verdict::Defer(lifetime) = verdict {
            if self.deferred.len() == self.spec.queue {
                self.reach(Rule::DeferredQueueFull);
                verdict = Verdict::Unhandled;
            } else {
                self.reach(Rule::Deferred);
                self.deferred.push(Kept {
                    event,
                    age: 0,
                    lifetime,
                    released: false,
                    stack_depth: self.suspended.len(),
                });
            }
        }
        if let Verdict::Unhandled = verdict {
            self.run_on_unhandled(event)?;
        }
        Ok(verdict)
    }

    fn offer_again(&mut self, position: usize) -> Fallible<Verdict> {
        let event = self.deferred[position].event;
        let verdict = self.dispatch(event)?;
        if let Verdict::Defer(lifetime) = verdict {
            self.reach(Rule::DeferredAgain);
            self.deferred[position].released = false;
            self.deferred[position].lifetime = lifetime;
            return Ok(verdict);
        }
        self.deferred.remove(position);
        self.tally.steps += 1;
        if let Verdict::Unhandled = verdict {
            self.reach(Rule::DeferredUnhandled);
            self.run_on_unhandled(event)?;
        } else {
            self.reach(Rule::DeferredTaken);
        }
        Ok(verdict)
    }

    /// The second part of a tick.
    fn advance(&mut self, dt: Ticks) -> Fallible {
        for visit in &mut self.active {
            visit.clock += dt;
        }
        for mut kept in std::mem::take(&mut self.deferred) {
            if kept.stack_depth < self.suspended.len() {
                self.reach(Rule::DeferredWaitsForPop);
            } else {
                kept.age += dt;
                if kept.lifetime.is_some_and(|lifetime| kept.age >= lifetime) {
                    self.reach(Rule::DeferredExpires);
                    continue;
                }
            }
            self.deferred.push(kept);
        }
        self.run_hooks(HookKind::Update, 0..self.active.len(), &dt.to_string())
    }

    fn leaf_level(&self) -> usize {
        self.active.len() - 1
    }

    fn leaf(&self) -> StateIndex {
        self.active[self.leaf_level()].state
    }

    fn level_of(&self, state: StateIndex) -> Option<usize> {
        self.active.iter().position(|visit| visit.state == state)
    }

    fn field(&mut self, owner: StateIndex) -> &mut u8 {
        let level = self
            .level_of(owner)
            .expect("only active fields are in scope");
        &mut self.active[level].field
    }

    fn reach(&mut self, rule: Rule) {
        *self.reached.entry(rule).or_default() += 1;
    }
}

fn reply(verdict: Verdict, event: Event, on_transition: Reply) -> Reply {
    match verdict {
        Verdict::Take(_) => on_transition,
        Verdict::Stay => Reply::Stay,
        Verdict::Refused => Reply::Refused,
        Verdict::Defer(_) => Reply::Deferred,
        Verdict::Unhandled => Reply::Unhandled(describe(event)),
    }
}

fn describe(Event { kind, tag }: Event) -> String {
    if Event::has_tag(kind) {
        format!("E{kind}(Tag({tag}))")
    } else {
        format!("E{kind}")
    }
}

impl From<Leaf> for Place {
    fn from(leaf: Leaf) -> Self {
        Self {
            state: leaf.state,
            entry: Entry::WithField(leaf.field),
        }
    }
}

//! The language's rules, written for plainness: it walks the tree at run time and stores
//! everything, used or not.

mod events;
mod failures;
mod finishing;
mod interrupts;
mod moments;
mod polling;
mod queries;
mod rows;
mod rule;
mod scripts;
mod transition;
mod user_code;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub use rule::{Reached, Rule};

use self::events::{Kept, Verdict};
use self::failures::Owner;
use self::moments::{Date, Moment};
use self::polling::Marks;
use self::scripts::Script;
use self::transition::Move;
use crate::call::{Call, Leaf, Reply};
use crate::spec::*;
use crate::world::{Failure, Fault, World};

pub struct Interpreter<'a> {
    spec: &'a Spec,
    world: World,
    reached: &'a mut Reached,
    started: bool,
    now: Date,
    moment: Moment,
    active: Frame<'a>,
    /// Oldest first.
    suspended: Vec<Frame<'a>>,
    /// For each state that has been left, what is remembered of that.
    departures: BTreeMap<StateIndex, Departure>,
    raised: VecDeque<Event>,
    deferred: Vec<Kept>,
    request: Option<(Leaf, i32)>,
    /// The states that were entered or left in the present, while moments were still to come.
    changed_ahead: BTreeSet<StateIndex>,
    tally: Tally,
}

/// States that are active together, in declaration order.
type Frame<'a> = BTreeMap<StateIndex, Visit<'a>>;

/// One stay in one state.
struct Visit<'a> {
    number: u8,
    cargo: Option<u8>,
    began: Date,
    /// It was entered in the present, while moments were still to come.
    is_ahead: bool,
    finished: bool,
    /// A step that began at this moment has finished it.
    has_just_finished: bool,
    /// A step that began in the present has finished it, and no moment can come after that.
    has_finished_ahead: bool,
    script: Option<Script<'a>>,
    /// By row.
    marks: BTreeMap<usize, Marks>,
}

#[derive(Default)]
struct Departure {
    /// `None` until the `exit` hooks of its first departure have run.
    date: Option<Date>,
    /// The states that were active inside it.
    inside: Vec<StateIndex>,
}

/// What the current call has done so far.
#[derive(Default)]
struct Tally {
    /// Those of this moment.
    steps: usize,
    hit_limit: bool,
    bad_dt: bool,
    bodies: usize,
    transitions: u32,
    last_to: Option<StateIndex>,
    refused: bool,
    /// The first one. It ends the polling, but not the events.
    failure: Option<Failure>,
    /// Whether this call offers its errors to the `failed` rows.
    recovers: bool,
    /// Whose code is running.
    owner: Owner,
    /// Those that have yet to be offered.
    failures: VecDeque<(Owner, Failure)>,
    /// Those for which a `failed` row has been taken.
    recovered: Vec<Owner>,
}

/// Why some code ends early.
enum Halt {
    Failed(Failure),
    /// Stands for the panic of `fsm.raise`.
    QueueOverflow,
}

type Fallible<T = ()> = Result<T, Halt>;

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault.into())
    }
}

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
            now: 0,
            moment: Moment::at(0),
            active: Frame::new(),
            suspended: Vec::new(),
            departures: BTreeMap::new(),
            raised: VecDeque::new(),
            deferred: Vec::new(),
            request: None,
            changed_ahead: BTreeSet::new(),
            tally: Tally::default(),
        };
        interpreter.begin_in(first);
        interpreter
    }

    /// The call's reply, and the trace of the user code that it ran.
    pub fn call(&mut self, call: Call) -> (Reply, Vec<String>) {
        self.reach_if(self.spec.saves, Rule::SavedAndLoaded);
        self.reach_if(
            self.spec.saves && self.spec.has_regions(),
            Rule::SavedWithRegions,
        );
        self.reach_if(self.spec.saves && self.spec.generic, Rule::SavedGeneric);
        self.reach_if(
            self.spec.saves && self.is_in_counted_loop(),
            Rule::SavedInCountedLoop,
        );
        let reply = self.reply_to(call);
        self.moment = Moment::at(self.now);
        let reply = reply.unwrap_or_else(|halt| match halt {
            Halt::Failed(failure) => Reply::Failed(failure),
            Halt::QueueOverflow => Reply::QueueOverflow,
        });
        (reply, self.world.take_trace())
    }

    fn reply_to(&mut self, call: Call) -> Fallible<Reply> {
        (self.tally, self.moment) = (Tally::default(), Moment::at(self.now));
        self.tally.recovers =
            self.has_failed_rows() && !matches!(call, Call::Stop | Call::Accepts(_));
        let reply = self.make(call)?;
        self.end_if_failed().map(|()| reply)
    }

    fn make(&mut self, call: Call) -> Fallible<Reply> {
        let starts = !matches!(
            call,
            Call::Stop | Call::Accepts(_) | Call::Request(..) | Call::Bump(_)
        );
        if starts && !std::mem::replace(&mut self.started, true) {
            self.run_hooks(HookKind::Enter, self.active_states(), "None")?;
            self.recover()?;
        }
        if matches!(call, Call::Handle(_) | Call::HandleAndApply(..)) {
            self.end_if_failed()?;
            self.tally.recovers = false;
        }
        match call {
            Call::Start => {}
            Call::Stop => self.stop()?,
            Call::Request(leaf, priority) => {
                if self.request.is_none_or(|(_, kept)| priority > kept) {
                    self.request = Some((leaf, priority));
                }
            }
            Call::Bump(name) => self.bump_through_accessor(name),
            Call::Accepts(event) => return self.accepts(event).map(Reply::Answer),
            Call::Send(event) => return self.send(event),
            Call::Handle(event) => return Ok(self.offer_new(event)?.reply(event)),
            Call::HandleAndApply(event, forced) => {
                let verdict = self.offer_new(event)?;
                if verdict.moves.is_empty() {
                    return Ok(verdict.reply(event));
                }
                if let Some(leaf) = forced {
                    self.reply_to(Call::Force(leaf))?;
                }
                self.moment = Moment::at(self.now);
                self.tally = Tally {
                    refused: verdict.refused,
                    recovers: self.has_failed_rows(),
                    ..Tally::default()
                };
                return self.apply(&verdict.moves);
            }
            Call::Force(leaf) => {
                self.reach(Rule::Force);
                return self.apply(&[leaf.into()]);
            }
            Call::Settle => return self.settle(true).map(|()| self.report()),
            Call::BadTick(_) => {
                self.tally.bad_dt = self.reach_if(true, Rule::BadDt);
                return self.make(Call::Tick(0));
            }
            Call::Tick(dt) | Call::TickAll(dt) => {
                self.reach_if(matches!(call, Call::TickAll(_)), Rule::TickedAsCrowd);
                self.settle(true)?;
                if self.tally.failure.is_none() {
                    self.advance(dt)?;
                }
                return Ok(self.report());
            }
        }
        Ok(Reply::Nothing)
    }

    fn report(&self) -> Reply {
        Reply::Report {
            transitions: self.tally.transitions,
            hit_limit: self.tally.hit_limit,
            refused: self.tally.refused,
            bad_dt: self.tally.bad_dt,
        }
    }

    fn send(&mut self, event: Event) -> Fallible<Reply> {
        self.settle(false)?;
        self.use_up_timers();
        self.moment = Moment::at(self.now);
        let verdict = self.offer_new(event);
        let verdict = self.survive(verdict)?.unwrap_or_else(Verdict::of_failure);
        self.take(&verdict.moves)?;
        self.settle_events()?;
        Ok(match (verdict.reply(event), self.tally.last_to) {
            (Reply::Stay | Reply::DroppedTransition(_), Some(to)) => Reply::Goto(format!("S{to}")),
            (reply, _) => reply,
        })
    }

    fn apply(&mut self, moves: &[Move]) -> Fallible<Reply> {
        if self.tally.failure.is_none() && self.allows(moves) {
            self.take(moves)?;
        }
        self.settle_events()?;
        Ok(self.report())
    }

    /// The second part of a tick.
    fn advance(&mut self, dt: Ticks) -> Fallible {
        self.now += Date::from(dt);
        self.moment = Moment::at(self.now);
        let scripts = self.active.values_mut().flat_map(|it| &mut it.script);
        scripts.for_each(Script::note_update);
        for visit in self.active.values_mut() {
            visit.has_finished_ahead = false;
        }
        let is_waiting = |kept: &Kept| kept.stack_depth < self.suspended.len();
        self.reach_if(
            self.deferred.iter().any(is_waiting),
            Rule::DeferredWaitsForPop,
        );
        self.run_hooks(HookKind::Update, self.active_states(), &dt.to_string())?;
        self.recover()
    }

    fn stop(&mut self) -> Fallible {
        if self.started || !self.spec.has_enter_hook() {
            self.reach(Rule::Stop);
            self.reach_if(!self.suspended.is_empty(), Rule::StopWithSuspended);
            let initial = self.spec.descendants_towards(None, &[]);
            self.exit_every_frame(self.first_leaf(initial))?;
        }
        self.started = false;
        self.suspended.clear();
        self.departures.clear();
        self.raised.clear();
        self.deferred.clear();
        self.request = None;
        self.begin_in(None);
        Ok(())
    }

    fn is(&self, state: StateIndex) -> bool {
        self.active.contains_key(&state)
    }

    fn active_states(&self) -> Vec<StateIndex> {
        self.active.keys().copied().collect()
    }

    /// The state itself comes first, if it is active.
    fn active_within(&self, outer: StateIndex) -> Vec<StateIndex> {
        let mut states = self.active_states();
        states.retain(|&state| self.spec.contains(outer, state));
        states
    }

    fn first_leaf(&self, states: impl IntoIterator<Item = StateIndex>) -> StateIndex {
        let leaf = states.into_iter().find(|&state| self.spec.is_leaf(state));
        leaf.expect("every branch ends in a leaf")
    }

    fn visit(&mut self, state: StateIndex) -> &mut Visit<'a> {
        (self.active.get_mut(&state)).expect("only active states are in scope")
    }

    fn reach(&mut self, rule: Rule) {
        *self.reached.entry(rule).or_default() += 1;
    }

    /// Passes the condition on.
    fn reach_if(&mut self, condition: bool, rule: Rule) -> bool {
        if condition {
            self.reach(rule);
        }
        condition
    }
}

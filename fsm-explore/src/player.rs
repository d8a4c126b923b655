//! Makes one move, checks what it leads to, and tells that apart from other situations.

use std::fmt::{Debug, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use fsm_runtime::__private::Time;
use fsm_runtime::__private::explore::{self, Explored, Measure, Measured};

use crate::call::{Answer, Call, Order};
use crate::explorer::{Explorer, Move};
use crate::heard::Heard;
use crate::panics;

/// A machine that can be explored.
pub trait Playable<E>: Explored<E> + Clone + Debug {}

impl<M: Explored<E> + Clone + Debug, E> Playable<E> for M {}

/// Moves, each by its place among the explorer's.
pub type Play = Vec<usize>;

#[derive(Clone)]
pub struct Situation<M, W> {
    pub machine: M,
    pub world: W,
}

#[derive(Clone, PartialEq)]
pub enum Fault {
    Rule(usize),
    /// This goal can no longer be reached.
    Doomed(usize),
    Panic(String),
    Limit,
    Refusal,
}

pub struct Failure {
    pub fault: Fault,
    pub play: Play,
}

/// What came of a move.
pub struct Step<T> {
    pub fault: Option<Fault>,
    /// For a tick.
    pub dt: Option<T>,
    pub is_error: bool,
    /// See [`Happened::kind`](crate::heard::Happened::kind).
    pub kind: u64,
}

impl<T> Step<T> {
    pub fn of(fault: Fault) -> Self {
        Self {
            fault: Some(fault),
            dt: None,
            is_error: false,
            kind: 0,
        }
    }
}

/// Stands for a situation. With 128 bits, no search is long enough for two to share one by chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint(u64, u64);

impl Hash for Fingerprint {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0);
    }
}

/// One run of an explorer. The other modules each add a way of playing.
pub struct Player<'e, 'a, M: Explored<E>, W, E> {
    pub explorer: &'e Explorer<'a, M, W, E>,
    pub heard: Heard,
    pub rng: Rng,
    pub moves_tried: u64,
    /// Which goals hold after the last move.
    pub at_goal: Vec<bool>,
    pub has_met_goal: Vec<bool>,
    /// What the last fingerprint was made of, as is the next.
    pub text: String,
    clocks: Vec<u8>,
}

impl<'e, 'a, M: Playable<E>, W: Clone + Debug, E> Player<'e, 'a, M, W, E> {
    pub fn new(explorer: &'e Explorer<'a, M, W, E>) -> Self {
        let frame = (!M::Time::IS_WHOLE).then(|| explorer.frame.widen().measure().0);
        Self {
            explorer,
            heard: Heard::new(M::outline(), frame),
            rng: Rng::with_seed(explorer.seed),
            moves_tried: 0,
            at_goal: vec![false; explorer.goals.len()],
            has_met_goal: vec![false; explorer.goals.len()],
            text: String::new(),
            clocks: Vec::new(),
        }
    }

    /// The first situation, settled and checked.
    pub fn start(&mut self) -> (Situation<M, W>, Step<M::Time>) {
        let mut situation = Situation {
            machine: self.explorer.machine.clone(),
            world: self.explorer.world.clone(),
        };
        explore::note_states(&situation.machine);
        let step = self.checked(&mut situation, |_, _| (None, false));
        (situation, step)
    }

    /// The situation after a play, whatever it breaks on the way.
    pub fn after(&mut self, play: &[usize]) -> Situation<M, W> {
        let (mut situation, _) = self.start();
        for &next in play {
            self.make(next, &mut situation, None);
        }
        situation
    }

    /// Plays until something fails.
    pub fn first_failure(&mut self, play: impl IntoIterator<Item = usize>) -> Option<Failure> {
        let ((mut situation, start), mut moves) = (self.start(), play.into_iter());
        let (mut fault, mut play) = (start.fault, Vec::new());
        while fault.is_none() {
            let next = moves.next()?;
            if let Some(step) = self.make(next, &mut situation, None) {
                play.push(next);
                fault = step.fault;
            }
        }
        fault.map(|fault| Failure { fault, play })
    }

    /// `None` for a tick to the next moment where there is none. A tick takes `dt`, if that is given.
    pub fn make(
        &mut self,
        next: usize,
        situation: &mut Situation<M, W>,
        mut dt: Option<M::Time>,
    ) -> Option<Step<M::Time>> {
        let next = &self.explorer.moves[next].1;
        if matches!(next, Move::NextMoment) && dt.is_none() {
            match panics::catch(|| self.call(situation, Order::DueIn).due_in) {
                Ok(due_in) => dt = Some(due_in?),
                Err(message) => return Some(Step::of(Fault::Panic(message))),
            }
        }
        self.moves_tried += 1;
        Some(self.checked(situation, |player, situation| {
            let (dt, order) = match next {
                Move::Event(make) => (None, Order::Send(make())),
                Move::Frame => (
                    Some(player.explorer.frame),
                    Order::Tick(player.explorer.frame),
                ),
                Move::NextMoment => (dt, Order::Tick(dt.unwrap_or(Time::ZERO))),
                Move::Change(change) => {
                    change(&mut situation.machine, &mut situation.world);
                    return (None, false);
                }
            };
            (dt, player.call(situation, order).is_error)
        }))
    }

    /// Makes a move, which gives its `dt` and whether it returned an error. Then settles, and checks.
    fn checked(
        &mut self,
        situation: &mut Situation<M, W>,
        make: impl FnOnce(&Self, &mut Situation<M, W>) -> (Option<M::Time>, bool),
    ) -> Step<M::Time> {
        let (explorer, mut dt, mut is_error) = (self.explorer, None, false);
        let broken = panics::catch(|| {
            (dt, is_error) = make(self, situation);
            explore::note_states(&situation.machine);
            is_error |= self.call(situation, Order::Settle).is_error;
            let Situation { machine, world } = &*situation;
            for (at, (_, goal)) in explorer.goals.iter().enumerate() {
                self.at_goal[at] = goal(machine, world);
                self.has_met_goal[at] |= self.at_goal[at];
            }
            (explorer.rules.iter()).position(|(_, rule)| !rule(machine, world))
        });
        let happened = self.heard.listen(&mut self.clocks);
        let fault = match broken {
            Err(message) => Some(Fault::Panic(message)),
            Ok(_) if happened.hit_limit => Some(Fault::Limit),
            Ok(_) if happened.was_refused => Some(Fault::Refusal),
            Ok(broken) => broken.map(Fault::Rule),
        };
        Step {
            fault,
            dt,
            is_error,
            kind: happened.kind,
        }
    }

    fn call(&self, situation: &mut Situation<M, W>, order: Order<M::Time, E>) -> Answer<M::Time> {
        let machine = &mut situation.machine;
        (self.explorer.lend)(&mut situation.world, Call { machine, order })
    }

    pub fn fingerprint(&mut self, situation: &mut Situation<M, W>) -> Result<Fingerprint, Fault> {
        self.text.clear();
        self.clocks.clear();
        let written = panics::catch(|| {
            let (machine, order) = (&mut situation.machine.clone(), Order::TakeClocks);
            (self.explorer.lend)(&mut situation.world, Call { machine, order });
            let _ = writeln!(self.text, "{machine:?}");
            self.write_key(&situation.world);
        });
        self.heard.listen(&mut self.clocks);
        written.map_err(Fault::Panic)?;

        let mut hasher = DefaultHasher::new();
        (&self.clocks, &self.text).hash(&mut hasher);
        let first = hasher.finish();
        hasher.write_u8(0);
        Ok(Fingerprint(first, hasher.finish()))
    }

    /// Adds to `text` what tells this world from others.
    pub fn write_key(&mut self, world: &W) {
        match &self.explorer.key {
            Some(key) => key(world, &mut self.text),
            None => _ = write!(self.text, "{world:?}"),
        }
    }
}

/// The `Debug` of one of the user's values, which may panic.
pub fn shown(value: &dyn Debug) -> String {
    panics::catch(|| format!("{value:?}")).unwrap_or_else(|_| "?".to_owned())
}

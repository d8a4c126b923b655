//! What the user asks for: the moves, the rules and the budget.

use std::fmt::{Debug, Write};

use fsm_runtime::__private::explore::{Explored, Measured};
use fsm_runtime::__private::{Chart, Time};

use crate::Found;
use crate::call::{Answer, Call, Driven};
use crate::player::Player;

/// Plays a machine in every way that its events, its timers and the world's actions allow.
///
/// ```
/// use fsm_explore::Explorer;
/// use fsm_runtime::fsm;
///
/// fsm! {
///     states { Shut, Open }
///     events { Push }
///     transitions { Shut + Push => Open, Open after 2.0 => Shut }
/// }
///
/// let found = Explorer::new(Machine::new(), ())
///     .can_reach("a shut door", |door, _| door.is(State::Shut))
///     .run();
/// assert!(found.is_ok() && found.is_exhaustive(), "{found}");
/// ```
#[must_use = "nothing is played until `run`"]
pub struct Explorer<'a, M: Chart, W, E> {
    pub(crate) machine: M,
    pub(crate) world: W,
    pub(crate) lend: Lend<'a, M, W, E>,
    pub(crate) moves: Vec<(String, Move<'a, M, W, E>)>,
    pub(crate) rules: Vec<(String, Test<'a, M, W>)>,
    pub(crate) goals: Vec<(String, Test<'a, M, W>)>,
    pub(crate) key: Option<Key<'a, W>>,
    pub(crate) frame: M::Time,
    pub(crate) most_situations: usize,
    pub(crate) most_bytes: usize,
    pub(crate) seed: u64,
    replay: Option<Vec<String>>,
}

type Lend<'a, M, W, E> = Box<dyn Fn(&mut W, Call<'_, M, E>) -> Answer<<M as Chart>::Time> + 'a>;
type Test<'a, M, W> = Box<dyn Fn(&M, &W) -> bool + 'a>;
type Change<'a, M, W> = Box<dyn Fn(&mut M, &mut W) + 'a>;
type Key<'a, W> = Box<dyn Fn(&W, &mut String) + 'a>;

pub(crate) enum Move<'a, M, W, E> {
    NextMoment,
    Frame,
    Event(Box<dyn Fn() -> E + 'a>),
    Change(Change<'a, M, W>),
}

impl<'a, M, W, E> Explorer<'a, M, W, E>
where
    M: Explored<E> + Clone + Debug,
    W: Clone + Debug,
    E: 'a,
{
    /// Plays from this machine and this context, which is `()` for a machine without one.
    pub fn new<Kind>(machine: M, context: W) -> Self
    where
        M: Driven<W, E, Kind>,
    {
        Self::borrowing(machine, context, |context, call| call.with(context))
    }

    /// For a context that borrows from a `world`, or is a `dyn Trait`. `lend` makes it for each call,
    /// as in `|world, call| call.with(&mut View { x: &mut world.x })`.
    pub fn borrowing(
        machine: M,
        world: W,
        lend: impl Fn(&mut W, Call<'_, M, E>) -> Answer<M::Time> + 'a,
    ) -> Self {
        let mut moves = Vec::new();
        M::plain_events(|name, make| moves.push((name.to_owned(), Move::Event(Box::new(make)))));
        moves.push(("next moment".to_owned(), Move::NextMoment));
        moves.push(("frame".to_owned(), Move::Frame));
        Self {
            machine,
            world,
            lend: Box::new(lend),
            moves,
            rules: Vec::new(),
            goals: Vec::new(),
            key: None,
            frame: Measured::FRAME,
            most_situations: 200_000,
            most_bytes: 256 << 20,
            seed: 0,
            replay: None,
        }
    }

    /// Adds the move of sending this event. The machine's own events without data are tried unasked.
    pub fn event(self, event: E) -> Self
    where
        E: Clone + Debug,
    {
        let (name, mut is_plain) = (format!("{event:?}"), false);
        M::plain_events(|plain, _| is_plain |= plain == name);
        if is_plain && self.position(&name).is_some() {
            return self;
        }
        self.with_move(name, Move::Event(Box::new(move || event.clone())))
    }

    /// Adds a move for something that the world may do between calls.
    pub fn action(self, name: impl Into<String>, action: impl Fn(&mut W) + 'a) -> Self {
        self.call(name, move |_, world| action(world))
    }

    /// Adds a move for something that the game may do to the machine, such as `request` or `force`.
    pub fn call(self, name: impl Into<String>, call: impl Fn(&mut M, &mut W) + 'a) -> Self {
        self.with_move(name.into(), Move::Change(Box::new(call)))
    }

    /// Takes out the move of this name: say, an event that only the machine itself raises.
    ///
    /// # Panics
    /// If there is no such move.
    #[track_caller]
    pub fn without(mut self, name: &str) -> Self {
        let at = self.find(name);
        self.moves.remove(at);
        self
    }

    /// Sets the `dt` of the move `"frame"`. It is 1/60 s by default, or 1 for integers.
    ///
    /// # Panics
    /// Unless it is finite and more than zero.
    #[track_caller]
    pub fn frame(mut self, dt: M::Time) -> Self {
        assert!(
            dt.is_valid() && dt > Time::ZERO,
            "a frame must be finite and more than zero, but this is {dt:?}"
        );
        self.frame = dt;
        self
    }

    /// Adds a rule that must hold at the start and after each move.
    pub fn always(mut self, name: impl Into<String>, rule: impl Fn(&M, &W) -> bool + 'a) -> Self {
        self.rules.push((name.into(), Box::new(rule)));
        self
    }

    /// Adds the rule that, from wherever play can lead, some further play reaches this goal.
    pub fn can_reach(
        mut self,
        name: impl Into<String>,
        goal: impl Fn(&M, &W) -> bool + 'a,
    ) -> Self {
        self.goals.push((name.into(), Box::new(goal)));
        self
    }

    /// Tells contexts apart by the `Debug` of this key, in place of their own. It must cover all
    /// that the machine, the moves and the rules depend on.
    pub fn key<K: Debug>(mut self, key: impl Fn(&W) -> K + 'a) -> Self {
        self.key = Some(Box::new(move |world, text| {
            let _ = write!(text, "{:?}", key(world));
        }));
        self
    }

    /// Sets how many situations it may visit before it passes to random play. The default is 200,000.
    pub fn budget(mut self, situations: usize) -> Self {
        self.most_situations = situations;
        self
    }

    /// Sets how many bytes it may spend before it passes to random play. The default is 256 MiB.
    /// A situation counts as the length of its `Debug`, so one that keeps growing uses this up.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.most_bytes = bytes;
        self
    }

    /// Sets the seed of whatever it picks at random. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Has [`run`](Self::run) play just these moves, by the names that a report gives them.
    pub fn replay<'n>(mut self, moves: impl AsRef<[&'n str]>) -> Self {
        self.replay = Some(moves.as_ref().iter().map(|&it| it.to_owned()).collect());
        self
    }

    /// Plays, and says what it found.
    ///
    /// # Panics
    /// If [`replay`](Self::replay) names a move that there isn't.
    #[track_caller]
    pub fn run(&self) -> Found {
        let Some(names) = &self.replay else {
            return Player::new(self).explore();
        };
        let mut play = Vec::new();
        for name in names {
            play.push(self.find(name));
        }
        Player::new(self).replay(&play)
    }

    /// A replay needs each move to have a name of its own.
    fn with_move(mut self, name: String, new: Move<'a, M, W, E>) -> Self {
        let (mut unique, mut count) = (name.clone(), 1);
        while self.position(&unique).is_some() {
            count += 1;
            unique = format!("{name} #{count}");
        }
        self.moves.push((unique, new));
        self
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.moves.iter().position(|(known, _)| known == name)
    }

    #[track_caller]
    fn find(&self, name: &str) -> usize {
        let Some(at) = self.position(name) else {
            let names: Vec<_> = self.moves.iter().map(|(name, _)| name).collect();
            panic!("there is no move {name:?}; the moves are {names:?}");
        };
        at
    }
}

//! A machine as the user wrote it, before any name is looked up.

use std::collections::{HashMap, HashSet};

pub use crate::rust::Code;
use crate::rust::token::{Name, Token};

pub mod limit {
    pub const STATES: usize = 4096;
    pub const EVENTS: usize = 4096;
    pub const ROWS: usize = 16_384;
    pub const LEVELS: usize = 16;
    /// The most rows and states that are still compiled in a machine that is past a limit.
    pub const QUICK: usize = 256;
    pub const CAPACITY: u32 = 1024;
}

#[derive(Default)]
pub struct Machine<'a> {
    pub attrs: Attrs<'a>,
    pub visibility: Code<'a>,
    pub is_async: bool,
    pub name: Option<Name<'a>>,
    pub generics: Generics<'a>,
    pub context: Option<Context<'a>>,
    /// The type in `error TYPE;`. Empty if it couldn't be read.
    pub error: Option<Code<'a>>,
    /// The top level is `regions`, not `states`.
    pub has_regions: bool,
    pub states_attrs: Attrs<'a>,
    pub states: Vec<State<'a>>,
    pub events_attrs: Attrs<'a>,
    pub events: Vec<Event<'a>>,
    /// The path in `events PATH;`.
    pub shared_events: Option<Code<'a>>,
    pub rows: Vec<Row<'a>>,
    pub on_transition: Option<Hook<'a>>,
    pub on_unhandled: Option<Hook<'a>>,
    /// `on enter(state)` and the like.
    pub on_every_state: Vec<(HookKind, Hook<'a>)>,
    pub gaps: Gaps<'a>,
    /// By [`Token::order`].
    pub edits: HashMap<usize, Edit>,
    /// Some of the user's code declares or imports types, which may hide the machine's own.
    pub has_inner_types: bool,
}

/// A token in the user's code that can't be passed on as it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    /// A `return` without a value that leaves a hook or a script itself.
    BareReturn,
    /// This many tokens from here, such as `fsm.send(..)`, have been reported and are to be blanked.
    Reported(usize),
    /// A `?` in a machine without an `error` line. It has been reported.
    StrayQuestionMark,
    /// An `await` in a machine that isn't `async`. It has been reported.
    StrayAwait,
    /// The bare name in `fsm.is(..)` or `fsm.since(..)`: a state's, or one that looks like it.
    StateName,
    /// The last segment of the path in `fsm.since(..)`.
    SincePath,
}

#[derive(Default)]
pub struct Generics<'a> {
    pub params: Vec<Param<'a>>,
    /// The items of the `where` clause.
    pub predicates: Vec<Code<'a>>,
}

pub struct Param<'a> {
    pub kind: ParamKind,
    /// A lifetime is two tokens.
    pub name: Code<'a>,
    /// What stands between the `+`s. For a constant, its type alone.
    pub bounds: Vec<Code<'a>>,
    pub default: Option<Code<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ParamKind {
    Lifetime,
    Type,
    Const,
}

/// What the parser had to leave out, so that later stages don't report the holes as new mistakes.
#[derive(Default)]
pub struct Gaps<'a> {
    pub states: bool,
    pub events: bool,
    /// The `context` line is broken, so the user's code can't be compiled.
    pub context: bool,
    /// The names in rows that were left out, for an editor to complete. `None` is one not yet begun.
    pub state_names: Vec<Option<Name<'a>>>,
    pub event_names: Vec<Option<Name<'a>>>,
}

#[derive(Default)]
pub struct Attrs<'a> {
    /// Each with its `#`. Not the derives and not `#[fsm(..)]`.
    pub passed: Vec<Attr<'a>>,
    /// The paths in every `#[derive(..)]`.
    pub derives: Vec<Code<'a>>,
    pub options: Options<'a>,
}

impl Attrs<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.passed.iter().any(|attr| attr.word == word)
    }
}

#[derive(Clone, Copy)]
pub struct Attr<'a> {
    pub tokens: Code<'a>,
    /// The first word in the brackets: `doc`, `cfg`, `serde`.
    pub word: &'a str,
}

#[derive(Default)]
pub struct Options<'a> {
    pub time: Option<Time>,
    pub limit: Option<u32>,
    pub queue: Option<u32>,
    pub stack: Option<u32>,
    pub requests: bool,
    pub serde: Option<&'a Token>,
    pub accepts: Option<&'a Token>,
    pub clock: bool,
    pub reload_as: Option<Name<'a>>,
    /// Each item of `id(..)`.
    pub id_attrs: Vec<Code<'a>>,
    pub priority: i32,
    pub allowed: Vec<Lint>,
    pub skipped_derives: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Time {
    F32,
    F64,
    U32,
    U64,
    Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lint {
    UnreachableState,
    UnusedEvent,
    NeverFinishes,
    DeadEnd,
    NeverFires,
    RegionConflict,
    HoldsBack,
    NeverDue,
    InterruptRepeats,
    StackLeak,
}

impl Lint {
    pub const ALL: [Self; 10] = [
        Self::UnreachableState,
        Self::UnusedEvent,
        Self::NeverFinishes,
        Self::DeadEnd,
        Self::NeverFires,
        Self::RegionConflict,
        Self::HoldsBack,
        Self::NeverDue,
        Self::InterruptRepeats,
        Self::StackLeak,
    ];

    /// Whether it is seldom meant, and goes wrong silently if it isn't.
    pub fn is_error(self) -> bool {
        matches!(self, Self::InterruptRepeats | Self::StackLeak)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::UnusedEvent => "unused_event",
            Self::NeverFinishes => "never_finishes",
            Self::DeadEnd => "dead_end",
            Self::NeverFires => "never_fires",
            Self::RegionConflict => "region_conflict",
            Self::HoldsBack => "holds_back",
            Self::NeverDue => "never_due",
            Self::InterruptRepeats => "interrupt_repeats",
            Self::StackLeak => "stack_leak",
        }
    }
}

pub struct Context<'a> {
    pub name: Name<'a>,
    /// Empty if it couldn't be read.
    pub ty: Code<'a>,
}

pub struct State<'a> {
    /// All of it, with its attributes.
    pub tokens: Code<'a>,
    pub attrs: Attrs<'a>,
    pub is_final: bool,
    pub name: Name<'a>,
    pub fields: Vec<Field<'a>>,
    /// Some of the fields couldn't be read.
    pub has_broken_fields: bool,
    pub hooks: Vec<(HookKind, Hook<'a>)>,
    pub script: Option<Script<'a>>,
    /// Its children stand in `regions`, not in `states`.
    pub has_regions: bool,
    pub children: Vec<State<'a>>,
}

pub struct Script<'a> {
    pub word: &'a Token,
    pub block: &'a Token,
    pub body: Block<'a>,
    /// Those of all its waits for an event.
    pub awaited: Vec<EventPattern<'a>>,
    /// It has a `run`.
    pub runs: bool,
    /// Some `wait +` has no event yet, which an editor may be about to complete.
    pub lacks_event: bool,
    /// It has a mistake that keeps it from being compiled.
    pub is_broken: bool,
}

pub type Block<'a> = Vec<Statement<'a>>;

/// A statement of a script. Only those that hold a `wait` are taken apart.
pub enum Statement<'a> {
    /// Only at the top level of the script.
    Item(Code<'a>),
    /// One statement, with its `;` if it has one, or the expression of a match arm.
    Plain {
        code: Code<'a>,
        binds: Vec<Name<'a>>,
    },
    Wait {
        word: &'a Token,
        label: Option<Name<'a>>,
        until: Until<'a>,
    },
    /// A label, here and on a loop, is `'a` without the colon, or empty.
    Block { label: Code<'a>, body: Block<'a> },
    /// The heads are `if c`, `else if let P = e` and `else`.
    If(Vec<Branch<'a>>),
    /// The head is `match e`, and those of the arms are `P if g =>`.
    Match {
        head: Code<'a>,
        arms: Vec<Branch<'a>>,
    },
    Loop {
        label: Code<'a>,
        keyword: &'a Token,
        kind: LoopKind<'a>,
        body: Block<'a>,
    },
}

impl<'a> Statement<'a> {
    pub fn has_wait(&self) -> bool {
        !matches!(self, Self::Item(_) | Self::Plain { .. })
    }

    /// The [`Token::order`] at which its code begins.
    pub fn first_order(&self) -> usize {
        let first = match self {
            Self::Item(code) | Self::Plain { code, .. } | Self::Match { head: code, .. } => {
                code.first()
            }
            Self::Wait { word, .. } | Self::Loop { keyword: word, .. } => Some(*word),
            Self::If(branches) => branches.first().and_then(|first| first.head.first()),
            Self::Block { body, .. } => return body.first().map_or(0, Self::first_order),
        };
        first.map_or(0, |token| token.order)
    }

    /// Adds the code that may run before its first cut, and perhaps some more.
    pub fn add_opening(&self, all: &mut Vec<Code<'a>>) {
        let (code, branches, body): (Code, &[_], &[_]) = match self {
            Self::Plain { code, .. }
            | Self::Loop {
                kind: LoopKind::For(Rounds::Range { range: code, .. }),
                ..
            }
            | Self::Wait {
                until: Until::Time(code),
                ..
            } => (code, &[], &[]),
            Self::Block { body, .. } => (&[], &[], body),
            Self::If(branches) => (&[], branches, &[]),
            Self::Match { head, arms } => (head, arms, &[]),
            Self::Item(_) | Self::Wait { .. } | Self::Loop { .. } => return,
        };
        all.push(code);
        all.extend(branches.iter().map(|branch| branch.head));
        for statement in branches.iter().flat_map(|it| &it.body).chain(body) {
            statement.add_opening(all);
        }
    }
}

pub struct Branch<'a> {
    pub head: Code<'a>,
    pub binds: Vec<Name<'a>>,
    pub body: Block<'a>,
}

#[cfg_attr(
    not(feature = "inspect"),
    allow(dead_code, reason = "a pattern's text is only shown or hashed")
)]
pub enum Until<'a> {
    Update,
    Time(Code<'a>),
    Holds(Code<'a>),
    /// The pattern as written, and its alternatives. No poll ends this wait: the event moves the script to the next.
    Event(Code<'a>, Vec<EventPattern<'a>>),
    /// Always follows an `Event`, with the same pattern and label. The next poll ends it.
    Heard(Code<'a>),
    /// No poll ends this either: the end of the machine that is run moves the script to the next.
    Run(Run<'a>),
    /// Always follows a `Run`, with the same label. The next poll ends it.
    Ran(Run<'a>),
}

/// `run FIELD with CONTEXT`.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub field: Name<'a>,
    pub context: Option<Code<'a>>,
}

pub enum LoopKind<'a> {
    Always,
    While {
        condition: Code<'a>,
        binds: Vec<Name<'a>>,
    },
    For(Rounds<'a>),
}

/// What a `for` that waits goes over.
pub enum Rounds<'a> {
    /// The counter is `None` for `_`.
    Range {
        counter: Option<Name<'a>>,
        range: Code<'a>,
    },
    /// The list has its `&`.
    List { pattern: Code<'a>, list: Code<'a> },
}

pub struct Field<'a> {
    pub attrs: Attrs<'a>,
    pub visibility: Code<'a>,
    pub name: Name<'a>,
    /// Empty if the field couldn't be read past its name.
    pub ty: Code<'a>,
    pub default: Option<Code<'a>>,
}

impl Field<'_> {
    pub fn lacks_default(&self) -> bool {
        self.default.is_none() && !self.ty.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookKind {
    Enter,
    Exit,
    Update,
    Pause,
    Resume,
}

impl HookKind {
    pub const ALL: [Self; 5] = [
        Self::Enter,
        Self::Exit,
        Self::Update,
        Self::Pause,
        Self::Resume,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Update => "update",
            Self::Pause => "pause",
            Self::Resume => "resume",
        }
    }
}

pub struct Hook<'a> {
    /// Its name.
    pub word: Option<&'a Token>,
    /// Each a name or `_`.
    pub params: Vec<&'a Token>,
    pub block: &'a Token,
    /// The parameters couldn't be read, so the block can't be compiled.
    pub is_broken: bool,
}

pub struct Event<'a> {
    /// All of it, with its attributes.
    pub tokens: Code<'a>,
    pub attrs: Attrs<'a>,
    pub name: Name<'a>,
    /// The group with its fields.
    pub payload: Option<&'a Token>,
    /// With its `=`.
    pub discriminant: Code<'a>,
    /// If the payload couldn't be read, the fields that it seems to have. Those of a tuple have no names.
    pub guessed_fields: Option<Vec<Option<Name<'a>>>>,
}

pub struct Row<'a> {
    /// All of it, with its attributes.
    pub tokens: Code<'a>,
    pub attrs: Attrs<'a>,
    /// The source and the trigger.
    pub head: Code<'a>,
    pub source: Source<'a>,
    pub trigger: Trigger<'a>,
    pub guard: Option<Code<'a>>,
    /// Empty in a row that breaks off before it.
    pub arrow: Code<'a>,
    pub body: Body<'a>,
    /// A mistake in it has been reported, so it may not mean what it says.
    pub is_mended: bool,
}

pub struct Source<'a> {
    pub tokens: Code<'a>,
    /// What stands between the `|`s. `_` and `!A` are one part with no state.
    pub parts: Vec<SourcePart<'a>>,
}

pub struct SourcePart<'a> {
    pub state: Option<Name<'a>>,
    /// A mistake, unless it follows from the same one in the state's declaration.
    pub parens: Option<&'a Token>,
    pub fields: Vec<FieldPattern<'a>>,
    /// What follows the `&`s. `!A` is a part with no state and one of these.
    pub conditions: Vec<Condition<'a>>,
}

#[derive(Clone)]
pub struct Condition<'a> {
    pub is_negated: bool,
    pub state: Name<'a>,
    pub fields: Vec<FieldPattern<'a>>,
}

#[derive(Clone, Copy)]
pub struct FieldPattern<'a> {
    pub name: Name<'a>,
    pub tokens: Code<'a>,
    /// What follows the colon; empty for a plain binding.
    pub pattern: Code<'a>,
}

pub enum Trigger<'a> {
    Event(Code<'a>, Vec<EventPattern<'a>>),
    After(Code<'a>),
    AfterOnce(Code<'a>),
    /// The `T` of `if C for T`. `C` is the row's guard.
    For(Code<'a>),
    Done(&'a Token),
    /// The word, and the pattern, which is empty for a bare `failed`.
    Failed(&'a Token, Code<'a>),
    None,
}

impl<'a> Trigger<'a> {
    /// The length of a timer of any kind.
    pub fn time(&self) -> Option<Code<'a>> {
        match *self {
            Self::After(time) | Self::AfterOnce(time) | Self::For(time) => Some(time),
            _ => None,
        }
    }

    /// Empty for a polled row.
    pub fn event_patterns(&self) -> &[EventPattern<'a>] {
        match self {
            Self::Event(_, patterns) => patterns,
            _ => &[],
        }
    }
}

/// One alternative of an event pattern.
#[derive(Clone, Copy)]
pub struct EventPattern<'a> {
    /// `name @`, or nothing.
    pub binding: Code<'a>,
    /// `None` for `_`.
    pub name: Option<Name<'a>>,
    pub payload: Option<&'a Token>,
}

pub struct Body<'a> {
    pub tokens: Code<'a>,
    pub pieces: Vec<Piece<'a>>,
    pub targets: Vec<Target<'a>>,
    /// Some way through it names no target.
    pub can_stay: bool,
    /// Some way through it ends in a call, which the user may have meant as a target.
    pub ends_in_call: bool,
    pub defer: Option<Defer<'a>>,
}

impl Body<'_> {
    /// Whether it is a target and nothing else.
    pub fn is_lone_target(&self) -> bool {
        matches!(self.pieces[..], [Piece::Target(_)])
    }
}

#[derive(Clone, Copy)]
pub struct Defer<'a> {
    pub time: Option<Code<'a>>,
}

impl Defer<'_> {
    /// Whether its time is read again only after a transition, and not at every offer.
    pub fn keeps_its_time(&self) -> bool {
        self.time.is_some_and(crate::rust::has_call)
    }
}

/// A body, cut up around the places that the generator rewrites.
pub enum Piece<'a> {
    Code(Code<'a>),
    Group(&'a Token, Vec<Piece<'a>>),
    /// An index into [`Body::targets`].
    Target(usize),
    /// A `return` from the body, with its value.
    Return(Vec<Piece<'a>>),
    /// A call in a tail position, which must give `()`.
    Call(Vec<Piece<'a>>),
    /// One that the user left out.
    Semicolon,
    /// A target whose mistake has been reported.
    Broken,
}

pub struct Target<'a> {
    pub op: Op,
    /// None for `pop`, and several for a tuple.
    pub places: Vec<Place<'a>>,
}

impl Target<'_> {
    /// As it is written, without its fields.
    pub fn text(&self) -> String {
        let place = |Place { entry, state, .. }: &Place| match entry {
            Entry::Initial => state.to_string(),
            Entry::History => format!("history({state})"),
            Entry::DeepHistory => format!("deep_history({state})"),
        };
        let places = match &self.places.iter().map(place).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            several => format!("({})", several.join(", ")),
        };
        match self.op {
            Op::Goto => places,
            Op::Push => format!("push({places})"),
            Op::Reset => format!("reset({places})"),
            Op::Pop => "pop".to_owned(),
        }
    }
}

/// A state that a target names.
pub struct Place<'a> {
    pub entry: Entry,
    pub state: Name<'a>,
    /// The group after the name: braces, or parentheses by mistake.
    pub group: Option<&'a Token>,
    pub fields: Vec<FieldValue<'a>>,
}

pub struct FieldValue<'a> {
    pub name: Name<'a>,
    /// Empty for the shorthand, and for a field that is moved.
    pub value: Vec<Piece<'a>>,
    /// The `x` of `move x` or `name: move x`.
    pub moved: Option<Name<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Goto,
    Push,
    Pop,
    Reset,
}

/// How the children of a target are chosen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entry {
    Initial,
    History,
    DeepHistory,
}

/// These states and all inside them, each before its children.
pub fn all_states<'s, 'a>(states: &'s [State<'a>]) -> Vec<&'s State<'a>> {
    let family = |state: &'s State<'a>| std::iter::once(state).chain(all_states(&state.children));
    states.iter().flat_map(family).collect()
}

/// The names of these states and of all inside them.
pub fn state_names<'a>(states: &[State<'a>]) -> HashSet<&'a str> {
    all_states(states)
        .iter()
        .map(|state| state.name.text)
        .collect()
}

impl Time {
    /// Whether a literal is a plain number of this type.
    pub fn reads(self, literal: &str) -> bool {
        match self {
            Self::F32 | Self::F64 => literal.contains('.') && literal.parse::<f64>().is_ok(),
            Self::U32 | Self::U64 => literal.parse::<u32>().is_ok(),
            Self::Duration => false,
        }
    }
}

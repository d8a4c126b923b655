//! A machine as the user wrote it, before any name is looked up.

use crate::token::{Name, Token};

/// Rust that the user wrote, to be passed on.
pub type Code<'a> = &'a [Token];

pub mod limit {
    pub const STATES: usize = 4096;
    pub const EVENTS: usize = 4096;
    pub const ROWS: usize = 16_384;
    pub const LEVELS: usize = 16;
    pub const CAPACITY: u32 = 1024;
}

#[derive(Default)]
pub struct Machine<'a> {
    pub attrs: Attrs<'a>,
    pub visibility: Code<'a>,
    pub name: Option<Name<'a>>,
    pub context: Option<Context<'a>>,
    pub states_attrs: Attrs<'a>,
    pub states: Vec<State<'a>>,
    pub events_attrs: Attrs<'a>,
    pub events: Vec<Event<'a>>,
    /// The path in `events PATH;`.
    pub shared_events: Option<Code<'a>>,
    pub rows: Vec<Row<'a>>,
    pub on_transition: Option<Hook<'a>>,
    pub on_unhandled: Option<Hook<'a>>,
    pub gaps: Gaps<'a>,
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
    NeverFires,
}

impl Lint {
    pub const ALL: [Self; 4] = [
        Self::UnreachableState,
        Self::UnusedEvent,
        Self::NeverFinishes,
        Self::NeverFires,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::UnusedEvent => "unused_event",
            Self::NeverFinishes => "never_finishes",
            Self::NeverFires => "never_fires",
        }
    }
}

pub struct Context<'a> {
    pub name: Name<'a>,
    /// Empty if it couldn't be read.
    pub ty: Code<'a>,
}

pub struct State<'a> {
    pub attrs: Attrs<'a>,
    pub name: Name<'a>,
    pub fields: Vec<Field<'a>>,
    /// Some of the fields couldn't be read.
    pub has_broken_fields: bool,
    pub hooks: Vec<(HookKind, Hook<'a>)>,
    pub children: Vec<State<'a>>,
}

pub struct Field<'a> {
    pub attrs: Attrs<'a>,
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
    pub excluded: Vec<Name<'a>>,
}

pub struct FieldPattern<'a> {
    pub name: Name<'a>,
    pub tokens: Code<'a>,
    /// What follows the colon; empty for a plain binding.
    pub pattern: Code<'a>,
}

pub enum Trigger<'a> {
    Event(Code<'a>, Vec<EventPattern<'a>>),
    After(Code<'a>),
    Done(&'a Token),
    None,
}

impl<'a> Trigger<'a> {
    /// Empty for a polled row.
    pub fn event_patterns(&self) -> &[EventPattern<'a>] {
        match self {
            Self::Event(_, patterns) => patterns,
            _ => &[],
        }
    }
}

/// One alternative of an event pattern.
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

/// A body, cut up around the places that the generator rewrites.
pub enum Piece<'a> {
    Code(Code<'a>),
    Group(&'a Token, Vec<Piece<'a>>),
    /// An index into [`Body::targets`].
    Target(usize),
    /// A `return` from the body, with its value.
    Return(Vec<Piece<'a>>),
    /// One that the user left out.
    Semicolon,
    /// A target whose mistake has been reported.
    Broken,
}

pub struct Target<'a> {
    pub op: Op,
    pub entry: Entry,
    /// `None` for `pop`.
    pub state: Option<Name<'a>>,
    /// The group after the name: braces, or parentheses by mistake.
    pub group: Option<&'a Token>,
    pub fields: Vec<FieldValue<'a>>,
}

pub struct FieldValue<'a> {
    pub name: Name<'a>,
    /// Empty for the shorthand.
    pub value: Vec<Piece<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    Goto,
    Push,
    Pop,
    Reset,
}

/// How the children of a target are chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Initial,
    History,
    DeepHistory,
}

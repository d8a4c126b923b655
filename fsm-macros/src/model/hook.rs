//! A block of the user's code that the machine runs: a hook or a script.

use crate::calls::Calls;
use crate::rust::token::Token;
use crate::syntax::{self, Code, EventPattern};

pub struct Hook<'a> {
    /// Its name.
    pub word: Option<&'a Token>,
    /// Each a name or `_`.
    pub params: &'a [&'a Token],
    pub block: &'a Token,
    pub calls: Calls,
    /// For a script, the events that it waits for.
    pub awaited: &'a [EventPattern<'a>],
    /// It is a script with a `run`.
    pub runs: bool,
    /// Its code can be compiled without more errors: every variable that it sees is known.
    pub compiles: bool,
}

impl<'a> Hook<'a> {
    pub(super) fn new(syntax: &'a syntax::Hook<'a>, knows_variables: bool) -> Self {
        Self {
            word: syntax.word,
            params: &syntax.params,
            awaited: &[],
            runs: false,
            block: syntax.block,
            calls: Calls::in_code(std::slice::from_ref(syntax.block)),
            compiles: knows_variables && !syntax.is_broken,
        }
    }

    pub(super) fn of_script(syntax: &'a syntax::Script<'a>, knows_variables: bool) -> Self {
        Self {
            word: Some(syntax.word),
            params: &[],
            awaited: &syntax.awaited,
            runs: syntax.runs,
            block: syntax.block,
            calls: Calls::in_code(std::slice::from_ref(syntax.block)),
            compiles: knows_variables && !syntax.is_broken,
        }
    }

    pub fn code(&self) -> Code<'a> {
        self.block.inner().unwrap_or_default()
    }
}

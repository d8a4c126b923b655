//! Which methods of `fsm` a piece of the user's code calls.

use crate::rust::token::{self, Token};
use crate::syntax::{Code, Hook};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Calls {
    pub elapsed: bool,
    pub finish: bool,
    pub raise: bool,
    /// `fsm` appears in some other way: passed to a macro, say, or half typed.
    pub unknown: bool,
}

impl Calls {
    pub fn in_code(code: Code) -> Self {
        let each = code
            .iter()
            .enumerate()
            .map(|(at, token)| match token.inner() {
                Some(inner) => Self::in_code(inner),
                None => Self::at(code, at),
            });
        each.fold(Self::default(), Self::and)
    }

    pub fn in_hook(hook: &Hook) -> Self {
        Self::in_code(hook.block.inner().unwrap_or_default())
    }

    /// The call that starts at this token, if it is the variable `fsm`.
    pub fn at(code: Code, at: usize) -> Self {
        if !code[at].is("fsm") {
            return Self::default();
        }
        let is_member = match &code[..at] {
            [.., first, second] if first.is_punct('.') && second.is_punct('.') => false,
            [.., first, second] if first.is_punct(':') && second.is_punct(':') => true,
            before => before.last().is_some_and(|dot| dot.is_punct('.')),
        };
        let after = &code[at + 1..];
        if is_member
            || ["::", ":", "!"]
                .iter()
                .any(|next| token::starts_with(after, next))
        {
            return Self::default();
        }
        let method = after
            .get(1)
            .and_then(Token::word)
            .filter(|_| after[0].is_punct('.'));
        let [elapsed, finish, raise] =
            ["elapsed", "finish", "raise"].map(|name| method == Some(name));
        Self {
            elapsed,
            finish,
            raise,
            unknown: !(elapsed || finish || raise),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            elapsed: self.elapsed || other.elapsed,
            finish: self.finish || other.finish,
            raise: self.raise || other.raise,
            unknown: self.unknown || other.unknown,
        }
    }

    pub fn any(self) -> bool {
        self != Self::default()
    }
}

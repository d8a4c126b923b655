//! Which methods of `fsm` a piece of the user's code calls.

use std::collections::HashMap;

use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, Edit};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Calls {
    pub elapsed: bool,
    pub finish: bool,
    pub raise: bool,
    /// `fsm.id`, `fsm.is` or `fsm.since`.
    pub observes: bool,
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
        let observes = matches!(method, Some("id" | "is" | "since"));
        Self {
            observes,
            elapsed,
            finish,
            raise,
            unknown: !(elapsed || finish || raise || observes),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            elapsed: self.elapsed || other.elapsed,
            finish: self.finish || other.finish,
            raise: self.raise || other.raise,
            observes: self.observes || other.observes,
            unknown: self.unknown || other.unknown,
        }
    }

    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// Each `fsm` in the code, with what follows it.
fn uses(code: Code<'_>) -> Vec<Code<'_>> {
    let at = |at: usize| match code[at].inner() {
        Some(inner) => uses(inner),
        None => Vec::from_iter(Calls::at(code, at).any().then(|| &code[at..])),
    };
    (0..code.len()).flat_map(at).collect()
}

/// How many events the code can raise, but for loops. A macro that is given `fsm` counts as one.
pub fn raises(code: Code) -> usize {
    let calls = uses(code).into_iter().map(|call| Calls::at(call, 0));
    calls.filter(|call| call.raise || call.unknown).count()
}

/// The states that `fsm.is` and `fsm.since` are given by name, each with whether it is for `since`.
pub fn asked_about<'a>(code: Code<'a>, edits: &HashMap<usize, Edit>) -> Vec<(Name<'a>, bool)> {
    let asked = |call: Code<'a>| {
        let argument = token::split_commas(call.get(3)?.parens()?).next()?;
        let last = token::unwrap_fragment(argument).last()?;
        let is_state = matches!(edits.get(&last.order)?, Edit::StateName | Edit::SincePath);
        Some((last.name()?, call[2].is("since"))).filter(|_| is_state)
    };
    uses(code).into_iter().filter_map(asked).collect()
}

/// The method of the first call that speaks of "this state".
pub fn first_about_own_state(code: Code<'_>) -> Option<&Token> {
    let is_about_it = |call: &Code| Calls::at(call, 0).elapsed || Calls::at(call, 0).finish;
    uses(code).into_iter().find(is_about_it)?.get(2)
}

/// The method of the first call of that name.
pub fn first_named<'a>(code: Code<'a>, method: &str) -> Option<&'a Token> {
    let calls = uses(code)
        .into_iter()
        .filter(|call| !Calls::at(call, 0).unknown);
    calls
        .filter_map(|call| call.get(2))
        .find(|it| it.is(method))
}

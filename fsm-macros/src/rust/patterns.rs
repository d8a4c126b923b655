//! What can be told of the user's patterns from their tokens. A capitalised name is taken for a constant.

use super::Cursor;
use super::token::{self, Code, Name};

/// Whether a pattern surely matches everything.
pub fn is_irrefutable(pattern: Code) -> bool {
    match token::unwrap_fragment(pattern) {
        [] => true,
        [modifier, rest @ ..] if modifier.is("ref") || modifier.is("mut") => is_irrefutable(rest),
        [_, rest @ ..] if token::starts_with(rest, "@") || token::starts_with(rest, ":") => {
            is_irrefutable(&rest[1..])
        }
        [only] => match only.parens().or(only.braces()) {
            Some(inner) => token::split_commas(inner).all(is_irrefutable),
            None => only.is("_") || only.name().is_some_and(|name| name.is_lowercase()),
        },
        rest => is_rest(rest),
    }
}

pub fn is_rest(pattern: Code) -> bool {
    pattern.len() == 2 && token::starts_with(pattern, "..")
}

/// The variables that a pattern binds.
pub fn bindings(pattern: Code<'_>) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    for (at, token) in pattern.iter().enumerate() {
        let (before, after) = (&pattern[at.saturating_sub(2)..at], &pattern[at + 1..]);
        let is_path_or_field = before.len() == 2 && token::starts_with(before, "::")
            || after.first().is_some_and(|next| {
                next.is_punct(':') || next.is_punct('!') || next.inner().is_some()
            })
            || before.last().is_some_and(|quote| quote.is_punct('\''));
        names.extend(
            token
                .name()
                .filter(|name| name.is_lowercase() && !is_path_or_field),
        );
        names.append(&mut bindings(token.inner().unwrap_or_default()));
    }
    names
}

/// The variables that the `let`s of a statement or a condition bind, outside any group.
pub fn let_bindings(code: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(code);
    let mut names = Vec::new();
    while let [token] = input.take(1) {
        if token.is("let") {
            names.extend(bindings(input.typed_pattern()));
        }
    }
    names
}

/// The variables that the head of a match arm binds, in its pattern and in its guard.
pub fn arm_bindings(head: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(head);
    input.attributes();
    let mut names = bindings(input.pattern());
    names.extend(let_bindings(input.rest()));
    names
}

//! What can be told of the user's patterns from their tokens. A capitalised name is taken for a constant.

use super::Cursor;
use super::token::{self, Code, Name};

/// Whether a pattern surely matches everything.
pub fn is_irrefutable(pattern: Code) -> bool {
    match token::unwrap_fragment(pattern) {
        [] => true,
        [hash, _, rest @ ..] if hash.is_punct('#') => is_irrefutable(rest),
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

/// The variables that a pattern binds. Those of a macro are unknown, and left out.
pub fn bindings(pattern: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(pattern);
    let mut names = Vec::new();
    while let Some(token) = input.peek() {
        let follows_path_or_range = match input.taken() {
            [.., first, last] if last.is_punct(':') => first.is_punct(':'),
            before => before
                .last()
                .is_some_and(|last| last.is_punct('.') || last.is_punct('=')),
        };
        if !input.attributes().is_empty() || input.macro_call().is_some() {
            continue;
        } else if token.is_punct('<') {
            input.skip_angles();
            continue;
        }
        input.take(1);
        let is_path_or_field = input.peek().is_some_and(|next| {
            next.is_punct(':') || next.is_punct('.') || next.parens().or(next.braces()).is_some()
        });
        let is_sure = input.sees("@") || matches!(input.taken(), [.., word, _] if word.is("ref"));
        let is_variable = |name: &Name| {
            is_sure || name.is_lowercase() && !is_path_or_field && !follows_path_or_range
        };
        names.extend(token.name().filter(is_variable));
        names.extend(bindings(token.inner().unwrap_or_default()));
    }
    names
}

/// The variables that the parameters of a closure bind.
pub fn parameter_bindings(parameters: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(parameters);
    let mut names = Vec::new();
    while !input.is_done() {
        names.extend(bindings(input.typed_pattern()));
        input.take(1);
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

//! What can be told of the user's patterns from their tokens.
//!
//! A bare name may be a variable, or a constant or a variant that is in scope. Its letter case is only a hint.

use super::Cursor;
use super::text;
use super::token::{self, Code, Name, Token};

/// Whether a pattern surely matches everything.
pub fn is_irrefutable(pattern: Code) -> bool {
    seems_irrefutable(pattern) && doubtful_names(pattern).is_empty()
}

/// Whether it does if its lowercase names are variables.
pub fn seems_irrefutable(pattern: Code) -> bool {
    match token::unwrap_fragment(pattern) {
        [] => true,
        [hash, _, rest @ ..] if hash.is_punct('#') => seems_irrefutable(rest),
        [modifier, rest @ ..] if modifier.is("ref") || modifier.is("mut") => {
            seems_irrefutable(rest)
        }
        [_, rest @ ..] if token::starts_with(rest, "@") || token::starts_with(rest, ":") => {
            seems_irrefutable(&rest[1..])
        }
        [only] => match only.parens().or(only.braces()) {
            Some(inner) => token::split_commas(inner).all(seems_irrefutable),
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
    bare_names(pattern, &|name| name.is_lowercase())
}

/// As [`bindings`], where a name in capitals can't be a constant.
pub fn irrefutable_bindings(pattern: Code<'_>) -> Vec<Name<'_>> {
    bare_names(pattern, &|name| {
        !name.is_camel_case() && !name.token.is_cursor()
    })
}

fn bare_names<'a>(pattern: Code<'a>, looks_like_variable: &dyn Fn(&Name) -> bool) -> Vec<Name<'a>> {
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
            is_sure || looks_like_variable(name) && !is_path_or_field && !follows_path_or_range
        };
        names.extend(token.name().filter(is_variable));
        names.extend(bare_names(
            token.inner().unwrap_or_default(),
            looks_like_variable,
        ));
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

/// The variables that a statement binds, if it is a `let`. It has no attributes and no `;`.
pub fn statement_bindings(statement: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(statement);
    if input.word("let").is_none() {
        return Vec::new();
    }
    match statement {
        [.., value, word, _] if word.is("else") && value.braces().is_none() => {
            bindings(input.pattern())
        }
        _ => irrefutable_bindings(input.pattern()),
    }
}

/// The patterns of a `let`, a condition or the head of a match arm.
pub fn in_head(head: Code<'_>) -> Vec<Code<'_>> {
    let mut input = Cursor::new(head);
    input.attributes();
    let mut patterns = Vec::from_iter(token::find(head, "=>").map(|_| input.pattern()));
    while let [token] = input.take(1) {
        patterns.extend(token.is("let").then(|| input.pattern()));
    }
    patterns
}

/// The variables that the head of a match arm binds, in its pattern and in its guard.
pub fn arm_bindings(head: Code<'_>) -> Vec<Name<'_>> {
    let mut input = Cursor::new(head);
    input.attributes();
    let mut names = bindings(input.pattern());
    names.extend(let_bindings(input.rest()));
    names
}

/// Those of its [`bindings`] that are taken for variables only by their letter case.
pub fn doubtful_names(pattern: Code<'_>) -> Vec<Name<'_>> {
    let mut names = bindings(pattern);
    names
        .retain(|name| !name.text.starts_with('_') && !is_marked_as_variable(pattern, name, false));
    names
}

/// The variables that the pattern of a field surely binds, as in `field` or `field: ref name`.
pub fn sure_field_bindings(field: Code<'_>) -> Vec<Name<'_>> {
    let mut names = bindings(field);
    names.retain(|name| is_marked_as_variable(field, name, true));
    names
}

/// The variables that a pattern surely binds.
pub fn sure_bindings(pattern: Code<'_>) -> Vec<Name<'_>> {
    let mut names = bindings(pattern);
    names.retain(|name| is_marked_as_variable(pattern, name, false));
    names
}

/// Whether the name has `ref`, `mut` or `@`, or stands alone in a list of fields.
fn is_marked_as_variable(pattern: Code, name: &Name, is_fields: bool) -> bool {
    (0..pattern.len()).any(|at| match pattern[at].inner() {
        Some(inner) => is_marked_as_variable(inner, name, pattern[at].braces().is_some()),
        None => {
            let starts_field = pattern[..at]
                .last()
                .is_none_or(|it| it.is_punct(',') || it.brackets().is_some());
            let has_modifier = match &pattern[..at] {
                [.., and, _] if and.is_punct('&') => false,
                before => before.last().is_some_and(|it| it.is("ref") || it.is("mut")),
            };
            pattern[at].order == name.token.order
                && (is_fields && starts_field
                    || has_modifier
                    || token::starts_with(&pattern[at + 1..], "@"))
        }
    })
}

/// Whether two payloads of one event ask for different constants in the same place.
pub fn are_disjoint(first: &Token, second: &Token) -> bool {
    let is_constant = |pattern: Code| {
        let is_path = |it: &Token| {
            it.is_punct(':') || it.is_punct('-') || it.is_literal() || it.word().is_some()
        };
        pattern.iter().all(is_path)
            && bindings(pattern).is_empty()
            && !pattern.iter().any(|it| it.is("_"))
    };
    let field = |pattern: Code| token::find(pattern, ":").map(|_| text::line(&pattern[..1]));
    let differ = |(a, b): (Code, Code)| {
        let value = |it: Code| {
            (
                it.iter().any(|sign| sign.is_punct('-')),
                text::line(&it[it.len() - 1..]),
            )
        };
        field(a) == field(b) && is_constant(a) && is_constant(b) && value(a) != value(b)
    };
    let [first, second] =
        [first, second].map(|it| token::split_commas(it.inner().unwrap_or_default()));
    first
        .zip(second)
        .take_while(|(a, b)| !is_rest(a) && !is_rest(b))
        .any(differ)
}

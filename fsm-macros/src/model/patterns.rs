//! What can be told of the user's patterns from their tokens. A capitalised name is taken for a constant.

use crate::diagnostics::Diagnostics;
use crate::syntax::Code;
use crate::token::{self, Name};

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
            });
        names.extend(
            token
                .name()
                .filter(|name| name.is_lowercase() && !is_path_or_field),
        );
        names.append(&mut bindings(token.inner().unwrap_or_default()));
    }
    names
}

/// Reports the first alternative that lacks a variable which another binds. True if there is none.
pub fn bind_alike(alternatives: &[(Name, Vec<Name>)], errors: &mut Diagnostics) -> bool {
    for (binder, variables) in alternatives {
        for variable in variables {
            let lacks =
                |(_, own): &&(Name, Vec<Name>)| own.iter().all(|own| own.text != variable.text);
            if let Some((other, _)) = alternatives.iter().find(lacks) {
                let wrong = format!("`{other}` doesn't bind `{variable}`, as `{binder}` does");
                errors.error(
                    *other,
                    wrong,
                    "bind the same variables on each side of `|`, or write two rows",
                );
                return false;
            }
        }
    }
    true
}

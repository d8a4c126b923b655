//! What can be told of the user's patterns from their tokens. A capitalised name is taken for a constant.

use crate::diagnostics::Diagnostics;
use crate::syntax::{Code, Event};
use crate::text;
use crate::token::{self, Name, Token};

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

fn is_rest(pattern: Code) -> bool {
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
        names.extend(token.inner().into_iter().flat_map(bindings));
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

/// Reports a pattern that doesn't have the shape of the event's payload. True if it has.
pub fn fits_payload(pattern: &Token, event: &Event, errors: &mut Diagnostics) -> bool {
    let name = event.name;
    let written: Vec<_> = token::split_commas(pattern.inner().unwrap_or_default()).collect();
    let has_rest = written.iter().any(|field| is_rest(field));
    // As in Rust, `{ .. }` fits any variant and `{ 0: x }` a tuple.
    let is_universal =
        pattern.braces().is_some() && written.iter().all(|field| field[0].word().is_none());
    let (wrong, help) = match event.payload {
        _ if is_universal && event.payload.and_then(Token::braces).is_none() => return true,
        None => (
            format!("`{name}` has no payload"),
            format!("write `{name}` alone"),
        ),
        Some(declared) if declared.parens().is_some() => match pattern.parens() {
            Some(_) => return true,
            None => (
                format!("the payload of `{name}` has no named fields"),
                format!("write `{name}(..)`"),
            ),
        },
        Some(declared) => {
            let fields = field_names(declared.inner().unwrap_or_default());
            if pattern.braces().is_some() {
                return fits_fields(pattern, &written, has_rest, name, &fields, errors);
            }
            (
                format!("the payload of `{name}` has named fields"),
                format!("write `{name} {{ {} }}`", fields.join(", ")),
            )
        }
    };
    errors.error(pattern, wrong, help);
    false
}

fn fits_fields(
    pattern: &Token,
    written: &[Code],
    has_rest: bool,
    event: Name,
    fields: &[&str],
    errors: &mut Diagnostics,
) -> bool {
    let named: Vec<_> = written
        .iter()
        .filter_map(|field| field.iter().find_map(Token::name))
        .collect();
    let unknown: Vec<_> = named
        .iter()
        .filter(|name| !fields.contains(&name.text))
        .collect();
    for name in &unknown {
        let help = match errors.nearest(name.text, fields.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("it has {}", text::list(fields, "and")),
        };
        errors.error(**name, format!("`{event}` has no field `{name}`"), help);
    }
    let is_left_out = |field: &&&str| named.iter().all(|name| name.text != **field);
    let left_out: Vec<_> = fields.iter().filter(is_left_out).collect();
    let is_complete = has_rest || left_out.is_empty();
    if unknown.is_empty() && !is_complete {
        let wrong = format!("this pattern leaves out {}", text::list(left_out, "and"));
        errors.error(
            pattern,
            wrong,
            "end it with `..` to ignore the other fields",
        );
    }
    unknown.is_empty() && is_complete
}

/// In the braces of a variant, only a field's name stands before a single colon.
fn field_names(fields: Code<'_>) -> Vec<&str> {
    let starts = (0..fields.len()).filter(|at| token::starts_with(&fields[at + 1..], ":"));
    starts
        .filter_map(|at| Some(fields[at].name()?.text))
        .collect()
}

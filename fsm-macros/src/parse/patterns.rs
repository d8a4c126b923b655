//! The source of a row and its event pattern.

use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, Condition, EventPattern, FieldPattern, Source, SourcePart};

const SOURCE_HELP: &str = "a row starts with `A`, `A | B`, `_`, `!A`, `A & B` or `A & !B`";

pub fn source<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Source<'a>> {
    if let Some(star) = input.operator("*") {
        if input.peek().is_none_or(|next| next.name().is_none()) {
            errors.error(star, "`*` doesn't stand for any state", "write `_`");
            return None;
        }
        let help = "remove it; the first state in `states` is the initial one";
        errors.error(star, "`*` doesn't mark the initial state", help);
    }
    let start = *input;
    let parts = source_parts(input, errors)?;
    let tokens = input.since(start);
    if parts.len() > 1 && parts.iter().any(|part| part.state.is_none()) {
        let help = "write `_` alone, or `!(A | B)` for every state but those";
        errors.error(tokens, "`_` and `!` can't be joined with `|`", help);
        return None;
    }
    Some(Source { tokens, parts })
}

fn source_parts<'a>(
    input: &mut Cursor<'a>,
    errors: &mut Diagnostics,
) -> Option<Vec<SourcePart<'a>>> {
    alternatives(input, errors, |input, errors| {
        let any = |conditions| {
            vec![SourcePart {
                state: None,
                parens: None,
                fields: Vec::new(),
                conditions,
            }]
        };
        let mut parts = if input.word("_").is_some() {
            any(Vec::new())
        } else if input.operator("!").is_some() {
            any(negated(input, errors)?)
        } else if let Some(group) = input.take_if(is_grouping) {
            whole(group, errors, source_parts)?
        } else {
            vec![named_part(input, errors)?]
        };
        while and(input, errors) {
            let conditions = match input.operator("!") {
                Some(_) => negated(input, errors)?,
                None => required(input, errors)?,
            };
            for part in &mut parts {
                part.conditions.extend_from_slice(&conditions);
            }
        }
        Some(parts)
    })
}

fn named_part<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<SourcePart<'a>> {
    let state = bare_name(input, "a state", SOURCE_HELP, errors)?;
    let parens = input.parens();
    Some(SourcePart {
        state: Some(state),
        parens,
        fields: field_patterns(input, errors)?,
        conditions: Vec::new(),
    })
}

/// Takes the `&` before a condition.
fn and(input: &mut Cursor, errors: &mut Diagnostics) -> bool {
    if let Some(double) = input.operator("&&") {
        errors.error(double, "states are joined with one `&`", "write `&`");
        return true;
    }
    input.operator("&").is_some()
}

fn field_patterns<'a>(
    input: &mut Cursor<'a>,
    errors: &mut Diagnostics,
) -> Option<Vec<FieldPattern<'a>>> {
    token::split_commas(input.take_map(Token::braces).unwrap_or_default())
        .filter(|field| !token::starts_with(field, ".."))
        .map(|field| field_pattern(field, errors))
        .collect()
}

fn field_pattern<'a>(tokens: Code<'a>, errors: &mut Diagnostics) -> Option<FieldPattern<'a>> {
    let mut input = Cursor::new(tokens);
    input.attributes();
    input.word("ref");
    input.word("mut");
    match (input.name(), input.operator(":"), input.rest()) {
        (Some(name), None, pattern @ []) | (Some(name), Some(_), pattern @ [_, ..]) => {
            Some(FieldPattern {
                name,
                tokens,
                pattern,
            })
        }
        _ => {
            errors.error(
                tokens,
                "this is not the pattern of a field",
                "write `field` or `field: pattern`",
            );
            None
        }
    }
}

/// What follows `!`: `A` or `(A | B)`.
fn negated<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Vec<Condition<'a>>> {
    if let Some(group) = input.take_if(is_grouping) {
        return whole(group, errors, |input, errors| {
            alternatives(input, errors, negated)
        });
    }
    let state = bare_name(input, "a state", "write `!A` or `!(A | B)`", errors)?;
    let fields = field_patterns(input, errors)?;
    Some(vec![Condition {
        is_negated: true,
        state,
        fields,
    }])
}

/// What follows an `&` without a `!`.
fn required<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Vec<Condition<'a>>> {
    let Some(group) = input.take_if(is_grouping) else {
        let state = bare_name(input, "a state", "write `A & B` or `A & !B`", errors)?;
        let fields = field_patterns(input, errors)?;
        return Some(vec![Condition {
            is_negated: false,
            state,
            fields,
        }]);
    };
    let choices = whole(group, errors, |input, errors| {
        alternatives(input, errors, required)
    })?;
    if choices.len() > 1 {
        errors.error(
            group,
            "`&` takes one state, not a choice",
            "write `A & B | A & C`",
        );
        return None;
    }
    Some(choices)
}

pub fn events<'a>(
    input: &mut Cursor<'a>,
    errors: &mut Diagnostics,
) -> Option<Vec<EventPattern<'a>>> {
    alternatives(input, errors, |input, errors| {
        let start = *input;
        input.word("ref");
        input.word("mut");
        if input.name().is_none() || input.operator("@").is_none() {
            *input = start;
        }
        let binding = input.since(start);
        if let Some(group) = input.take_if(is_grouping) {
            let mut patterns = whole(group, errors, events)?;
            for pattern in patterns.iter_mut().filter(|_| !binding.is_empty()) {
                pattern.binding = binding;
            }
            return Some(patterns);
        }
        if input.word("_").is_some() {
            return Some(vec![EventPattern {
                binding,
                name: None,
                payload: None,
            }]);
        }
        let help = "write it as in `+ Jump`, `+ Hit(damage)`, `+ Jump | Dash` or `+ _`";
        let name = Some(bare_name(input, "an event", help, errors)?);
        let payload = input.parens().or_else(|| input.block());
        if let Some(comma) = payload.and_then(Token::inner).and_then(stray_comma) {
            errors.error(
                comma,
                "expected a pattern before this `,`",
                "remove it, or write one",
            );
            return None;
        }
        let mut fields = token::split_commas(payload.and_then(Token::braces).unwrap_or_default());
        let is_other = |field: Code| {
            token::starts_with(field, "..")
                || field[0].name().is_none() && field[0].ends_operand()
                || field[0].is_punct('#')
        };
        if !fields.all(|field| is_other(field) || field_pattern(field, errors).is_some()) {
            return None;
        }
        Some(vec![EventPattern {
            binding,
            name,
            payload,
        }])
    })
}

fn stray_comma(list: Code<'_>) -> Option<&Token> {
    let is_stray = |at: &usize| list[*at].is_punct(',') && (*at == 0 || list[at - 1].is_punct(','));
    (0..list.len()).find(is_stray).map(|at| &list[at])
}

/// A name. The path that habit puts before it is reported and dropped.
fn bare_name<'a>(
    input: &mut Cursor<'a>,
    what: &str,
    help: &str,
    errors: &mut Diagnostics,
) -> Option<Name<'a>> {
    let start = *input;
    let mut path: Code<'a> = &[];
    while input
        .rest()
        .get(1..)
        .is_some_and(|rest| token::starts_with(rest, "::"))
    {
        input.take(3);
        path = input.since(start);
    }
    let Some(name) = input.name() else {
        input.expected(what, help, errors);
        return None;
    };
    if !path.is_empty() {
        errors.error(
            path,
            format!("a row names {what} without its path"),
            format!("write `{name}` alone"),
        );
    }
    Some(name)
}

fn is_grouping(token: &Token) -> bool {
    token.parens().or(token.fragment()).is_some()
}

fn alternatives<'a, T>(
    input: &mut Cursor<'a>,
    errors: &mut Diagnostics,
    read: impl Fn(&mut Cursor<'a>, &mut Diagnostics) -> Option<Vec<T>>,
) -> Option<Vec<T>> {
    input.operator("|");
    let mut all = read(input, errors)?;
    loop {
        if let Some(double) = input.operator("||") {
            errors.error(double, "alternatives are joined with one `|`", "write `|`");
        } else if input.operator("|").is_none() {
            return Some(all);
        }
        all.extend(read(input, errors)?);
    }
}

/// Reads a group that must hold nothing else.
fn whole<'a, T>(
    group: &'a Token,
    errors: &mut Diagnostics,
    read: impl FnOnce(&mut Cursor<'a>, &mut Diagnostics) -> Option<T>,
) -> Option<T> {
    let mut input = Cursor::new(group.inner().unwrap_or_default());
    if input.is_done() {
        errors.error(
            group,
            "these parentheses are empty",
            "name something in them, as in `(A | B)`",
        );
        return None;
    }
    let value = read(&mut input, errors)?;
    if !input.is_done() {
        let help = "parentheses hold only alternatives; a row is `State + Event => Target`";
        input.expected("`|`", help, errors);
        return None;
    }
    Some(value)
}

//! The parameters of the `machine` line, and its `where` clause.

use super::starts_section;
use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Token};
use crate::rust::{Cursor, text, types};
use crate::syntax::{Code, Generics, Param, ParamKind};

const HELP: &str = "write it as in `machine Lobby<'a, T: Transport, const N: usize>;`";

impl Generics<'_> {
    /// Whether the word after a `'` is `static` or one of the machine's lifetimes.
    pub(super) fn has_lifetime(&self, word: &Token) -> bool {
        let is_it = |param: &Param| matches!(param.name, [_, name] if name.word() == word.word());
        word.is("static") || self.params.iter().any(is_it)
    }
}

/// Reads what follows the machine's name.
pub fn read<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Generics<'a> {
    let mut generics = Generics::default();
    for code in types::split(parameter_list(input, errors), ',') {
        let Some(param) = param(code, errors) else {
            continue;
        };
        let name = text::line(param.name);
        if generics
            .params
            .iter()
            .any(|earlier| text::line(earlier.name) == name)
        {
            errors.error(
                param.name,
                format!("the parameter `{name}` is declared twice"),
                "remove one",
            );
            continue;
        }
        let lifetimes = generics
            .params
            .partition_point(|it| it.kind == ParamKind::Lifetime);
        if param.kind == ParamKind::Lifetime && lifetimes < generics.params.len() {
            errors.error(
                param.name,
                "lifetimes come before the other parameters",
                "move it to the front",
            );
            generics.params.insert(lifetimes, param);
        } else {
            generics.params.push(param);
        }
    }
    if input.word("where").is_some() {
        for predicate in types::split(rest_of_line(input), ',') {
            if types::is_predicate(predicate) {
                generics.predicates.push(predicate);
            } else {
                errors.error(
                    predicate,
                    "this is not a bound",
                    "write it as in `where T::Socket: Clone`",
                );
            }
        }
    }
    generics
}

/// What stands between the angle brackets.
fn parameter_list<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Code<'a> {
    let Some(open) = input.peek().filter(|token| token.is_punct('<')) else {
        return &[];
    };
    let mut line = Cursor::new(rest_of_line(&mut { *input }));
    let start = line;
    let is_closed = line.skip_closed_angles();
    let list = input.take(line.since(start).len());
    if !is_closed {
        errors.error(open, "this `<` is never closed", HELP);
    }
    &list[1..list.len() - usize::from(is_closed)]
}

/// Up to the `;`, or to the next section if that is missing.
fn rest_of_line<'a>(input: &mut Cursor<'a>) -> Code<'a> {
    let rest = input.rest();
    let is_end = |at: &usize| {
        let is_in_path = rest
            .get(at + 1)
            .is_some_and(|next| next.inner().is_none() && next.word().is_none());
        rest[*at].is_punct(';') || starts_section(&rest[*at]) && !is_in_path
    };
    input.take((0..rest.len()).find(is_end).unwrap_or(rest.len()))
}

/// A parameter with a mistake keeps its name, so that the types that use it add no errors.
fn param<'a>(code: Code<'a>, errors: &mut Diagnostics) -> Option<Param<'a>> {
    let mut input = Cursor::new(code);
    let kind = match input.word("const") {
        Some(_) => ParamKind::Const,
        None if token::unwrap_fragment(&code[..1])[0].is_punct('\'') => ParamKind::Lifetime,
        None => ParamKind::Type,
    };
    let name = token::unwrap_fragment(input.take(1 + usize::from(input.sees("'"))));
    let has_name = name.last().and_then(Token::name).is_some()
        && name.len() == 1 + usize::from(kind == ParamKind::Lifetime);
    let mut param = Param {
        kind,
        name,
        bounds: Vec::new(),
        default: None,
    };
    if !has_name || !types::is_generic_parameter(code) {
        errors.error(code, "this is not a generic parameter", HELP);
        return (has_name && kind != ParamKind::Const).then_some(param);
    }
    let parts = types::split(code, '=');
    let bounds = parts[0]
        .get(code.len() - input.rest().len() + 1..)
        .unwrap_or_default();
    param.default = parts.get(1).copied();
    param.bounds = match kind {
        ParamKind::Const => vec![bounds],
        _ => types::split(bounds, '+'),
    };
    Some(param)
}

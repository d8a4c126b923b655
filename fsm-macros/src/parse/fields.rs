//! The fields of states and of events.

use super::attrs::{RawAttrs, Site};
use super::checked_type;
use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::extent::Setting;
use crate::rust::token::{self, Name, Token};
use crate::rust::{scopes, tails, types};
use crate::syntax::{Code, Field, Generics, Machine};

/// Reads what follows the name of a state's field.
pub fn of_state<'a>(
    input: &mut Cursor<'a>,
    attrs: RawAttrs<'a>,
    visibility: Code<'a>,
    name: Name<'a>,
    machine: &Machine,
    errors: &mut Diagnostics,
) -> Field<'a> {
    let attrs = attrs.read(Site::Field, errors);
    let (ty, default) = type_and_default(input, name, machine, errors).unwrap_or_default();
    Field {
        attrs,
        visibility: super::header::checked_visibility(visibility, errors),
        name,
        ty,
        default,
    }
}

fn type_and_default<'a>(
    input: &mut Cursor<'a>,
    name: Name,
    machine: &Machine,
    errors: &mut Diagnostics,
) -> Option<(Code<'a>, Option<Code<'a>>)> {
    let help = match ITEMS.contains(&name.text) {
        true => format!("a hook has no colon: `{name} {{ .. }}`"),
        false => format!("write it as in `{name}: u32` or `{name}: u32 = 0`"),
    };
    if input.operator(":").is_none() {
        errors.error(name, format!("the field `{name}` has no type"), help);
        return None;
    }
    let ty =
        checked_type(input, &help, errors).filter(|ty| is_owned(ty, &machine.generics, errors))?;
    if input.operator("=").is_none() {
        let lacks_equals = match input.rest() {
            [_, rest @ ..] if token::starts_with(rest, ":") => false,
            [next, ..] => next.ends_operand() && !ITEMS.iter().any(|item| next.is(item)),
            [] => false,
        };
        if lacks_equals {
            input.expected("`=` or `,`", help, errors);
        }
        return (!lacks_equals).then_some((ty, None));
    }
    let default = input.expression(Setting::Free);
    if default.is_empty() {
        input.expected("a default value", help, errors);
        return None;
    }
    stands_alone(default, name, machine, errors).then_some((ty, Some(default)))
}

/// Reports a default that uses what only a call has. True if it doesn't.
fn stands_alone(default: Code, field: Name, machine: &Machine, errors: &mut Diagnostics) -> bool {
    let context = machine.context.as_ref().map(|context| context.name.text);
    // A function may have the same name, but it has no members and isn't dereferenced.
    let is_variable = |from: &Code| {
        token::starts_with(&from[1..], ".")
            || from.get(1).is_some_and(|next| next.brackets().is_some())
            || matches!(default, [star, name, ..] if star.is_punct('*') && name.order == from[0].order)
    };
    let mut uses = context
        .into_iter()
        .chain(["fsm"])
        .flat_map(|name| scopes::sure_uses(default, name));
    let (at, wrong) = match (
        uses.find(is_variable),
        tails::question_marks(default).next(),
    ) {
        (Some([name, ..]), _) if name.is("fsm") => (name, "a default can't use `fsm`"),
        (Some([name, ..]), _) => (name, "a default can't use the context"),
        (_, Some(mark)) => (mark, "a default can't fail"),
        _ => return true,
    };
    let help = format!(
        "give the value in the rows that lead here, as in `=> State {{ {field}: .. }}`, or set it in `enter`"
    );
    errors.error(at, wrong, help);
    false
}

/// Whether the compiler can take these fields of an event. It would lose the whole enum over a broken one.
pub fn is_sound_payload(payload: &Token, generics: &Generics, errors: &mut Diagnostics) -> bool {
    let before = errors.error_count();
    if !types::is_payload(payload) {
        let help = "write them as in an enum: `Hit(u32)` or `Noise { from: u32 }`";
        errors.error(payload, "these are not the fields of a variant", help);
        return false;
    }
    let mut input = Cursor::new(payload.inner().unwrap_or_default());
    while !input.is_done() {
        input.attrs().read(Site::Field, errors);
        input.take(if payload.braces().is_some() { 2 } else { 0 });
        is_owned(input.ty(), generics, errors);
        input.skip_past_comma();
    }
    errors.error_count() == before
}

/// The fields that a broken payload seems to have.
pub fn guess(payload: &Token) -> Vec<Option<Name<'_>>> {
    let mut input = Cursor::new(payload.inner().unwrap_or_default());
    let mut fields: Vec<Option<Name>> = Vec::new();
    while !input.is_done() {
        input.attrs();
        if payload.parens().is_some() {
            fields.push(None);
        } else if let Some(name) = input.name() {
            let is_new = fields.iter().flatten().all(|other| other.text != name.text);
            fields.extend(is_new.then_some(Some(name)));
            input.operator("=");
        }
        input.ty();
        input.take_if(|next| next.name().is_none());
    }
    fields
}

/// Reports a type that borrows for a lifetime that the machine lacks. True if it doesn't.
fn is_owned(ty: Code, generics: &Generics, errors: &mut Diagnostics) -> bool {
    let borrow = first_borrow(ty, generics);
    if let Some(borrow) = borrow {
        let help =
            "own the data, write `&'static`, or declare a lifetime as in `machine Name<'a>;`";
        errors.error(
            borrow,
            "a field can borrow only for a lifetime of the machine",
            help,
        );
    }
    borrow.is_none()
}

fn first_borrow<'a>(ty: Code<'a>, generics: &Generics) -> Option<Code<'a>> {
    for at in 0..ty.len() {
        match &ty[at..] {
            // A function type has lifetimes of its own, and a macro may take any tokens.
            [word, ..] if word.is("for") || word.is_punct('!') => return None,
            [word, parens, ..] if word.word().is_some() && parens.parens().is_some() => {
                return None;
            }
            // The length of an array is an expression.
            [semicolon, ..] if semicolon.is_punct(';') => return None,
            [quote, name, ..] if quote.is_punct('\'') && !generics.has_lifetime(name) => {
                return Some(&ty[at..at + 2]);
            }
            [and, next, ..]
                if and.is_punct('&') && !next.is_punct('\'') && next.fragment().is_none() =>
            {
                return Some(&ty[at..=at]);
            }
            [group, ..] if group.braces().is_none() => {
                if let Some(borrow) = group
                    .inner()
                    .and_then(|inner| first_borrow(inner, generics))
                {
                    return Some(borrow);
                }
            }
            _ => {}
        }
    }
    None
}

pub const ITEMS: [&str; 8] = [
    "enter", "exit", "update", "pause", "resume", "script", "states", "regions",
];

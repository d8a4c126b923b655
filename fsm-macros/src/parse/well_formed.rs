//! Whether the compiler can parse a type, a payload, an attribute or a visibility. A broken one
//! would take the generated item down with it.
//!
//! syn can tell too, and the tests hold this to its answers. But the feature that it needs for
//! that would add a tenth to a user's first build.

use super::cursor::Cursor;
use super::extent::Setting;
use crate::syntax::Code;
use crate::token::{self, Kind, Token};

/// Takes what it reads from the cursor, or gives `None`. The number is how deeply types are nested.
type Rule = fn(&mut Cursor, usize) -> Option<()>;

pub fn is_type(code: Code) -> bool {
    whole(code, ty, 0).is_some()
}

/// The group after the name of a variant.
pub fn is_payload(group: &Token) -> bool {
    let field: Rule = match group.braces() {
        Some(_) => named_field,
        None => unnamed_field,
    };
    list(group.inner().unwrap_or_default(), field, 0).is_some()
}

/// What stands in the brackets of an attribute.
pub fn is_attribute(code: Code) -> bool {
    let mut input = Cursor::new(code);
    let has_path = input.word("unsafe").is_some() || simple_path(&mut input, 0).is_some();
    has_path
        && match input.rest() {
            [] => true,
            [group] => group.inner().is_some(),
            [equals, value @ ..] => equals.is_punct('=') && is_expression(value),
        }
}

/// What stands in the parentheses of `pub(..)`.
pub fn is_restriction(code: Code) -> bool {
    match code {
        [word] => word.is("crate") || word.is("self") || word.is("super"),
        [word, path @ ..] => word.is("in") && whole(path, simple_path, 0).is_some(),
        [] => false,
    }
}

/// Only its outline is checked.
fn is_expression(code: Code) -> bool {
    let is_finished = |last: &Token| last.ends_operand() || last.is_punct('>') || last.is_keyword();
    Cursor::new(code).expression(Setting::Free).len() == code.len()
        && code.last().is_some_and(is_finished)
}

fn whole(code: Code, rule: Rule, depth: usize) -> Option<()> {
    let mut input = Cursor::new(code);
    rule(&mut input, depth)?;
    input.is_done().then_some(())
}

fn list(code: Code, item: Rule, depth: usize) -> Option<()> {
    let mut input = Cursor::new(code);
    while !input.is_done() {
        item(&mut input, depth)?;
        if !input.is_done() {
            sign(&mut input, ',')?;
        }
    }
    Some(())
}

/// One character, even of `&&` or `>>`.
fn sign(input: &mut Cursor, sign: char) -> Option<()> {
    input.take_if(|token| token.is_punct(sign)).map(drop)
}

fn path_separator(input: &mut Cursor) -> bool {
    input.operator("::").is_some()
}

fn named_field(input: &mut Cursor, depth: usize) -> Option<()> {
    input.attrs();
    input.name()?;
    input.operator(":")?;
    ty(input, depth)
}

fn unnamed_field(input: &mut Cursor, depth: usize) -> Option<()> {
    input.attrs();
    ty(input, depth)
}

fn parameter(input: &mut Cursor, depth: usize) -> Option<()> {
    input.attrs();
    if token::starts_with(input.rest().get(1..)?, ":") {
        input.take(2);
    }
    match input.operator("...") {
        Some(_) => Some(()),
        None => ty(input, depth),
    }
}

fn ty(input: &mut Cursor, depth: usize) -> Option<()> {
    let depth = (depth < token::MOST_NESTING).then_some(depth + 1)?;
    let start = *input;
    let first = input.take(1).first()?;
    if let Some(types) = first.parens() {
        return list(types, ty, depth);
    }
    if let Some(inside) = first.brackets() {
        let mut inside = Cursor::new(inside);
        ty(&mut inside, depth)?;
        let has_length = sign(&mut inside, ';').is_some() && is_expression(inside.rest());
        return (has_length || inside.is_done() && !inside.previous()?.is_punct(';')).then_some(());
    }
    match &first.kind {
        Kind::Punct('!', _) => Some(()),
        Kind::Punct('&', _) => {
            lifetime(input);
            input.word("mut");
            ty(input, depth)
        }
        Kind::Punct('*', _) => {
            input.take_if(|word| word.is("const") || word.is("mut"))?;
            ty(input, depth)
        }
        _ if first.is("_") => Some(()),
        _ if first.is("dyn") || first.is("impl") => {
            bound(input, depth)?;
            more_bounds(input, depth)
        }
        _ => {
            *input = start;
            function_or_path(input, depth)
        }
    }
}

fn function_or_path(input: &mut Cursor, depth: usize) -> Option<()> {
    let start = *input;
    binder(input, depth)?;
    input.word("unsafe");
    if input.word("extern").is_some() {
        input.take_if(|abi| matches!(abi.kind, Kind::Literal));
    }
    if input.word("fn").is_some() {
        return signature(input, depth);
    }
    *input = start;
    if sign(input, '<').is_some() {
        ty(input, depth)?;
        if input.word("as").is_some() {
            path(input, depth)?;
        }
        sign(input, '>').filter(|()| input.sees("::"))?;
    }
    path(input, depth)?;
    if sign(input, '!').is_some() {
        return input.take_map(Token::inner).map(drop);
    }
    // The compiler knows best how to say that `dyn` is missing.
    more_bounds(input, depth)
}

/// `(A, B) -> C`
fn signature(input: &mut Cursor, depth: usize) -> Option<()> {
    list(input.take_map(Token::parens)?, parameter, depth)?;
    match input.operator("->") {
        Some(_) => ty(input, depth),
        None => Some(()),
    }
}

fn path(input: &mut Cursor, depth: usize) -> Option<()> {
    path_separator(input);
    loop {
        input.take_if(is_segment)?;
        let mut has_separator = path_separator(input);
        if sign(input, '<').is_some() {
            arguments(input, depth)?;
            has_separator = path_separator(input);
        } else if input.peek().and_then(Token::parens).is_some() {
            return signature(input, depth);
        }
        if !has_separator {
            return Some(());
        }
    }
}

fn simple_path(input: &mut Cursor, _depth: usize) -> Option<()> {
    path_separator(input);
    input.take_if(is_segment)?;
    while path_separator(input) {
        input.take_if(is_segment)?;
    }
    Some(())
}

/// The compiler has checked a `macro_rules!` fragment.
fn is_segment(token: &Token) -> bool {
    match token.word() {
        Some("Self" | "crate" | "self" | "super") => true,
        Some(_) => !token.is_keyword(),
        None => token.fragment().is_some(),
    }
}

/// What follows a `<`, with the `>`.
fn arguments(input: &mut Cursor, depth: usize) -> Option<()> {
    while sign(input, '>').is_none() {
        argument(input, depth)?;
        if sign(input, '=').is_some() {
            argument(input, depth)?;
        } else if sign(input, ':').is_some() {
            bounds(input, depth)?;
        }
        if !input.peek()?.is_punct('>') {
            sign(input, ',')?;
        }
    }
    Some(())
}

fn argument(input: &mut Cursor, depth: usize) -> Option<()> {
    let is_literal = |token: &Token| matches!(token.kind, Kind::Literal);
    if sign(input, '-').is_some() {
        return input.take_if(is_literal).map(drop);
    }
    let is_constant = |token: &Token| {
        is_literal(token) || token.braces().is_some() || token.is("true") || token.is("false")
    };
    if lifetime(input) || input.take_if(is_constant).is_some() {
        return Some(());
    }
    ty(input, depth)
}

/// Any number, and a last `+` may have nothing after it.
fn bounds(input: &mut Cursor, depth: usize) -> Option<()> {
    let is_end = |next: &Token| next.is_punct(',') || next.is_punct('>') || next.is_punct(';');
    while !input.peek().is_none_or(is_end) {
        bound(input, depth)?;
        if sign(input, '+').is_none() {
            break;
        }
    }
    Some(())
}

fn more_bounds(input: &mut Cursor, depth: usize) -> Option<()> {
    match sign(input, '+') {
        Some(()) => bounds(input, depth),
        None => Some(()),
    }
}

fn bound(input: &mut Cursor, depth: usize) -> Option<()> {
    let depth = (depth < token::MOST_NESTING).then_some(depth + 1)?;
    if let Some(inner) = input.take_map(Token::parens) {
        return whole(inner, bound, depth);
    }
    if lifetime(input) {
        return Some(());
    }
    sign(input, '?');
    binder(input, depth)?;
    path(input, depth)
}

/// `for<'a>`, if there is one.
fn binder(input: &mut Cursor, depth: usize) -> Option<()> {
    if input.word("for").is_some() {
        sign(input, '<')?;
        arguments(input, depth)?;
    }
    Some(())
}

fn lifetime(input: &mut Cursor) -> bool {
    let length = match input.rest() {
        [quote, _, ..] if quote.is_punct('\'') => 2,
        [first, ..] if matches!(first.fragment(), Some([quote, _]) if quote.is_punct('\'')) => 1,
        _ => 0,
    };
    !input.take(length).is_empty()
}

//! Whether the compiler can parse a type, a payload, an attribute or a visibility. A broken one
//! would take the generated item down with it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parse;

use super::Cursor;
use super::extent::Setting;
use super::token::{self, Code, Token};

pub fn is_type(code: Code) -> bool {
    parses::<syn::Type>(code, |ty| ty)
}

/// The group after the name of a variant.
pub fn is_payload(group: &Token) -> bool {
    let fields = group.inner().unwrap_or_default();
    !fields
        .iter()
        .any(|token| token.is("pub") || token.is_punct('=') && split(fields, '=').len() > 1)
        && parses::<syn::Variant>(fields, |fields| {
            let payload = group.around(fields);
            quote!(Variant #payload)
        })
}

pub fn is_visibility(code: Code) -> bool {
    parses::<syn::Visibility>(code, |visibility| visibility)
}

pub fn is_generic_parameter(code: Code) -> bool {
    parses::<syn::GenericParam>(code, |parameter| parameter)
}

/// One item of a `where` clause.
pub fn is_predicate(code: Code) -> bool {
    parses::<syn::WherePredicate>(code, |predicate| predicate)
}

/// What stands in the brackets of an attribute.
pub fn is_attribute(code: Code) -> bool {
    let mut input = Cursor::new(code);
    let head = input.until("=");
    match input.operator("=") {
        Some(_) => {
            is_expression(input.rest()) && syn::parse2::<syn::Path>(token::stream(head)).is_ok()
        }
        None => syn::parse2::<syn::Meta>(token::stream(head)).is_ok(),
    }
}

/// Whether it is made of nothing but primitives and the commonest containers.
pub fn is_standard(ty: Code) -> bool {
    const NAMES: [&str; 22] = [
        "Duration", "Option", "String", "Vec", "bool", "char", "f32", "f64", "i8", "i16", "i32",
        "i64", "i128", "isize", "static", "str", "u8", "u16", "u32", "u64", "u128", "usize",
    ];
    !token::any_deep(ty, &|token| {
        token.word().is_some_and(|word| !NAMES.contains(&word))
    })
}

/// Whether they are surely two types. Of others, one may be an alias.
pub fn differ(first: Code, second: Code) -> bool {
    let is_name = |ty: Code| ty.len() == 1 && ty[0].word().is_some() && is_standard(ty);
    is_name(first) && is_name(second) && first[0].word() != second[0].word()
}

/// The types of those fields of a variant that have no attributes but docs.
pub fn bare_field_types(payload: &Token) -> Vec<Code<'_>> {
    let ty = |field| {
        let mut input = Cursor::new(field);
        let is_doc = |attr: Code| token::any_deep(attr, &|word| word.is("doc"));
        input.attributes().chunks(2).all(is_doc).then_some(())?;
        input.take(if payload.braces().is_some() { 2 } else { 0 });
        Some(input.rest())
    };
    split(payload.inner().unwrap_or_default(), ',')
        .into_iter()
        .filter_map(ty)
        .collect()
}

/// The pieces between the separators that stand outside any `<..>`, without the empty ones.
pub fn split(code: Code<'_>, separator: char) -> Vec<Code<'_>> {
    let mut input = Cursor::new(code);
    let mut pieces = Vec::new();
    while !input.is_done() {
        let start = input;
        while let Some(token) = input.peek().filter(|token| !token.is_punct(separator)) {
            match token.is_punct('<') {
                true => input.skip_angles(),
                false => _ = input.take(1),
            }
        }
        pieces.extend(Some(input.since(start)).filter(|piece| !piece.is_empty()));
        input.take(1);
    }
    pieces
}

fn parses<T: Parse>(code: Code, complete: impl FnOnce(TokenStream) -> TokenStream) -> bool {
    // syn would run out of stack, so these are left to the compiler.
    let is_too_deep = split(code, ',')
        .into_iter()
        .any(|part| depth(part) > token::MOST_NESTING);
    is_too_deep || syn::parse2::<T>(complete(without_expressions(code))).is_ok()
}

/// No less than how deeply the types in it are nested.
fn depth(code: Code) -> usize {
    let nests = |token: &&Token| "<&*>".chars().any(|sign| token.is_punct(sign));
    let inner = code.iter().filter_map(Token::inner).map(depth).max();
    code.iter().filter(nests).count() + inner.map_or(0, |depth| depth + 1)
}

/// syn reads few expressions without its `full` feature, so those in types become `0`.
fn without_expressions(code: Code) -> TokenStream {
    let mut input = Cursor::new(code);
    let mut output = TokenStream::new();
    while !input.is_done() {
        input.attributes();
        let [token] = input.take(1) else {
            return quote!(#output #);
        };
        match token.inner() {
            None if token.is_punct(';') && is_expression(input.rest()) => return quote!(#output; 0),
            None => token.to_tokens(&mut output),
            Some(_) if token.braces().is_some() => token.around(quote!(0)).to_tokens(&mut output),
            Some(inner) => token
                .around(without_expressions(inner))
                .to_tokens(&mut output),
        }
    }
    output
}

/// Only its outline is checked.
fn is_expression(code: Code) -> bool {
    let is_finished = |last: &Token| last.ends_operand() || last.is_punct('>') || last.is_keyword();
    Cursor::new(code).expression(Setting::Free).len() == code.len()
        && code.last().is_some_and(is_finished)
}

//! `#[cfg_attr]` around an attribute that the macro itself has to read.
//!
//! A macro can't evaluate the condition. So it is called again twice, once with the attributes and
//! once without, and the compiler drops one of the calls.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::syntax::Code;
use crate::text;
use crate::token::{self, Token};

const READ_BY_THE_MACRO: [&str; 6] = ["allow", "cfg", "cfg_attr", "derive", "fsm", "serde"];

/// The two calls for the first such condition in the machine, if it has any.
pub fn split(runtime: &TokenStream, machine: Code) -> Option<TokenStream> {
    let condition = first_condition(machine)?;
    let [with, without] = [true, false].map(|holds| assume(machine, &text::line(condition), holds));
    let condition = token::stream(condition);
    Some(quote! {
        #[cfg(#condition)]
        #runtime::__private::expand! { #runtime #with }
        #[cfg(not(#condition))]
        #runtime::__private::expand! { #runtime #without }
    })
}

/// The condition and the attributes of the `#[cfg_attr(..)]` that `code` starts with.
fn conditional(code: Code<'_>) -> Option<(Code<'_>, Code<'_>)> {
    let [hash, brackets, ..] = code else {
        return None;
    };
    let [word, list] = token::unwrap_fragment(brackets.brackets().filter(|_| hash.is_punct('#'))?)
    else {
        return None;
    };
    let list = list.parens().filter(|_| word.is("cfg_attr"))?;
    let comma = token::find(list, ",").filter(|at| *at > 0)?;
    Some((&list[..comma], &list[comma + 1..]))
}

/// The condition of this `#[cfg_attr(..)]`, if it is malformed. The compiler would keep both calls.
pub fn broken_condition(attr: Code<'_>) -> Option<Code<'_>> {
    let (condition, _) = conditional(attr)?;
    (!is_condition(condition)).then_some(condition)
}

fn is_condition(code: Code) -> bool {
    match token::unwrap_fragment(code) {
        [key] => key.word().is_some(),
        [key, equals, value] => {
            let is_string = syn::parse2::<syn::LitStr>(value.to_token_stream()).is_ok();
            key.name().is_some() && equals.is_punct('=') && is_string
        }
        [operator, list] => list.parens().is_some_and(|list| match operator.word() {
            Some("all" | "any") => token::split_commas(list).all(is_condition),
            Some("not") => token::split_commas(list).map(is_condition).eq([true]),
            // These two are unstable, with a syntax of their own.
            word => matches!(word, Some("target" | "version")),
        }),
        _ => false,
    }
}

fn first_condition(code: Code<'_>) -> Option<Code<'_>> {
    let is_read = |attr: Code| {
        let word = token::unwrap_fragment(attr).first().and_then(Token::word);
        word.is_some_and(|word| READ_BY_THE_MACRO.contains(&word))
    };
    (0..code.len()).find_map(|at| match conditional(&code[at..]) {
        Some((condition, attrs)) => (token::split_commas(attrs).any(is_read)
            && is_condition(condition))
        .then_some(condition),
        None => code[at].inner().and_then(first_condition),
    })
}

/// The code as it is where the condition holds, or where it doesn't.
fn assume(mut code: Code, condition: &str, holds: bool) -> TokenStream {
    let mut output = TokenStream::new();
    while let [first, rest @ ..] = code {
        match conditional(code).filter(|(found, _)| text::line(found) == condition) {
            Some((_, attrs)) => {
                for attr in token::split_commas(attrs).filter(|_| holds) {
                    first.to_tokens(&mut output);
                    rest[0].around(token::stream(attr)).to_tokens(&mut output);
                }
                code = &rest[1..];
            }
            None => {
                match first.inner() {
                    Some(inner) => first
                        .around(assume(inner, condition, holds))
                        .to_tokens(&mut output),
                    None => first.to_tokens(&mut output),
                }
                code = rest;
            }
        }
    }
    output
}

//! The conditions of `#[cfg]` and `#[cfg_attr]`.

use quote::ToTokens;

use super::token::{self, Code};
use super::{Cursor, text};

/// What stands in the parentheses of the `#[name(..)]` that `code` starts with.
fn arguments<'a>(code: Code<'a>, name: &str) -> Option<Code<'a>> {
    let [hash, brackets, ..] = code else {
        return None;
    };
    match token::unwrap_fragment(brackets.brackets().filter(|_| hash.is_punct('#'))?) {
        [word, list] if word.is(name) => list.parens(),
        _ => None,
    }
}

/// The condition of the `#[cfg(..)]` that `code` starts with.
pub fn condition(code: Code<'_>) -> Option<Code<'_>> {
    match arguments(code, "cfg")? {
        [condition @ .., comma] if comma.is_punct(',') => Some(condition),
        condition => Some(condition),
    }
}

/// The `#[cfg(..)]`s among the attributes that `code` starts with.
pub fn attributes(code: Code<'_>) -> Vec<Code<'_>> {
    let all = Cursor::new(code).attributes().chunks(2);
    all.filter(|it| condition(it).is_some()).collect()
}

/// The condition and the attributes of the `#[cfg_attr(..)]` that `code` starts with.
pub fn conditional(code: Code<'_>) -> Option<(Code<'_>, Code<'_>)> {
    let list = arguments(code, "cfg_attr")?;
    let comma = token::find(list, ",").filter(|at| *at > 0)?;
    Some((&list[..comma], &list[comma + 1..]))
}

/// Whether the second is `not(..)` of the first.
pub fn is_opposite(condition: Code, other: Code) -> bool {
    text::line(other) == format!("not({})", text::line(condition))
}

/// The conditions that must all hold for this one to, as text.
pub fn terms(condition: Code) -> Vec<String> {
    match token::unwrap_fragment(condition) {
        [all, list] if all.is("all") && list.parens().is_some_and(|list| !list.is_empty()) => {
            token::split_commas(list.inner().unwrap_or_default())
                .flat_map(terms)
                .collect()
        }
        other => vec![text::line(other)],
    }
}

pub fn is_condition(code: Code) -> bool {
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

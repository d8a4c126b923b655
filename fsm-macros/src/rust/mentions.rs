//! The names in a piece of code that may stand for a variable, a constant or a function.
//!
//! Unlike `scopes`, this looks into every macro and at every pattern, so it finds too much rather than too little.

use super::token::{self, Code, Token};

pub struct Mention<'a> {
    pub text: String,
    /// The name, or the format string that holds it.
    pub token: &'a Token,
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// Behind a `&` or a `*`, before a `.` or a `[`, or in a format string.
    Borrowed,
    Called,
    /// It may be moved, or declared.
    Bare,
}

impl Mention<'_> {
    /// Whether Rust's conventions make it a constant.
    pub fn is_in_capitals(&self) -> bool {
        let is_small_or_foreign = |it: char| it.is_lowercase() || !it.is_ascii();
        self.text.starts_with(char::is_uppercase) && !self.text.contains(is_small_or_foreign)
    }
}

/// In written order.
pub fn all(code: Code<'_>) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    add(code, &mut found);
    found
}

fn add<'a>(code: Code<'a>, found: &mut Vec<Mention<'a>>) {
    for (at, token) in code.iter().enumerate() {
        let mut mention = |text: &str, usage| {
            let text = text.to_owned();
            found.push(Mention { text, token, usage });
        };
        if let Some(name) = token.name() {
            usage(&code[..at], &code[at + 1..]).inspect(|usage| mention(name.text, *usage));
        } else if token.is_literal() {
            captures(&token.tree.to_string()).for_each(|name| mention(name, Usage::Borrowed));
        } else {
            add(token.inner().unwrap_or_default(), found);
        }
    }
}

/// `None` for a member, a label, a macro or a part of a path.
fn usage(before: Code, after: Code) -> Option<Usage> {
    let is_qualified = match before {
        [.., first, last] if last.is_punct('.') => !first.is_punct('.'),
        [.., first, last] if last.is_punct(':') => first.is_punct(':'),
        _ => before.last().is_some_and(|last| last.is_punct('\'')),
    };
    let is_function =
        token::starts_with(after, "::") && after.get(2).is_some_and(|it| it.is_punct('<'));
    if is_qualified
        || token::starts_with(after, "::") && !is_function
        || token::starts_with(after, "!")
    {
        return None;
    }
    let is_behind_sign = match before {
        [.., sign, last] if last.is("mut") => sign.is_punct('&'),
        _ => (before.last()).is_some_and(|last| last.is_punct('&') || last.is_punct('*')),
    };
    let is_accessed =
        token::starts_with(after, ".") || after.first().and_then(Token::brackets).is_some();
    Some(
        if is_function || after.first().and_then(Token::parens).is_some() {
            Usage::Called
        } else if is_behind_sign || is_accessed {
            Usage::Borrowed
        } else {
            Usage::Bare
        },
    )
}

/// The `name` and the `width` of each `{name:width$}` in a literal.
fn captures(literal: &str) -> impl Iterator<Item = &str> {
    let holes = literal.split('{').skip(1);
    let insides = holes.filter_map(|hole| Some(hole.split_once('}')?.0));
    insides.flat_map(|inside| {
        let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let counts = format.split_inclusive('$').filter_map(move |part| {
            let count = part
                .strip_suffix('$')?
                .rsplit(|it| !is_in_name(it))
                .next()?;
            Some(count.trim_start_matches(|it: char| it.is_ascii_digit()))
        });
        let names = [name.trim()].into_iter().chain(counts);
        names.filter(move |name| !name.is_empty() && name.chars().all(is_in_name))
    })
}

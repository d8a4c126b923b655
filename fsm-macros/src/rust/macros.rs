//! The calls of macros, and what is known of their arguments.

use super::token::{self, Code, Name, Token};
use super::{Cursor, mentions};

/// Macros whose arguments are expressions. Any other may bind a name or quote it.
const PLAIN_MACROS: [&str; 14] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "eprint",
    "eprintln",
    "format",
    "panic",
    "print",
    "println",
    "vec",
    "write",
    "writeln",
];

/// Whether the macro of this name surely runs its arguments as they are written.
pub fn is_plain(name: &Token) -> bool {
    PLAIN_MACROS.iter().any(|plain| name.is(plain))
}

/// The name and the arguments of the macro that is this whole statement, if it may declare something.
pub fn statement(code: Code<'_>) -> Option<(Name<'_>, Code<'_>)> {
    let mut input = Cursor::new(code);
    input.attributes();
    let [path @ .., name, bang, group] = token::unwrap_fragment(input.until(";")) else {
        return None;
    };
    let is_path = (path.iter()).all(|it| it.is_punct(':') || it.word().is_some())
        && path.last().is_none_or(|last| last.is_punct(':'));
    let is_opaque = is_path && bang.is_punct('!') && !is_plain(name);
    name.name().zip(group.inner()).filter(|_| is_opaque)
}

/// The name and the rules of a `macro_rules!`.
pub fn definition(item: Code<'_>) -> Option<(Name<'_>, Code<'_>)> {
    let mut input = Cursor::new(token::unwrap_fragment(item));
    input.attributes();
    input.word("macro_rules")?;
    input.operator("!")?;
    input.name().zip(input.take_map(Token::inner))
}

/// The names in the rules of a `macro_rules!` that are none of its `$parameters`.
pub fn free_names(rules: Code<'_>) -> impl Iterator<Item = String> {
    fn add_parameters(code: Code, orders: &mut Vec<usize>) {
        for token in code {
            orders.extend(token.is_punct('$').then_some(token.order + 1));
            add_parameters(token.inner().unwrap_or_default(), orders);
        }
    }
    let mut parameters = Vec::new();
    add_parameters(rules, &mut parameters);
    let all = mentions::all(rules).into_iter();
    all.filter(move |it| !parameters.contains(&it.token.order))
        .map(|it| it.text)
}

/// Where the code calls the macro of this name.
pub fn calls<'a>(code: Code<'a>, name: &str) -> Vec<&'a Token> {
    let at = |at: usize| match code[at].inner() {
        Some(inner) => calls(inner, name),
        None if code[at].is(name) && token::starts_with(&code[at + 1..], "!") => vec![&code[at]],
        None => Vec::new(),
    };
    (0..code.len()).flat_map(at).collect()
}

impl<'a> Cursor<'a> {
    /// Takes `name!(..)`, with any brackets, and gives the name and the group.
    pub fn macro_call(&mut self) -> Option<(&'a Token, &'a Token)> {
        let [name, bang, group, ..] = self.rest() else {
            return None;
        };
        (name.name().is_some() && bang.is_punct('!') && group.inner().is_some()).then(|| {
            self.take(3);
            (name, group)
        })
    }

    /// Skips the call of a macro whose arguments are never run, if one stands here.
    pub fn skip_quotation(&mut self) -> bool {
        const QUOTING: [&str; 4] = ["parse_quote", "quote", "quote_spanned", "stringify"];
        self.peek()
            .is_some_and(|name| QUOTING.iter().any(|it| name.is(it)))
            && self.macro_call().is_some()
    }
}

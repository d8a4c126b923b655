//! The calls of macros, and what is known of their arguments.

use super::Cursor;
use super::token::Token;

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

//! Where a type ends.

use crate::rust::Cursor;
use crate::rust::token::{Code, Kind, Token};

impl<'a> Cursor<'a> {
    /// A type, or what was meant as one.
    pub fn ty(&mut self) -> Code<'a> {
        let start = *self;
        let mut is_complete = false;
        while let Some(token) = self.peek() {
            match &token.kind {
                Kind::Punct('<', _) => {
                    is_complete = !self.previous().is_some_and(|token| token.is("for"));
                    self.skip_angles();
                    continue;
                }
                Kind::Punct('\'', _) => _ = self.take(1),
                Kind::Group(..) if token.is_lifetime_fragment() => {}
                Kind::Word(_) if !is_complete && self.macro_call().is_some() => {
                    is_complete = true;
                    continue;
                }
                Kind::Punct(',' | '=' | ';' | '#', _) => break,
                Kind::Word(_) | Kind::Literal if is_complete => break,
                Kind::Group(..) if token.braces().is_some() => break,
                Kind::Literal => is_complete = false,
                _ => is_complete = token.ends_operand() && !token.is_punct('?'),
            }
            self.take(1);
        }
        self.since(start)
    }

    /// In a cast `+` and `*` are arithmetic again once the type is complete.
    pub fn skip_cast_type(&mut self) {
        const PREFIXES: [&str; 6] = ["const", "dyn", "extern", "impl", "mut", "unsafe"];
        while let Some(token) = self.peek() {
            let is_prefix = token.is_punct('*')
                || token.is_punct('&')
                || token.is_literal()
                || token.is_lifetime_fragment()
                || PREFIXES.iter().any(|prefix| token.is(prefix));
            if is_prefix {
                self.take(1);
            } else if token.is_punct('\'') {
                self.take(2);
            } else if !self.skip_binder()
                && (!self.skip_cast_path() || self.operator("->").is_none())
            {
                return;
            }
        }
    }

    /// Skips a type that has no prefix. True if it ends in parameters, as `fn(u8)` does.
    fn skip_cast_path(&mut self) -> bool {
        let is_whole = |token: &Token| {
            token.parens().or(token.brackets()).is_some() || token.is_punct('!') || token.is("_")
        };
        if self.take_if(is_whole).is_some() {
            return false;
        }
        loop {
            if self.macro_call().is_some() {
                return false;
            }
            self.take_if(|token| {
                token.word().is_some() && !token.is("if") || token.fragment().is_some()
            });
            // A fragment in parentheses is whole, so what follows it is a comparison.
            let is_whole = self.previous().is_some_and(Token::is_bracketed_fragment);
            let opens_qualified_path = self.sees("<<")
                && self
                    .rest()
                    .get(2)
                    .is_some_and(|next| next.word().is_some() && { *self }.skip_closed_angles());
            if !is_whole && (self.sees("<") || opens_qualified_path) {
                self.skip_angles();
            }
            if self.operator("::").is_none() {
                return self.parens().is_some();
            }
        }
    }

    /// Skips the `for<'a>` of a closure or a type, if one stands here.
    pub fn skip_binder(&mut self) -> bool {
        let is_binder = matches!(self.rest(), [word, open, next, ..]
            if word.is("for") && open.is_punct('<') && (next.is_punct('\'') || next.is_punct('>')));
        if is_binder {
            self.take(1);
            self.skip_angles();
        }
        is_binder
    }

    pub fn skip_angles(&mut self) {
        self.skip_closed_angles();
    }

    /// Skips `<..>`. False if it breaks off.
    pub fn skip_closed_angles(&mut self) -> bool {
        let mut depth = 0;
        while let Some(token) = self.peek() {
            if self.sees("=>") || token.is_punct(';') {
                return false;
            }
            if self.operator("->").is_some() {
                continue;
            }
            self.take(1);
            depth += i32::from(token.is_punct('<')) - i32::from(token.is_punct('>'));
            if depth <= 0 {
                return true;
            }
        }
        false
    }
}

//! Where a piece of the user's Rust ends.
//!
//! This judges nothing: `body.` is an expression here, so that a half-typed
//! machine is cut up just as the finished one will be.

use super::cursor::Cursor;
use super::token::{self, Code, Kind, Token};

/// What an expression stands in, which decides what ends it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Free,
    /// A guard or a timer's length: it ends at `=`, the arrow of other tools.
    RowHead,
    /// After `if`, `match`, `while` or `in`: it ends at a block.
    Condition,
    /// After the `let .. =` of a condition: it ends at `&&` too.
    Scrutinee,
}

impl Setting {
    fn ends_at_block(self) -> bool {
        matches!(self, Self::Condition | Self::Scrutinee)
    }
}

impl<'a> Cursor<'a> {
    pub fn expression(&mut self, setting: Setting) -> Code<'a> {
        let start = *self;
        self.skip_expression(setting, 0);
        self.since(start)
    }

    /// A statement or the body of an arm, which ends early if it starts like a block.
    pub fn statement(&mut self) -> Code<'a> {
        let start = *self;
        if !self.skip_block_like(0) || self.sees(".") || self.sees("?") {
            *self = start;
            self.skip_expression(Setting::Free, 0);
        }
        self.since(start)
    }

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

    /// Whether the bars of a closure start here, given that no pattern does.
    pub fn sees_closure(&self) -> bool {
        let follows_operand = match self.taken() {
            [.., hash, _] if hash.is_punct('#') || hash.is_punct('\'') => false,
            [.., first, last] if last.is_punct('>') => !first.is_punct('='),
            before => before
                .last()
                .is_some_and(|last| last.ends_operand() || last.is("Self") || last.is_punct('!')),
        };
        let mut after = *self;
        (after.skip_binder() || !follows_operand)
            && after.peek().is_some_and(|bar| bar.is_punct('|'))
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

    /// Skips what follows [`Self::closure_head`]. After a return type, that is a block alone.
    pub fn skip_closure_body(&mut self) {
        if self.previous().is_some_and(|bar| bar.is_punct('|')) {
            self.expression(Setting::Free);
        } else {
            self.block();
        }
    }

    /// A pattern, with its alternatives.
    pub fn pattern(&mut self) -> Code<'a> {
        let start = *self;
        while let Some(token) = self.peek() {
            let is_end = [",", ";", ":", "=", "=>"].iter().any(|end| self.sees(end));
            if is_end || token.is("if") || token.is("in") {
                break;
            } else if token.is_punct('<') {
                self.skip_angles();
            } else {
                self.take(token::operator(self.rest()).len().max(1));
            }
        }
        self.since(start)
    }

    /// The pattern after a `let`. Any type that follows it is skipped.
    pub fn typed_pattern(&mut self) -> Code<'a> {
        let pattern = self.pattern();
        if self.operator(":").is_some() {
            self.ty();
        }
        pattern
    }

    fn skip_expression(&mut self, setting: Setting, depth: usize) {
        while self.skip_operand(setting, depth) {
            self.skip_suffixes(setting);
            let operator = token::operator(self.rest());
            let is_binary = match operator {
                [] => false,
                [only] if only.is_punct('=') => setting != Setting::RowHead,
                [only] => "+-*/%^&|<>".chars().any(|symbol| only.is_punct(symbol)),
                _ if self.sees("&&") => setting != Setting::Scrutinee,
                _ => !self.sees("=>") && !self.sees("->"),
            };
            if !is_binary {
                return;
            }
            self.take(operator.len());
        }
    }

    /// Skips prefixes and one operand. False if there is no operand.
    fn skip_operand(&mut self, setting: Setting, depth: usize) -> bool {
        while let Some(token) = self.peek() {
            let is_open_range = self.previous().is_some_and(|token| token.is_punct('.'));
            if token.braces().is_some() && is_open_range && setting.ends_at_block() {
                return false;
            }
            if self.skip_block_like(depth) {
                return true;
            }
            match &token.kind {
                Kind::Word(word) if word == "let" => {
                    self.take(1);
                    self.pattern();
                    self.take_if(|token| token.is_punct('='));
                }
                Kind::Word(word) if word == "else" || word == "as" => return false,
                Kind::Word(_) if self.skip_binder() => {}
                Kind::Word(word) => {
                    self.take(1);
                    let is_raw_borrow = word == "raw"
                        && self
                            .take_if(|next| next.is("const") || next.is("mut"))
                            .is_some();
                    if word == "continue" && self.sees("'") {
                        self.take(2);
                    }
                    let prefixes = ["async", "break", "const", "move", "mut", "return", "static"];
                    if !is_raw_borrow && !prefixes.contains(&&**word) {
                        return true;
                    }
                }
                Kind::Punct('<', _) => {
                    self.skip_angles();
                    return true;
                }
                Kind::Punct('|', _) => _ = self.closure_head(),
                // An attribute, or the label of a `break`.
                Kind::Punct('#' | '\'', _) => _ = self.take(2),
                Kind::Punct(..) => {
                    let prefixes = ["-", "*", "!", "&", "&&", "..", "..=", "::"];
                    if !prefixes
                        .iter()
                        .any(|prefix| self.operator(prefix).is_some())
                    {
                        return false;
                    }
                }
                Kind::Literal | Kind::Group(..) => {
                    self.take(1);
                    return true;
                }
            }
        }
        false
    }

    fn skip_suffixes(&mut self, setting: Setting) {
        while let Some(token) = self.peek() {
            let follows_path = (self.previous()).is_some_and(|last| {
                last.name().is_some()
                    || last.is("Self")
                    || last.is_punct('>')
                    || last.fragment().is_some()
            });
            let is_macro_call = follows_path
                && self.sees("!")
                && self
                    .rest()
                    .get(1)
                    .is_some_and(|token| token.inner().is_some());
            let is_struct = follows_path && token.braces().is_some();
            if token.parens().or(token.brackets()).is_some()
                || token.is_punct('?')
                || is_struct && !setting.ends_at_block()
            {
                self.take(1);
            } else if is_macro_call {
                self.take(2);
            } else if self.operator("::").is_some() {
                if self.peek().is_some_and(|token| token.is_punct('<')) {
                    self.skip_angles();
                } else {
                    self.take_if(|token| token.word().is_some() && !token.is("if"));
                }
            } else if self.operator(".").is_some() {
                let is_member = |token: &Token| token.inner().is_none() && token.ends_operand();
                // The machine must be cut up alike with and without the editor's marker.
                self.take_if(Token::is_cursor);
                self.take_if(is_member);
            } else if self.word("as").is_some() {
                self.skip_cast_type();
            } else {
                return;
            }
        }
    }

    /// Skips a block, `if`, `match` or loop. False, and nothing skipped, for anything else.
    pub fn skip_block_like(&mut self, depth: usize) -> bool {
        let mut after = *self;
        after.label();
        match after.peek().and_then(Token::word) {
            Some("for") if { after }.skip_binder() => return false,
            Some("if" | "match" | "while" | "for") if depth < token::MOST_NESTING => loop {
                after.skip_condition(depth + 1);
                after.block();
                if after.word("else").is_none() || after.block().is_some() {
                    break;
                }
                if !after.peek().is_some_and(|token| token.is("if")) {
                    break;
                }
            },
            word => {
                after.take(usize::from(matches!(
                    word,
                    Some("loop" | "unsafe" | "const")
                )));
                if after.block().is_none() {
                    return false;
                }
            }
        }
        *self = after;
        true
    }

    /// Skips `if ..`, `match ..`, `while ..` or `for .. in ..`, up to the block.
    pub fn skip_condition(&mut self, depth: usize) {
        if self
            .take(1)
            .first()
            .is_some_and(|keyword| keyword.is("for"))
        {
            self.pattern();
            self.word("in");
        }
        self.skip_expression(Setting::Condition, depth);
    }

    /// Skips `|a, b|` and any return type, and gives the parameters.
    pub fn closure_head(&mut self) -> Code<'a> {
        while self.take_if(|token| !token.is_punct('|')).is_some() {}
        self.take(1);
        let start = *self;
        let is_end = |token: &Token| token.is_punct('|');
        while !self.is_done() && !self.sees("=>") && self.take_if(is_end).is_none() {
            self.take(1);
        }
        let parameters = self.since(start);
        if self.operator("->").is_some() {
            self.ty();
        }
        parameters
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

    /// In a cast `+` and `*` are arithmetic again once the type is complete.
    fn skip_cast_type(&mut self) {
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
}

/// Whether all of `code` is one block, `if`, `match` or loop.
pub fn is_block_like(code: Code) -> bool {
    let mut input = Cursor::new(code);
    input.skip_block_like(0) && input.is_done()
}

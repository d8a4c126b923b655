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

    /// A statement of a block, with its attributes and its `;`. Never empty, but at the end.
    pub fn whole_statement(&mut self) -> Code<'a> {
        let start = *self;
        self.attributes();
        let is_declaration = |first: &Token| {
            first
                .fragment()
                .is_some_and(|inner| starts_item(inner) || is_block_like(inner))
        };
        match self.rest() {
            rest if ends_with_block(rest) => {
                while self.block().is_none() && self.operator(";").is_none() && !self.is_done() {
                    match self.sees("<") {
                        true => self.skip_angles(),
                        false => _ = self.take(1),
                    }
                }
                return self.since(start);
            }
            [first, next, ..] if is_declaration(first) && !next.is_punct('.') => _ = self.take(1),
            _ => {
                let mut after = *self;
                let ends_itself = (after.skip_block_like(0) || after.skip_braced_macro())
                    && !after.sees(".")
                    && !after.sees("?");
                match ends_itself {
                    true => *self = after,
                    false => {
                        _ = self.take(
                            self.rest()
                                .iter()
                                .take_while(|it| !it.is_punct(';'))
                                .count(),
                        )
                    }
                }
            }
        }
        self.take_if(|token| token.is_punct(';'));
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

    /// Whether the bars of a closure start here.
    pub fn sees_closure(&self) -> bool {
        self.peek().is_some_and(|bar| bar.is_punct('|'))
            && !self.previous().is_some_and(Token::ends_operand)
    }

    /// Skips `path! { .. }`, which needs no `;`.
    fn skip_braced_macro(&mut self) -> bool {
        let is_path = |token: &&Token| token.word().is_some() || token.is_punct(':');
        let length = self.rest().iter().take_while(is_path).count();
        let is_macro = matches!(
            self.rest().split_at(length),
            ([.., name], [bang, block, ..]) if name.name().is_some() && bang.is_punct('!') && block.braces().is_some()
        ) && self.rest()[..length]
            .windows(2)
            .all(|pair| pair.iter().any(|it| it.is_punct(':')));
        if is_macro {
            self.take(length + 2);
        }
        is_macro
    }

    /// The pattern and guard of a match arm, with the `=>`.
    pub fn arm_head(&mut self) -> Code<'a> {
        let start = *self;
        self.until("=>");
        self.operator("=>");
        self.since(start)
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
            if token.braces().is_some() && is_open_range && setting == Setting::Condition {
                return false;
            }
            if self.skip_block_like(depth) {
                return true;
            }
            match &token.kind {
                Kind::Word(word) if word == "let" => {
                    self.until("=");
                    self.take(1);
                }
                Kind::Word(word) if word == "else" => return false,
                Kind::Word(word) => {
                    self.take(1);
                    let prefixes = ["async", "break", "const", "move", "mut", "return", "static"];
                    if !prefixes.contains(&&**word) {
                        return true;
                    }
                }
                Kind::Punct('<', _) => {
                    self.skip_angles();
                    return true;
                }
                Kind::Punct('|', _) => self.skip_closure_head(),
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
            let follows_path =
                (self.previous()).is_some_and(|t| t.name().is_some() || t.is_punct('>'));
            let is_macro_call = follows_path
                && self.sees("!")
                && self
                    .rest()
                    .get(1)
                    .is_some_and(|token| token.inner().is_some());
            let is_struct = follows_path && token.braces().is_some();
            if token.parens().or(token.brackets()).is_some()
                || token.is_punct('?')
                || is_struct && setting != Setting::Condition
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
            let pattern = self.rest().iter().position(|token| token.is("in"));
            self.take(pattern.map_or(0, |length| length + 1));
        }
        self.skip_expression(Setting::Condition, depth);
    }

    /// Skips `|a, b|` and any return type.
    pub fn skip_closure_head(&mut self) {
        self.take(1);
        let is_end = |token: &Token| token.is_punct('|');
        while !self.is_done() && !self.sees("=>") && self.take_if(is_end).is_none() {
            self.take(1);
        }
        if self.operator("->").is_some() {
            self.ty();
        }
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
        let is_prefix = |t: &Token| {
            t.is_punct('*') || t.is_punct('&') || t.is("const") || t.is("mut") || t.is("dyn")
        };
        while self.take_if(is_prefix).is_some() {}
        while self
            .take_if(|token| token.word().is_some() || token.inner().is_some())
            .is_some()
        {
            if self.sees("<") {
                self.skip_angles();
            }
            if self.operator("::").is_none() {
                return;
            }
        }
    }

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

/// Whether a statement, after its attributes, is an item.
pub fn starts_item(code: Code) -> bool {
    let mut input = Cursor::new(code);
    input.visibility();
    match input.rest() {
        [word, next, ..] if word.is("const") || word.is("static") => {
            next.word().is_some() && !next.is("move")
        }
        [word, ..] if word.is("use") || word.is("type") => true,
        _ => ends_with_block(code),
    }
}

/// Whether this starts an item that a block can end.
fn ends_with_block(code: Code) -> bool {
    const ITEMS: [&str; 7] = ["enum", "extern", "fn", "impl", "mod", "struct", "trait"];
    let mut input = Cursor::new(code);
    input.visibility();
    let is_qualifier = |word: &Token| word.is("const") || word.is("async") || word.is("unsafe");
    while input.take_if(is_qualifier).is_some() {}
    match input.rest() {
        [word, name, ..] if word.is("union") => name.name().is_some(),
        [word, bang, ..] if word.is("macro_rules") => bang.is_punct('!'),
        [word, ..] => ITEMS.iter().any(|item| word.is(item)),
        [] => false,
    }
}

//! Where a piece of the user's Rust ends.
//!
//! This judges nothing: `body.` is an expression here, so that a half-typed
//! machine is cut up just as the finished one will be.

mod closures;
mod patterns;
mod types;

use super::Cursor;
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
}

/// Whether all of `code` is one block, `if`, `match` or loop.
pub fn is_block_like(code: Code) -> bool {
    let mut input = Cursor::new(code);
    input.skip_block_like(0) && input.is_done()
}

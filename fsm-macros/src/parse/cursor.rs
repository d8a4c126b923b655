//! A position in a list of tokens.

use crate::diagnostics::{Diagnostics, Place};
use crate::syntax::Code;
use crate::text;
use crate::token::{self, Name, Token};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    tokens: Code<'a>,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: Code<'a>) -> Self {
        Self { tokens, at: 0 }
    }

    pub fn rest(&self) -> Code<'a> {
        &self.tokens[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    pub fn previous(&self) -> Option<&'a Token> {
        self.tokens[..self.at].last()
    }

    /// The tokens taken since `start`.
    pub fn since(&self, start: Self) -> Code<'a> {
        &self.tokens[start.at..self.at]
    }

    pub fn take(&mut self, count: usize) -> Code<'a> {
        let taken = &self.rest()[..count.min(self.rest().len())];
        self.at += taken.len();
        taken
    }

    /// Takes the next token if `read` makes something of it.
    pub fn take_map<T>(&mut self, read: impl FnOnce(&'a Token) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.at += 1;
        Some(value)
    }

    pub fn take_if(&mut self, test: impl FnOnce(&Token) -> bool) -> Option<&'a Token> {
        self.take_map(|token| test(token).then_some(token))
    }

    pub fn word(&mut self, word: &str) -> Option<&'a Token> {
        self.take_if(|token| token.is(word))
    }

    pub fn name(&mut self) -> Option<Name<'a>> {
        self.take_map(Token::name)
    }

    pub fn block(&mut self) -> Option<&'a Token> {
        self.take_if(|token| token.braces().is_some())
    }

    pub fn parens(&mut self) -> Option<&'a Token> {
        self.take_if(|token| token.parens().is_some())
    }

    pub fn sees(&self, operator: &str) -> bool {
        token::starts_with(self.rest(), operator)
    }

    pub fn operator(&mut self, operator: &str) -> Option<Code<'a>> {
        self.sees(operator).then(|| self.take(operator.len()))
    }

    /// Takes everything up to the operator, or to the end.
    pub fn until(&mut self, operator: &str) -> Code<'a> {
        self.take(token::find(self.rest(), operator).unwrap_or(usize::MAX))
    }

    pub fn skip_past_comma(&mut self) {
        self.until(",");
        self.take(1);
    }

    /// The next token, or the last one at the end.
    pub fn place(&self) -> Place<'a> {
        match (
            token::operator(self.rest()),
            self.peek().or(self.previous()),
        ) {
            ([], Some(token)) => token.into(),
            (operator, _) => operator.into(),
        }
    }

    /// Reports that something else should stand here.
    pub fn expected(&self, what: &str, help: impl std::fmt::Display, errors: &mut Diagnostics) {
        let wrong = match self.peek() {
            Some(token) if token.inner().is_some() => format!("expected {what}"),
            Some(_) => {
                let length = token::operator(self.rest()).len().max(1);
                format!(
                    "expected {what}, found `{}`",
                    text::line(&self.rest()[..length])
                )
            }
            None => format!("expected {what} after this"),
        };
        errors.error(self.place(), wrong, help);
    }

    /// Takes the comma that ends an item of a list. After braces it may be left out.
    pub fn end_item(&mut self, item: &str, errors: &mut Diagnostics) {
        let has_braces = self.previous().is_some_and(|last| last.braces().is_some());
        self.comma(item, has_braces, errors);
    }

    pub fn comma(&mut self, item: &str, is_optional: bool, errors: &mut Diagnostics) {
        if self.is_done() || self.operator(",").is_some() {
            return;
        }
        let (Some(last), Some(next)) = (self.previous(), self.peek()) else {
            return;
        };
        if let Some(semicolon) = self.operator(";") {
            let wrong = format!("expected `,` after this {item}, found `;`");
            errors.error(semicolon, wrong, "write `,` here");
        } else if next.word().is_none() && !next.is_punct('#') && !next.is_punct('!') {
            self.expected("`,`", format!("the {item} should end here"), errors);
            self.skip_past_comma();
        } else if !is_optional {
            let wrong = format!("missing comma after this {item}");
            let next = text::line(std::slice::from_ref(next));
            errors.error(last, wrong, format!("add `,` before `{next}`"));
        }
    }
}

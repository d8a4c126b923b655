//! A position in a list of tokens.

use super::token::{self, Code, Name, Token};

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

    pub fn taken(&self) -> Code<'a> {
        &self.tokens[..self.at]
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

    /// Takes the outer attributes that stand here.
    pub fn attributes(&mut self) -> Code<'a> {
        let start = *self;
        while matches!(self.rest(), [hash, group, ..] if hash.is_punct('#') && group.brackets().is_some())
        {
            self.take(2);
        }
        self.since(start)
    }

    /// Takes `pub` and any restriction.
    pub fn visibility(&mut self) -> Code<'a> {
        let start = *self;
        if self.word("pub").is_some() {
            self.parens();
        }
        self.since(start)
    }

    /// Takes `'name:`, and gives it without the colon. Empty if there is none.
    pub fn label(&mut self) -> Code<'a> {
        let length = match self.rest() {
            [quote, _, ..] if quote.is_punct('\'') => 2,
            [first, ..] if first.is_lifetime_fragment() => 1,
            _ => return &[],
        };
        if !token::starts_with(&self.rest()[length..], ":") {
            return &[];
        }
        token::unwrap_fragment(&self.take(length + 1)[..length])
    }
}

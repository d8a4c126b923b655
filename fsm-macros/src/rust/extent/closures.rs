//! Where a closure starts and ends.

use super::Setting;
use crate::rust::Cursor;
use crate::rust::token::{Code, Token};

impl<'a> Cursor<'a> {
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

    /// Skips what follows [`Self::closure_head`]. After a return type, that is a block alone.
    pub fn skip_closure_body(&mut self) {
        if self.previous().is_some_and(|bar| bar.is_punct('|')) {
            self.expression(Setting::Free);
        } else {
            self.block();
        }
    }
}

//! Where a pattern ends.

use crate::rust::Cursor;
use crate::rust::token::{self, Code};

impl<'a> Cursor<'a> {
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
}

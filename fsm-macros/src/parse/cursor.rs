//! Saying what is wrong at a position.

use crate::diagnostics::{Diagnostics, Place};
use crate::rust::{Cursor, text, token};

impl<'a> Cursor<'a> {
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

//! Where a piece of a machine is written. `line!()` won't do: for the words that a user's macro
//! supplies, it gives the line at which that macro is called.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::model::Row;
use crate::rust::token::Token;

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    file: String,
    line: u32,
    column: usize,
}

impl Position {
    #[allow(clippy::incompatible_msrv, reason = "the inspector needs Rust 1.88")]
    fn of(span: Span) -> Self {
        if !proc_macro::is_available() {
            return Self::default();
        }
        let span = span.unwrap();
        Self {
            file: span.file(),
            line: span.line() as u32,
            column: span.column(),
        }
    }

    fn of_token(token: Option<&Token>) -> Self {
        Self::of(token.map_or_else(Span::call_site, Token::span))
    }

    fn print(&self) -> TokenStream {
        let Self { file, line, .. } = self;
        quote!(__fsm::inspect::declared::Place { file: #file, line: #line })
    }
}

/// An expression of the type `declared::Place`.
pub fn of(token: Option<&Token>) -> TokenStream {
    Position::of_token(token).print()
}

/// A row is where it starts, unless a macro's argument supplies its start. Then it is where the
/// macro has its arrow, or at that argument if the macro repeats one arrow for many rows.
pub fn of_rows(rows: &[Row]) -> Vec<TokenStream> {
    let arrow = |row: &Row| Position::of_token(row.arrow.first());
    let mut arrows: Vec<_> = rows.iter().map(arrow).collect();
    arrows.sort_unstable();
    let place = |row: &Row| {
        let (start, arrow) = (Position::of_token(row.head.first()), arrow(row));
        let is_repeated = arrows.get(arrows.partition_point(|it| *it < arrow) + 1) == Some(&arrow);
        // A macro's arguments come after its definition, or in another file.
        let is_argument = start.file != arrow.file || start > arrow;
        if is_argument && !is_repeated {
            arrow
        } else {
            start
        }
        .print()
    };
    rows.iter().map(place).collect()
}

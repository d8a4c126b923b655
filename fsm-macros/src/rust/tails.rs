//! The ways out of a block: its last statement, and its `return`s.

use super::Cursor;
use super::extent::{Setting, starts_item};
use super::token::{self, Code, Token};

/// Macros that never return, so that a tail with one neither stays nor moves.
const DIVERGING: [&str; 4] = ["panic", "todo", "unimplemented", "unreachable"];

/// The `return`s without a value that leave this code itself.
pub fn bare_returns(code: Code<'_>) -> Vec<&Token> {
    let mut input = Cursor::new(code);
    let mut found = Vec::new();
    while let Some(token) = input.peek() {
        if input.word("return").is_some() {
            let is_end = |next: &Token| next.is_punct(';') || next.is_punct(',');
            found.extend(input.peek().is_none_or(is_end).then_some(token));
        } else if let Some(inner) = input.take_map(Token::inner) {
            found.extend(bare_returns(inner));
        } else {
            skip_other_scope(&mut input);
        }
    }
    found
}

/// Skips a closure, function, macro or `async` block, whose `return` is its own; or else one token.
pub fn skip_other_scope(input: &mut Cursor<'_>) {
    let follows_operand = input.previous().is_some_and(Token::ends_operand);
    match input.rest() {
        [bar, ..] if bar.is_punct('|') && !follows_operand => _ = input.expression(Setting::Free),
        [word, ..] if word.is("async") => _ = input.expression(Setting::Free),
        [word, next, ..] if word.is("fn") && next.name().is_some() || word.is("macro_rules") => {
            while input.block().is_none() && !input.take(1).is_empty() {}
        }
        rest => _ = input.take(token::operator(rest).len().max(1)),
    }
}

/// Where the last statement of a block starts.
pub fn last_statement(statements: Code<'_>) -> usize {
    let after_semicolon = statements.iter().rposition(|token| token.is_punct(';'));
    let mut input = Cursor::new(statements);
    input.take(after_semicolon.map_or(0, |at| at + 1));
    loop {
        let start = statements.len() - input.rest().len();
        input.attributes();
        let statement = if starts_item(input.rest()) {
            let block = input
                .rest()
                .iter()
                .position(|token| token.braces().is_some());
            input.take(block.map_or(usize::MAX, |at| at + 1))
        } else {
            input.statement()
        };
        let ends_itself = statement.last().is_some_and(|last| last.braces().is_some());
        let is_let_else = input.peek().is_some_and(|token| token.is("else"));
        if !ends_itself || is_let_else || input.is_done() {
            return start;
        }
    }
}

pub fn diverges(expression: Code<'_>) -> bool {
    match expression {
        [word, ..] if word.is("return") => true,
        [word, block] if word.is("loop") => {
            !token::any_deep(block.inner().unwrap_or_default(), &|token| {
                token.is("break")
            })
        }
        [name, bang, _] => bang.is_punct('!') && DIVERGING.iter().any(|known| name.is(known)),
        _ => false,
    }
}

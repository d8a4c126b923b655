//! The user's tokens as one tidy line, for messages, diagrams and docs.
//!
//! The compiler's own printing differs between versions, and keeps line breaks.

use proc_macro2::{Delimiter, TokenTree};

use super::token::{self, Kind, Token};

pub fn line(tokens: &[Token]) -> String {
    let mut text = String::new();
    write(token::unwrap_fragment(tokens), true, &mut text);
    text
}

/// As [`line()`], without the parentheses that keep a fragment whole. Saves name a timer by this text.
#[cfg(any(feature = "serde", test))]
pub fn ungrouped_line(tokens: &[Token]) -> String {
    let mut text = String::new();
    write(tokens, false, &mut text);
    text
}

fn write(tokens: &[Token], groups_fragments: bool, text: &mut String) {
    let mut at = 0;
    let mut glued = true;
    let mut after_operand = false;
    let mut open_angles = 0;
    let mut in_closure_bars = false;
    while let Some(token) = tokens.get(at) {
        let mut symbol: String = (token::operator(&tokens[at..]).iter())
            .map(|token| token.tree.to_string())
            .collect();
        if open_angles > 0 && symbol.starts_with('>') {
            symbol.truncate(1);
        }
        at += symbol.len().max(1);
        let follows_type = at >= 2
            && tokens[at - 2]
                .name()
                .is_some_and(|name| name.is_camel_case());
        let opens_angle = symbol == "<" && (open_angles > 0 || !after_operand || follows_type);
        let closes_angle = symbol == ">" && open_angles > 0;
        open_angles += usize::from(opens_angle);
        open_angles -= usize::from(closes_angle);

        let (glue_before, glue_after) = match &*symbol {
            "" => {
                let is_call = token.parens().or(token.brackets()).is_some();
                (is_call && after_operand, false)
            }
            "." | "::" | ".." | "..=" => (after_operand, true),
            "," | ";" | "?" | ":" => (true, false),
            "!" => {
                let is_macro = after_operand && tokens.get(at).is_some_and(|t| t.inner().is_some());
                (is_macro, true)
            }
            "'" | "#" | "$" => (false, true),
            "|" if in_closure_bars || !after_operand => {
                in_closure_bars = !in_closure_bars;
                (!in_closure_bars, in_closure_bars)
            }
            "-" | "*" | "&" => (false, !after_operand),
            _ => (opens_angle && after_operand || closes_angle, opens_angle),
        };
        if !glued && !glue_before {
            text.push(' ');
        }
        match &token.kind {
            Kind::Word(word) => text.push_str(word),
            Kind::Punct(..) => text.push_str(&symbol),
            Kind::Literal => text.push_str(&token.tree.to_string().replace('\n', "\\n")),
            Kind::Group(delimiter, inner) => {
                let (open, close) = match &token.tree {
                    TokenTree::Group(group) if groups_fragments => {
                        brackets(group.delimiter(), inner)
                    }
                    _ => brackets(*delimiter, inner),
                };
                text.push_str(open);
                write(inner, groups_fragments, text);
                text.push_str(close);
            }
        }
        glued = glue_after;
        after_operand = token.ends_operand() || closes_angle;
    }
}

fn brackets(delimiter: Delimiter, inner: &[Token]) -> (&'static str, &'static str) {
    match delimiter {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace if inner.is_empty() => ("{", "}"),
        Delimiter::Brace => ("{ ", " }"),
        Delimiter::None => ("", ""),
    }
}

/// `` `a`, `b` or `c` ``, with the given last word.
pub fn list(items: impl IntoIterator<Item = impl std::fmt::Display>, last_word: &str) -> String {
    list_at_most(9, items, last_word)
}

/// As [`list`]. The items past the most are only counted.
pub fn list_at_most(
    most: usize,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
    last_word: &str,
) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    if items.len() > most {
        let more = items.len() - (most - 1);
        items.truncate(most - 1);
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {last_word} {last}", others.join(", ")),
        None => String::new(),
    }
}

/// `WallSlide` as `wall_slide`.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !snake.is_empty() && !snake.ends_with('_') {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

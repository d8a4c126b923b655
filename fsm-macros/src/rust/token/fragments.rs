//! The fragments of a user's `macro_rules!`, such as `$t` in `$t * 2`.
//!
//! The compiler ignores their invisible brackets once a procedural macro has handled them, so each
//! gets real ones where its neighbours would otherwise take it apart. Nothing says what kind of
//! fragment it is, but types, patterns and expressions may all stand in parentheses.

use proc_macro2::{Delimiter, Group, Span, TokenTree};

use super::{Code, Kind, Token, operator, starts_with};

/// Gives brackets to the fragments of one list that need them, and dissolves the plain ones.
pub fn keep_grouping(mut tokens: Vec<Token>) -> Vec<Token> {
    if tokens.iter().all(|token| token.fragment().is_none()) {
        return tokens;
    }
    for token in &mut tokens {
        // A fragment that was handed from one macro to another is wrapped twice.
        if let Kind::Group(Delimiter::None, inner) = &mut token.kind {
            if matches!(&inner[..], [only] if only.fragment().is_some()) {
                *token = inner.remove(0);
            }
        }
    }
    let is_exposed = |at: usize| {
        let needs = |fragment| needs_parentheses(&tokens[..at], fragment, &tokens[at + 1..]);
        tokens[at].fragment().is_some_and(needs)
    };
    let exposed: Vec<_> = (0..tokens.len()).map(is_exposed).collect();
    let mut kept = Vec::new();
    for (mut token, is_exposed) in tokens.into_iter().zip(exposed) {
        match (&mut token.kind, &token.tree) {
            (_, TokenTree::Group(invisible)) if is_exposed => {
                let mut group = Group::new(Delimiter::Parenthesis, invisible.stream());
                // Brackets that are the macro's are never reported as needless.
                group.set_span(Span::call_site().located_at(invisible.span()));
                token.tree = group.into();
            }
            (Kind::Group(Delimiter::None, inner), _) if is_plain(inner) => {
                kept.append(inner);
                continue;
            }
            _ => {}
        }
        kept.push(token);
    }
    kept
}

/// Whether it has no operator, so that our own grammar can read it as if it were written out.
fn is_plain(fragment: Code) -> bool {
    let is_operator = |token: &Token| matches!(token.kind, Kind::Punct(..)) || token.is("as");
    !fragment.iter().any(is_operator)
}

fn needs_parentheses(before: Code, fragment: Code, after: Code) -> bool {
    let next = after.first();
    let is_called = next.is_some_and(|next| next.parens().is_some());
    let has_suffix = is_called
        || next.is_some_and(|next| next.brackets().is_some() || next.is_punct('?'))
        || starts_with(after, ".");
    let is_compared_cast = before.last().is_some_and(|last| last.is("as"))
        && next.is_some_and(|next| next.is_punct('<'));
    let Some(shape) = shape(fragment) else {
        return false;
    };
    let is_needed = match shape {
        Shape::Operand => is_called && matches!(fragment, [.., dot, _] if dot.is_punct('.')),
        Shape::Prefixed => has_suffix,
        Shape::Infix => has_suffix || binds_next(before) || binds_previous(after),
    };
    let is_before_else = next.is_some_and(|next| next.is("else"))
        && fragment.last().is_some_and(|last| last.braces().is_some())
        && before.last().is_some_and(|last| last.is_punct('='));
    is_needed || is_compared_cast || is_before_else || upsets_condition(before, fragment, shape)
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// `a.b(c)`, `Vec<u8>`
    Operand,
    /// `-a`, `&T`
    Prefixed,
    /// `a + b`, `|a| b`, `A | B`, `dyn A + B`
    Infix,
}

/// `None` for what can't stand in parentheses: a statement, an item, a lifetime or a visibility.
fn shape(fragment: Code) -> Option<Shape> {
    const ITEMS: [&str; 12] = [
        "enum", "extern", "fn", "impl", "let", "mod", "pub", "static", "struct", "trait", "type",
        "use",
    ];
    let first = fragment.first()?;
    let is_item = first.word().is_some_and(|word| ITEMS.contains(&word))
        || fragment.iter().any(|token| token.is_punct(';'))
        || fragment.windows(2).any(|pair| {
            pair[0].is("fn") && pair[1].name().is_some()
                || pair[0].is("unsafe") && pair[1].is_keyword()
        });
    if is_item || first.is_punct('#') || first.is_punct('\'') {
        return None;
    }
    if first.is("return") || first.is("break") {
        return Some(Shape::Infix);
    }
    let mut shape = Shape::Operand;
    let (mut at, mut follows_operand) = (0, false);
    while let Some(token) = fragment.get(at) {
        let rest = &fragment[at..];
        if let Some(length) = generic_arguments(rest, follows_operand) {
            (at, follows_operand) = (at + length, true);
            continue;
        }
        let length = operator(rest).len();
        let is_part_of_operand = [".", "::", "?", "'"].iter().any(|it| starts_with(rest, it))
            || follows_operand && starts_with(rest, "!");
        if token.is("as") {
            return Some(Shape::Infix);
        } else if length > 0 && !is_part_of_operand {
            if follows_operand || token.is_punct('|') || token.is_punct('.') {
                return Some(Shape::Infix);
            }
            shape = Shape::Prefixed;
        }
        let is_lifetime = at > 0 && fragment[at - 1].is_punct('\'');
        follows_operand = token.ends_operand() && !is_lifetime || token.is("Self");
        at += length.max(1);
    }
    Some(shape)
}

/// The length of the `<..>` that `code` starts with, unless these may be comparisons.
fn generic_arguments(code: Code, follows_operand: bool) -> Option<usize> {
    code.first().filter(|first| first.is_punct('<'))?;
    let mut depth = 0;
    let end = (0..code.len()).find(|&at| {
        let is_arrow = at > 0 && code[at - 1].is_punct('-');
        depth += i32::from(code[at].is_punct('<')) - i32::from(code[at].is_punct('>') && !is_arrow);
        depth == 0
    })? + 1;
    (!follows_operand || end == code.len() || starts_with(&code[end..], "::")).then_some(end)
}

/// Whether `before` ends in an operator that would take only the start of what follows.
fn binds_next(before: Code) -> bool {
    let ends_with = |wanted: &str| {
        let start = before.len().checked_sub(wanted.len());
        start.is_some_and(|start| starts_with(&before[start..], wanted))
    };
    match before.last().map(|last| &last.kind) {
        Some(Kind::Punct('=', _)) => ["==", "!=", "<=", ">=", "..="].into_iter().any(ends_with),
        Some(Kind::Punct(',' | ';' | ':', _)) => false,
        Some(Kind::Punct(..)) => !ends_with("=>") && !ends_with("->"),
        Some(Kind::Word(word)) => {
            word == "mut"
                || word == "const"
                || matches!(before, [.., quote, _] if quote.is_punct('\''))
        }
        _ => false,
    }
}

/// Whether `after` starts with an operator that would take only the end of what stands before it.
fn binds_previous(after: Code) -> bool {
    match after.first().map(|next| &next.kind) {
        Some(Kind::Punct(',' | ';' | ':' | '#' | '\'', _)) => false,
        Some(Kind::Punct(..)) => !starts_with(after, "=>"),
        Some(Kind::Word(word)) => word == "as" || word == "else",
        _ => false,
    }
}

/// Whether, between `if` and its block or the like, it would be read as the block or end a `let`.
fn upsets_condition(before: Code, fragment: Code, shape: Shape) -> bool {
    let has_struct = (fragment.windows(2)).any(|pair| {
        (pair[0].name().is_some() || pair[0].is_punct('>')) && pair[1].braces().is_some()
    }) && !fragment[0].is_keyword();
    let is_scrutinee =
        shape == Shape::Infix && before.last().is_some_and(|last| last.is_punct('='));
    if !has_struct && !is_scrutinee {
        return false;
    }
    let statement = before.rsplit(|token| token.is_punct(';') || token.is_punct(','));
    let opens_condition =
        |token: &Token| ["if", "while", "match", "in"].iter().any(|it| token.is(it));
    statement.take(1).flatten().any(opens_condition)
}

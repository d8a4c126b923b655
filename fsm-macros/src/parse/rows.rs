//! The rows of `transitions`.

use std::collections::HashSet;

use super::attrs::Site;
use super::{body, patterns};
use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::extent::{Setting, is_block_like};
use crate::rust::text;
use crate::rust::token::{self, Token};
use crate::syntax::{Body, Code, Gaps, Machine, Piece, Row, Trigger, limit};

const ROW_HELP: &str =
    "a row is `Source + Event if guard => Target`; the event and the guard are optional";
const AFTER_HELP: &str = "write it as in `after 0.5`";

pub fn list<'a>(contents: Code<'a>, machine: &mut Machine<'a>, errors: &mut Diagnostics) {
    let states = crate::syntax::state_names(&machine.states);
    let mut input = Cursor::new(contents);
    while !input.is_done() {
        if machine.rows.len() == limit::ROWS {
            input.attrs();
            let wrong = format!("this is past the limit of {} rows", limit::ROWS);
            errors.past_limit(
                input.place(),
                wrong,
                "join rows with `|`, or split the machine",
            );
            return;
        }
        let start = input;
        match row(&mut input, &states, errors) {
            Some(row) if row.arrow.is_empty() => {
                machine.rows.push(row);
                skip_row(&mut input);
            }
            Some(row) => {
                let body = token::unwrap_fragment(row.body.tokens);
                input.comma("row", is_block_like(body), errors);
                // In `(A, )` another state is about to be typed.
                let is_open = |it: &Token| {
                    it.parens()
                        .and_then(<[_]>::last)
                        .is_some_and(|last| last.is_punct(','))
                };
                if matches!((&row.body.targets[..], body), ([only], [tuple]) if only.places.len() == 1 && is_open(tuple))
                {
                    machine.gaps.state_names.push(None);
                }
                machine.rows.push(row);
            }
            None => {
                note_names(input.since(start), &mut machine.gaps);
                skip_row(&mut input);
            }
        }
    }
}

fn row<'a>(
    input: &mut Cursor<'a>,
    states: &HashSet<&str>,
    errors: &mut Diagnostics,
) -> Option<Row<'a>> {
    let errors_before = errors.error_count();
    let item = *input;
    let attrs = input.attrs().read(Site::Row, errors);
    let start = *input;
    let source = patterns::source(input, errors)?;
    let trigger = trigger(input, errors)?;
    let head = input.since(start);
    let guard = guard(input, errors)?;
    let trigger = stretch(input, trigger, guard, errors)?;
    let has_code = guard.is_some()
        || matches!(trigger, Trigger::Failed(_, [_, ..]))
        || trigger.time().is_some();
    let Some(arrow) = arrow(input, errors) else {
        // A row that is being typed is kept for the code in its head to be completed.
        return has_code.then_some(Row {
            tokens: input.since(item),
            attrs,
            head,
            source,
            trigger,
            guard,
            arrow: &[],
            body: broken_body(),
            is_mended: true,
        });
    };
    let tokens = body_extent(input);
    if tokens.is_empty() {
        input.expected(
            "a target",
            "name the next state, or write `{}` to stay",
            errors,
        );
        return None;
    }
    let body = match skip_more_statements(input) {
        Some(semicolon) => {
            let help = "write `=> { action(); Target }`";
            errors.error(semicolon, "a body of several statements needs braces", help);
            broken_body()
        }
        None if super::scripts::refuse_waits_outside(tokens, errors) => broken_body(),
        None => body::read(tokens, states, errors),
    };
    let is_mended = errors.error_count() > errors_before;
    Some(Row {
        tokens: input.since(item),
        attrs,
        head,
        source,
        trigger,
        guard,
        arrow,
        body,
        is_mended,
    })
}

fn broken_body<'a>() -> Body<'a> {
    Body {
        tokens: &[],
        pieces: vec![Piece::Broken],
        targets: Vec::new(),
        can_stay: false,
        ends_in_call: false,
        defer: None,
    }
}

/// Skips a `;` and what follows it, unless that is another row.
fn skip_more_statements<'a>(input: &mut Cursor<'a>) -> Option<&'a Token> {
    let semicolon = input.peek().filter(|token| token.is_punct(';'))?;
    let more = { *input }.until(",");
    if more.len() == 1
        || ["=>", "->"]
            .iter()
            .any(|arrow| token::find(more, arrow).is_some())
    {
        return None;
    }
    input.take(more.len());
    Some(semicolon)
}

fn trigger<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Trigger<'a>> {
    let trigger = if input.operator("+").is_some() {
        event(input, errors)?
    } else if let Some(word) = input.take_map(Token::name) {
        let known = ["after", "done", "failed"].into_iter();
        let meant = known.clone().find(|known| word.text == *known).or_else(|| {
            let slip = errors
                .nearest(word.text, known)
                .filter(|_| word.is_lowercase());
            errors.unknown_word(word.token, "trigger", &[slip?])
        });
        match meant {
            Some("done") => Trigger::Done(word.token),
            Some("failed") => Trigger::Failed(
                word.token,
                input.take_map(Token::parens).unwrap_or_default(),
            ),
            Some(_) => timer(input, errors)?,
            None => {
                let help =
                    "write `+ Event`, `after TIME`, `done`, `failed`, `if GUARD` or `=>` here";
                errors.error(
                    word,
                    format!("`{word}` can't follow the source of a row"),
                    help,
                );
                return None;
            }
        }
    } else {
        Trigger::None
    };
    if input.sees("+")
        || input
            .peek()
            .is_some_and(|token| token.is("after") || token.is("done") || token.is("failed"))
    {
        let help = "write one row for each, or test the time in a guard: `if fsm.elapsed() >= ..`";
        errors.error(input.place(), "a row has only one trigger", help);
        return None;
    }
    Some(trigger)
}

/// What follows `after`.
fn timer<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Trigger<'a>> {
    let once = input.word("once");
    if let Some(once) = once.filter(|_| !sees_time(*input)) {
        let help =
            "write `after once TIME`; a value of your own that is named `once` goes in parentheses";
        errors.error(
            once,
            "`once` is a keyword here, and a time must follow it",
            help,
        );
        return None;
    }
    if sees_guard(*input) {
        input.expected("a time", AFTER_HELP, errors);
        return None;
    }
    let time = head_expression(input, "a time", AFTER_HELP, errors)?;
    Some(match once {
        Some(_) => Trigger::AfterOnce(time),
        None => Trigger::After(time),
    })
}

/// Whether what stands here can begin a time.
fn sees_time(input: Cursor) -> bool {
    let begins = |next: &Token| match next.parens() {
        Some(inner) => !inner.is_empty(),
        None => !next.is("as") && !".,+/%^=>?".chars().any(|sign| next.is_punct(sign)),
    };
    input.peek().is_some_and(begins) && !sees_guard(input)
}

/// Whether an `if` stands here that isn't an expression with a value.
fn sees_guard(mut input: Cursor) -> bool {
    if !input.peek().is_some_and(|token| token.is("if")) {
        return false;
    }
    input.skip_condition(0);
    input.block().is_none() || input.word("else").is_none()
}

/// The row's trigger, given any `for TIME` after its guard.
fn stretch<'a>(
    input: &mut Cursor<'a>,
    trigger: Trigger<'a>,
    guard: Option<Code>,
    errors: &mut Diagnostics,
) -> Option<Trigger<'a>> {
    const HELP: &str = "write it as in `Watching if !seen for 3.0 => Idle`";
    let Some(word) = input.word("for") else {
        return Some(trigger);
    };
    if !matches!(trigger, Trigger::None) {
        errors.error(word, "a row with `for` takes no other trigger", HELP);
    } else if guard.is_none() {
        let help = "write `if GUARD for TIME`, or `after TIME` for the time in a state";
        errors.error(word, "`for` follows a guard", help);
    } else {
        return head_expression(input, "a time", HELP, errors).map(Trigger::For);
    }
    None
}

fn event<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Trigger<'a>> {
    let start = *input;
    let patterns = patterns::events(input, errors)?;
    Some(Trigger::Event(input.since(start), patterns))
}

/// `Some(None)` for a row without a guard.
fn guard<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Option<Code<'a>>> {
    if let Some(brackets) = input.take_if(|token| token.brackets().is_some()) {
        let guard = text::line(brackets.inner().unwrap_or_default());
        errors.error(
            brackets,
            "a guard follows `if`, not in brackets",
            format!("write `if {guard}`"),
        );
        // In the tools with this habit the brackets name a method, which would be a second error.
        return None;
    }
    if input.word("if").is_none() {
        return Some(None);
    }
    let guard = head_expression(input, "a guard", "write it as in `if body.hp == 0`", errors)?;
    if let Some(trigger) = input.word("after").or_else(|| input.word("done")) {
        let help = "write `Source after TIME if guard` or `Source done if guard`";
        errors.error(trigger, "the trigger comes before the guard", help);
        return None;
    }
    Some(Some(guard))
}

fn head_expression<'a>(
    input: &mut Cursor<'a>,
    what: &str,
    help: &str,
    errors: &mut Diagnostics,
) -> Option<Code<'a>> {
    let start = *input;
    if input.expression(Setting::RowHead).is_empty() {
        input.expected(what, help, errors);
        return None;
    }
    // What follows a dangling operator is a slip in the guard, which the compiler explains best.
    let dangles = |last: &Token| !last.ends_operand() && !last.is_punct('.') && !last.is_punct('>');
    if input.previous().is_some_and(dangles) {
        input.take(token::find({ *input }.until(","), "=>").unwrap_or(0));
    }
    // So is `if hp = 0 => ..`.
    let rest = *input;
    if input.operator("=").is_some() {
        input.expression(Setting::RowHead);
        if !input.sees("=>") {
            *input = rest;
        }
    }
    Some(input.since(start))
}

fn arrow<'a>(input: &mut Cursor<'a>, errors: &mut Diagnostics) -> Option<Code<'a>> {
    if let Some(arrow) = input.operator("=>") {
        return Some(arrow);
    }
    if let Some(arrow) = input.operator("->").or_else(|| input.operator("=")) {
        let wrong = format!("the arrow of a row is `=>`, not `{}`", text::line(arrow));
        errors.error(arrow, wrong, "write `=>`, as in a `match`");
        return Some(arrow);
    }
    match input.operator("/") {
        Some(slash) => {
            let help = "write `=> { action(); Target }`";
            errors.error(slash, "an action goes in the body of the row", help);
        }
        None => input.expected("`=>`", ROW_HELP, errors),
    }
    None
}

/// The body. Tokens that are left over join it, for the compiler to judge, unless they start a row.
fn body_extent<'a>(input: &mut Cursor<'a>) -> Code<'a> {
    let start = *input;
    let body = input.statement();
    let is_finished = body.last().is_none_or(|last| last.braces().is_some());
    if is_finished || input.is_done() || input.sees(",") || input.sees(";") {
        return body;
    }
    let left_over = { *input }.until(",");
    if ["=>", "->", "="]
        .iter()
        .all(|arrow| token::find(left_over, arrow).is_none())
    {
        input.take(left_over.len());
    }
    input.since(start)
}

fn skip_row(input: &mut Cursor<'_>) {
    while !input.is_done() && input.operator(",").is_none() {
        if input.operator("=>").is_some() {
            body_extent(input);
            input.operator(",");
            return;
        }
        input.take(token::operator(input.rest()).len().max(1));
    }
}

/// Keeps the names of an unfinished row, so that an editor can complete them.
fn note_names<'a>(read: Code<'a>, gaps: &mut Gaps<'a>) {
    let plus = token::find(read, "+");
    let (source, trigger) = read.split_at(plus.unwrap_or(read.len()));
    if token::find(read, "=>").is_some() {
        return gaps.state_names.push(None);
    }
    gaps.state_names
        .extend(source.iter().filter_map(Token::name).map(Some));
    gaps.event_names
        .extend(trigger.iter().filter_map(Token::name).map(Some));
    if source
        .last()
        .is_some_and(|last| last.is_punct('&') || last.is_punct('!') || last.is_punct('|'))
    {
        gaps.state_names.push(None);
    }
    if trigger.len() == 1 {
        gaps.event_names.push(None);
    }
}

//! Finding the tail positions of a row's body, where targets stand.

use std::collections::HashSet;

use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::extent::{Setting, is_block_like};
use crate::rust::statements;
use crate::rust::tails::{self, diverges, last_statement};
use crate::rust::text;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Body, Code, Defer, Piece, Target};

pub fn read<'a>(tokens: Code<'a>, states: &HashSet<&str>, errors: &mut Diagnostics) -> Body<'a> {
    let defer = whole_defer(tokens, errors);
    let mut reader = Reader {
        states,
        errors,
        targets: Vec::new(),
        can_stay: false,
        ends_in_call: false,
        returns: tails::returns(tokens)
            .iter()
            .map(|from| from[0].order)
            .collect(),
        depth: 0,
    };
    let pieces = if defer.is_some() {
        Vec::new()
    } else {
        reader.tail(tokens)
    };
    Body {
        tokens,
        pieces,
        targets: reader.targets,
        can_stay: reader.can_stay,
        ends_in_call: reader.ends_in_call,
        defer,
    }
}

/// The states that would be targets if this were a body. A lowercase name may be a variable.
pub fn states_named<'a>(code: Code<'a>, states: &HashSet<&str>) -> Vec<Name<'a>> {
    let is_state = |name: &Name| states.contains(name.text) && !name.is_lowercase();
    if !token::any_deep(code, &|token| token.name().as_ref().is_some_and(is_state)) {
        return Vec::new();
    }
    let body = read(code, &HashSet::new(), &mut Diagnostics::default());
    body.targets
        .iter()
        .flat_map(|target| &target.places)
        .map(|place| place.state)
        .filter(is_state)
        .collect()
}

fn whole_defer<'a>(tokens: Code<'a>, errors: &mut Diagnostics) -> Option<Defer<'a>> {
    match tokens {
        [word] if word.is("defer") => Some(Defer { time: None }),
        [word, parens] if word.is("defer") => {
            let mut input = Cursor::new(parens.parens()?);
            let mut time = input.expression(Setting::Free);
            if input.operator(",").is_none() {
                time = parens.parens()?;
            } else if let Some(retry) = input.word("retry") {
                let wrong =
                    "`retry` is gone: every deferred event is now offered again in each call";
                errors.error(retry, wrong, format!("write `defer({})`", text::line(time)));
                return Some(Defer {
                    time: Some(time).filter(|time| !time.is_empty()),
                });
            }
            if time.is_empty() {
                let help = "write `defer(0.1)`, or `defer` alone to keep the event for ever";
                errors.error(parens, "expected a time", help);
            } else if !input.is_done() && time.len() < parens.parens()?.len() {
                let help = "write it as in `defer(0.1)`";
                errors.error(input.rest(), "`defer` takes a time, and nothing more", help);
            }
            Some(Defer {
                time: Some(time).filter(|time| !time.is_empty()),
            })
        }
        _ => None,
    }
}

pub struct Reader<'a, 'e> {
    pub states: &'e HashSet<&'e str>,
    pub errors: &'e mut Diagnostics,
    pub targets: Vec<Target<'a>>,
    can_stay: bool,
    ends_in_call: bool,
    /// The orders of the `return`s that leave the body itself.
    returns: HashSet<usize>,
    /// How many of them the code at hand is inside.
    depth: usize,
}

impl<'a> Reader<'a, '_> {
    /// An expression whose value is the row's.
    fn tail(&mut self, tokens: Code<'a>) -> Vec<Piece<'a>> {
        if let Some(target) = self.target(tokens) {
            return vec![target];
        }
        let mut input = Cursor::new(tokens);
        let attributes = input.attributes();
        if !attributes.is_empty() {
            let mut pieces = vec![Piece::Code(attributes)];
            pieces.extend(self.tail(input.rest()));
            return pieces;
        }
        let is_block_like = is_block_like(tokens);
        match tokens {
            [group] if group.braces().is_none() => {
                let inner = group.parens().or(group.fragment());
                if let Some(inner) = inner.filter(|inner| !inner.is_empty()) {
                    // Without its parentheses, which would be reported as needless.
                    return self.tail(inner);
                }
            }
            [first, ..] if is_block_like && first.is("if") => return self.branches(tokens),
            [head @ .., block] if is_block_like && block.braces().is_some() => match head {
                [first, ..] if first.is("match") => {
                    let mut pieces = self.plain(head);
                    pieces.push(Piece::Group(block, self.arms(block)));
                    return pieces;
                }
                [] => return vec![self.block(block)],
                [.., last] if last.is("unsafe") || last.is_punct(':') => {
                    // A labelled block can also be left by `break`.
                    self.can_stay |= last.is_punct(':');
                    return vec![Piece::Code(head), self.block(block)];
                }
                _ => {}
            },
            _ => {}
        }
        self.can_stay |= !diverges(tokens);
        if tails::is_call(tokens) && !tokens[0].is("fsm") && !tokens[0].is("Err") {
            self.ends_in_call = true;
            return vec![Piece::Call(self.plain(tokens))];
        }
        self.plain(tokens)
    }

    fn block(&mut self, block: &'a Token) -> Piece<'a> {
        let statements = block.inner().unwrap_or_default();
        let tails = tails::conditional_tails(statements);
        if !tails.is_empty() {
            return Piece::Group(block, self.conditional_block(statements, &tails));
        }
        let (code, semicolon) = match statements {
            [code @ .., last] if last.is_punct(';') => (code, Some(last)),
            _ => (statements, None),
        };
        let (mut earlier, mut last) = code.split_at(last_statement(code));
        let mut pieces = self.statements(earlier);
        while let Some((unended, rest)) = self.split_at_missing_semicolon(last) {
            let wrong = "missing `;` after this statement";
            self.errors
                .error(&unended[unended.len() - 1], wrong, "add `;` after this");
            pieces.extend(self.plain(unended));
            pieces.push(Piece::Semicolon);
            let (between, tail) = rest.split_at(last_statement(rest));
            pieces.extend(self.statements(between));
            (earlier, last) = (&code[..code.len() - tail.len()], tail);
        }
        match (last, semicolon) {
            (_, None) => pieces.extend(self.tail(last)),
            (_, Some(semicolon)) if self.is_dropped_target(last) => {
                let help = "remove it, so that the target is the value of the block";
                pieces.push(self.dropped_target(last, semicolon, help));
            }
            _ => {
                self.can_stay |= !diverges(last);
                pieces.extend(self.statements(&statements[earlier.len()..]));
            }
        }
        Piece::Group(block, pieces)
    }

    /// A block that ends in statements under `#[cfg]`, any of which may be its value.
    fn conditional_block(&mut self, code: Code<'a>, tails: &[Code<'a>]) -> Vec<Piece<'a>> {
        let length: usize = tails.iter().map(|tail| tail.len()).sum();
        let earlier = &code[..code.len() - length];
        self.can_stay |= !tails::are_exhaustive(tails);
        let mut pieces = self.statements(earlier);
        for tail in tails {
            pieces.extend(self.tail(tail));
        }
        pieces
    }

    /// Splits a statement from the targets that follow it. The compiler would report the `;`
    /// too, but also each target as an unknown name.
    fn split_at_missing_semicolon(&self, code: Code<'a>) -> Option<(Code<'a>, Code<'a>)> {
        let mut input = Cursor::new(code);
        input.attrs();
        let is_complete = input.statement().last()?.ends_operand();
        let (next, rest) = (input.peek()?, input.rest());
        let starts_statement = next.name().is_some()
            || ["if", "match", "let", "return"]
                .iter()
                .any(|word| next.is(word));
        let names_target = |token: &Token| {
            token.is("pop") || token.word().is_some_and(|word| self.states.contains(word))
        };
        (is_complete && starts_statement && token::any_deep(rest, &names_target))
            .then(|| code.split_at(code.len() - rest.len()))
    }

    /// Statements before the tail of a block.
    fn statements(&mut self, code: Code<'a>) -> Vec<Piece<'a>> {
        statements::split(code)
            .flat_map(|statement| self.statement(statement))
            .collect()
    }

    fn statement(&mut self, statement: Code<'a>) -> Vec<Piece<'a>> {
        let (code, semicolon) = match statement {
            [code @ .., last] if last.is_punct(';') => (code, Some(last)),
            _ => (statement, None),
        };
        if let Some(semicolon) = semicolon.filter(|_| self.is_dropped_target(code)) {
            let help = "move the target to the end of the block, without the `;`";
            return vec![self.dropped_target(code, semicolon, help), Piece::Semicolon];
        }
        let targets_before = self.targets.len();
        let plain = self.plain(statement);
        let mut input = Cursor::new(code);
        input.attributes();
        if !is_block_like(input.rest()) {
            return plain;
        }
        let returned = self.targets[targets_before..]
            .iter()
            .flat_map(|target| &target.places);
        let returned: HashSet<_> = returned.map(|place| place.state.token.order).collect();
        let mut named = states_named(code, self.states).into_iter();
        let Some(lost) = named.find(|name| !returned.contains(&name.token.order)) else {
            return plain;
        };
        let cause = if semicolon.is_some() {
            "a `;`"
        } else {
            "more code"
        };
        let wrong = format!("{cause} follows, so `{lost}` is not the value of the row");
        self.errors
            .error(lost, wrong, format!("write `return {lost};`"));
        vec![Piece::Broken, Piece::Semicolon]
    }

    /// `if .. { } else if .. { } else { }`
    fn branches(&mut self, tokens: Code<'a>) -> Vec<Piece<'a>> {
        let mut input = Cursor::new(tokens);
        let mut pieces = Vec::new();
        let mut ends_with_else = false;
        while !input.is_done() {
            let start = input;
            input.word("else");
            ends_with_else = !input.peek().is_some_and(|token| token.is("if"));
            if !ends_with_else {
                input.skip_condition(0);
            }
            pieces.extend(self.plain(input.since(start)));
            match input.block() {
                Some(block) => pieces.push(self.block(block)),
                None => pieces.extend(self.plain(input.take(usize::MAX))),
            }
        }
        self.can_stay |= !ends_with_else;
        pieces
    }

    fn arms(&mut self, block: &'a Token) -> Vec<Piece<'a>> {
        let mut input = Cursor::new(block.inner().unwrap_or_default());
        let mut pieces = Vec::new();
        while !input.is_done() {
            let start = input;
            input.until("=>");
            let has_arrow = input.operator("=>").is_some();
            pieces.extend(self.plain(input.since(start)));
            if has_arrow {
                pieces.extend(self.tail(input.statement()));
                pieces.extend(input.operator(",").map(Piece::Code));
            }
        }
        pieces
    }

    fn has_return(&self, code: Code) -> bool {
        !self.returns.is_empty()
            && token::any_deep(code, &|token| self.returns.contains(&token.order))
    }

    /// Code in no tail position, which may still `return` from the body.
    pub fn plain(&mut self, tokens: Code<'a>) -> Vec<Piece<'a>> {
        if self.depth == token::MOST_NESTING || !self.has_return(tokens) {
            return vec![Piece::Code(tokens)];
        }
        let mut input = Cursor::new(tokens);
        let mut pieces = Vec::new();
        while let Some(token) = input.peek() {
            let start = input;
            if input
                .take_if(|token| self.returns.contains(&token.order))
                .is_some()
            {
                let value = input.expression(Setting::Free);
                self.can_stay |= value.is_empty();
                self.depth += 1;
                pieces.push(Piece::Return(if value.is_empty() {
                    Vec::new()
                } else {
                    self.tail(value)
                }));
                self.depth -= 1;
            } else if let Some(inner) = token.inner().filter(|inner| self.has_return(inner)) {
                input.take(1);
                pieces.push(Piece::Group(token, self.plain(inner)));
            } else {
                while input
                    .take_if(|token| !self.has_return(std::slice::from_ref(token)))
                    .is_some()
                {}
                pieces.push(Piece::Code(input.since(start)));
            }
        }
        pieces
    }
}

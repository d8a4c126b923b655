//! The forms that name a next state.

use super::body::Reader;
use crate::rust::Cursor;
use crate::rust::extent::Setting;
use crate::rust::token::{self, Token};
use crate::syntax::{Code, Entry, FieldValue, Op, Piece, Place, Target};

const FORMS: [&str; 6] = ["push", "reset", "history", "deep_history", "pop", "defer"];

impl<'a> Reader<'a, '_> {
    /// The piece for a tail that has the shape of a target, and `None` for other code.
    pub fn target(&mut self, tokens: Code<'a>) -> Option<Piece<'a>> {
        if self.is_tuple(tokens) {
            let target = self.destination(Op::Goto, tokens, tokens);
            return Some(self.piece(target));
        }
        let (name, group) = name_and_group(tokens).or_else(|| self.without_path(tokens))?;
        let tokens = &tokens[tokens.len() - 1 - usize::from(group.is_some())..];
        let arguments = group.and_then(Token::parens);

        if arguments.is_some() && !is_form(name) && !self.is_variant_like(name) {
            return self.misspelt_form(name, arguments?);
        }
        let target = match (name.word()?, arguments) {
            ("defer", _) => {
                self.misplaced_defer(name);
                None
            }
            ("pop", _) => {
                if let Some(group) = group {
                    let help = "write `pop` alone: it returns to the state that was suspended";
                    self.errors.error(group, "`pop` takes no target", help);
                }
                Some(Target {
                    op: Op::Pop,
                    places: Vec::new(),
                })
            }
            ("push", Some(inner)) => self.destination(Op::Push, inner, tokens),
            ("reset", Some(inner)) => self.destination(Op::Reset, inner, tokens),
            _ => self.destination(Op::Goto, tokens, tokens),
        };
        Some(self.piece(target))
    }

    fn piece(&mut self, target: Option<Target<'a>>) -> Piece<'a> {
        target.map_or(Piece::Broken, |target| {
            self.targets.push(target);
            Piece::Target(self.targets.len() - 1)
        })
    }

    /// A tail is a target or `()`, so a tuple with a state in it can only be meant as a target.
    fn is_tuple(&self, tokens: Code<'a>) -> bool {
        let may_be_state = |token: &Token| {
            is_form(token)
                || token
                    .name()
                    .is_some_and(|name| !name.is_lowercase() || self.states.contains(name.text))
        };
        tuple_items(tokens).is_some_and(|items| {
            token::split_commas(items).any(|item| may_be_state(&token::unwrap_fragment(item)[0]))
        })
    }

    /// Whether a statement is a target, which the `;` after it keeps from being the row's value.
    pub fn is_dropped_target(&self, statement: Code<'a>) -> bool {
        if let Some(items) = tuple_items(statement) {
            return token::split_commas(items).any(|item| self.is_dropped_target(item));
        }
        let Some((name, group)) = name_and_group(statement) else {
            return false;
        };
        let state = name.name().filter(|name| self.states.contains(name.text));
        match group.map(Token::parens) {
            // A variable may be named as a lowercase state is.
            None => {
                state.is_some_and(|state| !state.is_lowercase())
                    || name.is("pop")
                    || name.is("defer")
            }
            Some(None) => state.is_some(),
            Some(Some(time)) if name.is("defer") => matches!(time, [only] if only.word().is_none()),
            Some(Some(inner)) => is_form(name) && self.is_dropped_target(inner),
        }
    }

    pub fn dropped_target(&mut self, target: Code, semicolon: &Token, help: &str) -> Piece<'a> {
        if target[0].is("defer") {
            self.misplaced_defer(&target[0]);
        } else {
            let wrong = format!(
                "this `;` throws the target `{}` away",
                crate::rust::text::line(&target[..1])
            );
            self.errors.error(semicolon, wrong, help);
        }
        Piece::Broken
    }

    fn misplaced_defer(&mut self, word: &Token) {
        let help = "write `=> defer`; to defer only sometimes, give that row a guard";
        self.errors
            .error(word, "`defer` must be the whole body of a row", help);
    }

    /// Reports `psuh(Menu)`, which the compiler would take for a call, with two errors.
    fn misspelt_form(&mut self, name: &Token, arguments: Code<'a>) -> Option<Piece<'a>> {
        name_and_group(arguments).filter(|(state, _)| self.is_variant_like(state))?;
        let meant = self
            .errors
            .nearest(name.word()?, FORMS[..4].iter().copied())?;
        // `push_screen(Menu)` may well be a function, given a constant.
        if name.word()?.len().abs_diff(meant.len()) > 1 {
            return None;
        }
        self.errors.unknown_word(name, "target", &[meant]);
        Some(Piece::Broken)
    }

    /// Whether `name(..)` must be a state with data written as a tuple, not a call.
    fn is_variant_like(&self, name: &Token) -> bool {
        name.name().is_some_and(|name| {
            self.states.contains(name.text) && name.text.starts_with(char::is_uppercase)
        })
    }

    /// Reports the path in `State::Idle` or `Combat::Chase`, and returns the rest.
    fn without_path(&mut self, tokens: Code<'a>) -> Option<(&'a Token, Option<&'a Token>)> {
        let is_owner = |word: &str| {
            word == "Self"
                || word.ends_with("State")
                || word.ends_with("StateId")
                || self.states.contains(word)
        };
        let is_segment = |segment: &Code| {
            segment[0].word().is_some_and(is_owner) && token::starts_with(&segment[1..], "::")
        };
        let (path, rest) = tokens.split_at(3 * tokens.chunks(3).take_while(is_segment).count());
        let (name, group) = name_and_group(rest).filter(|(name, _)| self.is_variant_like(name))?;
        let help = format!("write `{}` alone", name.tree);
        self.errors
            .error(path, "a row names a state without its path", help);
        Some((name, group))
    }

    /// One place or a tuple of them, as all or part of `whole`.
    fn destination(&mut self, op: Op, tokens: Code<'a>, whole: Code<'a>) -> Option<Target<'a>> {
        let tokens = token::unwrap_fragment(tokens);
        let items = match tokens {
            [group] => group.parens().unwrap_or(tokens),
            _ => tokens,
        };
        let mut items: Vec<_> = token::split_commas(items).collect();
        if items.is_empty() {
            items.push(&[]);
        }
        let places: Vec<_> = items
            .into_iter()
            .map(|item| self.place(item, whole))
            .collect();
        let places = places.into_iter().collect::<Option<_>>()?;
        Some(Target { op, places })
    }

    /// `A`, `A { .. }`, `history(A)` or `deep_history(A)`.
    fn place(&mut self, tokens: Code<'a>, whole: Code<'a>) -> Option<Place<'a>> {
        let tokens = token::unwrap_fragment(tokens);
        let parts = name_and_group(tokens).or_else(|| self.without_path(tokens));
        let parts = parts.filter(|(name, _)| {
            !["push", "pop", "reset", "defer"]
                .iter()
                .any(|form| name.is(form))
        });
        let Some((name, group)) = parts else {
            let help = "write `A`, `A { .. }`, `history(A)` or `deep_history(A)`; to choose, put the `if` outside";
            self.errors.error(
                if tokens.is_empty() { whole } else { tokens },
                "expected a state here",
                help,
            );
            return None;
        };
        let entry = match name.word()? {
            "history" => Entry::History,
            "deep_history" => Entry::DeepHistory,
            _ => {
                let fields = self.fields(group.and_then(Token::braces).unwrap_or_default())?;
                return Some(Place {
                    entry: Entry::Initial,
                    state: name.name()?,
                    group,
                    fields,
                });
            }
        };
        let state = match group.and_then(Token::parens) {
            Some([only]) => only.name(),
            _ => None,
        };
        if state.is_none() {
            let wrong = format!("`{}` takes the name of a parent", name.tree);
            let help = format!(
                "write it as in `{}(Combat)`; the fields start anew",
                name.tree
            );
            self.errors.error(group.unwrap_or(name), wrong, help);
        }
        Some(Place {
            entry,
            state: state?,
            group: None,
            fields: Vec::new(),
        })
    }

    fn fields(&mut self, tokens: Code<'a>) -> Option<Vec<FieldValue<'a>>> {
        let mut input = Cursor::new(tokens);
        let mut fields = Vec::new();
        while !input.is_done() {
            let is_moved = input.word("move").is_some();
            let Some(name) = input.name() else {
                let help = "write `field: value`; a field that is left out takes its default";
                input.expected("a field", help, self.errors);
                return None;
            };
            let mut value = Vec::new();
            let mut moved = is_moved.then_some(name);
            if is_moved && input.sees(":") {
                let help = format!(
                    "write `move {name}`, or `{name}: move other` to take a field of another name"
                );
                input.expected("`,`", help, self.errors);
                return None;
            } else if input.operator(":").is_some() {
                let code = input.expression(Setting::Free);
                if code.is_empty() {
                    input.expected("a value", format!("write `{name}: value`"), self.errors);
                    return None;
                }
                match code {
                    [word, field] if word.is("move") && field.name().is_some() => {
                        moved = field.name()
                    }
                    [word, rest @ ..]
                        if word.is("move") && rest.first().is_none_or(|bar| !bar.is_punct('|')) =>
                    {
                        let help =
                            "write `move field`, with a field of a state that this row leaves";
                        self.errors
                            .error(code, "`move` takes the name of a field", help);
                        return None;
                    }
                    _ => value = self.plain(code),
                }
            } else if !input.is_done() && !input.sees(",") {
                input.expected("`:` or `,`", format!("write `{name}: value`"), self.errors);
                return None;
            }
            fields.push(FieldValue { name, value, moved });
            input.end_item("field", self.errors);
        }
        Some(fields)
    }
}

/// What stands in the parentheses of `(A, B)`.
fn tuple_items(tokens: Code<'_>) -> Option<Code<'_>> {
    let [group] = tokens else { return None };
    let mut input = Cursor::new(group.parens()?);
    input.expression(Setting::Free);
    group.parens().filter(|_| input.sees(","))
}

fn is_form(name: &Token) -> bool {
    FORMS.iter().any(|form| name.is(form))
}

/// `Name`, `Name { .. }` or `Name(..)`.
fn name_and_group(tokens: Code<'_>) -> Option<(&Token, Option<&Token>)> {
    match tokens {
        [name] => Some((name, None)),
        [name, group] if group.braces().or(group.parens()).is_some() => Some((name, Some(group))),
        _ => None,
    }
    .filter(|(name, _)| name.name().is_some())
}

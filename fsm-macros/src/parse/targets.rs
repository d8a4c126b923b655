//! The forms that name a next state.

use super::body::Reader;
use super::cursor::Cursor;
use super::extent::Setting;
use crate::syntax::{Code, Entry, FieldValue, Op, Piece, Target};
use crate::token::{self, Token};

const FORMS: [&str; 6] = ["push", "reset", "history", "deep_history", "pop", "defer"];

impl<'a> Reader<'a, '_> {
    /// The piece for a tail that has the shape of a target, and `None` for other code.
    pub fn target(&mut self, tokens: Code<'a>) -> Option<Piece<'a>> {
        let (name, group) = name_and_group(tokens).or_else(|| self.without_path(tokens))?;
        let tokens = &tokens[tokens.len() - 1 - usize::from(group.is_some())..];
        let arguments = group.and_then(Token::parens);
        let is_form = FORMS.iter().any(|form| name.is(form));
        if arguments.is_some() && !is_form && !self.is_variant_like(name) {
            return self.misspelt_form(name, arguments?);
        }
        let target = match (name.word()?, arguments) {
            ("defer", _) => {
                let help = "write `=> defer`; to defer only sometimes, give that row a guard";
                self.errors
                    .error(name, "`defer` must be the whole body of a row", help);
                None
            }
            ("pop", _) => {
                if let Some(group) = group {
                    let help = "write `pop` alone: it returns to the state that was suspended";
                    self.errors.error(group, "`pop` takes no target", help);
                }
                Some(Target {
                    op: Op::Pop,
                    entry: Entry::Initial,
                    state: None,
                    group: None,
                    fields: Vec::new(),
                })
            }
            ("push", Some(inner)) => self.destination(Op::Push, inner, tokens),
            ("reset", Some(inner)) => self.destination(Op::Reset, inner, tokens),
            _ => self.destination(Op::Goto, tokens, tokens),
        };
        Some(target.map_or(Piece::Broken, |target| {
            self.targets.push(target);
            Piece::Target(self.targets.len() - 1)
        }))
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

    /// Reports the `State::` in `State::Idle`, and returns the rest.
    fn without_path(&mut self, tokens: Code<'a>) -> Option<(&'a Token, Option<&'a Token>)> {
        let (path, rest) = tokens.split_at_checked(3)?;
        let owner = path[0]
            .word()
            .filter(|_| token::starts_with(&path[1..], "::"))?;
        let (name, group) = name_and_group(rest)?;
        let is_state_type =
            owner == "Self" || owner.ends_with("State") || owner.ends_with("StateId");
        if !is_state_type || !self.is_variant_like(name) {
            return None;
        }
        let help = format!("write `{}` alone", name.tree);
        self.errors
            .error(path, "a row names a state without its path", help);
        Some((name, group))
    }

    /// `A`, `A { .. }`, `history(A)` or `deep_history(A)`, as all or part of `whole`.
    fn destination(&mut self, op: Op, tokens: Code<'a>, whole: Code<'a>) -> Option<Target<'a>> {
        let tokens = token::unwrap_fragment(tokens);
        let parts = name_and_group(tokens);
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
                return Some(Target {
                    op,
                    entry: Entry::Initial,
                    state: name.name(),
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
        Some(Target {
            op,
            entry,
            state: Some(state?),
            group: None,
            fields: Vec::new(),
        })
    }

    fn fields(&mut self, tokens: Code<'a>) -> Option<Vec<FieldValue<'a>>> {
        let mut input = Cursor::new(tokens);
        let mut fields = Vec::new();
        while !input.is_done() {
            let Some(name) = input.name() else {
                let help = "write `field: value`; a field that is left out takes its default";
                input.expected("a field", help, self.errors);
                return None;
            };
            let mut value = Vec::new();
            if input.operator(":").is_some() {
                let code = input.expression(Setting::Free);
                if code.is_empty() {
                    input.expected("a value", format!("write `{name}: value`"), self.errors);
                    return None;
                }
                value = self.plain(code);
            } else if !input.is_done() && !input.sees(",") {
                input.expected("`:` or `,`", format!("write `{name}: value`"), self.errors);
                return None;
            }
            fields.push(FieldValue { name, value });
            input.end_item("field", self.errors);
        }
        Some(fields)
    }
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

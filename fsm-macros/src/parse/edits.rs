//! The places in the user's code that can't be passed on as they are.

use std::collections::{HashMap, HashSet};

use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Name, Token};
use crate::rust::{scopes, tails};
use crate::syntax::{Code, Edit, Machine};

/// What people try on `fsm` because the machine, a row or another library has it.
const MISPLACED: [&str; 10] = [
    "apply",
    "defer",
    "force",
    "goto",
    "pop",
    "push",
    "request",
    "reset",
    "send",
    "transition",
];
/// `fsm`, the dot, the method and its arguments.
const CALL: Edit = Edit::Reported(4);

pub fn find(machine: &mut Machine, errors: &mut Diagnostics) {
    let mut finder = Finder {
        states: crate::syntax::state_names(&machine.states),
        can_fail: machine.error.is_some(),
        has_question_mark: false,
        is_async: machine.is_async,
        has_await: false,
        unfinished: &mut machine.gaps.state_names,
        edits: &mut machine.edits,
        has_inner_types: &mut machine.has_inner_types,
        errors,
    };
    let of_states = machine.on_every_state.iter().map(|(_, hook)| hook);
    for hook in of_states
        .chain(&machine.on_transition)
        .chain(&machine.on_unhandled)
    {
        finder.block(hook.block);
    }
    for state in crate::syntax::all_states(&machine.states) {
        let lacks_event = state.script.as_ref().is_some_and(|it| it.lacks_event);
        (machine.gaps.event_names).extend(lacks_event.then_some(None));
        let hooks = state.hooks.iter().map(|(_, hook)| hook.block);
        for block in hooks.chain(state.script.as_ref().map(|script| script.block)) {
            finder.block(block);
        }
    }
    for row in &mut machine.rows {
        let errors_before = finder.errors.error_count();
        for code in [row.trigger.time(), row.guard, Some(row.body.tokens)] {
            finder.code(code.unwrap_or_default());
        }
        row.is_mended |= finder.errors.error_count() > errors_before;
    }
}

struct Finder<'a, 'f> {
    /// For an editor to complete.
    unfinished: &'f mut Vec<Option<Name<'a>>>,
    states: HashSet<&'f str>,
    can_fail: bool,
    has_question_mark: bool,
    is_async: bool,
    has_await: bool,
    edits: &'f mut HashMap<usize, Edit>,
    has_inner_types: &'f mut bool,
    errors: &'f mut Diagnostics,
}

impl<'a> Finder<'a, '_> {
    fn block(&mut self, block: &'a Token) {
        let code = block.inner().unwrap_or_default();
        for word in tails::bare_returns(code) {
            self.edits.insert(word.order, Edit::BareReturn);
        }
        self.code(code);
    }

    fn code(&mut self, code: Code<'a>) {
        if !self.can_fail {
            self.question_marks(code);
        }
        if !self.is_async {
            self.awaits(code);
        }
        self.calls(code);
        let declares = |it: &Token| {
            ["enum", "mod", "struct", "trait", "type", "use"]
                .iter()
                .any(|word| it.is(word))
        };
        *self.has_inner_types |= token::any_deep(code, &declares);
    }

    /// One line mends them all, so only the first is reported.
    fn question_marks(&mut self, code: Code) {
        for mark in tails::question_marks(code) {
            if !std::mem::replace(&mut self.has_question_mark, true) {
                let help =
                    "write `error YourError;` before `states`; each call then returns a `Result`";
                self.errors.error(mark, "`?` needs an `error` line", help);
            }
            self.edits.insert(mark.order, Edit::StrayQuestionMark);
        }
    }

    /// One word mends them all, so only the first is reported.
    fn awaits(&mut self, code: Code) {
        for word in tails::awaits(code) {
            if !std::mem::replace(&mut self.has_await, true) {
                let help = "write `async machine Name;` first; each call then has to be awaited";
                self.errors
                    .error(word, "`.await` needs an `async` machine", help);
            }
            self.edits.insert(word.order, Edit::StrayAwait);
        }
    }

    fn calls(&mut self, code: Code<'a>) {
        for call in scopes::uses(code, "fsm") {
            let [fsm, dot, method, parens, ..] = call else {
                continue;
            };
            let (Some(method), Some(arguments)) = (method.name(), parens.parens()) else {
                continue;
            };
            let argument = token::unwrap_fragment(match arguments {
                [argument @ .., comma] if comma.is_punct(',') => argument,
                _ => arguments,
            });
            if matches!(method.text, "is" | "since") {
                self.note_unfinished(argument);
            }
            match method.text {
                _ if !dot.is_punct('.') => {}
                "is" => _ = self.mark_bare_state(argument),
                "since" if self.mark_bare_state(argument) || self.mark_path(argument) => {}
                "since" => {
                    let help = "write it as in `fsm.since(Dash)`; a time is kept only for the states that are named so";
                    self.errors
                        .error(parens, "`fsm.since` takes the name of a state", help);
                    self.edits.insert(fsm.order, CALL);
                }
                name if MISPLACED.contains(&name) => {
                    let help = match name {
                        "send" => "write `fsm.raise(..)` to queue an event for this machine",
                        _ => {
                            "it has `elapsed`, `finish`, `raise`, `id`, `is` and `since`; only a row's target changes the state"
                        }
                    };
                    self.errors
                        .error(method, format!("`fsm` has no method `{method}`"), help);
                    self.edits.insert(fsm.order, CALL);
                }
                _ => {}
            }
        }
    }

    /// Notes a name that is too short to look like a state's.
    fn note_unfinished(&mut self, argument: Code<'a>) {
        let is_begun = |name: &Name| {
            name.token.is_cursor()
                || name.text.len() == 1 && !name.is_lowercase() && !self.states.contains(name.text)
        };
        match argument {
            [] => self.unfinished.push(None),
            [only] => self
                .unfinished
                .extend(only.name().filter(is_begun).map(Some)),
            _ => {}
        }
    }

    fn mark_bare_state(&mut self, argument: Code) -> bool {
        matches!(argument, [name] if self.mark(name, Edit::StateName))
    }

    fn mark_path(&mut self, argument: Code) -> bool {
        let is_path = argument
            .iter()
            .all(|token| token.word().is_some() || token.is_punct(':'));
        matches!(argument, [_, .., colon, name] if is_path && colon.is_punct(':') && self.mark(name, Edit::SincePath))
    }

    /// False if the token can't be meant as a state.
    fn mark(&mut self, token: &Token, edit: Edit) -> bool {
        let is_state = |name: Name| self.states.contains(name.text) || name.is_camel_case();
        let is_state = token.name().is_some_and(is_state);
        if is_state {
            self.edits.insert(token.order, edit);
        }
        is_state
    }
}

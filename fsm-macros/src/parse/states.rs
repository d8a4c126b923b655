//! The tree of states, with their fields.

use super::attrs::{RawAttrs, Site};
use super::fields::ITEMS;
use super::{fields, hooks, scripts};
use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, HookKind, Machine, State, limit};

pub fn top_level<'a>(
    keyword: &Token,
    contents: Code<'a>,
    machine: &mut Machine<'a>,
    errors: &mut Diagnostics,
) {
    let mut parser = Parser {
        errors,
        machine,
        count: 0,
        has_gaps: false,
        is_too_deep: false,
    };
    let (states, has_gaps) = (parser.list(keyword, contents, 1), parser.has_gaps);
    machine.states.extend(states);
    machine.gaps.states |= has_gaps;
}

struct Parser<'e> {
    errors: &'e mut Diagnostics,
    /// The sections before this one.
    machine: &'e Machine<'e>,
    count: usize,
    has_gaps: bool,
    is_too_deep: bool,
}

impl Parser<'_> {
    fn list<'a>(&mut self, keyword: &Token, contents: Code<'a>, level: usize) -> Vec<State<'a>> {
        if contents.is_empty() {
            let help = match level {
                1 => "a machine needs at least one, as in `states { Idle }`",
                _ => "name the children, or remove this to make a leaf",
            };
            let block = if keyword.is("regions") {
                "regions"
            } else {
                "states"
            };
            self.errors
                .error(keyword, format!("`{block}` is empty"), help);
            self.has_gaps |= level == 1;
        }
        let mut input = Cursor::new(contents);
        let mut states = Vec::new();
        while !input.is_done() && self.count <= limit::STATES {
            let start = input;
            let attrs = input.attrs();
            match self.state(&mut input, attrs, level) {
                Some(mut state) => {
                    state.tokens = input.since(start);
                    states.push(state);
                    input.end_item("state", self.errors);
                }
                None => input.skip_past_comma(),
            }
        }
        states
    }

    fn state<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        attrs: RawAttrs<'a>,
        level: usize,
    ) -> Option<State<'a>> {
        if let Some(star) = input.operator("*") {
            let help = "remove it, and put the initial state first";
            self.errors
                .error(star, "`*` doesn't mark the initial state", help);
        }
        let is_final = input.word("final").is_some();
        let Some(name) = input.name() else {
            input.expected(
                "the name of a state",
                "write it as in `Idle` or `Chase { .. }`",
                self.errors,
            );
            self.has_gaps |= !input.sees(",");
            return None;
        };
        if !self.is_within_limits(name.token, level) {
            self.has_gaps = true;
            return None;
        }
        let mut state = State {
            tokens: &[],
            attrs: attrs.read(Site::State, self.errors),
            is_final,
            name,
            fields: Vec::new(),
            has_broken_fields: false,
            hooks: Vec::new(),
            script: None,
            has_regions: false,
            children: Vec::new(),
        };
        if let Some(parens) = input.parens() {
            let ty = token::split_commas(parens.inner().unwrap_or_default()).next();
            let ty = ty.map_or("Type".to_owned(), crate::rust::text::line);
            let help = format!("write `{name} {{ name: {ty} }}`");
            self.errors
                .error(parens, "the data of a state has named fields", help);
            state.has_broken_fields = true;
        }
        let mut items = Cursor::new(input.take_map(Token::braces).unwrap_or_default());
        while !items.is_done() {
            self.item(&mut items, &mut state, level);
        }
        Some(state)
    }

    fn is_within_limits(&mut self, name: &Token, level: usize) -> bool {
        const HELP: &str = "split it into several machines";
        if level > limit::LEVELS {
            if !std::mem::replace(&mut self.is_too_deep, true) {
                let wrong = format!(
                    "this is past the limit of {} levels of states",
                    limit::LEVELS
                );
                self.errors.past_limit(name, wrong, HELP);
            }
            return false;
        }
        self.count += 1;
        if self.count == limit::STATES + 1 {
            let wrong = format!("this is past the limit of {} states", limit::STATES);
            self.errors.past_limit(name, wrong, HELP);
        }
        self.count <= limit::STATES
    }

    fn item<'a>(&mut self, input: &mut Cursor<'a>, state: &mut State<'a>, level: usize) {
        let attrs = input.attrs();
        let visibility = input.visibility();
        let is_field = matches!(input.rest(), [_, next, ..] if next.inner().is_none())
            || input.rest().len() < 2;
        let function = input.word("fn");
        if let Some(keyword) = visibility.first().filter(|_| !is_field).or(function) {
            let wrong = match function {
                Some(_) => "`fn` isn't written inside a state",
                None => "only a field can be `pub`",
            };
            self.errors.error(keyword, wrong, "remove it");
        }
        if let Some(word) = input.word("async") {
            let help = "remove it; in an `async machine`, every hook may `.await`";
            self.errors
                .error(word, "only the whole machine can be `async`", help);
        }
        let start = *input;
        if matches!(input.rest(), [word, name, ..] if word.is("final") && name.name().is_some_and(|it| !it.is_lowercase()))
        {
            return self.stray_child(input, attrs, state, level);
        }
        let Some(name) = input.name() else {
            let help =
                "a state holds `name: Type`, hooks such as `enter { .. }`, and `states { .. }`";
            input.expected("a field or a hook", help, self.errors);
            self.has_gaps |= input.peek().is_some_and(|token| token.braces().is_some());
            state.has_broken_fields = true;
            return skip_item(input);
        };
        if input.sees(":") {
            return self.field(input, attrs, visibility, name, state);
        }
        let has_group = input.peek().is_some_and(|token| token.inner().is_some());
        let mut item = ITEMS.into_iter().find(|item| name.token.is(item));
        if item.is_none() {
            let is_slip = has_group && self.errors.nearest(name.text, ITEMS).is_some();
            if !name.is_lowercase() && !is_slip {
                *input = start;
                return self.stray_child(input, attrs, state, level);
            } else if !has_group {
                return self.field(input, attrs, visibility, name, state);
            }
            item = self.errors.unknown_word(name.token, "hook", &ITEMS);
        }
        let Some(item) = item else {
            return skip_item(input);
        };
        match HookKind::ALL.into_iter().find(|kind| kind.name() == item) {
            Some(kind) => {
                attrs.read(Site::Other("a hook"), self.errors);
                self.hook(input, name.token, kind, state);
            }
            None if item == "script" => {
                attrs.read(Site::Other("a script"), self.errors);
                self.script(input, name.token, state);
            }
            None => {
                let site = if item == "states" {
                    "an inner `states`"
                } else {
                    "an inner `regions`"
                };
                attrs.read(Site::Other(site), self.errors);
                self.children(input, name.token, item, state, level);
            }
        }
        input.operator(",");
    }

    fn field<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        attrs: RawAttrs<'a>,
        visibility: Code<'a>,
        name: Name<'a>,
        state: &mut State<'a>,
    ) {
        let field = fields::of_state(input, attrs, visibility, name, self.machine, self.errors);
        if field.ty.is_empty() {
            state.has_broken_fields = true;
            skip_item(input);
            // More likely a hook with a colon.
            if ITEMS.contains(&name.text) {
                return;
            }
        } else {
            input.end_item("field", self.errors);
        }
        state.fields.push(field);
    }

    fn hook<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        word: &Token,
        kind: HookKind,
        state: &mut State<'a>,
    ) {
        let Some(hook) = hooks::of_state(input, kind, self.errors) else {
            return skip_item(input);
        };
        if state.hooks.iter().any(|(earlier, _)| *earlier == kind) {
            let wrong = format!("`{}` has two `{}` hooks", state.name, kind.name());
            self.errors.error(word, wrong, "join the two blocks");
        } else {
            state.hooks.push((kind, hook));
        }
    }

    fn script<'a>(&mut self, input: &mut Cursor<'a>, word: &'a Token, state: &mut State<'a>) {
        const HELP: &str = "write `script { .. }`";
        let parens = input.parens();
        if let Some(parens) = parens {
            self.errors
                .error(parens, "`script` takes no parameters", HELP);
        }
        let Some(block) = input.block() else {
            input.expected("the script's block", HELP, self.errors);
            return skip_item(input);
        };
        if state.script.is_some() {
            let wrong = format!("`{}` has two scripts", state.name);
            let help = "join them, or give each a region to run them side by side";
            return self.errors.error(word, wrong, help);
        }
        let script = state.script.insert(scripts::read(word, block, self.errors));
        script.is_broken |= parens.is_some();
    }

    fn children<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        word: &Token,
        block: &str,
        state: &mut State<'a>,
        level: usize,
    ) {
        let Some(contents) = input.take_map(Token::braces) else {
            input.expected("`{`", format!("write `{block} {{ .. }}`"), self.errors);
            self.has_gaps = true;
            return skip_item(input);
        };
        if state.children.is_empty() {
            state.has_regions = block == "regions" && !contents.is_empty();
        } else if state.has_regions == (block == "regions") {
            let wrong = format!("`{}` has two `{block}` blocks", state.name);
            self.errors.error(word, wrong, "join the two blocks");
        } else {
            let wrong = format!("`{}` has both `states` and `regions`", state.name);
            self.errors
                .error(word, wrong, "put the states in a region of their own");
        }
        state.children.extend(self.list(word, contents, level + 1));
    }

    fn stray_child<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        attrs: RawAttrs<'a>,
        state: &mut State<'a>,
        level: usize,
    ) {
        let help = format!("write `{} {{ states {{ .. }} }}`", state.name);
        self.errors.error(
            input.place(),
            "the children of a state go in a `states` block",
            help,
        );
        state
            .children
            .extend(self.stray_state(input, attrs, level + 1));
        // Its siblings are the same mistake.
        while input.operator(",").is_some()
            && input
                .peek()
                .and_then(Token::name)
                .is_some_and(|name| !name.is_lowercase())
        {
            let attrs = input.attrs();
            state
                .children
                .extend(self.stray_state(input, attrs, level + 1));
        }
    }

    /// A state whose `#[cfg]` can't be resolved where it stands.
    fn stray_state<'a>(
        &mut self,
        input: &mut Cursor<'a>,
        attrs: RawAttrs<'a>,
        level: usize,
    ) -> Option<State<'a>> {
        let mut state = self.state(input, attrs, level)?;
        state.attrs.passed.retain(|attr| attr.word != "cfg");
        Some(state)
    }
}

/// Skips past the next comma or block.
fn skip_item(input: &mut Cursor<'_>) {
    while let [token] = input.take(1) {
        if token.is_punct(',') {
            return;
        }
        if token.braces().is_some() {
            input.operator(",");
            return;
        }
    }
}

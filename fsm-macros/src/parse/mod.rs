//! Tokens to syntax. After a mistake the parser reports it, takes its best guess, and goes on.

mod attrs;
mod body;
mod cursor;
mod edits;
mod events;
mod fields;
mod generics;
mod header;
mod hooks;
mod options;
mod patterns;
mod rows;
mod scripts;
mod states;
mod targets;

use attrs::{RawAttrs, Site};

use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Token};
use crate::rust::{Cursor, types};
use crate::syntax::{Code, Machine};

/// In the order that they must come in.
const SECTIONS: [&str; 7] = [
    "machine",
    "context",
    "error",
    "states",
    "events",
    "transitions",
    "on",
];

/// `stand_in` is the `states` of a machine that has none, so that its types can still be generated.
pub fn machine<'a>(tokens: Code<'a>, stand_in: Code<'a>, errors: &mut Diagnostics) -> Machine<'a> {
    let mut parser = Parser {
        input: Cursor::new(tokens),
        errors,
        machine: Machine::default(),
        seen: Vec::new(),
        has_unknown_section: false,
    };
    while !parser.input.is_done() {
        parser.section();
    }
    if let ([], [name, ..]) = (&*parser.machine.states, stand_in) {
        states::top_level(name, stand_in, &mut parser.machine, parser.errors);
        parser.machine.gaps.states = true;
    }
    if parser.errors.is_past_a_limit() {
        shed_code(&mut parser.machine);
    }
    hooks::refuse_targets(&mut parser.machine, parser.errors);
    edits::find(&mut parser.machine, parser.errors);
    parser.finish()
}

/// Leaves a big machine little more than its types. The compiler would spend minutes on the rest
/// before it showed the error.
fn shed_code(machine: &mut Machine) {
    if machine.rows.len() + crate::syntax::all_states(&machine.states).len()
        <= crate::syntax::limit::QUICK
    {
        return;
    }
    machine.rows.clear();
    machine.gaps.states = true;
    let mut states: Vec<_> = machine.states.iter_mut().collect();
    while let Some(state) = states.pop() {
        state.hooks.clear();
        state.script = None;
        states.extend(&mut state.children);
    }
}

struct Parser<'a, 'e> {
    input: Cursor<'a>,
    errors: &'e mut Diagnostics,
    machine: Machine<'a>,
    seen: Vec<&'static str>,
    has_unknown_section: bool,
}

impl<'a> Parser<'a, '_> {
    fn section(&mut self) {
        let attrs = self.input.attrs();
        let visibility = self.input.visibility();
        let visibility = self.pace(visibility);
        let Some((keyword, section)) = self.keyword() else {
            return self.skip_section();
        };
        if section != "machine" && !visibility.is_empty() {
            let help = "write `pub machine Name;` first; it applies to all the types";
            let wrong = format!("`{section}` has no visibility of its own");
            self.errors.error(visibility, wrong, help);
        }
        let is_first = self.check_order(keyword, section);
        match section {
            "machine" if is_first => self.header(attrs, visibility),
            "context" if is_first => self.context(attrs, keyword),
            "error" if is_first => self.error_type(attrs),
            "states" => self.states(attrs, keyword),
            "events" => self.events(attrs),
            "transitions" => self.transitions(attrs),
            "on" => {
                attrs.read(Site::Other("a hook"), self.errors);
                if !hooks::on(&mut self.input, &mut self.machine, self.errors) {
                    self.skip_section();
                }
            }
            _ => self.skip_section(),
        }
        if let Some(extra) = self
            .input
            .operator(",")
            .or_else(|| self.input.operator(";"))
        {
            self.errors
                .error(extra, "nothing separates the sections", "remove this");
        }
    }

    /// The token that starts a section, and which section that is.
    fn keyword(&mut self) -> Option<(&'a Token, &'static str)> {
        for section in SECTIONS {
            if let Some(keyword) = self.input.word(section) {
                return Some((keyword, section));
            }
        }
        match self.input.word("regions") {
            Some(keyword) => Some((keyword, "states")),
            None => self.guess_section(),
        }
    }

    /// Reports a keyword that is missing or misspelt, and goes on with the section that was meant.
    fn guess_section(&mut self) -> Option<(&'a Token, &'static str)> {
        if let Some((first, section)) = self.input.peek().zip(self.section_without_keyword()) {
            let (what, help) = match section {
                "on" => ("hook", format!("write `on {}`", first.tree)),
                _ => ("section", format!("write `{section}` before this")),
            };
            self.errors
                .error(first, format!("this {what} lacks its `{section}`"), help);
            return Some((first, section));
        }
        let Some(keyword) = self.input.take_if(|token| token.word().is_some()) else {
            let help = "a machine is `states { .. } events { .. } transitions { .. }`";
            self.input.expected("a section", help, self.errors);
            self.has_unknown_section = true;
            return None;
        };
        let known = [&SECTIONS[..], &["regions"]].concat();
        let is_slip = self
            .errors
            .nearest(keyword.word()?, known.iter().copied())
            .is_some();
        let section = match self.section_without_keyword().filter(|_| !is_slip) {
            Some(meant) => {
                let wrong = format!("unknown section `{}`", keyword.tree);
                self.errors
                    .error(keyword, wrong, format!("did you mean `{meant}`?"));
                Some(meant)
            }
            None => self.errors.unknown_word(keyword, "section", &known),
        };
        self.has_unknown_section |= section.is_none();
        self.machine.has_regions |= section == Some("regions");
        Some((
            keyword,
            if section? == "regions" {
                "states"
            } else {
                section?
            },
        ))
    }

    /// The section that the next tokens look like the rest of, unless the machine has it.
    fn section_without_keyword(&self) -> Option<&'static str> {
        let (first, rest) = self.input.rest().split_first()?;
        let is_mentioned = |word| token::any_deep(rest, &|token| token.is(word));
        let is_missing = |section: &&str| {
            !self.seen.contains(section) && !rest.iter().any(|token| token.is(section))
        };
        let next = rest.first();
        let section = match (first.name(), first.braces()) {
            (Some(name), _) if starts_section(name.token) => return None,
            (Some(name), _) if next?.parens().is_some() => {
                return matches!(name.text, "transition" | "unhandled").then_some("on");
            }
            (Some(name), _) if next?.is_punct(':') && is_mentioned(name.text) => "context",
            (Some(name), _) if next?.is_punct(';') && !is_mentioned(name.text) => "machine",
            (_, Some(rows)) if token::find(rows, "=>").is_some() => "transitions",
            (_, Some(_)) if is_missing(&"states") => "states",
            (_, Some(_)) => "events",
            _ => return None,
        };
        Some(section).filter(is_missing)
    }

    /// Reports a repeated or misplaced section. True unless it is repeated.
    fn check_order(&mut self, keyword: &Token, section: &'static str) -> bool {
        let rank = |name: &str| SECTIONS.iter().position(|section| *section == name);
        let is_repeated = section != "on" && self.seen.contains(&section);
        let previous = self.seen.last().copied().unwrap_or(section);
        if is_repeated {
            let wrong = format!("`{section}` appears twice");
            self.errors.error(
                keyword,
                wrong,
                "a machine has one; join them or remove this one",
            );
        } else if rank(previous) > rank(section) {
            let wrong = format!("`{section}` must come before `{previous}`");
            let help = format!("the order is {}", crate::rust::text::list(SECTIONS, "and"));
            self.errors.error(keyword, wrong, help);
        }
        self.seen.push(section);
        !is_repeated
    }

    fn skip_section(&mut self) {
        while let Some(token) = self.input.take_if(|token| !starts_section(token)) {
            if token.braces().is_some() || token.is_punct(';') {
                self.input.operator(",");
                return;
            }
        }
    }

    fn semicolon(&mut self, line: &str) {
        if self.input.operator(";").is_some() {
            return;
        }
        let wrong = format!("missing `;` after the `{line}` line");
        match (self.input.operator(","), self.input.previous()) {
            (Some(comma), _) => self.errors.error(comma, wrong, "write `;` here"),
            (None, Some(last))
                if self
                    .input
                    .peek()
                    .is_none_or(|t| t.word().is_some() || t.is_punct('#')) =>
            {
                self.errors.error(last, wrong, "add `;` after this");
            }
            _ => {
                let help = format!("the `{line}` line should end here");
                self.input.expected("`;`", help, self.errors);
                self.skip_section();
            }
        }
    }

    /// The braces of a section.
    fn contents(&mut self, section: &str) -> Option<Code<'a>> {
        if let Some(colon) = self
            .input
            .operator(":")
            .or_else(|| self.input.operator("="))
        {
            let wrong = format!("nothing stands between `{section}` and its braces");
            self.errors.error(colon, wrong, "remove this");
            if let Some(block) = self.input.block() {
                // The same habit puts a comma after the braces.
                self.input.operator(",");
                return block.inner();
            }
        } else if let Some(block) = self.input.block() {
            return block.inner();
        } else {
            self.input
                .expected("`{`", format!("write `{section} {{ .. }}`"), self.errors);
            if let Some(contents) = self.input.take_map(Token::inner) {
                return Some(contents);
            }
        }
        self.skip_section();
        None
    }

    fn states(&mut self, attrs: RawAttrs<'a>, keyword: &Token) {
        let attrs = attrs.read(Site::States, self.errors);
        if self.machine.states.is_empty() {
            self.machine.states_attrs = attrs;
            self.machine.has_regions |= keyword.is("regions");
        }
        match self.contents(if keyword.is("regions") {
            "regions"
        } else {
            "states"
        }) {
            Some(contents) => states::top_level(keyword, contents, &mut self.machine, self.errors),
            None => self.machine.gaps.states = true,
        }
    }

    fn events(&mut self, attrs: RawAttrs<'a>) {
        let starts_path = |t: &Token| t.word().is_some() || t.fragment().is_some();
        if self.input.peek().is_some_and(starts_path) || self.input.sees("::") {
            let attrs = attrs.read(Site::Events, self.errors);
            let others = attrs
                .passed
                .iter()
                .filter(|attr| attr.word != "doc")
                .map(|attr| attr.tokens);
            if let Some(stray) = attrs.derives.iter().copied().chain(others).next() {
                self.errors.error(
                    stray,
                    "this enum is declared elsewhere",
                    "put the attribute on its declaration",
                );
            }
            self.machine.events_attrs.options = attrs.options;
            let help = "write it as in `events input::Action;`";
            self.machine.shared_events = checked_type(&mut self.input, help, self.errors);
            self.machine.gaps.events |= self.machine.shared_events.is_none();
            return self.semicolon("events");
        }
        let attrs = attrs.read(Site::Events, self.errors);
        if self.machine.events.is_empty() {
            self.machine.events_attrs = attrs;
        }
        match self.contents("events") {
            Some(contents) => events::list(contents, &mut self.machine, self.errors),
            None => self.machine.gaps.events = true,
        }
    }

    fn transitions(&mut self, attrs: RawAttrs<'a>) {
        attrs.read(Site::Other("`transitions`"), self.errors);
        if let Some(contents) = self.contents("transitions") {
            rows::list(contents, &mut self.machine, self.errors);
        }
    }

    fn finish(mut self) -> Machine<'a> {
        let lacks = |section| !self.seen.contains(&section);
        let gaps = &mut self.machine.gaps;
        gaps.states |= lacks("states");

        if self.has_unknown_section {
            gaps.events |= lacks("events");
        } else if lacks("states") || lacks("transitions") {
            let missing = ["states", "transitions"]
                .into_iter()
                .filter(|name| lacks(name));
            let wrong = format!(
                "this machine has no {}",
                crate::rust::text::list(missing, "or")
            );
            let help = "the smallest machine is `states { Idle } transitions {}`";
            self.errors.error(self.input.place(), wrong, help);
        }
        self.machine
    }
}

fn starts_section(token: &Token) -> bool {
    token.is("regions") || token.is("async") || SECTIONS.iter().any(|section| token.is(section))
}

/// A type that is known to parse: a broken one would take the generated items down with it.
fn checked_type<'a>(
    input: &mut Cursor<'a>,
    help: &str,
    errors: &mut Diagnostics,
) -> Option<Code<'a>> {
    let ty = input.ty();

    if ty.is_empty() {
        input.expected("a type", help, errors);
    } else if types::is_type(ty) {
        return Some(ty);
    } else {
        errors.error(ty, "this is not a type", help);
    }
    None
}

//! `#[cfg]` on a state or an event, and `#[cfg_attr]` around an attribute that the macro reads.
//!
//! A macro can't evaluate a condition. So it is called again twice, once as if the condition held
//! and once as if it didn't, and the compiler drops one of the calls.

use std::collections::{HashMap, HashSet};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::diagnostics::Diagnostics;
use crate::parse;
use crate::rust::token::{self, Name, Token};
use crate::rust::{Cursor, cfg, text};
use crate::syntax::{Attrs, Code, Machine, Row};

const READ_BY_THE_MACRO: [&str; 6] = ["allow", "cfg", "cfg_attr", "derive", "fsm", "serde"];

/// The two calls for the first such condition in the machine, if it has any.
pub fn split(runtime: &TokenStream, machine: Code) -> Option<TokenStream> {
    let mut errors = Diagnostics::default();
    let (condition, [with, without]) = match first_cfg_attr(machine) {
        Some(condition) => {
            let text = text::line(condition);
            (
                condition,
                [true, false].map(|holds| assume(machine, &text, holds)),
            )
        }
        None => split_at_cfg(machine, &mut errors)?,
    };
    let (condition, errors) = (token::stream(condition), errors.into_errors());
    Some(quote! {
        #[cfg(#condition)]
        #runtime::__private::expand! { #runtime #with }
        #[cfg(not(#condition))]
        #runtime::__private::expand! { #runtime #without }
        #errors
    })
}

fn first_cfg_attr(code: Code<'_>) -> Option<Code<'_>> {
    let is_read = |attr: Code| {
        let word = token::unwrap_fragment(attr).first().and_then(Token::word);
        word.is_some_and(|word| READ_BY_THE_MACRO.contains(&word))
    };
    (0..code.len()).find_map(|at| match cfg::conditional(&code[at..]) {
        Some((condition, attrs)) => (token::split_commas(attrs).any(is_read)
            && cfg::is_condition(condition))
        .then_some(condition),
        None => code[at].inner().and_then(first_cfg_attr),
    })
}

/// The code as it is where the condition holds, or where it doesn't.
fn assume(mut code: Code, condition: &str, holds: bool) -> TokenStream {
    let mut output = TokenStream::new();
    while let [first, rest @ ..] = code {
        match cfg::conditional(code).filter(|(found, _)| text::line(found) == condition) {
            Some((_, attrs)) => {
                for attr in token::split_commas(attrs).filter(|_| holds) {
                    first.to_tokens(&mut output);
                    rest[0].around(token::stream(attr)).to_tokens(&mut output);
                }
                code = &rest[1..];
            }
            None => {
                match first.inner() {
                    Some(inner) => first
                        .around(assume(inner, condition, holds))
                        .to_tokens(&mut output),
                    None => first.to_tokens(&mut output),
                }
                code = rest;
            }
        }
    }
    output
}

/// The first condition on a state or an event, and the machine where it holds and where it doesn't.
fn split_at_cfg<'a>(
    tokens: Code<'a>,
    errors: &mut Diagnostics,
) -> Option<(Code<'a>, [TokenStream; 2])> {
    if !token::any_deep(tokens, &|token| token.is("cfg")) {
        return None;
    }
    let machine = parse::machine(tokens, &[], &mut Diagnostics::default());
    let states = crate::syntax::all_states(&machine.states);
    let states = states.iter().map(|state| (state.tokens, &state.attrs));
    let declared: Vec<_> = states
        .chain(
            machine
                .events
                .iter()
                .map(|event| (event.tokens, &event.attrs)),
        )
        .collect();
    let (_, condition) = declared
        .iter()
        .find_map(|(_, attrs)| conditions(attrs).next())?;

    let (mut with, mut without) = (Cuts::new(condition), Cuts::new(condition));
    let rows = machine.rows.iter().map(|row| (row.tokens, &row.attrs));
    for (item, attrs) in declared.into_iter().chain(rows) {
        if implies(attrs, condition) {
            without.add(item);
        }
        let is_same = |(_, other): &(Code, Code)| text::line(other) == text::line(condition);
        conditions(attrs)
            .filter(is_same)
            .for_each(|(attr, _)| with.add(attr));
    }
    for row in refuse_rows(&machine, condition, errors) {
        without.add(row.tokens);
    }
    without.cuts_statements = true;
    Some((condition, [with.apply(tokens, 0), without.apply(tokens, 0)]))
}

/// Each `#[cfg(..)]`, with its condition.
fn conditions<'a>(attrs: &Attrs<'a>) -> impl Iterator<Item = (Code<'a>, Code<'a>)> {
    (attrs.passed.iter()).filter_map(|attr| Some((attr.tokens, cfg::condition(attr.tokens)?)))
}

/// Whether what has these attributes exists only where the condition holds.
fn implies(attrs: &Attrs, condition: Code) -> bool {
    let own: Vec<_> = conditions(attrs)
        .flat_map(|(_, own)| cfg::terms(own))
        .collect();
    !own.is_empty() && cfg::terms(condition).iter().all(|term| own.contains(term))
}

/// Reports and gives the rows that lack the condition, but name something that needs it.
fn refuse_rows<'m, 'a>(
    machine: &'m Machine<'a>,
    condition: Code,
    errors: &mut Diagnostics,
) -> Vec<&'m Row<'a>> {
    let mut states = HashSet::new();
    for state in crate::syntax::all_states(&machine.states) {
        if implies(&state.attrs, condition) {
            states.extend(
                crate::syntax::all_states(std::slice::from_ref(state))
                    .iter()
                    .map(|it| it.name.text),
            );
        }
    }
    let needs_it = machine
        .events
        .iter()
        .filter(|event| implies(&event.attrs, condition));
    let mut events: HashSet<_> = needs_it.map(|event| event.name.text).collect();
    // A name may be declared again under another condition.
    let count = |names: &mut dyn Iterator<Item = &str>, name: &str| {
        names.filter(|other| *other == name).count()
    };
    let all_states = crate::syntax::all_states(&machine.states);
    states.retain(|name| count(&mut all_states.iter().map(|it| it.name.text), name) == 1);
    events.retain(|name| count(&mut machine.events.iter().map(|it| it.name.text), name) == 1);

    let mut refused = Vec::new();
    for row in machine
        .rows
        .iter()
        .filter(|row| !implies(&row.attrs, condition))
    {
        let state = states_in(row).find(|name| states.contains(name.text));
        let mut named_events = row.trigger.event_patterns().iter().filter_map(|it| it.name);
        if let Some(name) = state.or_else(|| named_events.find(|name| events.contains(name.text))) {
            let cfg = format!("#[cfg({})]", text::line(condition));
            errors.error(
                name,
                format!("`{name}` exists only under `{cfg}`"),
                format!("put `{cfg}` on this row too"),
            );
            refused.push(row);
        }
    }
    refused
}

fn states_in<'a>(row: &Row<'a>) -> impl Iterator<Item = Name<'a>> {
    let sources = row.source.parts.iter().flat_map(|part| {
        part.state
            .into_iter()
            .chain(part.conditions.iter().map(|it| it.state))
    });
    sources.chain(
        row.body
            .targets
            .iter()
            .flat_map(|it| &it.places)
            .map(|it| it.state),
    )
}

/// Runs of tokens to leave out.
struct Cuts {
    /// The length of each, by the order of its first token.
    lengths: HashMap<usize, usize>,
    condition: String,
    /// The statements under the condition go too, as they may name what is left out.
    cuts_statements: bool,
}

impl Cuts {
    fn new(condition: Code) -> Self {
        Self {
            lengths: HashMap::new(),
            condition: text::line(condition),
            cuts_statements: false,
        }
    }

    fn add(&mut self, run: Code) {
        self.lengths
            .extend(run.first().map(|first| (first.order, run.len())));
    }

    fn apply(&self, code: Code, depth: usize) -> TokenStream {
        let mut input = Cursor::new(code);
        let mut output = TokenStream::new();
        while let Some(token) = input.peek() {
            if let Some(length) = self.lengths.get(&token.order) {
                input.take(*length);
                input.operator(",");
            } else if let Some(after) = self.skip_statement(input) {
                input = after;
            } else if depth > 0 && self.empties_children(input.rest()) {
                input.take(2);
                input.operator(",");
            } else {
                input.take(1);
                match token.inner() {
                    Some(inner) => token
                        .around(self.apply(inner, depth + 1))
                        .to_tokens(&mut output),
                    None => token.to_tokens(&mut output),
                }
            }
        }
        output
    }

    /// Only one that uses `fsm`, and so stands in the user's code. The compiler drops the others.
    fn skip_statement<'a>(&self, mut input: Cursor<'a>) -> Option<Cursor<'a>> {
        cfg::condition(input.rest())
            .filter(|it| self.cuts_statements && text::line(it) == self.condition)?;
        let statement = input.whole_statement();
        let is_list = statement.iter().any(|token| token.is_punct(','))
            || token::find(statement, "=>").is_some();
        (!is_list && token::any_deep(statement, &|token| token.is("fsm"))).then_some(input)
    }

    /// Whether this starts a `states` or `regions` with nothing left in it, so that its parent is a leaf.
    fn empties_children(&self, code: Code) -> bool {
        let [word, block, ..] = code else {
            return false;
        };
        let mut children = Cursor::new(block.braces().unwrap_or_default());
        if !(word.is("states") || word.is("regions")) || children.is_done() {
            return false;
        }
        while let Some(length) = children
            .peek()
            .and_then(|first| self.lengths.get(&first.order))
        {
            children.take(*length);
            children.operator(",");
        }
        children.is_done()
    }
}

//! The machine as constant data for the inspector, with the line of each state, wait and row.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{place, probes};
use crate::emit::describe::graph::distinct_targets;
use crate::emit::shared::attrs;
use crate::emit::shared::printer::{Printer, number};
use crate::model::{Alternative, Row, RowId, StateId};
use crate::plan::{self, Wait};
use crate::rust::text;
use crate::rust::token::{Name, Token};
use crate::syntax::{Code, Trigger, Until};

/// The events by number: those declared, or those of a shared enum that rows name.
pub struct Events<'m> {
    pub names: Vec<Name<'m>>,
    numbers: HashMap<&'m str, usize>,
}

impl<'m> Events<'m> {
    pub fn new(p: &Printer<'m>) -> Self {
        let declared = p.machine.events.iter().map(|event| event.name);
        let patterns = p
            .machine
            .rows
            .iter()
            .flat_map(|row| row.trigger.event_patterns());
        let mut events = Self {
            names: Vec::new(),
            numbers: HashMap::new(),
        };
        for name in declared.chain(patterns.filter_map(|pattern| pattern.name)) {
            events.numbers.entry(name.text).or_insert_with(|| {
                events.names.push(name);
                events.names.len() - 1
            });
        }
        events
    }

    pub fn number(&self, name: Name) -> usize {
        self.numbers[name.text]
    }
}

/// Whether the page can make the event of this number. A shared enum's variants are unknown.
pub fn can_send(p: &Printer, event: usize) -> bool {
    let declared = p.machine.events.get(event);
    declared.is_some_and(|event| {
        event
            .payload
            .and_then(Token::inner)
            .is_none_or(<[_]>::is_empty)
    })
}

pub fn can_force(p: &Printer, state: StateId) -> bool {
    p.tree[state].is_leaf() && p.tree[state].required_field().is_none()
}

/// An expression of the type `declared::Machine`.
pub fn machine(p: &Printer, events: &Events) -> TokenStream {
    let syntax = p.machine.syntax;
    let name = p.names.machine.to_string();
    let first = syntax
        .name
        .or(p.tree.states.first().map(|state| state.name));
    let span = first.map_or_else(Span::call_site, |name| name.token.span());
    let (file, line, regions) = (
        quote_spanned!(span=> ::core::file!()),
        quote_spanned!(span=> ::core::line!()),
        syntax.has_regions,
    );
    let states = (0..p.tree.states.len()).map(|state| self::state(p, state));
    let names = events.names.iter().enumerate().map(|(at, name)| {
        let (name, can_send) = (name.text, can_send(p, at));
        quote!((#name, #can_send))
    });
    let rivals = plan::rivals(p.machine, &p.plan.events, &p.plan.destinations);
    let rows = p
        .machine
        .rows
        .iter()
        .zip(place::of_rows(&p.machine.rows))
        .map(|(row, place)| self::row(row, &place, events, &rivals[row.id]));
    quote! {
        __declared::Machine {
            name: #name,
            module: ::core::module_path!(),
            file: #file,
            package: ::core::option_env!("CARGO_MANIFEST_DIR"),
            line: #line,
            regions: #regions,
            states: &[#(#states),*],
            events: &[#(#names),*],
            rows: &[#(#rows),*],
            registration: __declared::Registration::new(),
        }
    }
}

fn numbers(values: impl IntoIterator<Item = usize>) -> TokenStream {
    let values = values.into_iter().map(number);
    quote!(&[#(#values),*])
}

fn optional(value: Option<usize>) -> TokenStream {
    value
        .map(number)
        .map_or(quote!(__fsm::None), |value| quote!(__fsm::Some(#value)))
}

fn state(p: &Printer, id: StateId) -> TokenStream {
    let state = &p.tree[id];
    let (name, place, parent) = (
        state.name.text,
        place::of(Some(state.name.token)),
        optional(state.parent),
    );
    let (regions, can_force) = (state.has_regions, can_force(p, id));
    let (needs_data, is_final) = (state.required_field().is_some(), state.is_final);
    let scripts = p.plan.scripts.iter().filter(|script| script.state == id);
    let waits = scripts.flat_map(|script| &script.waits).map(wait);
    quote! {
        __declared::State {
            name: #name, place: #place, parent: #parent, regions: #regions, can_force: #can_force,
            needs_data: #needs_data, is_final: #is_final, waits: &[#(#waits),*],
        }
    }
}

fn wait(wait: &Wait) -> TokenStream {
    let text = match wait.until {
        Until::Update => "wait".to_owned(),
        Until::Time(length) => format!("wait {}", text::line(length)),
        Until::Event(pattern, _) => format!("wait + {}", text::line(pattern)),
        Until::Heard(pattern) => format!("wait + {} (it has come)", text::line(pattern)),
        Until::Run(run) => format!("run {}", run.field),
        Until::Ran(run) => format!("run {} (it has ended)", run.field),
        Until::Holds(condition) => format!("wait until {}", text::line(condition)),
    };
    let place = place::of(Some(wait.word));
    quote!((#text, #place))
}

fn row(row: &Row, place: &TokenStream, events: &Events, rivals: &BTreeSet<RowId>) -> TokenStream {
    let (source, polled, effect) = (text::line(row.source), row.is_polled(), effect(row));
    let worded = |word: &str, code: Code| format!("{word} {}", text::line(code));
    let mut guard = row
        .guard
        .map(|guard| worded("if", guard))
        .unwrap_or_default();
    let trigger = match *row.trigger {
        Trigger::Event(pattern, _) => worded("+", pattern),
        Trigger::After(length) => worded("after", length),
        Trigger::AfterOnce(length) => worded("after once", length),
        Trigger::Failed(_, []) => "failed".to_owned(),
        Trigger::Failed(_, pattern) => format!("failed({})", text::line(pattern)),
        Trigger::Done(_) => "done".to_owned(),
        Trigger::For(length) => {
            guard += &worded(" for", length);
            String::new()
        }
        Trigger::None => String::new(),
    };
    let named: Option<Vec<_>> = row
        .trigger
        .event_patterns()
        .iter()
        .map(|it| it.name)
        .collect();
    let events = numbers(
        named
            .unwrap_or_default()
            .into_iter()
            .map(|name| events.number(name)),
    );
    let sources = row.alternatives.iter().map(self::source);
    let targets: BTreeSet<_> = row
        .known_targets()
        .flat_map(|target| target.states())
        .collect();
    let (targets, rivals) = (numbers(targets), numbers(rivals.iter().copied()));
    let branches = probes::branches(row).into_iter().map(|(text, at)| {
        let targets = numbers(row.targets[at].iter().flat_map(|target| target.states()));
        quote!((#text, #targets))
    });
    let cfg = attrs::passed(row.attrs, |attr| attr.word == "cfg");
    let compiled = match cfg.is_empty() {
        true => quote!(true),
        false => quote!(!<[()]>::is_empty(&[#cfg ()])),
    };
    quote! {
        __declared::Row {
            place: #place, source: #source, trigger: #trigger, guard: #guard, effect: #effect,
            polled: #polled, events: #events, sources: &[#(#sources),*], targets: #targets,
            branches: &[#(#branches),*], rivals: #rivals, compiled: #compiled,
        }
    }
}

fn effect(row: &Row) -> String {
    let mut effects: Vec<_> = distinct_targets(row.body)
        .map(|target| target.text())
        .collect();
    if row.body.defer.is_some() {
        effects.push(text::line(row.body.tokens));
    } else if row.body.can_stay {
        effects.push("stay".to_owned());
    }
    effects.join(" or ")
}

/// A condition with a pattern is left out where the pattern may be what decides it.
fn source(alternative: &Alternative) -> TokenStream {
    let [with, without] = [false, true].map(|is_negated| {
        let conditions = alternative
            .conditions
            .iter()
            .filter(|it| it.unless_fields.is_empty());
        numbers(
            conditions
                .filter(|it| it.is_negated == is_negated)
                .map(|it| it.state),
        )
    });
    let state = optional(alternative.state);
    quote!(__declared::Source { state: #state, with: #with, without: #without })
}

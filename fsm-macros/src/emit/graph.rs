//! `GRAPH`. It also holds every state that a row names as a path, which lets an editor go to its declaration.

use std::collections::HashSet;
use std::iter::once;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::Printer;
use super::attrs::passed;
use crate::model::{Alternative, Condition, Row};
use crate::rust::text;
use crate::rust::token::Name;
use crate::syntax::{Body, Entry, Op, Place, Target, Trigger};

pub fn constant(p: &Printer) -> TokenStream {
    let (runtime, id) = (&p.runtime, &p.names.id);
    let edges = p.machine.rows.iter().flat_map(|row| edges(p, row));
    let states = 0..p.tree.states.len();
    let scopes = once(None).chain(states.clone().map(Some));
    let regions = scopes
        .filter(|&scope| p.tree.has_regions_in(scope))
        .map(|scope| match scope.map(|parent| p.id(parent)) {
            Some(parent) => quote!(Some(#parent)),
            None => quote!(None),
        });
    let scripts = states.filter(|&state| p.tree[state].script.is_some());
    let regions = call_with_list("with_regions", regions);
    let scripts = call_with_list("with_scripts", scripts.map(|state| p.id(state)));
    quote! {
        /// The states and rows as data, for lookups and diagrams.
        pub const GRAPH: #runtime::graph::Graph<#id> = {
            use __fsm::graph::*;
            graph(&#id::ALL, #id::name, #id::parent, __fsm::StateId::index, &[#(#edges),*])
                #regions #scripts
        };
    }
}

fn edges(p: &Printer, row: &Row) -> Vec<TokenStream> {
    let cfg = passed(row.attrs, |attr| attr.word == "cfg");
    let guard = row.guard.map(text::line).unwrap_or_default();
    let trigger = trigger(row.trigger);
    let priority = (row.priority() != 0).then(|| {
        let priority = Literal::i32_unsuffixed(row.priority());
        quote!(.with_priority(#priority))
    });
    let edge = |source: &Alternative, target: Option<&Target>| {
        let from = source.name.map(|name| path(p, name));
        let start = match (from, target.and_then(plain_state)) {
            (Some(from), Some(to)) => {
                let to = path(p, to);
                quote!(edge(#from, #trigger, #guard, #to))
            }
            (from, _) => {
                let from = from.map(|from| quote!(.within(#from)));
                let effect = target.map_or_else(|| deferral(row.body), |it| effect(p, it));
                quote!(row(#trigger, #guard) #from #effect)
            }
        };
        let conditions = conditions(p, source);
        let later = target.iter().flat_map(|it| it.places.iter().skip(1));
        let later = call_with_list("also", later.map(|place| entry(p, place)));
        quote!(#cfg #start #later #conditions #priority)
    };

    let is_known =
        |target: &&Target| (target.places.iter()).all(|it| p.tree.find(it.state.text).is_some());
    let mut targets: Vec<_> = distinct_targets(row.body)
        .filter(is_known)
        .map(Some)
        .collect();
    if targets.is_empty() {
        targets.push(None);
    }
    let sources = (row.alternatives.iter()).filter(|it| it.name.is_some() == it.state.is_some());
    let pairs = sources.flat_map(|source| targets.iter().map(move |target| (source, *target)));
    pairs.map(|(source, target)| edge(source, target)).collect()
}

/// A state's id, with the span of the row's own mention of it.
fn path(p: &Printer, name: Name) -> TokenStream {
    let id = p.names.unaliased_id();
    quote!(#id::#name)
}

/// `.method(&[items])`, or nothing if there are none.
fn call_with_list(method: &str, items: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    let mut items = items.peekable();
    items.peek()?;
    let method = format_ident!("{method}");
    Some(quote!(.#method(&[#(#items),*])))
}

fn conditions(p: &Printer, source: &Alternative) -> TokenStream {
    let method_for = |condition: &Condition| match condition.is_negated {
        false => "and",
        true if condition.unless_fields.is_empty() => "and_not",
        true => "and_not_some",
    };
    let calls = ["and", "and_not", "and_not_some"].map(|method| {
        let conditions = source.conditions.iter();
        let conditions = conditions.filter(|it| method_for(it) == method);
        call_with_list(method, conditions.map(|it| path(p, it.name)))
    });
    quote!(#(#calls)*)
}

/// The first state of a target, if that is entered without history or the stack.
fn plain_state<'a>(target: &Target<'a>) -> Option<Name<'a>> {
    let first = target.places.first()?;
    (target.op == Op::Goto && first.entry == Entry::Initial).then_some(first.state)
}

fn effect(p: &Printer, target: &Target) -> TokenStream {
    match (target.op, target.places.first().map(|it| entry(p, it))) {
        (Op::Pop, _) | (_, None) => quote!(.then(Pop)),
        (Op::Goto, Some(entry)) => quote!(.then(Goto(#entry))),
        (Op::Push, Some(entry)) => quote!(.then(Push(#entry))),
        (Op::Reset, Some(entry)) => quote!(.then(Reset(#entry))),
    }
}

fn entry(p: &Printer, place: &Place) -> TokenStream {
    let state = path(p, place.state);
    match place.entry {
        Entry::Initial => quote!(Entry::State(#state)),
        Entry::History => quote!(Entry::History(#state)),
        Entry::DeepHistory => quote!(Entry::DeepHistory(#state)),
    }
}

fn deferral(body: &Body) -> TokenStream {
    match body.defer.map(|it| (it.time.map(text::line), it.retries)) {
        None => TokenStream::new(),
        Some((None, _)) => quote!(.then(Defer(None))),
        Some((Some(time), false)) => quote!(.then(Defer(Some(#time)))),
        Some((Some(time), true)) => quote!(.then(Retry(#time))),
    }
}

/// The runtime tells the kinds apart by the first letter.
fn trigger(trigger: &Trigger) -> String {
    match trigger {
        Trigger::Event(pattern, _) => format!("+ {}", text::line(pattern)),
        Trigger::After(time) => format!("after {}", text::line(time)),
        Trigger::AfterOnce(time) => format!("once {}", text::line(time)),
        Trigger::For(time) => format!("for {}", text::line(time)),
        Trigger::Done(_) => "done".to_owned(),
        Trigger::None => String::new(),
    }
}

/// A body's targets, less those that differ from an earlier one only in their fields.
pub fn distinct_targets<'a>(body: &'a Body<'a>) -> impl Iterator<Item = &'a Target<'a>> {
    let mut seen = HashSet::new();
    (body.targets.iter())
        .filter(move |target| body.targets.len() == 1 || seen.insert(target.text()))
}

//! `GRAPH`. It also holds every state that a row names as a path, which lets an editor go to its declaration.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Printer;
use super::attrs::passed;
use crate::model::{Alternative, Row};
use crate::rust::text;
use crate::syntax::{Body, Entry, Op, Target, Trigger};

pub fn constant(p: &Printer) -> TokenStream {
    let (runtime, id) = (&p.runtime, &p.names.id);
    let edges = p.machine.rows.iter().flat_map(|row| edges(p, row));
    p.inherent_impl([quote! {
        /// The states and rows as data, for lookups and diagrams.
        pub const GRAPH: #runtime::graph::Graph<#id> = {
            use #runtime::__private::graph::*;
            Graph::new(&#id::ALL, #id::name, #id::parent, &[#(#edges),*])
        };
    }])
}

fn edges(p: &Printer, row: &Row) -> Vec<TokenStream> {
    let id = p.names.unaliased_id();
    let cfg = passed(row.attrs, |attr| attr.word == "cfg");
    let (trigger, priority) = (
        trigger(row.trigger),
        Literal::i32_unsuffixed(row.priority()),
    );
    let guard = row.guard.map(text::line).unwrap_or_default();
    let edge = |source: &Alternative, effect: &TokenStream| {
        let from = source
            .name
            .map_or(quote!(None), |from| quote!(Some(#id::#from)));
        let except = source
            .conditions
            .iter()
            .filter(|it| it.is_negated)
            .map(|it| it.name);
        quote!(#cfg Edge::new(#from, &[#(#id::#except),*], #trigger, #guard, #priority, #effect))
    };

    let is_known =
        |target: &&Target| (target.places.iter()).all(|it| p.tree.find(it.state.text).is_some());
    let known = distinct_targets(row.body).filter(is_known);
    let mut effects: Vec<_> = known.map(|target| effect(p, target)).collect();
    if effects.is_empty() {
        effects.push(no_target(row.body));
    }
    let sources = (row.alternatives.iter()).filter(|it| it.name.is_some() == it.state.is_some());
    let pairs = sources.flat_map(|source| effects.iter().map(move |effect| (source, effect)));
    pairs.map(|(source, effect)| edge(source, effect)).collect()
}

fn effect(p: &Printer, target: &Target) -> TokenStream {
    let Some(place) = target.places.first() else {
        return quote!(Effect::Pop);
    };
    let (id, state) = (p.names.unaliased_id(), place.state);
    let entry = match place.entry {
        Entry::Initial => quote!(Entry::State(#id::#state)),
        Entry::History => quote!(Entry::History(#id::#state)),
        Entry::DeepHistory => quote!(Entry::DeepHistory(#id::#state)),
    };
    match target.op {
        Op::Goto | Op::Pop => quote!(Effect::Goto(#entry)),
        Op::Push => quote!(Effect::Push(#entry)),
        Op::Reset => quote!(Effect::Reset(#entry)),
    }
}

/// A body's targets, less those that differ from an earlier one only in their fields.
pub fn distinct_targets<'a>(body: &'a Body<'a>) -> impl Iterator<Item = &'a Target<'a>> {
    let mut seen = HashSet::new();
    (body.targets.iter())
        .filter(move |target| body.targets.len() == 1 || seen.insert(target.text()))
}

fn trigger(trigger: &Trigger) -> TokenStream {
    match trigger {
        Trigger::Event(pattern, _) => {
            let pattern = text::line(pattern);
            quote!(Trigger::Event(#pattern))
        }
        Trigger::After(time) | Trigger::AfterOnce(time) | Trigger::For(time) => {
            let time = text::line(time);
            quote!(Trigger::After(#time))
        }
        Trigger::Done(_) => quote!(Trigger::Done),
        Trigger::None => quote!(Trigger::Poll),
    }
}

fn no_target(body: &Body) -> TokenStream {
    match body.defer.map(|defer| defer.time.map(text::line)) {
        None => quote!(Effect::Stay),
        Some(None) => quote!(Effect::Defer(None)),
        Some(Some(time)) => quote!(Effect::Defer(Some(#time))),
    }
}

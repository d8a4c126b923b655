//! `GRAPH`. It also holds every state that a row names as a path, which lets an editor go to its declaration.

use std::collections::HashSet;
use std::iter::once;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use crate::emit::shared::attrs::passed;
use crate::emit::shared::printer::Printer;
use crate::model::{Alternative, Condition, Row};
use crate::rust::text;
use crate::rust::token::Name;
use crate::syntax::{Body, Entry, Op, Place, Target, Trigger};

/// Past this many rows, the graph is written for the compiler's speed and not for a reader.
const MOST_READABLE_ROWS: usize = 64;

fn is_large(p: &Printer) -> bool {
    p.machine.rows.len() > MOST_READABLE_ROWS
}

/// The graph, for another constant.
pub fn value(p: &Printer) -> TokenStream {
    match is_large(p) {
        true => quote!(Self::__graph::<()>()),
        false => quote!(Self::GRAPH),
    }
}

pub fn constant(p: &Printer) -> TokenStream {
    let (runtime, id) = (&p.runtime, &p.names.id);
    let ty = quote!(#runtime::graph::Graph<#id>);
    let edges: Vec<_> = p
        .machine
        .rows
        .iter()
        .flat_map(|row| edges(p, row))
        .collect();
    let (value, method) = if is_large(p) {
        // The compiler works out a constant in a generic function only if the program uses it.
        let graph = graph(p, &columns(p, &edges));
        (
            value(p),
            Some(quote!(const fn __graph<__Unused>() -> #ty #graph)),
        )
    } else {
        let edges = edges.iter().map(|edge| edge.expression(p));
        (graph(p, &quote!(&[#(#edges),*])), None)
    };
    quote! {
        /// The states and rows as data, for lookups and diagrams.
        pub const GRAPH: #ty = #value;

        #method
    }
}

/// A block.
fn graph(p: &Printer, edges: &TokenStream) -> TokenStream {
    let id = &p.names.id;
    let states = 0..p.tree.states.len();
    let scopes = once(None).chain(states.clone().map(Some));
    let regions = scopes
        .filter(|&scope| p.tree.has_regions_in(scope))
        .map(|scope| match scope.map(|parent| p.id(parent)) {
            Some(parent) => quote!(Some(#parent)),
            None => quote!(None),
        });
    let finals = states.clone().filter(|&state| p.tree[state].is_final);
    let finals = call_with_list("with_finals", finals.map(|state| p.id(state)));
    let scripts = states.filter(|&state| p.tree[state].script.is_some());
    let regions = call_with_list("with_regions", regions);
    let scripts = call_with_list("with_scripts", scripts.map(|state| p.id(state)));
    quote!({
        use __fsm::graph::*;
        graph(&#id::ALL, #id::name, #id::parent, __fsm::StateId::index, #edges) #regions #scripts #finals
    })
}

struct Edge<'m> {
    cfg: TokenStream,
    trigger: String,
    guard: String,
    start: Start<'m>,
    /// The calls for each way in which it differs from that.
    methods: TokenStream,
}

enum Start<'m> {
    Between(Name<'m>, Name<'m>),
    /// The calls that give it its source and its effect.
    Other(TokenStream),
}

impl Edge<'_> {
    fn expression(&self, p: &Printer) -> TokenStream {
        let Self {
            cfg,
            trigger,
            guard,
            methods,
            ..
        } = self;
        let id = p.names.unaliased_id();
        match &self.start {
            Start::Between(from, to) => {
                quote!(#cfg edge(#id::#from, #trigger, #guard, #id::#to) #methods)
            }
            Start::Other(calls) => quote!(#cfg row(#trigger, #guard) #calls #methods),
        }
    }
}

fn columns(p: &Printer, edges: &[Edge]) -> TokenStream {
    let (id, any) = (p.names.unaliased_id(), &p.variant(0));
    let cfgs: Vec<_> = edges.iter().map(|edge| &edge.cfg).collect();
    let mut others = Vec::new();
    let cells = edges.iter().map(|edge| match edge.start {
        Start::Between(from, to) if edge.methods.is_empty() => {
            ((from.ident, to.ident), (&*edge.trigger, &*edge.guard))
        }
        _ => {
            others.push(edge.expression(p));
            ((any, any), ("*", ""))
        }
    });
    let ((sources, targets), (triggers, guards)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
        cells.unzip();
    quote!(const {
        &columns(
            &[#(#cfgs #id::#sources),*],
            &[#(#cfgs #triggers),*],
            &[#(#cfgs #guards),*],
            &[#(#cfgs #id::#targets),*],
            &[#(#others),*],
        )
    })
}

fn edges<'m>(p: &Printer, row: &'m Row<'m>) -> Vec<Edge<'m>> {
    let cfg = passed(row.attrs, |attr| attr.word == "cfg");
    let guard = row.guard.map(text::line).unwrap_or_default();
    let trigger = trigger(row.trigger);
    let priority = (row.priority() != 0).then(|| {
        let priority = Literal::i32_unsuffixed(row.priority());
        quote!(.with_priority(#priority))
    });
    let edge = |source: &Alternative<'m>, target: Option<&Target<'m>>| {
        let start = match (source.name, target.and_then(plain_state)) {
            (Some(from), Some(to)) => Start::Between(from, to),
            (from, _) => {
                let from = from
                    .map(|from| path(p, from))
                    .map(|from| quote!(.within(#from)));
                let effect = target.map_or_else(|| deferral(row.body), |it| effect(p, it));
                Start::Other(quote!(#from #effect))
            }
        };
        let conditions = conditions(p, source);
        let later = target.iter().flat_map(|it| it.places.iter().skip(1));
        let later = call_with_list("also", later.map(|place| entry(p, place)));
        Edge {
            cfg: cfg.clone(),
            trigger: trigger.clone(),
            guard: guard.clone(),
            start,
            methods: quote!(#later #conditions #priority),
        }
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
    match body.defer.map(|it| it.time.map(text::line)) {
        None => TokenStream::new(),
        Some(None) => quote!(.then(Defer(None))),
        Some(Some(time)) => quote!(.then(Defer(Some(#time)))),
    }
}

/// The runtime tells the kinds apart by the first letter.
fn trigger(trigger: &Trigger) -> String {
    match trigger {
        Trigger::Event(pattern, _) => format!("+ {}", text::line(pattern)),
        Trigger::After(time) => format!("after {}", text::line(time)),
        Trigger::AfterOnce(time) => format!("once {}", text::line(time)),
        Trigger::For(time) => format!("for {}", text::line(time)),
        Trigger::Failed(_, pattern) => format!("!{}", text::line(pattern)),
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

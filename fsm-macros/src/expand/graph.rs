//! `GRAPH`. It also holds every state that a row names as a path, which lets an editor go to its declaration.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::enums::passed;
use crate::model::Row;
use crate::rust::text;
use crate::rust::token::Name;
use crate::syntax::{Body, Entry, Op, SourcePart, Target, Trigger};

impl Generator<'_> {
    pub(super) fn graph(&self) -> TokenStream {
        let (runtime, machine, id) = (&self.runtime, &self.names.machine, &self.names.id);
        let edges = self.plain_table().unwrap_or_else(|| {
            let mut edges = Vec::new();
            for row in &self.machine.rows {
                edges.append(&mut self.edges(row));
            }
            quote!([#(#edges),*])
        });
        let lints = self.impl_lints();
        quote! {
            #lints
            impl #machine {
                /// The states and rows as data, for lookups and diagrams.
                pub const GRAPH: #runtime::graph::Graph<#id> = {
                    use #runtime::__private::graph::*;
                    Graph::new(&#id::ALL, #id::name, #id::parent, &#edges)
                };
            }
        }
    }

    /// The edges of a machine in which every row is just `A + Event => B`.
    /// Large, generated machines are like that, and tuples are quicker to check than calls.
    fn plain_table(&self) -> Option<TokenStream> {
        let id = self.unaliased_id();
        let tuple = |row: &Row| {
            let syntax = row.syntax;
            let ([source], Trigger::Event(event, _), [target]) = (
                &syntax.source.parts[..],
                &syntax.trigger,
                &syntax.body.targets[..],
            ) else {
                return None;
            };
            let (from, to) = plain_ends(row, source, Some(target))?;
            let event = text::line(event);
            (row.is_sound && row.is_unconditional()).then(|| quote!((#id::#from, #event, #id::#to)))
        };
        let tuples: Vec<_> = self.machine.rows.iter().map(tuple).collect::<Option<_>>()?;
        Some(quote!(Edge::table([#(#tuples),*])))
    }

    /// Each is one call, because type-checking these is much of the cost of a large machine.
    fn edges(&self, row: &Row) -> Vec<TokenStream> {
        let (syntax, id) = (row.syntax, self.unaliased_id());
        let cfg = passed(&syntax.attrs, |attr| attr.word == "cfg");
        let trigger = trigger(&syntax.trigger);
        let guard = Literal::string(&syntax.guard.map(text::line).unwrap_or_default());
        let edge = |part: &SourcePart, target: Option<&Target>| {
            if let Some((from, to)) = plain_ends(row, part, target) {
                return quote!(#cfg Edge::goto(#id::#from, #trigger, #guard, #id::#to));
            }
            let from = part
                .state
                .map_or(quote!(None), |from| quote!(Some(#id::#from)));
            let except = part
                .conditions
                .iter()
                .map(|it| &it.state)
                .filter(|name| self.is_state(name));
            let priority = Literal::i32_unsuffixed(row.priority());
            let effect = target.map_or_else(|| no_target(&syntax.body), |it| self.effect(it));
            quote!(#cfg Edge::new(#from, &[#(#id::#except),*], #trigger, #guard, #priority, #effect))
        };

        let is_known = |name: Option<Name>| name.is_none_or(|name| self.is_state(&name));
        let known = distinct_targets(&syntax.body).filter(|target| is_known(target.state()));
        let mut targets: Vec<_> = known.map(Some).collect();
        if targets.is_empty() {
            targets.push(None);
        }
        let parts = syntax
            .source
            .parts
            .iter()
            .filter(|part| is_known(part.state));
        let mut edges = Vec::new();
        for part in parts {
            for target in &targets {
                edges.push(edge(part, *target));
            }
        }
        edges
    }

    fn effect(&self, target: &Target) -> TokenStream {
        let (id, state) = (self.unaliased_id(), target.state());
        let entry = match target.entry() {
            Entry::Initial => quote!(Entry::State(#id::#state)),
            Entry::History => quote!(Entry::History(#id::#state)),
            Entry::DeepHistory => quote!(Entry::DeepHistory(#id::#state)),
        };
        match target.op {
            Op::Goto => quote!(Effect::Goto(#entry)),
            Op::Push => quote!(Effect::Push(#entry)),
            Op::Reset => quote!(Effect::Reset(#entry)),
            Op::Pop => quote!(Effect::Pop),
        }
    }

    fn is_state(&self, name: &Name) -> bool {
        self.tree.find(name.text).is_some()
    }
}

/// A body's targets, less those that differ from an earlier one only in their fields.
pub fn distinct_targets<'a>(body: &'a Body<'a>) -> impl Iterator<Item = &'a Target<'a>> {
    let mut seen = HashSet::new();
    body.targets
        .iter()
        .filter(move |target| body.targets.len() == 1 || seen.insert(target.text()))
}

/// The two states of an ordinary transition that has no `!` and no priority.
fn plain_ends<'a>(
    row: &Row,
    part: &SourcePart<'a>,
    target: Option<&Target<'a>>,
) -> Option<(Name<'a>, Name<'a>)> {
    let target = target.filter(|it| it.op == Op::Goto && it.entry() == Entry::Initial)?;
    let is_plain = part.conditions.is_empty() && row.priority() == 0;
    part.state.zip(target.state()).filter(|_| is_plain)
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

//! The routes again, for an event that moves several regions at once.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::behaviour::moving::follow::{choose, first_leaf, general, pattern, print};
use crate::emit::behaviour::moving::steps::{Ends, Steps};
use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::emit::types::next;
use crate::model::Lane;
use crate::plan::{Part, Routes, Stage, Step, entering, exiting, stages};

pub fn method(p: &Printer) -> TokenStream {
    if !p.plan.shares_routes() {
        return TokenStream::new();
    }
    let (lanes, before) = (p.tree.lanes_in(None), Active::of_ids(p, quote!(__from)));
    let is_announced =
        |lane: &Lane| p.machine.on_transition.is_some() && in_lane(p, *lane).next().is_some();
    let announced: Vec<_> = lanes.clone().filter(is_announced).map(ends).collect();
    let one = Ends::One {
        from: Some(quote!(__from)),
        to: quote!(__to),
    };
    let announce = Steps::of_hooks(p, one).print(&[Step::Announce]);

    let stages = stages(lanes.clone()).filter_map(|(stage, lane)| match stage {
        Stage::Exiting => exits(p, &before, lane),
        Stage::Entering => entries(p, &before, lane),
        Stage::Announcing => {
            let ends = ends(lane);
            is_announced(&lane)
                .then(|| quote!(if let __fsm::Some((__from, __to)) = #ends { #announce }))
        }
    });
    let (targets, now, first) = (lanes.clone().map(target), p.now().leaves, before.leaf(0));
    let (id, next, context) = (&p.names.id, p.next_type(), &p.context.inner.param);
    let (moment, without_routes) = (p.moment_param(), without_routes(p));
    quote! {
        #[allow(unreachable_patterns)]
        #[inline(always)]
        fn __follow_several(&mut self, __next: #next, #moment, #context) -> __fsm::Moved<#id> {

            #without_routes
            let (__from, [#(#targets),*]) = (#now, __next.by_lane());
            let mut __moved = __fsm::Moved::not_yet(#first);
            #(let mut #announced = __fsm::None;)*
            #(#stages)*
            __moved
        }
    }
}

fn without_routes(p: &Printer) -> Option<TokenStream> {
    let has_route = |id: &usize| {
        (p.plan.routes)
            .binary_search_by_key(id, |it| it.destination)
            .is_ok()
    };
    let others = p
        .plan
        .shared_destinations
        .iter()
        .filter(|id| !has_route(id));
    let others: Vec<_> = others.map(|id| pattern(p, *id, false)).collect();
    let (has_other, general) = (next::has(p, &quote!(#(#others)|*)), general(p));
    (!others.is_empty()).then(|| quote!(if #has_other { return #general; }))
}

fn exits(p: &Printer, before: &Active, lane: Lane) -> Option<TokenStream> {
    let straight = |id, part: &Part, steps: &[Step]| print(p, id, part, &exiting(steps));
    let has_exits = |routes: &&Routes| routes.any_steps(&|steps| !exiting(steps).is_empty());
    let arms = in_lane(p, lane).filter(has_exits).map(|routes| {
        let (pattern, body) = (
            pattern(p, routes.destination, false),
            choose(before, routes, &straight),
        );
        quote!(__fsm::Some(#pattern) => #body)
    });
    let (arms, target): (TokenStream, _) = (arms.collect(), target(lane));
    (!arms.is_empty()).then(|| quote!(match &#target { #arms _ => {} }))
}

fn entries(p: &Printer, before: &Active, lane: Lane) -> Option<TokenStream> {
    let straight = |id, part: &Part, steps: &[Step]| {
        let (from, to) = (before.leaf(part.lanes.start), first_leaf(p, part));
        let ends = p.machine.on_transition.iter().map(|_| ends(lane));
        let steps = print(p, id, part, &entering(steps));
        quote!(#steps #(#ends = __fsm::Some((#from, #to));)* __moved.add(#to);)
    };
    let arms = in_lane(p, lane).map(|routes| {
        let (pattern, body) = (
            pattern(p, routes.destination, true),
            choose(before, routes, &straight),
        );
        quote!(__fsm::Some(#pattern) => #body)
    });
    let (arms, target): (TokenStream, _) = (arms.collect(), target(lane));
    (!arms.is_empty()).then(|| quote!(match #target { #arms _ => {} }))
}

fn is_shared(p: &Printer, routes: &Routes) -> bool {
    p.plan.shared_destinations.contains(&routes.destination)
}

fn in_lane<'p>(p: &'p Printer, lane: Lane) -> impl Iterator<Item = &'p Routes> {
    let shared = p.plan.routes.iter().filter(|routes| is_shared(p, routes));
    shared.filter(move |routes| p.plan.destinations[routes.destination].lane(p.tree) == lane)
}

fn target(lane: Lane) -> Ident {
    format_ident!("__target_{lane}")
}

fn ends(lane: Lane) -> Ident {
    format_ident!("__ends_{lane}")
}

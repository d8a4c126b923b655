//! `follow`, which takes the target that a row has just named by its route.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::active::Active;
use super::next::Variant;
use super::pieces::Match;
use super::steps::{Ends, Steps};
use super::store::Entering;
use super::transition::{declare_from, signature};
use super::{Printer, next};
use crate::model::Lane;
use crate::plan::{Branch, DestinationId, Part, Routes, Step, To};
use crate::syntax::{HookKind, Op};

pub fn method(p: &Printer) -> Option<TokenStream> {
    if p.plan.routes.is_empty() {
        return None;
    }
    let (signature, context) = (signature(p, &quote!(follow)), &p.context.rules.arg);
    let general = quote!(__fsm::Rules::transition(self, __next, __overshoot, #context));
    let body = match p.tree.has_regions {
        true => several_targets(p, &general),
        false => one_target(p, &general),
    };
    Some(quote!(#[allow(unreachable_patterns)] #[inline(always)] #signature { #body }))
}

fn one_target(p: &Printer, general: &TokenStream) -> TokenStream {
    let straight = |id, part: &Part, steps: &[Step]| {
        let (from, steps, to) = (
            declare_from(p),
            print(p, id, part, steps),
            first_leaf(p, part),
        );
        quote!(#from #steps __fsm::Moved::to(#to))
    };
    let arms = p.plan.routes.iter().map(|routes| {
        let pattern = pattern(p, routes.destination, true);
        let body = choose(&p.now(), routes, &straight);
        quote!(#pattern => #body)
    });
    let (owner, context) = (&p.names.target, &p.context.inner.arg);
    let pop = (p.variants.own()).find(|(id, _)| p.plan.destinations[*id].target.op == Op::Pop);
    let pop = pop.map(|(_, Variant { name, .. })| quote!(#owner::#name => self.__pop(#context),));
    let choice = Match {
        subject: &quote!(__next),
        others: quote!(__next),
        otherwise: Some(general.clone()),
    };
    choice.of(arms.chain(pop))
}

/// The exits of all the routes come first, then the rest of each, and then `on transition`.
fn several_targets(p: &Printer, general: &TokenStream) -> TokenStream {
    let (lanes, before) = (p.tree.lanes_in(None), Active::of_ids(p, quote!(__from)));
    let target = |lane: Lane| format_ident!("__target_{lane}");
    let ends = |lane: Lane| format_ident!("__ends_{lane}");
    let in_lane = |lane| {
        (p.plan.routes.iter())
            .filter(move |it| p.plan.destinations[it.destination].lane(p.tree) == lane)
    };
    let announces = p.machine.on_transition.is_some();
    let middle = |steps: &[Step]| {
        steps
            .iter()
            .position(|step| *step == Step::MakeParents)
            .unwrap_or(0)
    };

    let exits = lanes.clone().rev().map(|lane| {
        let is_exit = |step: &&Step| **step != Step::MakeLeaves;
        let exits = |id, part: &Part, steps: &[Step]| {
            print(
                p,
                id,
                part,
                &steps[..middle(steps)]
                    .iter()
                    .filter(is_exit)
                    .cloned()
                    .collect::<Vec<_>>(),
            )
        };
        let has_exits = |routes: &&Routes| {
            routes.any_steps(&|steps| steps[..middle(steps)].iter().any(|it| is_exit(&it)))
        };
        let arms = in_lane(lane).filter(has_exits).map(|routes| {
            let (pattern, body) = (
                pattern(p, routes.destination, false),
                choose(&before, routes, &exits),
            );
            quote!(__fsm::Some(#pattern) => #body)
        });
        let (arms, target): (TokenStream, _) = (arms.collect(), target(lane));
        (!arms.is_empty()).then(|| quote!(match &#target { #arms _ => {} }))
    });
    let entries = lanes.clone().map(|lane| {
        let rest = |id, part: &Part, steps: &[Step]| {
            let later = steps[middle(steps)..]
                .iter()
                .filter(|step| **step != Step::Announce);
            let steps: Vec<_> = [Step::MakeLeaves].iter().chain(later).cloned().collect();
            let (steps, from, to) = (
                print(p, id, part, &steps),
                before.leaf(part.lanes.start),
                first_leaf(p, part),
            );
            let ends = announces.then(|| ends(lane)).into_iter();
            quote!(#steps #(#ends = __fsm::Some((#from, #to));)* __moved.add(#to);)
        };
        let arms = in_lane(lane).map(|routes| {
            let (pattern, body) = (
                pattern(p, routes.destination, true),
                choose(&before, routes, &rest),
            );
            quote!(__fsm::Some(#pattern) => #body)
        });
        let (arms, target): (TokenStream, _) = (arms.collect(), target(lane));
        (!arms.is_empty()).then(|| quote!(match #target { #arms _ => {} }))
    });
    let announced: Vec<_> = lanes
        .clone()
        .filter(|lane| announces && in_lane(*lane).next().is_some())
        .map(ends)
        .collect();
    let one = Ends::One {
        from: Some(quote!(__from)),
        to: quote!(__to),
    };
    let announce = Steps::of_hooks(p, one).print(&[Step::Announce]);

    let (targets, now, first) = (lanes.clone().map(target), p.now().leaves, before.leaf(0));
    let is_beyond_routes = is_beyond_routes(p).into_iter();
    quote! {
        #(if #is_beyond_routes { return #general; })*
        let (__from, [#(#targets),*]) = (#now, __next.by_lane);
        let mut __moved = __fsm::Moved::not_yet(#first);
        #(let mut #announced = __fsm::None;)*
        #(#exits)*
        #(#entries)*
        #(if let __fsm::Some((__from, __to)) = #announced { #announce })*
        __moved
    }
}

/// Whether `__next` has a target without a route, or several that an `enter` hook must see in place together.
fn is_beyond_routes(p: &Printer) -> Option<TokenStream> {
    let has_route = |id| {
        p.plan
            .routes
            .binary_search_by_key(&id, |it| it.destination)
            .is_ok()
    };
    let others = (0..p.plan.destinations.all.len()).filter(|id| !has_route(*id));
    let others: Vec<_> = others.map(|id| pattern(p, id, false)).collect();
    let mut enters = p
        .tree
        .states
        .iter()
        .filter_map(|state| state.hook(HookKind::Enter));
    let tests = [
        (!others.is_empty()).then(|| next::has(p, &quote!(#(#others)|*))),
        enters
            .any(|hook| hook.calls.observes)
            .then(|| quote!(__next.are_several())),
    ];
    tests
        .into_iter()
        .flatten()
        .reduce(|first, second| quote!(#first || #second))
}

fn pattern(p: &Printer, id: DestinationId, binds: bool) -> TokenStream {
    let destination = &p.plan.destinations[id];
    match (p.variants.get(id), destination.plain_leaf(p.tree)) {
        (Some(variant), _) if binds => variant.unpack(p),
        (Some(variant), _) => variant.any(p),
        (None, leaf) => {
            let has_fields = leaf.is_some_and(|leaf| !p.tree[leaf].fields.is_empty());
            let binding = (binds && has_fields).then(|| quote!(__leaf @));
            let leaf = leaf.map(|leaf| super::active::leaf_pattern(p, leaf));
            next::leaf(p, quote!(#binding #leaf))
        }
    }
}

/// Prints the steps of one part of a destination.
type Straight<'a> = &'a dyn Fn(DestinationId, &Part, &[Step]) -> TokenStream;

/// A block that takes the route from whichever source was active `before`.
fn choose(before: &Active, routes: &Routes, straight: Straight) -> TokenStream {
    let print = |branch| self::branch(before, routes.destination, branch, straight);
    let Some(((_, last), others)) = routes.branches.split_last() else {
        return quote!({ __fsm::unreachable!() });
    };
    let tests = others.iter().map(|(sources, _)| {
        let tests = sources.iter().flatten().map(|state| before.has(*state));
        quote!(#(#tests)||*)
    });
    let (branches, last) = (others.iter().map(|(_, branch)| print(branch)), print(last));
    match others {
        [] => last,
        _ => quote!({ #(if #tests #branches else)* #last }),
    }
}

fn branch(before: &Active, id: DestinationId, branch: &Branch, straight: Straight) -> TokenStream {
    let code = match branch {
        Branch::Straight(part, steps) => straight(id, part, steps),
        Branch::IfActive(state, then, otherwise) => {
            let [then, otherwise] =
                [then, otherwise].map(|it| self::branch(before, id, it, straight));
            let is_active = before.has(*state);
            quote!(if #is_active #then else #otherwise)
        }
    };
    quote!({ #code })
}

fn first_leaf(p: &Printer, part: &Part) -> TokenStream {
    match part.to[0] {
        To::Leaf(leaf) => p.id(leaf),
        To::Vacant | To::Recalled(_) => p.id(0),
    }
}

fn print(p: &Printer, id: DestinationId, part: &Part, steps: &[Step]) -> TokenStream {
    let from = Active::of_ids(p, quote!(__from)).leaf(part.lanes.start);
    let printer = Steps {
        p,
        ends: Ends::One {
            from: Some(from),
            to: first_leaf(p, part),
        },
        overshoot: quote!(__overshoot),
        entering: Some(Entering::Known(id, part)),
    };
    printer.print(steps)
}

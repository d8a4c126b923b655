//! `follow`, which takes the target that a row has just named by its route.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::moving::steps::{Ends, Steps};
use crate::emit::behaviour::moving::store::Entering;
use crate::emit::behaviour::moving::transition::{declare_from, signature};
use crate::emit::shared::active::Active;
use crate::emit::shared::pieces::Match;
use crate::emit::shared::printer::Printer;
use crate::emit::shared::variants::Variant;
use crate::emit::types::next;
use crate::plan::{Branch, DestinationId, Part, Routes, Step, To};
use crate::syntax::Op;

pub fn method(p: &Printer) -> Option<TokenStream> {
    if p.plan.routes.is_empty() {
        return None;
    }
    let straight = |id, part: &Part, steps: &[Step]| {
        let (from, steps, to) = (
            declare_from(p),
            print(p, id, part, steps),
            first_leaf(p, part),
        );
        quote!(#from #steps __fsm::Moved::to(#to))
    };
    let arms = p.plan.routes.iter().map(|routes| {
        let pattern = next::alone(p, pattern(p, routes.destination, true));
        let body = choose(&p.now(), routes, &straight);
        quote!(#pattern => #body)
    });
    let (owner, context) = (&p.names.target, &p.context.inner.arg);
    let pop = (p.variants.own()).find(|(id, _)| p.plan.destinations[*id].target.op == Op::Pop);
    let pop = pop.map(|(_, Variant { name, .. })| next::alone(p, quote!(#owner::#name)));
    let pop = pop.map(|pop| quote!(#pop => self.__pop(__moment, #context),));

    let several = p.plan.shares_routes().then(
        || quote!(__next @ __fsm::Targets::Several { .. } => self.__follow_several(__next, __moment, #context),),
    );
    let choice = Match {
        subject: &quote!(__next),
        others: quote!(__next),
        otherwise: Some(general(p)),
    };
    let (signature, choice) = (
        signature(p, &quote!(follow)),
        choice.of(arms.chain(pop).chain(several)),
    );
    Some(quote!(#[allow(unreachable_patterns)] #[inline(always)] #signature { #choice }))
}

/// Takes `__next` without a route.
pub fn general(p: &Printer) -> TokenStream {
    let context = &p.context.rules.arg;
    quote!(__fsm::Rules::transition(self, __next, __moment, #context))
}

pub fn pattern(p: &Printer, id: DestinationId, binds: bool) -> TokenStream {
    let destination = &p.plan.destinations[id];
    match (p.variants.get(id), destination.plain_leaf(p.tree)) {
        (Some(variant), _) if binds => variant.unpack(p),
        (Some(variant), _) => variant.any(p),
        (None, leaf) => {
            let has_fields = leaf.is_some_and(|leaf| !p.tree[leaf].fields.is_empty());
            let binding = (binds && has_fields).then(|| quote!(__leaf @));
            let leaf = leaf.map(|leaf| crate::emit::shared::active::leaf_pattern(p, leaf));
            next::leaf(p, quote!(#binding #leaf))
        }
    }
}

/// Prints the steps of one part of a destination.
pub type Straight<'a> = &'a dyn Fn(DestinationId, &Part, &[Step]) -> TokenStream;

/// A block that takes the route from whichever source was active `before`.
pub fn choose(before: &Active, routes: &Routes, straight: Straight) -> TokenStream {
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

pub fn first_leaf(p: &Printer, part: &Part) -> TokenStream {
    match part.to[0] {
        To::Leaf(leaf) => p.id(leaf),
        To::Vacant | To::Recalled(_) => p.id(0),
    }
}

pub fn print(p: &Printer, id: DestinationId, part: &Part, steps: &[Step]) -> TokenStream {
    let from = Active::of_ids(p, quote!(__from)).leaf(part.lanes.start);
    let ends = Ends::One {
        from: Some(from),
        to: first_leaf(p, part),
    };
    Steps::of_transition(p, ends, Entering::Known(id, part)).print(steps)
}

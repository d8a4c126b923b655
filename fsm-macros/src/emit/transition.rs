//! `transition`, which takes any target, and `follow`, which has a straight line for each of the rows'.

use proc_macro2::TokenStream;
use quote::quote;

use super::steps::{Ends, Steps, op_variable};
use super::store::Entering;
use super::{Printer, change, next};
use crate::model::Scope;
use crate::plan::{Branch, DestinationId, Routes, Step, To};
use crate::syntax::Op;

fn signature(p: &Printer, name: &TokenStream) -> TokenStream {
    let (id, next, time, param) = (
        &p.names.id,
        p.next_type(),
        p.time_type(),
        &p.context.rules.param,
    );
    quote!(fn #name(&mut self, __next: #next, __overshoot: #time, #param) -> __fsm::Moved<#id>)
}

/// Declares `__from` as the leaf of this lane, if any hook is told it.
fn declare_from(p: &Printer, lane: usize) -> Option<TokenStream> {
    let leaf = p.now().leaf(lane);
    p.plan.tells_from.then(|| quote!(let __from = #leaf;))
}

pub fn general(p: &Printer) -> TokenStream {
    let (ends, from, moved) = match p.tree.has_regions {
        true => (Ends::ByLane, None, quote!(__change.moved)),
        false => {
            let ends = Ends::One {
                from: Some(quote!(__from)),
                to: quote!(__to),
            };
            (ends, declare_from(p, 0), quote!(__fsm::Moved::to(__to)))
        }
    };
    let steps = Steps {
        p,
        ends,
        overshoot: quote!(__overshoot),
        entering: Some(Entering::Any),
    };
    let is_asked = |op: &Op| {
        p.plan
            .transition
            .iter()
            .any(|step| matches!(step, Step::IfOp { op: it, .. } if it == op))
    };
    let ops = [Op::Push, Op::Reset]
        .into_iter()
        .filter(is_asked)
        .map(|op| {
            let (name, has_op) = (op_variable(op), next::has_op(p, op));
            quote!(let #name = #has_op;)
        });
    let (signature, change) = (
        signature(p, &quote!(transition)),
        change::declare(p, &quote!(&__next)),
    );
    let (pop, steps) = (pop(p), steps.print(&p.plan.transition));
    let inline = if p.plan.destinations.are_just_states() && p.plan.routes.is_empty() {
        quote!(inline(always))
    } else {
        quote!(inline)
    };
    quote!(#[#inline] #signature { #pop #from #change #(#ops)* #steps #moved })
}

fn pop(p: &Printer) -> Option<TokenStream> {
    if p.plan.pop.is_empty() {
        return None;
    }
    let ends = Ends::One {
        from: Some(quote!(__from)),
        to: quote!(__to),
    };
    let (pops, from, steps) = (
        next::has_op(p, Op::Pop),
        declare_from(p, 0),
        Steps::of_hooks(p, ends).print(&p.plan.pop),
    );
    let (now, in_frame) = (p.now().leaf(0), p.active_in(&quote!(__frame)).leaf(0));
    Some(quote! {
        if #pops {
            #from
            let __to = self.stack.top().map_or(#now, |__frame| #in_frame);
            #steps
            return __fsm::Moved::to(__to);
        }
    })
}

pub fn follow(p: &Printer) -> Option<TokenStream> {
    if p.plan.routes.is_empty() {
        return None;
    }
    let (signature, context) = (signature(p, &quote!(follow)), &p.context.rules.arg);
    let arms = p.plan.routes.iter().map(|routes| {
        let (pattern, body) = (pattern(p, routes.destination), from_sources(p, routes));
        quote!(#pattern => #body,)
    });
    Some(quote! {
        #[allow(unreachable_patterns)]
        #[inline(always)]
        #signature {
            match __next {
                #(#arms)*
                __next => __fsm::Rules::transition(self, __next, __overshoot, #context),
            }
        }
    })
}

fn pattern(p: &Printer, id: DestinationId) -> TokenStream {
    let destination = &p.plan.destinations[id];
    let target = match (p.variants.get(id), destination.plain_leaf(p.tree)) {
        (Some(variant), _) => variant.unpack(p),
        (None, leaf) => {
            let (state, variant) = (&p.names.state, leaf.map(|leaf| p.variant(leaf)));
            let leaf = match leaf.is_some_and(|leaf| p.tree[leaf].fields.is_empty()) {
                true => quote!(#state::#variant),
                false => quote!(__leaf @ #state::#variant { .. }),
            };
            next::leaf(p, destination.target.op, leaf)
        }
    };
    if !p.tree.has_regions {
        return target;
    }
    let own = destination.lane(p.tree);
    let lanes = p.tree.lanes_in(None).map(|lane| {
        if lane == own {
            quote!(__fsm::Some(#target))
        } else {
            quote!(__fsm::None)
        }
    });
    quote!(__fsm::Targets { by_lane: [#(#lanes),*], .. })
}

fn from_sources(p: &Printer, routes: &Routes) -> TokenStream {
    let id = routes.destination;
    let Some(((_, last), others)) = routes.branches.split_last() else {
        return quote!(__fsm::unreachable!());
    };
    others
        .iter()
        .rev()
        .fold(branch(p, id, last), |otherwise, (sources, it)| {
            let (is_source, then) = (any_active(p, sources), branch(p, id, it));
            quote!(if #is_source #then else #otherwise)
        })
}

fn any_active(p: &Printer, states: &[Scope]) -> TokenStream {
    let tests = states.iter().flatten().map(|state| p.now().has(*state));
    quote!(#(#tests)||*)
}

/// A block, whose value says what moved.
fn branch(p: &Printer, id: DestinationId, branch: &Branch) -> TokenStream {
    match branch {
        Branch::IfActive(state, then, otherwise) => {
            let (is_active, then, otherwise) = (
                p.now().has(*state),
                self::branch(p, id, then),
                self::branch(p, id, otherwise),
            );
            quote!({ if #is_active #then else #otherwise })
        }
        Branch::Straight(part, steps) => {
            let to = match part.to[0] {
                To::Leaf(leaf) | To::Recalled(leaf) => p.id(leaf),
                To::Vacant => p.id(0),
            };
            let ends = Ends::One {
                from: Some(quote!(__from)),
                to: to.clone(),
            };
            let printer = Steps {
                p,
                ends,
                overshoot: quote!(__overshoot),
                entering: Some(Entering::Known(id, part)),
            };
            let (from, steps) = (declare_from(p, part.lanes.start), printer.print(steps));
            quote!({ #from #steps __fsm::Moved::to(#to) })
        }
    }
}

//! `transition`, which takes any target from wherever the machine is.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::moving::change;
use crate::emit::behaviour::moving::steps::{Ends, Steps, op_variable};
use crate::emit::behaviour::moving::store::Entering;
use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::emit::types::next;
use crate::plan::Step;
use crate::syntax::Op;

pub fn signature(p: &Printer, name: &TokenStream) -> TokenStream {
    let (id, next, moment, param) = (
        &p.names.id,
        p.next_type(),
        p.moment_param(),
        &p.context.rules.param,
    );
    let function = p.function();
    quote!(#function #name(&mut self, __next: #next, #moment, #param) -> __fsm::Moved<#id>)
}

/// Declares `__from` as the active leaves, if any hook is told it.
pub fn declare_from(p: &Printer) -> Option<TokenStream> {
    let leaf = p.now().leaves;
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
            (ends, declare_from(p), quote!(__fsm::Moved::to(__to)))
        }
    };
    let steps = Steps::of_transition(p, ends, Entering::Any);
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
    let (pops, context) = (next::has_op(p, Op::Pop), &p.context.inner.arg);
    let awaited = &p.context.awaited;
    (!p.plan.pop.is_empty())
        .then(|| quote!(if #pops { return self.__pop(__moment, #context) #awaited; }))
}

pub fn pop_method(p: &Printer) -> TokenStream {
    if p.plan.pop.is_empty() {
        return TokenStream::new();
    }
    let ends = Ends::One {
        from: Some(Active::of_ids(p, quote!(__from)).leaf(0)),
        to: quote!(__to),
    };
    let (from, steps) = (declare_from(p), Steps::of_hooks(p, ends).print(&p.plan.pop));
    let (now, in_frame) = (p.now().leaf(0), p.in_frame().leaf(0));
    let function = p.function();
    let (id, moment, context) = (&p.names.id, p.moment_param(), &p.context.inner.param);
    quote! {
        #[inline]
        #function __pop(&mut self, #moment, #context) -> __fsm::Moved<#id> {
            #from
            let __to = self.stack.top().map_or(#now, |__frame| #in_frame);
            #steps
            __fsm::Moved::to(__to)
        }
    }
}

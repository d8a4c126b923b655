//! The `failed` rows, as a `match (state, error)`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::arms::{Heads, arrow};
use crate::emit::behaviour::body::Body;
use crate::emit::behaviour::code::parenthesised;
use crate::emit::describe::inspect::probes;
use crate::emit::shared::printer::{Printer, number};
use crate::plan::Arm;
use crate::rust::token;
use crate::syntax::Trigger;

/// The rows.
pub fn method(p: &Printer) -> TokenStream {
    let Some(failures) = &p.plan.failures else {
        return TokenStream::new();
    };
    let mut heads = Heads::new(p, &failures.pass, false);
    let arms: Vec<_> = failures
        .pass
        .arms
        .iter()
        .map(|it| arm(&mut heads, it))
        .collect();
    let ((before, states), snapshot) = (heads.finish(), p.take_snapshot());
    let (function, error, next) = (p.function(), p.context.error_type(), p.next_type());
    let (moment, context, unnested) = (p.moment_param(), &p.context.user.param, p.allow_unnested());
    let outcome = p.context.result(quote!(__fsm::Outcome<#next, #error>));
    quote! {
        #[allow(unreachable_patterns, unreachable_code #unnested)]
        #function __recover(&mut self, __error: #error, __owner: __fsm::Owner, #moment, #context) -> #outcome {
            #snapshot #before
            __fsm::Ok(match (#states, __error) { #(#arms)* (_, __error) => __fsm::Unhandled(__error) })
        }
    }
}

fn arm<'p>(heads: &mut Heads<'p>, arm: &'p Arm<'p>) -> TokenStream {
    let (p, (sources, first)) = (heads.p, heads.sources(arm));
    let (written, error) = match *arm.row.trigger {
        Trigger::Failed(_, pattern @ [_, ..]) => (pattern, token::stream(pattern)),
        _ => (&[][..], quote!(_)),
    };
    let patterns = sources
        .iter()
        .map(|source| parenthesised(written, quote!(#source, #error)));
    let (attrs, guard) = (heads.attrs(arm), heads.guard(arm, first, &arm.tests, None));
    let (arrow, body) = (
        arrow(arm.row),
        probes::before(p, arm.row, "Taken", Body::new(p, arm).outcome()),
    );
    quote!(#attrs #(#patterns)|* #guard #arrow #body,)
}

/// Those of the runtime's `Rules`.
pub fn rules_methods(p: &Printer) -> Option<TokenStream> {
    p.plan.failures.as_ref()?;
    let (function, moment, next) = (p.function(), p.moment_param(), p.next_type());
    let (ty, param, awaited) = (
        &p.context.rules_type,
        &p.context.rules.param,
        &p.context.awaited,
    );
    let context = p
        .machine
        .syntax
        .context
        .as_ref()
        .map(|_| quote!(__call.context));
    Some(quote! {
        #[inline(always)]
        fn has_failure(__call: &#ty) -> bool {
            __call.has_failure()
        }

        #[cold]
        #function recover(&mut self, #moment, #param) -> __fsm::Polled<#next> {
            let __fsm::Some((__owner, __error)) = __call.offer() else { return __fsm::Polled::Idle };
            let __outcome = self.__recover(__error, __owner, __moment, #context) #awaited;
            __call.conclude(__outcome, __owner, __moment)
        }
    })
}

/// That of the runtime's `Chart`.
pub fn room_method(p: &Printer) -> Option<TokenStream> {
    let errors = number(p.plan.failures.as_ref()?.most_errors);
    let bytes = number((p.tree.states.len() + 2).div_ceil(8));
    Some(quote! {
        #[inline(always)]
        fn room_for_errors<__Error>() -> impl __fsm::Room<__Error> {
            __fsm::Failures::<__Error, #errors, #bytes>::NONE
        }
    })
}

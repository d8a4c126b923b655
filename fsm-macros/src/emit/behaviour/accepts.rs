//! `accepts`: the arms of `handle_event` again, with their guards and without their bodies.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::arms::Heads;
use crate::emit::behaviour::dispatch::own_tests;
use crate::emit::behaviour::event_patterns::event_patterns;
use crate::emit::behaviour::listeners;
use crate::emit::shared::active::lanes_literal;
use crate::emit::shared::printer::Printer;
use crate::plan::{Arm, mask};

pub fn method(p: &Printer) -> TokenStream {
    if p.machine.options().accepts.is_none() {
        return TokenStream::new();
    }
    let [yes, no] = [quote!(true), quote!(false)].map(|answer| p.context.ok(answer));
    // A `defer` row says no only for its own leaves, so the rows of other regions are still asked.
    let mut has_deferred = false;
    let mut passes = TokenStream::new();
    // The guards would repeat any error that they have.
    for pass in p.plan.events.iter().filter(|_| !p.has_errors) {
        let mut heads = Heads::new(p, pass, true);
        let mut arms = TokenStream::new();
        for arm in &pass.arms {
            let ((sources, first), event) = (heads.sources(arm), event_patterns(p, arm.row));
            let attrs = heads.attrs(arm);
            let lanes = lanes_literal(mask(&arm.lanes));
            let first = first
                .into_iter()
                .chain(has_deferred.then(|| quote!(__taken & #lanes == 0)));
            let first = first.reduce(|first, second| quote!(#first && #second));
            let defers = arm.row.body.defer.is_some();
            let is_shared = defers_beside_others(arm);
            has_deferred |= is_shared;
            let note = is_shared.then(|| quote!({ __taken |= #lanes; false }));
            // The arm that matches ends its `match`, so the row's other sources keep their leaves.
            let end = is_shared.then(|| quote!((_, __event) if __taken != __earlier => __event,));
            let (guard, answer) = (
                heads.guard(arm, first, own_tests(arm), note),
                if defers { &no } else { &yes },
            );
            arms.extend(quote!(#attrs (#(#sources)|*, #event) #guard => return #answer, #end));
        }
        let (before, states) = heads.finish();
        let earlier = pass
            .arms
            .iter()
            .any(defers_beside_others)
            .then(|| quote!(let __earlier = __taken;));
        passes.extend(quote!(#before #earlier let __event = match (#states, __event) { #arms (_, __event) => __event };));
    }
    passes.extend(
        listeners::would_take(p, has_deferred).map(|test| quote!(if #test { return #yes; })),
    );
    let (event, param, answer) = (
        &p.types.event,
        &p.context.read_only_param,
        p.context.result(quote!(bool)),
    );
    let function = p.function();
    let (snapshot, taken) = (
        p.take_snapshot(),
        has_deferred.then(|| quote!(let mut __taken = 0_u64;)),
    );
    quote! {
        /// Whether a script, or a row other than a `defer`, would take the event now. It runs guards and nothing else.
        #[allow(warnings, clippy::all, clippy::pedantic)]
        pub #function accepts(&self, __event: #event, #param) -> #answer {
            #snapshot #taken #passes #no
        }
    }
}

/// Whether it defers a copy, and leaves the event to other regions.
fn defers_beside_others(arm: &Arm) -> bool {
    arm.row.body.defer.is_some() && arm.sharing.passes_on()
}

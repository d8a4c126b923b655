//! `timers`: the heads of the polled rows again, and the scripts' waits, each listing its timer to the loop.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::arms::Heads;
use crate::emit::behaviour::poll::where_active;
use crate::emit::shared::attrs;
use crate::emit::shared::pieces::Match;
use crate::emit::shared::printer::{Printer, number};
use crate::plan::{Pass, Script};
use crate::rust::token;
use crate::syntax::Until;

/// The method of the runtime's trait.
pub fn method(p: &Printer) -> Option<TokenStream> {
    // The times would repeat any error that they have.
    if p.has_errors {
        return None;
    }
    let rows: TokenStream = p.plan.polls.passes().filter_map(|it| pass(p, it)).collect();
    let scripts = p.plan.scripts.iter();
    let scripts = where_active(p, scripts.filter_map(|it| Some((it.state, script(p, it)?))));
    let depth = p.stack_depth();
    let limits =
        (p.slots.deferrals_expire).then(|| quote!(self.deferred.list_limits(__timers, #depth);));
    let request = (p.slots.requests).then(|| {
        quote!(if self.request.is_waiting() {
            __timers.work();
        })
    });
    let (snapshot, body) = (p.take_snapshot(), quote!(#rows #scripts #limits #request));
    p.allow_unnested();
    let (time, (param, context)) = (p.time_type(), p.context.for_reading_rules());
    (!body.is_empty()).then(|| {
        quote! {
            #[allow(warnings, clippy::all, clippy::pedantic)]
            #[inline(always)]
            fn timers(&mut self, __timers: &mut __fsm::Timers<#time>, #param) { #context #snapshot #body }
        }
    })
}

/// A guard fails unless the loop has its answer, so each arm that fits is tried.
fn pass<'p>(p: &'p Printer<'p>, pass: &'p Pass<'p>) -> Option<TokenStream> {
    let (mut heads, mut arms) = (Heads::new(p, pass, true), Vec::new());
    // As in the poll, so that a time has the same errors in both, which are then shown once.
    heads.lends_fields = true;
    for arm in &pass.arms {
        for tests in &arm.listings {
            let ((sources, first), attrs) = (heads.sources(arm), heads.attrs(arm));
            let guard = heads.guard(arm, first, tests, None);
            arms.push(quote!(#attrs #(#sources)|* #guard => return,));
        }
    }
    let (before, states) = Some(heads.finish()).filter(|_| !arms.is_empty())?;
    let choice = Match {
        subject: &states,
        others: quote!(_),
        otherwise: Some(quote!({})),
    };
    let choice = choice.of(arms);
    Some(quote!(#before #choice))
}

fn script(p: &Printer, script: &Script) -> Option<TokenStream> {
    let own = p.slots.level(p.tree.level(script.state)).script?;
    let (slot, timer) = (p.slot(own.at), p.clock(own.timer));
    let waits = script.waits.iter().enumerate().filter_map(|(at, wait)| {
        let (position, cfgs) = (number(at + 1), attrs::cfgs(&wait.cfgs));
        let length = match wait.until {
            Until::Heard(_) | Until::Ran(_) => {
                return Some(quote!(#cfgs #position => { __timers.work(); }));
            }
            Until::Time(_) if wait.keeps_length() => p.kept_length(own.length?),
            Until::Time(code) => p.as_time(code, token::stream(code)),
            _ => return None,
        };
        Some(quote!(#cfgs #position if __timers.wait(#length, &mut #timer) => return,))
    });
    let items = script.items_for_lengths().into_iter().map(token::stream);
    Some(quote! {
        #(#items)*
        match self.scripts.at[#slot] { 0 => { __timers.work(); } #(#waits)* _ => {} }
    })
}

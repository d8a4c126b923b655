//! The scripts that wait for an event. Each takes it if no row has taken the leaves of its state.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::event_patterns::event_pattern;
use crate::emit::behaviour::patterns::joined_by_bars;
use crate::emit::describe::inspect::probes;
use crate::emit::shared::active::lanes_literal;
use crate::emit::shared::attrs::cfgs;
use crate::emit::shared::printer::{Printer, number};
use crate::plan::{Script, ScriptSlots, mask};

/// The patterns would repeat any error that they have.
fn all<'p>(p: &'p Printer) -> impl Iterator<Item = (&'p Script<'p>, ScriptSlots)> {
    let scripts = p.plan.scripts.iter().filter(|_| !p.has_errors);
    let waiting = scripts.filter(|script| script.event_waits().next().is_some());
    waiting.filter_map(|script| Some((script, p.slots.level(p.tree.level(script.state)).script?)))
}

pub fn exist(p: &Printer) -> bool {
    all(p).next().is_some()
}

/// Whether the script is waiting for `__event`.
fn is_waiting(p: &Printer, script: &Script, own: ScriptSlots) -> TokenStream {
    let arms = script.event_waits().map(|(position, wait, patterns)| {
        let patterns = joined_by_bars(patterns.iter().map(|it| event_pattern(p, it)));
        let (cfgs, position) = (cfgs(&wait.cfgs), number(position));
        quote!(#cfgs #position => __fsm::matches!(__event, #patterns),)
    });
    let (is_active, slot) = (p.now().has(script.state), p.slot(own.at));
    quote!(#is_active && match self.scripts.at[#slot] { #(#arms)* _ => false })
}

fn lanes(p: &Printer, script: &Script) -> TokenStream {
    lanes_literal(mask(&p.tree[script.state].lanes))
}

/// Statements that offer `__event` to the scripts, and note in `__is_taken` whether one took it.
pub fn offer(p: &Printer, takes_turns: bool) -> Option<TokenStream> {
    let each = all(p).map(|(script, own)| {
        let (lanes, state) = (lanes(p, script), p.id(script.state));
        let tests = [
            takes_turns.then(|| quote!(__turn.is_free(#lanes))),
            (p.tree.has_regions && p.slots.deferred.is_some())
                .then(|| quote!(__fsm::is_offered(__offer.owner(), #state))),
            Some(is_waiting(p, script, own)),
        ];
        let (tests, slot, timer) = (
            tests.into_iter().flatten(),
            p.slot(own.at),
            p.clock(own.timer),
        );
        let note = probes::heard(p, script.state);
        quote!(if #(#tests)&&* { #note __is_taken = self.scripts.hear(#slot, &mut #timer, __moment); })
    });
    let note = takes_turns.then(|| {
        quote!(if __is_taken {
            __turn.take(0);
        })
    });
    exist(p).then(|| quote!(let mut __is_taken = false; #(#each)* #note))
}

/// For `accepts`, in which a row that `defers` notes its lanes in `__taken`.
pub fn would_take(p: &Printer, defers: bool) -> Option<TokenStream> {
    let each = all(p).map(|(script, own)| {
        let is_free = defers.then(|| lanes(p, script)).into_iter();
        let is_waiting = is_waiting(p, script, own);
        quote!(#(__taken & #is_free == 0 &&)* #is_waiting)
    });
    exist(p).then(|| quote!(#(#each)||*))
}

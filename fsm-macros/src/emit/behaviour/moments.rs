//! What a machine does on coming to a moment, and to its clocks at a `push` or a `pop`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::printer::Printer;
use crate::plan::{LevelSlots, Slot};

/// The method of the runtime's trait.
pub fn arrive(p: &Printer) -> Option<TokenStream> {
    let (time, depth) = (p.time_type(), p.stack_depth());
    let expire =
        (p.slots.deferrals_expire).then(|| quote!(self.deferred.drop_expired(__moment, #depth);));
    let (finished, ahead) = (clear(bits(p, |it| it.finished_now)), clear_ahead(p));
    let ahead = (!ahead.is_empty()).then(|| quote!(if __moment.is_present() { #ahead }));
    let body = quote!(#expire #finished #ahead);
    (!body.is_empty())
        .then(|| quote!(#[inline] fn arrive(&mut self, __moment: &__fsm::Moment<#time>) { #body }))
}

fn bits<'p>(
    p: &'p Printer,
    bit: fn(&LevelSlots) -> Option<Slot>,
) -> impl Iterator<Item = proc_macro2::Ident> + 'p {
    p.slots
        .levels
        .values()
        .filter_map(bit)
        .map(|slot| p.slot(slot))
}

fn clear(bits: impl Iterator<Item = proc_macro2::Ident>) -> TokenStream {
    quote!(#(self.marks.put(#bits, false);)*)
}

/// Forgets what happened ahead of the moments.
fn clear_ahead(p: &Printer) -> TokenStream {
    let of_levels = bits(p, |it| it.ahead).chain(bits(p, |it| it.finished_ahead));
    clear(of_levels.chain(p.slots.changed.values().map(|slot| p.slot(*slot))))
}

/// The method of the runtime's trait.
pub fn each_clock(p: &Printer) -> Option<TokenStream> {
    let clocks = p.plan.running.iter().map(|running| {
        let (lane, clock) = (running.lane, p.clock(running.clock));
        let is_always = !p.tree.has_regions && running.leaves == p.tree.lanes[lane];
        let is_active = (!is_always).then(|| p.now().is_in(lane, &running.leaves));
        let is_live = running
            .script
            .map(|slot| p.slot(slot))
            .map(|slot| quote!(self.scripts.is_live(#slot)));
        match Vec::from_iter(is_active.into_iter().chain(is_live))[..] {
            [] => quote!(__change(&mut #clock);),
            ref tests => quote!(if #(#tests)&&* { __change(&mut #clock); }),
        }
    });
    let (clock, depth) = (p.clock_type(&quote!(__fsm)), p.stack_depth());
    let ages =
        (p.slots.deferrals_expire).then(|| quote!(self.deferred.each_age(#depth, __change);));
    let body = quote!(#(#clocks)* #ages);
    (!body.is_empty()).then(|| quote!(#[inline] fn each_clock(&mut self, __change: impl ::core::ops::Fn(&mut #clock)) { #body }))
}

/// For just before the active path goes on the stack.
pub fn suspend(p: &Printer) -> TokenStream {
    let (finished, ahead) = (clear(bits(p, |it| it.finished_now)), clear_ahead(p));
    quote!(__fsm::Chart::each_clock(self, |__clock| __moment.suspend(__clock)); #finished #ahead)
}

/// For just after a path has come back.
pub fn resume(p: &Printer) -> TokenStream {
    // To the `done` rows that the `push` came before, a state has only now finished.
    let finished = bits(p, |it| it.finished_now);
    quote! {
        __moment.note_pop();
        __fsm::Chart::each_clock(self, |__clock| __moment.resume(__clock));
        #(self.marks.put(#finished, !__moment.is_present());)*
    }
}

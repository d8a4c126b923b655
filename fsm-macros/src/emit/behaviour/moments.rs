//! What a machine does on coming to a moment, and to its clocks at a `push` or a `pop`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::Printer;
use crate::plan::{LevelSlots, Slot};

/// The method of the runtime's trait.
pub fn arrive(p: &Printer) -> Option<TokenStream> {
    let (time, depth) = (p.time_type(), p.stack_depth());
    let expire =
        (p.slots.deferrals_expire).then(|| quote!(self.deferred.drop_expired(__moment, #depth);));
    let (finished, ahead) = (clear(p, |it| it.finished_now), clear(p, |it| it.ahead));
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

fn clear(p: &Printer, bit: fn(&LevelSlots) -> Option<Slot>) -> TokenStream {
    let bits = bits(p, bit);
    quote!(#(self.marks.put(#bits, false);)*)
}

/// For just before the active path goes on the stack.
pub fn suspend(p: &Printer) -> TokenStream {
    let clocks = p.plan.running.iter().map(|it| p.clock(it.clock));
    let (finished, ahead) = (clear(p, |it| it.finished_now), clear(p, |it| it.ahead));
    let ages = ages(p, &quote!(suspend));
    quote!(#(__moment.suspend(&mut #clocks);)* #ages #finished #ahead)
}

/// For just after a path has come back.
pub fn resume(p: &Printer) -> TokenStream {
    let clocks = p.plan.running.iter().map(|running| {
        let (is_active, clock) = (
            p.now().is_in(running.lane, &running.leaves),
            p.clock(running.clock),
        );
        let script = running.script.into_iter().map(|slot| p.slot(slot));
        quote!(if #is_active #(&& self.scripts.is_live(#script))* { __moment.resume(&mut #clock); })
    });
    // To the `done` rows that the `push` came before, a state has only now finished.
    let (finished, ages) = (bits(p, |it| it.finished_now), ages(p, &quote!(resume)));
    quote! {
        __moment.note_pop();
        #(#clocks)* #ages
        #(self.marks.put(#finished, !__moment.is_present());)*
    }
}

fn ages(p: &Printer, method: &TokenStream) -> Option<TokenStream> {
    let depth = p.stack_depth();
    (p.slots.deferrals_expire)
        .then(|| quote!(self.deferred.each_age(#depth, |__age| __moment.#method(__age));))
}

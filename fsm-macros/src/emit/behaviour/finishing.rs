//! Whether a state, or the machine, has finished through `final` or its regions.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::model::Finish;
use crate::plan::Flag;

/// An expression that can stand beside `&&`.
pub fn test(p: &Printer, active: &Active, finish: &Finish) -> TokenStream {
    let each = |all: &[Finish]| Vec::from_iter(all.iter().map(|it| test(p, active, it)));
    match finish {
        Finish::Entered(state) => active.has(*state),
        Finish::Marked(state) => match p.slots.level(p.tree.level(*state)).finished {
            Some(bit) => {
                let (is_active, is_marked) = (active.has(*state), p.is_marked(bit));
                quote!(#is_active && #is_marked)
            }
            None => quote!(false),
        },
        Finish::Any(ways) => {
            let ways = each(ways);
            quote!((#(#ways)||*))
        }
        Finish::All(parts) => {
            let parts = each(parts);
            quote!(#(#parts)&&*)
        }
    }
}

/// An expression that can stand beside `||`.
pub fn any_flag<'p>(
    p: &Printer,
    active: impl Fn() -> Active<'p>,
    flags: &[Flag],
) -> Option<TokenStream> {
    let each = flags.iter().map(|flag| {
        let is_active = flag.if_active.map(|state| active().has(state));
        let tests = is_active.into_iter().chain([p.is_marked(flag.bit)]);
        quote!(#(#tests)&&*)
    });
    (!flags.is_empty()).then(|| quote!(#(#each)||*))
}

/// The methods of the runtime's trait.
pub fn method(p: &Printer) -> Option<TokenStream> {
    let finish = p.machine.finishing.derived(None, p.tree)?;
    let tests = [
        p.slots.started.then(|| quote!(self.started)),
        p.slots.stack.map(|_| quote!(!self.stack.can_pop())),
        Some(test(p, &p.now(), &finish)),
    ];
    let tests = tests.into_iter().flatten();
    let causes = p.machine.finishing.causes_of_end(p.tree);
    let any = |bit| any_flag(p, || p.now(), &p.slots.flags(&causes, bit));
    let just = any(|it| it.finished_now)
        .map(|test| quote!(#[inline] fn has_just_finished(&self) -> bool { #test }));
    let ahead = any(|it| it.finished_ahead)
        .map(|test| quote!(#[inline] fn has_finished_ahead(&self) -> bool { #test }));
    Some(quote!(#[inline] fn has_finished(&self) -> bool { #(#tests)&&* } #just #ahead))
}

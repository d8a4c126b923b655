//! Whether a state, or the machine, has finished through `final` or its regions.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::model::{Finish, Finishing};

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

/// The methods of the runtime's trait.
pub fn method(p: &Printer) -> Option<TokenStream> {
    let finish = Finishing::new(p.machine).derived(None, p.tree)?;
    let tests = [
        p.slots.started.then(|| quote!(self.started)),
        p.slots.stack.map(|_| quote!(!self.stack.can_pop())),
        Some(test(p, &p.now(), &finish)),
    ];
    let tests = tests.into_iter().flatten();
    let levels = finish.states().into_iter().map(|it| p.tree.level(it));
    let bits = levels.filter_map(|level| p.slots.level(level).finished_now);
    let bits: Vec<_> = bits.map(|bit| p.is_marked(bit)).collect();
    let just = (p.tree.has_regions && !bits.is_empty())
        .then(|| quote!(#[inline] fn has_just_finished(&self) -> bool { #(#bits)||* }));
    Some(quote!(#[inline] fn has_finished(&self) -> bool { #(#tests)&&* } #just))
}

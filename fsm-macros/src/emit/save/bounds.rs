//! What the saves of a generic machine ask: of the types of its fields, and not of its parameters.

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use super::cells::Cells;
use crate::emit::shared::printer::Printer;
use crate::rust::{token, types};

/// The predicates for saving, and those for loading.
pub fn of_machine(p: &Printer, cells: &Cells) -> [Vec<TokenStream>; 2] {
    let traits = [
        quote!(__serde::Serialize),
        quote!(__serde::de::DeserializeOwned),
    ];
    let mut bounds = [Vec::new(), Vec::new()];
    if !p.types.machine.is_generic() {
        return bounds;
    }
    for field in cells.states.iter().flat_map(|state| &state.fields) {
        let (options, ty) = (&field.options, token::stream(field.syntax.ty));
        let varies = p.types.machine.varies(field.syntax.ty);
        let directions = [&options.writing, &options.reading];
        for ((direction, bounds), required) in directions.iter().zip(&mut bounds).zip(&traits) {
            match &direction.bound {
                Some(written) => bounds.extend(predicates(written)),
                None if varies && !direction.is_skipped && direction.with.is_none() => {
                    bounds.push(quote!(#ty: #required));
                }
                None => {}
            }
        }
        if varies && field.needs_default_trait() {
            bounds[1].push(quote!(#ty: ::core::default::Default));
        }
    }
    let event = &p.types.event;
    if p.slots.queues_events() && event.is_generic() {
        for (bounds, required) in bounds.iter_mut().zip(&traits) {
            bounds.push(quote!(#event: #required));
        }
    }
    bounds
}

/// Those in `bound = ".."`. There is no one `'de`, as a machine never borrows from its save.
fn predicates(written: &LitStr) -> Vec<TokenStream> {
    let tokens = token::read(
        written
            .parse::<TokenStream>()
            .unwrap_or_default()
            .into_iter(),
    );
    let predicates = types::split(&tokens, ',').into_iter().map(|predicate| {
        let names_de = token::any_deep(predicate, &|token| token.is("de"));
        let binder = (names_de && !predicate[0].is("for") && !predicate[0].is_punct('\''))
            .then(|| quote!(for<'de>));
        let predicate = token::stream(predicate);
        quote!(#binder #predicate)
    });
    predicates.collect()
}

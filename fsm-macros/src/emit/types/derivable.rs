//! An error that names `skip_derive`, to go before the compiler's own about a field's type.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::attrs::allows;
use crate::emit::shared::printer::Printer;
use crate::rust::token;
use crate::rust::{text, types};
use crate::syntax::Code;

pub fn checks(p: &Printer) -> TokenStream {
    let syntax = p.machine.syntax;
    let mut fields: Vec<(Code, TokenStream)> = Vec::new();
    // Whoever has skipped a derive knows of the option, and a generic enum derives what it can.
    if syntax.states_attrs.options.skipped_derives.is_empty() && syntax.generics.params.is_empty() {
        for state in &p.tree.states {
            let lints = |field: &crate::syntax::Field| {
                [&syntax.states_attrs, state.attrs, &field.attrs].map(allows)
            };
            fields.extend(
                state
                    .fields
                    .iter()
                    .map(|field| (field.ty, lints(field).into_iter().collect())),
            );
        }
    }
    if syntax.events_attrs.options.skipped_derives.is_empty() && syntax.generics.params.is_empty() {
        for event in p
            .machine
            .events
            .iter()
            .filter(|event| event.guessed_fields.is_none())
        {
            let lints: TokenStream = [&syntax.events_attrs, &event.attrs]
                .map(allows)
                .into_iter()
                .collect();
            let types = event.payload.into_iter().flat_map(types::bare_field_types);
            fields.extend(types.map(|ty| (ty, lints.clone())));
        }
    }
    let mut seen = HashSet::new();
    fields.retain(|(ty, _)| needs_check(ty) && seen.insert(text::line(ty)));
    let (runtime, machine_lints) = (&p.runtime, allows(&syntax.attrs));
    let check = |(ty, lints): &(Code, TokenStream)| {
        let ty = token::stream(ty);
        quote!(#machine_lints #lints const _: () = #runtime::__private::derivable::<#ty>();)
    };
    fields.iter().map(check).collect()
}

fn needs_check(ty: Code) -> bool {
    !types::is_standard(ty) && !token::any_deep(ty, &|token| token.is("Self"))
}

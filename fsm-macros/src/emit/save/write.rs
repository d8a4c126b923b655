//! The body of the `Save` impl, which lends the runtime the states' fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::cells::{Cells, SavedState};

pub fn methods(cells: &Cells) -> TokenStream {
    let methods = [save_field(cells), skips(cells), save_fields(cells)];
    quote!(#(#methods)*)
}

fn save_field(cells: &Cells) -> Option<TokenStream> {
    let written = cells
        .iter()
        .filter(|(_, field, _)| !field.options.writing.is_skipped);
    let arms: Vec<_> = written
        .map(|(number, field, cell)| {
            let binding = Ident::new("__field", field.span());
            let head = cells.arm_head(&number, cell, &binding);
            let save = match &field.options.writing.with {
                Some(function) => function.clone(),
                None => quote!(__save::save_field),
            };
            quote!(#head => #save(#binding, __serializer),)
        })
        .collect();
    (!arms.is_empty()).then(|| quote! {
        fn save_field<__S: __serde::Serializer>(__cell: usize, __data: __save::DataRef<'_, Self>, __serializer: __S) -> __save::Written<__S> {
            match (__cell, __data) {
                #(#arms)*
                _ => __fsm::unreachable!(),
            }
        }
    })
}

/// A field is left out only if loading would bring it back.
fn skips(cells: &Cells) -> Option<TokenStream> {
    let arms: Vec<_> = (cells.iter())
        .filter_map(|(number, field, cell)| {
            let predicate = field.options.skip_if.as_ref()?;
            let head = cells.arm_head(&number, cell, &Ident::new("__field", Span::call_site()));
            let blank = field.blank().filter(|_| field.options.default.is_none());
            let comes_back = blank.map(|blank| quote!(&& #blank.is_blank(__field)));
            Some(quote!(#head => #predicate(__field) #comes_back,))
        })
        .collect();
    (!arms.is_empty()).then(|| {
        quote! {
            fn skips(__cell: usize, __data: __save::DataRef<'_, Self>) -> bool {
                #[allow(unused_imports)]
                use __save::blank::BlankValue as _;
                match (__cell, __data) {
                    #(#arms)*
                    _ => false,
                }
            }
        }
    })
}

fn save_fields(cells: &Cells) -> Option<TokenStream> {
    let arms = cells.flattened_arms(flattened);
    (!arms.is_empty()).then(|| quote! {
        fn save_fields<__S: __serde::Serializer>(__state: usize, __fields: &__save::Fields<'_, Self>, __serializer: __S) -> __save::Written<__S> {
            match __state {
                #(#arms)*
                _ => __serde::Serialize::serialize(__fields, __serializer),
            }
        }
    })
}

/// Only serde's derive can flatten, so it gets the other fields as one more thing to flatten.
fn flattened(state: &SavedState) -> TokenStream {
    let fields = state.saved_fields();
    let (names, cells): (Vec<_>, Vec<_>) = fields
        .filter(|(field, _)| field.options.is_flattened && !field.options.writing.is_skipped)
        .map(|(_, cell)| (format_ident!("cell_{cell}"), cell))
        .unzip();
    let flat_type = (!names.is_empty()).then(|| quote!(Flat));
    quote! {
        #[derive(__serde::Serialize)]
        #[serde(crate = "__serde", rename = "Fields")]
        struct __Fields<Others, #flat_type> {
            #[serde(flatten)]
            others: Others,
            #(#[serde(flatten)] #names: Flat,)*
        }

        let __all = __Fields { others: __fields, #(#names: __fields.flattened(#cells)),* };
        __serde::Serialize::serialize(&__all, __serializer)
    }
}

//! The body of the `Load` impl: the draft, how to fill its cells, and how to make a state of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::cells::{Cells, SavedField, SavedState};
use crate::emit::shared::printer::{Printer, number};

pub fn items(p: &Printer, cells: &Cells) -> TokenStream {
    let types = cells.iter().map(|(_, field, _)| field.syntax.ty);
    let nones = cells.iter().map(|_| quote!(__fsm::None));
    let methods = [
        cell_methods(cells),
        load_blank(cells),
        load_flattened(cells),
    ];
    let build = if p.names.id_is_state {
        quote!(__save::Data::Leaf(__id))
    } else {
        build(cells)
    };
    quote! {
        type Draft = (#(__fsm::Option<#(#types)*>,)*);

        const EMPTY: Self::Draft = (#(#nones,)*);

        #(#methods)*

        fn build(__id: Self::Id, __draft: &mut Self::Draft) -> __fsm::Option<__save::Data<Self::State, Self::Parent>> {
            __fsm::Some(#build)
        }
    }
}

fn cell_methods(cells: &Cells) -> Option<TokenStream> {
    let read = cells
        .iter()
        .filter(|(_, field, _)| !field.options.reading.is_skipped);
    let (numbers, loads): (Vec<_>, Vec<_>) = read
        .map(|(number, field, _)| {
            let load = match &field.options.reading.with {
                Some(function) => quote! {
                    #function(__deserializer).map(|__field| __draft.#number = __fsm::Some(__field))
                },
                None => {
                    let mut cell = number.clone();
                    cell.set_span(field.span());
                    quote_spanned!(field.span()=> __save::fill(&mut __draft.#cell, __deserializer))
                }
            };
            (number, load)
        })
        .unzip();
    (!numbers.is_empty()).then(|| quote! {
        fn is_filled(__cell: usize, __draft: &Self::Draft) -> bool {
            match __cell {
                #(#numbers => __draft.#numbers.is_some(),)*
                _ => false,
            }
        }

        fn load_field<'__de, __D: __serde::Deserializer<'__de>>(__cell: usize, __draft: &mut Self::Draft, __deserializer: __D) -> __fsm::Result<(), __D::Error> {
            match __cell {
                #(#numbers => #loads,)*
                _ => __fsm::unreachable!(),
            }
        }
    })
}

fn load_blank(cells: &Cells) -> Option<TokenStream> {
    let read = (cells.iter()).filter(|(_, field, _)| !field.options.reading.is_skipped);
    let (numbers, blanks): (Vec<_>, Vec<_>) = read
        .filter_map(|(number, field, _)| Some((number, field.blank()?)))
        .unzip();
    (!numbers.is_empty()).then(|| {
        quote! {
            fn load_blank(__cell: usize, __draft: &mut Self::Draft) {
                use __save::blank::BlankValue as _;
                #(if __cell == #numbers { __draft.#numbers = #blanks.blank(); })*
            }
        }
    })
}

fn load_flattened(cells: &Cells) -> Option<TokenStream> {
    let arms = cells.flattened_arms(flattened);
    (!arms.is_empty()).then(|| quote! {
        fn load_flattened<'__de, __D: __serde::Deserializer<'__de>>(__state: usize, __draft: &mut Self::Draft, __deserializer: __D) -> __fsm::Result<(), __D::Error> {
            match __state {
                #(#arms)*
                _ => __fsm::unreachable!(),
            }
        }
    })
}

fn build(cells: &Cells) -> TokenStream {
    let is_stored = |state: &&SavedState| state.is_leaf || !state.fields.is_empty();
    let arms = cells.states.iter().filter(is_stored).map(|state| {
        let (names, values) = (
            state.fields.iter().map(SavedField::name),
            state.fields.iter().map(value),
        );
        let (id, data) = (&state.id, state.data(quote!(#(#names: #values),*)));
        quote!(#id => #data,)
    });
    let others = (!cells.states.iter().all(|state| is_stored(&state)))
        .then(|| quote!(_ => __save::Data::Nothing,));
    quote!(match __id { #(#arms)* #others })
}

fn value(field: &SavedField) -> TokenStream {
    let cell = field.cell.filter(|_| !field.options.reading.is_skipped);
    match (cell.map(number), field.fallback()) {
        (Some(cell), Some(default)) => quote!(__draft.#cell.take().unwrap_or_else(#default)),
        (Some(cell), None) => quote!(__draft.#cell.take()?),
        (None, Some(default)) => quote!(#default()),
        (None, None) => quote_spanned!(field.span()=> ::core::default::Default::default()),
    }
}

/// Only serde's derive can flatten. Each member of its struct loads one cell of a draft of its own.
fn flattened(state: &SavedState) -> TokenStream {
    let (mut parameters, mut members, mut types, mut moves) =
        (Vec::<Ident>::new(), vec![], vec![], vec![]);
    for (field, cell) in state.saved_fields() {
        let (options, member) = (&field.options, format_ident!("cell_{cell}"));
        let (name, aliases) = (&options.reading.name, &options.aliases);
        let attribute = match options.is_flattened {
            true => quote!(#[serde(flatten)]),
            false => quote!(#[serde(default, rename = #name #(, alias = #aliases)*)]),
        };
        if options.reading.is_skipped {
            members.push(quote!(#attribute #member: __serde::de::IgnoredAny));
            continue;
        }
        let parameter = format_ident!("Cell{cell}");
        members.push(quote!(#attribute #member: #parameter));
        types.push(quote!(__save::OneField<Self, #cell>));
        moves.push(quote!(__draft.#cell = __fields.#member.0.#cell;));
        parameters.push(parameter);
    }
    quote! {
        #[derive(__serde::Deserialize)]
        #[serde(crate = "__serde", rename = "Fields")]
        struct __Fields<#(#parameters),*> { #(#members),* }

        let __fields: __Fields<#(#types),*> = __serde::Deserialize::deserialize(__deserializer)?;
        #(#moves)*
        __fsm::Ok(())
    }
}

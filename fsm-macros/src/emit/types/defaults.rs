//! States as values, with the defaults of their fields.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::code;
use crate::emit::shared::printer::Printer;
use crate::model::StateId;
use crate::rust::token;
use crate::syntax::Field;

/// Each default is a function, so that it sees no variable of the row that needs it.
pub fn methods(p: &Printer) -> TokenStream {
    let mut methods = TokenStream::new();
    for (id, state) in p.tree.states.iter().enumerate() {
        for field in &state.fields {
            let Some(default) = field.default else {
                continue;
            };
            let (method, ty) = (
                p.names.default_method(id, field.name.text),
                token::stream(field.ty),
            );
            let block = code::braced(default, token::stream(default));
            methods.extend(quote!(#[inline] fn #method() -> #ty #block));
        }
    }
    methods
}

/// The state, with a value for the field at each position.
pub fn with_fields(
    p: &Printer,
    state: StateId,
    value: impl Fn(usize) -> TokenStream,
) -> TokenStream {
    let (owner, variant, fields) = (p.enum_of(state), p.variant(state), &p.tree[state].fields);
    let values = fields.iter().enumerate().map(|(at, field)| {
        let (name, value) = (field.name.generated(), value(at));
        quote!(#name: #value)
    });
    let fields = (!fields.is_empty()).then(|| quote!({ #(#values),* }));
    quote!(#owner::#variant #fields)
}

/// The state with every field at its default.
pub fn of_state(p: &Printer, state: StateId) -> TokenStream {
    with_fields(p, state, |at| of_field(p, state, p.tree[state].fields[at]))
}

/// A missing default has been reported.
pub fn of_field(p: &Printer, state: StateId, field: &Field) -> TokenStream {
    let method = p.names.default_method(state, field.name.text);
    match field.default {
        Some(_) => quote!(Self::#method()),
        None => quote!(__fsm::unreachable!()),
    }
}

/// The leaf with this id, where that is known only while the machine runs.
pub fn leaf_with_id(p: &Printer, id: TokenStream) -> TokenStream {
    match p.names.id_is_state {
        true => id,
        false => quote!(Self::__default_leaf(#id)),
    }
}

/// `__default_leaf` and `__default_parent`, which go by id.
pub fn state_methods(p: &Printer) -> TokenStream {
    let (tree, id, types) = (p.tree, &p.names.id, &p.types);
    let (state, parent) = (&types.state, &types.parent);
    let has_one_level = !tree.is_nested() && !tree.has_regions;
    let is_needed = !p.names.id_is_state
        && !p.plan.destinations.are_just_states()
        && (!tree.has_regions || tree.leaves_have_data);
    let leaves = is_needed.then(|| {
        let leaves = tree
            .leaves
            .iter()
            .filter(|leaf| tree[**leaf].required_field().is_none());
        let (ids, values): (Vec<_>, Vec<_>) =
            leaves.map(|leaf| (p.id(*leaf), of_state(p, *leaf))).unzip();
        let others = (!has_one_level || ids.len() < tree.states.len())
            .then(|| quote!(_ => __fsm::unreachable!(),));
        quote! {
            #[inline]
            fn __default_leaf(__id: #id) -> #state {
                match __id { #(#ids => #values,)* #others }
            }
        }
    });
    let parents = (p.slots.counts.parents > 0).then(|| {
        let arms = tree
            .parents()
            .filter(|it| !tree[*it].fields.is_empty())
            .map(|it| {
                let (id, value) = (p.id(it), of_state(p, it));
                let Some(field) = tree[it].required_field() else {
                    return quote!(#id => __fsm::Some(#value));
                };
                let (parent, field) = (tree[it].name, field.name);
                let message = format!(
                    "the machine can't start inside `{parent}`, because `{field}` has no default"
                );
                quote!(#id => ::core::panic!(#message))
            });
        quote! {
            #[inline]
            fn __default_parent(__id: #id) -> __fsm::Option<#parent> {
                match __id { #(#arms,)* _ => __fsm::None }
            }
        }
    });
    quote!(#leaves #parents)
}

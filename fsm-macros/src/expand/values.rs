//! States as values and as patterns.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::model::{Leaves, StateId};
use crate::syntax::Field;

impl Generator<'_> {
    /// The enum that has the state's fields.
    pub(super) fn enum_of(&self, state: StateId) -> &proc_macro2::Ident {
        if self.tree[state].is_leaf() {
            &self.names.state
        } else {
            &self.names.parent
        }
    }

    /// The state with every field at its default.
    pub(super) fn default_value(&self, state: StateId) -> TokenStream {
        let (owner, variant) = (self.enum_of(state), self.variant(state));
        let fields = &self.tree[state].fields;
        if fields.is_empty() {
            return quote!(#owner::#variant);
        }
        let fields = fields.iter().map(|field| self.defaulted(state, field));
        quote!(#owner::#variant { #(#fields),* })
    }

    /// `name: default`. A missing default has been reported.
    pub(super) fn defaulted(&self, state: StateId, field: &Field) -> TokenStream {
        let name = field.name.generated();
        let method = self.names.default_method(state, field.name.text);
        match field.default {
            Some(_) => quote!(#name: Self::#method()),
            None => quote!(#name: ::core::unreachable!()),
        }
    }

    /// Each default is a function, so that it sees no variable of the row that needs it.
    pub(super) fn default_methods(&self) -> TokenStream {
        let mut methods = TokenStream::new();
        for (id, state) in self.tree.states.iter().enumerate() {
            for field in &state.fields {
                let (method, ty) = (self.names.default_method(id, field.name.text), field.ty);
                if let Some(default) = field.default {
                    let block = super::code::braced(default, quote!(#(#default)*));
                    methods.extend(quote!(#[inline] fn #method() -> #(#ty)* #block));
                }
            }
        }
        methods
    }

    /// A value of the state enum as the next state of an ordinary transition.
    pub(super) fn leaf_as_next(&self, leaf: TokenStream) -> TokenStream {
        let private = &self.private;
        let target = if self.tree.is_nested() {
            quote!(#private::Target::Leaf(#leaf))
        } else {
            leaf
        };
        self.target_as_next(target)
    }

    pub(super) fn target_as_next(&self, target: TokenStream) -> TokenStream {
        let private = &self.private;
        if self.layout.stack.is_some() {
            quote!(#private::StackOp::Goto(#target))
        } else {
            target
        }
    }

    pub(super) fn leaf_pattern(&self, leaf: StateId) -> TokenStream {
        let (state, variant) = (&self.names.state, self.variant(leaf));
        let rest = (!self.tree[leaf].fields.is_empty()).then(|| quote!({ .. }));
        quote!(#state::#variant #rest)
    }

    pub(super) fn ids_pattern(&self, leaves: &Leaves) -> TokenStream {
        let ids = self.tree.states_of(leaves).map(|leaf| self.id_path(leaf));
        quote!(#(#ids)|*)
    }

    /// A pattern for the array of parents, from patterns for the states in it.
    pub(super) fn parents_pattern(&self, parents: &[(StateId, TokenStream)]) -> TokenStream {
        let private = &self.private;
        let mut slots = vec![quote!(_); self.layout.data_slots];
        for (parent, fields) in parents {
            let (owner, variant) = (&self.names.parent, self.variant(*parent));
            if let Some(slot) = self.layout.levels[self.tree[*parent].depth].data {
                slots[slot] = quote!(#private::Some(#owner::#variant { #fields }));
            }
        }
        quote!([#(#slots),*])
    }
}

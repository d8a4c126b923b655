//! Saving and loading the states' fields, through local types that serde's derives can work on.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::has_serde_option;
use crate::expand::Generator;
use crate::expand::code::near;
use crate::expand::enums::passed;
use crate::model::StateId;
use crate::syntax::Field;

impl Generator<'_> {
    pub(super) fn field_methods(&self) -> TokenStream {
        let parents: Vec<_> = self.tree.parents().collect();
        let methods = [
            Some(self.blank_method()),
            self.save_method(quote!(save_leaf), &self.names.state, &self.tree.leaves),
            self.save_method(quote!(save_parent), &self.names.parent, &parents),
            self.load_method(),
        ];
        quote!(#(#methods)*)
    }

    fn has_fields(&self, state: StateId) -> bool {
        !self.tree[state].fields.is_empty()
    }

    /// The state with these fields, as the runtime's `Data`.
    fn data(&self, state: StateId, fields: impl Iterator<Item = TokenStream>) -> TokenStream {
        let (owner, variant) = (self.enum_of(state), self.variant(state));
        let fields = self.has_fields(state).then(|| quote!({ #(#fields),* }));
        if self.tree[state].is_leaf() {
            quote!(__save::Data::Leaf(#owner::#variant #fields))
        } else {
            quote!(__save::Data::Parent(#owner::#variant #fields))
        }
    }

    fn default_path(&self, state: StateId, field: &Field) -> TokenStream {
        let (machine, method) = (
            &self.names.machine,
            self.names.default_method(state, field.name.text),
        );
        quote!(#machine::#method)
    }

    /// An arm for each state that `value` gives one for, and `otherwise` for any others.
    fn match_id(
        &self,
        value: impl Fn(StateId) -> Option<TokenStream>,
        otherwise: TokenStream,
    ) -> TokenStream {
        let count = self.tree.states.len();
        let arm = |state| value(state).map(|value| (self.id_path(state), value));
        let (ids, values): (Vec<_>, Vec<_>) = (0..count).filter_map(arm).unzip();
        let otherwise = (ids.len() < count).then(|| quote!(_ => #otherwise));
        quote!(match __id { #(#ids => #values,)* #otherwise })
    }

    fn blank_method(&self) -> TokenStream {
        let blank = |state: StateId| {
            let fields = self.tree[state].fields.iter().map(|field| {
                let (name, default) = (field.name.generated(), self.default_path(state, field));
                quote!(#name: #default())
            });
            (self.tree[state].is_leaf() != self.has_fields(state)).then(|| self.data(state, fields))
        };
        let (id, body) = (
            &self.names.id,
            self.match_id(blank, quote!(__save::Data::Nothing)),
        );
        quote!(fn blank(__id: #id) -> __save::Data<Self> { #body })
    }

    /// A `remote` derive reads the real enum, so that `with` and the like get the real field types.
    fn save_method(
        &self,
        name: TokenStream,
        ty: &Ident,
        states: &[StateId],
    ) -> Option<TokenStream> {
        let remote = ty.to_string();
        let variants = states.iter().map(|state| {
            let fields = self.tree[*state].fields.iter().copied().map(declaration);
            let variant = self.variant(*state);
            quote!(#variant { #(#fields),* })
        });
        states.iter().any(|state| self.has_fields(*state)).then(|| quote! {
            fn #name<__S: __serde::Serializer>(__state: &#ty, __serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                #[derive(__serde::Serialize)]
                #[serde(crate = "__serde", remote = #remote, rename = "Fields", untagged)]
                enum __Fields { #(#variants),* }

                __Fields::serialize(__state, __serializer)
            }
        })
    }

    fn load_method(&self) -> Option<TokenStream> {
        let id = &self.names.id;
        let body = self.match_id(
            |state| self.has_fields(state).then(|| self.load_state(state)),
            quote!(__save::load_no_fields(__id, __deserializer)),
        );
        (0..self.tree.states.len()).any(|state| self.has_fields(state)).then(|| quote! {
            fn load_fields<'de, __D: __serde::Deserializer<'de>>(__id: #id, __deserializer: __D) -> ::core::result::Result<__save::Data<Self>, __D::Error> {
                #body
            }
        })
    }

    fn load_state(&self, state: StateId) -> TokenStream {
        let fields = &self.tree[state].fields;
        let declarations = fields.iter().map(|field| {
            let path = self.default_path(state, field).to_string().replace(' ', "");
            let default = (field.default.is_some() && !has_serde_option(&field.attrs, "default"))
                .then(|| quote!(#[serde(default = #path)]));
            let declaration = declaration(field);
            quote!(#default #declaration)
        });
        let moved = fields.iter().map(|field| {
            let name = field.name.generated();
            quote!(#name: __fields.#name)
        });
        let data = self.data(state, moved);
        quote!({
            #[derive(__serde::Deserialize)]
            #[serde(crate = "__serde", rename = "Fields", expecting = "a state's fields", deny_unknown_fields)]
            struct __Fields { #(#declarations),* }

            __serde::Deserialize::deserialize(__deserializer).map(|__fields: __Fields| #data)
        })
    }
}

/// The field with the user's serde attributes, placed so that a missing impl is reported at it.
fn declaration(field: &Field) -> TokenStream {
    let (attrs, ty) = (passed(&field.attrs, |attr| attr.word == "serde"), field.ty);
    let mut name = field.name.generated();
    name.set_span(near(Some(field.name.token)));
    quote!(#attrs #name: #(#ty)*)
}

//! The enums of states, ids, parents and events.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Generator;
use super::derives::Derives;
use crate::model::State;
use crate::rust::token::{self, Name};
use crate::syntax::{Attr, Attrs, Event};

impl Generator<'_> {
    pub(super) fn enums(&self) -> TokenStream {
        token::join([
            self.state_enum(),
            self.id_enum(),
            self.parent_enum(),
            self.event_enum(),
        ])
    }

    fn state_enum(&self) -> TokenStream {
        let (visibility, name) = (self.visibility(), self.names.declared(&self.names.state));
        let section = &self.machine.syntax.states_attrs;
        let docs = docs_or(
            section,
            &format!(" The states that [`{}`] can be in.", self.names.machine),
        );
        let (derives, lints, attrs) = (
            self.state_derives(),
            self.state_lints(),
            passed(section, |attr| attr.word != "allow"),
        );
        let variants = self.tree.leaves.iter().map(|leaf| {
            let state = &self.tree[*leaf];
            let (attrs, variant) = (
                passed(&state.syntax.attrs, |attr| {
                    derives.has_serde() || !self.is_save_alias(attr)
                }),
                self.with_fields(state, &derives),
            );
            quote!(#attrs #variant)
        });
        quote! {
            #docs #derives #lints #attrs
            #visibility enum #name { #(#variants),* }
        }
    }

    fn id_enum(&self) -> TokenStream {
        let (visibility, name) = (self.visibility(), self.names.declared(&self.names.id));
        let docs = format!(
            " Every state of [`{}`], without its data.",
            self.names.machine
        );
        if self.names.id_is_state {
            let state = &self.names.state;
            return quote! {
                #[doc = #docs]
                #visibility type #name = #state;
            };
        }
        let (derives, lints) = (self.id_derives(), self.state_lints());
        let variants = self.tree.states.iter().map(|state| {
            // A leaf's other attributes are on its variant of the state enum.
            let attrs = passed(&state.syntax.attrs, |attr| {
                attr.word == "doc" || !state.is_leaf() && !self.is_save_alias(attr)
            });
            let name = state.name;
            quote!(#attrs #name)
        });
        quote! {
            #[doc = #docs] #derives #lints
            #visibility enum #name { #(#variants),* }
        }
    }

    fn parent_enum(&self) -> TokenStream {
        if !self.tree.is_nested() {
            return TokenStream::new();
        }
        let (visibility, name) = (self.visibility(), &self.names.parent);
        let (derives, lints) = (self.parent_derives(), self.state_lints());
        let variants = self
            .tree
            .parents()
            .map(|parent| self.with_fields(&self.tree[parent], &derives));
        quote! {
            #[doc(hidden)] #derives #lints
            #visibility enum #name { #(#variants),* }
        }
    }

    fn event_enum(&self) -> TokenStream {
        let (visibility, name) = (self.visibility(), self.names.declared(&self.names.event));
        let section = &self.machine.syntax.events_attrs;
        let docs = docs_or(
            section,
            &format!(" The events that [`{}`] takes.", self.names.machine),
        );
        let lints = self.enum_lints(self.machine.events.iter().map(|event| event.name));
        if let Some(path) = self.machine.syntax.shared_events {
            // The user's enum may already have the name that the alias would get.
            if matches!(path, [only] if only.is(&name.to_string())) {
                return TokenStream::new();
            }
            return quote! {
                #docs #lints
                #visibility type #name = #(#path)*;
            };
        }
        let (derives, attrs) = (self.event_derives(), passed(section, |_| true));
        let variants = self.machine.events.iter().map(|event| {
            let (attrs, payload) = (passed(&event.attrs, |_| true), self.payload(event));
            let (name, discriminant) = (event.name, event.discriminant);
            quote!(#attrs #name #payload #(#discriminant)*)
        });
        let (serde_import, serde_derives) = self.event_saving();
        quote! {
            #serde_import
            #docs #derives #serde_derives #lints #attrs
            #visibility enum #name { #(#variants),* }
        }
    }

    fn payload(&self, event: &Event) -> TokenStream {
        let (Some(written), Some(guessed)) = (event.payload, &event.guessed_fields) else {
            return event.payload.into_token_stream();
        };
        let ty = self.field_type(&[]);
        let fields = guessed.iter().map(|name| match name {
            Some(name) => quote!(#name: #ty,),
            None => quote!(#ty,),
        });
        written.around(token::join(fields)).into_token_stream()
    }

    /// A state as a variant of an enum with these derives.
    fn with_fields(&self, state: &State, derives: &Derives) -> TokenStream {
        let name = state.name;
        if state.fields.is_empty() {
            return quote!(#name);
        }
        // `#[serde(..)]` on a field is for the machine's saves, unless the enum itself is serialised.
        let keeps_serde = !self.machine.asks_for_saves() || derives.has_serde();
        let fields = state.fields.iter().map(|field| {
            let attrs = passed(&field.attrs, |attr| {
                attr.word != "serde" || keeps_serde && state.is_leaf()
            });
            let (name, ty) = (field.name, self.field_type(field.ty));
            quote!(#attrs #name: #ty)
        });
        quote!(#name { #(#fields),* })
    }

    fn state_lints(&self) -> TokenStream {
        let (own, users) = (
            self.enum_lints(self.tree.states.iter().map(|state| state.name)),
            allows(&self.machine.syntax.states_attrs),
        );
        quote!(#own #users)
    }

    fn enum_lints<'n>(&self, mut variants: impl Iterator<Item = Name<'n>>) -> TokenStream {
        let exported = self
            .is_exported()
            .then(|| quote!(, missing_docs, private_interfaces));
        let naming = variants
            .any(|name| name.is_lowercase())
            .then(|| quote!(, non_camel_case_types));
        let users = allows(&self.machine.syntax.attrs);
        quote!(#[allow(dead_code #exported #naming)] #users)
    }
}

/// The attributes that pass through, of those that `is_wanted` accepts.
pub fn passed(attrs: &Attrs, is_wanted: impl Fn(&Attr) -> bool) -> TokenStream {
    let wanted = attrs.passed.iter().filter(|attr| is_wanted(attr));
    token::join(wanted.map(|attr| token::stream(attr.tokens)))
}

/// The `#[allow]`s, which also cover the other items that their subject becomes.
pub fn allows(attrs: &Attrs) -> TokenStream {
    passed(attrs, |attr| attr.word == "allow")
}

/// A doc comment, unless the user wrote one.
pub fn docs_or(attrs: &Attrs, text: &str) -> Option<TokenStream> {
    (!attrs.has("doc")).then(|| quote!(#[doc = #text]))
}

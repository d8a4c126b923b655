//! The enums of states, ids, parents and events.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::emit::save;
use crate::emit::serde_attrs::is_for_saves;
use crate::emit::shared::attrs::{allows, docs_or, is_allow, passed, with_allows};
use crate::emit::shared::generics::Type;
use crate::emit::shared::printer::Printer;
use crate::emit::types::derives::{self, Derives};
use crate::model::State;
use crate::rust::token::{self, Name};
use crate::syntax::Event;

pub fn all(p: &Printer) -> TokenStream {
    [
        crate::emit::types::derivable::checks(p),
        states(p),
        ids(p),
        parents(p),
        events(p),
    ]
    .into_iter()
    .collect()
}

/// The declaration alone, without attributes.
pub fn item(
    p: &Printer,
    name: &proc_macro2::Ident,
    ty: &Type,
    variants: impl Iterator<Item = TokenStream>,
) -> TokenStream {
    let (visibility, params, bounds) = (p.visibility(), ty.declared_params(), ty.where_clause());
    quote!(#visibility enum #name #params #bounds { #(#variants),* })
}

fn states(p: &Printer) -> TokenStream {
    let (section, derives) = (&p.machine.syntax.states_attrs, derives::of_state(p));
    let docs = docs_or(
        section,
        &format!(" The states that [`{}`] can be in.", p.names.machine),
    );
    let (lints, attrs) = (
        state_lints(p),
        passed(section, |attr| {
            !is_allow(attr) && !is_for_saves(p.machine, attr, derives.has_serde())
        }),
    );
    let id_attrs = p.names.id_is_state.then(|| id_attrs(p));
    let variants = p.tree.leaves.iter().map(|leaf| {
        let state = &p.tree[*leaf];
        let attrs = with_allows(state.attrs, |attr| {
            !is_for_saves(p.machine, attr, derives.has_serde())
        });
        let variant = with_fields(p, state, &derives);
        quote!(#attrs #variant)
    });
    let item = item(
        p,
        &p.names.declared(&p.names.state),
        &p.types.state,
        variants,
    );
    let declaration = derives.declare(p, &p.types.state, quote!(#lints #attrs #id_attrs), item);
    quote!(#docs #declaration)
}

fn ids(p: &Printer) -> TokenStream {
    let (visibility, name) = (p.visibility(), p.names.declared(&p.names.id));
    let docs = format!(" Every state of [`{}`], without its data.", p.names.machine);
    if p.names.id_is_state {
        let state = &p.names.state;
        return quote!(#[doc = #docs] #visibility type #name = #state;);
    }
    let derives = derives::of_id(p);
    let variants = p.tree.states.iter().map(|state| {
        // A leaf's other attributes are on its variant of the state enum.
        let attrs = with_allows(state.attrs, |attr| {
            attr.word == "doc"
                || !state.is_leaf() && !is_for_saves(p.machine, attr, derives.has_serde())
        });
        let name = state.name;
        quote!(#attrs #name)
    });
    let (lints, attrs, ty) = (
        state_lints(p),
        id_attrs(p),
        p.types.state.without_params(&p.names.id),
    );
    let declaration = derives.declare(p, &ty, quote!(#lints #attrs), item(p, &name, &ty, variants));
    quote!(#[doc = #docs] #declaration)
}

/// Those of `id(..)`, but for its derives.
fn id_attrs(p: &Printer) -> TokenStream {
    let attrs = p.machine.syntax.states_attrs.options.id_attrs.iter();
    let attrs = attrs.filter(|attr| derives::derive_list(attr).is_none());
    attrs.map(|attr| quote!(#[#(#attr)*])).collect()
}

fn parents(p: &Printer) -> TokenStream {
    if p.slots.counts.parents == 0 {
        return TokenStream::new();
    }
    let (derives, lints) = (derives::of_parent(p), state_lints(p));
    let parents = p.tree.parents().map(|parent| &p.tree[parent]);
    let variants = parents
        .filter(|parent| !parent.fields.is_empty())
        .map(|parent| {
            let (lints, variant) = (allows(parent.attrs), with_fields(p, parent, &derives));
            quote!(#lints #variant)
        });
    let item = item(p, &p.names.parent, &p.types.parent, variants);
    derives.declare(p, &p.types.parent, quote!(#[doc(hidden)] #lints), item)
}

fn events(p: &Printer) -> TokenStream {
    let (name, ty) = (p.names.declared(&p.names.event), &p.types.event);
    let section = &p.machine.syntax.events_attrs;
    let docs = docs_or(
        section,
        &format!(" The events that [`{}`] takes.", p.names.machine),
    );
    let lints = lints(p, p.machine.events.iter().map(|event| event.name));
    if let Some(path) = p.machine.syntax.shared_events {
        // The user's enum may already have the name that the alias would get.
        if path
            .first()
            .is_some_and(|first| first.is(&name.to_string()))
            && token::find(path, "::") != Some(1)
        {
            return TokenStream::new();
        }
        let (visibility, params) = (p.visibility(), ty.declared_params());
        let bounds = ty.is_generic().then(|| quote!(#[allow(type_alias_bounds)]));
        let (predicates, path) = (ty.where_clause(), token::stream(path));
        return quote!(#docs #lints #bounds #visibility type #name #params #predicates = #path;);
    }
    let variants = p.machine.events.iter().map(|event| {
        let (attrs, payload) = (passed(&event.attrs, |_| true), payload(p, event));
        let (name, discriminant) = (event.name, token::stream(event.discriminant));
        quote!(#attrs #name #payload #discriminant)
    });
    let ((serde_import, serde_derives), attrs) = (save::event_saving(p), passed(section, |_| true));
    let item = item(p, &name, ty, variants);
    let declaration =
        derives::of_event(p).declare(p, ty, quote!(#serde_derives #lints #attrs), item);
    quote!(#serde_import #docs #declaration)
}

fn payload(p: &Printer, event: &Event) -> TokenStream {
    let (Some(written), Some(guessed)) = (event.payload, &event.guessed_fields) else {
        return event.payload.into_token_stream();
    };
    let ty = p.field_type(&[]);
    let fields = guessed.iter().map(|name| match name {
        Some(name) => quote!(#name: #ty,),
        None => quote!(#ty,),
    });
    written.around(fields.collect()).into_token_stream()
}

/// A state as a variant of an enum with these derives.
fn with_fields(p: &Printer, state: &State, derives: &Derives) -> TokenStream {
    let name = state.name;
    if state.fields.is_empty() {
        return quote!(#name);
    }
    // `#[serde(..)]` on a field is for the machine's saves, unless the enum itself is serialised.
    let keeps_serde = !p.machine.asks_for_saves() || derives.has_serde();
    let fields = state.fields.iter().map(|field| {
        let attrs = passed(&field.attrs, |attr| {
            attr.word != "serde" || keeps_serde && state.is_leaf()
        });
        let (name, ty) = (field.name, p.field_type(field.ty));
        quote!(#attrs #name: #ty)
    });
    quote!(#name { #(#fields),* })
}

pub fn state_lints(p: &Printer) -> TokenStream {
    let mut lints = lints(p, p.tree.states.iter().map(|state| state.name));
    lints.extend(allows(&p.machine.syntax.states_attrs));
    lints
}

fn lints<'n>(p: &Printer, mut variants: impl Iterator<Item = Name<'n>>) -> TokenStream {
    let exported = p
        .is_exported()
        .then(|| quote!(, missing_docs, private_interfaces));
    let bounds =
        (p.is_exported() && p.types.machine.is_generic()).then(|| quote!(, private_bounds));
    let naming = (variants.any(|name| name.is_lowercase())).then(|| quote!(, non_camel_case_types));
    let users = allows(&p.machine.syntax.attrs);
    quote!(#[allow(dead_code #exported #bounds #naming)] #users)
}

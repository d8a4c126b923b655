//! The hidden enum that `handle_event` returns where a leaf doesn't say enough.
//!
//! A leaf alone is `Leaf(..)`. Any other target has a variant of its own.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::shared::printer::{Printer, number};
use crate::emit::shared::variants::{Carried, Variant};
use crate::emit::types::{derives, enums};
use crate::model::StateId;
use crate::syntax::Op;

impl Variant {
    pub fn path(&self, p: &Printer) -> TokenStream {
        let (owner, mut name) = (&p.names.target, self.name.clone());
        name.set_span(proc_macro2::Span::call_site());
        quote!(#owner::#name)
    }

    /// Matches it, and binds nothing.
    pub fn any(&self, p: &Printer) -> TokenStream {
        let (path, rest) = (
            self.path(p),
            (!self.fields.is_empty()).then(|| quote!({ .. })),
        );
        quote!(#path #rest)
    }

    /// Matches it, and binds each field as [`unpacked`] calls it.
    pub fn unpack(&self, p: &Printer) -> TokenStream {
        let fields = self.fields.iter().map(|Carried { state, at, name }| {
            let local = unpacked(p, *state, *at);
            quote!(#name: #local)
        });
        let fields = (!self.fields.is_empty()).then(|| quote!({ #(#fields),* }));
        let path = self.path(p);
        quote!(#path #fields)
    }
}

/// The variable that holds the new value of a field during a transition.
pub fn unpacked(p: &Printer, state: StateId, at: usize) -> Ident {
    format_ident!(
        "__{}_dot_{}",
        p.names.stem(state),
        p.tree[state].fields[at].name.text
    )
}

/// A state that a target names, made from those variables.
pub fn repacked(p: &Printer, state: StateId) -> TokenStream {
    crate::emit::types::defaults::with_fields(p, state, |at| {
        let local = unpacked(p, state, at);
        quote!(#local)
    })
}

/// A value or a pattern of the state enum as a target.
pub fn leaf(p: &Printer, state: TokenStream) -> TokenStream {
    let owner = &p.names.target;
    match p.plan.destinations.are_just_states() {
        true => state,
        false => quote!(#owner::Leaf(#state)),
    }
}

/// A target as all that one event or poll leads to.
pub fn alone(p: &Printer, target: TokenStream) -> TokenStream {
    match p.tree.has_regions {
        true => quote!(__fsm::Targets::One(#target)),
        false => target,
    }
}

/// What `force` makes of the leaf in this variable.
pub fn forced(p: &Printer, state: &TokenStream) -> TokenStream {
    alone(p, leaf(p, state.clone()))
}

/// Whether any target in the variable `__next` fits the pattern.
pub fn has(p: &Printer, pattern: &TokenStream) -> TokenStream {
    match p.tree.has_regions {
        true => quote!(__next.has(|__target| __fsm::matches!(__target, #pattern))),
        false => quote!(__fsm::matches!(&__next, #pattern)),
    }
}

/// Whether `__next` has a target of this kind, which some row names.
pub fn has_op(p: &Printer, op: Op) -> TokenStream {
    let own = p
        .variants
        .own()
        .filter(|(id, _)| p.plan.destinations[*id].target.op == op);
    let patterns = own.map(|(_, variant)| variant.any(p));
    has(p, &quote!(#(#patterns)|*))
}

pub fn declaration(p: &Printer) -> TokenStream {
    if p.plan.destinations.are_just_states() {
        return TokenStream::new();
    }
    let state = &p.types.state;
    let leaves = std::iter::once(quote!(Leaf(#state)));
    let own = p.variants.own().map(|(_, Variant { name, fields })| {
        let declared = fields.iter().map(|Carried { state, at, name }| {
            let ty = p.field_type(p.tree[*state].fields[*at].ty);
            quote!(#name: #ty)
        });
        let fields = (!fields.is_empty()).then(|| quote!({ #(#declared),* }));
        quote!(#name #fields)
    });
    let item = enums::item(p, &p.names.target, &p.types.target, leaves.chain(own));
    // The states' own declarations have had any warnings about their names and types.
    let lints = quote!(#[allow(warnings, clippy::all, clippy::pedantic)]);
    // With a tag of its own, the optimiser can go straight from a row to its route.
    let attributes = quote!(#[doc(hidden)] #lints #[repr(u16)]);
    derives::of_target(p).declare(p, &p.types.target, attributes, item)
}

pub fn names_impl(p: &Printer) -> TokenStream {
    let id = &p.names.id;
    let body = if p.plan.destinations.are_just_states() {
        let own = p.id_behind(quote!(self));
        quote!((__place == 0).then_some(#own))
    } else {
        let (leaf, leaf_id) = (leaf(p, quote!(__leaf)), p.id_behind(quote!(__leaf)));
        let own = p.variants.own().flat_map(|(id, variant)| {
            let states = p.plan.destinations[id].target.states().enumerate();
            states.map(move |(place, state)| {
                let (pattern, place, state) = (variant.any(p), number(place), p.id(state));
                quote!((#pattern, #place) => __fsm::Some(#state),)
            })
        });
        quote! {
            match (self, __place) {
                (#leaf, 0) => __fsm::Some(#leaf_id),
                #(#own)*
                _ => __fsm::None,
            }
        }
    };
    let header = p.types.target.impl_header(Some(quote!(__fsm::Target)), &[]);
    quote! {
        #header {
            type Id = #id;

            #[inline]
            fn named(&self, __place: usize) -> __fsm::Option<#id> { #body }
        }
    }
}

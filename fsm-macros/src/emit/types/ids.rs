//! What a state id can do.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::active::leaf_pattern;
use crate::emit::shared::printer::{Printer, number};

pub fn impls(p: &Printer) -> TokenStream {
    let (id, machine, states) = (&p.names.id, p.names.machine.to_string(), &p.tree.states);
    let (count, variants) = (
        number(states.len()),
        (0..states.len()).map(|state| p.variant(state)),
    );
    let names = states.iter().map(|state| state.name.text);
    let (parent, id_of_state, tree) = (parent(p), id_of_state(p), tree_methods(p));
    quote! {
        #id_of_state

        impl #id {
            /// Every state, in declaration order.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];

            /// The name that the state is declared with.
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[#(#names),*];
                NAMES[self as usize]
            }

            /// The state that this one is a child of.
            #[inline]
            pub const fn parent(self) -> __fsm::Option<Self> { #parent }
        }

        impl __fsm::StateId for #id {
            const IDS: &'static [Self] = &Self::ALL;

            #[inline(always)]
            fn index(self) -> usize { self as usize }

            #tree
        }

        impl __fsm::fmt::Display for #id {
            fn fmt(&self, __f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
                __f.pad(self.name())
            }
        }

        impl ::core::str::FromStr for #id {
            type Err = __fsm::ParseStateError;

            fn from_str(__name: &str) -> __fsm::Result<Self, __fsm::ParseStateError> {
                __fsm::parse_state(__name, #machine, &Self::ALL, #id::name)
            }
        }
    }
}

fn id_of_state(p: &Printer) -> Option<TokenStream> {
    let (id, header) = (&p.names.id, p.types.state.impl_header(None, &[]));
    let arms = p.tree.leaves.iter().map(|leaf| {
        let (pattern, id) = (leaf_pattern(p, *leaf), p.id(*leaf));
        quote!(#pattern => #id)
    });
    (!p.names.id_is_state).then(|| {
        quote! {
            #header {
                /// This state without its data.
                #[inline]
                pub const fn id(&self) -> #id {
                    match self { #(#arms),* }
                }
            }
        }
    })
}

fn parent(p: &Printer) -> TokenStream {
    if !p.tree.is_nested() {
        return quote!(__fsm::None);
    }
    let arms = p.tree.parents().map(|parent| {
        let (children, parent) = (
            p.tree[parent]
                .children
                .iter()
                .map(|child| p.variant(*child)),
            p.variant(parent),
        );
        quote!(#(Self::#children)|* => __fsm::Some(Self::#parent))
    });
    quote!(match self { #(#arms,)* _ => __fsm::None })
}

/// Those whose defaults are only right for a flat machine.
fn tree_methods(p: &Printer) -> TokenStream {
    let (tree, id) = (p.tree, &p.names.id);
    let nesting = tree.is_nested().then(|| {
        let (parents, lasts): (Vec<_>, Vec<_>) = tree
            .parents()
            .map(|it| (p.variant(it), p.variant(tree.last_inside(it))))
            .unzip();
        quote! {
            const PARENT: fn(Self) -> __fsm::Option<Self> = #id::parent;

            #[inline]
            fn last(self) -> Self {
                match self { #(Self::#parents => Self::#lasts,)* _ => self }
            }
        }
    });
    let regions = tree.has_regions.then(|| {
        let states = |is_wanted: &dyn Fn(usize) -> bool| {
            let variants = (0..tree.states.len())
                .filter(|it| is_wanted(*it))
                .map(|it| p.variant(it));
            quote!(#(Self::#variants)|*)
        };
        let lanes = (1..tree.lanes.len()).map(|lane| {
            let (states, lane) = (states(&|state| tree[state].lane() == lane), number(lane));
            quote!(#states => #lane)
        });
        let regions = Some(states(&|state| tree.is_region(state))).filter(|it| !it.is_empty());
        let is_region = regions.map_or(quote!(false), |regions| {
            quote!(__fsm::matches!(self, #regions))
        });
        quote! {
            #[inline]
            fn lane(self) -> usize {
                match self { #(#lanes,)* _ => 0 }
            }

            #[inline]
            fn is_region(self) -> bool { #is_region }
        }
    });
    quote!(#nesting #regions)
}

//! What a state id can do.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;

impl Generator<'_> {
    pub(super) fn id_impls(&self) -> TokenStream {
        let (id, runtime, private) = (&self.names.id, &self.runtime, &self.private);
        let machine = self.names.machine.to_string();
        let states = &self.tree.states;
        let count = super::number(states.len());
        let variants = (0..states.len()).map(|state| self.variant(state));
        let names = states.iter().map(|state| state.name.text);
        let (parent, holds, id_of_state) =
            (self.parent_of_id(), self.holds_method(), self.id_of_state());
        quote! {
            #id_of_state
            #[allow(dead_code)]
            impl #id {
                /// Every state, in declaration order.
                pub const ALL: [Self; #count] = [#(Self::#variants),*];

                /// The name that the state is declared with.
                pub const fn name(self) -> &'static str {
                    const NAMES: &[&str] = &[#(#names),*];
                    NAMES[self as usize]
                }

                /// The state that this one is a child of.
                pub const fn parent(self) -> #private::Option<Self> {
                    #parent
                }

                #holds
            }

            impl ::core::fmt::Display for #id {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __f.pad(self.name())
                }
            }

            impl ::core::str::FromStr for #id {
                type Err = #runtime::ParseStateError;

                fn from_str(__name: &str) -> ::core::result::Result<Self, #runtime::ParseStateError> {
                    #private::parse_state(__name, #machine, &Self::ALL, |__id| __id.name())
                }
            }
        }
    }

    fn id_of_state(&self) -> Option<TokenStream> {
        if self.names.id_is_state {
            return None;
        }
        let (state, id) = (&self.names.state, &self.names.id);
        let arms = self.tree.leaves.iter().map(|leaf| {
            let (pattern, id) = (self.leaf_pattern(*leaf), self.id_path(*leaf));
            quote!(#pattern => #id)
        });
        Some(quote! {
            #[allow(dead_code)]
            impl #state {
                /// This state without its data.
                #[inline]
                pub const fn id(&self) -> #id {
                    match self { #(#arms),* }
                }
            }
        })
    }

    fn parent_of_id(&self) -> TokenStream {
        let private = &self.private;
        if !self.tree.is_nested() {
            return quote!(#private::None);
        }
        let arms = self.tree.parents().map(|parent| {
            let children = self.tree[parent]
                .children
                .iter()
                .map(|child| self.variant(*child));
            let parent = self.variant(parent);
            quote!(#(Self::#children)|* => #private::Some(Self::#parent))
        });
        quote!(match self { #(#arms,)* _ => #private::None })
    }

    /// Ids are in declaration order, so all that is inside a parent follows it in one run.
    fn holds_method(&self) -> Option<TokenStream> {
        let arms = self.tree.parents().map(|parent| {
            let last = self
                .tree
                .states_of(&self.tree[parent].leaves)
                .last()
                .unwrap_or(parent);
            let (parent, last) = (self.variant(parent), self.variant(last));
            quote!(Self::#parent => Self::#last)
        });
        self.tree.is_nested().then(|| {
            quote! {
                #[inline]
                const fn __holds(self, __leaf: Self) -> bool {
                    let __last = match self { #(#arms,)* _ => self };
                    self as usize <= __leaf as usize && __leaf as usize <= __last as usize
                }
            }
        })
    }
}

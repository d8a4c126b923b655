//! Working out a target in a machine with parents: its leaf, what stays, and the new data.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Generator, number};
use crate::model::{Leaves, Row, StateId};
use crate::syntax::{Entry, Op};

impl Generator<'_> {
    pub(super) fn parent_methods(&self) -> TokenStream {
        if !self.tree.is_nested() {
            return TokenStream::new();
        }
        let methods = [
            Some(self.route_method()),
            Some(self.shared_parents_method()),
            self.last_leaf_method(),
            self.new_parents_method(),
        ];
        quote!(#(#methods)*)
    }

    /// Declares `__route` from `__next`, and `__kept` where parents can stay.
    pub(super) fn find_route(&self, op: Op) -> TokenStream {
        let (exits_active, exits_suspended) = (op != Op::Push, op == Op::Reset);
        let exits = self
            .history_meets_stack()
            .then(|| quote!(, #exits_active, #exits_suspended));
        let kept = (op == Op::Goto).then(|| quote! {
            let __kept = ::core::cmp::min(Self::__shared_parents(self.id(), __route.leaf.id()), __route.outside);
        });
        quote!(let __route = self.__route(__next #exits); #kept)
    }

    /// Then which states a transition exits decides what history it finds.
    fn history_meets_stack(&self) -> bool {
        self.layout.stack.is_some() && !self.layout.history.is_empty()
    }

    fn exits_params(&self) -> Option<TokenStream> {
        self.history_meets_stack()
            .then(|| quote!(, __exits_active: bool, __exits_suspended: bool))
    }

    fn route_method(&self) -> TokenStream {
        let (private, state, parent) = (&self.private, &self.names.state, &self.names.parent);
        let (target, exits) = (self.target_type(), self.exits_params());
        let mut entries = Vec::new();
        for target in self.machine.rows.iter().flat_map(Row::known_targets) {
            if let Some(named) = target.state.filter(|state| !self.tree[*state].is_leaf()) {
                let key = |(state, entry): &(StateId, Entry)| (*state, *entry as u8);
                crate::sorted::insert(&mut entries, (named, target.entry), key);
            }
        }
        let arms = entries.into_iter().map(|(named, entry)| {
            let (variant, id) = (self.variant(named), self.id_path(named));
            let pattern = match entry {
                Entry::Initial => quote!(Parent(__parent @ #parent::#variant { .. })),
                Entry::History => quote!(History(#id)),
                Entry::DeepHistory => quote!(DeepHistory(#id)),
            };
            let data = if entry == Entry::Initial {
                quote!(Some(__parent))
            } else {
                quote!(None)
            };
            let (leaf, outside) = (
                self.leaf_of_entry(named, entry),
                number(self.tree[named].depth),
            );
            quote!(#private::Target::#pattern => (#leaf, #private::#data, #outside))
        });
        quote! {
            #[allow(unreachable_patterns)]
            #[inline]
            fn __route(&self, __target: #target #exits) -> #private::Route<#state, #parent> {
                let (__leaf, __named, __outside) = match __target {
                    #private::Target::Leaf(__leaf) => (__leaf, #private::None, usize::MAX),
                    #(#arms,)*
                    _ => ::core::unreachable!("no row names this target"),
                };
                #private::Route { leaf: __leaf, named: __named, outside: __outside }
            }
        }
    }

    fn leaf_of_entry(&self, parent: StateId, entry: Entry) -> TokenStream {
        let (private, tree) = (&self.private, self.tree);
        let initial = self.default_value(tree.initial_leaf(parent));
        let choices: Vec<_> = match entry {
            Entry::Initial => return initial,
            Entry::History => tree[parent].children.clone(),
            Entry::DeepHistory => tree.states_of(&tree[parent].leaves).collect(),
        };
        let arms = choices.into_iter().skip(1).map(|choice| {
            let (ids, leaf) = (
                self.ids_pattern(&tree[choice].leaves),
                self.default_value(tree.initial_leaf(choice)),
            );
            quote!(#private::Some(#ids) => #leaf)
        });
        let (id, slot) = (
            self.id_path(parent),
            self.layout.history_slot(parent).map(number),
        );
        let exits = self
            .history_meets_stack()
            .then(|| quote!(, __exits_active, __exits_suspended));
        quote!(match self.__last_leaf(#id #exits).or(self.history[#slot]) { #(#arms,)* _ => #initial })
    }

    /// The leaf in which the coming transition leaves a parent for the last time, if it does.
    fn last_leaf_method(&self) -> Option<TokenStream> {
        let (private, id, exits) = (&self.private, &self.names.id, self.exits_params());
        let body = if self.history_meets_stack() {
            quote! {
                let __inside = |__leaf: #id| __parent.__holds(__leaf).then_some(__leaf);
                let __suspended = self.stack.oldest(|__state| __inside(__state.id()));
                __suspended.filter(|_| __exits_suspended).or(__inside(self.id()).filter(|_| __exits_active))
            }
        } else {
            quote!(__parent.__holds(self.id()).then_some(self.id()))
        };
        (!self.layout.history.is_empty()).then(|| {
            quote! {
                #[inline]
                fn __last_leaf(&self, __parent: #id #exits) -> #private::Option<#id> {
                    #body
                }
            }
        })
    }

    fn shared_parents_method(&self) -> TokenStream {
        let (tree, id) = (self.tree, &self.names.id);
        let arms = tree.parents().filter_map(|parent| {
            let leaves = tree[parent]
                .children
                .iter()
                .filter(|child| tree[**child].is_leaf());
            let leaves: Leaves = leaves.map(|leaf| &tree[*leaf].leaves).collect();
            let (ids, path) = (
                self.ids_pattern(&leaves),
                tree.outwards(parent).map(|state| self.id_path(state)),
            );
            (!leaves.is_empty()).then(|| quote!(#ids => #(#path.__holds(__from) as usize)+*))
        });
        quote! {
            #[inline]
            fn __shared_parents(__from: #id, __to: #id) -> usize {
                match __to { #(#arms,)* _ => 0 }
            }
        }
    }

    /// The data of the parents that are entered on the way to a leaf; `None` in the other slots.
    fn new_parents_method(&self) -> Option<TokenStream> {
        let (private, id, parent) = (&self.private, &self.names.id, &self.names.parent);
        let levels = self
            .layout
            .levels
            .iter()
            .enumerate()
            .filter(|(_, slots)| slots.data.is_some());
        let slots = levels.map(|(level, _)| {
            let with_data = self.tree.parents().filter(|state| {
                self.tree[*state].depth == level && !self.tree[*state].fields.is_empty()
            });
            let arms = with_data.map(|state| {
                let (ids, variant, default) = (
                    self.ids_pattern(&self.tree[state].leaves),
                    self.variant(state),
                    self.default_value(state),
                );
                let parents = number(level + 1);
                quote! {
                    #ids if __kept < #parents => __named
                        .take_if(|__parent| ::core::matches!(__parent, #parent::#variant { .. }))
                        .or_else(|| #private::Some(#default))
                }
            });
            quote!(match __leaf { #(#arms,)* _ => #private::None })
        });
        let ty = self.parents_type();
        (self.layout.data_slots > 0).then(|| quote! {
            #[inline]
            fn __new_parents(__leaf: #id, __kept: usize, mut __named: #private::Option<#parent>) -> #ty {
                [#(#slots),*]
            }
        })
    }
}

//! The methods that users call. Most hand over to the runtime's loop.

use proc_macro2::TokenStream;
use quote::quote;

use super::storage::Part;
use super::{Generator, number};
use crate::syntax::HookKind;

impl Generator<'_> {
    pub(super) fn api(&self) -> TokenStream {
        let (machine, private, lints) = (&self.names.machine, &self.private, self.impl_lints());
        let methods = [
            self.constructors(),
            self.drivers(),
            self.batch_methods(),
            self.queries(),
        ];
        quote! {
            const _: () = {
                use #private::parameter_names::*;

                #lints
                impl #machine { #(#methods)* }
            };

            impl ::core::default::Default for #machine {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    }

    fn constructors(&self) -> TokenStream {
        let state = &self.names.state;
        let initial_leaf = self.tree.initial_leaf(0);
        let initial = self.default_value(initial_leaf);
        let fields = self.parts().into_iter().map(|Part { name, initial, .. }| {
            if name == "state" {
                initial
            } else {
                quote!(#name: #initial)
            }
        });
        // Defaults may be any expression, so only a machine that needs none is `const`.
        let without_parents = (self.layout.data_slots == 0).then(|| quote!(const));
        let without_fields = without_parents
            .clone()
            .filter(|_| self.tree[initial_leaf].fields.is_empty());
        quote! {
            /// A machine in its initial state. No hook has run yet.
            pub #without_fields fn new() -> Self {
                Self::starting_in(#initial)
            }

            /// A machine in `state`. No hook has run yet.
            pub #without_parents fn starting_in(state: #state) -> Self {
                Self { #(#fields),* }
            }
        }
    }

    fn drivers(&self) -> TokenStream {
        let (runtime, private) = (&self.runtime, &self.private);
        let (state, id, event) = (&self.names.state, &self.names.id, &self.names.event);
        let (param, context) = (&self.context.param, &self.context.runtime_arg);
        let (time, next) = (self.time_type(), self.next_type());
        let forced = self.leaf_as_next(quote!(state));
        let first_enter = self.layout.started.then(|| {
            let enter = self.run_hooks(HookKind::Enter, quote!(0), quote!(#private::None));
            quote! {
                if !self.started {
                    self.started = true;
                    #enter
                }
            }
        });
        let request = self.layout.requests.then(|| {
            quote! {
                /// Asks for a transition to `state` in the next poll, where it ranks with the rows by `priority`.
                #[inline]
                pub fn request(&mut self, state: #state, priority: i32) {
                    self.request.offer(state, priority);
                }
            }
        });
        quote! {
            /// Runs the first `enter` hooks now, rather than in the first call that needs them.
            #[inline]
            pub fn start(&mut self, #param) {
                #first_enter
            }

            /// Handles `event` and takes the transitions that it leads to.
            #[inline]
            pub fn send(&mut self, event: #event, #param) -> #runtime::Outcome<#id, #event> {
                #private::send(self, event, #context)
            }

            /// Takes every transition that is due, then gives `dt` to the state that it ends in.
            #[inline]
            pub fn tick(&mut self, dt: #time, #param) -> #runtime::Report {
                #private::tick(self, dt, #context)
            }

            /// Takes every transition that is due. No time passes.
            #[inline]
            pub fn settle(&mut self, #param) -> #runtime::Report {
                #private::settle(self, #context)
            }

            /// Takes the transition that `handle_event` returned.
            #[inline]
            pub fn apply(&mut self, next: #next, #param) -> #runtime::Report {
                #private::apply(self, next, #context)
            }

            /// Goes to `state` now, whatever the rows say.
            #[inline]
            pub fn force(&mut self, state: #state, #param) -> #runtime::Report {
                #private::apply(self, #forced, #context)
            }

            #request
        }
    }

    fn queries(&self) -> TokenStream {
        let (state, id, time) = (&self.names.state, &self.names.id, self.time_type());
        let own_id = self.id_of(quote!(self.state), false);
        let is_active = if self.tree.is_nested() {
            quote!(id.__holds(self.id()))
        } else {
            quote!(self.id() == id)
        };
        // A row that couldn't be read may be the one that brings these two.
        let stand_in = (!self.machine.is_whole).then(|| quote!(::core::unreachable!()));
        let clock = self.layout.levels[self.tree.leaf_level].clock.map(number);
        let clock = clock.map(|slot| quote!(self.clocks[#slot]));
        let elapsed = clock.or(stand_in.clone()).map(|clock| {
            quote! {
                    /// The time spent in the active leaf.
                    #[inline]
                    pub const fn elapsed(&self) -> #time {
                        #clock
                }
            }
        });
        let leaves = self.layout.stack.map(|_| quote!(self.stack.leaves()));
        let no_leaves = stand_in.map(|_| quote!(::core::iter::empty()));
        let suspended = leaves.or(no_leaves).map(|leaves| {
            quote! {
                /// The leaves that `push` has suspended, oldest first.
                #[inline]
                pub fn suspended(&self) -> impl ::core::iter::DoubleEndedIterator<Item = &#state>
                    + ::core::iter::ExactSizeIterator
                    + ::core::clone::Clone
                {
                    #leaves
                }
            }
        });
        quote! {
            /// The active leaf, with its data.
            #[inline]
            pub const fn state(&self) -> &#state {
                &self.state
            }

            /// The active leaf.
            #[inline]
            pub const fn id(&self) -> #id {
                #own_id
            }

            /// Whether `id` is the active leaf or one of its parents.
            #[inline]
            pub fn is(&self, id: #id) -> bool {
                #is_active
            }

            #elapsed
            #suspended
        }
    }
}

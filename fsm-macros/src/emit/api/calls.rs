//! The methods that users call. Most hand over to the runtime's loop.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::api::batch;
use crate::emit::describe::explore;
use crate::emit::describe::graph;
use crate::emit::shared::printer::{Printer, number};
use crate::emit::types::storage::{self, Field};
use crate::emit::types::{defaults, next};
use crate::model::Level;
use crate::threshold::MOST_COPIED_STATES;

pub fn methods(p: &Printer) -> TokenStream {
    let methods = p.inherent_impl([
        constructors(p),
        drivers(p),
        batch::methods(p),
        queries(p),
        graph::constant(p),
    ]);
    let default = p
        .types
        .machine
        .impl_header(Some(quote!(::core::default::Default)), &[]);
    quote! {
        use __fsm::parameter_names::*;

        #methods

        #default {
            fn default() -> Self {
                Self::new()
            }
        }
    }
}

fn constructors(p: &Printer) -> TokenStream {
    let (state, counts, initial_leaf) = (&p.types.state, &p.slots.counts, p.tree.initial_leaf(0));
    let initial = defaults::of_state(p, initial_leaf);
    let fields =
        storage::fields(p, &quote!(__fsm))
            .into_iter()
            .map(|Field { name, initial, .. }| {
                if name == "state" && !p.tree.has_regions {
                    initial
                } else {
                    quote!(#name: #initial)
                }
            });
    // Defaults may be any expression, so only a machine that needs none is `const`.
    let without_others = (counts.parents + counts.leaf_data == 0).then(|| quote!(const));
    let without_any = without_others
        .clone()
        .filter(|_| p.tree[initial_leaf].fields.is_empty());
    quote! {
        /// A machine in its initial state. No hook has run yet.
        pub #without_any fn new() -> Self {
            Self::starting_in(#initial)
        }

        /// A machine in `state`. No hook has run yet.
        pub #without_others fn starting_in(state: #state) -> Self {
            Self { #(#fields),* }
        }
    }
}

fn drivers(p: &Printer) -> TokenStream {
    let (state, id, event, time, next) = (
        &p.types.state,
        &p.names.id,
        &p.types.event,
        p.time_type(),
        p.next_type(),
    );
    let (context, param, arg) = (&p.context, &p.context.public.param, &p.context.rules.arg);
    let (outcome, report) = (quote!(__fsm::Outcome<#id, #event>), quote!(__fsm::Report));
    let forced = next::forced(p, &quote!(state));
    #[allow(
        clippy::absurd_extreme_comparisons,
        reason = "the limit is zero only in a debug build"
    )]
    let is_small = p.tree.states.len() <= MOST_COPIED_STATES && !p.tree.has_regions;
    let tick = match is_small && p.slots.has_moments && !p.machine.syntax.is_async {
        true => "tick_by_leaf",
        false => "tick",
    };
    let [start, send, tick, settle, apply, force] = [
        (quote!(start(&mut self, #param)), None, "start", None),
        (
            quote!(send(&mut self, event: #event, #param)),
            Some(&outcome),
            "send",
            Some(quote!(event)),
        ),
        (
            quote!(tick(&mut self, dt: #time, #param)),
            Some(&report),
            tick,
            Some(quote!(dt)),
        ),
        (
            quote!(settle(&mut self, #param)),
            Some(&report),
            "settle",
            None,
        ),
        (
            quote!(apply(&mut self, next: #next, #param)),
            Some(&report),
            "apply",
            Some(quote!(next)),
        ),
        (
            quote!(force(&mut self, state: #state, #param)),
            Some(&report),
            "apply",
            Some(forced),
        ),
    ]
    .map(|(head, answer, call, argument)| {
        let (signature, body) =
            context.handing_over(head, answer.cloned(), call, argument.as_slice());
        quote!(#[inline] pub fn #signature { #body })
    });
    let due_in = context.without_failing(quote!(__fsm::due_in(self, #arg)));
    let request = p.slots.requests.then(|| {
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
        #start

        /// Handles `event` and takes the transitions that it leads to.
        #send

        /// Takes every transition that is due, then gives `dt` to the state that it ends in.
        #tick

        /// Takes every transition that is due. No time passes.
        #settle

        /// The time until a timer runs out: zero if `settle` has work, and `None` if no timer is running.
        #[inline]
        pub fn due_in(&mut self, #param) -> __fsm::Option<#time> { #due_in }

        /// Takes the transition that `handle_event` returned.
        #apply

        /// Goes to `state` now, whatever the rows say.
        #force

        #request
    }
}

fn queries(p: &Printer) -> TokenStream {
    let (tree, id) = (p.tree, &p.names.id);
    let (leaf, leaves) = (p.now().leaves, p.now().array());
    let is_active = match tree.is_nested() || tree.has_regions {
        true => quote!(__fsm::is_active(id, &#leaves)),
        false => quote!(#leaf == id),
    };
    let (of_one_leaf, suspended) = ((!tree.has_regions).then(|| leaf_queries(p)), suspended(p));
    quote! {
        #of_one_leaf

        /// Whether the state is active, as a leaf or as one of its parents.
        #[inline]
        pub fn is(&self, id: #id) -> bool { #is_active }

        #suspended
    }
}

fn leaf_queries(p: &Printer) -> TokenStream {
    let (state, id, time, leaf) = (&p.types.state, &p.names.id, p.time_type(), p.now().leaves);
    let clock = p
        .slots
        .level(Level::of_leaves(0))
        .clock
        .map(|slot| number(slot.index));
    // A row that couldn't be read may be the one that brings it.
    let stand_in = (!p.machine.is_whole).then(|| quote!(__fsm::unreachable!()));
    let elapsed = clock
        .map(|slot| p.reading(quote!(self.clocks[#slot])))
        .or(stand_in)
        .map(|clock| {
            let note = explore::after_reading(p, &leaf).filter(|_| !p.has_errors);
            let constness = note.is_none().then(|| quote!(const));
            quote! {
                /// The time spent in the active leaf.
                #[inline]
                pub #constness fn elapsed(&self) -> #time { #clock #note }
            }
        });
    quote! {
        /// The active leaf, with its data.
        #[inline]
        pub const fn state(&self) -> &#state { &self.state }

        /// The active leaf.
        #[inline]
        pub const fn id(&self) -> #id { #leaf }

        #elapsed
    }
}

fn suspended(p: &Printer) -> Option<TokenStream> {
    let (tree, state) = (p.tree, &p.types.state);
    let first_leaf = match tree.has_regions {
        false => quote!(&__frame.state),
        true => quote!(Self::__leaf_state(&__frame.state, 0)),
    };
    let leaves = p
        .slots
        .stack
        .map(|_| quote!(self.stack.map(|__frame| #first_leaf)));
    // A row that couldn't be read may be the one that brings it.
    let stand_in = (!p.machine.is_whole).then(|| quote!(::core::iter::empty()));
    leaves.or(stand_in).map(|leaves| {
        quote! {
            /// The first leaf of each path that `push` has suspended, oldest first.
            #[inline]
            pub fn suspended(&self) -> impl ::core::iter::DoubleEndedIterator<Item = &#state>
                + ::core::iter::ExactSizeIterator
                + ::core::clone::Clone
            {
                #leaves
            }
        }
    })
}

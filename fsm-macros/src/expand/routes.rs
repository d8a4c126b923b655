//! `event_transition`: in a small machine, a straight line of code for each move that an event makes.
//!
//! The general `transition` chooses its hooks with a `match` on the old leaf and one on the new.
//! Inlined after `handle_event`, a route needs neither, as the row has already told both.

use proc_macro2::TokenStream;
use quote::quote;

use super::transition::Kept;
use super::{Generator, number};
use crate::model::StateId;
use crate::syntax::{Entry, HookKind, Op};

/// Routes multiply with the leaves of a source, so a larger machine has none.
const MOST_ROUTES: usize = 40;

impl Generator<'_> {
    pub(super) fn event_transition(&self) -> Option<TokenStream> {
        let (private, zero) = (&self.private, self.zero_time());
        let (param, context) = (&self.context.trait_param, &self.context.runtime_arg);
        let arms = self.routes()?.into_iter();
        let arms = arms.map(|(target, from)| self.route(from, target));
        Some(quote! {
            #[allow(unreachable_patterns)]
            #[inline(always)]
            fn event_transition(&mut self, __next: Self::Next, #param) {
                match (__next, self.id()) {
                    #(#arms)*
                    (__next, _) => #private::Machine::transition(self, __next, #zero, #context),
                }
            }
        })
    }

    /// The attribute for `handle_event` and its caller. Routes pay only where they are inlined
    /// together, and a queue adds a second caller, which puts the optimiser off.
    pub(super) fn inline_dispatch(&self) -> TokenStream {
        if self.layout.queues_events() && self.routes().is_some() {
            quote!(#[inline(always)])
        } else {
            quote!(#[inline])
        }
    }

    /// Each target with each leaf that it is reached from. `None` if routes wouldn't pay.
    fn routes(&self) -> Option<Vec<(StateId, StateId)>> {
        let (exits, enters) = (
            self.has_steps(HookKind::Exit),
            self.has_steps(HookKind::Enter),
        );
        // The optimiser sees through a single choice by itself.
        let has_two_choices = exits && enters || self.tree.is_nested() && (exits || enters);
        if self.has_errors || !has_two_choices {
            return None;
        }
        let mut routes = Vec::new();
        for row in self.machine.rows.iter().filter(|row| !row.is_polled()) {
            let plain = row
                .known_targets()
                .filter(|target| target.op == Op::Goto && target.entry == Entry::Initial);
            for target in plain.filter_map(|target| target.state) {
                for from in self.tree.states_of(&row.leaves) {
                    if !routes.contains(&(target, from)) {
                        routes.push((target, from));
                    }
                    if routes.len() > MOST_ROUTES {
                        return None;
                    }
                }
            }
        }
        Some(routes).filter(|routes| !routes.is_empty())
    }

    fn route(&self, from: StateId, target: StateId) -> TokenStream {
        let (private, tree) = (&self.private, self.tree);
        let leaf = tree.initial_leaf(target);
        let (from_id, to_id) = (self.id_path(from), self.id_path(leaf));
        let outside = tree.outwards(target).skip(1);
        let kept = outside.filter(|outer| tree.is_inside(from, *outer)).count();

        let has_data = !tree[leaf].fields.is_empty();
        let mut state = self.default_value(leaf);
        // As in `transition`, a leaf's defaults are made before any hook runs.
        let defaults = (has_data && leaf != target).then(|| quote!(let __leaf = #state;));
        if has_data {
            state = quote!(__leaf);
        }
        let named = if leaf != target && !tree[target].fields.is_empty() {
            quote!(#private::Some(__parent))
        } else {
            quote!(#private::None)
        };
        let parents = self.changes_parents(Kept::Known(kept)).then(|| {
            let kept = number(kept);
            quote!(let __parents = Self::__new_parents(#to_id, #kept, #named);)
        });

        let pattern = self.target_pattern(target);
        let exit = self.known_steps(HookKind::Exit, from, kept, &to_id);
        let store = self.store(&state, Kept::Known(kept));
        let restart = self.restart(Kept::Known(kept), &self.zero_time());
        let release = self.release_deferred();
        let enter = self.known_steps(
            HookKind::Enter,
            leaf,
            kept,
            &quote!(#private::Some(#from_id)),
        );
        let announce = self.announce(from_id.clone(), to_id);
        quote! {
            (#pattern, #from_id) => {
                #defaults #exit #parents #store #restart #release #enter #announce
            }
        }
    }

    /// Matches a next state that names `target`, and binds its data as `__leaf` or `__parent`.
    fn target_pattern(&self, target: StateId) -> TokenStream {
        let (owner, variant) = (self.enum_of(target), self.variant(target));
        let state = &self.tree[target];
        let pattern = match (state.fields.is_empty(), state.is_leaf()) {
            (true, _) => quote!(#owner::#variant),
            (false, true) => quote!(__leaf @ #owner::#variant { .. }),
            (false, false) => quote!(__parent @ #owner::#variant { .. }),
        };
        if state.is_leaf() {
            return self.leaf_as_next(pattern);
        }
        let private = &self.private;
        self.target_as_next(quote!(#private::Target::Parent(#pattern)))
    }
}

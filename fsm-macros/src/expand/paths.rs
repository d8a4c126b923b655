//! The order that hooks run in, along the path from the top level to each leaf.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::transition::Kept;
use super::{Generator, number};
use crate::model::StateId;
use crate::syntax::HookKind;

/// Something that happens to one state when a path is walked.
#[derive(PartialEq)]
struct Step {
    state: StateId,
    history_slot: Option<usize>,
}

impl Generator<'_> {
    /// Runs the hooks of this kind for the active states, but for the `kept` outermost parents.
    /// `None` if there is nothing to run.
    pub(super) fn run_hooks(
        &self,
        kind: HookKind,
        kept: TokenStream,
        argument: TokenStream,
    ) -> Option<TokenStream> {
        let (method, context) = (format_ident!("__{}", kind.name()), &self.context.arg);
        let kept = self.spares_parents(kind).then(|| quote!(#kept,));
        let argument = self.takes_argument(kind).then(|| quote!(#argument,));
        self.has_steps(kind)
            .then(|| quote!(self.#method(#kept #argument #context);))
    }

    pub(super) fn takes_argument(&self, kind: HookKind) -> bool {
        let mut hooks = self.tree.states.iter().filter_map(|state| state.hook(kind));
        hooks.any(|hook| !hook.params.is_empty())
    }

    pub(super) fn has_steps(&self, kind: HookKind) -> bool {
        (0..self.tree.states.len()).any(|state| self.step(kind, state).is_some())
    }

    fn spares_parents(&self, kind: HookKind) -> bool {
        self.tree.is_nested() && matches!(kind, HookKind::Enter | HookKind::Exit)
    }

    fn step(&self, kind: HookKind, state: StateId) -> Option<Step> {
        let history_slot = self
            .layout
            .history_slot(state)
            .filter(|_| kind == HookKind::Exit);
        let has_hook = self.tree[state].hook(kind).is_some();
        (has_hook || history_slot.is_some()).then_some(Step {
            state,
            history_slot,
        })
    }

    /// The steps on the path to a leaf, in the order that this kind of hook runs in.
    fn steps(&self, kind: HookKind, leaf: StateId) -> Vec<Step> {
        let path = self.tree.outwards(leaf);
        let mut steps: Vec<_> = path.filter_map(|state| self.step(kind, state)).collect();
        if !matches!(kind, HookKind::Exit | HookKind::Pause) {
            steps.reverse();
        }
        steps
    }

    /// As `run_hooks`, where the leaf and the number of parents that stay are known.
    pub(super) fn known_steps(
        &self,
        kind: HookKind,
        leaf: StateId,
        kept: usize,
        argument: &TokenStream,
    ) -> TokenStream {
        let steps = self.steps(kind, leaf).into_iter();
        let steps = steps.filter(|step| self.tree[step.state].depth >= kept);
        crate::rust::token::join(steps.map(|step| self.take_step(kind, &step, argument)))
    }

    /// One `match` on the leaf, with each leaf's path written out.
    pub(super) fn walk_method(&self, kind: HookKind) -> Option<TokenStream> {
        let mut paths: Vec<(Vec<StateId>, Vec<Step>)> = Vec::new();
        for leaf in &self.tree.leaves {
            let steps = self.steps(kind, *leaf);
            match paths.last_mut() {
                Some((leaves, same)) if *same == steps => leaves.push(*leaf),
                _ if steps.is_empty() => {}
                _ => paths.push((vec![*leaf], steps)),
            }
        }
        let listed: usize = paths.iter().map(|(leaves, _)| leaves.len()).sum();
        if listed == 0 {
            return None;
        }
        let otherwise = (listed < self.tree.states.len()).then(|| quote!(_ => {}));
        let argument = match kind {
            HookKind::Enter => quote!(__from),
            HookKind::Exit => quote!(__to),
            HookKind::Update | HookKind::Pause | HookKind::Resume => quote!(__dt),
        };
        let arms = paths.iter().map(|(leaves, steps)| {
            let leaves = leaves.iter().map(|leaf| self.id_path(*leaf));
            let steps = steps.iter().map(|step| {
                let (state, code) = (
                    &self.tree[step.state],
                    self.take_step(kind, step, &argument),
                );
                if state.is_leaf() || !self.spares_parents(kind) {
                    return Some(code);
                }
                Kept::Computed.if_entered(state.depth, code)
            });
            quote!(#(#leaves)|* => { #(#steps)* })
        });
        let (method, context, ty) = (
            format_ident!("__{}", kind.name()),
            &self.context.param,
            self.argument_type(kind),
        );
        let kept = self.spares_parents(kind).then(|| quote!(__kept: usize,));
        let argument = self.takes_argument(kind).then(|| quote!(#argument: #ty,));
        Some(quote! {
            #[inline]
            fn #method(&mut self, #kept #argument #context) {
                match self.id() { #(#arms)* #otherwise }
            }
        })
    }

    fn take_step(&self, kind: HookKind, step: &Step, argument: &TokenStream) -> TokenStream {
        let (private, state, context) = (&self.private, &self.tree[step.state], &self.context.arg);
        let hook = state.hook(kind).map(|hook| {
            let method = self.names.method(kind.name(), step.state);
            let argument = (!hook.params.is_empty()).then(|| quote!(#argument,));
            quote!(self.#method(#argument #context);)
        });
        let record = step
            .history_slot
            .map(number)
            .map(|slot| quote!(self.history[#slot] = #private::Some(self.id());));
        quote!(#hook #record)
    }
}

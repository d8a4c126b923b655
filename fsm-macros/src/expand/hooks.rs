//! A method for each of the user's hooks, and the order that they run in.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::transition::Kept;
use super::{Generator, number};
use crate::model::{Calls, Level, StateId};
use crate::syntax::{Hook, HookKind};

/// Something that happens to one state when a path is walked.
#[derive(PartialEq)]
struct Step {
    state: StateId,
    history_slot: Option<usize>,
}

impl Generator<'_> {
    pub(super) fn hook_methods(&self) -> TokenStream {
        let (id, event, syntax) = (&self.names.id, &self.names.event, self.machine.syntax);
        let mut methods = TokenStream::new();
        for (state, declared) in self.tree.states.iter().enumerate() {
            for (kind, hook) in &declared.syntax.hooks {
                let name = self.names.method(kind.name(), state);
                methods.extend(self.hook_method(
                    name,
                    hook,
                    &[self.argument_type(*kind)],
                    Some(state),
                ));
            }
        }
        if let Some(hook) = &syntax.on_transition {
            methods.extend(self.hook_method(
                format_ident!("__on_transition"),
                hook,
                &[quote!(#id), quote!(#id)],
                None,
            ));
        }
        if let Some(hook) = &syntax.on_unhandled {
            methods.extend(self.hook_method(
                format_ident!("__on_unhandled"),
                hook,
                &[quote!(&#event)],
                None,
            ));
        }
        for kind in HookKind::ALL {
            methods.extend(self.walk_method(kind));
        }
        methods
    }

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

    fn argument_type(&self, kind: HookKind) -> TokenStream {
        let (private, id) = (&self.private, &self.names.id);
        match kind {
            HookKind::Enter => quote!(#private::Option<#id>),
            HookKind::Exit => quote!(#id),
            HookKind::Update | HookKind::Pause | HookKind::Resume => self.time_type(),
        }
    }

    /// A method of its own, so that `return` leaves only this hook.
    fn hook_method(
        &self,
        name: Ident,
        hook: &Hook,
        types: &[TokenStream],
        state: Option<StateId>,
    ) -> TokenStream {
        let params = hook
            .params
            .iter()
            .zip(types)
            .map(|(name, ty)| quote!(#name: #ty));
        let context = &self.context.user_param;
        let level: Level = state.map_or(self.tree.leaf_level, |state| self.tree.level(state));
        let fields = state.map(|state| self.bind_fields(state, hook));
        let fsm = self.declare_fsm(Calls::in_hook(hook), level);
        let mut code = self.code(hook.block.inner().unwrap_or_default());
        let is_broken = hook.is_broken
            || self.machine.syntax.gaps.context
            || state.is_some_and(|state| self.tree.sees_broken_fields(state));
        if is_broken {
            let only_for_editor = super::editor::only();
            code = quote!(#only_for_editor { #code });
        }
        let block = hook.block.around(quote!(#fields #fsm #code));
        // Without it, the compiler would answer a stray value by suggesting a return type.
        let has_value = hook
            .block
            .inner()
            .and_then(<[_]>::last)
            .is_some_and(|last| !last.is_punct(';'));
        let unit = has_value.then(|| quote::quote_spanned!(super::code::near(hook.word)=> -> ()));
        let owners = state
            .into_iter()
            .flat_map(|state| self.tree.outwards(state));
        let allows = owners.map(|owner| super::enums::allows(&self.tree[owner].syntax.attrs));
        quote!(#(#allows)* #[inline] fn #name(&mut self, #(#params,)* #context) #unit #block)
    }

    /// Brings the fields of a state and of its parents into scope.
    fn bind_fields(&self, state: StateId, hook: &Hook) -> TokenStream {
        let tree = self.tree;
        let is_hidden = |name: &str| {
            let context = self
                .machine
                .syntax
                .context
                .as_ref()
                .map(|context| context.name);
            let mut params = hook
                .params
                .iter()
                .filter_map(|param| param.name())
                .chain(context);
            params.any(|param| param.text == name)
        };
        let visible = |owner: StateId| {
            let names = tree[owner].fields.iter().map(|field| field.name);
            let names = names.filter(|name| {
                tree.field_owner(state, name.text) == Some(owner) && !is_hidden(name.text)
            });
            let names: Vec<_> = names.collect();
            let rest = (names.len() < tree[owner].fields.len()).then(|| quote!(, ..));
            (!names.is_empty()).then(|| (owner, quote!(#(#names),* #rest)))
        };
        let (own, parents): (Vec<_>, Vec<_>) = tree
            .outwards(state)
            .filter_map(visible)
            .partition(|(owner, _)| tree[*owner].is_leaf());

        let parents =
            (!parents.is_empty()).then(|| (self.parents_pattern(&parents), quote!(parents)));
        let own = own.first().map(|(leaf, fields)| {
            let (state, variant) = (&self.names.state, self.variant(*leaf));
            (quote!(#state::#variant { #fields }), quote!(state))
        });
        let bind = |(pattern, place): (TokenStream, TokenStream)| {
            quote! {
                #[allow(unused_variables)]
                let #pattern = &mut self.#place else { return };
            }
        };
        crate::token::join(parents.into_iter().chain(own).map(bind))
    }

    fn step(&self, kind: HookKind, state: StateId) -> Option<Step> {
        let history_slot = self
            .layout
            .history
            .binary_search(&state)
            .ok()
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
        crate::token::join(steps.map(|step| self.take_step(kind, &step, argument)))
    }

    /// One `match` on the leaf, with each leaf's path written out.
    fn walk_method(&self, kind: HookKind) -> Option<TokenStream> {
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

    /// Calls an `on` hook with as many of the arguments as it takes.
    pub(super) fn call_on_hook(
        &self,
        method: &str,
        hook: Option<&Hook>,
        arguments: &[TokenStream],
        context: &TokenStream,
    ) -> Option<TokenStream> {
        let method = format_ident!("{method}");
        let arguments = arguments.iter().take(hook?.params.len());
        Some(quote!(self.#method(#(#arguments,)* #context);))
    }
}

//! A method for each of the user's hooks.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Generator;
use crate::calls::Calls;
use crate::model::{Level, StateId};
use crate::syntax::{Hook, HookKind};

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

    pub(super) fn argument_type(&self, kind: HookKind) -> TokenStream {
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
        crate::rust::token::join(parents.into_iter().chain(own).map(bind))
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

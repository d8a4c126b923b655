//! A method for each of the user's hooks, so that `return` leaves only that hook.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::behaviour::blame;
use crate::emit::behaviour::code::{Site, near};
use crate::emit::behaviour::patterns::{Fields, Scrutinee};
use crate::emit::describe::{explore, inspect::probes};
use crate::emit::shared::printer::Printer;
use crate::emit::shared::{attrs, editor};
use crate::model::{Hook, Level, StateId};
use crate::syntax::HookKind;

pub fn methods(p: &Printer) -> TokenStream {
    let (id, event) = (&p.names.id, &p.types.event);
    let mut methods = TokenStream::new();
    for (state, declared) in p.tree.states.iter().enumerate() {
        for (kind, hook) in &declared.hooks {
            let name = p.names.method(kind.name(), state);
            methods.extend(method(
                p,
                &name,
                hook,
                &[argument_type(p, *kind)],
                Owner::State(state),
            ));
        }
    }
    if let Some(hook) = &p.machine.on_transition {
        methods.extend(method(
            p,
            &on_transition(),
            hook,
            &[quote!(#id), quote!(#id)],
            Owner::Leaf,
        ));
    }
    if let Some(hook) = &p.machine.on_unhandled {
        methods.extend(method(
            p,
            &on_unhandled(),
            hook,
            &[quote!(&#event)],
            Owner::Leaf,
        ));
    }
    for (kind, hook) in &p.machine.on_every_state {
        methods.extend(method(
            p,
            &on_every(*kind),
            hook,
            &[quote!(#id)],
            Owner::Given,
        ));
    }
    methods
}

/// Those of `offered` that the hook's method takes, and the moment if it needs that.
pub fn arguments(p: &Printer, hook: &Hook, offered: &[TokenStream]) -> Vec<TokenStream> {
    let moment = p.needs_moment(hook.calls).then(|| quote!(__moment));
    let taken = offered.iter().take(hook.params.len());
    taken.cloned().chain(moment).collect()
}

/// The state that `fsm` speaks of in a hook.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    State(StateId),
    Leaf,
    /// The one that the hook is told, whose clock comes with it.
    Given,
}

/// A statement that runs `on enter(state)` or the like, if the machine has it.
pub fn call_on_every(
    p: &Printer,
    kind: HookKind,
    id: TokenStream,
    elapsed: TokenStream,
) -> TokenStream {
    let call = p.machine.on_every(kind).map(|hook| {
        let note = explore::after_reading(p, &id);
        let mut arguments = arguments(p, hook, std::slice::from_ref(&id));
        if hook.calls.elapsed {
            arguments.insert(hook.params.len(), quote!(#elapsed #note));
        }
        blame::call_for(p, blame::state(id), &on_every(kind), &arguments)
    });
    let call = call.into_iter();
    quote!(#(#call;)*)
}

fn on_every(kind: HookKind) -> Ident {
    format_ident!("__on_{}", kind.name())
}

pub fn on_transition() -> Ident {
    format_ident!("__on_transition")
}

pub fn on_unhandled() -> Ident {
    format_ident!("__on_unhandled")
}

pub fn argument_type(p: &Printer, kind: HookKind) -> TokenStream {
    let id = &p.names.id;
    match kind {
        HookKind::Enter => quote!(__fsm::Option<#id>),
        HookKind::Exit => quote!(#id),
        HookKind::Update | HookKind::Pause | HookKind::Resume => p.time_type(),
    }
}

fn method(
    p: &Printer,
    name: &Ident,
    hook: &Hook,
    types: &[TokenStream],
    owner: Owner,
) -> TokenStream {
    let state = match owner {
        Owner::State(state) => Some(state),
        Owner::Leaf | Owner::Given => None,
    };
    let (has_elapsed, time) = (owner == Owner::Given && hook.calls.elapsed, p.time_type());
    let params = hook
        .params
        .iter()
        .zip(types)
        .map(|(name, ty)| quote!(#name: #ty))
        .chain(has_elapsed.then(|| quote!(__elapsed: #time)));
    let returned = p.machine.can_fail().then(|| p.context.ok(quote!(())));
    let site = Site {
        returned: returned.clone(),
        elapsed: has_elapsed.then(|| quote!(__elapsed)),
        ..Site::new(
            p,
            state.map_or(Level::of_leaves(0), |state| p.tree.level(state)),
        )
    };
    let fields = state.map(|state| bind_fields(p, state, hook, returned.as_ref()));
    let (fsm, mut code) = (
        site.declare_fsm(&[hook.code()]),
        site.statements(hook.code()),
    );
    if !hook.compiles {
        code = editor::broken_block(code);
    }
    let (mut lints, mut result) = (
        state.map(|state| lints(p, state)),
        p.context.returns_nothing(),
    );
    if let Some(ok) = returned {
        let block = hook.block.around(code);
        code = quote_spanned!(near(hook.word)=> let () = #block; #ok);
        lints = Some(quote!(#lints #[allow(unreachable_code, clippy::diverging_sub_expression)]));
    } else if hook.code().last().is_some_and(|last| !last.is_punct(';')) {
        // Without it, the compiler would answer a stray value by suggesting a return type.
        result = Some(quote_spanned!(near(hook.word)=> -> ()));
    }
    let (snapshot, context) = (p.take_snapshot(), &p.context.user.param);
    let function = p.function();
    let running = probes::running(p, hook.word);
    let block = hook
        .block
        .around(quote!(#running #snapshot #fields #fsm #code));
    let params = params.chain(p.needs_moment(hook.calls).then(|| p.moment_param()));
    quote!(#lints #[inline] #function #name(&mut self, #(#params,)* #context) #result #block)
}

/// Those that a state and its parents allow.
pub fn lints(p: &Printer, state: StateId) -> TokenStream {
    let owners = p.tree.outwards(state);
    owners
        .map(|owner| attrs::allows(p.tree[owner].attrs))
        .collect()
}

/// Brings the fields of a state and of its parents into scope. They are always there, so the `returned` value is only for the compiler.
pub fn bind_fields(
    p: &Printer,
    state: StateId,
    hook: &Hook,
    returned: Option<&TokenStream>,
) -> TokenStream {
    let (tree, context) = (p.tree, p.machine.syntax.context.as_ref());
    let is_hidden = |name: &str| {
        let params = hook.params.iter().filter_map(|param| param.name());
        params
            .chain(context.map(|it| it.name))
            .any(|param| param.text == name)
    };
    let visible = |owner: StateId| {
        let names = tree[owner].fields.iter().map(|field| field.name);
        let is_seen = |name: &str| tree.field_owner(state, name) == Some(owner) && !is_hidden(name);
        let names: Vec<_> = names.filter(|name| is_seen(name.text)).collect();
        let rest = (names.len() < tree[owner].fields.len()).then(|| quote!(, ..));
        (!names.is_empty()).then(|| (owner, quote!(#(#names),* #rest)))
    };
    let fields: Fields = tree.outwards(state).filter_map(visible).collect();
    if fields.is_empty() {
        return TokenStream::new();
    }
    let scrutinee = Scrutinee::new(p, &[], fields.iter().map(|(owner, _)| *owner));
    let (pattern, value) = (
        scrutinee.pattern(None, None, &fields),
        scrutinee.expression(&quote!(self), &quote!(&mut)),
    );
    quote! {
        #[allow(unused_variables)]
        let #pattern = #value else { return #returned };
    }
}

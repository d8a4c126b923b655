//! What the runtime's `sync` needs of a machine: each hook on its own, and a way into the stack.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::behaviour::hooks;
use crate::emit::behaviour::moving::steps::{Ends, Steps};
use crate::emit::shared::printer::Printer;
use crate::emit::types::storage;
use crate::plan::{Action, Step, own_code};
use crate::syntax::HookKind;

const KINDS: [(HookKind, &str); 4] = [
    (HookKind::Enter, "Enter"),
    (HookKind::Exit, "Exit"),
    (HookKind::Pause, "Pause"),
    (HookKind::Resume, "Resume"),
];

/// Methods of the runtime's trait. A machine without such hooks needs none.
pub fn methods(p: &Printer) -> Option<TokenStream> {
    let kinds = KINDS
        .into_iter()
        .filter(|(kind, _)| p.machine.has_hook(*kind));
    let arms: TokenStream = kinds.map(|(kind, variant)| arm(p, kind, variant)).collect();
    let (id, param) = (&p.names.id, &p.context.rules.param);
    let function = p.function();
    let stack = p.slots.stack.map(|_| stack_methods(p));
    (!arms.is_empty()).then(|| {
        let (body, moment) = (quote!(match __hook { #arms _ => {} }), p.moment_param());
        quote! {
            #[allow(unreachable_patterns, clippy::single_match)]
            #[inline]
            #function run_hook(&mut self, __hook: __fsm::Hook<#id>, __id: #id, #moment, #param) { #body }

            #stack
        }
    })
}

fn arm(p: &Printer, kind: HookKind, variant: &str) -> TokenStream {
    let steps = Steps::of_hooks(p, Ends::Given(quote!(__other)));
    let own = (0..p.tree.states.len()).filter_map(|state| {
        let print = |action| match (action, steps.print(&[Step::Act(0, action)])) {
            (Action::InRun(HookKind::Resume, _), code) => {
                quote!(if let __fsm::Hook::Resume = __hook { #code })
            }
            (_, code) => code,
        };
        let code: TokenStream = own_code(kind, state, p.tree)
            .into_iter()
            .map(print)
            .collect();
        let id = p.id(state);
        (!code.is_empty()).then(|| quote!(#id => { #code }))
    });
    let own: TokenStream = own.collect();
    let own = (!own.is_empty()).then(|| quote!(match __id { #own _ => {} }));
    let elapsed =
        quote!(__moment.elapsed(__fsm::Time::widen(__fsm::Chart::clock(self, __id).unwrap())));
    let on_every = hooks::call_on_every(p, kind, quote!(__id), elapsed);
    let other = match kind {
        HookKind::Enter | HookKind::Exit => quote!((__other)),
        HookKind::Resume => quote!(| __fsm::Hook::ResumeAlone),
        HookKind::Update | HookKind::Pause => TokenStream::new(),
    };
    let variant = format_ident!("{variant}");
    quote!(__fsm::Hook::#variant #other => { #own #on_every })
}

fn stack_methods(p: &Printer) -> TokenStream {
    let (id, leaves) = (&p.names.id, p.in_frame().array());
    let fields = storage::frame_fields(p, &quote!(__fsm))
        .into_iter()
        .map(|field| field.name);
    quote! {
        #[inline]
        fn swap_path(&mut self, __depth: usize) {
            if let __fsm::Some(__frame) = self.stack.at(__depth) {
                #(__fsm::swap(&mut self.#fields, &mut __frame.#fields);)*
            }
        }

        #[inline]
        fn suspended_leaf(&self, __depth: usize, __lane: usize) -> __fsm::Option<#id> {
            ::core::iter::Iterator::nth(&mut self.stack.map(|__frame| #leaves[__lane]), __depth)
        }

        #[inline]
        fn restore(&mut self) {
            self.__restore(&mut __fsm::Moment::present());
        }
    }
}

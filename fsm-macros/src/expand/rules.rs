//! The impl through which the runtime's loop drives the machine.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Generator, number};
use crate::syntax::HookKind;

impl Generator<'_> {
    pub(super) fn rules(&self) -> TokenStream {
        let (runtime, private) = (&self.runtime, &self.private);
        let (machine, id, event) = (&self.names.machine, &self.names.id, &self.names.event);
        let super::context::Context {
            generics,
            named_type,
            trait_param,
            arg,
            ..
        } = &self.context;
        let (next, time) = (self.next_type(), self.time_type());
        let lints = if self.has_errors {
            self.impl_lints()
        } else {
            super::enums::allows(&self.machine.syntax.attrs)
        };
        let limit = self
            .machine
            .syntax
            .attrs
            .options
            .limit
            .map(Literal::u32_unsuffixed);
        let limit = limit.map(|limit| quote!(const LIMIT: u32 = #limit;));
        let inline = self.inline_dispatch();
        let methods = [
            self.poll(),
            Some(self.transition()),
            self.event_transition(),
            self.begin(),
            self.advance(),
            self.update(),
        ];
        let (bookkeeping, states) = (self.bookkeeping(), number(self.tree.states.len()));
        quote! {
            #lints
            impl #generics #private::Machine<#named_type, #event> for #machine {
                type Id = #id;
                type Next = #next;
                type Time = #time;
                const STATES: usize = #states;
                #limit

                #[inline]
                fn leaf(&self) -> #id {
                    self.id()
                }

                #[inline]
                fn leaf_number(&self) -> usize {
                    self.id() as usize
                }

                #inline
                fn dispatch(&mut self, __event: #event, #trait_param) -> #runtime::Outcome<Self::Next, #event> {
                    self.handle_event(__event, #arg)
                }

                #(#methods)*
                #bookkeeping
            }
        }
    }

    fn begin(&self) -> Option<TokenStream> {
        let (param, arg) = (&self.context.trait_param, &self.context.arg);
        self.layout.started.then(|| {
            quote! {
                #[inline]
                fn begin(&mut self, #param) {
                    self.start(#arg);
                }
            }
        })
    }

    fn advance(&self) -> Option<TokenStream> {
        let (private, time, depth) = (&self.private, self.time_type(), self.stack_depth());
        let clocks = (0..self.layout.clocks).map(number);
        let expiry = self
            .layout
            .deferrals_expire
            .then(|| quote!(self.deferred.age(__dt, #depth);));
        (self.layout.clocks > 0 || expiry.is_some()).then(|| {
            quote! {
                #[inline]
                fn advance(&mut self, __dt: #time) {
                    #(#private::Time::advance(&mut self.clocks[#clocks], __dt);)*
                    #expiry
                }
            }
        })
    }

    fn update(&self) -> Option<TokenStream> {
        let (time, param) = (self.time_type(), &self.context.trait_param);
        let hooks = self.run_hooks(HookKind::Update, quote!(0), quote!(__dt))?;
        Some(quote! {
            #[inline]
            fn update(&mut self, __dt: #time, #param) {
                #hooks
            }
        })
    }

    /// The loop's access to the queues, the stack and the request.
    fn bookkeeping(&self) -> TokenStream {
        let (runtime, private, event) = (&self.runtime, &self.private, &self.names.event);
        let (param, context) = (&self.context.trait_param, &self.context.runtime_arg);
        let raised = self.layout.raised.map(|_| {
            quote! {
                #[inline]
                fn has_raised(&self) -> bool {
                    !self.raised.is_empty()
                }

                #[inline]
                fn take_raised(&mut self) -> #private::Option<#event> {
                    self.raised.pop_front()
                }
            }
        });
        let deferred = self.layout.deferred.map(|_| quote! {
            #[inline]
            fn has_released(&self) -> bool {
                self.deferred.has_released()
            }

            #[inline]
            fn offer_released(&mut self, #param) -> #private::Option<#runtime::Outcome<Self::Next, #event>> {
                #private::offer_released(self, #context, |__machine| &mut __machine.deferred)
            }
        });
        let stack = self.layout.stack.map(|_| {
            quote! {
                #[inline]
                fn allows(&self, __next: &Self::Next) -> bool {
                    self.stack.allows(__next)
                }
            }
        });
        let request = self.layout.requests.then(|| {
            quote! {
                #[inline]
                fn drop_request(&mut self) {
                    self.request = #private::Request::NONE;
                }
            }
        });
        quote!(#raised #deferred #stack #request)
    }
}

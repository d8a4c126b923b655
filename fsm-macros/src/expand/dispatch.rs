//! `handle_event`: one `match (state, event)` with the user's rows as its arms.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::arms::Arms;
use super::body::Body;
use super::code::near;
use crate::model::{Arm, Row};
use crate::rust::token::{self, Token};
use crate::syntax::{Defer, EventPattern, Trigger};

impl Generator<'_> {
    pub(super) fn handle_event(&self) -> TokenStream {
        let (runtime, private, event, next) = (
            &self.runtime,
            &self.private,
            &self.names.event,
            self.next_type(),
        );
        let (param, context) = (&self.context.user_param, &self.context.user_arg);
        let rows: Vec<_> = self
            .machine
            .rows
            .iter()
            .filter(|row| !row.is_polled())
            .collect();
        let mut arms = Arms::new(self, &rows);
        let mut cases = TokenStream::new();
        for row in &rows {
            for arm in &row.arms {
                cases.extend(self.event_arm(&mut arms, row, arm));
            }
        }
        let (prelude, state, expiry) = (arms.prelude(), arms.scrutinee(), self.expiry_type());
        let start = self.layout.started.then(|| quote!(self.start(#context);));
        let deferral = rows
            .iter()
            .any(|row| defers_with_bindings(row))
            .then(|| quote!(let mut __deferral: #private::Option<#expiry> = #private::None;));
        // The `Stay` after a body is unreachable if that body never ends.
        let has_statements = rows.iter().any(|row| !row.syntax.body.is_lone_target());
        let after_return = has_statements.then(|| quote!(, unreachable_code));
        let inline = self.inline_dispatch();
        let (unhandled, defer_method) = (self.unhandled(context), self.defer_method());
        quote! {
            /// Runs the first row that takes the event, and returns the next state without entering it.
            #[must_use = "this doesn't enter the next state: pass that to `apply`, or call `send` instead"]
            #[allow(unreachable_patterns #after_return)]
            #inline
            pub fn handle_event(&mut self, __event: #event, #param) -> #runtime::Outcome<#next, #event> {
                #start
                #prelude
                #deferral
                match (#state, __event) {
                    #cases
                    (_, __event) => #unhandled,
                }
            }

            #defer_method
        }
    }

    fn event_arm(&self, arms: &mut Arms, row: &Row, arm: &Arm) -> TokenStream {
        let Trigger::Event(_, patterns) = &row.syntax.trigger else {
            return TokenStream::new();
        };
        let patterns = patterns.iter().map(|pattern| self.event_pattern(pattern));
        let event = quote!(#(#patterns)|*);
        let (attrs, (source, tests)) = (arms.attrs(row), arms.source(row, arm));
        let arrow = super::arms::arrow(row);
        let Some(defer) = row.syntax.body.defer else {
            let (guard, body) = (
                arms.guard(row, arm, tests, None),
                Body {
                    generator: self,
                    row,
                    arm,
                }
                .outcome(),
            );
            return quote!(#attrs (#source, #event) #guard #arrow #body,);
        };
        let (private, context, expiry) = (
            &self.private,
            &self.context.user_arg,
            self.expiry(defer, arm),
        );
        if !defers_with_bindings(row) {
            let guard = arms.guard(row, arm, tests, None);
            return quote! {
                #attrs (#source, __event @ (#event)) #guard #arrow {
                    let __expiry = #expiry;
                    self.__defer(__event, __expiry, #context)
                }
            };
        }
        // Entering the arm would move the bound payload out of the event. So the guard,
        // which only borrows it, notes the match and fails, and the next arm takes the event whole.
        let note = quote!({ __deferral = #private::Some(#expiry); false });
        let guard = arms.guard(row, arm, tests, Some(note));
        quote! {
            #attrs (#source, #event) #guard => ::core::unreachable!(),
            (_, __event) if __deferral.is_some() => self.__defer(__event, __deferral.unwrap(), #context),
        }
    }

    fn event_pattern(&self, pattern: &EventPattern) -> TokenStream {
        let (
            event,
            EventPattern {
                binding,
                name,
                payload,
            },
        ) = (&self.names.event, pattern);
        let declared = name.and_then(|name| self.machine.events_by_name.get(name.text));
        let is_shared = self.machine.syntax.shared_events.is_some();
        // The compiler checks the patterns of a shared enum, and should point at the user's.
        let mut event = event.clone();
        if let Some(payload) = payload {
            event.set_span(near(Some(payload)));
        }
        let variant = match (declared, payload) {
            _ if name.is_none() || declared.is_none() && !is_shared => quote!(_),
            (_, Some(payload)) => quote!(#event::#name #payload),
            (Some(declared), None) if declared.payload.is_none() => quote!(#event::#name),
            (Some(declared), None) if declared.payload.and_then(Token::parens).is_some() => {
                quote!(#event::#name(..))
            }
            // Braces match a variant of any shape.
            _ => quote!(#event::#name { .. }),
        };
        quote!(#(#binding)* #variant)
    }

    fn expiry(&self, defer: Defer, arm: &Arm) -> TokenStream {
        let (private, time) = (&self.private, self.time_type());
        match defer.time {
            Some(limit) => {
                // Through a `let` at the user's tokens, so that a type error shows only those.
                let (start, code) = (near(limit.first()), self.inline_code(limit, arm.level));
                let time = time.into_iter().map(|mut token| {
                    token.set_span(start);
                    token
                });
                let binding =
                    quote::quote_spanned!(near(limit.last())=> let __limit: #(#time)* = #code;);
                quote!({ #binding #private::Expiry::after(__limit) })
            }
            None if self.layout.deferrals_expire => quote!(#private::Expiry::NEVER),
            None => quote!(()),
        }
    }

    fn unhandled(&self, context: &TokenStream) -> TokenStream {
        let (runtime, hook) = (&self.runtime, self.machine.syntax.on_unhandled.as_ref());
        let outcome = quote!(#runtime::Outcome::Unhandled(__event));
        match self.call_on_hook("__on_unhandled", hook, &[quote!(&__event)], context) {
            Some(call) => quote!({ #call #outcome }),
            None => outcome,
        }
    }

    fn defer_method(&self) -> Option<TokenStream> {
        let (runtime, private, event, param) = (
            &self.runtime,
            &self.private,
            &self.names.event,
            &self.context.param,
        );
        let (next, expiry, depth) = (self.next_type(), self.expiry_type(), self.stack_depth());
        let unhandled = self.unhandled(&self.context.arg);
        self.layout.deferred.map(|_| quote! {
            fn __defer(&mut self, __event: #event, __expiry: #expiry, #param) -> #runtime::Outcome<#next, #event> {
                match self.deferred.keep(__event, __expiry, #depth) {
                    #private::None => #runtime::Outcome::Deferred,
                    #private::Some(__event) => #unhandled,
                }
            }
        })
    }
}

fn defers_with_bindings(row: &Row) -> bool {
    let may_bind = |token: &Token| {
        token
            .name()
            .is_some_and(|name| !name.text.starts_with(char::is_uppercase))
    };
    match row.syntax.trigger {
        Trigger::Event(pattern, _) => {
            row.syntax.body.defer.is_some() && token::any_deep(pattern, &may_bind)
        }
        _ => false,
    }
}

//! Code that only rust-analyzer sees, so that it can complete a machine that has mistakes.
//! For the compiler it would repeat errors that have been reported.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use crate::model::{Arm, Row};
use crate::rust::token::Name;
use crate::syntax::{Code, Target};

/// Needs `#[allow(unexpected_cfgs)]` on an item around it.
pub fn only() -> TokenStream {
    quote!(#[cfg(rust_analyzer)])
}

impl Generator<'_> {
    /// Each unknown name as a path to a variant, which is what completes it.
    pub(super) fn unresolved_names(&self) -> TokenStream {
        let (private, unresolved, only) = (&self.private, &self.machine.unresolved, only());
        if unresolved.states.is_empty() && unresolved.events.is_empty() {
            return TokenStream::new();
        }
        let path = |owner: &Ident, name: &Option<Name>| quote!(#only #private::verbatim! { #owner::#name; });
        let states = cursor_first(&unresolved.states).map(|name| path(&self.names.id, name));
        let events = cursor_first(&unresolved.events).map(|name| path(&self.names.event, name));
        quote! {
            #[allow(unexpected_cfgs)]
            const _: () = { #(#states)* #(#events)* };
        }
    }

    /// A guard or a timer's length. In a row that breaks off there, the compiler needn't parse it.
    pub(super) fn head_code(&self, code: Code, row: &Row, arm: &Arm) -> TokenStream {
        let (private, code) = (&self.private, self.inline_code(code, arm.level));
        match row.syntax.arrow {
            [] => quote!(#private::verbatim!(#code)),
            _ => code,
        }
    }

    /// A lowercase word is more likely the start of an expression, so it is completed where it stands.
    pub(super) fn unknown_target(&self, target: &Target) -> TokenStream {
        let (id, only) = (self.unaliased_id(), only());
        match target.state().filter(Name::is_lowercase) {
            Some(name) => quote!({
                #only
                { use #id::*; #name; }
                ::core::unreachable!()
            }),
            None => quote!(::core::unreachable!()),
        }
    }
}

/// Whether an expression breaks off. The answer is the same with and without the editor's marker.
pub fn is_unfinished(code: Code) -> bool {
    let last = code.iter().rfind(|token| !token.is_cursor());
    last.is_some_and(|last| !last.ends_operand())
}

/// A name that is not yet begun has the same place with and without the editor's marker.
fn cursor_first<'n>(names: &'n [Option<Name<'n>>]) -> impl Iterator<Item = &'n Option<Name<'n>>> {
    let is_begun = |name: &&Option<Name>| name.is_some_and(|name| !name.token.is_cursor());
    let (begun, empty): (Vec<_>, Vec<_>) = names.iter().partition(is_begun);
    empty.into_iter().chain(begun)
}

//! Code that only rust-analyzer sees, so that it can complete a machine that has mistakes.
//! For the compiler it would repeat errors that have been reported.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::shared::printer::Printer;
use crate::model::Row;
use crate::rust::token::Name;
use crate::syntax::{Code, Target};

/// Needs `#[allow(unexpected_cfgs)]` on an item around it.
pub fn only() -> TokenStream {
    quote!(#[cfg(rust_analyzer)])
}

/// Each unknown name as a path to a variant, which is what completes it.
pub fn unresolved_names(p: &Printer) -> TokenStream {
    let (runtime, unresolved, only) = (&p.runtime, &p.machine.unresolved, only());
    if unresolved.states.is_empty() && unresolved.events.is_empty() {
        return TokenStream::new();
    }
    let path = |owner: &Ident, name: &Option<Name>| quote!(#only #runtime::__private::verbatim! { #owner::#name; });
    let states = cursor_first(&unresolved.states).map(|name| path(&p.names.id, name));
    let events = cursor_first(&unresolved.events).map(|name| path(&p.names.event, name));
    quote! {
        #[allow(unexpected_cfgs)]
        const _: () = { #(#states)* #(#events)* };
    }
}

/// Statements with a mistake that has been reported, which the compiler needn't even parse.
pub fn broken_block(code: TokenStream) -> TokenStream {
    let only = only();
    quote!(#only { __fsm::verbatim! { #code } })
}

/// A guard or a timer's length. In a row that breaks off there, the compiler needn't parse it.
pub fn head_code(code: TokenStream, row: &Row) -> TokenStream {
    match row.arrow {
        [] => quote!(__fsm::verbatim!(#code)),
        _ => code,
    }
}

/// A lowercase word is more likely the start of an expression, so it is completed where it stands.
pub fn unknown_target(p: &Printer, target: &Target) -> TokenStream {
    let (id, only) = (p.names.unaliased_id(), only());
    let names = target.places.iter().map(|place| place.state);
    let names: Vec<_> = names.filter(Name::is_lowercase).collect();
    match names[..] {
        [] => quote!(__fsm::unreachable!()),
        _ => quote!({
            #only
            { use #id::*; #(#names;)* }
            __fsm::unreachable!()
        }),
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

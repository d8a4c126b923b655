//! What the runtime's `inspect` feature adds to a machine. Without it, all of this prints nothing.

#[cfg(feature = "inspect")]
mod description;
#[cfg(feature = "inspect")]
mod impls;
#[cfg(feature = "inspect")]
mod place;
pub mod probes;
pub mod tag;

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::printer::Printer;

#[cfg(feature = "inspect")]
pub use impls::all as impls;

#[cfg(not(feature = "inspect"))]
pub fn impls(_: &Printer) -> TokenStream {
    TokenStream::new()
}

/// The body of `handle_event`, as a call that the inspector sees.
pub fn handle_event(p: &Printer, body: TokenStream) -> TokenStream {
    match p.machine.is_inspected {
        true => with_own_notes(
            p,
            quote! {
                let __watched = __fsm::inspect::begin_event(self, &__event);
                let __answer = { #body };
                __fsm::inspect::end_event(self, __watched, __answer)
            },
        ),
        false => body,
    }
}

/// The steps of `stop`, as a call that the inspector sees.
pub fn stop(p: &Printer, steps: TokenStream) -> TokenStream {
    match p.machine.is_inspected {
        true => {
            let call = with_own_notes(
                p,
                quote!(let __stop = __fsm::inspect::begin_stop(self); #steps __fsm::inspect::end(self, __stop)),
            );
            quote!(#call;)
        }
        false => steps,
    }
}

fn with_own_notes(p: &Printer, call: TokenStream) -> TokenStream {
    match p.machine.syntax.is_async {
        true => quote!(__fsm::inspect::with_own_notes(async { #call }).await),
        false => call,
    }
}

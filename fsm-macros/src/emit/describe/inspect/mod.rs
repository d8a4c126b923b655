//! What the runtime's `inspect` feature adds to a machine. Without it, all of this prints nothing.

#[cfg(feature = "inspect")]
mod description;
#[cfg(feature = "inspect")]
mod impls;
pub mod probes;
pub mod tag;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::Printer;

#[cfg(feature = "inspect")]
pub use impls::all as impls;

#[cfg(not(feature = "inspect"))]
pub fn impls(_: &Printer) -> TokenStream {
    TokenStream::new()
}

/// The method with the rows of events. The loop must not come in through the public one, which
/// opens a call of its own.
pub fn dispatcher(p: &Printer) -> proc_macro2::Ident {
    match p.machine.is_inspected {
        true => format_ident!("__handle_event"),
        false => format_ident!("handle_event"),
    }
}

/// Declares the [`dispatcher`] up to its parameters. `public` has the attributes of `handle_event`,
/// and `own` those that its rows need.
pub fn declare_dispatcher(
    p: &Printer,
    public: TokenStream,
    own: TokenStream,
    outcome: &TokenStream,
) -> TokenStream {
    let name = dispatcher(p);
    if !p.machine.is_inspected {
        return quote!(#public #own pub fn #name);
    }
    let (event, param, context) = (
        &p.types.event,
        &p.context.public.param,
        &p.context.public.arg,
    );
    quote! {
        #public
        #[inline]
        pub fn handle_event(&mut self, __event: #event, #param) -> #outcome {
            __fsm::inspect::handle_event(self, __event, |__machine, __event| __machine.#name(__event, #context))
        }

        #own fn #name
    }
}

/// The steps of `stop`, as a call that the inspector sees.
pub fn stop(p: &Printer, steps: TokenStream) -> TokenStream {
    match p.machine.is_inspected {
        true => {
            quote!(let __stop = __fsm::inspect::begin_stop(self); #steps __fsm::inspect::end(self, __stop);)
        }
        false => steps,
    }
}

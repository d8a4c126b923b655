//! `Serialize` and `Deserialize` for a machine. The runtime has the format; this lends it the parts.

use proc_macro2::TokenStream;

use super::Printer;

/// They stand where `__fsm` and the names of the slots are in scope.
pub(super) fn impls(_p: &Printer) -> TokenStream {
    TokenStream::new()
}

/// An item to stand before the machine's own event enum, and attributes for that enum,
/// which let the events in its queues be saved.
pub(super) fn event_saving(_p: &Printer) -> (TokenStream, TokenStream) {
    Default::default()
}

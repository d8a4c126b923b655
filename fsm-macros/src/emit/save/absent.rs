//! Stands in for this folder without the `serde` feature, so that most users don't build it.

use proc_macro2::TokenStream;

use crate::emit::shared::printer::Printer;

pub(super) fn impls(_: &Printer) -> TokenStream {
    TokenStream::new()
}

pub(super) fn event_saving(_: &Printer) -> (TokenStream, TokenStream) {
    Default::default()
}

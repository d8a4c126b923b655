//! Stands in for this folder without the `serde` feature, so that most users don't build it.

use proc_macro2::TokenStream;

impl super::Generator<'_> {
    pub(super) fn saves(&self) -> TokenStream {
        TokenStream::new()
    }

    pub(super) fn event_saving(&self) -> (TokenStream, TokenStream) {
        Default::default()
    }
}

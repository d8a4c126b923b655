//! The runtime's loop is written once, as `async` code. This makes the blocking copy of it.

use proc_macro2::{Group, TokenStream, TokenTree};

/// The code without any `async` or `.await`.
pub fn without_async(code: TokenStream) -> TokenStream {
    let mut kept = Vec::new();
    for token in code {
        match token {
            TokenTree::Ident(word) if word == "async" => {}
            TokenTree::Ident(word) if word == "await" => _ = kept.pop(),
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), without_async(group.stream()));
                copy.set_span(group.span());
                kept.push(copy.into());
            }
            other => kept.push(other),
        }
    }
    kept.into_iter().collect()
}

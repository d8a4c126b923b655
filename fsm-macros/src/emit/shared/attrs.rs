//! Passing the user's attributes on.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::rust::token;
use crate::syntax::{Attr, Attrs, Code};

/// The attributes that pass through, of those that `is_wanted` accepts.
pub fn passed(attrs: &Attrs, is_wanted: impl Fn(&Attr) -> bool) -> TokenStream {
    let wanted = attrs.passed.iter().filter(|attr| is_wanted(attr));
    wanted.map(|attr| token::stream(attr.tokens)).collect()
}

pub fn is_allow(attr: &Attr) -> bool {
    matches!(attr.word, "allow" | "expect")
}

/// The `#[allow]`s, which cover every item that their subject becomes. An `#[expect]` becomes one
/// too, because the compiler would expect its lint in each of those items.
pub fn allows(attrs: &Attrs) -> TokenStream {
    let allow = |attr: &Attr| {
        let [hash, brackets] = attr.tokens else {
            return None;
        };
        let (word, list) = token::unwrap_fragment(brackets.inner()?).split_first()?;
        let word = proc_macro2::Ident::new("allow", word.span());
        let mut attr = hash.to_token_stream();
        brackets
            .around(quote!(#word #(#list)*))
            .to_tokens(&mut attr);
        Some(attr)
    };
    let allows = attrs.passed.iter().filter(|attr| is_allow(attr));
    allows.filter_map(allow).collect()
}

/// All that pass through, with [`allows`] in place of the lints.
pub fn with_allows(attrs: &Attrs, is_wanted: impl Fn(&Attr) -> bool) -> TokenStream {
    let mut all = passed(attrs, |attr| !is_allow(attr) && is_wanted(attr));
    all.extend(allows(attrs));
    all
}

/// A doc comment, unless the user wrote one.
pub fn docs_or(attrs: &Attrs, text: &str) -> Option<TokenStream> {
    (!attrs.has("doc")).then(|| quote!(#[doc = #text]))
}

pub fn cfgs(attributes: &[Code]) -> TokenStream {
    token::join(attributes.iter().map(|it| token::stream(it)))
}

//! The context in each of the forms that signatures and calls need.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::rust::token::{self, Token};
use crate::syntax::{self, Code};

/// The other parameters of generated methods.
const TAKEN_NAMES: [&str; 9] = [
    "contexts", "dt", "event", "events", "id", "machines", "next", "priority", "state",
];

/// Without a `context` line the first four are empty, and the runtime is given `()`.
#[derive(Default)]
pub struct Context {
    /// `name: &mut Type` for a method with the user's code in it, and the `name` to pass on there.
    pub user_param: TokenStream,
    pub user_arg: TokenStream,
    /// The same for a method with only generated code.
    pub param: TokenStream,
    pub arg: TokenStream,
    /// What the runtime's functions are given.
    pub runtime_arg: TokenStream,
    /// For the impl of the runtime's trait, where each `impl Trait` must be a named parameter.
    pub generics: TokenStream,
    pub named_type: TokenStream,
    pub trait_param: TokenStream,
    pub trait_user_param: TokenStream,
}

impl Context {
    pub fn new(machine: &syntax::Machine) -> Self {
        let Some(syntax::Context { name, ty }) = &machine.context else {
            return Self {
                runtime_arg: quote!(&mut ()),
                named_type: quote!(()),
                trait_param: quote!(_: &mut ()),
                trait_user_param: quote!(_: &mut ()),
                ..Self::default()
            };
        };
        let own_name = if TAKEN_NAMES.contains(&name.text) {
            format_ident!("context")
        } else {
            name.generated()
        };
        let unknown = token::read(super::unknown_type(machine).into_token_stream().into_iter());
        let ty = token::unwrap_fragment(if ty.is_empty() { &unknown } else { ty });
        let mut generics = Vec::new();
        let written = behind_reference(ty, token::stream(ty));
        let named = with_object_lifetime(ty, name_impl_traits(ty, &mut generics));
        let named_behind = if ty[0].is("dyn") {
            quote!((#named))
        } else {
            named.clone()
        };
        let lint = allow_owned_buffer(ty);
        Self {
            user_param: quote!(#lint #[allow(unused_variables)] #name: &mut #written),
            user_arg: name.to_token_stream(),
            param: quote!(#lint #own_name: &mut #written),
            arg: own_name.to_token_stream(),
            runtime_arg: own_name.to_token_stream(),
            generics: if generics.is_empty() {
                quote!()
            } else {
                quote!(<#(#generics),*>)
            },
            trait_param: quote!(#own_name: &mut #named_behind),
            trait_user_param: quote!(#[allow(unused_variables)] #name: &mut #named_behind),
            named_type: named,
        }
    }
}

/// Clippy would have a slice in each method that happens not to grow such a context.
fn allow_owned_buffer(ty: Code) -> Option<TokenStream> {
    let names = |name| ty.iter().any(|token| token.is(name));
    let is_buffer = ["Vec", "String", "PathBuf"].into_iter().any(names);
    is_buffer.then(|| quote!(#[allow(clippy::ptr_arg)]))
}

/// The type in a form that can follow `&mut`.
fn behind_reference(ty: Code, tokens: TokenStream) -> TokenStream {
    let tokens = with_object_lifetime(ty, tokens);
    let has_bounds = ty[0].is("dyn") || ty[0].is("impl") && token::find(ty, "+").is_some();
    if has_bounds {
        quote!((#tokens))
    } else {
        tokens
    }
}

/// Lets a `dyn Trait` borrow, for any lifetime, unless the user gave it one.
fn with_object_lifetime(ty: Code, tokens: TokenStream) -> TokenStream {
    let has_lifetime = ty
        .windows(2)
        .any(|pair| pair[0].is_punct('+') && pair[1].is_punct('\''));
    if ty[0].is("dyn") && !has_lifetime {
        quote!(#tokens + '_)
    } else {
        tokens
    }
}

/// The type with each `impl Trait` replaced by a parameter, which is added to `generics`.
fn name_impl_traits(ty: Code, generics: &mut Vec<TokenStream>) -> TokenStream {
    let mut output = TokenStream::new();
    let mut rest = ty;
    while let [token, after @ ..] = rest {
        rest = after;
        if token.is("impl") {
            let (bounds, after) = rest.split_at(bounds_length(rest));
            let bounds = name_impl_traits(bounds, generics);
            let name = format_ident!("__Context{}", generics.len());
            generics.push(quote!(#name: #bounds));
            name.to_tokens(&mut output);
            rest = after;
        } else if let Some(inner) = token.inner() {
            token
                .around(name_impl_traits(inner, generics))
                .to_tokens(&mut output);
        } else {
            token.to_tokens(&mut output);
        }
    }
    output
}

fn bounds_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends_bounds = |(at, token): (usize, &Token)| {
        let is_arrow = at > 0 && tokens[at - 1].is_punct('-');
        depth += i32::from(token.is_punct('<')) - i32::from(token.is_punct('>') && !is_arrow);
        depth < 0 || depth == 0 && (token.is_punct(',') || token.is_punct(';'))
    };
    tokens
        .iter()
        .enumerate()
        .position(ends_bounds)
        .unwrap_or(tokens.len())
}

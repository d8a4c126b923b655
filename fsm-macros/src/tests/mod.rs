//! Tests of the pipeline from tokens to tokens. They are here because a
//! procedural macro crate can export nothing else for a test to call.

mod bodies;
mod checks;
mod limits;
mod mutation;
mod recovery;
mod row_table;
mod scanner;
mod scripts;
mod snapshots;
mod syntax;
mod warnings;

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::{Features, compile};

fn expand(machine: TokenStream) -> TokenStream {
    expand_call(quote!(fsm_runtime #machine))
}

/// Where the macro calls itself under a `#[cfg]` and its opposite, this takes the second call.
fn expand_call(input: TokenStream) -> TokenStream {
    let output = compile(
        input,
        Features {
            serde: true,
            inspect: false,
            explore: false,
        },
    );
    let tokens: Vec<_> = output.clone().into_iter().collect();
    let call = tokens
        .windows(3)
        .enumerate()
        .rev()
        .find_map(|(at, call)| match call {
            [TokenTree::Ident(name), _, TokenTree::Group(input)] if name == "expand" => {
                Some((at, input.stream()))
            }
            _ => None,
        });
    let Some((at, input)) = call else {
        return output;
    };
    expand_call(input)
        .into_iter()
        .chain(tokens[at + 3..].iter().cloned())
        .collect()
}

fn tokens(code: &str) -> Vec<crate::rust::token::Token> {
    crate::rust::token::read(code.parse::<TokenStream>().unwrap().into_iter())
}

/// A path in the repository's `tests` folder.
fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests")
        .join(path)
}

/// What stands in the `fsm!`s at the top level of a file.
fn machines_in(path: &Path) -> Vec<TokenStream> {
    let file = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
    let machine = |item| match item {
        syn::Item::Macro(item) if item.mac.path.segments.last()?.ident == "fsm" => {
            Some(item.mac.tokens)
        }
        _ => None,
    };
    file.items.into_iter().filter_map(machine).collect()
}

/// The messages of the errors in an expansion.
fn errors_in(expansion: &TokenStream) -> Vec<String> {
    let tokens: Vec<_> = expansion.clone().into_iter().collect();
    let messages = |call: &[TokenTree]| match call {
        [TokenTree::Ident(name), _, TokenTree::Group(text)] if name == "compile_error" => {
            vec![syn::parse2::<syn::LitStr>(text.stream()).unwrap().value()]
        }
        // The last error is inside the type that stands for unreadable ones.
        [_, TokenTree::Punct(sign), TokenTree::Group(array)] if sign.as_char() == '=' => {
            errors_in(&array.stream())
        }
        _ => Vec::new(),
    };
    tokens.windows(3).flat_map(messages).collect()
}

/// The notes of the warnings in an expansion.
fn warnings_in(expansion: &TokenStream) -> Vec<String> {
    let tokens: Vec<_> = expansion.clone().into_iter().collect();
    let notes = |at: usize| match &tokens[at..] {
        [TokenTree::Ident(key), _, TokenTree::Literal(text)]
            if key == "note" || key == "must_use" =>
        {
            vec![syn::parse2::<syn::LitStr>(quote!(#text)).unwrap().value()]
        }
        [TokenTree::Group(group), ..] => warnings_in(&group.stream()),
        _ => Vec::new(),
    };
    (0..tokens.len())
        .flat_map(notes)
        .filter(|note| note.contains("\nhelp: "))
        .collect()
}

//! The parser's checks of types, payloads and attributes, against syn's.

use fastrand::Rng;
use proc_macro2::TokenStream;
use quote::quote;

use super::mutation::mutate;
use crate::parse::well_formed::{is_attribute, is_payload, is_restriction, is_type};
use crate::token::{self, Token};

const TYPES: &[&str] = &[
    "::std::vec::Vec<Option<&'static mut [u8]>>",
    "(u8, (), (f32,), [[u8; 2 * N]; size_of::<u8>()], [u8; N as usize], !, _)",
    "&&*const *mut self::gen::r#type::<'_, -1, 'x', true>",
    "<<T as Trait<u8>>::Item>::Other<>",
    "Box<dyn for<'a> Fn(&'a str, u8) -> Option<&'a str> + Send + 'static>",
    "&(dyn (Read) + ::core::marker::Sync +)",
    "impl Iterator<Item = Vec<u8>, IntoIter: Clone + Send,> + ?Sized",
    "Lending<Item<'a>=&'a u8>",
    "for<'a, 'b> unsafe extern \"C\" fn(name: u8, _: &'a u8, u8, ...) -> fn() -> !",
    "crate::types::pick![any tokens + at all]",
];
const PAYLOADS: &[&str] = &[
    "()",
    "(u8, HashMap<u8, (u8, u8)>,)",
    "{ at: [f32; 2], then: fn(u8) -> u8, r#in:Vec<u8> }",
];
const ATTRIBUTES: &[&str] = &[
    "non_exhaustive",
    "::clippy::allow(any, tokens = at all)",
    "unsafe(no_mangle)",
    "doc = concat!(\"a\", \"b\")",
];
const STRANGERS: &str =
    "u8 _ dyn impl fn for as mut const if 1 'a + - * & ! < > = ? . , ; : :: -> () [] {}";

/// What syn takes and stable Rust doesn't.
const UNSTABLE: [&str; 9] = [
    "dyn *",
    "unsafe <",
    "as !",
    "as impl",
    "impl const",
    "+ const",
    ": const",
    "{ _ :",
    ", _ :",
];

/// Of the seeds and their mutants, we take all that syn takes, and few that it refuses.
fn compare(seeds: &[&str], ours: fn(&[Token]) -> bool, syns: fn(TokenStream) -> bool) {
    let strangers = STRANGERS.split_whitespace();
    let strangers: Vec<TokenStream> = strangers.map(|text| text.parse().unwrap()).collect();
    let ours = |tokens: &TokenStream| ours(&token::read(tokens.clone().into_iter()));
    let (mut broken, mut missed) = (0, 0);
    let mut rng = Rng::with_seed(1);
    for seed in seeds {
        let seed: TokenStream = seed.parse().unwrap();
        assert!(ours(&seed) && syns(seed.clone()), "{seed}");
        for _ in 0..1000 {
            // Printing drops the invisible brackets, which the compiler never puts around broken code.
            let text = mutate(seed.clone(), &strangers, &mut rng).to_string();
            let Ok(mutant) = text.parse() else { continue };
            let is_taken = ours(&mutant);
            if syns(mutant) {
                let is_unstable = UNSTABLE.iter().any(|syntax| text.contains(syntax));
                assert!(is_taken || is_unstable, "{text}");
            } else {
                broken += 1;
                missed += usize::from(is_taken);
            }
        }
    }
    assert!(missed * 25 < broken, "{missed} of {broken} missed");
}

#[test]
fn types() {
    compare(TYPES, is_type, |ty| syn::parse2::<syn::Type>(ty).is_ok());
}

#[test]
fn payloads() {
    compare(
        PAYLOADS,
        |code| matches!(code, [group] if group.parens().or(group.braces()).is_some() && is_payload(group)),
        |payload| {
            payload.clone().into_iter().count() == 1
                && syn::parse2::<syn::Variant>(quote!(Variant #payload)).is_ok()
        },
    );
}

#[test]
fn attributes() {
    compare(ATTRIBUTES, is_attribute, |meta| {
        syn::parse2::<syn::Meta>(meta).is_ok()
    });
}

#[test]
fn visibilities() {
    compare(
        &["crate", "super", "in crate::game::ai"],
        is_restriction,
        |path| syn::parse2::<syn::Visibility>(quote!(pub(#path))).is_ok(),
    );
}

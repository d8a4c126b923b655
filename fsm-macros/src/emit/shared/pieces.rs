//! Very long functions, cut into pieces.
//!
//! The borrow checker's time and memory grow with the square of a function's length, but it takes
//! each closure apart.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::shared::context::Context;
use crate::threshold::{MOST_UNCUT, SHORTEST_PIECE};

/// The pieces of a `match` nest, and the compiler limits the depth.
const MOST_PIECES: usize = 32;

/// The items in order, as one piece unless they are very many.
pub fn cut(items: impl IntoIterator<Item = TokenStream>) -> Vec<TokenStream> {
    let items: Vec<_> = items.into_iter().collect();
    if items.len() <= MOST_UNCUT {
        return vec![items.into_iter().collect()];
    }
    let length = SHORTEST_PIECE.max(items.len().div_ceil(MOST_PIECES));
    items.chunks(length).map(|it| quote!(#(#it)*)).collect()
}

pub struct Match<'a> {
    pub subject: &'a TokenStream,
    /// A pattern for anything, which binds again whatever the subject moves.
    pub others: TokenStream,
    /// The value for the `others`, unless the arms leave none.
    pub otherwise: Option<TokenStream>,
}

impl Match<'_> {
    /// For arms that neither return, fail nor await.
    pub fn of(self, arms: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        self.joined(
            arms,
            |later| quote!(__fsm::apart(#[inline(always)] || #later)),
        )
    }

    /// For arms that may run hooks.
    pub fn of_steps(
        self,
        context: &Context,
        arms: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        self.joined(arms, |later| context.apart(&quote!({ #later }), None))
    }

    /// Each piece hands what it doesn't match to the `match` of the next, through `hand_on`.
    pub fn joined(
        self,
        arms: impl IntoIterator<Item = TokenStream>,
        hand_on: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (subject, others, mut pieces) = (self.subject, self.others, cut(arms));
        let last = pieces.pop();
        let never = (!pieces.is_empty()).then(|| quote!(__fsm::unreachable!()));
        let otherwise = self.otherwise.or(never).into_iter();
        let mut whole = quote!(match #subject { #last #(#others => #otherwise,)* });
        for arms in pieces.iter().rev() {
            let later = hand_on(whole);
            whole = quote!(match #subject { #arms #others => #later, });
        }
        whole
    }
}

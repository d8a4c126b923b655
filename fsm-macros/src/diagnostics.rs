//! The one collector of errors and warnings.

use std::fmt::Display;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::rust::token::{Name, Token};
use crate::syntax::Lint;

/// Past this many errors nobody reads on, and looking for near names gets slow.
const MOST_SUGGESTIONS: usize = 100;

/// A run of the user's tokens to point at. An empty one stands for the whole macro.
#[derive(Clone, Copy)]
pub struct Place<'a>(Option<(&'a Token, &'a Token)>);

impl<'a> From<&'a Token> for Place<'a> {
    fn from(token: &'a Token) -> Self {
        Self(Some((token, token)))
    }
}

impl<'a> From<&'a [Token]> for Place<'a> {
    fn from(tokens: &'a [Token]) -> Self {
        Self(tokens.first().zip(tokens.last()))
    }
}

impl<'a> From<Name<'a>> for Place<'a> {
    fn from(name: Name<'a>) -> Self {
        name.token.into()
    }
}

#[derive(Default)]
pub struct Diagnostics {
    /// Both are in source order.
    errors: Vec<(usize, TokenStream)>,
    warnings: Vec<(usize, TokenStream)>,
    is_past_a_limit: bool,
}

impl Diagnostics {
    /// Says what is wrong and how to mend it.
    pub fn error<'a>(&mut self, at: impl Into<Place<'a>>, wrong: impl Display, help: impl Display) {
        let at = at.into();
        let (order, start, end) = match at.0 {
            Some((first, last)) => (first.order, first.span(), last.span()),
            None => (usize::MAX, Span::call_site(), Span::call_site()),
        };
        // The compiler underlines from the span of the macro's path to that of its braces.
        let mut message = Literal::string(&format!("{wrong}\nhelp: {help}"));
        message.set_span(end);
        let mut error = quote_spanned!(start=> ::core::compile_error!);
        error.extend(quote_spanned!(end=> { #message }));
        insert_in_order(&mut self.errors, order, error);
    }

    /// As [`Self::error`], for a machine that is too big in some way.
    pub fn past_limit<'a>(
        &mut self,
        at: impl Into<Place<'a>>,
        wrong: impl Display,
        help: impl Display,
    ) {
        self.is_past_a_limit = true;
        self.error(at, wrong, help);
    }

    pub fn is_past_a_limit(&self) -> bool {
        self.is_past_a_limit
    }

    /// Stable Rust lets a macro warn only by using something deprecated.
    pub fn warn(&mut self, at: &Token, lint: Lint, wrong: impl Display, help: impl Display) {
        let name = lint.name();
        if lint.is_error() {
            let help = format!("{help}; if this is meant, write `#[fsm(allow({name}))]`");
            return self.error(at, wrong, help);
        }
        let note = note(lint, wrong, help);
        let declared = Ident::new(name, Span::call_site());
        let used = Ident::new(name, at.span());
        let warning = quote! {
            const _: () = {
                #[deprecated(note = #note)]
                const #declared: () = ();
                #used
            };
        };
        insert_in_order(&mut self.warnings, at.order, warning);
    }

    /// As [`Self::warn`], but only in a crate whose types are right: unused values are looked for last.
    pub fn warn_if_it_compiles(
        &mut self,
        at: &Token,
        lint: Lint,
        wrong: impl Display,
        help: impl Display,
    ) {
        let note = note(lint, wrong, help);
        let declared = Ident::new(lint.name(), Span::call_site());
        let used = Ident::new(lint.name(), at.span());
        let call = quote_spanned!(at.span()=> #used(););
        let warning = quote! {
            #[warn(unused_must_use)]
            const _: () = {
                #[must_use = #note]
                const fn #declared() -> bool { true }
                #call
            };
        };
        insert_in_order(&mut self.warnings, at.order, warning);
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    /// The known name that `wrong` is most likely a slip for.
    pub fn nearest<'k>(
        &self,
        wrong: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<&'k str> {
        if self.errors.len() >= MOST_SUGGESTIONS {
            return None;
        }
        crate::spelling::nearest(wrong, known)
    }

    /// The one of `known` that the word is. Failing that, as [`Self::unknown_word`].
    pub fn one_of<'k>(&mut self, at: &Token, what: &str, known: &[&'k str]) -> Option<&'k str> {
        let exact = known.iter().copied().find(|word| at.is(word));
        exact.or_else(|| self.unknown_word(at, what, known))
    }

    /// Reports a word that isn't one of a few `known` ones, and returns the one that was meant.
    pub fn unknown_word<'k>(
        &mut self,
        at: &Token,
        what: &str,
        known: &[&'k str],
    ) -> Option<&'k str> {
        let wrong = crate::rust::text::line(std::slice::from_ref(at));
        let nearest = self.nearest(&wrong, known.iter().copied());
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!(
                "expected {}",
                crate::rust::text::list_at_most(known.len(), known, "or")
            ),
        };
        self.error(at, format!("unknown {what} `{wrong}`"), help);
        nearest
    }

    /// For where no machine is generated.
    pub fn into_errors(self) -> TokenStream {
        self.errors.into_iter().map(|(_, tokens)| tokens).collect()
    }

    /// The last error is the length of the array `unknown_type`. The compiler says nothing
    /// about the uses of a type that holds an error, so it can stand for any that was unreadable.
    pub fn into_tokens(mut self, unknown_type: &Ident) -> TokenStream {
        // Whatever else is said of a token follows from the first thing.
        self.errors
            .dedup_by(|later, first| later.0 == first.0 && first.0 != usize::MAX);
        if let Some((_, last)) = self.errors.last_mut() {
            *last = quote!(#[allow(dead_code)] type #unknown_type = [u8; #last];);
        }
        self.errors.append(&mut self.warnings);
        crate::rust::token::join(self.errors.into_iter().map(|(_, tokens)| tokens))
    }
}

fn note(lint: Lint, wrong: impl Display, help: impl Display) -> String {
    let name = lint.name();
    format!("{wrong}\nhelp: {help}, or silence this with `#[fsm(allow({name}))]`")
}

fn insert_in_order(list: &mut Vec<(usize, TokenStream)>, order: usize, tokens: TokenStream) {
    let place = list.partition_point(|(other, _)| *other <= order);
    list.insert(place, (order, tokens));
}

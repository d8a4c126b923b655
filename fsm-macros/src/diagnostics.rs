//! The one collector of errors and warnings.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::syntax::Lint;
use crate::token::{Name, Token};

/// Past this many errors nobody reads on, and looking for near names gets slow.
const MOST_SUGGESTIONS: usize = 100;

/// A run of the user's tokens to point at.
#[derive(Clone, Copy)]
pub struct Place<'a>(Option<(&'a Token, &'a Token)>);

impl Place<'_> {
    pub const WHOLE_MACRO: Self = Self(None);
}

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
    errors: Vec<(usize, syn::Error)>,
    warnings: Vec<(usize, TokenStream)>,
}

impl Diagnostics {
    /// Says what is wrong and how to mend it.
    pub fn error<'a>(&mut self, at: impl Into<Place<'a>>, wrong: impl Display, help: impl Display) {
        let message = format!("{wrong}\nhelp: {help}");
        self.errors.push(match at.into().0 {
            Some((first, last)) => (
                first.order,
                syn::Error::new_spanned(quote!(#first #last), message),
            ),
            None => (usize::MAX, syn::Error::new(Span::call_site(), message)),
        });
    }

    /// Stable Rust lets a macro warn only by using something deprecated.
    pub fn warn(&mut self, at: &Token, lint: Lint, wrong: impl Display, help: impl Display) {
        let name = lint.name();
        let note = format!("{wrong}\nhelp: {help}, or silence this with `#[fsm(allow({name}))]`");
        let declared = Ident::new(name, Span::call_site());
        let used = Ident::new(name, at.span());
        let warning = quote! {
            const _: () = {
                #[deprecated(note = #note)]
                const #declared: () = ();
                #used
            };
        };
        self.warnings.push((at.order, warning));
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

    /// Reports a word that isn't one of a few `known` ones, and returns the one that was meant.
    pub fn unknown_word<'k>(
        &mut self,
        at: &Token,
        what: &str,
        known: &[&'k str],
    ) -> Option<&'k str> {
        let wrong = crate::text::line(std::slice::from_ref(at));
        let nearest = self.nearest(&wrong, known.iter().copied());
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("expected {}", crate::text::list(known, "or")),
        };
        self.error(at, format!("unknown {what} `{wrong}`"), help);
        nearest
    }

    pub fn into_tokens(mut self) -> TokenStream {
        self.errors.sort_by_key(|(order, _)| *order);
        self.warnings.sort_by_key(|(order, _)| *order);
        // Whatever else is said of a token follows from the first thing.
        self.errors
            .dedup_by(|later, first| later.0 == first.0 && first.0 != usize::MAX);
        let errors = self.errors.into_iter();
        let errors = errors.map(|(_, error)| error.into_compile_error());
        let warnings = self.warnings.into_iter().map(|(_, warning)| warning);
        errors.chain(warnings).collect()
    }
}

//! Passing the user's code on, with `fsm` made to work in it.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use super::{Generator, number};
use crate::calls::Calls;
use crate::model::Level;
use crate::rust::token::{self, Token};
use crate::syntax::Code;

impl Generator<'_> {
    /// Declares `fsm` for code that makes these calls about a state on this level.
    pub(super) fn declare_fsm(&self, calls: Calls, level: Level) -> Option<TokenStream> {
        let handle = calls.any().then(|| self.handle(calls, level))?;
        Some(quote!(let fsm = &mut #handle;))
    }

    /// Code that follows [`Self::declare_fsm`].
    pub(super) fn code(&self, code: Code) -> TokenStream {
        self.rewrite(code, &|fsm, _| {
            Ident::new("fsm", near(Some(fsm))).into_token_stream()
        })
    }

    /// Code with no room for a `let` before it, such as a guard: each `fsm` becomes its value.
    pub(super) fn inline_code(&self, code: Code, level: Level) -> TokenStream {
        self.rewrite(code, &|_, calls| self.handle(calls, level))
    }

    fn handle(&self, calls: Calls, level: Level) -> TokenStream {
        let (private, slots) = (&self.private, &self.layout.levels[level]);
        let clock = slots
            .clock
            .filter(|_| calls.elapsed || calls.unknown)
            .map(number);
        let finished = slots
            .finished
            .filter(|_| calls.finish || calls.unknown)
            .map(number);
        let raised = self.layout.raised.filter(|_| calls.raise || calls.unknown);
        let parts = [
            clock.map(|slot| quote!(self.clocks[#slot])),
            finished.map(|bit| quote!(self.marks.at(#bit))),
            raised.map(|_| quote!(&mut self.raised)),
        ];
        let parts = parts.map(|part| part.unwrap_or(quote!(())));
        quote!(#private::Fsm(#(#parts),*))
    }

    fn rewrite(&self, code: Code, replace: &dyn Fn(&Token, Calls) -> TokenStream) -> TokenStream {
        let mut output = TokenStream::new();
        let mut tokens = code.iter().enumerate();
        while let Some((at, token)) = tokens.next() {
            let calls = Calls::at(code, at);
            match token.inner() {
                None if self.machine.syntax.edits.get(&token.order)
                    == Some(&crate::syntax::Edit::Reported(4)) =>
                {
                    tokens.nth(2);
                    output.extend(quote!(::core::unreachable!()));
                }
                Some(inner)
                    if at >= 3 && Calls::at(code, at - 3).raise && self.is_bare_event(inner) =>
                {
                    let (event, inner) = (&self.names.event, self.rewrite(inner, replace));
                    token.around(quote!(#event::#inner)).to_tokens(&mut output);
                }
                Some(inner) if Calls::in_code(inner).any() => {
                    token
                        .around(self.rewrite(inner, replace))
                        .to_tokens(&mut output);
                }
                None if calls.any() => output.extend(replace(token, calls)),
                _ => token.to_tokens(&mut output),
            }
        }
        output
    }

    /// Whether the argument of `fsm.raise` names its event as a row does, without a path.
    fn is_bare_event(&self, argument: Code) -> bool {
        let name = match token::split_commas(argument).next().unwrap_or_default() {
            [name] => name.name(),
            [name, payload] if payload.parens().or(payload.braces()).is_some() => name.name(),
            _ => None,
        };
        // In lowercase it may be a variable or a function.
        let Some(name) = name.filter(|name| !name.is_lowercase()) else {
            return false;
        };
        // A constant would be all capitals, and the variants of a shared enum are known only from the rows.
        let rows = self.machine.rows.iter();
        let mut in_rows = rows
            .flat_map(|row| row.syntax.trigger.event_patterns())
            .filter_map(|pattern| pattern.name);
        name.is_camel_case()
            || self.machine.events_by_name.contains_key(name.text)
            || in_rows.any(|used| used.text == name.text)
    }
}

/// A span at the user's token that is still the macro's, so that lints leave it alone.
pub fn near(token: Option<&Token>) -> Span {
    token.map_or_else(Span::call_site, |token| {
        Span::call_site().located_at(token.span())
    })
}

/// Braces that stand where `code` ends, which is where the compiler reports it as unfinished.
pub fn braced(code: Code, contents: TokenStream) -> Group {
    group_at_end(Delimiter::Brace, code, contents)
}

/// As [`braced`], with parentheses.
pub fn parenthesised(code: Code, contents: TokenStream) -> Group {
    group_at_end(Delimiter::Parenthesis, code, contents)
}

fn group_at_end(delimiter: Delimiter, code: Code, contents: TokenStream) -> Group {
    let mut group = Group::new(delimiter, contents);
    group.set_span(near(code.last()));
    group
}

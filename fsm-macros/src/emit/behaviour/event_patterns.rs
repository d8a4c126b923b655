//! The patterns of events.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::behaviour::code::near;
use crate::emit::behaviour::patterns::joined_by_bars;
use crate::emit::shared::printer::Printer;
use crate::model::Row;
use crate::rust::token::Token;
use crate::syntax::EventPattern;

pub fn event_patterns(p: &Printer, row: &Row) -> TokenStream {
    let patterns = row.trigger.event_patterns().iter();
    joined_by_bars(patterns.map(|pattern| event_pattern(p, pattern)))
}

pub fn event_pattern(
    p: &Printer,
    EventPattern {
        binding,
        name,
        payload,
    }: &EventPattern,
) -> TokenStream {
    let declared = name.and_then(|name| p.machine.events_by_name.get(name.text));
    // The compiler checks the patterns of a shared enum, and should point at the user's.
    let mut event = p.names.event.clone();
    if let Some(token) = payload.or(name.map(|name| name.token)) {
        event.set_span(near(Some(token)));
    }
    let variant = match (declared, payload) {
        _ if name.is_none() || declared.is_none() && p.machine.syntax.shared_events.is_none() => {
            quote!(_)
        }
        (_, Some(payload)) => quote!(#event::#name #payload),
        (Some(declared), None) if declared.payload.is_none() => quote!(#event::#name),
        (Some(declared), None) if declared.payload.and_then(Token::parens).is_some() => {
            quote!(#event::#name(..))
        }
        // Braces match a variant of any shape.
        _ => quote!(#event::#name { .. }),
    };
    match binding {
        [] => variant,
        _ => quote!(#(#binding)* #variant),
    }
}

//! The variants of the event enum.

use quote::quote;

use super::attrs::Site;
use super::cursor::Cursor;
use super::extent::Setting;
use crate::diagnostics::Diagnostics;
use crate::syntax::{Code, Event, Machine, limit};
use crate::token::Token;

pub fn list<'a>(contents: Code<'a>, machine: &mut Machine<'a>, errors: &mut Diagnostics) {
    let mut input = Cursor::new(contents);
    while !input.is_done() {
        let attrs = input.attrs().read(Site::Event, errors);
        let Some(name) = input.name() else {
            input.expected(
                "the name of an event",
                "write it as in `Jump` or `Hit(u32)`",
                errors,
            );
            machine.gaps.events |= !input.sees(",");
            input.skip_past_comma();
            continue;
        };
        if machine.events.len() == limit::EVENTS {
            let wrong = format!("this is past the limit of {} events", limit::EVENTS);
            errors.error(name, wrong, "merge similar events into one with a payload");
            machine.gaps.events = true;
            return;
        }
        let written = input.parens().or_else(|| input.block());
        let payload = written.filter(|payload| is_sound(payload, errors));
        let start = input;
        if input.operator("=").is_some() && input.expression(Setting::Free).is_empty() {
            input.expected(
                "a discriminant",
                format!("write it as in `{name} = 1`"),
                errors,
            );
        }
        machine.events.push(Event {
            attrs,
            name,
            payload,
            discriminant: Some(input.since(start))
                .filter(|tokens| tokens.len() > 1)
                .unwrap_or_default(),
            has_broken_payload: written.is_some() && payload.is_none(),
        });
        input.end_item("event", errors);
    }
}

/// Whether the compiler can take these fields. It would lose the whole enum over a broken one.
fn is_sound(payload: &Token, errors: &mut Diagnostics) -> bool {
    let before = errors.error_count();
    if syn::parse2::<syn::Variant>(quote!(Variant #payload)).is_err() {
        let help = "write them as in an enum: `Hit(u32)` or `Noise { from: u32 }`";
        errors.error(payload, "these are not the fields of a variant", help);
    }
    let mut fields = Cursor::new(payload.inner().unwrap_or_default());
    while !fields.is_done() {
        fields.attrs().read(Site::Field, errors);
        fields.take(1);
    }
    errors.error_count() == before
}

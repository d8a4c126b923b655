//! The variants of the event enum.

use super::attrs::Site;
use super::fields;
use crate::diagnostics::Diagnostics;
use crate::rust::Cursor;
use crate::rust::extent::Setting;
use crate::syntax::{Code, Event, Machine, limit};

pub fn list<'a>(contents: Code<'a>, machine: &mut Machine<'a>, errors: &mut Diagnostics) {
    let mut input = Cursor::new(contents);
    while !input.is_done() {
        let item = input;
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
            errors.past_limit(name, wrong, "merge similar events into one with a payload");
            machine.gaps.events = true;
            return;
        }
        let payload = input.parens().or_else(|| input.block());
        let broken =
            payload.filter(|payload| !fields::is_sound_payload(payload, &machine.generics, errors));
        let start = input;
        if input.operator("=").is_some() && input.expression(Setting::Free).is_empty() {
            input.expected(
                "a discriminant",
                format!("write it as in `{name} = 1`"),
                errors,
            );
        }
        machine.events.push(Event {
            tokens: input.since(item),
            attrs,
            name,
            payload,
            discriminant: Some(input.since(start))
                .filter(|tokens| tokens.len() > 1)
                .unwrap_or_default(),
            guessed_fields: broken.map(fields::guess),
        });
        input.end_item("event", errors);
    }
}

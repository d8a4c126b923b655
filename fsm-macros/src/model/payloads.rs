//! Whether an event pattern has the shape of the event's payload.

use super::resolve::Resolver;
use crate::rust::patterns::is_rest;
use crate::rust::text;
use crate::rust::token::{self, Name, Token};
use crate::syntax::{Code, Event};

impl<'a> Resolver<'a, '_> {
    /// Reports a pattern that doesn't have the shape of the event's payload. True if it has.
    pub(super) fn fits_payload(&mut self, pattern: &'a Token, event: &Event) -> bool {
        let name = event.name;
        let written: Vec<_> = token::split_commas(pattern.inner().unwrap_or_default()).collect();
        // As in Rust, `{ .. }` fits any variant and `{ 0: x }` a tuple.
        let is_universal =
            pattern.braces().is_some() && written.iter().all(|field| field[0].word().is_none());
        let (wrong, help) = match event.payload {
            _ if is_universal && event.payload.and_then(Token::braces).is_none() => return true,
            None => (
                format!("`{name}` has no payload"),
                format!("write `{name}` alone"),
            ),
            Some(declared) if declared.parens().is_some() => match pattern.parens() {
                Some(_) => return true,
                None => (
                    format!("the payload of `{name}` has no named fields"),
                    format!("write `{name}(..)`"),
                ),
            },
            Some(declared) => {
                let fields = field_names(declared.inner().unwrap_or_default());
                if pattern.braces().is_some() {
                    return self.fits_fields(pattern, &written, name, &fields);
                }
                (
                    format!("the payload of `{name}` has named fields"),
                    format!("write `{name} {{ {} }}`", fields.join(", ")),
                )
            }
        };
        self.errors.error(pattern, wrong, help);
        false
    }

    fn fits_fields(
        &mut self,
        pattern: &Token,
        written: &[Code<'a>],
        event: Name,
        fields: &[&str],
    ) -> bool {
        let named: Vec<_> = written
            .iter()
            .filter_map(|field| field.iter().find_map(Token::name))
            .collect();
        let unknown: Vec<_> = named
            .iter()
            .filter(|name| !fields.contains(&name.text))
            .collect();
        for name in &unknown {
            let nearest = self.errors.nearest(name.text, fields.iter().copied());
            if nearest.is_some() && self.is_known_fault(**name, nearest) {
                continue;
            }
            let help = match nearest {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("it has {}", text::list(fields, "and")),
            };
            self.errors
                .error(**name, format!("`{event}` has no field `{name}`"), help);
        }
        let is_left_out = |field: &&&str| named.iter().all(|name| name.text != **field);
        let left_out: Vec<_> = fields.iter().filter(is_left_out).collect();
        let is_complete = written.iter().any(|field| is_rest(field)) || left_out.is_empty();
        if unknown.is_empty() && !is_complete {
            let wrong = format!("this pattern leaves out {}", text::list(left_out, "and"));
            self.errors.error(
                pattern,
                wrong,
                "end it with `..` to ignore the other fields",
            );
        }
        unknown.is_empty() && is_complete
    }
}

/// In the braces of a variant, only a field's name stands before a single colon.
fn field_names(fields: Code<'_>) -> Vec<&str> {
    let starts = (0..fields.len()).filter(|at| token::starts_with(&fields[at + 1..], ":"));
    starts
        .filter_map(|at| Some(fields[at].name()?.text))
        .collect()
}

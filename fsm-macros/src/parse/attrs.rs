//! Attributes, sorted into options, derives and those that pass through.

use super::options;
pub use super::options::Site;
use crate::diagnostics::Diagnostics;
use crate::rust::token::{self, Token};
use crate::rust::{Cursor, cfg, types};
use crate::syntax::{Attr, Attrs, Code};

/// Attributes that wait until the parser knows what they stand on.
#[derive(Clone, Copy)]
pub struct RawAttrs<'a>(Code<'a>);

impl<'a> Cursor<'a> {
    pub fn attrs(&mut self) -> RawAttrs<'a> {
        RawAttrs(self.attributes())
    }
}

impl<'a> RawAttrs<'a> {
    pub fn read(self, site: Site, errors: &mut Diagnostics) -> Attrs<'a> {
        let mut attrs = Attrs::default();
        let mut seen = Vec::new();
        for tokens in self.0.chunks_exact(2) {
            let meta = token::unwrap_fragment(tokens[1].inner().unwrap_or_default());
            let word = meta.first().and_then(Token::word).unwrap_or_default();
            let list = meta.get(1).and_then(Token::parens);
            // The compiler would keep both of the calls that a broken condition is split into.
            let condition = match cfg::conditional(tokens) {
                Some((condition, _)) => Some(condition),
                None if word == "cfg" && site != Site::Row => Some(
                    cfg::condition(tokens)
                        .filter(|it| !it.is_empty())
                        .unwrap_or(tokens),
                ),
                None => None,
            };
            if let Some(condition) = condition.filter(|it| !cfg::is_condition(it)) {
                let help = "write it as in `test`, `feature = \"saves\"` or `not(unix)`";
                errors.error(condition, "this is not a `cfg` condition", help);
                continue;
            }
            match (word, list, site) {
                ("doc", _, Site::Other(_) | Site::Row) => {}
                ("fsm", Some(list), _) => {
                    for option in token::split_commas(list) {
                        options::read(option, site, &mut seen, &mut attrs.options, errors);
                    }
                }
                ("fsm", None, _) => errors.error(
                    meta,
                    "`fsm` takes a list of options",
                    "write them as in `#[fsm(limit = 8)]`",
                ),
                (_, _, Site::Other(what)) => errors.error(
                    tokens,
                    format!("an attribute can't stand on {what}"),
                    "put it on a row, on a statement, or on the `machine` line",
                ),
                ("cfg", _, _) if !matches!(site, Site::Row | Site::State | Site::Event) => errors
                    .error(
                        tokens,
                        "`#[cfg]` works only on states, events and rows",
                        "put it on those that use this, or on the whole `fsm!`",
                    ),
                ("derive", Some(list), Site::Machine | Site::States | Site::Events) => {
                    attrs.derives.extend(token::split_commas(list));
                }
                _ if !types::is_attribute(meta) => errors.error(
                    tokens,
                    "this is not a well-formed attribute",
                    "write `#[name]`, `#[name(..)]` or `#[name = ..]`",
                ),
                _ => attrs.passed.push(Attr { tokens, word }),
            }
        }
        attrs
    }
}

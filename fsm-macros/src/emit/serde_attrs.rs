//! What the user's own attributes say about serde.

use crate::model::Machine;
use crate::rust::token::{self, Token};
use crate::syntax::{Attr, Code};

/// Whether this attribute of a state only gives it aliases for the machine's saves.
/// An enum that doesn't derive serde's traits would refuse it.
pub fn is_save_alias(machine: &Machine, attr: &Attr) -> bool {
    let mut options = serde_options(attr);
    machine.asks_for_saves()
        && attr.word == "serde"
        && options.all(|option| alias(option).is_some())
}

/// What stands between the commas of `#[serde(..)]`. Nothing for any other attribute.
pub fn serde_options<'a>(attr: &Attr<'a>) -> impl Iterator<Item = Code<'a>> + use<'a> {
    let inside = attr.tokens.last().and_then(Token::brackets);
    let list = inside.and_then(|inside| token::unwrap_fragment(inside).last()?.parens());
    let list = list.filter(|_| attr.word == "serde");
    list.into_iter().flat_map(token::split_commas)
}

/// The name in `alias = "Name"`.
pub fn alias(option: Code<'_>) -> Option<&Token> {
    match option {
        [key, equals, name] if key.is("alias") && equals.is_punct('=') => Some(name),
        _ => None,
    }
}

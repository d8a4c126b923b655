//! What the user's own attributes say about serde.

use crate::model::Machine;
use crate::rust::token::{self, Token};
use crate::syntax::{Attr, Code};

/// Whether this attribute of a state is for the machine's saves alone, so that its variant of an
/// enum must go without it. `is_derived` says that the enum derives serde's traits.
pub fn is_for_saves(machine: &Machine, attr: &Attr, is_derived: bool) -> bool {
    // A variant can't have it.
    let is_of_struct = |option: Code| {
        option
            .first()
            .is_some_and(|it| it.is("deny_unknown_fields"))
    };
    machine.asks_for_saves()
        && attr.word == "serde"
        && (!is_derived || serde_options(attr).any(is_of_struct))
}

/// What stands between the commas of `#[serde(..)]`. Nothing for any other attribute.
pub fn serde_options<'a>(attr: &Attr<'a>) -> impl Iterator<Item = Code<'a>> + use<'a> {
    let inside = attr.tokens.last().and_then(Token::brackets);
    let list = inside.and_then(|inside| token::unwrap_fragment(inside).last()?.parens());
    let list = list.filter(|_| attr.word == "serde");
    list.into_iter().flat_map(token::split_commas)
}

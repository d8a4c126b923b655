//! The notes that say whose an error is, so that the right `failed` rows are offered it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::shared::active::Active;
use crate::emit::shared::printer::Printer;
use crate::plan::Arm;

/// Calls a method with the user's code from the machine's own, and notes an error as this owner's.
pub fn call_for(
    p: &Printer,
    owner: TokenStream,
    method: &Ident,
    arguments: &[TokenStream],
) -> TokenStream {
    (p.context).call_for(p.machine.recovers.then_some(owner), method, arguments)
}

pub fn state(id: TokenStream) -> TokenStream {
    quote!(__fsm::Owner::state(#id))
}

pub fn nobody() -> TokenStream {
    quote!(__fsm::Owner::NOBODY)
}

/// The owner that the last [`note`] named.
pub fn noted() -> TokenStream {
    quote!(__moment.owner)
}

/// A statement for before code whose errors are this owner's.
pub fn note(p: &Printer, owner: TokenStream) -> Option<TokenStream> {
    p.machine.recovers.then(|| quote!(__moment.blame(#owner);))
}

/// The same as the first test of a row. That of `_` or `!A` is the leaf's, if there is only one.
pub fn row<'p>(p: &Printer, arm: &Arm, active: impl Fn() -> Active<'p>) -> Option<TokenStream> {
    if !p.machine.recovers || arm.is_note || arm.row.takes_error() || !arm.row.may_fail() {
        return None;
    }
    let mut owners = arm
        .cases
        .iter()
        .rev()
        .map(|(source, _)| match source.state {
            Some(own) => (Some(own), state(p.id(own))),
            None if p.tree.has_regions => (None, quote!(__fsm::Owner::TOP_LEVEL)),
            None => (None, state(active().leaf(0))),
        });
    let (_, last) = owners.next()?;
    let owner = owners.fold(last, |later, (own, owner)| {
        match own.map(|it| active().has(it)) {
            Some(is_active) => quote!(if #is_active { #owner } else { #later }),
            None => owner,
        }
    });
    Some(quote!(__moment.blame(#owner)))
}

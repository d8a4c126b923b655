//! The calls that tell the inspector what a row's tests found. The tests themselves run as ever.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::describe::explore;
use crate::emit::shared::printer::{Printer, number};
use crate::model::{Row, StateId};
use crate::plan::Test;
use crate::rust::{self, token};

fn probe(row: &Row) -> TokenStream {
    match row.is_polled() {
        true => quote!(__moment.probe),
        false => quote!(__fsm::inspect::Probe::of_event()),
    }
}

/// An expression that is always false.
fn note(row: &Row, verdict: &str) -> TokenStream {
    let (probe, row, verdict) = (probe(row), number(row.id), format_ident!("{verdict}"));
    quote!(#probe.note(#row, __fsm::inspect::Verdict::#verdict))
}

/// A test of a row's head, which says so if it fails.
pub fn test(row: &Row, test: &Test, code: TokenStream) -> TokenStream {
    let failure = match test {
        // No `||` can follow a `let`. So it is presumed to fail, and the row's next note overrules that.
        Test::Guard(guard) if rust::has_let(token::unwrap_fragment(guard)) => {
            let presumed = note(row, "GuardFalse");
            return quote!(!#presumed && #code);
        }
        Test::Guard(_) => note(row, "GuardFalse"),
        Test::Offered(_) => note(row, "NotOffered"),
        Test::Unfired(_) => note(row, "Spent"),
        Test::Finished(_) | Test::Ended(..) => note(row, "Unfinished"),
        Test::NotHeld(_) => note(row, "HeldBack"),
        Test::NotResting => note(row, "Resting"),
        Test::Due { .. } => {
            let (probe, row) = (probe(row), number(row.id));
            quote!(#probe.not_due(#row))
        }
        // The others are no verdicts, or follow from the active states.
        _ => return code,
    };
    quote!((#code || #failure))
}

/// An expression that gives the row this verdict, and then has the value of `code`.
pub fn before(p: &Printer, row: &Row, verdict: &str, code: TokenStream) -> TokenStream {
    // In a block, a body's own braces would be reported as needless.
    notes(p, row, verdict).fold(code, |code, note| quote!(match #note { _ => #code }))
}

/// For the inspector, and for the explorer if the row is taken.
fn notes(p: &Printer, row: &Row, verdict: &str) -> impl Iterator<Item = TokenStream> {
    let inspected = p.machine.is_inspected.then(|| note(row, verdict));
    let explored = explore::taken(p, row).filter(|_| verdict == "Taken");
    inspected.into_iter().chain(explored)
}

/// The same as a statement.
pub fn statement(p: &Printer, row: &Row, verdict: &str) -> Option<TokenStream> {
    let notes = notes(p, row, verdict);
    Some(quote!(#(#notes;)*)).filter(|notes| !notes.is_empty())
}

/// An `else` that gives the row this verdict.
pub fn otherwise(p: &Printer, row: &Row, verdict: &str) -> Option<TokenStream> {
    statement(p, row, verdict).map(|note| quote!(else { #note }))
}

/// A statement for after the state's script has gone on.
pub fn script(p: &Printer, state: StateId) -> Option<TokenStream> {
    let state = number(state);
    p.machine
        .is_inspected
        .then(|| quote!(__moment.probe.script(#state);))
}

/// A statement for the start of the hook or script with this keyword, so that a failure can be placed.
#[cfg(feature = "inspect")]
pub fn running(p: &Printer, word: Option<&token::Token>) -> Option<TokenStream> {
    let place = p.machine.is_inspected.then(|| super::place::of(word))?;
    Some(quote!(__fsm::inspect::running(&#place);))
}

#[cfg(not(feature = "inspect"))]
pub fn running(_: &Printer, _: Option<&token::Token>) -> Option<TokenStream> {
    None
}

/// The targets that a row's body chooses among, each as its text and its first place in the body.
/// There are none if to take the row is to reach its target.
pub fn branches(row: &Row) -> Vec<(String, usize)> {
    let mut branches = Vec::<(String, usize)>::new();
    for (at, target) in row.body.targets.iter().enumerate() {
        let text = target.text();
        if branches.iter().all(|(other, _)| *other != text) {
            branches.push((text, at));
        }
    }
    if branches.len() == 1 && !row.body.can_stay {
        branches.clear();
    }
    branches
}

/// An expression that says which of its [`branches`] a row chose, and then has the value of `code`.
pub fn chosen(p: &Printer, row: &Row, target: usize, code: TokenStream) -> TokenStream {
    let branch = p.machine.is_inspected.then(|| {
        let text = row.body.targets[target].text();
        branches(row).iter().position(|(other, _)| *other == text)
    });
    let Some(branch) = branch.flatten().map(number) else {
        return code;
    };
    let row = number(row.id);
    quote!(match __fsm::inspect::branch(#row, #branch) { () => #code })
}

/// A statement for when the state's script takes an event.
pub fn heard(p: &Printer, state: StateId) -> Option<TokenStream> {
    let state = number(state);
    (p.machine.is_inspected).then(|| quote!(__fsm::inspect::heard(#state);))
}

//! Machines that can't be saved as they are declared.

use crate::diagnostics::Diagnostics;
use crate::model::Machine;
use crate::plan::Plan;
use crate::rust::token::{self, Token};
use crate::syntax::Code;

pub fn check(plan: &Plan, errors: &mut Diagnostics) {
    let machine = plan.machine;
    derived_saves(machine, errors);
    if machine.saves {
        references(plan, errors);
    }
}

fn derived_saves(machine: &Machine, errors: &mut Diagnostics) {
    if let Some(derive) = machine
        .syntax
        .attrs
        .derives
        .iter()
        .find(|path| machine.is_stray_serde_derive(path))
    {
        let help =
            "write `#[fsm(serde)]` instead, and turn on the `serde` feature of `fsm-runtime`";
        errors.error(*derive, "a machine isn't saved by a derive", help);
    }
}

/// Serde would report these on the whole macro. With an attribute, the user has told it what to do.
fn references(plan: &Plan, errors: &mut Diagnostics) {
    let machine = plan.machine;
    let mut refuse = |ty: Code| {
        if let Some(at) = token::find(ty, "&") {
            let help = "own the data, as `String` or `Cow<'static, str>` does, or mark it `#[serde(skip)]`";
            errors.error(&ty[at], "a reference can't be loaded from a save", help);
        }
    };
    for state in &machine.tree.states {
        for field in &state.fields {
            if !field.attrs.has("serde") {
                refuse(field.ty);
            }
        }
    }
    for event in machine.events.iter().filter(|_| plan.slots.queues_events()) {
        let payload = event.payload.and_then(Token::inner).unwrap_or_default();
        let has_attr =
            event.attrs.has("serde") || token::any_deep(payload, &|token| token.is("serde"));
        if !has_attr {
            refuse(payload);
        }
    }
}

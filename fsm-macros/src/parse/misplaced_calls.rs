//! Calls on `fsm` of what only the machine or a row can do.

use crate::calls::Calls;
use crate::diagnostics::Diagnostics;
use crate::syntax::Code;
use crate::token;

/// Reports them in a whole hook or row.
pub fn refuse(code: Code, errors: &mut Diagnostics) {
    if !may_shadow_fsm(code) {
        report(code, errors);
    }
}

/// As in `for fsm in &mut body.limbs`, after which the calls are on something else.
fn may_shadow_fsm(code: Code) -> bool {
    (0..code.len()).any(|at| match code[at].inner() {
        Some(inner) => may_shadow_fsm(inner),
        None => code[at].is("fsm") && !token::starts_with(&code[at + 1..], "."),
    })
}

fn report(code: Code, errors: &mut Diagnostics) {
    for (at, token) in code.iter().enumerate() {
        if let Some(method) = Calls::misplaced_at(code, at) {
            let help = match method.text {
                "send" => "write `fsm.raise(..)` to queue an event for this machine",
                _ => {
                    "it has `elapsed`, `finish` and `raise`; only a row's target changes the state"
                }
            };
            errors.error(method, format!("`fsm` has no method `{method}`"), help);
        }
        report(token.inner().unwrap_or_default(), errors);
    }
}

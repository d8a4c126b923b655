//! Whether the alternatives of a pattern bind the same variables.

use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;

/// Reports the first alternative that lacks a variable which another binds. True if there is none.
pub fn bind_alike(alternatives: &[(Name, Vec<Name>)], errors: &mut Diagnostics) -> bool {
    for (binder, variables) in alternatives {
        for variable in variables {
            let lacks =
                |(_, own): &&(Name, Vec<Name>)| own.iter().all(|own| own.text != variable.text);
            if let Some((other, _)) = alternatives.iter().find(lacks) {
                let wrong = format!("`{other}` doesn't bind `{variable}`, as `{binder}` does");
                errors.error(
                    *other,
                    wrong,
                    "bind the same variables on each side of `|`, or write two rows",
                );
                return false;
            }
        }
    }
    true
}

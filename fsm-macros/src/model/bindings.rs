//! Whether the alternatives of a pattern bind the same variables.

use crate::diagnostics::Diagnostics;
use crate::rust::token::Name;

/// The variables of one side of a `|`.
pub struct Bindings<'a> {
    pub alternative: Name<'a>,
    /// Only the compiler can tell whether the others are variables, so it reports those.
    pub sure: Vec<Name<'a>>,
    pub possible: Vec<Name<'a>>,
}

/// Reports the first alternative that lacks a variable which another binds. True if there is none.
pub fn bind_alike(alternatives: &[Bindings], errors: &mut Diagnostics) -> bool {
    for Bindings {
        alternative: binder,
        sure,
        ..
    } in alternatives
    {
        for variable in sure {
            let lacks = |other: &&Bindings| {
                other
                    .possible
                    .iter()
                    .chain(&other.sure)
                    .all(|own| own.text != variable.text)
            };
            if let Some(other) = alternatives.iter().find(lacks).map(|it| it.alternative) {
                let wrong = format!("`{other}` doesn't bind `{variable}`, as `{binder}` does");
                let help = "bind the same variables on each side of `|`, or write two rows";
                errors.error(other, wrong, help);
                return false;
            }
        }
    }
    true
}

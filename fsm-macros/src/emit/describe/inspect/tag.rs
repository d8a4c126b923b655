//! The field in which a machine carries its identity.

use crate::emit::shared::printer::Printer;
use crate::rust::token::last_word;

pub const FIELD: &str = "__tag";

const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];
/// Those that the field's type has, or that ask nothing of it.
const HARMLESS_DERIVES: [&str; 13] = [
    "Clone",
    "Component",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Reflect",
    "Resource",
    "TypePath",
];
const HARMLESS_ATTRIBUTES: [&str; 15] = [
    "allow",
    "cfg",
    "component",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "non_exhaustive",
    "reflect",
    "require",
    "rustfmt",
    "serde",
    "warn",
];

/// A derive or attribute that we don't know might not compile with another field, or might save it.
/// The inspector knows such a machine by its address.
pub fn is_stored(p: &Printer) -> bool {
    let attrs = &p.machine.syntax.attrs;
    let is_harmless = |name| HARMLESS_DERIVES.contains(&name) || SERDE_DERIVES.contains(&name);
    p.machine.is_inspected
        && attrs
            .derives
            .iter()
            .all(|path| is_harmless(last_word(path)))
        && attrs
            .passed
            .iter()
            .all(|attr| HARMLESS_ATTRIBUTES.contains(&attr.word))
}
